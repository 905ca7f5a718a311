// Constraints on vector_size types.
typedef int Ints __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));
typedef int Odd __attribute__((vector_size(12)));     // error: no vector of 12 bytes
typedef _Bool Truths __attribute__((vector_size(8))); // error: lanes of the type '_Bool'
Ints many = {1, 2, 3, 4, 5};                          // error: too many

void uses(Ints a, Floats x, Shorts s, int n) {
    a = a + x;                              // error: invalid operands
    a = a + s;                              // error: invalid operands
    a = a + 1.5;                            // error: invalid operands
    x = x % x;                              // error: invalid operands
    x = ~x;                                 // error: invalid operand
    a = x;                                  // error: incompatible types
    a = 1;                                  // error: incompatible types
    a = (Ints)s;                            // error: cannot cast
    n += a;                                 // error: invalid operands
    if (a) return;                          // error: a condition must be
    (a + a)[0] = 1;                         // error: not an lvalue
    a = __builtin_shuffle(a, x);            // error: needs an integer for each lane
    s = __builtin_shufflevector(s, s, 8, 0); // error: no such lane
    x = __builtin_convertvector(n, Floats); // error: two vector types
}
