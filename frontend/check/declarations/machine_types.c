// The types that `mode`, `vector_size` and `_Atomic` make, and those that have a name from the start.
#include "frontend/check/expressions.h"

#include <stdlib.h>

static void declare_type(Checker *checker, const char *name, const CType *model, uint8_t variant) {
    CType *type = copy_type(checker->arena, model);
    type->variant = variant;
    if (variant) type->alias = intern_string(name);
    bind_entity(checker, new_entity(checker, ENTITY_TYPEDEF, intern_string(name), type, 0));
}

void declare_machine_types(Checker *checker) {
    static const struct {
        const char *name;
        CKind kind;
        uint8_t variant;
    } types[] = {{"__int128_t", C_INT128, 0},
                 {"__uint128_t", C_UINT128, 0},
                 {"__float80", C_LDOUBLE, 0},
                 {"__float128", C_FLOAT128, 0},
                 {"_Float128", C_FLOAT128, 0},
                 {"_Float32", C_FLOAT, INTERCHANGE_FLOAT},
                 {"_Float64", C_DOUBLE, INTERCHANGE_FLOAT},
                 {"_Float32x", C_DOUBLE, EXTENDED_FLOAT},
                 {"_Float64x", C_LDOUBLE, EXTENDED_FLOAT}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        declare_type(checker, types[i].name, checker->basic[types[i].kind], types[i].variant);
    checker->va_list_type = make_va_list(checker);
    declare_type(checker, "__builtin_va_list", checker->va_list_type, 0);
    checker->nullptr_type = copy_type(checker->arena, pointer_to(checker->arena, checker->basic[C_VOID]));
    checker->nullptr_type->variant = NULL_POINTER;
    checker->nullptr_type->alias = intern_string("nullptr_t");
}

static const struct {
    const char *name;
    CKind kind;
    bool is_complex;
} modes[] = {
    {"QI", C_SCHAR, false},         {"HI", C_SHORT, false},   {"SI", C_INT, false},     {"DI", C_LONG, false},
    {"TI", C_INT128, false},        {"byte", C_SCHAR, false}, {"word", C_LONG, false},  {"pointer", C_LONG, false},
    {"SF", C_FLOAT, false},         {"DF", C_DOUBLE, false},  {"XF", C_LDOUBLE, false}, {"TF", C_FLOAT128, false},
    {"SC", C_FLOAT, true},          {"DC", C_DOUBLE, true},   {"XC", C_LDOUBLE, true},  {"TC", C_FLOAT128, true},
    {"unwind_word", C_LONG, false},
};

// V4SF is a vector of four SF.
Mode mode_named(Checker *checker, const char *name, Location at) {
    enum { MOST_LANES = 128 };
    char *element = NULL;
    unsigned long lanes = *name == 'V' ? strtoul(name + 1, &element, 10) : 1;
    for (size_t i = 0; i < COUNT_OF(modes) && lanes <= MOST_LANES && is_power_of_two(lanes); i++)
        if (!strcmp(modes[i].name, element ? element : name))
            return (Mode){modes[i].kind, modes[i].is_complex, element ? (uint32_t)lanes : 0};
    error_at(checker, at, "the mode '%s' is not supported", name);
    return (Mode){0};
}

CType *atomic_type(Checker *checker, CType *type, Location at) {
    if (is_array(type) || is_function(type))
        return fail_type_at(checker, at, "'%s' cannot be '_Atomic'", show(checker, type));
    return add_qualifiers(checker->arena, type, QUALIFIER_ATOMIC);
}

CType *atomic_specifier(Checker *checker, CType *type, Location at) {
    if (!type->qualifiers) return atomic_type(checker, type, at);
    return fail_type_at(checker, at, "'_Atomic(...)' needs an unqualified type, not '%s'", show(checker, type));
}

CType *aligned_type(Checker *checker, const CType *type, uint32_t alignment) {
    CType *copy = copy_type(checker->arena, type);
    copy->alignment = alignment;
    copy->has_asked_alignment = true;
    return copy;
}

static CType *vector_type(Checker *checker, CType *lane, uint64_t size, Location at) {
    enum { MOST_LANES = 1024 };
    bool is_lane = (is_integer(lane) && lane->kind != C_BOOL && !lane->variant) || is_real(lane);
    if (!is_lane || size < lane->size || !is_power_of_two(size))
        return fail_type_at(checker, at, "there is no vector of %u bytes with lanes of the type '%s'", (unsigned)size,
                            show(checker, lane));
    check_limit(checker, size / lane->size, MOST_LANES, "the number of lanes in a vector", at);
    return add_qualifiers(checker->arena, vector_of(checker->arena, lane, size), lane->qualifiers);
}

static CType *apply_mode(Checker *checker, CType *type, Mode mode, Location at) {
    if (is_pointer(type) && mode.kind == C_LONG && !mode.lanes) return type;
    CType *scalar = checker->basic[mode.kind];
    if (mode.is_complex ? !is_complex(type) : is_real(scalar) ? !is_real(type) : !is_integer(type))
        return fail_type_at(checker, at, "this mode does not suit '%s'", show(checker, type));
    if (is_integer(scalar) && !type->is_signed) scalar = checker->basic[unsigned_kind(mode.kind)];
    CType *result = mode.is_complex ? complex_of(checker->arena, scalar)
                    : mode.lanes    ? vector_type(checker, scalar, mode.lanes * scalar->size, at)
                                    : scalar;
    return add_qualifiers(checker->arena, result, type->qualifiers);
}

CType *apply_type_attributes(Checker *checker, CType *type, const Attributes *attributes) {
    if (!attributes || is_error(type)) return type;
    if (attributes->vector_size) return vector_type(checker, type, attributes->vector_size, attributes->at);
    return attributes->mode.kind ? apply_mode(checker, type, attributes->mode, attributes->at) : type;
}
