// Scalar values as vectors, built on demand: a store asks for its value in lanes of its own type, and that value asks
// for its operands.
//
//     char *a, *b;  a[i] = a[i] + b[i];      trunc(add(sext(load a), sext(load b)))      =>      vadd i8x16
//
// The low bits of a sum, a product or a mask depend only on the low bits of the operands, so the request for narrow
// lanes is passed down through them, and the extensions vanish. A comparison or a right shift needs its operands
// whole, and takes the narrowest lanes that hold them (spans.c). What vectors cannot do is done lane by lane.
#include "passes/vectors/widen.h"

const Mask *recall(const Widener *widener, uint64_t key) {
    uint64_t number = map_get(&widener->places, key);
    return number ? &widener->made.items[number - 1] : NULL;
}

Vectors record(Widener *widener, uint64_t key, Vectors vectors) {
    vec_push(widener->plan->arena, &widener->made, (Mask){vectors, false});
    map_put(widener->plan->arena, &widener->places, key, widener->made.count);
    return vectors;
}

static uint64_t present_key(const Widener *widener, const Inst *scalar, uint32_t made) {
    return key_of(scalar, made, is_fixed(widener->plan, scalar) ? 0 : widener->copy << 8 | widener->chunk);
}

static Vectors empty_lanes(const Widener *widener, IrType type) {
    return new_vectors(widener->plan->fn, type, widener->shape.lanes);
}

static Vectors repeated(Vectors vectors, Inst *part) {
    for (uint32_t i = 0; i < vectors.count; i++) vectors.parts[i] = part;
    return vectors;
}

Vectors failed_lanes(Widener *widener, IrType type) {
    Vectors vectors = empty_lanes(widener, type);
    widener->has_failed = true;
    return repeated(vectors, undefined_value(widener->plan->fn, plain_vector(bytes_per_part(&vectors))));
}

static Vectors splat_lanes(Widener *widener, Inst *scalar) {
    Vectors vectors = empty_lanes(widener, scalar->type);
    return repeated(vectors, splat(&widener->launch.builder, scalar, bytes_per_part(&vectors)));
}

Inst *lane_of(Builder *builder, const Vectors *vectors, uint32_t lane) {
    uint32_t each = lanes_per_part(vectors);
    return extract_lane(builder, vectors->parts[lane / each], vectors->type, lane % each);
}

Vectors from_scalars(Builder *builder, Inst *const *scalars, uint32_t lanes) {
    Vectors vectors = new_vectors(builder->fn, scalars[0]->type, lanes);
    for (size_t i = 0, each = lanes_per_part(&vectors); i < vectors.count; i++)
        vectors.parts[i] = gather_lanes(builder, scalars + i * each, (uint32_t)each);
    return vectors;
}

// ---- Widths

// The lanes in which an integer is computed, if so many of its bits are wanted.
static IrType working_type(Plan *plan, Inst *scalar, IrType wanted) {
    Span span = span_of(plan, scalar);
    uint32_t enough = MAX(ir_size(holding_type(plan, scalar, scalar)), span.usual_size);
    return ir_integer_type(MIN(MAX(span.least_size, MIN(ir_size(wanted), enough)), ir_size(scalar->type)));
}

// Packing saturates, and so does the clamping of `x < 0 ? 0 : x > 255 ? 255 : x` for nothing.
static Inst *without_clamps(Inst *scalar, IrType type, Narrowing narrowing) {
    int64_t high = (int64_t)low_mask(ir_bits(type) - (narrowing == NARROW_TO_SIGNED));
    int64_t low = narrowing == NARROW_TO_SIGNED ? -high - 1 : 0;
    while ((scalar->op == OP_VMIN && is_constant(arg(scalar, 1), high)) ||
           (scalar->op == OP_VMAX && is_constant(arg(scalar, 1), low)))
        scalar = arg(scalar, 0);
    return scalar;
}

static Vectors narrowed(Widener *widener, Inst *scalar, IrType from, IrType to) {
    Plan *plan = widener->plan;
    Builder *builder = builder_for(widener, scalar);
    Narrowing narrowing = fits_signed(plan, scalar, to)     ? NARROW_TO_SIGNED
                          : fits_unsigned(plan, scalar, to) ? NARROW_TO_UNSIGNED
                                                            : NARROW_BY_WRAPPING;
    if (narrowing == NARROW_TO_SIGNED || (narrowing == NARROW_TO_UNSIGNED && can_do(builder, OP_VPACKU, to))) {
        Inst *unclamped = without_clamps(scalar, to, narrowing);
        if (from != IR_I64 && fits_signed(plan, unclamped, from)) scalar = unclamped;
    }
    return narrow_vectors(builder, lanes_of(widener, scalar, from), to, narrowing);
}

