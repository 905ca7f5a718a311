// The checked syntax tree. Every expression has its type, every conversion is a node, constants are folded, and
// arithmetic already names its IR operation; `a[i]` and `p->m` are written with * and +. Lowering has no rules of C
// left to apply.
#pragma once

#include "frontend/check/types.h"
#include "ir/ir.h"

#include <stdio.h>

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Guard Guard;
typedef struct AssemblyStmt AssemblyStmt;
typedef Vec(Expr *) ExprVec;
typedef Vec(Entity *) EntityVec;

// Something that has to be undone when control leaves its scope, or that forbids jumping into it: a declaration with
// a variably modified type or a cleanup function, or a statement expression. Each point of a function is inside a
// chain of these.
struct Guard {
    Guard *outer;
    Entity *variable; // null for a statement expression
    Expr *cleanup;    // the call, or null
    uint32_t depth;
    Inst *saved_stack; // lowering's slot for the stack pointer before a variable-length array
};

// A place to jump to: a named label, a case, or the target of a break or a continue.
typedef struct {
    const Name *name;
    Location at;
    Guard *guard;
    bool is_defined, is_used, is_address_taken;
    bool may_be_fallen_into; // of a case: an attribute says so
    uint32_t number;         // among the labels of its function
    uint32_t successor;      // of a case, set by lowering: its place among the targets of the switch
    Block *block;            // set by lowering
    Symbol *symbol;
} Label;

// One part of an object and its first value.
typedef struct {
    uint64_t offset;
    CType *type;
    const Member *bit_field; // or null
    Expr *value;             // null to clear what earlier parts put here
} InitialPart;

static inline uint64_t part_size(const InitialPart *part) {
    return part->bit_field ? part->bit_field->unit_size : size_of(part->type);
}

// An initializer with its braces and designators resolved. What no part covers is zero.
typedef struct {
    Vec(InitialPart) parts;
    uint64_t end;      // past the last byte that a part covers
    bool has_overlaps; // or at least the parts are out of order
} Initializer;

// The body of a function, until it is lowered.
typedef struct {
    EntityVec parameters;
    CType **passed_types; // what each parameter arrives as, which differs in an old-style definition
    Stmt *body;
    Vec(Label *) labels; // those with names
    Location end;        // the closing brace
    // The first thing in an inline function that minicc lacks. It is an error only if the function is needed.
    const char *unsupported;
    Location unsupported_at;
} Definition;

typedef enum __attribute__((packed)) {
    ENTITY_AUTOMATIC,
    ENTITY_STATIC, // an object with static or thread storage
    ENTITY_FUNCTION,
    ENTITY_TYPEDEF,
    ENTITY_ENUMERATOR,
    ENTITY_BUILTIN,
    ENTITY_TAG,
} EntityKind;

typedef enum __attribute__((packed)) { LINKAGE_NONE, LINKAGE_INTERNAL, LINKAGE_EXTERNAL } Linkage;

// Which argument of a function is a printf or scanf format, from 1, and where the values for it start, or 0.
typedef struct {
    uint8_t format, first_value;
    bool is_scanf;
    uint8_t translated; // the argument whose translation the function returns, as gettext does; or 0
} FormatInfo;

// What its symbol needs beyond a name and flags. Few entities have any of it.
typedef struct {
    const Name *assembly_name, *section, *alias_of;
    const Name *call_error, *call_warning;
    Entity *inline_body; // what a call by name goes to, if that is not the symbol
    uint16_t priority, exit_priority;
    uint16_t size_arguments[2];
} LinkDetails;

// What `optimize` and the pragmas can ask for one function.
enum {
    OPTION_UNOPTIMIZED = 1 << 0,
    OPTION_CAUTIOUS = 1 << 1, // unoptimized too, whatever level is asked for
    OPTION_WRAPS = 1 << 2,
    OPTION_ALIASES = 1 << 3,
    OPTION_KEEPS_LOOPS = 1 << 4,
    OPTION_UNGUARDED = 1 << 5,
    OPTION_TRAPS = 1 << 6,     // floating exceptions matter
    OPTION_USES_FENV = 1 << 7, // so does the rounding mode: each floating operation runs where it is written
};

