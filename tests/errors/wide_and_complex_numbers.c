// Constraints on __int128, _BitInt and _Complex.
long __int128 longer;                  // error: type
_BitInt(1) only_sign;                  // error: _BitInt
unsigned _BitInt(0) nothing;           // error: _BitInt
struct { _BitInt(5) bits : 6; } box;   // error: width
struct { __int128 bits : 129; } other; // error: width
char cells[(__int128)1 << 64];         // error: too large
__int128 address = (__int128)&address; // error: not a constant
_Complex _Bool truth;                  // error: type
_Complex double make(void);

void uses(_Complex double z, int *pointer, int n) {
    _BitInt(n) variable;          // error: integer constant expression
    n = z < z;                    // error: invalid operands
    n = z % 2;                    // error: invalid operands
    n = pointer[z];               // error: integer
    pointer = (int *)z;           // error: cannot cast
    n = __real__ pointer;         // error: need a number
    __imag__ make() = 1;          // error: not an lvalue
    z = __builtin_complex(1, 2);  // error: __builtin_complex
}
