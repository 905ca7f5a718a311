// Declarations, as the parser hands them over piece by piece. The pieces live in the checker's scratch arena.
// The files that are named below are in declarations/.
#pragma once

#include "frontend/check/checker.h"

// ---- attributes.c

enum {
    ATTRIBUTE_PACKED = 1 << 0,
    ATTRIBUTE_MAY_ALIAS = 1 << 1,
    ATTRIBUTE_UNUSED = 1 << 2,
    ATTRIBUTE_DEPRECATED = 1 << 3,
    ATTRIBUTE_GNU_INLINE = 1 << 4,
    ATTRIBUTE_TRANSPARENT = 1 << 5,
    ATTRIBUTE_VISIBILITY = 1 << 6,
    ATTRIBUTE_WANTED_RESULT = 1 << 7,
    ATTRIBUTE_NEVER_COMMON = 1 << 8,
    ATTRIBUTE_WEAK_REFERENCE = 1 << 9,
    ATTRIBUTE_EXCUSABLE_RESULT = 1 << 10,
};

// A machine mode, such as SI for a 32-bit integer.
typedef struct {
    CKind kind; // of the scalar, signed if it is an integer; C_ERROR for no mode
    bool is_complex;
    uint32_t lanes; // of a vector, or 0
} Mode;

// The effect of any number of attributes and an asm label. A null pointer stands for none.
typedef struct {
    Location at;
    uint32_t flags, symbol_flags;
    uint32_t alignment, vector_size;
    Mode mode;
    FormatInfo format;
    OptionChange options;
    LinkDetails details;
    Expr *cleanup;
} Attributes;

// What to do with the arguments of an attribute.
typedef enum { ARGUMENTS_SKIPPED, ARGUMENTS_PARSED, ARGUMENTS_AFTER_WORD } AttributeSyntax;

// Also reports an attribute that is unknown or refused. Those, and the harmless ones, are skipped whole.
AttributeSyntax attribute_syntax(Checker *checker, const Token *name);
// The name in the table for `[[vendor::name]]`, whose vendor may be null. Null, after a warning, if there is none.
const Name *standard_attribute(Checker *checker, const Name *vendor, const Token *name);
// `word` is the first argument where that is a bare word, as in mode(QI), or else null.
Attributes *make_attribute(Checker *checker, const Token *name, const Name *word, ExprVec arguments);
// For `asm("name")` after a declarator.
Attributes *make_assembly_name(Checker *checker, const Expr *string);
// Where the two disagree, `b` wins. Neither is changed.
Attributes *merge_attributes(Checker *checker, Attributes *a, Attributes *b);
static inline bool has_attribute(const Attributes *attributes, unsigned flag) {
    return attributes && attributes->flags & flag;
}
static inline uint32_t asked_alignment(const Attributes *attributes) { return attributes ? attributes->alignment : 0; }
// The value of `aligned` or _Alignas, or 0.
uint32_t alignment_value(Checker *checker, Expr *expr);
// The symbol flags for a visibility such as "hidden".
uint32_t visibility_flags(Checker *checker, const char *name, Location at);
// Applies those that concern a function or a variable, and not its type.
void apply_entity_attributes(Checker *checker, Entity *entity, const Attributes *attributes);

// ---- function_options.c. A list has commas between its words; one that cannot be obeyed is reported.

OptionChange read_optimizations(Checker *checker, const char *list, Location at);
OptionChange read_targets(Checker *checker, const char *list, Location at);
void change_options(Entity *function, OptionChange change);

// ---- specifiers.c

