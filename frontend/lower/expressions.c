// The values of expressions. The checker has chosen every operation and conversion, so each node is a line or two.
#include "frontend/lower/lowerer.h"
#include "support/fatal.h"

Inst *cut_to_width(Lowerer *lowerer, Inst *value, unsigned width, bool is_signed) {
    Builder *builder = &lowerer->builder;
    IrType type = value->type;
    if (width == ir_bits(type)) return value;
    if (!is_signed) return build_immediate(builder, OP_AND, value, (int64_t)low_mask(width));
    value = build_resize(builder, ir_at_least(type, IR_I32), value, false);
    unsigned unused = ir_bits(value->type) - width;
    return build_resize(
        builder, type, build_immediate(builder, OP_SAR, build_immediate(builder, OP_SHL, value, unused), unused), true);
}

// The IR converts only integers of 32 or 64 bits to and from floating types.
Inst *convert_value(Lowerer *lowerer, Inst *value, const CType *from, const CType *to) {
    Builder *builder = &lowerer->builder;
    IrType type = ir_type_of(to);
    if (!is_simple(to) || from->kind == to->kind) return is_void(to) ? NULL : normalize(lowerer, value, to);
    if (is_real(from) && is_real(to)) return build_convert(builder, OP_FCONVERT, type, value);
    if (is_real(to)) {
        bool is_narrow = ir_is_narrow(value->type);
        if (is_narrow) value = build_resize(builder, IR_I32, value, from->is_signed);
        return build_convert(builder, from->is_signed || is_narrow ? OP_ITOF : OP_UTOF, type, value);
    }
    if (is_real(from))
        value = build_convert(builder, to->is_signed || ir_is_narrow(type) ? OP_FTOI : OP_FTOU,
                              ir_at_least(type, IR_I32), value);
    return normalize(lowerer, build_resize(builder, type, value, from->is_signed), to);
}

static Inst *lower_conversion(Lowerer *lowerer, const Expr *expr) {
    if (is_void(expr->type)) {
        lower_effect(lowerer, expr->left);
        return NULL;
    }
    if (expr->type->kind == C_BOOL && expr->left->type->kind != C_BOOL)
        return build_resize(&lowerer->builder, IR_I8, lower_truth(lowerer, expr->left), false);
    if (is_wide(expr->type)) return lower_to_temporary(lowerer, expr);
    if (is_wide(expr->left->type))
        return convert_value(lowerer, lower_pair(lowerer, expr->left).low, lowerer->checker->basic[C_ULONG],
                             expr->type);
    return convert_value(lowerer, lower_value(lowerer, expr->left), expr->left->type, expr->type);
}

static Inst *with_flags(Inst *inst, const Expr *expr) {
    inst->flags = (expr->flags & EXPR_NO_WRAP ? INST_NO_WRAP : 0) | (expr->flags & EXPR_IS_EXACT ? INST_EXACT : 0) |
                  (expr->flags & EXPR_IS_QUIET ? INST_QUIET : 0);
    return inst;
}

static Inst *lower_binary(Lowerer *lowerer, const Expr *expr) {
    if (is_compound(expr->type)) return lower_to_temporary(lowerer, expr);
    if (is_wide(expr->left->type)) {
        WordPair left = lower_pair(lowerer, expr->left);
        return compare_pairs(lowerer, expr->op, left, lower_pair(lowerer, expr->right));
    }
    Inst *right = expr->flags & EXPR_RIGHT_FIRST ? lower_value(lowerer, expr->right) : NULL;
    Inst *left = lower_value(lowerer, expr->left);
    if (!right) right = lower_value(lowerer, expr->right);
    return with_flags(build_binary(&lowerer->builder, expr->op, left, right), expr);
}

static Inst *lower_assignment(Lowerer *lowerer, const Expr *expr) {
    if (expr->left->kind == EXPR_ENTITY && is_compound(expr->type)) {
        Object variable = lower_object(lowerer, expr->left);
        return store_value_of(lowerer, &variable, expr->right);
    }
    Inst *value = lower_value(lowerer, expr->right);
    if (is_register_lane(lowerer, expr->left)) {
        write_lane(lowerer, expr->left, value);
        return value;
    }
    Object target = lower_object(lowerer, expr->left);
    return store(lowerer, &target, value);
}

// The checker writes `x += 2` as UPDATE(x, OLD_VALUE + 2).
static Inst *lower_update(Lowerer *lowerer, const Expr *expr) {
    Object target = lower_object(lowerer, expr->left), old = target;
    bool gives_old_value = expr->flags & EXPR_IS_POSTFIX;
    if (gives_old_value && is_compound(expr->type)) {
        old = object_at(lowerer, temporary_slot(lowerer, expr->type), expr->type);
        store(lowerer, &old, load(lowerer, &target));
    }
    const Object *outer = lowerer->updated;
    lowerer->updated = &old;
    Inst *value = store_value_of(lowerer, &target, expr->right);
    lowerer->updated = outer;
    return gives_old_value ? lowerer->old_value : value;
}

