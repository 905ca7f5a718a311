// The intrinsics on general registers.
#include <immintrin.h>
