// flags: -Wmissing-prototypes -Wstrict-prototypes -Wno-unused
// An external function needs a prototype before it, and `()` is not one.
int unknown();             // warning: prototype
int (*pointer)();          // warning: prototype
int alone(void) { return 0; } // warning: 'alone' has no previous prototype
static int empty() { return 0; } // warning: is not a prototype

#pragma GCC diagnostic error "-Wmissing-prototypes"
#pragma GCC diagnostic error "-Wstrict-prototypes"
int declared(void);
int declared() { return 0; }
int old(int);
int old(a) int a; { return a; }
static int private(void) { return 0; }
inline int shared(void) { return 0; }
int main(void) { return 0; }
