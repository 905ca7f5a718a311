// The types that `mode`, `vector_size`, `_Complex` and `_Atomic` make. Most have no values in minicc, but a struct in a
// header may mention one, and its other members must be where gcc puts them. So each has gcc's size and alignment.
#include "frontend/check/expressions.h"

#include <stdlib.h>

static const struct {
    const char *name;
    Mode mode;
} modes[] = {
    {"QI", {MODE_INTEGER, 1}},   {"HI", {MODE_INTEGER, 2}},      {"SI", {MODE_INTEGER, 4}},
    {"DI", {MODE_INTEGER, 8}},   {"TI", {MODE_INTEGER, 16}},     {"byte", {MODE_INTEGER, 1}},
    {"word", {MODE_INTEGER, 8}}, {"pointer", {MODE_INTEGER, 8}}, {"unwind_word", {MODE_INTEGER, 8}},
    {"HF", {MODE_REAL, 2}},      {"SF", {MODE_REAL, 4}},         {"DF", {MODE_REAL, 8}},
    {"XF", {MODE_REAL, 16}},     {"TF", {MODE_QUAD, 16}},        {"HC", {MODE_COMPLEX, 4}},
    {"SC", {MODE_COMPLEX, 8}},   {"DC", {MODE_COMPLEX, 16}},     {"XC", {MODE_COMPLEX, 32}},
    {"TC", {MODE_COMPLEX, 32}},
};

// V4SF is a vector of four SF.
Mode mode_named(Checker *checker, const char *name, Location at) {
    enum { MOST_LANES = 128 };
    char *element = NULL;
    unsigned long lanes = *name == 'V' ? strtoul(name + 1, &element, 10) : 1;
    for (size_t i = 0; i < COUNT_OF(modes) && lanes <= MOST_LANES && is_power_of_two(lanes); i++)
        if (!strcmp(modes[i].name, element ? element : name))
            return element ? (Mode){MODE_VECTOR, (uint32_t)lanes * modes[i].mode.size} : modes[i].mode;
    error_at(checker, at, "the mode '%s' is not supported", name);
    return (Mode){0};
}

CType *unsupported_type(Checker *checker, const char *what, uint64_t size) {
    return new_type(checker->arena,
                    (CType){.kind = C_UNSUPPORTED, .size = size, .alignment = (uint32_t)size, .unsupported = what});
}

CType *complex_type(Checker *checker, uint64_t part_size) {
    CType *type = unsupported_type(checker, "_Complex", part_size);
    type->size *= 2;
    return type;
}

// If its size is 1, 2, 4, 8 or 16, it is aligned to that. But under gcc an array of it keeps the alignment of `type`.
CType *atomic_type(Checker *checker, CType *type) {
    if (is_error(type)) return type;
    uint64_t size = size_of(type);
    CType *atomic = unsupported_type(checker, "_Atomic", size);
    atomic->alignment =
        MAX(alignment_of(type), is_power_of_two(size) && size <= LARGEST_ALIGNMENT ? (uint32_t)size : 1);
    atomic->element_alignment = alignment_of(type);
    atomic->has_asked_alignment = has_asked_alignment(type);
    // The size is taken now, so the atomic version of an incomplete struct stays incomplete.
    if (type->record && !is_complete(type)) atomic->record = arena_new(checker->arena, Record);
    return atomic;
}

CType *aligned_type(Checker *checker, const CType *type, uint32_t alignment) {
    CType *copy = copy_type(checker->arena, type);
    copy->alignment = alignment;
    copy->has_asked_alignment = true;
    return copy;
}

static CType *vector_type(Checker *checker, const CType *element, uint32_t size, Location at) {
    if ((is_arithmetic(element) || element->kind == C_UNSUPPORTED) && size >= element->size && is_power_of_two(size))
        return unsupported_type(checker, "a vector type (vector_size)", size);
    return fail_type_at(checker, at, "there is no vector of %u bytes with elements of the type '%s'", size,
                        show(checker, element));
}

static CType *apply_mode(Checker *checker, CType *type, Mode mode, Location at) {
    if (mode.kind == MODE_VECTOR) return vector_type(checker, type, mode.size, at);
    if (type->kind == C_UNSUPPORTED)
        return mode.kind == MODE_COMPLEX ? complex_type(checker, mode.size / 2)
                                         : unsupported_type(checker, type->unsupported, mode.size);
    if (is_pointer(type) && mode.kind == MODE_INTEGER && mode.size == POINTER_SIZE) return type;
    if (mode.kind == MODE_COMPLEX || !(mode.kind == MODE_INTEGER ? is_integer(type) : is_real(type)))
        return fail_type_at(checker, at, "this mode does not suit '%s'", show(checker, type));
    if (mode.kind == MODE_QUAD) return unsupported_type(checker, "__float128", mode.size);
    for (CKind kind = is_real(type) ? C_FLOAT : C_SCHAR; kind <= (is_real(type) ? C_LDOUBLE : C_ULONG); kind++)
        if (checker->basic[kind]->size == mode.size && checker->basic[kind]->is_signed == type->is_signed)
            return add_qualifiers(checker->arena, checker->basic[kind], type->qualifiers);
    return unsupported_type(checker, is_real(type) ? "_Float16" : "__int128", mode.size);
}

CType *apply_type_attributes(Checker *checker, CType *type, const Attributes *attributes) {
    if (!attributes || is_error(type)) return type;
    if (attributes->vector_size) return vector_type(checker, type, attributes->vector_size, attributes->at);
    return attributes->mode.kind ? apply_mode(checker, type, attributes->mode, attributes->at) : type;
}
