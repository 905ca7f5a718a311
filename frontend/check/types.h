// C's types. A qualified type, or one reached through a typedef, is a copy of the plain type with a few fields changed,
// so types are compared with `are_compatible` and never by address.
#pragma once

#include "frontend/numbers.h"
#include "frontend/token.h"

typedef struct CType CType;
typedef struct Entity Entity;

// X(name, spelling, size). Integers come in order of rank, each unsigned type after its signed one.
#define BASIC_TYPES(X)                  \
    X(ERROR, "<error>", 1)              \
    X(VOID, "void", 1)                  \
    X(BOOL, "_Bool", 1)                 \
    X(CHAR, "char", 1)                  \
    X(SCHAR, "signed char", 1)          \
    X(UCHAR, "unsigned char", 1)        \
    X(SHORT, "short", 2)                \
    X(USHORT, "unsigned short", 2)      \
    X(INT, "int", 4)                    \
    X(UINT, "unsigned int", 4)          \
    X(LONG, "long", 8)                  \
    X(ULONG, "unsigned long", 8)        \
    X(LLONG, "long long", 8)            \
    X(ULLONG, "unsigned long long", 8)  \
    X(INT128, "__int128", 16)           \
    X(UINT128, "unsigned __int128", 16) \
    X(FLOAT, "float", 4)                \
    X(DOUBLE, "double", 8)              \
    X(LDOUBLE, "long double", 16)       \
    X(FLOAT128, "_Float128", 16)

// C_ERROR is the type of whatever has been reported already: it fits everywhere, which prevents cascades.
typedef enum __attribute__((packed)) {
#define X(name, spelling, size) C_##name,
    BASIC_TYPES(X)
#undef X
        C_COMPLEX,
    C_POINTER,
    C_ARRAY,
    C_FUNCTION,
    C_STRUCT,
    C_UNION,
    C_VECTOR,
} CKind;

enum { BASIC_TYPE_COUNT = C_COMPLEX, POINTER_SIZE = 8, LARGEST_ALIGNMENT = 16, WIDEST_INTEGER = 128 };
enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4, QUALIFIER_ATOMIC = 8 };
enum { UNKNOWN_LENGTH = -1, VARIABLE_LENGTH = -2 };

// A type that is stored like another has its kind, and a variant that tells the two apart. The variant of _BitInt(N)
// is N, and that of a complex type is the kind of its parts. The others are these.
enum {
    INTERCHANGE_FLOAT = 1 /* _Float32, _Float64 */,
    EXTENDED_FLOAT = 2 /* _Float32x, _Float64x */,
    NULL_POINTER = 1
};

// A member of a struct or union.
typedef struct {
    const Name *name; // null for an anonymous struct or union, or an unnamed bit-field
    CType *type;
    uint64_t offset;
    Location at;
    uint32_t alignment; // before layout: what an attribute asks for, or 0
    uint32_t number;    // distinct among all members of the unit
    bool is_packed, is_bit_field, is_deprecated;
    // A bit-field is read and written as the `unit_size` bytes at `offset`, in which it starts at bit `shift`.
    uint8_t width, shift, unit_size;
} Member;

typedef struct {
    const Name *name;
    int64_t value;
} Enumerator;

// What all versions of one struct, union or enum type share.
typedef struct {
    const Name *tag;
    Location at;
    uint32_t id;          // two definitions that C23 makes compatible have the same
    uint32_t layout_hash; // for alias tags; 0 until one needs it
    uint64_t size;
    uint32_t alignment;
    uint16_t depth;
    bool is_complete, is_being_defined;
    bool is_broken; // had an error, so a missing member is no news
    bool has_const_member, has_flexible_array, is_transparent, may_alias, has_asked_alignment;
    bool has_fixed_type; // an enum that names its integer type
    Vec(Member) members;
    Vec(Enumerator) enumerators;
} Record;

struct CType {
    CKind kind;
    uint8_t qualifiers; // an array shows those of its elements
    bool is_signed : 1, is_variably_modified : 1, may_alias : 1;
    bool has_alignas : 1;         // a type name with _Alignas, which only a compound literal may have
    bool has_asked_alignment : 1; // by an attribute; read it with has_asked_alignment
    bool has_prototype : 1, is_variadic : 1;
    uint8_t variant;
    uint16_t depth;     // of nested derivations
    uint32_t parts;     // of the type when all its typedefs are written out, which bounds the work of comparing it
    uint32_t alignment; // 0 for a struct or union that has its record's
    uint64_t size;      // read it with size_of
    CType *base;        // the target, the element, the result, or a part of a complex number or a vector
    CType *unqualified;
    CType *pointer, *constant; // the pointer to this type and its const version, once they are made
    const Name *alias;         // the typedef name, for messages
    Record *record;            // of a struct, a union or an enum; an enum has the kind of its integer type
    union {
        struct {
            int64_t length;
            Entity *size_variable; // holds the size in bytes, if that is not a constant
        };
        struct {
            CType **parameters;
            uint32_t parameter_count;
        };
    };
};

