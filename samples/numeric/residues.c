// Whole numbers: products of polynomials modulo a prime, checksums of bytes, and a sieve whose bits are counted.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { DEGREE = 761, PRIME = 4591, BYTES = 1 << 16, LIMIT = 1 << 22 };

static void multiply(int16_t *product, const int16_t *a, const int8_t *b) {
    int32_t wide[2 * DEGREE - 1] = {0};
    for (int i = 0; i < DEGREE; i++)
        for (int j = 0; j < DEGREE; j++) wide[i + j] += a[i] * b[j];
    for (int i = 2 * DEGREE - 2; i >= DEGREE; i--) {
        wide[i - DEGREE] += wide[i];
        wide[i - DEGREE + 1] += wide[i];
    }
    for (int i = 0; i < DEGREE; i++) product[i] = (int16_t)((wide[i] % PRIME + PRIME) % PRIME);
}

static uint32_t weighted_sum(const uint8_t *bytes, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += (uint32_t)(count - i) * bytes[i];
    return sum;
}

static uint16_t internet_sum(const uint8_t *bytes, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i + 1 < count; i += 2) sum += (unsigned)(bytes[i] << 8 | bytes[i + 1]);
    while (sum >> 16) sum = (sum & 0xffff) + (sum >> 16);
    return (uint16_t)~sum;
}

static void scramble(uint8_t *bytes, size_t count, uint32_t key) {
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = ((uint32_t)i + key) * 0x9e3779b1;
        bytes[i] ^= (uint8_t)((hash ^ hash >> 15) * 0x85ebca6b >> 24);
    }
}

static int count_twin_primes(void) {
    static uint8_t is_prime[LIMIT];
    memset(is_prime + 2, 1, LIMIT - 2);
    for (int i = 2; i * i < LIMIT; i++)
        for (int j = i * i; is_prime[i] && j < LIMIT; j += i) is_prime[j] = 0;
    int count = 0;
    for (int i = 2; i < LIMIT; i++) count += is_prime[i] && is_prime[i - 2];
    return count;
}

int main(void) {
    static int16_t a[DEGREE];
    static int8_t b[DEGREE];
    for (int i = 0; i < DEGREE; i++) a[i] = (int16_t)(i * i % PRIME), b[i] = (int8_t)(i * 7 % 11 % 3 - 1);
    for (int round = 0; round < 600; round++) multiply(a, a, b);
    static uint8_t bytes[BYTES];
    uint32_t sum = 0;
    for (uint32_t round = 0; round < 1500; round++) {
        scramble(bytes, BYTES, round * 77);
        sum += weighted_sum(bytes, BYTES - round) ^ internet_sum(bytes, BYTES - round);
    }
    printf("%d %d %u %d\n", a[0], a[DEGREE - 1], sum, count_twin_primes());
}
