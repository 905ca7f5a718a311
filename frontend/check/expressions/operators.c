// The operators that work on values (C17 6.5.3.3 and 6.5.5 to 6.5.17). Each converts its operands and picks the IR
// operation from their type. Pointer arithmetic is scaled here, so that `p + i` is an offset in bytes.
#include "frontend/check/extensions.h"

typedef struct {
    const char *text;
    Op on_signed, on_unsigned, on_reals; // the last is zero for an operator that takes only integers
} Operator;

static Operator operator_of(int kind) {
    switch (kind) {
    case '+': return (Operator){"+", OP_ADD, OP_ADD, OP_FADD};
    case '-': return (Operator){"-", OP_SUB, OP_SUB, OP_FSUB};
    case '*': return (Operator){"*", OP_MUL, OP_MUL, OP_FMUL};
    case '/': return (Operator){"/", OP_DIV, OP_UDIV, OP_FDIV};
    case '%': return (Operator){"%", OP_REM, OP_UREM, 0};
    case '&': return (Operator){"&", OP_AND, OP_AND, 0};
    case '|': return (Operator){"|", OP_OR, OP_OR, 0};
    case '^': return (Operator){"^", OP_XOR, OP_XOR, 0};
    case TOKEN_SHIFT_LEFT: return (Operator){"<<", OP_SHL, OP_SHL, 0};
    case TOKEN_SHIFT_RIGHT: return (Operator){">>", OP_SAR, OP_SHR, 0};
    case '<': return (Operator){"<", OP_LT, OP_ULT, OP_FLT};
    case '>': return (Operator){">", OP_GT, OP_UGT, OP_FGT};
    case TOKEN_LESS_EQUAL: return (Operator){"<=", OP_LE, OP_ULE, OP_FLE};
    case TOKEN_GREATER_EQUAL: return (Operator){">=", OP_GE, OP_UGE, OP_FGE};
    case TOKEN_EQUAL: return (Operator){"==", OP_EQ, OP_EQ, OP_FEQ};
    default: return (Operator){"!=", OP_NE, OP_NE, OP_FNE};
    }
}

Op operation_for(int kind, const CType *type) {
    Operator row = operator_of(kind);
    return is_real(type) ? row.on_reals : type->is_signed ? row.on_signed : row.on_unsigned;
}

// Whether the function that is being read has this option.
static bool has_option(const Checker *checker, unsigned option) {
    return checker->function.entity && checker->function.entity->options & option;
}

Expr *make_operation(Checker *checker, Op op, CType *type, Expr *left, Expr *right, Location at) {
    if (has_failed(left) || (right && has_failed(right))) return failed_expr(checker, at);
    if (is_bit_precise(left->type)) return operate_on_bits(checker, op, type, left, right, at);
    Expr *expr = new_expr(checker, right ? EXPR_BINARY : EXPR_UNARY, type, at, left, right);
    expr->op = op;
    if (type->is_signed && (op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_NEG) && !checker->options->wrapv &&
        !has_option(checker, OPTION_WRAPS))
        expr->flags = EXPR_NO_WRAP;
    bool waits = is_real(type) && right && has_option(checker, OPTION_USES_FENV) && !checker->in_static_initializer;
    if (!waits) expr = fold(checker, expr);
    return is_simple(left->type) || is_number(expr) ? expr : emulate(checker, expr);
}

Expr *make_unary(Checker *checker, int kind, Expr *operand, Location at) {
    operand = kind == '!' ? use_condition(checker, operand) : use_value(checker, operand);
    if (has_failed(operand)) return operand;
    if (kind == '!')
        return is_number(operand) ? make_int(checker, !is_true(operand), at)
                                  : new_expr(checker, EXPR_NOT, checker->basic[C_INT], at, operand, NULL);
    if (is_complex(operand->type)) return complex_unary(checker, kind, operand, at);
    if (is_vector(operand->type) && (kind != '~' || is_integer(operand->type->base)))
        return vector_unary(checker, kind, operand, at);
    if (kind == '~' ? !is_integer(operand->type) : !is_arithmetic(operand->type))
        return fail_at(checker, at, "invalid operand of type '%s' for unary '%c'", show(checker, operand->type), kind);
    CType *type = promoted_type(checker, operand);
    if (kind == '+') return as_rvalue(checker, operand, type);
    Op op = kind == '~' ? OP_NOT : is_real(type) ? OP_FNEG : OP_NEG;
    return make_operation(checker, op, type, convert(checker, operand, type), NULL, at);
}