// An ordering of two integers, as it is between their low bits. Sign extension keeps both orders, and zero extension
// makes the signed order the unsigned one. Where either would do, it is the one that is asked for.
static Op order_in(Plan *plan, Op op, Inst *a, Inst *b, IrType type, bool prefers_unsigned) {
    bool are_signed = fits_signed(plan, a, type) && fits_signed(plan, b, type);
    if (are_signed && (span_of(plan, a).low < 0 || span_of(plan, b).low < 0)) return op;
    return are_signed && !prefers_unsigned ? comparisons[op].as_signed : comparisons[op].as_unsigned;
}

// ---- Conditions

static Mask resized_mask(Builder *builder, Mask mask, IrType type) {
    mask.vectors.type = ir_integer_type(ir_size(mask.vectors.type));
    mask.vectors = ir_is_wider(type, mask.vectors.type) ? extend_vectors(builder, mask.vectors, type, true)
                                                        : narrow_vectors(builder, mask.vectors, type, NARROW_TO_SIGNED);
    return mask;
}

static Mask compare(Widener *widener, Builder *builder, Op op, Inst *left, Inst *right, IrType wanted) {
    Plan *plan = widener->plan;
    IrType type = left->type;
    if (ir_is_integer(type)) {
        Span a = span_of(plan, left), b = span_of(plan, right);
        uint32_t least = MAX(ir_size(holding_type(plan, left, right)), MAX(a.least_size, b.least_size));
        type = ir_integer_type(MIN(MAX(least, MIN(ir_size(wanted), MAX(a.usual_size, b.usual_size))), ir_size(type)));
        op = order_in(plan, op, left, right, type, false);
    }
    Mask mask = {lanes_of(widener, left, type), false};
    Vectors other = lanes_of(widener, right, type);
    for (uint32_t i = 0; i < other.count; i++) {
        mask.vectors.parts[i] =
            compare_lanes(builder, op, type, mask.vectors.parts[i], other.parts[i], &mask.is_inverted);
        if (!mask.vectors.parts[i]) return (Mask){failed_lanes(widener, wanted), false};
    }
    return resized_mask(builder, mask, wanted);
}

// By De Morgan's laws, `a | b` is the inverse of `~a & ~b`.
static Mask combine_masks(Builder *builder, Op op, Mask a, Mask b) {
    bool is_or = op == OP_OR;
    if (op != OP_XOR && a.is_inverted != is_or) SWAP(a, b);
    bool inverts_a = a.is_inverted != is_or, inverts_b = b.is_inverted != is_or;
    Op own = op == OP_XOR ? OP_VXOR : inverts_a ? OP_VOR : inverts_b ? OP_VANDN : OP_VAND;
    for (uint32_t i = 0; i < a.vectors.count; i++)
        a.vectors.parts[i] = lanes_op(builder, own, a.vectors.type, b.vectors.parts[i], a.vectors.parts[i]);
    a.is_inverted = op == OP_XOR ? a.is_inverted != b.is_inverted : inverts_a != is_or;
    return a;
}

// The target has no quiet ordering of lanes.
static Mask make_mask(Widener *widener, Inst *condition, IrType type) {
    Plan *plan = widener->plan;
    Builder *builder = builder_for(widener, condition);
    if (is_fixed(plan, condition)) {
        Inst *holds = simplified_immediate(&widener->launch, OP_NE, condition, 0);
        holds =
            simplified_unary(&widener->launch, OP_NEG, type, simplified_resize(&widener->launch, type, holds, false));
        return (Mask){splat_lanes(widener, holds), false};
    }
    Op op = condition->op;
    bool inverts =
        (op == OP_XOR && is_constant(arg(condition, 1), 1)) || (op == OP_EQ && is_constant(arg(condition, 1), 0));
    bool repeats = is_extension(condition) || op == OP_TRUNC || (op == OP_NE && is_constant(arg(condition, 1), 0));
    if ((inverts || repeats) && is_boolean(plan, arg(condition, 0))) {
        Mask mask = mask_of(widener, arg(condition, 0), type);
        mask.is_inverted ^= inverts;
        return mask;
    }
    if (op_has(op, IS_LOGIC) && is_boolean(plan, arg(condition, 0)) && is_boolean(plan, arg(condition, 1))) {
        Mask left = mask_of(widener, arg(condition, 0), type);
        return combine_masks(builder, op, left, mask_of(widener, arg(condition, 1), type));
    }
    if (!is_compare(op))
        return compare(widener, builder, OP_NE, condition, int_constant(plan->fn, condition->type, 0), type);
    widener->has_failed |= condition->flags & INST_QUIET && !plan->fn->module->no_trapping_math;
    return compare(widener, builder, op, arg(condition, 0), arg(condition, 1), type);
}

