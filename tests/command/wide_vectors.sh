# How wide vectors are passed. The interpreter cannot pass one, so this is not among the programs.

# With AVX, a union of a 32-byte vector and narrower floating members travels in the register that the vector would.
test_union_with_wide_vector_goes_as_the_vector() {
    cat >main.c <<'END'
#include <stdio.h>

typedef float Eight __attribute__((vector_size(32)));
typedef float Four __attribute__((vector_size(16)));
typedef union { Eight whole; Four half; double first; } Lanes;

static float last_lane(Lanes lanes) { return lanes.whole[7]; }

static float pass_as_vector(void) {
    float (*volatile function)(Eight) = (float (*)(Eight))last_lane;
    return function((Eight){1, 2, 3, 4, 5, 6, 7, 8});
}

int main(void) { printf("%g\n", pass_as_vector()); }
END
    minicc -w -march=native main.c -o program
    prints 8 ./program
}