// The size of what a pointer points to, as a long. GNU C counts void and functions as one byte.
static Expr *stride_of(Checker *checker, const Expr *pointer, Location at) {
    CType *target = pointer->type->base;
    if (is_void(target) || is_function(target))
        warn_at(checker, WARN_POINTER_ARITH, at, "arithmetic on '%s' is an extension", show(checker, pointer->type));
    else if (!is_complete(target))
        return fail_at(checker, at, "arithmetic on a pointer to the incomplete type '%s'", show(checker, target));
    return has_variable_size(target) ? convert(checker, size_expr(checker, target, at), checker->basic[C_LONG])
                                     : make_integer(checker, checker->basic[C_LONG], (int64_t)size_of(target), at);
}

static bool is_one(const Expr *expr) { return expr->kind == EXPR_INTEGER && expr->integer == 1; }

static Expr *move_pointer(Checker *checker, Expr *pointer, Expr *index, bool is_backward, Location at) {
    CType *offset_type = checker->basic[C_LONG];
    Expr *stride = stride_of(checker, pointer, at), *bytes = convert(checker, index, offset_type);
    if (!is_one(stride)) bytes = make_operation(checker, OP_MUL, offset_type, bytes, stride, at);
    if (is_backward) bytes = make_operation(checker, OP_NEG, offset_type, bytes, NULL, at);
    Expr *result = make_operation(checker, OP_OFFSET, pointer->type->unqualified, pointer, bytes, at);
    result->flags |= pointer->flags & EXPR_ALIASES_ANYTHING;
    return result;
}

static Expr *subtract_pointers(Checker *checker, Expr *left, Expr *right, Location at) {
    Expr *stride = stride_of(checker, left, at),
         *bytes = make_operation(checker, OP_SUB, checker->basic[C_LONG], left, right, at);
    bytes->flags = 0;
    if (is_one(stride)) return bytes;
    if (stride->kind == EXPR_INTEGER && stride->integer == 0)
        return fail_at(checker, at, "cannot subtract pointers to '%s', whose size is zero",
                       show(checker, left->type->base));
    Expr *count = make_operation(checker, OP_DIV, checker->basic[C_LONG], bytes, stride, at);
    count->flags |= EXPR_IS_EXACT;
    return count;
}

static Expr *compare_pointers(Checker *checker, Op op, Expr *left, Expr *right, Location at) {
    bool is_equality = op == OP_EQ || op == OP_NE, has_null = is_null_pointer(left) || is_null_pointer(right);
    if (!is_pointer(left->type) || !is_pointer(right->type)) {
        if (!has_null || !is_equality)
            warn_at(checker, has_null ? WARN_PEDANTIC : WARN_POINTER_INTEGER, at,
                    "comparison between a pointer and an integer");
    } else if (!are_compatible_unqualified(left->type->base, right->type->base) &&
               !(is_equality && (is_void(left->type->base) || is_void(right->type->base)))) {
        warn_at(checker, WARN_INCOMPATIBLE_POINTERS, at, "comparison of the distinct pointer types '%s' and '%s'",
                show(checker, left->type), show(checker, right->type));
    } else if (!has_null && (decayed_string(left) || decayed_string(right)) && !is_in_macro(at)) {
        warn_at(checker, WARN_ADDRESS, at, "this compares addresses, not the text of the strings; use strcmp");
    }
    CType *type = is_pointer(left->type) ? left->type : right->type;
    return make_operation(checker, op, checker->basic[C_INT], convert(checker, left, type),
                          convert(checker, right, type), at);
}

