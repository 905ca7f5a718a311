// What cannot be atomic, and what the atomic builtins cannot take.
#include <stdatomic.h>
typedef int Row[2];
_Atomic Row row;                      // error: cannot be '_Atomic'
_Atomic(int(void)) *function;         // error: cannot be '_Atomic'
_Atomic(const int) qualified;         // error: needs an unqualified type
struct { _Atomic int bits : 3; } box; // error: bit-field
const atomic_int fixed = 1;

void uses(atomic_int *n, _Atomic float *x, int **pointer, long wide, char narrow) {
    atomic_compare_exchange_strong(pointer, &(int *){0}, 0);
    atomic_exchange(x, 1);
    fixed++;                                     // error: const
    *x %= 2;                                     // error: invalid operands
    int *plain = n;                              // warning: incompatible pointer types
    __atomic_fetch_add(x, 1, 5);                 // error: cannot work on an object
    __atomic_load_n(wide, 5);                    // error: cannot work on an object
    __atomic_load_n(n);                          // error: takes 2 arguments
    __atomic_load(n, &narrow, 5);                // error: 'char' has another size than the atomic object
    atomic_compare_exchange_strong(n, &wide, 1); // error: 'long' has another size than the atomic object
}