typedef struct {
    uint8_t on, off;
    CpuFeatures features, lost_features; // what `target` adds, and takes away
} OptionChange;

// The effect of one change and then another.
static inline OptionChange follow_change(OptionChange first, OptionChange second) {
    return (OptionChange){(uint8_t)((first.on & ~second.off) | second.on), first.off | second.off,
                          first.features | second.features, first.lost_features | second.lost_features};
}

// What a name stands for. All declarations of one function or external object share an Entity.
struct Entity {
    const Name *name; // null for one that the compiler made
    CType *type;
    Location at;
    EntityKind kind;
    Linkage linkage;
    bool is_defined : 1, is_tentative : 1, is_used : 1, is_deprecated : 1, is_implicit : 1;
    bool is_parameter : 1, is_register : 1, was_array : 1;
    bool is_assigned : 1, is_first_read_in_loop : 1;
    bool is_gnu_inline : 1, needs_external_definition : 1, has_visibility : 1;
    bool is_set_on_entry : 1; // a static table of label differences
    bool is_address_taken : 1;
    bool is_never_common : 1, is_weak_reference : 1, has_wanted_result : 1;
    bool is_result_excusable : 1; // a cast to void shows that the wanted result is dropped on purpose
    bool is_constexpr : 1;
    bool uses_own_symbol : 1; // of a function: its body does, by another name
    uint8_t options;          // of a function: OPTION_WRAPS and its like
    FormatInfo format;
    CpuFeatures features;           // of a function: the instructions that it may use besides the unit's
    CpuFeatures lost_features;      // and those of the unit's that it may not
    uint32_t symbol_flags;          // SYMBOL_WEAK and its like
    uint32_t alignment;             // asked for, or 0
    Location first_read, last_read; // of an automatic variable, before it was given a value
    LinkDetails *details;           // or null
    int64_t integer;                // an enumerator's value, or a builtin's row in the table
    union {
        Expr *constant;        // the value of a const scalar, which static initializers may use
        Initializer *contents; // of a constexpr object that is not simple
    };
    union {
        Initializer *initializer;
        Definition *definition; // of a function that is not lowered yet
    };
    union { // set by lowering
        Inst *address;
        Symbol *symbol;
    };
};

// Null for one that the linker does not know.
static inline const Name *linker_name(const Entity *entity) {
    return entity->details && entity->details->assembly_name ? entity->details->assembly_name
           : entity->linkage                                 ? entity->name
                                                             : NULL;
}

// X(name, text): what the fields of an Expr hold
#define EXPR_KINDS(X)                                                                                          \
    X(ERROR, "error")             /* has been reported */                                                      \
    X(INTEGER, "integer")         /* `integer`, extended to 64 bits as its type demands; may be a pointer */   \
    X(REAL, "real")               /* `real` */                                                                 \
    X(PARTS, "parts")             /* a complex number or a vector, from its `arguments`; one stands for all */ \
    X(STRING, "string")           /* `bytes`, without the final zero; an lvalue */                             \
    X(ENTITY, "name")             /* `entity`, an object or a function */                                      \
    X(LITERAL, "literal")         /* `entity`, a compound literal, initialized here if it is automatic */      \
    X(DEREFERENCE, "dereference") /* *left */                                                                  \
    X(MEMBER, "member")           /* left.member; or a part of a complex number or a vector */                 \
    X(ADDRESS, "address")         /* &left, also where an array or a function decays */                        \
    X(LABEL, "label")             /* &&label */                                                                \
    X(CONVERT, "convert")         /* left, converted to the type */                                            \
    X(UNARY, "unary")             /* op left */                                                                \
    X(BINARY, "binary")           /* left op right */                                                          \
    X(NOT, "not")                 /* !left */                                                                  \
    X(AND, "and")                 /* left && right */                                                          \
    X(OR, "or")                   /* left || right */                                                          \
    X(CONDITIONAL, "conditional") /* condition ? left : right */                                               \
    X(COMMA, "comma")             /* left, right */                                                            \
    X(ASSIGN, "assign")           /* left = right */                                                           \
    X(UPDATE, "update")           /* left = right, where right holds an OLD_VALUE: += or ++ */                 \
    X(OLD_VALUE, "old_value")     /* what the target of the enclosing UPDATE holds */                          \
    X(CALL, "call")               /* left(arguments); left is a pointer to a function */                       \
    X(STATEMENTS, "statements")   /* ({ body }), whose value is `left` if that is set */                       \
    X(EXPECT, "expect")           /* left, which is probably the constant right */                             \
    X(OVERFLOW, "overflow")       /* *condition = left op right, and whether the exact result was lost */      \
    X(VA_ARG, "va_arg")           /* the next argument from the va_list that left points to */                 \
    X(INTRINSIC, "intrinsic")     /* the IR instruction `op`, on left, right and condition if they are set */  \
    X(MACHINE, "machine")         /* the x86 instruction that the string `left` names, on `arguments` */       \
    X(RETRY, "retry")             /* left, again and again until it is true */                                 \
    X(ASSEMBLY, "assembly")       /* `assembly`, with its inputs and outputs */

