// The atoms of the binary form. A number takes seven bits to a byte, the lowest first, and the eighth says that more
// follow: 300 is `ac 02`. A reference is the number of its target plus one, and 0 for none.
#include "ir/binary.h"

#include "ir/description.h"

uint64_t code_number(Coder *coder, uint64_t number, uint64_t most) {
    enum { MORE = 0x80, BITS = 7, LONGEST = 10 };
    if (!is_reading(coder)) {
        vec_reserve(coder->arena, &coder->written, LONGEST);
        uint64_t rest = number;
        for (; rest >= MORE; rest >>= BITS) coder->written.items[coder->written.count++] = (uint8_t)(rest | MORE);
        coder->written.items[coder->written.count++] = (uint8_t)rest;
        return number;
    }
    number = 0;
    for (unsigned shift = 0; coder->next != coder->end && shift < LONGEST * BITS; shift += BITS) {
        uint8_t byte = *coder->next++;
        number |= (uint64_t)(byte & ~MORE) << shift;
        if (byte & MORE) continue;
        if (number <= most) return number;
        break;
    }
    coder->has_failed = true;
    coder->next = coder->end;
    return 0;
}

// A count takes a byte or more itself, so one that passes this test fits in what is left after it.
static uint64_t room_left(const Coder *coder) {
    return coder->next == coder->end ? 0 : (uint64_t)(coder->end - coder->next) - 1;
}

uint32_t code_count(Coder *coder, uint32_t count) { return (uint32_t)code_number(coder, count, room_left(coder)); }

const void *code_bytes(Coder *coder, const void *bytes, uint64_t *size) {
    CODE(coder, *size);
    if (!is_reading(coder)) {
        bytes_append(coder->arena, &coder->written, bytes, *size);
        return bytes;
    }
    if (*size > (uint64_t)(coder->end - coder->next)) coder->has_failed = true, *size = 0;
    coder->next += *size;
    return coder->next - *size;
}

const Name *code_name(Coder *coder, const Name *name) {
    if (!code_number(coder, name != NULL, true)) return NULL;
    uint64_t length = name ? name->length : 0;
    const char *text = code_bytes(coder, name ? name->text : NULL, &length);
    return name ? name : intern(text, length);
}

const char *code_text(Coder *coder, const char *text) {
    const Name *name = code_name(coder, text ? intern_string(text) : NULL);
    return name ? name->text : NULL;
}

Position code_position(Coder *coder, const Module *module, Position position) {
    CODE(coder, position.line);
    CODE(coder, position.column);
    position.file = (uint16_t)code_number(coder, position.file, module->files.count - 1);
    position.inlined_at = (uint32_t)code_number(coder, position.inlined_at, module->inlined_calls.count - 1);
    return position;
}

Symbol *code_symbol_reference(Coder *coder, const Module *module, const Symbol *symbol) {
    uint64_t number = code_number(coder, symbol ? symbol->id + 1 : 0, module->symbols.count);
    return number ? module->symbols.items[number - 1] : NULL;
}

Description *code_description_reference(Coder *coder, const Module *module, const Description *description) {
    uint64_t number = code_number(coder, description ? description->id + 1 : 0, module->descriptions.count);
    return number ? module->descriptions.items[number - 1] : NULL;
}
