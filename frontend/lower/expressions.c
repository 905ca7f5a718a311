// The values of expressions. The checker has chosen every operation and conversion, so each node is a line or two.
#include "frontend/check/assembly.h"
#include "frontend/lower/lowerer.h"
#include "support/fatal.h"

// The IR converts only integers of 32 or 64 bits to and from floating types.
Inst *convert_value(Lowerer *lowerer, Inst *value, const CType *from, const CType *to) {
    Builder *builder = &lowerer->builder;
    IrType type = ir_type_of(to);
    if (!is_scalar(to) || from->kind == to->kind) return is_void(to) ? NULL : value;
    if (is_real(from) && is_real(to)) return build_convert(builder, OP_FCONVERT, type, value);
    if (is_real(to)) {
        bool is_narrow = ir_is_narrow(value->type);
        if (is_narrow) value = build_resize(builder, IR_I32, value, from->is_signed);
        return build_convert(builder, from->is_signed || is_narrow ? OP_ITOF : OP_UTOF, type, value);
    }
    if (is_real(from))
        value = build_convert(builder, to->is_signed || ir_is_narrow(type) ? OP_FTOI : OP_FTOU,
                              ir_at_least(type, IR_I32), value);
    return build_resize(builder, type, value, from->is_signed);
}

static Inst *lower_conversion(Lowerer *lowerer, const Expr *expr) {
    if (is_void(expr->type)) {
        lower_effect(lowerer, expr->left);
        return NULL;
    }
    if (expr->type->kind == C_BOOL && expr->left->type->kind != C_BOOL)
        return build_resize(&lowerer->builder, IR_I8, lower_truth(lowerer, expr->left), false);
    return convert_value(lowerer, lower_value(lowerer, expr->left), expr->left->type, expr->type);
}

static Inst *with_flags(Inst *inst, const Expr *expr) {
    inst->flags = (expr->flags & EXPR_NO_WRAP ? INST_NO_WRAP : 0) | (expr->flags & EXPR_IS_EXACT ? INST_EXACT : 0) |
                  (expr->flags & EXPR_IS_QUIET ? INST_QUIET : 0);
    return inst;
}

static Inst *lower_binary(Lowerer *lowerer, const Expr *expr) {
    Inst *right = expr->flags & EXPR_RIGHT_FIRST ? lower_value(lowerer, expr->right) : NULL;
    Inst *left = lower_value(lowerer, expr->left);
    if (!right) right = lower_value(lowerer, expr->right);
    return with_flags(build_binary(&lowerer->builder, expr->op, left, right), expr);
}

static Inst *lower_assignment(Lowerer *lowerer, const Expr *expr) {
    Inst *value = lower_value(lowerer, expr->right);
    Object target = lower_object(lowerer, expr->left);
    return store(lowerer, &target, value);
}

// The checker writes `x += 2` as UPDATE(x, OLD_VALUE + 2). This computes the right side, with OLD_VALUE read from
// `old`.
static Inst *updated_value(Lowerer *lowerer, const Expr *expr, const Object *old) {
    const Object *outer = lowerer->updated;
    lowerer->updated = old;
    Inst *value = lower_value(lowerer, expr->right);
    lowerer->updated = outer;
    return value;
}

static Inst *lower_update(Lowerer *lowerer, const Expr *expr) {
    Object target = lower_object(lowerer, expr->left);
    Inst *value = store(lowerer, &target, updated_value(lowerer, expr, &target));
    return expr->flags & EXPR_IS_POSTFIX ? lowerer->old_value : value;
}

// The new value is computed from a copy of the old one, and written only if the old one is still there.
static Inst *lower_atomic_update(Lowerer *lowerer, const Expr *expr) {
    Builder *builder = &lowerer->builder;
    Object target = lower_object(lowerer, expr->left);
    Object copy = object_at(lowerer, temporary_slot(lowerer, expr->type), expr->type);
    Block *attempt = add_block(lowerer), *done = add_block(lowerer);
    jump(lowerer, attempt);
    enter_block(lowerer, attempt);
    Inst *old = store(lowerer, &copy, load(lowerer, &target));
    Inst *value = updated_value(lowerer, expr, &copy);
    Inst *found = build_inst(builder, OP_SWAP_IF, old->type, 3, (Inst *[]){target.address, old, value});
    if (is_reachable(lowerer)) build_branch(builder, build_binary(builder, OP_EQ, found, old), done, attempt);
    enter_block(lowerer, done);
    return expr->flags & EXPR_IS_POSTFIX ? old : value;
}

// An integer of 128 bits, which holds any sum, difference or product of two operands exactly enough.
typedef struct {
    Inst *low, *high;
} WordPair;

static WordPair widen(Lowerer *lowerer, Inst *value, const CType *type) {
    Inst *low = build_resize(&lowerer->builder, IR_I64, value, type->is_signed);
    return (WordPair){low, type->is_signed ? build_immediate(&lowerer->builder, OP_SAR, low, 63)
                                           : word_constant(lowerer, 0)};
}

static Inst *high_word(Builder *builder, Op op, WordPair a, WordPair b, Inst *low, bool are_signed) {
    if (op == OP_MUL) {
        if (are_signed) return build_binary(builder, OP_MULHI, a.low, b.low);
        Inst *first = build_binary(builder, OP_MUL, a.high, b.low),
             *second = build_binary(builder, OP_MUL, a.low, b.high);
        Inst *cross = build_binary(builder, OP_ADD, first, second);
        return build_binary(builder, OP_ADD, build_binary(builder, OP_UMULHI, a.low, b.low), cross);
    }
    Inst *carry = build_resize(
        builder, IR_I64,
        op == OP_ADD ? build_binary(builder, OP_ULT, low, a.low) : build_binary(builder, OP_ULT, a.low, b.low), false);
    return build_binary(builder, op, build_binary(builder, op, a.high, b.high), carry);
}