typedef enum {
#define X(name, text) EXPR_##name,
    EXPR_KINDS(X)
#undef X
} ExprKind;

enum {
    EXPR_IN_PARENTHESES = 1 << 0,
    EXPR_IS_ENUMERATOR = 1 << 1,
    EXPR_ALIASES_ANYTHING = 1 << 2, // an lvalue, or a pointer, that was reached through a union or a cast
    EXPR_NO_WRAP = 1 << 3,          // signed arithmetic
    EXPR_RIGHT_FIRST = 1 << 4,      // the arithmetic of an UPDATE: the target is read after the operand has run
    EXPR_IS_POSTFIX = 1 << 5,       // an UPDATE that gives the old value
    EXPR_IS_EXACT = 1 << 6,         // the division in a difference of pointers
    EXPR_IS_CAST = 1 << 7,
    EXPR_IS_QUIET = 1 << 8,     // a floating comparison that a quiet NaN passes without an exception
    EXPR_MAY_BE_UNSET = 1 << 9, // a read of a variable without an initializer, where a warning about that is wanted
};

// A node lives in the checker's scratch arena. EXPR_KINDS says which fields it uses.
struct Expr {
    uint8_t kind; // an ExprKind
    Op op;
    uint16_t flags;
    Location at;
    CType *type;
    uint32_t depth; // of the tree below
    uint32_t argument_count;
    Expr *left;
    union {
        struct {
            Expr *right, *condition;
        };
        struct {
            int64_t integer;
            int64_t high; // the upper word of a wide integer; else 0
        };
        uint8_t real[sizeof(long double)]; // a long double, or a Float128 if that is its type
        const Name *bytes;
        Entity *entity;
        const Member *member;
        Label *label;
        Expr **arguments;
        Stmt *body;
        const AssemblyStmt *assembly;
    };
};

// The IR type of its values; IR_I64 for a compound type, whose value is its address.
static inline IrType ir_type_of(const CType *type) {
    if (is_integer(type)) return ir_integer_type(type->size);
    CKind kind = type->kind;
    return kind == C_VOID      ? IR_VOID
           : kind == C_FLOAT   ? IR_F32
           : kind == C_DOUBLE  ? IR_F64
           : kind == C_LDOUBLE ? IR_F80
                               : IR_I64;
}

static inline bool is_number(const Expr *expr) { return expr->kind == EXPR_INTEGER || expr->kind == EXPR_REAL; }

// The value of an EXPR_INTEGER. The upper half of unsigned __int128 comes out negative.
static inline Int128 integer_value(const Expr *expr) {
    if (is_wide(expr->type)) return (Int128)((Uint128)expr->high << 64 | (uint64_t)expr->integer);
    return expr->type->is_signed ? (Int128)expr->integer : (Int128)(uint64_t)expr->integer;
}

// The value of an EXPR_REAL: exactly, and as nearly as a long double gives it.
static inline Float128 exact_value(const Expr *expr) {
    union {
        long double real;
        Float128 wide;
    } value;
    memcpy(&value, expr->real, sizeof value);
    return expr->type->kind == C_FLOAT128 ? value.wide : value.real;
}
static inline long double real_value(const Expr *expr) {
    long double value;
    memcpy(&value, expr->real, sizeof value);
    return expr->type->kind == C_FLOAT128 ? (long double)exact_value(expr) : value;
}

