// A template that is only partly understood is refused.
__asm__("mfence"); // error: inline assembly

void f(int n, long wide, short narrow, char flag, int *p) {
    int unset;
    __asm__("bswap %0; bswap %0" : "+r"(n));                                    // error: inline assembly
    __asm__("bswap %k0" : "+r"(wide));                                          // error: inline assembly
    __asm__("bswapq %0" : "+r"(n));                                             // error: inline assembly
    __asm__("bswap %0" : "=r"(unset));                                          // error: inline assembly
    __asm__("bswap %0" : : "r"(n));                                             // error: inline assembly
    __asm__("bswap %1" : "+r"(n));                                              // error: inline assembly
    __asm__("rol $1, %0" : "+r"(narrow));                                       // error: inline assembly
    __asm__("rol $1+2, %0" : "+r"(n));                                          // error: inline assembly
    __asm__("rol %%cl, %0" : "+r"(n));                                          // error: inline assembly
    __asm__("xchg %0, %1" : "+r"(n), "+r"(*p));                                 // error: inline assembly
    __asm__("lock cmpxchg %3, %1" : "+a"(n), "+m"(*p), "=@ccz"(flag) : "r"(1)); // error: inline assembly
    __asm__("rep movsb");                                                       // error: inline assembly
    __asm__("bswap %0" : "+r"(n + 1));                                          // error: must be an lvalue
}
