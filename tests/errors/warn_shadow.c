// flags: -Wshadow -Wno-unused
// A variable warns if it hides another variable or a type.
#include <stdlib.h>
int global;
typedef int Type;
void function(int global);
struct Members { int global; };

void warns(int parameter,
           int global) {           // warning: 'global' hides an outer declaration
    int local, Type;               // warning: 'Type' hides
    { int parameter; }             // warning: 'parameter' hides
    for (int local = 0;;) break;   // warning: 'local' hides
}

#pragma GCC diagnostic error "-Wshadow"
void silent(void (*callback)(int global)) {
    extern int global;
    int function, div, Members;
    { int first; }
    { int first; }
    void inner(int callback);
global:;
}