// Macros often hold such code in a branch that is never taken, so they are left alone.
static void warn_of_constant_operand(Checker *checker, Op op, const CType *type, const Expr *right, Location at) {
    if (right->kind != EXPR_INTEGER || is_in_macro(at) || is_never_run(checker)) return;
    if (op_has(op, MAY_TRAP) && !is_true(right)) warn_at(checker, WARN_DIVISION_BY_ZERO, at, "division by zero");
    if (op_has(op, IS_SHIFT) && (uint64_t)right->integer >= bit_width(type))
        warn_at(checker, WARN_SHIFT_COUNT, at, "the shift count is negative, or not less than the width of '%s'",
                show(checker, type));
}

static bool is_pointer_or_integer(const CType *type) { return is_pointer(type) || is_integer(type); }
static bool suits_nullptr(Op op, const Expr *other) {
    return is_equality(op) && (is_pointer(other->type) || is_null_pointer(other));
}

Expr *make_binary(Checker *checker, int kind, Expr *left, Expr *right, Location at) {
    Operator row = operator_of(kind);
    left = use_value(checker, left);
    right = use_value(checker, right);
    const CType *a = left->type, *b = right->type;
    bool has_complex = is_complex(a) || is_complex(b), are_numbers = is_arithmetic(a) && is_arithmetic(b);
    if ((is_integer(a) && is_integer(b)) || (row.on_reals && are_numbers && !has_complex)) {
        bool is_shift = kind == TOKEN_SHIFT_LEFT || kind == TOKEN_SHIFT_RIGHT;
        CType *type = is_shift ? promoted_type(checker, left) : common_type(checker, left, right);
        Op op = is_real(type) ? row.on_reals : type->is_signed ? row.on_signed : row.on_unsigned;
        warn_of_constant_operand(checker, op, type, right, at);
        if (is_int_compare(op) && !type->is_signed) warn_of_signs(checker, op, left, right, at);
        if ((op == OP_FEQ || op == OP_FNE) && type->kind != C_FLOAT128)
            warn_at(checker, WARN_FLOAT_EQUAL, at, "floating values are compared with '%s'", row.text);
        return make_operation(checker, op, is_compare(op) ? checker->basic[C_INT] : type, convert(checker, left, type),
                              convert(checker, right, type), at);
    }
    if (is_error(a) || is_error(b)) return failed_expr(checker, at);
    if ((is_nullptr(a) && !suits_nullptr(row.on_signed, right)) ||
        (is_nullptr(b) && !suits_nullptr(row.on_signed, left)))
        return fail_at(checker, at, "'nullptr' can only be tested for equality with a pointer");
    if ((kind == '+' || kind == '-') && is_pointer(a) && is_integer(b))
        return move_pointer(checker, left, right, kind == '-', at);
    if (kind == '+' && is_integer(a) && is_pointer(b)) return move_pointer(checker, right, left, false, at);
    if (kind == '-' && is_pointer(a) && is_pointer(b) && are_compatible_unqualified(a->base, b->base))
        return subtract_pointers(checker, left, right, at);
    if (is_compare(row.on_unsigned) && is_pointer_or_integer(a) && is_pointer_or_integer(b))
        return compare_pointers(checker, row.on_unsigned, left, right, at);
    Expr *result = are_numbers && has_complex     ? complex_binary(checker, kind, left, right, at)
                   : is_vector(a) || is_vector(b) ? vector_binary(checker, kind, left, right, at)
                                                  : NULL;
    if (result) return result;
    return fail_at(checker, at, "invalid operands of types '%s' and '%s' for binary '%s'", show(checker, a),
                   show(checker, b), row.text);
}

Expr *make_logical(Checker *checker, ExprKind kind, Expr *left, Expr *right, Location at) {
    left = use_condition(checker, left);
    right = use_condition(checker, right);
    if (has_failed(left) || has_failed(right)) return failed_expr(checker, at);
    if (is_number(left) && is_true(left) == (kind == EXPR_OR)) return make_int(checker, is_true(left), at);
    if (is_number(left) && is_number(right)) return make_int(checker, is_true(right), at);
    return new_expr(checker, kind, checker->basic[C_INT], at, left, right);
}

