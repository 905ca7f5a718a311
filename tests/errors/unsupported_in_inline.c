// Headers hold inline functions that minicc could not compile. That is an error only if one is called.
static inline void cpuid_unused(void) { __asm__("cpuid"); }
static inline long high_unused(long n) { return (__int128)n * n >> 64; }
static inline void cpuid_used(void) { __asm__("cpuid"); } // error: inline assembly
static int private;
inline int shared(void) { return private; } // warning: 'private' is static
static int offered(void) __attribute__((unused));
static int offered(void) { __asm__("cpuid"); return 0; }
__attribute__((unused)) static void taken(void) { __asm__("cpuid"); } // error: inline assembly
void wait(void) { cpuid_used(), taken(); }
