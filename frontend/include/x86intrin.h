// All the intrinsics.
#include <immintrin.h>
