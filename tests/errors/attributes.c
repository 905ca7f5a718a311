// What an attribute or a pragma promises is kept, or else it is refused by name.
void wiped(void) __attribute__((zero_call_used_regs("all")));      // error: 'zero_call_used_regs' is not supported
void unwiped(void) __attribute__((zero_call_used_regs("skip"), stdcall, no_sanitize_coverage));
void thunked(void) __attribute__((indirect_branch("thunk")));      // error: 'indirect_branch' is not supported
void cloned(void) __attribute__((symver("f@1")));                  // error: 'symver' is not supported
void trapping(void) __attribute__((optimize("O2,trapv")));         // error: 'trapv' of 'optimize'
void tuned(void) __attribute__((optimize(3, "Os", "-funroll-loops", "no-tree-vectorize")));
void in_kernel(void) __attribute__((target("general-regs-only"))); // error: 'general-regs-only' of 'target'
void modern(void) __attribute__((target("avx2,no-fma", "arch=haswell")));
void late(void) {}
void late(void) __attribute__((optimize("wrapv")));                // error: after the definition
int loose(void) __attribute__((weakref("late")));                  // error: must be static
int *narrow __attribute__((mode(SI)));                             // error: does not suit
int odd __attribute__((vector_size(12)));                          // error: no vector of 12 bytes
#pragma GCC optimize("short-enums")                                // error: 'short-enums' of 'optimize'
#pragma GCC target("no-sse")                                       // error: 'no-sse' of 'target'
#pragma scalar_storage_order big-endian                            // error: not supported
#pragma scalar_storage_order default
#pragma GCC pop_options                                            // warning: no matching
#pragma pack(pop)                                                  // warning: no matching
#pragma omp parallel                                               // warning: is ignored
#if __has_attribute(zero_call_used_regs) || __has_attribute(symver) || !__has_attribute(weakref)
#error __has_attribute is wrong
#endif
typedef int old_type __attribute__((deprecated));
enum { OLD_VALUE __attribute__((deprecated)) };
struct { int old_member __attribute__((deprecated)); } record;
old_type of_old_type;              // warning: 'old_type' is deprecated
int of_old_value = OLD_VALUE;      // warning: 'OLD_VALUE' is deprecated
int *of_old = &record.old_member;  // warning: 'old_member' is deprecated
