// Expressions. Each function checks one construct and returns its node, or an EXPR_ERROR after reporting why not.
// The files that are named below are in expressions/.
#pragma once

#include "frontend/check/declarations.h"

// Whether an error in it has been reported.
static inline bool has_failed(const Expr *expr) { return is_error(expr->type); }

// ---- primary.c

// The operands may be null.
Expr *new_expr(Checker *checker, ExprKind kind, CType *type, Location at, Expr *left, Expr *right);
// One whose operands are `arguments`, which must last.
Expr *new_list_expr(Checker *checker, ExprKind kind, CType *type, Location at, Expr *left, ExprVec arguments);
// An instruction of the IR that no operator of C stands for. The operands may be null.
Expr *make_intrinsic(Checker *checker, Op op, CType *type, Expr *left, Expr *right, Location at);
// Counts one more operand in the node's depth.
void adopt(Checker *checker, Expr *parent, const Expr *child);
Expr *failed_expr(Checker *checker, Location at);
#define fail_at(checker, at, ...) (error_at(checker, at, __VA_ARGS__), failed_expr(checker, at))
// The same where a type is wanted.
#define fail_type_at(checker, at, ...) (error_at(checker, at, __VA_ARGS__), (checker)->basic[C_ERROR])
// The same where the answer is whether all is well.
#define reject_at(checker, at, ...) (error_at(checker, at, __VA_ARGS__), false)

// The value, if it `is_suitable` or has failed already. Otherwise it fails, with a message such as "a switch needs an
// integer, not 'double'", of which `demand` is the part before the comma.
static inline Expr *require(Checker *checker, Expr *value, bool is_suitable, const char *demand, Location at) {
    if (is_suitable || has_failed(value)) return value;
    return fail_at(checker, at, "%s, not '%s'", demand, show(checker, value->type));
}

// The value is cut down to the type.
Expr *make_integer(Checker *checker, CType *type, Int128 value, Location at);
static inline Expr *make_int(Checker *checker, int64_t value, Location at) {
    return make_integer(checker, checker->basic[C_INT], value, at);
}
Expr *make_real(Checker *checker, CType *type, long double value, Location at);
Expr *make_float128(Checker *checker, CType *type, Float128 value, Location at);
// `true`, `false` or `nullptr`.
Expr *make_predefined_constant(Checker *checker, const Token *keyword);
Expr *make_number(Checker *checker, const Token *token);
Expr *make_character(Checker *checker, const Token *token);
// `bytes` lack the final zero.
Expr *string_expr(Checker *checker, const Name *bytes, CType *unit, Location at);
// Joins adjacent string literals.
Expr *make_string(Checker *checker, const Token *tokens, uint32_t count);
// A name that is about to be called may be declared implicitly.
Expr *make_name(Checker *checker, const Token *name, bool is_called);
// __func__
Expr *make_function_name(Checker *checker, Location at);
// A use of a variable or a function, without the checks of make_name.
Expr *entity_expr(Checker *checker, Entity *entity, Location at);
Expr *parenthesize(Expr *expr);
// The literal's list is open after the first, and must be closed before the second. `sizes` are those of its TypeName.
Flattener *begin_compound_literal(Checker *checker, CType *type, Location at);
Expr *end_compound_literal(Checker *checker, Flattener *initializer, Expr *sizes);

// A _Generic selection while its associations are read.
typedef struct {
    Expr *control, *chosen, *fallback;
    Vec(CType *) types;
} Selection;

Selection *begin_selection(Checker *checker, Expr *control);
// A null type is `default`.
Selection *add_association(Checker *checker, Selection *selection, CType *type, Location at, Expr *value);
Expr *end_selection(Checker *checker, const Selection *selection, Location at);

// ---- conversions.c

bool is_lvalue(const Expr *expr);
// The bit-field that the expression is or gives the value of, or null.
const Member *bit_field_of(const Expr *expr);
// Whether it is a null pointer constant (C17 6.3.2.3).
bool is_null_pointer(const Expr *expr);
// The expression as an operand: arrays and functions decay, and it is an error if there is no value.
Expr *use_value(Checker *checker, Expr *expr);
// The same, but void is allowed.
Expr *use_value_or_void(Checker *checker, Expr *expr);
// A scalar to be tested against zero.
Expr *use_condition(Checker *checker, Expr *expr);

// The integer type of 1, 2, 4, 8 or 16 bytes.
static inline CType *integer_of_size(const Checker *checker, uint64_t size, bool is_signed) {
    CKind kind = size > sizeof(uint64_t) ? C_INT128 : higher_kind(C_SCHAR, floor_log2(size));
    return checker->basic[is_signed ? kind : unsigned_kind(kind)];
}
// The integer promotions (C17 6.3.1.1), which depend on the width of a bit-field.
CType *promoted_type(Checker *checker, const Expr *expr);
// The promotions for an argument that no prototype describes.
CType *argument_type(Checker *checker, CType *type);
// The usual arithmetic conversions (C17 6.3.1.8).
CType *common_type(Checker *checker, const Expr *left, const Expr *right);
// Converts a value without asking whether C allows it. One that is alike, such as any other pointer, keeps its type.
Expr *convert(Checker *checker, Expr *expr, CType *type);
// The same, but the result has exactly that type, and is neither an lvalue nor a bit-field.
Expr *as_rvalue(Checker *checker, Expr *expr, CType *type);
// The value of another type that has the same bits, cut short or with zeros added.
Expr *reinterpret(Checker *checker, Expr *value, CType *type);
// Converts as assignment does. `context` ends the message, such as "in assignment".
Expr *convert_as_assignment(Checker *checker, Expr *expr, CType *type, const char *context);
// Whether that would draw no message.
bool is_assignable(Expr *expr, const CType *type);
Expr *make_cast(Checker *checker, TypeName name, Expr *expr, Location at);

