// Reading text that is probably UTF-8 (RFC 3629).
#pragma once

#include "support/base.h"

// Takes one character. A byte that does not begin valid UTF-8 stands for itself, which reads Latin-1 correctly.
static inline uint32_t read_utf8(const char **cursor) {
    const uint8_t *text = (const uint8_t *)(*cursor)++;
    unsigned following = text[0] >= 0xf0 ? 3 : text[0] >= 0xe0 ? 2 : text[0] >= 0xc2 ? 1 : 0;
    uint32_t code = text[0] & (following ? 0x3fU >> following : 0xff);
    for (unsigned i = 1; i <= following; i++) {
        if ((text[i] & 0xc0) != 0x80) return text[0];
        code = code << 6 | (text[i] & 0x3f);
    }
    *cursor += following;
    return code;
}