static CType *merged_pointer_type(Checker *checker, const Expr *left, const Expr *right, Location at) {
    if (is_null_pointer(right) && is_pointer(left->type) && !(is_nullptr(left->type) && is_pointer(right->type)))
        return left->type;
    if (is_null_pointer(left) && is_pointer(right->type)) return right->type;
    if (!is_pointer(left->type) || !is_pointer(right->type)) {
        warn_at(checker, WARN_POINTER_INTEGER, at, "one branch of '?:' is a pointer and the other is an integer");
        return is_pointer(left->type) ? left->type : right->type;
    }
    CType *a = left->type->base, *b = right->type->base, *target = checker->basic[C_VOID];
    if (are_compatible_unqualified(a, b))
        target = composite_type(checker->arena, a, b);
    else if (!is_void(a) && !is_void(b))
        warn_at(checker, WARN_INCOMPATIBLE_POINTERS, at,
                "the branches of '?:' have the incompatible types '%s' and '%s'", show(checker, left->type),
                show(checker, right->type));
    return pointer_to(checker->arena, add_qualifiers(checker->arena, target, a->qualifiers | b->qualifiers));
}

static CType *merged_type(Checker *checker, const Expr *left, const Expr *right, Location at) {
    CType *a = left->type, *b = right->type;
    if (is_error(a) || is_error(b)) return checker->basic[C_ERROR];
    if (is_arithmetic(a) && is_arithmetic(b)) return common_type(checker, left, right);
    if (is_void(a) != is_void(b)) warn_at(checker, WARN_PEDANTIC, at, "only one branch of '?:' is void");
    if (is_void(a) || is_void(b)) return checker->basic[C_VOID];
    if ((is_record(a) || is_vector(a)) && is_assignable((Expr *)right, a)) return a;
    if (is_pointer_or_integer(a) && is_pointer_or_integer(b)) return merged_pointer_type(checker, left, right, at);
    return fail_type_at(checker, at, "the branches of '?:' have the incompatible types '%s' and '%s'", show(checker, a),
                        show(checker, b));
}

Expr *make_temporary(Checker *checker, CType *type, Location at) {
    Entity *temporary = new_entity(checker, ENTITY_AUTOMATIC, NULL, type, at);
    temporary->is_assigned = true;
    return entity_expr(checker, temporary, at);
}

void add_effect(Checker *checker, Expr **effects, Expr *effect) {
    *effects = make_comma(checker, *effects, effect, effect->at);
}

Expr *store_in_temporary(Checker *checker, Expr *value, CType *type, Expr **setup) {
    Expr *temporary = make_temporary(checker, type, value->at);
    add_effect(checker, setup,
               new_expr(checker, EXPR_ASSIGN, type, value->at, temporary, convert(checker, value, type)));
    return temporary;
}

Expr *share_value(Checker *checker, Expr *value, Expr **setup) {
    ConstantAddress address;
    value = use_value(checker, value);
    if (is_number(value) || has_failed(value) || evaluate_address(value, &address)) return value;
    CType *type = bit_field_of(value) ? promoted_type(checker, value) : value->type->unqualified;
    return store_in_temporary(checker, value, type, setup);
}

Expr *make_conditional(Checker *checker, Expr *condition, Expr *left, Expr *right, Location at) {
    Expr *setup = NULL;
    if (!left) left = condition = share_value(checker, condition, &setup);
    condition = use_condition(checker, condition);
    left = use_value_or_void(checker, left);
    right = use_value_or_void(checker, right);
    CType *type = merged_type(checker, left, right, at)->unqualified;
    if (is_error(type) || has_failed(condition)) return failed_expr(checker, at);
    if (is_number(condition)) return as_rvalue(checker, is_true(condition) ? left : right, type);
    Expr *expr =
        new_expr(checker, EXPR_CONDITIONAL, type, at, convert(checker, left, type), convert(checker, right, type));
    expr->condition = condition;
    adopt(checker, expr, condition);
    return make_comma(checker, setup, expr, at);
}

Expr *make_comma(Checker *checker, Expr *left, Expr *right, Location at) {
    if (!left) return right;
    left = use_value_or_void(checker, left);
    right = use_value_or_void(checker, right);
    return has_failed(left) || has_failed(right)
               ? failed_expr(checker, at)
               : new_expr(checker, EXPR_COMMA, right->type->unqualified, at, left, right);
}
