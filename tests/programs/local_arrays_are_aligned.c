// System V aligns a local array of 16 bytes or more, and every variable-length one, to 16.
#include <stdint.h>
#include <stdio.h>

static unsigned long misaligned;
__attribute__((noinline)) static void look_at(const void *volatile address) { misaligned |= (uintptr_t)address % 16; }
static inline void inlined(void) { char odd; short shorts[9]; *(volatile char *)&odd = 0; look_at(shorts); }

int main(int argc, char **argv) {
    volatile char odd[3] = {0};
    char exact[16], longer[21], rows[3][7], variable[argc + 2];
    struct { char c[3]; } records[7];
    look_at(exact), look_at(longer), look_at(rows), look_at(variable), look_at(records), look_at((int[5]){1});
    { char first[1]; *(volatile char *)first = odd[argc]; }
    { float shared[5]; look_at(shared); }
    inlined();
    printf("%lu\n", misaligned);
    return 0;
}