// The keywords that may be among the specifiers.
typedef enum __attribute__((packed)) {
    SPECIFIER_NONE,
    SPECIFIER_TYPEDEF,
    SPECIFIER_EXTERN,
    SPECIFIER_STATIC,
    SPECIFIER_AUTO,
    SPECIFIER_REGISTER,
    SPECIFIER_THREAD_LOCAL,
    SPECIFIER_CONSTEXPR,
    SPECIFIER_INLINE,
    SPECIFIER_NORETURN,
    SPECIFIER_CONST,
    SPECIFIER_VOLATILE,
    SPECIFIER_RESTRICT,
    SPECIFIER_ATOMIC,
    SPECIFIER_VOID,
    SPECIFIER_BOOL,
    SPECIFIER_CHAR,
    SPECIFIER_INT,
    SPECIFIER_FLOAT,
    SPECIFIER_DOUBLE,
    SPECIFIER_INT128,
    SPECIFIER_BIT_INT,
    SPECIFIER_AUTO_TYPE,
    SPECIFIER_SHORT,
    SPECIFIER_LONG,
    SPECIFIER_SIGNED,
    SPECIFIER_UNSIGNED,
    SPECIFIER_COMPLEX,
} Specifier;

// A type with the code that works out its run-time sizes, if it has any that are new.
typedef struct {
    CType *type;
    Expr *sizes;
} TypeName;

// What comes before the declarators of one declaration.
typedef struct Specifiers {
    Location at;
    Specifier storage, base; // SPECIFIER_NONE where there is none
    uint8_t qualifiers, long_count, bit_count;
    uint32_t seen; // one bit for each Specifier
    bool is_resolved, defines_tag, has_alignas, was_in_static_initializer;
    uint32_t alignment;
    TypeName named; // a typedef, tag or typeof; after resolve_specifiers, the type in any case
    Attributes *attributes;
    // The declarator that was read last, while its initializer is awaited.
    Entity *entity;
    Expr *cleanup;
} Specifiers;

static inline bool has_specifier(const Specifiers *specifiers, Specifier which) {
    return specifiers->seen >> which & 1;
}

static inline bool has_function_specifier(const Specifiers *specifiers) {
    return has_specifier(specifiers, SPECIFIER_INLINE) || has_specifier(specifiers, SPECIFIER_NORETURN);
}

// Each of these starts a new list when it is given null.
Specifiers *add_keyword(Checker *checker, Specifiers *specifiers, const Token *keyword);
Specifiers *add_type(Checker *checker, Specifiers *specifiers, TypeName type, Location at);
Specifiers *add_typedef_name(Checker *checker, Specifiers *specifiers, const Token *name);
Specifiers *add_tag(Checker *checker, Specifiers *specifiers, Specifiers *tag);
Specifiers *add_attributes(Checker *checker, Specifiers *specifiers, Attributes *attributes);
Specifiers *add_alignment(Checker *checker, Specifiers *specifiers, Expr *alignment);
Specifiers *add_bit_int(Checker *checker, Specifiers *specifiers, const Token *keyword, Expr *width);
// An empty list, as in `f() {}`.
Specifiers *no_specifiers(Checker *checker, Location at);

// The type that they name. No more may be added afterwards.
CType *resolve_specifiers(Checker *checker, Specifiers *specifiers);
// The type with their qualifiers.
CType *qualify(Checker *checker, CType *type, const Specifiers *specifiers);
// Reports that minicc lacks `what`, now or when the inline function that uses it is lowered.
void refuse_feature(Checker *checker, const char *what, Location at);
// For typeof, and for typeof_unqual, which is the keyword of the second.
TypeName type_of_expression(Checker *checker, Expr *expr);
Specifiers *end_typeof(Checker *checker, const Token *keyword, TypeName operand);

// ---- machine_types.c

// Declares __int128_t, _Float32 and their like.
void declare_machine_types(Checker *checker);
// The type with the qualifier `_Atomic`, and `_Atomic(type)`.
CType *atomic_type(Checker *checker, CType *type, Location at);
CType *atomic_specifier(Checker *checker, CType *type, Location at);
// Reports a name that is not one.
Mode mode_named(Checker *checker, const char *name, Location at);
// Applies mode and vector_size.
CType *apply_type_attributes(Checker *checker, CType *type, const Attributes *attributes);
// A copy with the alignment that an attribute asks for.
CType *aligned_type(Checker *checker, const CType *type, uint32_t alignment);

// ---- declarators.c

