// Where members go, by the System V rules as gcc applies them. Positions are counted in bits.
//
// A bit-field takes the next free bit, unless it would then straddle a boundary of its declared type. `packed` and
// `#pragma pack` lift that rule and lower alignments; a bit-field of width zero ignores them both.
#include "frontend/check/declarations.h"

static uint32_t capped(uint32_t alignment, uint32_t packing) { return packing ? MIN(alignment, packing) : alignment; }

static uint64_t place_bit_field(const Member *member, uint64_t position, uint32_t packing) {
    uint64_t boundary = 8 * (uint64_t)alignment_of(member->type);
    if (member->alignment) position = align_up(position, 8 * (uint64_t)capped(member->alignment, packing));
    bool straddles = position % boundary + member->width > 8 * member->type->size;
    return member->width == 0 || (straddles && !member->is_packed && !packing) ? align_up(position, boundary)
                                                                               : position;
}

// Bit-fields that share bytes get one unit, if it is no larger than an int. The stores to them can then be merged, and
// a load need not wait for a store of another width.
static void share_units(Member *first, const Member *end) {
    for (Member *next; first < end; first = next) {
        uint64_t group_end = first->offset + first->unit_size;
        for (next = first + 1; next < end && next->offset < group_end; next++)
            group_end = MAX(group_end, next->offset + next->unit_size);
        uint64_t offset = first->offset;
        for (Member *member = first; member < next && group_end - offset <= sizeof(int); member++) {
            if (member->shift == 0 && member->width == 8 * member->unit_size) continue;
            member->shift = (uint8_t)(member->shift + 8 * (member->offset - offset));
            member->offset = offset;
            member->unit_size = (uint8_t)(group_end - offset);
        }
    }
}

// Widens the bytes through which each bit-field of a run is reached to a power of two, if that touches no other
// member: another thread may be writing that one (C17 3.14).
static void choose_units(Member *first, const Member *end, uint64_t end_offset) {
    uint64_t start_offset = first->offset;
    share_units(first, end);
    for (Member *member = first; member < end; member++) {
        uint64_t size = 1;
        while (size < member->unit_size) size *= 2;
        if (size > sizeof(uint64_t) || size > end_offset - start_offset) continue;
        uint64_t offset = MIN(member->offset, end_offset - size);
        member->shift = (uint8_t)(member->shift + 8 * (member->offset - offset));
        member->offset = offset;
        member->unit_size = (uint8_t)size;
    }
}

static void choose_all_units(const CType *type) {
    Member *members = type->record->members.items;
    for (uint32_t i = 0, count = type->record->members.count; i < count; i++) {
        uint32_t first = i;
        while (i < count && members[i].width) i++;
        if (i > first)
            choose_units(members + first, members + i,
                         i < count && type->kind == C_STRUCT ? members[i].offset : type->record->size);
    }
}

void lay_out_record(Checker *checker, CType *type, uint32_t packing, const Attributes *attributes) {
    Record *record = type->record;
    uint64_t end = 0;
    record->alignment = MAX(asked_alignment(attributes), 1);
    record->has_asked_alignment = asked_alignment(attributes) != 0;
    for_each(member, record->members) {
        member->is_packed |= has_attribute(attributes, ATTRIBUTE_PACKED);
        record->has_asked_alignment |=
            has_asked_alignment(member->type) ||
            member->alignment >= (member->is_packed || member->is_bit_field ? 1 : alignment_of(member->type));
        bool is_byte_aligned = member->is_packed && !(member->is_bit_field && packing);
        uint32_t alignment = capped(MAX(is_byte_aligned ? 1 : alignment_of(member->type), member->alignment), packing);
        uint64_t position = type->kind == C_UNION ? 0 : end;
        position = member->is_bit_field ? place_bit_field(member, position, packing)
                                        : align_up(position, 8 * (uint64_t)alignment);
        member->alignment = alignment;
        member->offset = position / 8;
        member->shift = position % 8;
        member->unit_size = (uint8_t)((member->shift + member->width + 7) / 8);
        end = MAX(end, position + (member->is_bit_field ? member->width : 8 * size_of(member->type)));
        if (member->name || !member->is_bit_field) record->alignment = MAX(record->alignment, alignment);
        if (end / 8 >> MAX_TYPE_BITS)
            report_fatal(checker->diagnostics, member->at, "'%s' is too large: the limit for a type is 2^%d bytes",
                         show(checker, type), MAX_TYPE_BITS);
    }
    record->size = align_up((end + 7) / 8, record->alignment);
    choose_all_units(type);
}