Mask mask_of(Widener *widener, Inst *condition, IrType type) {
    uint64_t key = present_key(widener, condition, MADE_MASK + type);
    if (recall(widener, key)) return *recall(widener, key);
    Mask mask = make_mask(widener, condition, type);
    record(widener, key, mask.vectors);
    return vec_last(widener->made) = mask;
}

static Vectors blend(Widener *widener, Builder *builder, Inst *condition, Vectors if_true, Vectors if_false) {
    Mask mask = mask_of(widener, condition, ir_integer_type(ir_size(if_true.type)));
    if (mask.is_inverted) SWAP(if_true, if_false);
    for (uint32_t i = 0; i < if_true.count; i++)
        if_true.parts[i] = blend_lanes(builder, mask.vectors.parts[i], if_true.parts[i], if_false.parts[i]);
    return if_true;
}

// ---- Operations

static Vectors lane_by_lane(Widener *widener, Inst *inst, IrType type) {
    if (is_vector_op(inst->op) || type != inst->type) return failed_lanes(widener, type);
    Builder *builder = builder_for(widener, inst);
    Inst *results[MOST_LANES] = {0}, *operands[3] = {0};
    for (uint32_t lane = 0; lane < widener->shape.lanes; lane++) {
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            operands[i] = arg(inst, i);
            if (is_fixed(widener->plan, operands[i])) continue;
            Vectors whole = lanes_of(widener, operands[i], operands[i]->type);
            operands[i] = lane_of(builder, &whole, lane);
        }
        results[lane] = build_inst(builder, inst->op, type, inst->arg_count, operands);
    }
    return from_scalars(builder, results, widener->shape.lanes);
}

static Vectors widen_conversion(Widener *widener, Inst *inst, IrType type) {
    Builder *builder = builder_for(widener, inst);
    Inst *operand = arg(inst, 0);
    if (ir_is_integer(operand->type) && ir_is_integer(type)) {
        if (!ir_is_wider(type, operand->type)) return lanes_of(widener, operand, type);
        return extend_vectors(builder, lanes_of(widener, operand, operand->type), type, inst->op == OP_SEXT);
    }
    if (inst->op == OP_UTOF || inst->op == OP_FTOU ||
        (inst->op != OP_BITCAST && (type == IR_I64 || operand->type == IR_I64)))
        return lane_by_lane(widener, inst, type);
    Vectors vectors = lanes_of(widener, operand, operand->type);
    if (inst->op != OP_BITCAST) return convert_vectors(builder, inst->op, vectors, type);
    vectors.type = type;
    return vectors;
}

static Vectors widen_by_constant(Widener *widener, Inst *inst, IrType type) {
    Builder *builder = builder_for(widener, inst);
    Vectors vectors = lanes_of(widener, arg(inst, 0), type);
    Op op = inst->op == OP_SAR && span_of(widener->plan, arg(inst, 0)).low >= 0 ? OP_SHR : inst->op;
    unsigned count = (unsigned)arg(inst, 1)->integer & (ir_bits(inst->type) - 1);
    for (Inst **part = vectors.parts; part < vectors.parts + vectors.count; part++)
        *part = op == OP_FROUND ? lanes_by(builder, OP_VFROUND, type, *part, count)
                                : shift_lanes(builder, op, type, *part, count);
    return vectors;
}