// What stands between the parentheses of a function declarator.
typedef struct {
    Scope *scope;
    EntityVec entities;
    Expr *sizes;
    bool is_variadic, is_name_list, is_of_definition;
    Location star_at; // of a [*], which only a prototype may have
} ParameterList;

// One step from a type to a pointer, an array or a function.
typedef struct Derivation Derivation;
struct Derivation {
    CKind kind;
    bool is_star; // [*]
    Location at;
    Specifiers *qualifiers; // after the * or inside the brackets, or null
    Expr *length;
    ParameterList *parameters;
    Derivation *next; // nearer to the name
};

// A name, and the steps that lead to its type from that of the specifiers.
typedef struct {
    const Name *name; // null if it is abstract
    Location at;
    Derivation *first, *last;
    Attributes *attributes;
} Declarator;

// Each of these starts an abstract declarator when it is given null.
Declarator *named_declarator(Checker *checker, const Token *name);
Declarator *derive(Checker *checker, Declarator *declarator, Derivation *derivation);
Declarator *attach_attributes(Checker *checker, Declarator *declarator, Attributes *attributes);
Derivation *new_derivation(Checker *checker, Derivation fields);

// Opens the scope of a prototype, and end_parameters closes it.
ParameterList *begin_parameters(Checker *checker);
ParameterList *add_parameter(Checker *checker, ParameterList *list, Specifiers *specifiers, Declarator *declarator);
ParameterList *add_parameter_name(Checker *checker, ParameterList *list, const Token *name);
Derivation *end_parameters(Checker *checker, ParameterList *list, Location at, bool is_variadic);
// Gives a parameter its declared type, adjusted.
void set_parameter_type(Checker *checker, ParameterList *list, Entity *parameter, Specifiers *specifiers,
                        Declarator *declarator);

// The type that a declarator gives. Afterwards its attributes include those of the specifiers.
TypeName declared_type(Checker *checker, Specifiers *specifiers, Declarator *declarator, bool is_parameter);
// The same for a cast, a sizeof or a compound literal, where the declarator may be null.
TypeName make_type_name(Checker *checker, Specifiers *specifiers, Declarator *declarator, bool is_of_literal);
// Reports storage classes and function specifiers, where `place` allows none but `allowed`.
void refuse_storage(Checker *checker, const Specifiers *specifiers, Specifier allowed, const char *place);
// The alignment that _Alignas and attributes ask of an object or member, or 0.
uint32_t requested_alignment(Checker *checker, const Specifiers *specifiers, const Declarator *declarator,
                             const CType *type);
// An array type, unless it would be too large.
CType *checked_array(Checker *checker, CType *element, uint64_t length, Location at);

// ---- records.c and enums.c

// A struct, union or enum between its braces.
typedef struct {
    CType *type;
    Location at;
    Attributes *attributes;
    Scope *scope;
    uint32_t brace_depth;
    Specifiers *specifiers; // of the member declaration that is being read
    bool is_in_extension;   // the whole of it, whereas __extension__ before a member lasts to its semicolon
    EntityVec enumerators;
    const CType *repeated; // under C23: the definition that this scope has of the tag already
} TagBody;

// `keyword` is struct, union or enum.
Specifiers *refer_to_tag(Checker *checker, const Token *keyword, const Token *name, bool is_before_semicolon);
TagBody *begin_tag(Checker *checker, const Token *keyword, Attributes *attributes, const Token *name,
                   uint32_t brace_depth);
// Marks the type complete, and returns specifiers that name it.
Specifiers *defined_tag(Checker *checker, const TagBody *body);
// `struct s;` hides any `struct s` of an outer scope.
void redeclare_tag(Checker *checker, const CType *type, Location at);

// Null specifiers mean those of the member before. Either of the declarator and the width may be null.
TagBody *add_member(Checker *checker, TagBody *body, Specifiers *specifiers, Declarator *declarator, Expr *width,
                    Attributes *attributes);
// `packing` is the alignment that #pragma pack allows, or 0.
Specifiers *end_record(Checker *checker, TagBody *body, uint32_t packing, Attributes *attributes);
// The member that has this name or is an anonymous struct or union that holds it. Reports it if there is none.
const Member *find_member(Checker *checker, const CType *type, const Token *name);
// The type of System V's va_list.
CType *make_va_list(Checker *checker);

