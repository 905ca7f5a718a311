// Scalar values as vectors, built on demand: a store asks for its value in lanes of its own type, and that value asks
// for its operands.
//
//     char *a, *b;  a[i] = a[i] + b[i];      trunc(add(sext(load a), sext(load b)))      =>      vadd i8x16
//
// The low bits of a sum, a product or a mask depend only on the low bits of the operands, so the request for narrow
// lanes is passed down through them, and the extensions vanish. A comparison or a right shift needs its operands
// whole, and takes the narrowest lanes that hold them.
#include "passes/vectors/vectorize.h"

static bool fits_unsigned(const Inst *value, IrType type) { return possible_ones(value) <= low_mask(ir_bits(type)); }
static bool fits_signed(const Inst *value, IrType type) { return signed_bits(value) <= ir_bits(type); }

static bool fits_vector(const Widener *widener, IrType type) { return widener->lanes <= lanes_in(type); }

// For a null vector, notes the failure and gives a stand-in, so that no caller has to check.
static Inst *checked(Widener *widener, Inst *vector) {
    widener->has_failed |= !vector;
    return vector ? vector : undefined_value(widener->body.fn, IR_V128);
}

// Two floats leave half a vector spare, and whatever lies there could raise an exception. So before a floating
// operation that half gets a copy of the other, unless it has one already.
static Inst *without_spare_lanes(Widener *widener, Inst *vector, IrType type) {
    if (widener->lanes == lanes_in(type) || widener->body.fn->module->no_trapping_math) return vector;
    bool is_splat = vector->op == OP_VSHUFFLE && is_constant(arg(vector, 1), WORDS_0000);
    bool is_result =
        vector->op == OP_VITOF || (is_lanewise(vector->op) && is_float_arithmetic(vector_ops[vector->op].scalar));
    if (is_splat || is_result || (vector->op == OP_CONST && (uint64_t)vector->integer == vector->high_bits))
        return vector;
    return build_lanes(&widener->body, OP_VZIP, IR_I64, vector, vector);
}

static Inst *operand_lanes(Widener *widener, Inst *scalar, IrType type) {
    Inst *vector = lanes_of(widener, scalar, type);
    return ir_is_float(type) ? without_spare_lanes(widener, vector, type) : vector;
}

// A condition as a comparison in the narrowest lanes that hold both sides. The target has no quiet ordering of lanes.
static LaneTest test_of(Widener *widener, Inst *condition) {
    bool compares = is_compare(condition->op);
    if (condition->flags & INST_QUIET && !widener->body.fn->module->no_trapping_math) widener->has_failed = true;
    Op op = compares ? condition->op : OP_NE;
    Inst *left = compares ? arg(condition, 0) : condition,
         *right = compares ? arg(condition, 1) : int_constant(widener->body.fn, left->type, 0);
    IrType type = ir_is_integer(left->type) ? IR_I8 : left->type;
    for (; type != left->type; type = ir_wider(type)) {
        // Sign extension keeps both orders, and zero extension makes the signed order the unsigned one.
        if (fits_signed(left, type) && fits_signed(right, type)) break;
        if (!fits_unsigned(left, type) || !fits_unsigned(right, type)) continue;
        op = comparisons[op].as_unsigned;
        break;
    }
    Inst *a = operand_lanes(widener, left, type);
    return (LaneTest){op, type, a, operand_lanes(widener, right, type)};
}

// A right shift brings higher bits down, so its lanes grow until they hold those bits, or the whole operand.
static Inst *widen_shift(Widener *widener, const Inst *inst, IrType type) {
    if (arg(inst, 1)->op != OP_CONST) return NULL;
    unsigned count = (unsigned)arg(inst, 1)->integer & (ir_bits(inst->type) - 1);
    IrType lane = inst->op == OP_ROTL ? inst->type : type;
    while (inst->op != OP_SHL && lane != inst->type && count + ir_bits(type) > ir_bits(lane) &&
           !fits_unsigned(arg(inst, 0), lane))
        lane = ir_wider(lane);
    Op op = inst->op == OP_SAR && lane != inst->type ? OP_SHR : inst->op;
    Inst *shifted = shift_lanes(&widener->body, op, lane, lanes_of(widener, arg(inst, 0), lane), count);
    return shifted ? resize_lanes(&widener->body, shifted, lane, type, false) : NULL;
}

