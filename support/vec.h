// Growable arrays in an arena.
//
//     typedef Vec(int) IntVec;
//     IntVec squares = {0};
//     vec_push(arena, &squares, 9);
//     for_each(square, squares) printf("%d\n", *square);
//
// Growing moves the items, so a pointer into a vector does not survive a push.
#pragma once

#include "support/arena.h"

#define Vec(Item)                 \
    struct {                      \
        Item *items;              \
        uint32_t count, capacity; \
    }

typedef Vec(uint32_t) IndexVec;
typedef Vec(uint8_t) ByteVec;
typedef Vec(const char *) StringVec;

// Returns a larger copy of `items` with room for `needed` of them, and updates `capacity`.
void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, uint64_t needed, size_t item_size);

// Makes room for `extra` more items.
#define vec_reserve(arena, vec, extra)                                                                               \
    ((uint64_t)(vec)->count + (extra) > (vec)->capacity                                                              \
         ? (void)((vec)->items = vec_grow((arena), (vec)->items, &(vec)->capacity, (uint64_t)(vec)->count + (extra), \
                                          sizeof(__typeof__(*(vec)->items))))                                        \
         : (void)0)

// The item is computed first, so it may read the vector or push to it.
#define vec_push(arena, vec, ...)                          \
    do {                                                   \
        __typeof__(*(vec)->items) pushed_ = (__VA_ARGS__); \
        vec_reserve(arena, vec, 1);                        \
        (vec)->items[(vec)->count++] = pushed_;            \
    } while (0)

#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec).items[(vec).count - 1])

// `item` points to each element in turn. The vector must not grow meanwhile.
#define for_each(item, vec)                                                                                  \
    for (__typeof__(&*(vec).items) item = (vec).items, item##_end = (vec).count ? item + (vec).count : item; \
         item != item##_end; item++)

// Like for_each, for a vector of pointers: `item` is each of them in turn. Those that the body adds are not
// visited; it may add some, since an arena keeps the old array.
#define for_each_pointer(item, vec)                                                                      \
    for (__typeof__(*(vec).items) *item##_at = (vec).items,                                              \
                                  *item##_end = (vec).count ? item##_at + (vec).count : item##_at, item; \
         item##_at != item##_end && (item = *item##_at++, true);)

// With a size of 0, `data` may be null.
void bytes_append(Arena *arena, ByteVec *bytes, const void *data, size_t size);

// The pieces of a list; none if it is null.
StringVec split_at_commas(Arena *arena, const char *list);

// qsort for an array that may be empty and null.
void sort_items(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));
#define vec_sort(vec, compare) sort_items((vec).items, (vec).count, sizeof(__typeof__(*(vec).items)), (compare))