// `enum name : base`, with or without a body. It completes the type at once.
TagBody *fix_enum_type(Checker *checker, TagBody *body, Specifiers *base);
// `value` is null for one more than the last.
TagBody *add_enumerator(Checker *checker, TagBody *body, const Token *name, const Attributes *attributes, Expr *value);
Specifiers *end_enum(Checker *checker, TagBody *body, Attributes *attributes);

// layout.c: sets the offsets of the members, and the record's size and alignment.
void lay_out_record(Checker *checker, CType *type, uint32_t packing, const Attributes *attributes);

// ---- initializers.c

// One of `.member`, `[low]` and `[low ... high]`.
typedef struct {
    Token member;
    Expr *low, *high; // null for a member
} Designator;

// An initializer while it is read. Between the first of these functions and the last comes one item: a value, or a
// list of items, each of which may have designators before it.
typedef struct Flattener Flattener;

// With a null entity, the items are dropped.
Flattener *begin_initializer(Checker *checker, Entity *entity, Location at);
Flattener *open_list(Flattener *flattener, Location at);
void designate(Flattener *flattener, Designator designator);
void add_item(Flattener *flattener, Expr *value);
void close_list(Flattener *flattener);
// Sets the entity's initializer, and completes its type if that is an array without a length.
Entity *end_initializer(Flattener *flattener);

// ---- images.c

// The constants that have been taken out of an initializer.
typedef struct {
    ByteVec bytes;
    uint32_t kept_count; // of the parts that could not be taken
    uint64_t kept_end;   // past the last byte that one of those covers
} Image;

// Moves the parts that are new since the last call into the image, and says whether all of them went.
bool absorb_parts(Arena *arena, Image *image, Initializer *initializer);
// The image and the remaining parts as one initializer, in the scratch arena.
Initializer *finish_parts(Checker *checker, const Image *image, const Initializer *rest, Location at);
// Writes what lies inside the `room` bytes at `place`. `address` stands for a value that is not a number or a string.
void write_part(uint8_t *place, uint64_t room, const InitialPart *part, int64_t address);

// ---- declarations.c and functions.c

// Declares one name. `finish_declarator` follows, with its initializer or null.
Specifiers *declare(Checker *checker, Specifiers *specifiers, Declarator *declarator, bool has_initializer);
Specifiers *finish_declarator(Checker *checker, Specifiers *specifiers, Flattener *initializer);
// An initializer without braces, for the name that was just declared.
Flattener *plain_initializer(Checker *checker, const Specifiers *specifiers, Expr *value);
// A declaration without declarators.
void declare_nothing(Checker *checker, Specifiers *specifiers);
// The declaration that starts at `at` is an item of a block.
void check_declaration_order(Checker *checker, Location at);
void check_static_assertion(Checker *checker, Location at, Expr *condition, const Expr *message);
// Declares a function, whether or not a body follows.
Entity *declare_function(Checker *checker, const Specifiers *specifiers, const Declarator *declarator, CType *type);
// Reports it if the current scope has this name already.
bool refuse_redeclaration(Checker *checker, const Name *name, Location at);
// Reports a variable that cannot be defined with its type.
void check_object_type(Checker *checker, Entity *entity);
// The checks that wait for the end of the file.
void finish_unit(Checker *checker);

// If the declarator cannot begin a definition, given whether a `{` follows, this only declares it and returns false.
bool begin_function(Checker *checker, Specifiers *specifiers, Declarator *declarator, bool is_before_brace);
// A declaration between `f(a, b)` and the body.
void declare_old_style_parameter(Checker *checker, Specifiers *specifiers, Declarator *declarator);
// Declares the function, and returns the scope of its body.
Scope *begin_body(Checker *checker, uint32_t brace_depth);
// An inline definition cannot use a name with internal linkage, or define a writable static (C17 6.7.4p3).
void check_static_in_inline(Checker *checker, const Entity *entity, Location at);
void end_function(Checker *checker, Location end);