static inline bool is_error(const CType *type) { return type->kind == C_ERROR; }
static inline bool is_void(const CType *type) { return type->kind == C_VOID; }
static inline bool is_integer(const CType *type) { return type->kind >= C_BOOL && type->kind <= C_UINT128; }
static inline bool is_real(const CType *type) { return type->kind >= C_FLOAT && type->kind <= C_FLOAT128; }
static inline bool is_complex(const CType *type) { return type->kind == C_COMPLEX; }
static inline bool is_arithmetic(const CType *type) { return type->kind >= C_BOOL && type->kind <= C_COMPLEX; }
static inline bool is_scalar(const CType *type) { return type->kind >= C_BOOL && type->kind <= C_POINTER; }
static inline bool is_pointer(const CType *type) { return type->kind == C_POINTER; }
static inline bool is_array(const CType *type) { return type->kind == C_ARRAY; }
static inline bool is_function(const CType *type) { return type->kind == C_FUNCTION; }
static inline bool is_record(const CType *type) { return type->kind == C_STRUCT || type->kind == C_UNION; }
static inline bool is_vector(const CType *type) { return type->kind == C_VECTOR; }
static inline bool is_character(const CType *type) {
    return type->kind >= C_CHAR && type->kind <= C_UCHAR && !type->variant;
}
static inline bool is_wide(const CType *type) { return type->kind == C_INT128 || type->kind == C_UINT128; }
static inline bool is_bit_precise(const CType *type) { return type->variant && is_integer(type); }
static inline bool is_nullptr(const CType *type) { return type->variant && is_pointer(type); }
static inline bool is_atomic(const CType *type) { return type->qualifiers & QUALIFIER_ATOMIC && !is_array(type); }
static inline bool is_unsized_array(const CType *type) { return is_array(type) && type->length == UNKNOWN_LENGTH; }
static inline bool has_variable_size(const CType *type) { return is_array(type) && type->size_variable; }

// Whether it is a scalar that the IR has a type for.
static inline bool is_simple(const CType *type) {
    return is_scalar(type) && !is_wide(type) && type->kind != C_FLOAT128 && !is_complex(type);
}
// Whether it has values, and they are not simple. Those are held in memory, and handled by their address.
static inline bool is_compound(const CType *type) {
    return type->kind >= C_STRUCT || (is_scalar(type) && !is_simple(type));
}
// Whether two types are stored alike and convert without change. All pointers do.
static inline bool are_alike(const CType *a, const CType *b) { return a->kind == b->kind && a->variant == b->variant; }
static inline bool have_same_tag(const CType *a, const CType *b) {
    return a->record && b->record && a->record->id == b->record->id;
}

// In bytes; 0 where it is unknown or not a constant.
static inline uint64_t size_of(const CType *type) { return is_record(type) ? type->record->size : type->size; }
// An atomic object that one instruction could reach is aligned to its size.
static inline uint32_t alignment_of(const CType *type) {
    uint32_t plain = type->alignment ? type->alignment : type->record->alignment;
    bool is_raised = is_atomic(type) && is_power_of_two(size_of(type)) && size_of(type) <= LARGEST_ALIGNMENT;
    return is_raised ? MAX(plain, (uint32_t)size_of(type)) : plain;
}
static inline uint32_t nesting_of(const CType *type) { return is_record(type) ? type->record->depth : type->depth; }

static inline unsigned bit_width(const CType *scalar) {
    return is_bit_precise(scalar) ? scalar->variant : 8 * (unsigned)scalar->size;
}
static inline Uint128 largest_value(const CType *integer) {
    return ~(Uint128)0 >> (WIDEST_INTEGER - bit_width(integer)) >> integer->is_signed;
}

// From C_SCHAR on: the unsigned kind that goes with a signed one, and the kind of the same sign so many ranks higher.
static inline CKind unsigned_kind(CKind kind) { return (CKind)(kind + 1); }
static inline CKind higher_kind(CKind kind, unsigned ranks) { return (CKind)(kind + 2 * ranks); }

// What an array of any dimensions is made of; any other type itself.
static inline const CType *innermost_element(const CType *type) {
    while (is_array(type)) type = type->base;
    return type;
}

static inline bool has_asked_alignment(const CType *type) {
    while (is_array(type) && !type->has_asked_alignment) type = type->base;
    return type->has_asked_alignment || (is_record(type) && type->record->has_asked_alignment);
}

// What _Alignof gives. A vector that fits no register is placed at a multiple of its size, but only __alignof__ says
// so.
static inline uint32_t promised_alignment(const CType *type, bool has_avx) {
    return has_asked_alignment(type) ? alignment_of(type) : MIN(alignment_of(type), LARGEST_ALIGNMENT * (1U + has_avx));
}

// Whether it is an object type whose size is known, if only at run time.
static inline bool is_complete(const CType *type) {
    return type->record ? type->record->is_complete : !is_void(type) && !is_function(type) && !is_unsized_array(type);
}

// New types live in the arena.
CType *new_basic_type(Arena *arena, CKind kind);
// Fills in what follows from `fields.base`.
CType *new_type(Arena *arena, CType fields);
// A copy that the caller may change. It is its own unqualified version only if the original was.
CType *copy_type(Arena *arena, const CType *type);
CType *pointer_to(Arena *arena, CType *target);
// `length` may be UNKNOWN_LENGTH or VARIABLE_LENGTH.
CType *array_of(Arena *arena, CType *element, int64_t length);
CType *add_qualifiers(Arena *arena, CType *type, unsigned qualifiers);
// Also takes them from the elements of an array.
CType *without_qualifiers(Arena *arena, CType *type);
CType *complex_of(Arena *arena, CType *part);
CType *vector_of(Arena *arena, CType *lane, uint64_t size);
// _BitInt(width), which has the kind of the smallest integer that holds it.
CType *bit_precise_type(Arena *arena, unsigned width, bool is_signed);

// C17 6.2.7. The second ignores the outermost qualifiers.
bool are_compatible(const CType *a, const CType *b);
bool are_compatible_unqualified(const CType *a, const CType *b);
// Everything that either of two compatible types says.
CType *composite_type(Arena *arena, CType *a, CType *b);

// The type as it would be written in a cast.
const char *type_text(Arena *arena, const CType *type);
