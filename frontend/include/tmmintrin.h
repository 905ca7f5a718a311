// SSSE3.
#include <smmintrin.h>