static Inst *widen_conversion(Widener *widener, const Inst *inst, IrType type) {
    Builder *body = &widener->body;
    IrType from = arg(inst, 0)->type, to = inst->type;
    bool resizes = ir_is_integer(from) && ir_is_integer(to);
    if (resizes && ir_is_wider(from, type)) from = type;
    Inst *vector = lanes_of(widener, arg(inst, 0), from);
    if (resizes) return resize_lanes(body, vector, from, type, inst->op == OP_SEXT);
    if (!fits_vector(widener, to)) return NULL;
    if (inst->op != OP_BITCAST) {
        Op op = find_lane_op(LANES_COMPUTE, inst->op, from, to);
        if (op == OP_COUNT) return NULL;
        if (ir_size(from) == ir_size(to)) vector = without_spare_lanes(widener, vector, from);
        vector = build_lanes(body, op, to, vector, NULL);
    }
    return resize_lanes(body, vector, to, type, false);
}

// The vector for a pure instruction, or null.
static Inst *widen(Widener *widener, Inst *inst, IrType type) {
    Builder *body = &widener->body;
    if (inst->op == OP_SELECT) {
        Inst *if_true = lanes_of(widener, arg(inst, 1), type), *if_false = lanes_of(widener, arg(inst, 2), type);
        return select_lanes(body, test_of(widener, arg(inst, 0)), type, if_true, if_false);
    }
    Inst *zero = constant_lanes(body->fn, type, 0);
    if (is_compare(inst->op))
        return select_lanes(body, test_of(widener, inst), type, constant_lanes(body->fn, type, 1), zero);
    if (op_info[inst->op].shape == SHAPE_CONVERT) return widen_conversion(widener, inst, type);
    if (op_has(inst->op, IS_SHIFT) || inst->op == OP_ROTL) return widen_shift(widener, inst, type);
    Inst *a = lanes_of(widener, arg(inst, 0), type);
    uint64_t sign = UINT64_C(1) << (ir_bits(type) - 1);
    switch (inst->op) {
    case OP_NEG: return combine_lanes(body, OP_SUB, type, zero, a);
    case OP_NOT: return build_binary(body, OP_VXOR, a, constant_lanes(body->fn, type, UINT64_MAX));
    case OP_FNEG: return build_binary(body, OP_VXOR, a, constant_lanes(body->fn, type, sign));
    case OP_FABS: return build_binary(body, OP_VAND, a, constant_lanes(body->fn, type, ~sign));
    default:
        if (inst->arg_count != 2) return NULL;
        a = operand_lanes(widener, arg(inst, 0), type);
        return combine_lanes(body, inst->op, type, a, operand_lanes(widener, arg(inst, 1), type));
    }
}

// An induction variable that is used as data gets a vector twin: i starts as (i, i+1, i+2, i+3), and steps by 4.
static Inst *widen_induction(Widener *widener, Inst *phi, IrType type) {
    Induction induction;
    if (!find_induction(widener->loop, phi, &induction) || induction.step->op != OP_CONST) return NULL;
    Function *fn = widener->body.fn;
    uint64_t step = (uint64_t)induction.step->integer, steps[VECTOR_BYTES];
    for (uint32_t lane = 0; lane < widener->lanes; lane++) steps[lane] = lane * step;
    Builder *before = &widener->before.builder, at_end = builder_before(fn, widener->body.block->last);
    Inst *twin = new_phi(fn, widener->body.block, IR_V128), *apart = listed_lanes(fn, type, steps, widener->lanes);
    Inst *start = splat(before, build_resize(before, type, induction.start, false));
    set_arg(twin, 0, build_lanes(before, OP_VADD, type, start, apart));
    set_arg(twin, 1, build_lanes(&at_end, OP_VADD, type, twin, constant_lanes(fn, type, step * widener->lanes)));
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
    if (widener->has_failed || !fits_vector(widener, type)) return checked(widener, NULL);
    if (is_invariant(widener->loop, scalar))
        vector = splat(&widener->before.builder, simplified_resize(&widener->before, type, scalar, false));
    else if (op_has(scalar->op, IS_PURE))
        vector = checked(widener, widen(widener, scalar, type));
    else if (whole)
        vector = resize_lanes(&widener->body, whole, scalar->type, type, false);
    else
        vector = checked(widener, widen_induction(widener, scalar, type));
    record_vector(widener, scalar, type, vector);
    return vector;
}

