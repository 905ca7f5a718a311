// Control flow inside expressions. A condition is never computed as a number and then tested: `a && b` becomes two
// branches, each of which carries what the source says about it, for the branch predictor.
//
// After a jump the builder is in a block called "nowhere". Code may still be built there, and is deleted with it.
#include "frontend/lower/lowerer.h"

Position position_of(Lowerer *lowerer, Location at) {
    Place place = sources_place(lowerer->checker->diagnostics->sources, at);
    if (place.path != lowerer->recent_path) lowerer->recent_file = module_file(lowerer->module, place.path);
    lowerer->recent_path = place.path;
    return (Position){place.line, (uint16_t)MIN(place.column, UINT16_MAX), lowerer->recent_file, 0};
}

void set_position(Lowerer *lowerer, Location at) {
    if (!at) return;
    lowerer->builder.position = position_of(lowerer, at);
    if (lowerer->scope) note_scope(lowerer);
}

void jump(Lowerer *lowerer, Block *target) {
    if (is_reachable(lowerer)) build_jump(&lowerer->builder, target);
    lowerer->builder.block = lowerer->nowhere;
}

void terminate(Lowerer *lowerer, Op op) {
    if (is_reachable(lowerer)) build_inst(&lowerer->builder, op, IR_VOID, 0, NULL);
    lowerer->builder.block = lowerer->nowhere;
}

void arrive(Lowerer *lowerer, Merge *merge, Inst *value) {
    if (is_reachable(lowerer)) merge->values[merge->block->preds.count] = value;
    jump(lowerer, merge->block);
}

Inst *finish_merge(Lowerer *lowerer, const Merge *merge, IrType type) {
    uint32_t count = merge->block->preds.count;
    enter_block(lowerer, merge->block);
    if (type == IR_VOID) return NULL;
    if (count < 2) return count ? merge->values[0] : undefined_value(lowerer->builder.fn, type);
    Inst *phi = new_phi(lowerer->builder.fn, merge->block, type);
    phi->position = lowerer->builder.position;
    for (uint32_t i = 0; i < count; i++) set_arg(phi, i, merge->values[i]);
    return phi;
}

// A conversion that turns zero into zero, and nothing else.
static bool keeps_truth(const Expr *expr) {
    const CType *from = expr->left->type, *to = expr->type;
    return to->kind == C_BOOL || (!is_real(from) && !is_real(to) && bit_width(to) >= bit_width(from));
}

static bool is_comparison(const Expr *expr) { return expr->kind == EXPR_BINARY && is_compare(expr->op); }

Inst *compare_with_zero(Lowerer *lowerer, Op op, Inst *value) {
    if (ir_is_float(value->type)) op = op == OP_EQ ? OP_FEQ : OP_FNE;
    return build_binary(&lowerer->builder, op, value, bits_constant(lowerer->builder.fn, value->type, 0, 0));
}

Inst *lower_truth(Lowerer *lowerer, const Expr *expr) {
    Inst *value = lower_value(lowerer, expr);
    if (is_comparison(expr) || (expr->kind >= EXPR_NOT && expr->kind <= EXPR_OR)) return value;
    return compare_with_zero(lowerer, OP_NE, value);
}

static const Name *outermost_macro(const Sources *sources, Location at) {
    const Name *name = NULL;
    for (; is_in_macro(at); at = expansion_at(sources, at)->use) name = expansion_at(sources, at)->macro->name;
    return name;
}

