// Scalar values as vectors. The low bits of a sum, a product or a mask depend only on the low bits of the operands,
// so a request for narrow lanes is passed down through them. A comparison or a right shift needs its operands
// whole, and takes the narrowest lanes that hold them.
#include "passes/vectors/vectorize.h"

static bool fits_unsigned(const Inst *value, IrType type) { return possible_ones(value) <= low_mask(ir_bits(type)); }
static bool fits_signed(const Inst *value, IrType type) { return signed_bits(value) <= ir_bits(type); }

// Two floats leave half a vector spare, and whatever lies there could raise an exception. So before a floating
// operation that half gets a copy of the other, unless it has one already.
static Inst *without_spare_lanes(Widener *widener, Inst *vector, IrType type) {
    if (ir_size(type) * widener->lanes == VECTOR_BYTES || widener->body.fn->module->no_trapping_math) return vector;
    bool is_splat = vector->op == OP_VSHUFFLE && is_constant(arg(vector, 1), 0);
    bool is_result = (vector->op >= OP_VFADD32 && vector->op <= OP_VITOF32);
    if (is_splat || is_result || (vector->op == OP_CONST && (uint64_t)vector->integer == vector->high_bits))
        return vector;
    return build_binary(&widener->body, OP_VZIP64, vector, vector);
}

static Inst *operand_lanes(Widener *widener, Inst *scalar, IrType type) {
    Inst *vector = lanes_of(widener, scalar, type);
    return ir_is_float(type) ? without_spare_lanes(widener, vector, type) : vector;
}

// SSE2 has no quiet ordering of lanes.
static LaneTest test_of(Widener *widener, Inst *condition) {
    bool compares = is_compare(condition->op);
    if (condition->flags & INST_QUIET && !widener->body.fn->module->no_trapping_math) fail_to_widen(widener);
    Op op = compares ? condition->op : OP_NE;
    Inst *left = compares ? arg(condition, 0) : condition,
         *right = compares ? arg(condition, 1) : int_constant(widener->body.fn, left->type, 0);
    IrType type = ir_is_integer(left->type) ? IR_I8 : left->type;
    for (; type < left->type; type++) {
        // Sign extension keeps both orders, and zero extension makes the signed order the unsigned one.
        if (fits_signed(left, type) && fits_signed(right, type)) break;
        if (!fits_unsigned(left, type) || !fits_unsigned(right, type)) continue;
        if (op >= OP_LT && op <= OP_LE) op = (Op)(op - OP_LT + OP_ULT);
        break;
    }
    Inst *a = operand_lanes(widener, left, type);
    return (LaneTest){op, type, a, operand_lanes(widener, right, type)};
}

static Inst *widen_shift(Widener *widener, const Inst *inst, IrType type) {
    if (arg(inst, 1)->op != OP_CONST) return fail_to_widen(widener);
    unsigned count = (unsigned)arg(inst, 1)->integer & (ir_bits(inst->type) - 1);
    IrType lane = inst->op == OP_ROTL ? inst->type : type;
    while (inst->op != OP_SHL && lane < inst->type && count + ir_bits(type) > ir_bits(lane) &&
           !fits_unsigned(arg(inst, 0), lane))
        lane++;
    Op op = inst->op == OP_SAR && lane < inst->type ? OP_SHR : inst->op;
    return resize_lanes(&widener->body, shift_lanes(widener, op, lane, lanes_of(widener, arg(inst, 0), lane), count),
                        lane, type, false);
}

