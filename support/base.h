// What every file needs: the fixed-width types and a few arithmetic helpers.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(a, b)                    \
    do {                              \
        __typeof__(a) swapped_ = (a); \
        (a) = (b);                    \
        (b) = swapped_;               \
    } while (0)

// -1, 0 or 1 as `a` is below, equal to or above `b`: what qsort wants.
#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

// Binary search. `condition`, which is written in terms of `index`, is false up to some index and true from there on.
// Sets `index` to that one, or to `count` if there is none.
#define FIND_FIRST(index, count, condition)              \
    do {                                                 \
        uint32_t low_ = 0, high_ = (count);              \
        while (((index) = (low_ + high_) / 2) < high_) { \
            if (condition)                               \
                high_ = (index);                         \
            else                                         \
                low_ = (index) + 1;                      \
        }                                                \
    } while (0)

#define PRINTF_LIKE(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))

// Rounds up to a multiple of `alignment`, which is a power of two.
static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline bool is_power_of_two(uint64_t value) { return value && !(value & (value - 1)); }

// The position of the highest set bit. The value must not be zero.
static inline unsigned floor_log2(uint64_t value) { return 63 - (unsigned)__builtin_clzll(value); }

// A mask of the lowest `bits` bits, 0 to 64.
static inline uint64_t low_mask(unsigned bits) { return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1; }

// Reads the lowest `bits` bits, 1 to 64, as a signed number.
static inline int64_t sign_extend(uint64_t value, unsigned bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline bool fits_int8(int64_t value) { return value >= INT8_MIN && value <= INT8_MAX; }
static inline bool fits_int32(int64_t value) { return value >= INT32_MIN && value <= INT32_MAX; }

// Folds one more word into a hash. The result's high and low bits are both usable.
static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}
