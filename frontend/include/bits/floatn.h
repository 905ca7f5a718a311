// From GNU C 4.3 on, this header of glibc would offer __float128, which minicc lacks. So it alone is told 4.2.
#pragma push_macro("__GNUC_MINOR__")
#undef __GNUC_MINOR__
#define __GNUC_MINOR__ 2
#include_next <bits/floatn.h>
#pragma pop_macro("__GNUC_MINOR__")
