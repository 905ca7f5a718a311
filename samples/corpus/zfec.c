// zfec: spreads documents over shares with a Reed-Solomon code, loses some shares, and recovers them.

#include "documents.h"
#include "fec.h"

enum { MAX_SHARES = 40, MAX_SIZE = 1400 };

static long send_block(const gf *block, unsigned needed, unsigned spare, size_t size) {
    static gf checks[MAX_SHARES][MAX_SIZE], recovered[MAX_SHARES][MAX_SIZE];
    const gf *shares[MAX_SHARES];
    gf *check_rows[MAX_SHARES], *recovered_rows[MAX_SHARES];
    unsigned numbers[MAX_SHARES], lost[MAX_SHARES], lost_count = 0;
    for (unsigned i = 0; i < MAX_SHARES; i++)
        check_rows[i] = checks[i], recovered_rows[i] = recovered[i], numbers[i] = needed + i;
    for (unsigned i = 0; i < needed; i++) shares[i] = block + i * size;
    fec_t *code = fec_new((unsigned short)needed, (unsigned short)(needed + spare));
    fec_encode(code, shares, check_rows, numbers, spare, size);
    for (unsigned i = 0; i < needed; i++) {
        numbers[i] = i;
        if (lost_count == spare || random_below(4)) continue;
        shares[i] = checks[lost_count], numbers[i] = needed + lost_count;
        lost[lost_count++] = i;
    }
    fec_decode(code, shares, recovered_rows, numbers, size);
    for (unsigned i = 0; i < lost_count; i++) REQUIRE(memcmp(recovered[i], block + lost[i] * size, size) == 0);
    mix(checks[0], size);
    fec_free(code);
    return lost_count;
}

int main(void) {
    Text text = read_documents();
    long recovered = 0;
    for (int i = 0; i < 7000; i++) {
        unsigned needed = 3 + random_skewed(30), spare = 1 + random_below(8), size = 20 + random_skewed(MAX_SIZE - 20);
        recovered += send_block((gf *)text.data + 70 * i, needed, spare, size);
    }
    report("shares recovered", recovered);
    return 0;
}
