// Constraints on arrays, functions and parameters (C17 6.7.6, 6.9.1).
int count;
struct unknown;
int negative[-1];                  // error: is negative
int real[2.0];                     // error: must be an integer
int variable[count];               // error: must be a constant
int rows[3][];                     // error: incomplete type 'int[]'
struct unknown several[2];         // error: incomplete type 'struct unknown'
int functions[2](void);            // error: function type
int array(void)[2];                // error: cannot return an array
int function(void)(void);          // error: cannot return a function
void first(void, int);             // error: 'void' must be the only parameter
void second(int a, int a);         // error: redefinition of 'a'
void third(static int a);          // error: storage class
void fourth(int a[2][static 2]);   // error: outermost array
void fifth(int a[*]) {}            // error: only in a function prototype
void sixth(struct unknown value) {} // error: incomplete type
struct unknown seventh(void) {}    // error: returns the incomplete type
void eighth(a) int b; {}           // error: not in the list of parameters
void ninth(void) {}
void ninth(void) {}                // error: redefinition of 'ninth'
int promoted(); int promoted(char); // error: conflicting types
int old(a) int a; { return a; }
int old(int, int);                 // error: conflicting types
char vast[1UL << 62];              // error: too large
char large[1UL << 32] = {1};       // error: exceed the limit
void sizes(int n) {
    static int kept[n];            // error: must be a constant
    int filled[n] = {0};           // error: only the initializer {}
    struct { int cells[n]; } box;  // error: variable size
}
