// Making, comparing and printing types. A derived type points to the one that it comes from:
//
//     const char *names[4]        array of 4  ->  pointer  ->  const char
//
// Two declarations of one thing need only compatible types, which may each leave something out (C17 6.2.7). Their
// composite has all that either says: `int (*)[]` and `int (*)[3]` make `int (*)[3]`.
#include "frontend/check/types.h"

#include <inttypes.h>

static const struct {
    const char *spelling;
    uint8_t size;
} basic_types[BASIC_TYPE_COUNT] = {
#define X(name, spelling, size) {spelling, size},
    BASIC_TYPES(X)
#undef X
};

CType *new_type(Arena *arena, CType fields) {
    CType *type = arena_take(arena, sizeof(CType));
    *type = fields;
    type->unqualified = type;
    if (type->base) {
        type->depth = (uint16_t)MAX(type->depth, nesting_of(type->base) + 1);
        type->parts += type->base->parts + 1;
        type->is_variably_modified |= type->base->is_variably_modified;
    }
    return type;
}

CType *new_basic_type(Arena *arena, CKind kind) {
    uint8_t size = basic_types[kind].size;
    bool is_signed = kind == C_CHAR || (kind >= C_SCHAR && kind <= C_UINT128 && (kind - C_SCHAR) % 2 == 0);
    return new_type(arena, (CType){.kind = kind, .size = size, .alignment = size, .is_signed = is_signed});
}

CType *copy_type(Arena *arena, const CType *type) {
    CType *copy = arena_take(arena, sizeof(CType));
    *copy = *type;
    copy->pointer = copy->constant = NULL;
    if (type->unqualified == type) copy->unqualified = copy;
    return copy;
}

CType *pointer_to(Arena *arena, CType *target) {
    if (!target->pointer) {
        target->pointer = new_type(
            arena, (CType){.kind = C_POINTER, .size = POINTER_SIZE, .alignment = POINTER_SIZE, .base = target});
        // Nothing follows a pointer into a struct's members, so a chain of structs is not nesting.
        if (is_record(target)) target->pointer->depth = 1;
    }
    return target->pointer;
}

// As under gcc, an array of atomic objects is aligned only as one of plain objects is.
CType *array_of(Arena *arena, CType *element, int64_t length) {
    return new_type(arena, (CType){.kind = C_ARRAY,
                                   .qualifiers = element->qualifiers,
                                   .is_variably_modified = length == VARIABLE_LENGTH,
                                   .alignment = element->alignment ? element->alignment : element->record->alignment,
                                   .size = length > 0 ? size_of(element) * (uint64_t)length : 0,
                                   .base = element,
                                   .length = length});
}

CType *add_qualifiers(Arena *arena, CType *type, unsigned qualifiers) {
    if (!(qualifiers & ~(unsigned)type->qualifiers) || is_function(type)) return type;
    if (qualifiers == QUALIFIER_CONST && type->constant) return type->constant;
    CType *copy = copy_type(arena, type);
    copy->qualifiers |= (uint8_t)qualifiers;
    if (is_array(type))
        copy->base = add_qualifiers(arena, type->base, qualifiers);
    else
        copy->unqualified = type->unqualified;
    if (qualifiers == QUALIFIER_CONST) type->constant = copy;
    return copy;
}

CType *without_qualifiers(Arena *arena, CType *type) {
    if (!is_array(type) || !type->qualifiers) return type->unqualified;
    CType *copy = copy_type(arena, type);
    copy->qualifiers = 0;
    copy->alias = NULL;
    copy->base = without_qualifiers(arena, type->base);
    return copy;
}

CType *complex_of(Arena *arena, CType *part) {
    return new_type(arena, (CType){.kind = C_COMPLEX,
                                   .variant = part->kind,
                                   .size = 2 * part->size,
                                   .alignment = (uint32_t)part->size,
                                   .base = part->unqualified,
                                   .length = 2});
}

