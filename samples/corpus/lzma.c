// The LZMA SDK: packs documents and a program with the fast and the thorough encoder, and unpacks them.

#include "LzmaDec.h"
#include "LzmaEnc.h"
#include "documents.h"

static void *allocate(void *allocator, size_t size) { return malloc(size); }
static void release(void *allocator, void *block) { free(block); }

static void round_trip(const char *phase, Text text, int level) {
    ISzAlloc memory = {allocate, release};
    CLzmaEncProps settings;
    LzmaEncProps_Init(&settings);
    settings.level = level;
    settings.dictSize = 1 << 18;
    Byte *packed = malloc(text.size), *unpacked = malloc(text.size), header[LZMA_PROPS_SIZE];
    SizeT size = text.size, header_size = sizeof header, unpacked_size = text.size;
    REQUIRE(LzmaEncode(packed, &size, (Byte *)text.data, text.size, &settings, header, &header_size, 0, NULL, &memory,
                       &memory) == SZ_OK);
    mix(packed, size);
    ELzmaStatus status;
    REQUIRE(LzmaDecode(unpacked, &unpacked_size, packed, &size, header, sizeof header, LZMA_FINISH_END, &status,
                       &memory) == SZ_OK);
    REQUIRE(unpacked_size == text.size && memcmp(unpacked, text.data, text.size) == 0);
    report(phase, (long)size);
    free(packed);
    free(unpacked);
}

int main(void) {
    Text documents = read_documents();
    round_trip("documents, fast", documents, 1);
    documents.size /= 4;
    round_trip("documents, thorough", documents, 6);
    Text program = read_file(UNPACKED "opcodes/subject");
    program.size /= 2;
    round_trip("program, thorough", program, 5);
    return 0;
}
