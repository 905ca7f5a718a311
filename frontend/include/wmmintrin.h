// AES and PCLMUL.
#include <smmintrin.h>
