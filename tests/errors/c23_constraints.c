// flags: -std=c23
// Constraints on what C23 adds.
int variable;
constexpr int unset;                       // error: needs an initializer
constexpr volatile int changing = 1;       // error: volatile
constexpr unsigned char cut = 256;         // error: cannot hold exactly
constexpr unsigned negative = -1;          // error: cannot hold exactly
constexpr float rounded = 0.1;             // error: cannot hold exactly
constexpr int *address = &variable;        // error: cannot hold exactly
constexpr int copied = variable;           // error: not a constant
constexpr int function(void) { return 1; } // error: 'constexpr'
enum Byte : unsigned char { FULL = 255, OVER }; // error: OVER
enum Real : float { HALF };                // error: standard integer type
enum Word : short;
enum Word : long;                          // error: another type
struct Point { int x; };
struct Point { long x; };                  // error: redefinition
static_assert(false);                      // error: static assertion failed
int separated = 0x'1;                      // error: digit separator
[[unheard_of]] int attributed;             // warning: unheard_of
int takes_nothing();

void uses(int *pointer, int n) {
    auto unknown;                 // error: initializer
    takes_nothing(1);             // error: too many arguments
    n = nullptr;                  // error: incompatible types
    n = (int)nullptr;             // error: cannot cast
    (typeof(nullptr))pointer;     // error: cannot cast
    n = nullptr < pointer;        // error: only be tested for equality
    n = nullptr == 1;             // error: only be tested for equality
    pointer = nullptr + 1;        // error: only be tested for equality
    *nullptr;                     // error: needs a pointer
    n = nullptr == 0 || pointer != nullptr || (bool)nullptr;
}
