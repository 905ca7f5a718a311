// flags: -mavx
// With AVX, a vector of 32 bytes promises the alignment that its instructions need.
typedef float Eight __attribute__((vector_size(32)));
_Static_assert(_Alignof(Eight) == 32 && _Alignof(struct { Eight lanes; }) == 32, "");
_Alignas(Eight) char room[32];
_Static_assert(__alignof__(room) == 32, "");
_Alignas(8) Eight loose; // error: _Alignas