// The operation that does best with operands as small as these.
static Op operation_in(Widener *widener, const Inst *inst, IrType type) {
    Plan *plan = widener->plan;
    const Builder *builder = &widener->launch.builder;
    Inst *a = arg(inst, 0), *b = arg(inst, inst->arg_count - 1);
    if (vector_ops[inst->op].rule == LANES_CHOOSE && ir_is_integer(type)) {
        Op order = order_in(plan, vector_ops[inst->op].scalar, a, b, type, type == IR_I8);
        return find_vector_op((Target){.features = ALL_FEATURES}, LANES_CHOOSE, order, IR_I32X4);
    }
    if (inst->op != OP_MUL) return inst->op;
    if (type == IR_I64 && fits_unsigned(plan, a, IR_I32) && fits_unsigned(plan, b, IR_I32)) return OP_VUMUL;
    if (type == IR_I64 && fits_signed(plan, a, IR_I32) && fits_signed(plan, b, IR_I32) &&
        can_do(builder, OP_VSMUL, type))
        return OP_VSMUL;
    bool are_short = type == IR_I32 && fits_signed(plan, a, IR_I16) && fits_signed(plan, b, IR_I16);
    return are_short && (span_of(plan, a).low >= 0 || span_of(plan, b).low >= 0) ? OP_VMADD : OP_MUL;
}

static Vectors widen_arithmetic(Widener *widener, Inst *inst, IrType type) {
    Builder *builder = builder_for(widener, inst);
    uint32_t first = inst->op == OP_CALL;
    Vectors a = lanes_of(widener, arg(inst, first), type);
    Vectors b = inst->arg_count > first + 1 ? lanes_of(widener, arg(inst, first + 1), type) : (Vectors){0};
    Op op = operation_in(widener, inst, type);
    for (uint32_t i = 0; i < a.count; i++) {
        Inst *right =
            op_has(op, IS_SHIFT) ? lanes_with(builder, OP_VAND, type, b.parts[i], ir_bits(type) - 1) : b.parts[i];
        a.parts[i] = op == OP_CALL ? call_vector_version(builder, inst, a.parts[i], right)
                                   : combine_lanes(builder, op, type, a.parts[i], right);
        if (!a.parts[i]) return op == OP_CALL ? failed_lanes(widener, type) : lane_by_lane(widener, inst, type);
    }
    return a;
}

static Vectors widen_operation(Widener *widener, Inst *inst, IrType type) {
    Function *fn = widener->plan->fn;
    Builder *builder = builder_for(widener, inst);
    if (inst->op == OP_SELECT || is_compare(inst->op)) {
        bool is_select = inst->op == OP_SELECT;
        Vectors if_true = lanes_of(widener, is_select ? arg(inst, 1) : int_constant(fn, type, 1), type);
        Vectors if_false = lanes_of(widener, is_select ? arg(inst, 2) : int_constant(fn, type, 0), type);
        return blend(widener, builder, is_select ? arg(inst, 0) : inst, if_true, if_false);
    }
    if (op_info[inst->op].shape == SHAPE_CONVERT) return widen_conversion(widener, inst, type);
    if (inst->op == OP_FMA || (inst->op == OP_FROUND && !can_do(builder, OP_VFROUND, type)))
        return lane_by_lane(widener, inst, type);
    bool is_shift = op_has(inst->op, IS_SHIFT) || inst->op == OP_ROTL;
    if (inst->op == OP_FROUND || (is_shift && arg(inst, 1)->op == OP_CONST))
        return widen_by_constant(widener, inst, type);
    return widen_arithmetic(widener, inst, type);
}

// ---- Carried values

// step * count, in the step's type
static Inst *steps_of(Simplifier *launch, Inst *step, Inst *count) {
    if (ir_is_integer(step->type))
        return simplified_binary(launch, OP_MUL, simplified_resize(launch, step->type, count, true), step);
    return simplified_binary(launch, OP_FMUL, simplified_unary(launch, OP_ITOF, step->type, count), step);
}

static Inst *stepped_on(Widener *widener, Builder *builder, Inst *vector, Inst *step, int64_t count) {
    if (!count) return vector;
    Inst *distance = steps_of(&widener->launch, step, int_constant(builder->fn, IR_I64, count));
    Inst *distances = splat(&widener->launch.builder, distance, bytes_of(vector));
    return combine_lanes(builder, ir_is_float(step->type) ? OP_FADD : OP_ADD, step->type, vector, distances);
}

