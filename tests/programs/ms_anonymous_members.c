// flags: -fms-extensions
// A member without a name may be a struct or union that has a tag or a typedef.
#include <stdio.h>

struct Base { int x; };
typedef union { short y; char low; } Part;
struct Whole { struct Base; Part; struct Inner { long z; }; };

int main(void) {
    struct Whole whole = {{1}, .y = 0x302, .z = 4};
    struct Inner inner = {whole.z};
    printf("%d %d %ld %zu\n", whole.x, whole.low, inner.z, sizeof whole);
}
