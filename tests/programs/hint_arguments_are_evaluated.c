// A builtin that only passes on a hint still evaluates each of its arguments, once.
#include <stdio.h>

int main(void) {
    _Alignas(16) char buffer[32], *next = buffer;
    int offsets = 0, alignments = 0;
    char *first = __builtin_assume_aligned(next++, 16, offsets++);
    char *second = __builtin_assume_aligned(buffer, (alignments++, 16));
    printf("%d %d %d %d %d\n", first == buffer, second == buffer, (int)(next - buffer), offsets, alignments);
    return 0;
}
