// LZFSE: packs documents and a program as files of all sizes, of which the small ones go through LZVN, and unpacks
// them.

#include "lzfse.h"
#include "documents.h"

int main(void) {
    Text text = read_documents();
    append_file(&text, UNPACKED "opcodes/subject");
    uint8_t *packed = malloc(2 * text.size), *unpacked = malloc(text.size);
    void *scratch = malloc(lzfse_encode_scratch_size() + lzfse_decode_scratch_size());
    for (unsigned limit = 3000; limit < 1000000; limit *= 4) {
        long total = 0;
        for (size_t done = 0, size; done < 2 * text.size; done += size) {
            size = 20 + random_below(limit);
            const uint8_t *file = (uint8_t *)text.data + random_below((unsigned)(text.size - size));
            size_t packed_size = lzfse_encode_buffer(packed, 2 * text.size, file, size, scratch);
            REQUIRE(lzfse_decode_buffer(unpacked, text.size, packed, packed_size, scratch) == size);
            REQUIRE(memcmp(unpacked, file, size) == 0);
            mix(packed, packed_size);
            total += (long)packed_size;
        }
        report("packed bytes", total);
    }
    return 0;
}
