// The one-instruction asm statements of portable code mean what the processor would do.
#include <stdio.h>

static unsigned long words[] = {0x0102030405060708, 0x1112131415161718};

static void swap_and_rotate(unsigned narrow, int count) {
    unsigned result;
    __asm__("bswap %0" : "=r"(result) : "0"(narrow));
    printf("%x", result);
    __asm__("roll %%cl,%0" : "=r"(result) : "0"(narrow), "c"(count));
    printf(" %x", result);
    __asm__("rorl %2, %0" : "=r"(result) : "0"(narrow), "I"(4));
    printf(" %x", result);
    __asm__("ror %b2, %1" : "=r"(count) : "0"(narrow), "c"(count)); // the count is read before it is written
    printf(" %x", (unsigned)count);
    unsigned long *next = words;
    __asm__("bswap %q0" : "+r"(*next++));
    __asm__("rolq $0x24, %0 # by 36; bswap %0" : "+r"(*next++));
    printf(" %lx %lx %d\n", words[0], words[1], (int)(next - words));
}

static int compare_and_swap(int *place, int expected, int value) {
    int found;
    __asm__ volatile("lock; cmpxchg %2, %1;" : "=a"(found), "+m"(*place) : "r"(value), "0"(expected) : "memory");
    return found;
}

static void update_memory(void) {
    int cell = 5, step = -7;
    printf("%d", compare_and_swap(&cell, 4, 9));
    printf(" %d", compare_and_swap(&cell, 5, 6));
    __asm__ volatile("lock xaddl %0, %1" : "+r"(step), "+m"(cell));
    printf(" %d %d", step, cell);
    char lock = 0, taken = 1;
    __asm__ volatile("\tlock\n\txchgb %0,%1\n" : "+q"(taken), "+m"(lock) : : "memory", "cc");
    printf(" %d %d", taken, lock);
    const char *shared = "old", *mine;
    __asm__ volatile("xchg %1, %0" : "=r"(mine), "=m"(shared) : "0"("new"), "m"(shared));
    printf(" %s %s", mine, shared);
    __asm__ volatile("lock cmpxchgq %2, %1" : "=a"(mine), "+m"(shared) : "r"(mine), "a"(shared));
    printf(" %s %s\n", mine, shared);
}

static void do_nothing(void) {
    struct {
        int bits : 5;
        char text[3];
    } record = {3, "ab"};
    int numbers[] = {1, 2}, *next = numbers, copy;
    double real = 1.5;
    __asm__ volatile("rep; nop\n.p2align 4\n\tpause" ::: "memory");
    __asm__ volatile("mfence" ::: "memory");
    __asm__("" : "=r"(*next++) : "0"(7));
    __asm__("" : "=a"(copy) : "a"(8));
    __asm__("" : "+r"(record.bits), "+x"(real), "+m"(record.text) : "r"(numbers), "m"(record), "g"(do_nothing));
    printf("%d %d %d %d %d %g\n", numbers[0], numbers[1], (int)(next - numbers), copy, record.bits, real);
}

int main(void) {
    swap_and_rotate(0x81020304, 40);
    update_memory();
    do_nothing();
}
