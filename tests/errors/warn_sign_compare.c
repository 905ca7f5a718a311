// flags: -Wsign-compare
// A signed operand warns only if it may be negative.
enum Color { RED, GREEN };
struct Bits { unsigned narrow : 5, whole : 32; unsigned long wide : 40; };
int number(void);

void warns(int i, unsigned u, long l, unsigned long size, signed char c, int *out) {
    *out = i < u;          // warning: 'int' is compared with 'unsigned int'
    *out = size >= l;      // warning: negative value
    *out = i == u;         // warning: negative value
    *out = i < sizeof i;   // warning: negative value
    *out = c < u;          // warning: negative value
    *out = number() != u;  // warning: negative value
    *out = u == -1;        // warning: negative value
}

#pragma GCC diagnostic error "-Wsign-compare"
void silent(int i, unsigned u, long l, unsigned long size, unsigned char c, _Bool b, enum Color color, struct Bits bits,
            _Atomic unsigned short shared, int *out) {
    *out = l < u;
    *out = u < 10;
    *out = i == 10U;
    *out = (i & 7) < size;
    *out = c < u;
    *out = c + 1 < u;
    *out = c * c < u;
    *out = c >> i < u;
    *out = c % i < u;
    *out = (c | b) < u;
    *out = b < u;
    *out = (i < l) == u;
    *out = (i ? 1 : 2) < u;
    *out = GREEN < u;
    *out = color == i;
    *out = bits.narrow < u;
    *out = bits.narrow < i;
    *out = bits.wide < l;
    *out = (long)u < size;
    *out = shared < u;
    *out = c++ < u;
    *out = (unsigned)i < u;
    *out = sizeof(i < u);
}