CType *vector_of(Arena *arena, CType *lane, uint64_t size) {
    return new_type(arena, (CType){.kind = C_VECTOR,
                                   .size = size,
                                   .alignment = (uint32_t)size,
                                   .base = lane->unqualified,
                                   .length = (int64_t)(size / lane->size)});
}

// One of two words is aligned as a struct of two longs is (System V ABI, 3.1.2).
CType *bit_precise_type(Arena *arena, unsigned width, bool is_signed) {
    CKind kind = is_signed ? C_SCHAR : C_UCHAR;
    while (8U * basic_types[kind].size < width) kind = higher_kind(kind, 1);
    CType *type = new_basic_type(arena, kind);
    type->variant = (uint8_t)width;
    type->alignment = MIN(type->alignment, POINTER_SIZE);
    return type;
}

// Whether an argument of this type is passed unchanged when there is no prototype.
static bool is_self_promoting(const CType *type) {
    return type->variant || (type->kind != C_FLOAT && !(is_integer(type) && type->kind < C_INT));
}

// A transparent union stands for any of its members.
static bool are_compatible_parameters(const CType *a, const CType *b) {
    if (are_compatible_unqualified(a, b)) return true;
    if (b->kind == C_UNION) SWAP(a, b);
    if (a->kind != C_UNION || !a->record->is_transparent) return false;
    for_each(member, a->record->members)
        if (are_compatible_unqualified(member->type, b)) return true;
    return false;
}

// A type without a prototype lists parameters only if it comes from an old-style definition.
static bool are_compatible_functions(const CType *a, const CType *b) {
    if (!are_compatible_unqualified(a->base, b->base)) return false;
    if (!a->has_prototype) SWAP(a, b);
    if (!a->has_prototype) return true;
    if (!b->has_prototype && !b->parameters) {
        for (uint32_t i = 0; i < a->parameter_count; i++)
            if (!is_self_promoting(a->parameters[i])) return false;
        return !a->is_variadic;
    }
    if (a->parameter_count != b->parameter_count || a->is_variadic != b->is_variadic) return false;
    for (uint32_t i = 0; a->parameters != b->parameters && i < a->parameter_count; i++)
        if (!are_compatible_parameters(a->parameters[i], b->parameters[i])) return false;
    return true;
}

bool are_compatible_unqualified(const CType *a, const CType *b) {
    if (a == b || is_error(a) || is_error(b)) return true;
    if (a->record && b->record) return have_same_tag(a, b);
    if (!are_alike(a, b)) return false;
    switch (a->kind) {
    case C_POINTER: return are_compatible(a->base, b->base);
    case C_COMPLEX:
    case C_VECTOR:
    case C_ARRAY:
        return (a->length < 0 || b->length < 0 || a->length == b->length) &&
               are_compatible_unqualified(a->base, b->base);
    case C_FUNCTION: return are_compatible_functions(a, b);
    default: return true;
    }
}

bool are_compatible(const CType *a, const CType *b) {
    return (a->qualifiers == b->qualifiers || is_error(a) || is_error(b)) && are_compatible_unqualified(a, b);
}

static CType **composite_parameters(Arena *arena, const CType *a, const CType *b) {
    CType **parameters = a->parameters;
    for (uint32_t i = 0; a->parameters != b->parameters && i < a->parameter_count; i++) {
        CType *parameter = composite_type(arena, a->parameters[i], b->parameters[i]);
        if (parameter == a->parameters[i]) continue;
        if (parameters == a->parameters)
            parameters = arena_copy(arena, parameters, a->parameter_count * sizeof(CType *));
        parameters[i] = parameter;
    }
    return parameters;
}