static void lower_retry(Lowerer *lowerer, const Expr *expr) {
    Block *attempt = add_block(lowerer), *done = add_block(lowerer);
    jump(lowerer, attempt);
    enter_block(lowerer, attempt);
    lower_condition(lowerer, expr->left, done, attempt, (BranchSource){.expected = 1});
    enter_block(lowerer, done);
}

static Inst *lower_read(Lowerer *lowerer, const Expr *expr) {
    if (is_register_lane(lowerer, expr)) return read_lane(lowerer, expr);
    Object object = lower_object(lowerer, expr);
    Inst *value = load(lowerer, &object);
    if (expr->flags & EXPR_MAY_BE_UNSET && is_reachable(lowerer))
        vec_push(&lowerer->scratch, &lowerer->doubtful_reads, (DoubtfulRead){value, expr});
    return value;
}

static Inst *lower_intrinsic(Lowerer *lowerer, const Expr *expr) {
    if (is_argument_pack(expr))
        report_fatal(lowerer->checker->diagnostics, expr->at,
                     "'__builtin_va_arg_pack' must be the last of a call's variadic arguments");
    if (op_has(expr->op, IS_TERMINATOR)) {
        terminate(lowerer, expr->op);
        return NULL;
    }
    const Expr *written[] = {expr->left, expr->right, expr->condition};
    Inst *operands[COUNT_OF(written)];
    for (uint32_t i = 0; i < op_info[expr->op].operand_count; i++) operands[i] = lower_value(lowerer, written[i]);
    Inst *inst =
        build_inst(&lowerer->builder, expr->op, ir_type_of(expr->type), op_info[expr->op].operand_count, operands);
    return is_void(expr->type) ? NULL : inst;
}

Inst *lower_value(Lowerer *lowerer, const Expr *expr) {
    Function *fn = lowerer->builder.fn;
    switch ((ExprKind)expr->kind) {
    case EXPR_INTEGER:
        return is_wide(expr->type) ? lower_to_temporary(lowerer, expr)
                                   : int_constant(fn, ir_type_of(expr->type), expr->integer);
    case EXPR_REAL:
        return is_simple(expr->type) ? float_constant(fn, ir_type_of(expr->type), real_value(expr))
                                     : lower_to_temporary(lowerer, expr);
    case EXPR_PARTS: return lower_to_temporary(lowerer, expr);
    case EXPR_STRING:
    case EXPR_ENTITY:
    case EXPR_LITERAL:
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER: return lower_read(lowerer, expr);
    case EXPR_ADDRESS: return lower_object(lowerer, expr->left).address;
    case EXPR_LABEL: return global_address(fn, label_symbol(lowerer, expr->label), 0);
    case EXPR_CONVERT: return lower_conversion(lowerer, expr);
    case EXPR_UNARY:
        if (is_wide(expr->type)) return lower_to_temporary(lowerer, expr);
        return with_flags(
            build_convert(&lowerer->builder, expr->op, ir_type_of(expr->type), lower_value(lowerer, expr->left)), expr);
    case EXPR_BINARY: return lower_binary(lowerer, expr);
    case EXPR_NOT: return compare_with_zero(lowerer, OP_EQ, lower_value(lowerer, expr->left));
    case EXPR_AND:
    case EXPR_OR: return lower_logical(lowerer, expr);
    case EXPR_CONDITIONAL: return lower_conditional(lowerer, expr);
    case EXPR_COMMA: lower_effect(lowerer, expr->left); return lower_value(lowerer, expr->right);
    case EXPR_ASSIGN: return lower_assignment(lowerer, expr);
    case EXPR_UPDATE: return lower_update(lowerer, expr);
    case EXPR_RETRY: lower_retry(lowerer, expr); return NULL;
    case EXPR_MACHINE: return is_vector(expr->type) ? lower_to_temporary(lowerer, expr) : lower_machine(lowerer, expr);
    case EXPR_OLD_VALUE: return lowerer->old_value = load(lowerer, lowerer->updated);
    case EXPR_CALL: return lower_call(lowerer, expr);
    case EXPR_STATEMENTS: return lower_block(lowerer, expr->body, expr);
    case EXPR_EXPECT: return lower_value(lowerer, expr->left);
    case EXPR_OVERFLOW: return lower_overflow(lowerer, expr);
    case EXPR_VA_ARG: return lower_va_arg(lowerer, expr);
    case EXPR_INTRINSIC: return lower_intrinsic(lowerer, expr);
    case EXPR_ASSEMBLY: lower_assembly(lowerer, expr->assembly); return NULL;
    case EXPR_ERROR: break;
    }
    internal_error("an expression with an error reached lowering");
}

void lower_effect(Lowerer *lowerer, const Expr *expr) {
    if (expr->kind == EXPR_COMMA || expr->kind == EXPR_CONVERT) {
        lower_effect(lowerer, expr->left);
        if (expr->kind == EXPR_COMMA) lower_effect(lowerer, expr->right);
    } else if (!is_number(expr) && (expr->kind != EXPR_ENTITY || expr->type->qualifiers & QUALIFIER_VOLATILE)) {
        lower_value(lowerer, expr);
    }
}