// ---- constants.c

// Returns the constant that the node computes, or else the node.
Expr *fold(Checker *checker, Expr *expr);
// Reports it, as `what`, if the expression is not an integer constant. The first gives its node.
Expr *constant_integer(Checker *checker, Expr *expr, const char *what);
bool integer_constant(Checker *checker, Expr *expr, const char *what, int64_t *value);
// The value that a static initializer may use in place of reading this lvalue, or null.
Expr *known_contents(Checker *checker, const Expr *lvalue);

// ---- operators.c. `kind` is the operator's kind of token.

// The IR's operation for a binary operator on operands of this type; 0 if there is none.
Op operation_for(int kind, const CType *type);
Expr *make_unary(Checker *checker, int kind, Expr *operand, Location at);
Expr *make_binary(Checker *checker, int kind, Expr *left, Expr *right, Location at);
Expr *make_logical(Checker *checker, ExprKind kind, Expr *left, Expr *right, Location at);
// A null `left` is GNU's `a ?: b`.
Expr *make_conditional(Checker *checker, Expr *condition, Expr *left, Expr *right, Location at);
// `left` may be null.
Expr *make_comma(Checker *checker, Expr *left, Expr *right, Location at);
// An operation on operands that have been converted already. `right` is null for a unary one.
Expr *make_operation(Checker *checker, Op op, CType *type, Expr *left, Expr *right, Location at);
// A variable without a name.
Expr *make_temporary(Checker *checker, CType *type, Location at);
// Makes `effect` the last of `*effects`, a chain of commas that starts as null.
void add_effect(Checker *checker, Expr **effects, Expr *effect);
// Returns a new temporary, and adds to `setup` the assignment of the value to it.
Expr *store_in_temporary(Checker *checker, Expr *value, CType *type, Expr **setup);
// Returns an expression that may be used many times in place of `value`, and adds to `setup` what must run first.
Expr *share_value(Checker *checker, Expr *value, Expr **setup);

// ---- lvalues.c

Expr *make_address(Checker *checker, Expr *operand, Location at);
Expr *make_dereference(Checker *checker, Expr *operand, Location at);
// `*(type *)pointer`, as an lvalue that may alias an object of any type.
Expr *view_as(Checker *checker, Expr *pointer, CType *type, Location at);
Expr *make_subscript(Checker *checker, Expr *array, Expr *index, Location at);
Expr *make_member(Checker *checker, Expr *operand, const Token *name, bool is_arrow);
// A part of a complex number, or a lane of a vector.
Expr *make_part(Checker *checker, Expr *whole, int64_t index);
Expr *make_assignment(Checker *checker, Expr *left, Expr *right, Location at);
// `token` is such as +=.
Expr *make_update(Checker *checker, const Token *token, Expr *left, Expr *right);
Expr *make_increment(Checker *checker, const Token *token, Expr *operand, bool is_postfix);
// The size of a complete type, as a size_t.
Expr *size_expr(Checker *checker, CType *type, Location at);
// `keyword` is sizeof or _Alignof.
Expr *measure_type(Checker *checker, const Token *keyword, TypeName name);
Expr *measure_expression(Checker *checker, const Token *keyword, Expr *operand);
// __builtin_offsetof takes the address of a member of an object at address zero.
Expr *object_at_zero(Checker *checker, TypeName type, Location at);
Expr *make_offsetof(Checker *checker, Expr *member, Location at);

// ---- calls.c, builtins.c and format.c

ExprVec add_argument(Checker *checker, ExprVec arguments, Expr *argument);
Expr *make_call(Checker *checker, Expr *callee, ExprVec arguments, Location at);
// Reports a call that has too few or too many for a function of this type. `function` is for messages, and may be null.
bool check_argument_count(Checker *checker, const CType *type, const Entity *function, uint32_t count, Location at);
// A call of a function of libgcc or libatomic, whose arguments have their types already.
Expr *call_runtime(Checker *checker, const char *name, uint32_t symbol_flags, CType *result, ExprVec arguments,
                   Location at);
#define EXPR_LIST(checker, ...) copy_expr_list(checker, (Expr *[]){__VA_ARGS__}, COUNT_OF(((Expr *[]){__VA_ARGS__})))
ExprVec copy_expr_list(Checker *checker, Expr *const *items, size_t count);
// Done once, for the function below.
void mark_well_known_functions(Checker *checker);
// Adds what the C library is known to promise of a function with this name.
void apply_well_known_facts(Checker *checker, Entity *function);

// The entity for a name such as __builtin_expect, or null.
Entity *find_builtin(Checker *checker, const Token *token);
// Declares a function that is called before any declaration.
Entity *declare_implicitly(Checker *checker, const Token *name);
// Rewrites the call as an ordinary expression.
Expr *call_builtin(Checker *checker, const Entity *entity, ExprVec arguments, Location at);
// Gives a name the meaning of a builtin. `row` is for the file that knows the name.
Entity *bind_builtin(Checker *checker, const Name *name, CType *type, int64_t row);
Expr *make_va_arg(Checker *checker, Expr *list, TypeName name, Location at);

// Warns where the arguments do not suit a printf or scanf format, which `info` must name.
void check_format(Checker *checker, FormatInfo info, ExprVec arguments);