// Whether a number is other than zero.
static inline bool is_true(const Expr *expr) {
    return expr->kind == EXPR_REAL ? exact_value(expr) != 0 : expr->integer || expr->high;
}

static inline bool is_bit_field(const Expr *expr) { return expr->kind == EXPR_MEMBER && expr->member->is_bit_field; }

// `a`, given `a.b.c`.
static inline const Expr *whole_object(const Expr *expr) {
    while (expr->kind == EXPR_MEMBER) expr = expr->left;
    return expr;
}

// Whether it is a constexpr object, or a member of one.
static inline bool is_constexpr_object(const Expr *expr) {
    expr = whole_object(expr);
    return (expr->kind == EXPR_ENTITY || expr->kind == EXPR_LITERAL) && expr->entity->is_constexpr;
}

// The string literal that this pointer is, or null.
static inline const Expr *decayed_string(const Expr *expr) {
    return expr->kind == EXPR_ADDRESS && expr->left->kind == EXPR_STRING ? expr->left : NULL;
}

// The function that a call names, or null.
static inline Entity *called_function(const Expr *call) {
    const Expr *callee = call->left;
    return callee->kind == EXPR_ADDRESS && callee->left->kind == EXPR_ENTITY ? callee->left->entity : NULL;
}

// A constant address: `offset` bytes from a STRING, an ENTITY, a LITERAL or a LABEL, or from zero if `base` is null.
typedef struct {
    const Expr *base;
    int64_t offset;
} ConstantAddress;

// Whether the value of the expression is an address that the linker can work out.
bool evaluate_address(const Expr *expr, ConstantAddress *address);
// Whether it is GNU's `&&a - &&b`, which a static initializer may hold too.
bool is_label_difference(const Expr *expr);

// The values low to high, which are constants of the switch's type.
typedef struct {
    const Expr *low, *high;
    Label *label;
    Location at;
} Case;

// The cases of one switch; sorted, once it has ended.
typedef struct {
    CType *type, *written_type; // after the promotions, and before
    Vec(Case) cases;
    Label *default_label;
    Guard *guard; // that the switch is inside
} CaseList;

// X(name, text): what the fields of a Stmt hold
#define STMT_KINDS(X)                                                                                             \
    X(EXPRESSION, "expression")       /* expr */                                                                  \
    X(DECLARE, "declare")             /* entity comes to life; `guard` is its own, if it has one */               \
    X(BLOCK, "block")                 /* the list `body`, which ends inside `guard` and exits to `outer_guard` */ \
    X(IF, "if")                       /* if (expr) body else otherwise */                                         \
    X(WHILE, "while")                 /* while (expr) body; `label` follows the loop */                           \
    X(DO, "do")                       /* do body while (expr) */                                                  \
    X(FOR, "for")                     /* for (; expr; step) body; each part may be null */                        \
    X(SWITCH, "switch")               /* switch (expr) body, with `cases`; `label` follows it */                  \
    X(LABEL, "label")                 /* label: */                                                                \
    X(GOTO, "goto")                   /* to `label`, from inside `guard`; also break and continue */              \
    X(COMPUTED_GOTO, "computed_goto") /* goto *expr */                                                            \
    X(RETURN, "return")               /* return expr, from inside `guard` */

typedef enum __attribute__((packed)) {
#define X(name, text) STMT_##name,
    STMT_KINDS(X)
#undef X
} StmtKind;

// Like an Expr, and STMT_KINDS says which fields it uses.
struct Stmt {
    StmtKind kind;
    bool completes; // control may go on to the next statement
    bool has_label; // control may enter in the middle
    uint8_t unroll; // of a loop: see BranchSource
    Location at;
    Stmt *next;
    Expr *expr;
    Stmt *body; // null for an empty statement
    union {
        Label *label;
        Entity *entity;
        Stmt *otherwise;
        Guard *outer_guard;
    };
    union {
        Guard *guard;
        CaseList *cases;
        Label *continue_label;
    };
    Expr *step;
};

// --emit ast: a definition, one node a line.
void print_definition(FILE *out, const Entity *entity);
