// Vectors that fit a register. As with wide integers, a tree of operators passes on values, and only its result is put
// in memory. A vector that is made from lanes or asked for one stays in its register too, since a wide load would have
// to wait for narrow stores:
//
//     (Four){a, b, c, d}    =>    vzip i64x2 (vzip i32x4 a, b), (vzip i32x4 c, d)
//     v[2]                  =>    scalar (vslide v, 8)
#include "ir/vectors.h"

#include "frontend/lower/lowerer.h"

bool is_register_vector(const Lowerer *lowerer, const CType *type) {
    return is_vector(type) && is_simple(type->base) && type->base->kind != C_LDOUBLE &&
           (type->size == NARROW_BYTES || (type->size == WIDE_BYTES && may_use(lowerer, CPU_AVX)));
}

static Inst *in_lowest_lane(Builder *builder, Inst *scalar) {
    if (ir_is_narrow(scalar->type)) scalar = build_resize(builder, IR_I32, scalar, false);
    return build_convert(builder, OP_VECTOR, IR_V128, scalar);
}

// Joins neighbours in pairs, and pairs in fours. The lanes of a splat are all one value, and so are its joints.
static Inst *zip_lanes(Builder *builder, Inst **lanes, uint32_t count, uint32_t size) {
    if (count == 1) return in_lowest_lane(builder, lanes[0]);
    Inst *low = zip_lanes(builder, lanes, count / 2, size);
    bool are_alike = !memcmp(lanes, lanes + count / 2, count / 2 * sizeof(Inst *));
    return build_lanes(builder, OP_VZIP, ir_integer_type(count / 2 * size), low,
                       are_alike ? low : zip_lanes(builder, lanes + count / 2, count / 2, size));
}

static Inst *build_half(Builder *builder, Inst **lanes, uint32_t size) {
    uint32_t count = NARROW_BYTES / size, known = 0;
    uint64_t words[2] = {0, 0};
    for (; known < count && lanes[known]->op == OP_CONST; known++)
        memcpy((char *)words + (size_t)known * size, &lanes[known]->integer, size);
    return known == count ? bits_constant(builder->fn, IR_V128, words[0], words[1])
                          : zip_lanes(builder, lanes, count, size);
}

static Inst *join_halves(Builder *builder, Inst *low, Inst *high) {
    if (low == high && low->op == OP_CONST)
        return bits_constant(builder->fn, IR_V256, (uint64_t)low->integer, low->high_bits);
    return build_inst(builder, OP_VJOIN, IR_V256, 2, (Inst *[]){low, high});
}

Inst *build_vector(Lowerer *lowerer, const CType *type, Inst **lanes) {
    Builder *builder = &lowerer->builder;
    uint32_t size = (uint32_t)type->base->size, half = NARROW_BYTES / size;
    bool is_splat = true;
    for (int64_t i = 0; i < type->length; i++) {
        if (!lanes[i]) lanes[i] = bits_constant(builder->fn, ir_type_of(type->base), 0, 0);
        is_splat &= lanes[i] == lanes[0];
    }
    if (is_splat && lanes[0]->op != OP_CONST && may_use(lowerer, CPU_AVX2))
        return build_convert(builder, OP_VSPLAT, vector_type(ir_integer_type(size), (uint32_t)type->size),
                             in_lowest_lane(builder, lanes[0]));
    Inst *low = build_half(builder, lanes, size);
    return type->size == NARROW_BYTES
               ? low
               : join_halves(builder, low, is_splat ? low : build_half(builder, lanes + half, size));
}

Inst *lower_operand(Lowerer *lowerer, const Expr *expr) {
    return is_vector(expr->type) ? lower_vector(lowerer, expr) : lower_value(lowerer, expr);
}

// The instruction's name is that of a symbol, so that equal instructions have equal operands.
Inst *lower_machine(Lowerer *lowerer, const Expr *expr) {
    Inst *operands[MOST_MACHINE_OPERANDS];
    operands[0] =
        global_address(lowerer->builder.fn, declare_symbol(lowerer->module, expr->left->bytes, SYMBOL_FUNCTION), 0);
    for (uint32_t i = 0; i < expr->argument_count; i++) operands[1 + i] = lower_operand(lowerer, expr->arguments[i]);
    IrType type = is_vector(expr->type) ? plain_vector((uint32_t)expr->type->size) : ir_type_of(expr->type);
    set_position(lowerer, expr->at);
    return build_inst(&lowerer->builder, OP_MACHINE, type, 1 + expr->argument_count, operands);
}

