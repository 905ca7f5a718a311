// POPCNT.
#include <smmintrin.h>