// An induction variable that is used as data gets a vector twin: i starts as (i, i+1, i+2, i+3), and steps by 4.
static Inst *twin_of(Widener *widener, const Carried *carried, Inst *step, uint32_t lanes) {
    uint64_t key = key_of(carried->phi, MADE_TWIN + step->type, 0);
    if (recall(widener, key)) return recall(widener, key)->vectors.parts[0];
    Simplifier *launch = &widener->launch;
    Function *fn = widener->plan->fn;
    Op add = ir_is_float(step->type) ? OP_FADD : OP_ADD;
    Inst *offsets[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < lanes; lane++)
        offsets[lane] = steps_of(launch, step, int_constant(fn, IR_I64, iteration_in(widener, lane)));
    Inst *ramp = gather_lanes(&launch->builder, offsets, lanes);
    Inst *start = simplified_resize(launch, step->type, carried->start, false);
    start = simplified_binary(launch, add, start, steps_of(launch, step, widener->first));
    Inst *twin = new_phi(fn, widener->regions[0].block, plain_vector(bytes_of(ramp)));
    set_arg(twin, 0,
            combine_lanes(&launch->builder, add, step->type, splat(&launch->builder, start, bytes_of(ramp)), ramp));
    Builder at_end = builder_before(fn, last_builder(widener)->block->last);
    set_arg(twin, 1, stepped_on(widener, &at_end, twin, step, (int64_t)widener->shape.lanes * widener->shape.copies));
    return record(widener, key, (Vectors){.parts = {twin}}).parts[0];
}

// A floating sum of an invariant, which may be reordered, is an induction variable too. The lanes of any other
// reduction are only parts of its value.
static Vectors widen_carried(Widener *widener, const Carried *carried, IrType type) {
    Vectors vectors = empty_lanes(widener, type);
    if (carried->level != OWN_LOOP) {
        Vectors start = lanes_of(widener, carried->start, type);
        for (uint32_t i = 0; i < vectors.count; i++) {
            vectors.parts[i] = new_phi(widener->plan->fn, widener->regions[carried->level].block,
                                       plain_vector(bytes_per_part(&start)));
            set_arg(vectors.parts[i], 0, start.parts[i]);
        }
        vec_push(widener->plan->arena, &widener->inner_phis, carried);
        return vectors;
    }
    Inst *step = carried->step ? simplified_resize(&widener->launch, type, carried->step, false) : carried->term;
    if (!carried->step && (carried->op != OP_FADD || !is_fixed(widener->plan, step)))
        return failed_lanes(widener, type);
    int64_t each = lanes_per_part(&vectors);
    Inst *twin = twin_of(widener, carried, step, (uint32_t)each);
    for (uint32_t i = 0; i < vectors.count; i++)
        vectors.parts[i] =
            stepped_on(widener, &widener->regions[0], twin, step,
                       (int64_t)widener->copy * vectors.lanes + (widener->plan->is_mirrored ? -each : each) * i);
    return vectors;
}

// ---- Any value

static Vectors make_lanes(Widener *widener, Inst *scalar, IrType type) {
    Plan *plan = widener->plan;
    if (is_fixed(plan, scalar)) return splat_lanes(widener, simplified_resize(&widener->launch, type, scalar, false));
    IrType working = ir_is_integer(type) ? working_type(plan, scalar, type) : type;
    if (ir_is_wider(working, type)) return narrowed(widener, scalar, working, type);
    if (working != type)
        return extend_vectors(builder_for(widener, scalar), lanes_of(widener, scalar, working), type,
                              !fits_unsigned(plan, scalar, working));
    if (scalar->op == OP_LOAD) return widen_load(widener, access_of(plan, scalar));
    if (op_has(scalar->op, IS_PURE) || scalar->op == OP_CALL) return widen_operation(widener, scalar, type);
    return carried_by(plan, scalar) ? widen_carried(widener, carried_by(plan, scalar), type)
                                    : widen_tuple(widener, tuple_of(plan, scalar), type);
}

Vectors lanes_of(Widener *widener, Inst *scalar, IrType type) {
    uint64_t key = present_key(widener, scalar, type);
    if (recall(widener, key)) return recall(widener, key)->vectors;
    if (widener->has_failed) return failed_lanes(widener, type);
    Builder *builder = builder_for(widener, scalar);
    Position outer = builder->position;
    if (!is_fixed(widener->plan, scalar)) builder->position = scalar->position;
    Vectors vectors = make_lanes(widener, scalar, type);
    builder->position = outer;
    return record(widener, key, vectors);
}
