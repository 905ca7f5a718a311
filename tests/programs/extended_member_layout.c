// Members of complex, wide, vector and atomic types are laid out as gcc does it.
#include <stddef.h>
#include <stdio.h>

typedef float wide __attribute__((vector_size(64)));
typedef wide loose __attribute__((aligned(4)));
typedef wide insistent __attribute__((aligned(64)));
typedef struct { char bytes[8]; } eight;
typedef struct { short halves[3]; } six;

#define SHOW(...)                                                                                   \
    {                                                                                               \
        struct s { char first; __VA_ARGS__; char last; };                                           \
        printf("%s: %zu %zu %zu %zu\n", #__VA_ARGS__, sizeof(struct s), _Alignof(struct s), __alignof__(struct s), \
               offsetof(struct s, last));                                                           \
    }

int main(void) {
    SHOW(float _Complex m)
    SHOW(_Complex m[3])
    SHOW(long double _Complex m)
    SHOW(_Complex short m)
    SHOW(_Complex float m __attribute__((mode(DC))))
    SHOW(float m __attribute__((mode(TF))))
    SHOW(int m __attribute__((mode(TI))))
    SHOW(__int128 m : 70)
    SHOW(wide m)
    SHOW(wide m __attribute__((packed)))
    SHOW(loose m)
    SHOW(insistent m)
    SHOW(_Atomic eight m)
    SHOW(_Atomic eight m[2])
    SHOW(_Atomic(six) m)
    SHOW(_Atomic float _Complex m)
    SHOW(int *__attribute__((aligned(32))) *m)
#pragma pack(push, outer, 2)
#pragma pack(push, 8)
    SHOW(wide m)
#pragma pack(pop, outer)
    SHOW(__int128 m)
}
