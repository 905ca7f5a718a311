// Allocated memory takes the type of what is stored in it, so a load may not be put off past a store of another type.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void take_over(float *now, const int *before, long *saved, int count) {
    for (int i = 0; i < count; i++) {
        int old = before[i];
        now[i] = 1.5F;
        saved[i] = old;
    }
}

void (*volatile run)(float *, const int *, long *, int) = take_over;

int main(void) {
    int *numbers = malloc(64 * sizeof *numbers);
    long saved[64], sum = 0;
    for (int i = 0; i < 64; i++) numbers[i] = i;
    run((float *)numbers, numbers, saved, 64);
    for (int i = 0; i < 64; i++) sum += saved[i];
    printf("%ld\n", sum);
    free(numbers);
}