CType *composite_type(Arena *arena, CType *a, CType *b) {
    if (a == b || a->kind != b->kind || !a->base) return a;
    if (is_array(a) && a->length < 0 && (b->length >= 0 || a->length == UNKNOWN_LENGTH)) SWAP(a, b);
    if (is_function(a) && !a->has_prototype && (b->has_prototype || b->parameters)) SWAP(a, b);
    CType *base = composite_type(arena, a->base, b->base);
    CType **parameters = is_function(a) && b->has_prototype ? composite_parameters(arena, a, b) : NULL;
    if (base == a->base && (!parameters || parameters == a->parameters)) return a;
    if (is_pointer(a)) return add_qualifiers(arena, pointer_to(arena, base), a->qualifiers);
    if (is_array(a) && a->length >= 0 && !has_variable_size(base)) return array_of(arena, base, a->length);
    CType *composite = copy_type(arena, a);
    composite->base = base;
    if (parameters) composite->parameters = parameters;
    return composite;
}

static const char *qualifier_text(Arena *arena, unsigned qualifiers) {
    return arena_format(arena, "%s%s%s%s", qualifiers & QUALIFIER_ATOMIC ? "_Atomic " : "",
                        qualifiers & QUALIFIER_CONST ? "const " : "",
                        qualifiers & QUALIFIER_VOLATILE ? "volatile " : "",
                        qualifiers & QUALIFIER_RESTRICT ? "restrict " : "");
}

enum { LONGEST_TYPE_TEXT = 200, DEEPEST_TYPE_TEXT = 3 };

static const char *declarator_text(Arena *arena, const CType *type, const char *inner, unsigned depth);

static const char *parameters_text(Arena *arena, const CType *type, unsigned depth) {
    if (!type->has_prototype) return "";
    if (!type->parameter_count) return type->is_variadic ? "..." : "void";
    const char *text = "";
    for (uint32_t i = 0; i < type->parameter_count; i++) {
        if (depth == DEEPEST_TYPE_TEXT || strlen(text) > LONGEST_TYPE_TEXT) return arena_format(arena, "%s etc.", text);
        text = arena_format(arena, "%s%s%s", text, i ? ", " : "",
                            declarator_text(arena, type->parameters[i], "", depth + 1));
    }
    return type->is_variadic ? arena_format(arena, "%s, ...", text) : text;
}

static const char *specifier_text(Arena *arena, const CType *type) {
    if (type->alias) return type->alias->text;
    if (is_complex(type)) return arena_format(arena, "_Complex %s", type_text(arena, type->base));
    if (is_vector(type))
        return arena_format(arena, "vector(%" PRId64 ") %s", type->length, type_text(arena, type->base));
    if (is_bit_precise(type))
        return arena_format(arena, "%s_BitInt(%u)", type->is_signed ? "" : "unsigned ", bit_width(type));
    if (!type->record) return basic_types[type->kind].spelling;
    return arena_format(arena, "%s %s",
                        type->kind == C_STRUCT  ? "struct"
                        : type->kind == C_UNION ? "union"
                                                : "enum",
                        type->record->tag ? type->record->tag->text : "<anonymous>");
}

// Declarators read inside out, so the text grows outward around `inner`.
static const char *declarator_text(Arena *arena, const CType *type, const char *inner, unsigned depth) {
    for (; (is_pointer(type) || is_array(type) || is_function(type)) && !type->alias; type = type->base) {
        if (!is_pointer(type) && inner[0] == '*') inner = arena_format(arena, "(%s)", inner);
        if (is_pointer(type)) {
            const char *qualifiers = qualifier_text(arena, type->qualifiers);
            inner =
                arena_format(arena, "*%.*s%s", (int)strlen(qualifiers) - (*qualifiers && !*inner), qualifiers, inner);
        } else if (is_function(type)) {
            inner = arena_format(arena, "%s(%s)", inner, parameters_text(arena, type, depth));
        } else if (type->length >= 0) {
            inner = arena_format(arena, "%s[%" PRId64 "]", inner, type->length);
        } else {
            inner = arena_format(arena, "%s[%s]", inner, type->length == VARIABLE_LENGTH ? "*" : "");
        }
    }
    return arena_format(arena, "%s%s%s%s", qualifier_text(arena, type->qualifiers), specifier_text(arena, type),
                        *inner && *inner != '[' ? " " : "", inner);
}

const char *type_text(Arena *arena, const CType *type) { return declarator_text(arena, type, "", 0); }
