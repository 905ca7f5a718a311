// What minicc lacks may be mentioned, and is refused by name where it is used.
typedef int Lanes __attribute__((vector_size(16)));
typedef unsigned __int128 Wide;
struct holder { Wide value; };
_Complex double rotate(_Complex double);
Lanes lanes;                     // error: vector type
Wide wide;                       // error: __int128 is not supported
struct holder holder;            // error: __int128 is not supported
_Atomic int counter;             // error: _Atomic is not supported
_Atomic(long) total;             // error: _Atomic is not supported
__float128 quad;                 // error: __float128 is not supported
void foreign(void) __attribute__((ms_abi)); // error: 'ms_abi' is not supported
int typo __attribute__((alinged(8)));       // warning: did you mean 'aligned'?
#pragma scalar_storage_order big-endian     // error: is not supported
__asm__(".text");                // error: inline assembly
long uses(long n, Wide *pointer) {
    n = (Wide)n * n >> 64;       // error: __int128 is not supported
    n = *pointer;                // error: __int128 is not supported
    rotate(1);                   // error: _Complex is not supported
    n = 2.0i;                    // error: _Complex
    __asm__("cpuid");            // error: inline assembly
    long fixed __asm__("%r10");  // error: only a local 'register' variable
    __sync_fetch_and_add(pointer, 1); // error: only for a pointer to an integer
    __atomic_load_n(n, 0);       // error: only for a pointer to an integer
    __atomic_load_n(&n);         // error: takes 2 arguments
    __atomic_fetch_max(&n, 1, 0); // error: '__atomic_fetch_max' is not supported
    __builtin_return_address(1); // error: only for level 0
    int inner(void) { return 1; } // error: nested functions
    return n;
}
