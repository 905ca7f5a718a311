// SSE3.
#include <smmintrin.h>