static void branch_on(Lowerer *lowerer, const Expr *expr, Block *if_true, Block *if_false, BranchSource source) {
    set_position(lowerer, expr->at);
    Position position = lowerer->builder.position;
    Inst *value = is_real(expr->type) ? lower_truth(lowerer, expr) : lower_value(lowerer, expr);
    if (!is_reachable(lowerer)) return;
    if (value->op == OP_IS_CONSTANT) source.expected = -1; // if it is, the branch will be gone
    source.macro = outermost_macro(lowerer->checker->diagnostics->sources, expr->at);
    source.tests_pointer = is_pointer(is_comparison(expr) ? expr->left->type : expr->type);
    source.compares_enumerator = is_comparison(expr) && (expr->left->flags | expr->right->flags) & EXPR_IS_ENUMERATOR;
    lowerer->builder.position = position;
    build_branch(&lowerer->builder, value, if_true, if_false)->source = source;
    lowerer->builder.block = lowerer->nowhere;
}

void lower_condition(Lowerer *lowerer, const Expr *expr, Block *if_true, Block *if_false, BranchSource source) {
    for (;;) {
        if (is_number(expr)) {
            jump(lowerer, is_true(expr) ? if_true : if_false);
            return;
        }
        if (expr->kind == EXPR_AND || expr->kind == EXPR_OR) {
            bool is_and = expr->kind == EXPR_AND;
            Block *undecided = add_block(lowerer);
            *(is_and ? &source.in_and : &source.in_or) = true;
            lower_condition(lowerer, expr->left, is_and ? undecided : if_true, is_and ? if_false : undecided, source);
            enter_block(lowerer, undecided);
            expr = expr->right;
        } else if (expr->kind == EXPR_COMMA) {
            lower_effect(lowerer, expr->left);
            expr = expr->right;
        } else if (expr->kind == EXPR_NOT) {
            SWAP(if_true, if_false);
            source.is_negated = !source.is_negated;
            source.expected = (int8_t)-source.expected;
            expr = expr->left;
        } else if (expr->kind == EXPR_EXPECT) {
            source.expected = is_true(expr->right) ? 1 : -1;
            expr = expr->left;
        } else if (expr->kind == EXPR_CONVERT && keeps_truth(expr)) {
            expr = expr->left;
        } else {
            branch_on(lowerer, expr, if_true, if_false, source);
            return;
        }
    }
}

Inst *lower_logical(Lowerer *lowerer, const Expr *expr) {
    bool is_and = expr->kind == EXPR_AND;
    Block *undecided = add_block(lowerer), *decided = add_block(lowerer);
    Merge merge = {.block = add_block(lowerer)};
    lower_condition(lowerer, expr->left, is_and ? undecided : decided, is_and ? decided : undecided,
                    (BranchSource){.construct = CONSTRUCT_VALUE, .in_and = is_and, .in_or = !is_and});
    enter_block(lowerer, undecided);
    arrive(lowerer, &merge, lower_truth(lowerer, expr->right));
    enter_block(lowerer, decided);
    arrive(lowerer, &merge, int_constant(lowerer->builder.fn, IR_I32, !is_and));
    return finish_merge(lowerer, &merge, IR_I32);
}

// Were its arms to merge their addresses, neither could live in registers. So a number or a vector is copied.
static Inst *lower_arm(Lowerer *lowerer, const Expr *arm, const Object *result) {
    return result->address ? store_value_of(lowerer, result, arm) : lower_value(lowerer, arm);
}

Inst *lower_conditional(Lowerer *lowerer, const Expr *expr) {
    Object result = {.type = expr->type};
    if (is_compound(expr->type) && !is_record(expr->type)) result.address = temporary_slot(lowerer, expr->type);
    Block *if_true = add_block(lowerer), *if_false = add_block(lowerer);
    Merge merge = {.block = add_block(lowerer)};
    lower_condition(lowerer, expr->condition, if_true, if_false, (BranchSource){.construct = CONSTRUCT_CONDITIONAL});
    enter_block(lowerer, if_true);
    arrive(lowerer, &merge, lower_arm(lowerer, expr->left, &result));
    enter_block(lowerer, if_false);
    arrive(lowerer, &merge, lower_arm(lowerer, expr->right, &result));
    Inst *value = finish_merge(lowerer, &merge, result.address ? IR_VOID : ir_type_of(expr->type));
    return result.address ? result.address : value;
}
