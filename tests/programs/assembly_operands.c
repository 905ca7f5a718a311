// The operands of an asm are real: bits pass through registers unconverted, in any number and of any small type.
#include <stdio.h>
#include <string.h>

struct pair { short low, high; };
struct wide { long words[4]; };

static int calls;
static int *counted(int *p) { return calls++, p; }

static unsigned bits_of_float(float value) { unsigned bits; __asm__("" : "=r"(bits) : "0"(value)); return bits; }
static double double_of_bits(long bits) { double value; __asm__("" : "=x"(value) : "0"(bits)); return value; }
static double through_rax(double value) { __asm__("" : "+a"(value)); return value; }

int main(void) {
    printf("%x %g %g\n", bits_of_float(-2.0F), double_of_bits(0x4004000000000000), through_rax(0.25));

    int a = 1, b = 2, c;
    __asm__("" : "=r"(a), "=r"(b), "=r"(c) : "1"(a), "2"(b), "0"(7));
    printf("%d %d %d\n", a, b, c);

    long moved;
    register long in_r12 __asm__("r12") = 12;
    __asm__ volatile("" : "=d"(moved), "+r"(in_r12) : "d"(41L), "S"(1), "D"(2) : "rbx", "r15", "xmm3", "cc");
    printf("%ld %ld\n", moved, in_r12);

    struct pair pair = {3, -4};
    struct wide wide = {{5, 6, 7, 8}};
    long double real = 1.5L;
    _Bool flag = 1;
    struct { unsigned three : 3; } fields = {5};
    __asm__("" : "+r"(pair), "+g"(wide), "+m"(real), "+r"(flag), "+r"(fields.three) : "g"(real + 1), "i"(3), "r"(main));
    printf("%d %d %ld %Lg %d %d\n", pair.low, pair.high, wide.words[3], real, flag, fields.three);

    int cell = 9;
    __asm__("" : "+r,m"(*counted(&cell)) : : "memory");
    printf("%d %d\n", cell, calls);

    unsigned char narrow = 200;
    unsigned long widened;
    __asm__("" : "+r"(narrow));
    widened = narrow;
    printf("%lu\n", widened);
    return 0;
}
