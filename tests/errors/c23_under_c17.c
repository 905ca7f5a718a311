// Without -std=c23, what changes the meaning of no C17 program is accepted. For the rest, the error names the option.
[[maybe_unused]] static int attributed;
enum Byte : unsigned char { FULL = 255 };
_BitInt(7) precise = 3wb;
int binary = 0b11, empty = {};
_Static_assert(1);
const char embedded[] = {
#embed __FILE__ limit(2)
};
int any(...);
void names(int constexpr, int nullptr, int bool) { label: int typeof_unqual = constexpr + nullptr + bool; (void)typeof_unqual; }

bool flag;                   // error: -std=c23
int truth = true;            // error: -std=c23
int *null = nullptr;         // error: -std=c23
constexpr int fixed = 1;     // error: -std=c23
thread_local int own;        // error: -std=c23
static_assert(1, "");        // error: -std=c23
alignas(8) int aligned;      // error: -std=c23
typeof_unqual(int) bare;     // error: -std=c23
int alignment = alignof(int); // error: -std=c23
int thousand = 1'000;        // error: -std=c23
;
void infer(void) { auto real = 1.5; (void)real; } // warning: -std=c23