// __builtin_add_overflow and its kin: stores the result, and says whether what was stored differs from the exact one.
// With narrow operands the low word is exact by itself, and the high one is not computed.
static Inst *lower_overflow(Lowerer *lowerer, const Expr *expr) {
    Builder *builder = &lowerer->builder;
    const CType *left = expr->left->type, *right = expr->right->type, *type = expr->condition->type->base;
    WordPair a = widen(lowerer, lower_value(lowerer, expr->left), left),
             b = widen(lowerer, lower_value(lowerer, expr->right), right);
    Object target = object_at(lowerer, lower_value(lowerer, expr->condition), type);
    Inst *low = build_binary(builder, expr->op, a.low, b.low);
    WordPair kept = widen(lowerer, store(lowerer, &target, build_resize(builder, ir_type_of(type), low, false)), type);
    Inst *is_lost = build_binary(builder, OP_NE, kept.low, low);
    if (MAX(MAX(left->size, right->size), type->size) == sizeof(uint64_t) ||
        (expr->op == OP_MUL && !left->is_signed && !right->is_signed)) {
        Inst *high = high_word(builder, expr->op, a, b, low, left->is_signed && right->is_signed);
        is_lost = build_binary(builder, OP_OR, is_lost, build_binary(builder, OP_NE, kept.high, high));
    }
    return build_resize(builder, IR_I8, is_lost, false);
}

static Inst *lower_intrinsic(Lowerer *lowerer, const Expr *expr) {
    if (is_argument_pack(expr))
        report_fatal(lowerer->checker->diagnostics, expr->at,
                     "'__builtin_va_arg_pack' must be the last of a call's variadic arguments");
    if (op_has(expr->op, IS_TERMINATOR)) {
        terminate(lowerer, expr->op);
        return NULL;
    }
    Inst *operands[2] = {expr->left ? lower_value(lowerer, expr->left) : NULL};
    if (expr->left && expr->right) operands[1] = lower_value(lowerer, expr->right);
    Inst *inst =
        build_inst(&lowerer->builder, expr->op, ir_type_of(expr->type), op_info[expr->op].operand_count, operands);
    return is_void(expr->type) ? NULL : inst;
}

static AssemblyOperandVec copy_operands(Module *module, AssemblyOperandVec operands) {
    operands.items = arena_copy(&module->arena, operands.items, operands.count * sizeof *operands.items);
    return operands;
}

static void lower_assembly(Lowerer *lowerer, const AssemblyStmt *statement) {
    Builder *builder = &lowerer->builder;
    Assembly *assembly = arena_copy(&lowerer->module->arena, &statement->instruction, sizeof *assembly);
    assembly->inputs = copy_operands(lowerer->module, assembly->inputs);
    assembly->outputs = copy_operands(lowerer->module, assembly->outputs);

    Inst *values[MOST_ASSEMBLY_OPERANDS];
    for (uint32_t i = 0; i < assembly->inputs.count; i++) values[i] = lower_value(lowerer, statement->inputs.items[i]);
    const AssemblyOperand *outputs = assembly->outputs.items;
    Inst *inst = build_inst(builder, OP_ASM, assembly->outputs.count ? outputs[0].type : IR_VOID,
                            assembly->inputs.count, values);
    inst->assembly = assembly;
    values[0] = inst;
    for (uint32_t i = 1; i < assembly->outputs.count; i++)
        values[i] =
            build_inst(builder, OP_OUTPUT, outputs[i].type, 2, (Inst *[]){inst, int_constant(builder->fn, IR_I32, i)});
    for (uint32_t i = 0; i < assembly->outputs.count; i++) {
        Object temporary = lower_object(lowerer, statement->outputs.items[i]);
        store(lowerer, &temporary, values[i]);
    }
}

Inst *lower_value(Lowerer *lowerer, const Expr *expr) {
    Function *fn = lowerer->builder.fn;
    switch ((ExprKind)expr->kind) {
    case EXPR_INTEGER: return int_constant(fn, ir_type_of(expr->type), expr->integer);
    case EXPR_REAL: return float_constant(fn, ir_type_of(expr->type), real_value(expr));
    case EXPR_STRING:
    case EXPR_ENTITY:
    case EXPR_LITERAL:
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER: {
        Object object = lower_object(lowerer, expr);
        return load(lowerer, &object);
    }
    case EXPR_ADDRESS: return lower_object(lowerer, expr->left).address;
    case EXPR_LABEL: return global_address(fn, label_symbol(lowerer, expr->label), 0);
    case EXPR_CONVERT: return lower_conversion(lowerer, expr);
    case EXPR_UNARY:
        return with_flags(
            build_convert(&lowerer->builder, expr->op, ir_type_of(expr->type), lower_value(lowerer, expr->left)), expr);
    case EXPR_BINARY: return lower_binary(lowerer, expr);
    case EXPR_NOT: return compare_with_zero(lowerer, OP_EQ, lower_value(lowerer, expr->left));
    case EXPR_AND:
    case EXPR_OR: return lower_logical(lowerer, expr);
    case EXPR_CONDITIONAL: return lower_conditional(lowerer, expr);
    case EXPR_COMMA: lower_effect(lowerer, expr->left); return lower_value(lowerer, expr->right);
    case EXPR_ASSIGN: return lower_assignment(lowerer, expr);
    case EXPR_UPDATE:
        return expr->flags & EXPR_IS_ATOMIC ? lower_atomic_update(lowerer, expr) : lower_update(lowerer, expr);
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
