// __extension__ silences -pedantic for the operand, declaration, member or function that follows, and no further.
// flags: -pedantic-errors
__extension__ typedef char nothing[0];
typedef char nothing_again[0]; // error: size zero

struct header {
    int length;
    __extension__ struct {
        int inner;
        char first[0], second[0];
    } quiet;
    char loud[0]; // error: size zero
};

__extension__ int whole_function(void *raw) { return raw + 1 == 0; }

int operands(void *raw) {
    __extension__ char local[0];
    for (__extension__ int size = sizeof(void); size; size--) __extension__ raw++;
    int quiet = (int)__extension__ sizeof(operands) + (int)sizeof local;
    return __extension__ quiet + (int)sizeof(void); // error: is an extension
}
