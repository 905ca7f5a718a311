// Faults in the operands of an asm are found before the assembler starts.
void f(int n, int *p) {
    __asm__("bswap %1" : "+r"(n));              // error: names no operand
    __asm__("bswap %[other]" : [value] "+r"(n)); // error: names no operand
    __asm__("bswap %0" : "r"(n));               // error: lists its outputs
    __asm__("bswap %0" : : "=r"(n));            // error: lists its outputs
    __asm__("bswap %0" : "+r"(n + 1));          // error: must be an lvalue
    __asm__("inc %0" : "+m"(n) : "3"(*p));      // error: the constraint '3'
    __asm__("nop" : : : "rxx");                 // error: 'rxx'
    __asm__("paddb %0, %0" : "+y"(n));          // error: the constraint '+y'
    __asm__("nop" : "=@ccq"(n));                // error: the constraint '=@ccq'
}

register long fixed __asm__("r12"); // error: global register variables