static Inst *widen_conversion(Widener *widener, const Inst *inst, IrType type) {
    Builder *body = &widener->body;
    IrType from = arg(inst, 0)->type, to = inst->type;
    bool resizes = ir_is_integer(from) && ir_is_integer(to);
    Inst *vector = lanes_of(widener, arg(inst, 0), resizes ? MIN(from, type) : from);
    if (widener->has_failed) return vector;
    if (resizes) return resize_lanes(body, vector, MIN(from, type), type, inst->op == OP_SEXT);
    if (ir_size(to) * widener->lanes > VECTOR_BYTES) return fail_to_widen(widener);
    Op op = inst->op == OP_ITOF && from == IR_I32 ? for_lanes(OP_VITOF32, to)
            : inst->op == OP_FTOI && to == IR_I32 ? for_lanes(OP_VFTOI32, from)
            : inst->op == OP_FCONVERT             ? for_lanes(OP_VFWIDEN, from)
                                                  : OP_BITCAST;
    if (op == OP_BITCAST && inst->op != OP_BITCAST) return fail_to_widen(widener);
    if (op == OP_VITOF32 || op == OP_VFTOI32) vector = without_spare_lanes(widener, vector, from);
    return resize_lanes(body, op == OP_BITCAST ? vector : build_unary(body, op, vector), to, type, false);
}

static Inst *widen(Widener *widener, Inst *inst, IrType type) {
    Builder *body = &widener->body;
    if (inst->op == OP_SELECT) {
        Inst *if_true = lanes_of(widener, arg(inst, 1), type), *if_false = lanes_of(widener, arg(inst, 2), type);
        return select_lanes(widener, body, test_of(widener, arg(inst, 0)), type, if_true, if_false);
    }
    Inst *zero = constant_lanes(body->fn, type, 0);
    if (is_compare(inst->op))
        return select_lanes(widener, body, test_of(widener, inst), type, constant_lanes(body->fn, type, 1), zero);
    if (op_info[inst->op].shape == SHAPE_CONVERT) return widen_conversion(widener, inst, type);
    if (inst->op >= OP_SHL && inst->op <= OP_ROTL) return widen_shift(widener, inst, type);
    Inst *a = lanes_of(widener, arg(inst, 0), type);
    uint64_t sign = UINT64_C(1) << (ir_bits(type) - 1);
    switch (inst->op) {
    case OP_NEG: return combine_lanes(widener, body, OP_SUB, type, zero, a);
    case OP_NOT: return build_binary(body, OP_VXOR, a, constant_lanes(body->fn, type, UINT64_MAX));
    case OP_FNEG: return build_binary(body, OP_VXOR, a, constant_lanes(body->fn, type, sign));
    case OP_FABS: return build_binary(body, OP_VAND, a, constant_lanes(body->fn, type, ~sign));
    default:
        if (inst->arg_count != 2) return fail_to_widen(widener);
        a = operand_lanes(widener, arg(inst, 0), type);
        return combine_lanes(widener, body, inst->op, type, a, operand_lanes(widener, arg(inst, 1), type));
    }
}

// An induction variable that is used as data gets a vector twin, whose lanes are one step apart.
static Inst *widen_induction(Widener *widener, Inst *phi, IrType type) {
    Induction induction;
    if (!find_induction(widener->loop, phi, &induction) || induction.step->op != OP_CONST)
        return fail_to_widen(widener);
    Function *fn = widener->body.fn;
    uint64_t step = (uint64_t)induction.step->integer, halves[2] = {0};
    for (uint64_t lane = 0; lane < widener->lanes; lane++) {
        uint64_t bit = lane * ir_bits(type);
        halves[bit / 64] |= (lane * step & low_mask(ir_bits(type))) << bit % 64;
    }
    Builder *before = &widener->before.builder;
    Inst *twin = new_phi(fn, widener->body.block, IR_V128);
    set_arg(twin, 0,
            combine_lanes(widener, before, OP_ADD, type,
                          splat(before, build_resize(before, type, induction.start, false)),
                          bits_constant(fn, IR_V128, halves[0], halves[1])));
    Builder at_end = builder_before(fn, widener->body.block->last);
    set_arg(twin, 1,
            combine_lanes(widener, &at_end, OP_ADD, type, twin, constant_lanes(fn, type, step * widener->lanes)));
    return twin;
}

void record_vector(Widener *widener, const Inst *scalar, IrType type, Inst *vector) {
    vec_push(widener->arena, &widener->made, vector);
    map_put(widener->arena, &widener->vectors, pair_key(scalar->id, type), widener->made.count);
}

static Inst *recorded(const Widener *widener, const Inst *scalar, IrType type) {
    uint64_t number = map_get(&widener->vectors, pair_key(scalar->id, type));
    return number ? widener->made.items[number - 1] : NULL;
}

