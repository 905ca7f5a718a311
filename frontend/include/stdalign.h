// C17 7.15. In C23 the names are keywords.
#if !defined _STDALIGN_H && __STDC_VERSION__ <= 201710L
#define _STDALIGN_H
#define alignas _Alignas
#define alignof _Alignof
#define __alignas_is_defined 1
#define __alignof_is_defined 1
#endif
