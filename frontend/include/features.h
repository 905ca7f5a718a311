// glibc gives the third level of _FORTIFY_SOURCE, which checks sizes that are known only at run time, to GNU C 12 and
// later. minicc claims an earlier version but has the builtin, so it asks for the second level and then swaps that in.
#if !defined _FEATURES_H && defined _FORTIFY_SOURCE && _FORTIFY_SOURCE + 0 > 2
#pragma push_macro("_FORTIFY_SOURCE")
#undef _FORTIFY_SOURCE
#define _FORTIFY_SOURCE 2
#include_next <features.h>
#pragma pop_macro("_FORTIFY_SOURCE")

#undef __glibc_objsize0
#undef __glibc_objsize
#define __glibc_objsize0(pointer) __builtin_dynamic_object_size(pointer, 0)
#define __glibc_objsize(pointer) __builtin_dynamic_object_size(pointer, 1)
#elif !defined _FEATURES_H
#include_next <features.h>
#endif