// ---- Sums that are wider than the lanes
//
// Sixteen bytes added to an `int` would need 64 bytes of lanes. But it does not matter which lane a term goes to, so
// neighbouring terms are added first, and that leaves few enough.

// The difference whose absolute value this is, if it is of two bytes; else null.
static const Inst *byte_distance(const Inst *value) {
    if (value->op != OP_SELECT || arg(value, 0)->op != OP_LT || arg(value, 1)->op != OP_NEG) return NULL;
    const Inst *test = arg(value, 0), *difference = arg(value, 2);
    if (arg(test, 0) != difference || !is_constant(arg(test, 1), 0) || arg(arg(value, 1), 0) != difference) return NULL;
    bool is_of_bytes = difference->op == OP_SUB && fits_unsigned(arg(difference, 0), IR_I8) &&
                       fits_unsigned(arg(difference, 1), IR_I8);
    return is_of_bytes && difference->type != IR_I8 ? difference : NULL;
}

// Bytes, or the distances between bytes: vsad adds eight into one lane.
static Inst *sum_of_bytes(Widener *widener, Inst *term) {
    const Inst *distance = byte_distance(is_extension(term) ? arg(term, 0) : term);
    if (!distance && !fits_unsigned(term, IR_I8)) return checked(widener, NULL);
    Inst *a = lanes_of(widener, distance ? arg(distance, 0) : term, IR_I8);
    return build_lanes(&widener->body, OP_VSAD, IR_I64, a,
                       distance ? lanes_of(widener, arg(distance, 1), IR_I8)
                                : constant_lanes(widener->body.fn, IR_I8, 0));
}

// 16-bit numbers, or their products: vmadd adds two into one 32-bit lane. That must not overflow if the sum is an i64.
static Inst *sum_of_pairs(Widener *widener, Inst *term) {
    Inst *product = extends_sign(term) && arg(term, 0)->type == IR_I32 ? arg(term, 0) : term;
    bool is_product =
        product->op == OP_MUL && fits_signed(arg(product, 0), IR_I16) && fits_signed(arg(product, 1), IR_I16);
    if (is_product ? term->type == IR_I64 && signed_bits(term) > 31 : !fits_signed(term, IR_I16))
        return checked(widener, NULL);
    Inst *a = lanes_of(widener, is_product ? arg(product, 0) : term, IR_I16);
    return build_lanes(&widener->body, OP_VMADD, IR_I32, a,
                       is_product ? lanes_of(widener, arg(product, 1), IR_I16)
                                  : constant_lanes(widener->body.fn, IR_I16, 1));
}

Inst *partial_sums(Widener *widener, Inst *term) {
    Builder *body = &widener->body;
    if (fits_vector(widener, term->type)) return lanes_of(widener, term, term->type);
    if (widener->lanes == VECTOR_BYTES) return sum_of_bytes(widener, term);
    bool is_signed = widener->lanes == 8 || !fits_unsigned(term, IR_I32);
    if (widener->lanes == 4 && is_signed && !fits_signed(term, IR_I32)) return checked(widener, NULL);
    Inst *words = widener->lanes == 8 ? sum_of_pairs(widener, term) : lanes_of(widener, term, IR_I32);
    if (term->type == IR_I32) return words;
    Inst *low = resize_lanes(body, words, IR_I32, IR_I64, is_signed);
    Inst *high = resize_lanes(body, shuffle_words(body, words, WORDS_2323), IR_I32, IR_I64, is_signed);
    return build_lanes(body, OP_VADD, IR_I64, low, high);
}