Inst *lower_vector(Lowerer *lowerer, const Expr *expr) {
    Builder *builder = &lowerer->builder;
    Inst *lanes[WIDE_BYTES];
    switch (expr->kind) {
    case EXPR_MACHINE: return lower_machine(lowerer, expr);
    case EXPR_COMMA: lower_effect(lowerer, expr->left); return lower_vector(lowerer, expr->right);
    case EXPR_CONVERT:
        if (!is_register_vector(lowerer, expr->left->type)) break;
        return lower_vector(lowerer, expr->left);
    case EXPR_BINARY: {
        Inst *left = lower_vector(lowerer, expr->left);
        return build_lanes(builder, expr->op, ir_type_of(expr->left->type->base), left,
                           lower_operand(lowerer, expr->right));
    }
    case EXPR_PARTS:
        for (uint32_t i = 0; i < expr->type->length; i++)
            lanes[i] = i < expr->argument_count ? lower_value(lowerer, expr->arguments[i]) : lanes[0];
        return build_vector(lowerer, expr->type, lanes);
    default: break;
    }
    Inst *address = lower_value(lowerer, expr->kind == EXPR_CONVERT ? expr->left : expr);
    return build_load(builder, plain_vector((uint32_t)expr->type->size), address, (AliasTag){0});
}

// ---- Lanes

// Elsewhere in memory, the lane is an object of its own, and its neighbours may belong to another thread.
bool is_register_lane(const Lowerer *lowerer, const Expr *expr) {
    if (expr->kind != EXPR_MEMBER || !is_register_vector(lowerer, expr->left->type) ||
        expr->type->qualifiers & QUALIFIER_VOLATILE)
        return false;
    const Expr *whole = expr->left;
    if (whole->kind == EXPR_ENTITY) return whole->entity->kind == ENTITY_AUTOMATIC && !whole->entity->is_address_taken;
    return whole->kind != EXPR_DEREFERENCE && whole->kind != EXPR_MEMBER && whole->kind != EXPR_LITERAL;
}

Inst *read_lane(Lowerer *lowerer, const Expr *lane) {
    Builder *builder = &lowerer->builder;
    Inst *vector = lower_vector(lowerer, lane->left);
    int64_t offset = (int64_t)lane->member->offset;
    if (is_wide_vector(vector->type))
        vector = build_inst(builder, OP_VHALF, IR_V128, 2,
                            (Inst *[]){vector, int_constant(builder->fn, IR_I32, offset / NARROW_BYTES)});
    if (offset % NARROW_BYTES) vector = build_lanes_by(builder, OP_VSLIDE, IR_I8, vector, offset % NARROW_BYTES);
    IrType type = ir_type_of(lane->type);
    return build_resize(builder, type, build_convert(builder, OP_SCALAR, ir_is_narrow(type) ? IR_I32 : type, vector),
                        false);
}

// The value goes to every lane, and a mask keeps one.
void write_lane(Lowerer *lowerer, const Expr *lane, Inst *value) {
    Builder *builder = &lowerer->builder;
    const CType *type = lane->left->type;
    Inst *values[WIDE_BYTES], *marks[WIDE_BYTES] = {NULL};
    for (int64_t i = 0; i < type->length; i++) values[i] = value;
    marks[lane->member->offset / lane->type->size] = bits_constant(builder->fn, value->type, UINT64_MAX, 0);
    Inst *mask = build_vector(lowerer, type, marks),
         *changed = build_binary(builder, OP_VAND, build_vector(lowerer, type, values), mask);
    Inst *kept = build_binary(builder, OP_VANDN, mask, lower_vector(lowerer, lane->left));
    build_store(builder, lower_object(lowerer, lane->left).address, build_binary(builder, OP_VOR, kept, changed),
                (AliasTag){0});
}