Inst *lanes_of(Widener *widener, Inst *scalar, IrType type) {
    Inst *vector = recorded(widener, scalar, type), *whole = recorded(widener, scalar, scalar->type);
    if (vector) return vector;
    if (widener->has_failed || ir_size(type) * widener->lanes > VECTOR_BYTES) return fail_to_widen(widener);
    if (is_invariant(widener->loop, scalar))
        vector = splat(&widener->before.builder, simplified_resize(&widener->before, type, scalar, false));
    else if (op_has(scalar->op, IS_PURE))
        vector = widen(widener, scalar, type);
    else if (whole)
        vector = resize_lanes(&widener->body, whole, scalar->type, type, false);
    else
        vector = widen_induction(widener, scalar, type);
    record_vector(widener, scalar, type, vector);
    return vector;
}

// ---- Sums that are wider than the lanes

// The difference whose absolute value this is, if it is of two bytes; else null.
static const Inst *byte_distance(const Inst *value) {
    if (value->op != OP_SELECT || arg(value, 0)->op != OP_LT || arg(value, 1)->op != OP_NEG) return NULL;
    const Inst *test = arg(value, 0), *difference = arg(value, 2);
    if (arg(test, 0) != difference || !is_constant(arg(test, 1), 0) || arg(arg(value, 1), 0) != difference) return NULL;
    bool is_of_bytes = difference->op == OP_SUB && fits_unsigned(arg(difference, 0), IR_I8) &&
                       fits_unsigned(arg(difference, 1), IR_I8);
    return is_of_bytes && difference->type > IR_I8 ? difference : NULL;
}

static Inst *sum_of_bytes(Widener *widener, Inst *term) {
    const Inst *distance = byte_distance(term->op == OP_SEXT || term->op == OP_ZEXT ? arg(term, 0) : term);
    if (!distance && !fits_unsigned(term, IR_I8)) return fail_to_widen(widener);
    Inst *a = lanes_of(widener, distance ? arg(distance, 0) : term, IR_I8);
    return build_binary(&widener->body, OP_VSAD8, a,
                        distance ? lanes_of(widener, arg(distance, 1), IR_I8)
                                 : constant_lanes(widener->body.fn, IR_I8, 0));
}

// Two 32-bit sums must not overflow, if they are to be widened further.
static Inst *sum_of_pairs(Widener *widener, Inst *term) {
    Inst *product = extends_sign(term) && arg(term, 0)->type == IR_I32 ? arg(term, 0) : term;
    bool is_product =
        product->op == OP_MUL && fits_signed(arg(product, 0), IR_I16) && fits_signed(arg(product, 1), IR_I16);
    if (is_product ? term->type == IR_I64 && signed_bits(term) > 31 : !fits_signed(term, IR_I16))
        return fail_to_widen(widener);
    Inst *a = lanes_of(widener, is_product ? arg(product, 0) : term, IR_I16);
    return build_binary(&widener->body, OP_VMADD16, a,
                        is_product ? lanes_of(widener, arg(product, 1), IR_I16)
                                   : constant_lanes(widener->body.fn, IR_I16, 1));
}

Inst *partial_sums(Widener *widener, Inst *term) {
    Builder *body = &widener->body;
    if (ir_size(term->type) * widener->lanes <= VECTOR_BYTES) return lanes_of(widener, term, term->type);
    if (widener->lanes == VECTOR_BYTES) return sum_of_bytes(widener, term);
    bool is_signed = widener->lanes == 8 || !fits_unsigned(term, IR_I32);
    if (widener->lanes == 4 && is_signed && !fits_signed(term, IR_I32)) return fail_to_widen(widener);
    Inst *words = widener->lanes == 8 ? sum_of_pairs(widener, term) : lanes_of(widener, term, IR_I32);
    if (term->type == IR_I32) return words;
    Inst *low = resize_lanes(body, words, IR_I32, IR_I64, is_signed);
    return build_binary(body, OP_VADD64, low,
                        resize_lanes(body, build_vector_by(body, OP_VSHUFFLE, words, 0xee), IR_I32, IR_I64, is_signed));
}
