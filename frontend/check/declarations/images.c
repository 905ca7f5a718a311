// The image of a long initializer. A part and its tree take a hundred bytes, and `xxd -i` writes millions of them for
// one byte each. So constants are written into the bytes that the object will have, and their parts are dropped:
//
//     struct { short id; char *name; } table[] = {{1, "a"}, {2, "b"}, ...};
//
//     image   01 00 .. .. 00 00 00 00  02 00 .. .. 00 00 00 00  ...
//     parts               &"a"                     &"b"
//
// The parts that remain lie on top, so a constant goes into the image only if no part before it can be in its place.
// In the end the image becomes the first part, as a string, and lowering need not know of it.
#include "frontend/check/expressions.h"
#include "ir/evaluate.h"

// A sparse initializer is smaller as parts.
enum { WIDEST_GAP = 256 };

void write_part(uint8_t *place, uint64_t room, const InitialPart *part, int64_t address) {
    const Expr *value = part->value;
    uint64_t size = MIN(part_size(part), room);
    Uint128 integer = (Uint128)(value && value->kind == EXPR_INTEGER ? integer_value(value) : address);
    if (part->bit_field) {
        for (unsigned i = 0, bit = part->bit_field->shift; i < part->bit_field->width && bit / 8 < size; i++, bit++)
            place[bit / 8] = (uint8_t)((place[bit / 8] & ~(1U << bit % 8)) | (integer >> i & 1) << bit % 8);
    } else if (!value || value->kind == EXPR_STRING) {
        memset(place, 0, size);
        if (value) memcpy(place, value->bytes->text, MIN(size, value->bytes->length));
    } else if (part->type->kind == C_FLOAT128) {
        memcpy(place, value->real, size);
    } else if (value->kind == EXPR_REAL) {
        IrValue bits = value_from_number(ir_type_of(part->type), real_value(value));
        memcpy(place, &bits, size);
    } else {
        memcpy(place, &integer, size);
    }
}

static bool absorb(Arena *arena, Image *image, const InitialPart *part) {
    ByteVec *bytes = &image->bytes;
    const Expr *value = part->value;
    uint64_t end = part->offset + part_size(part);
    if (value && !is_number(value) && value->kind != EXPR_STRING) return false;
    if (part->offset < image->kept_end || end > bytes->count + WIDEST_GAP || end > MAX_DATA_BYTES) return false;
    while (bytes->count < end) vec_push(arena, bytes, 0);
    if (end > part->offset) write_part(bytes->items + part->offset, end - part->offset, part, 0);
    return true;
}

bool absorb_parts(Arena *arena, Image *image, Initializer *initializer) {
    uint32_t kept_before = image->kept_count;
    for (uint32_t i = kept_before; i < initializer->parts.count; i++) {
        InitialPart part = initializer->parts.items[i];
        if (absorb(arena, image, &part)) continue;
        initializer->parts.items[image->kept_count++] = part;
        image->kept_end = MAX(image->kept_end, part.offset + part_size(&part));
    }
    initializer->parts.count = image->kept_count;
    return image->kept_count == kept_before;
}

Initializer *finish_parts(Checker *checker, const Image *image, const Initializer *rest, Location at) {
    uint32_t length = image->bytes.count;
    while (length && !image->bytes.items[length - 1]) length--;
    bool has_overlaps = rest->has_overlaps || (length && rest->parts.count);
    Initializer *whole = scratch_new(checker, Initializer, .end = rest->end, .has_overlaps = has_overlaps);
    vec_reserve(&checker->scratch, &whole->parts, rest->parts.count + (length > 0));
    if (length) {
        CType *byte = checker->basic[C_CHAR];
        Expr *string = string_expr(checker, intern((const char *)image->bytes.items, length), byte, at);
        vec_push(&checker->scratch, &whole->parts,
                 (InitialPart){0, array_of(checker->arena, byte, length), NULL, string});
    }
    for_each(part, rest->parts) vec_push(&checker->scratch, &whole->parts, *part);
    return whole;
}
