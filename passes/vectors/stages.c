// The vector loops, and the ways into and out of them. Each stage does as many of the iterations as fill it, and leaves
// the rest to a narrower one. The old loop stays, for the last few and for when an assumption fails:
//
//     set-up: enough iterations? arrays apart? ---no---.
//         |                                            |
//     32 iterations at a time <-.                      |
//         |---------------------'                      |
//     8 at a time <-.                                  |
//         |---------'                                  |
//     finish: combines the lanes.                      v
//         | Are iterations left? -------yes-----> the old loop <-.
//         |                                            |---------'
//         '-----------------no---------------------> exit
//
// A reduction has accumulators in each stage. They are folded into one narrow vector for the next, and that into a
// scalar only at the finish.
#include "passes/vectors/widen.h"

#include <math.h>

// ---- Reductions

typedef struct {
    const Carried *carried;
    uint32_t number;
    IrType type;
    Inst *phi, *value;
} Accumulator;

typedef struct {
    Widener widener;
    Vec(Accumulator) accumulators;
    Block *launch, *after;
} Stage;

static Inst *without_extension(Inst *value) { return extends_sign(value) ? arg(value, 0) : value; }

// The difference whose absolute value this is, if it is of two bytes; else null.
static const Inst *byte_distance(Plan *plan, const Inst *value) {
    if (is_extension(value)) value = arg(value, 0);
    if (value->op != OP_VABS || arg(value, 0)->op != OP_SUB || value->type == IR_I8) return NULL;
    const Inst *difference = arg(value, 0);
    return fits_unsigned(plan, arg(difference, 0), IR_I8) && fits_unsigned(plan, arg(difference, 1), IR_I8) ? difference
                                                                                                            : NULL;
}

static Vectors add_neighbours(Widener *widener, Op op, IrType from, Inst *left, Inst *right) {
    Vectors sums = lanes_of(widener, left, from), others = lanes_of(widener, right, from);
    sums.type = op == OP_VSAD ? IR_I64 : IR_I32;
    sums.lanes = sums.lanes * ir_size(from) / ir_size(sums.type);
    for (uint32_t i = 0; i < sums.count; i++)
        sums.parts[i] = lanes_op(last_builder(widener), op, sums.type, sums.parts[i], others.parts[i]);
    return sums;
}

// Vectors whose lanes add up to what the term does. It does not matter which lane a term goes to, so narrow neighbours
// are added first: vsad adds eight bytes, or their distances, and vmadd two shorts, or their products.
static Vectors partial_sums(Widener *widener, Inst *term) {
    Plan *plan = widener->plan;
    uint32_t lanes = widener->shape.lanes, least = span_of(plan, term).least_size;
    const Inst *distance = byte_distance(plan, term);
    if (lanes >= NARROW_BYTES && distance)
        return add_neighbours(widener, OP_VSAD, IR_I8, arg(distance, 0), arg(distance, 1));
    if (lanes >= NARROW_BYTES && term->type != IR_I8 && least == 1 && fits_unsigned(plan, term, IR_I8))
        return add_neighbours(widener, OP_VSAD, IR_I8, term, int_constant(plan->fn, IR_I8, 0));
    Inst *product = without_extension(term);
    bool is_product = product->op == OP_MUL && !ir_is_narrow(product->type) &&
                      fits_signed(plan, arg(product, 0), IR_I16) && fits_signed(plan, arg(product, 1), IR_I16) &&
                      (term->type == IR_I32 || span_of(plan, product).high <= INT32_MAX / 2);
    if (lanes < NARROW_BYTES / 2 || ir_is_narrow(term->type) || least > 2 ||
        !(is_product || fits_signed(plan, term, IR_I16)))
        return lanes_of(widener, term, term->type);
    Vectors sums = is_product ? add_neighbours(widener, OP_VMADD, IR_I16, arg(product, 0), arg(product, 1))
                              : add_neighbours(widener, OP_VMADD, IR_I16, term, int_constant(plan->fn, IR_I16, 1));
    return extend_vectors(last_builder(widener), sums, term->type, true);
}

static Inst *identity_lanes(Builder *builder, const Carried *carried, uint32_t bytes) {
    return splat(builder, identity_of(builder->fn, carried->op, carried->term->type), bytes);
}

static Accumulator *accumulator_for(Stage *stage, const Carried *carried, uint32_t number, uint32_t bytes) {
    for_each(each, stage->accumulators)
        if (each->carried == carried && each->number == number) return each;
    Builder *builder = &stage->widener.regions[0];
    Inst *phi = new_phi(builder->fn, builder->block, plain_vector(bytes));
    set_arg(phi, 0, identity_lanes(builder, carried, bytes));
    vec_push(stage->widener.plan->arena, &stage->accumulators,
             (Accumulator){carried, number, carried->term->type, phi, phi});
    return &vec_last(stage->accumulators);
}

// An operation that takes several cycles gets an accumulator for each vector, so that none waits for another.
static void accumulate(Stage *stage, const Carried *carried) {
    Widener *widener = &stage->widener;
    Inst *term = carried->term;
    Op op = carried->op;
    if ((op == OP_ADD && term->op == OP_NEG) || (op == OP_FADD && term->op == OP_FNEG))
        op = op == OP_ADD ? OP_SUB : OP_FSUB, term = arg(term, 0);
    Vectors terms = carried->op == OP_ADD ? partial_sums(widener, term) : lanes_of(widener, term, term->type);
    bool is_slow = ir_is_float(term->type) || op == OP_MUL;
    for (uint32_t i = 0; i < terms.count && !widener->has_failed; i++) {
        uint32_t number = is_slow ? widener->copy * terms.count + i : i % 2;
        Accumulator *sum = accumulator_for(stage, carried, number, bytes_of(terms.parts[i]));
        sum->value = combine_lanes(last_builder(widener), op, sum->type, sum->value, terms.parts[i]);
        widener->has_failed |= !sum->value;
    }
}

static Inst *fold_accumulators(const Stage *stage, Builder *builder, const Carried *carried) {
    InstVec values = {0};
    for_each(each, stage->accumulators)
        if (each->carried == carried) vec_push(stage->widener.plan->arena, &values, each->value);
    IrType type = carried->term->type;
    for (uint32_t i = 0; i + 1 < values.count; i += 2)
        vec_push(stage->widener.plan->arena, &values,
                 combine_lanes(builder, carried->op, type, values.items[i], values.items[i + 1]));
    Inst *all = vec_last(values);
    if (!is_wide_vector(all->type)) return all;
    Inst *high = slice_of(builder, all, NARROW_BYTES, NARROW_BYTES);
    return combine_lanes(builder, carried->op, type, slice_of(builder, all, 0, NARROW_BYTES), high);
}

// Halves the vector until one lane is left.
static Inst *finish_reduction(Builder *builder, const Carried *carried, Inst *vector) {
    IrType type = carried->term->type;
    Op op = carried->op;
    for (uint32_t bytes = NARROW_BYTES / 2; bytes >= ir_size(type); bytes /= 2)
        vector = combine_lanes(builder, op, type, vector, slice_of(builder, vector, bytes, bytes));
    Inst *result = extract_lane(builder, vector, type, 0);
    if (carried->keeps_choice) {
        Inst *has_chosen = build_binary(builder, OP_NE, result, identity_of(builder->fn, op, type));
        return build_select(builder, has_chosen, carried->choice ? carried->choice : result, carried->start);
    }
    if (!is_vector_op(op)) return build_binary(builder, op, result, carried->start);
    return build_select(builder, build_binary(builder, vector_ops[op].scalar, result, carried->start), result,
                        carried->start);
}

// ---- One stage

// Ends a loop, whose index runs from `first` to `end`. The body is built before the index is stepped.
static Inst *close_loop(Builder *builder, Block *header, Block *after, Inst *first, Inst *end, uint32_t step) {
    Inst *branch = build_branch(builder, end, header, after), *index = new_phi(builder->fn, header, IR_I64);
    builder->before = branch;
    Inst *next = build_immediate(builder, OP_ADD, index, step);
    set_arg(branch, 0, build_binary(builder, OP_NE, next, end));
    set_arg(index, 0, first);
    set_arg(index, 1, next);
    builder->before = next;
    return index;
}

static void end_with_jump(Builder *builder, Block *target) { builder->before = build_jump(builder, target); }

static void lay_out_stage(Stage *stage, Inst *end) {
    Widener *widener = &stage->widener;
    const Plan *plan = widener->plan;
    Function *fn = plan->fn;
    Builder *regions = widener->regions;
    Position position = plan->setup.builder.position;
    widener->launch.builder = builder_at_end(fn, stage->launch = new_block(fn), position);
    Region last = last_region(plan);
    for (Region region = 0; region <= last; region++) regions[region] = builder_at_end(fn, new_block(fn), position);
    stage->after = new_block(fn);
    end_with_jump(&widener->launch.builder, regions[0].block);
    for (LoopLevel level = 1; level <= plan->depth; level++) {
        end_with_jump(&regions[level - 1], regions[level].block);
        widener->indices[level] =
            close_loop(&regions[last - level], regions[level].block, regions[last - level + 1].block,
                       int_constant(fn, IR_I64, 0), plan->trips[level], 1);
        set_chance(regions[last - level].block, 0, 1 - 1 / MAX(expected_trips(plan->nest[level]), 8));
    }
    widener->indices[OWN_LOOP] = close_loop(&regions[last], regions[0].block, stage->after, widener->first, end,
                                            widener->shape.lanes * widener->shape.copies);
}

// A phi of the inner loop may ask for the lanes of another, so the list can grow meanwhile.
static void close_inner_phis(Widener *widener) {
    for (uint32_t k = 0; k < widener->inner_phis.count && !widener->has_failed; k++) {
        const Carried *carried = widener->inner_phis.items[k];
        Vectors phis = lanes_of(widener, carried->phi, carried->phi->type);
        Vectors next = lanes_of(widener, carried->next, phis.type);
        for (uint32_t i = 0; i < phis.count; i++) set_arg(phis.parts[i], 1, next.parts[i]);
    }
}

static Stage build_stage(Plan *plan, Shape shape, Inst *first, Inst *end) {
    Stage stage = {.widener = {.plan = plan, .shape = shape, .first = first}};
    Widener *widener = &stage.widener;
    lay_out_stage(&stage, end);
    if (shape.lanes == 1) jam_bodies(widener);
    for (; widener->copy < shape.copies; widener->copy++) {
        widen_stores(widener);
        for_each(carried, plan->carried)
            if (carried->term) accumulate(&stage, carried);
        close_inner_phis(widener);
    }
    if (widener->has_failed) return stage;
    for_each(each, stage.accumulators) set_arg(each->phi, 1, each->value);
    for (Region region = last_region(plan) + 1; region-- > 0;)
        for_each_inst_reverse(inst, widener->regions[region].block)
            if (!inst->use_count && !has_effect(inst)) remove_inst(inst);
    return stage;
}

// ---- Costs, in instructions of the simplest kind

enum {
    SHUFFLE_COST = 2,
    STORE_COST = 2,
    CROSSING_COST = 3, // between the two kinds of register
    BRANCH_COST = 3,
    DIVISION_COST = 7,
    MASKED_STORE_COST = 10,
    CALL_COST = 40,
    CYCLE_COST = 4, // no iteration is quicker than the operation that it hands on to the next
    INNER_TRIPS = 20
};

static float cost_of(const Inst *inst) {
    if (op_has(inst->op, IS_DIVISION)) return DIVISION_COST;
    switch (inst->op) {
    case OP_OFFSET:
    case OP_SEXT: return 0;
    case OP_SHL:
    case OP_MUL: return inst->type != IR_I64 || (arg(inst, 0)->op != OP_PHI && !is_extension(arg(inst, 0)));
    case OP_VECTOR: return ir_is_integer(arg(inst, 0)->type) && arg(inst, 0)->op != OP_LOAD;
    case OP_SCALAR: return ir_is_integer(inst->type) ? CROSSING_COST : 0;
    case OP_VZIP:
        return arg(inst, 1)->op == OP_VECTOR || arg(inst, 1)->op == OP_VZIP ? 1 : SHUFFLE_COST; // part of a gather
    case OP_VZIP_HIGH:
    case OP_VSHUFFLE:
    case OP_VPICK:
    case OP_VHALVES:
    case OP_VPERMUTE: return SHUFFLE_COST;
    case OP_ITOF:
    case OP_FTOI: return CROSSING_COST;
    case OP_STORE: return STORE_COST;
    case OP_BR: return BRANCH_COST;
    case OP_FDIV:
    case OP_FSQRT:
    case OP_VFDIV:
    case OP_VFSQRT: return DIVISION_COST;
    case OP_STORE_IF: return MASKED_STORE_COST;
    case OP_CALL: return CALL_COST;
    default: return (float)inst_cost(inst);
    }
}

// Without the loop's own step and test, which unrolling would thin out.
static float cost_of_block(const Block *block, bool is_latch) {
    float cost = is_latch ? -2 - BRANCH_COST : 0;
    for_each_inst(inst, block) cost += cost_of(inst);
    return MAX(cost, 1);
}

static float weight_of(const Plan *plan, LoopLevel level) { return level && level == plan->depth ? INNER_TRIPS : 1; }

float scalar_cost(const Plan *plan) {
    float cost = 0;
    for_each_pointer(block, plan->loop->blocks) {
        float share = block->frequency / MAX(block->loop->header->frequency, 1e-9F);
        cost += cost_of_block(block, block == latch_of(block->loop)) * MAX(share, 0.3F) *
                weight_of(plan, level_of(plan, block));
    }
    for_each(carried, plan->carried) {
        float wait = carried->step ? 0 : ir_is_float(carried->phi->type) ? 3 * CYCLE_COST : CYCLE_COST;
        cost = MAX(cost, wait * weight_of(plan, carried->level));
    }
    return cost;
}

static void empty_block(Block *block) {
    while (block->last) remove_inst(block->last);
}

void discard_blocks(Function *fn, uint32_t first) {
    while (fn->blocks.count > first) empty_block(vec_pop(&fn->blocks));
}

float cost_in_shape(Plan *plan, Shape shape) {
    uint32_t first_block = plan->fn->blocks.count;
    Stage stage = build_stage(plan, shape, int_constant(plan->fn, IR_I64, 0), plan->trips[OWN_LOOP]);
    float cost = stage.widener.has_failed ? INFINITY : 0;
    for (Region region = 0; region <= last_region(plan) && !stage.widener.has_failed; region++)
        cost += cost_of_block(stage.widener.regions[region].block, region >= plan->depth) *
                weight_of(plan, MIN(region, last_region(plan) - region));
    discard_blocks(plan->fn, first_block);
    return cost / (float)(shape.lanes * shape.copies);
}

// ---- All the stages

enum { FEWEST_TO_REDUCE = 8 };

// How far the stages have come.
typedef struct {
    Simplifier at;   // builds after the last of them
    Inst *done;      // the number of iterations
    Inst **gathered; // by carried value: a reduction's narrow vector, or null before the first stage
} Progress;

// A masked store is slow, and often has nothing to do.
static void skip_idle_stores(Function *fn, Block *block) {
    for_each_inst_reverse(store, block) {
        if (store->op != OP_STORE_IF) continue;
        Block *rest = split_block(fn, store->next), *storing = split_block(fn, store);
        Builder builder = builder_at_end(fn, block, store->position);
        build_branch(&builder, build_convert(&builder, OP_VSIGNS, IR_I32, arg(store, 1)), storing, rest);
        builder.block = storing;
        build_jump(&builder, rest);
    }
}

// A stage of half the span of the one before runs once at most.
static void add_stage(Plan *plan, Progress *progress, Shape shape, Inst *limit, uint32_t earlier_span, bool is_sure) {
    Function *fn = plan->fn;
    Builder *builder = &progress->at.builder;
    uint32_t span = shape.lanes * shape.copies;
    Inst *end = simplified_immediate(&progress->at, OP_AND, limit, -(int64_t)span);
    Inst *has_work =
        is_sure ? int_constant(fn, IR_I32, 1) : simplified_binary(&progress->at, OP_NE, end, progress->done);
    Stage stage = build_stage(plan, shape, progress->done, end);
    assert(!stage.widener.has_failed);
    Block *latch = last_builder(&stage.widener)->block, *join = new_block(fn);
    if (earlier_span == 2 * span) set_arg(latch->last, 0, int_constant(fn, IR_I32, 0));
    set_chance(latch, 0, earlier_span ? 0.5F : 1 - 1 / MAX(expected_trips(plan->loop), 8));
    if (earlier_span || shape.copies > 1) latch->last->source.expected = -1;
    for (Region region = 0; region <= last_region(plan); region++)
        skip_idle_stores(fn, stage.widener.regions[region].block);
    build_branch(builder, has_work, stage.launch, join);
    set_chance(builder->block, 0, earlier_span ? 0.5F : 0.9F);
    builder->block = stage.after;
    builder->before = build_jump(builder, join);
    for (uint32_t i = 0; i < plan->carried.count; i++) {
        const Carried *carried = &plan->carried.items[i];
        if (!carried->term) continue;
        Inst *earlier = progress->gathered[i], *now = fold_accumulators(&stage, builder, carried);
        Inst *phi = progress->gathered[i] = new_phi(fn, join, IR_V128);
        set_arg(phi, 0, earlier ? earlier : identity_lanes(builder, carried, NARROW_BYTES));
        set_arg(phi, 1, earlier ? combine_lanes(builder, carried->op, carried->term->type, earlier, now) : now);
    }
    *builder = builder_at_end(fn, join, builder->position);
    progress->done = end;
}

Inst *stepped_value(Simplifier *at, const Carried *carried, Inst *start, Inst *iterations) {
    Inst *step = simplified_resize(at, start->type, carried->step, false);
    Inst *distance = simplified_binary(at, OP_MUL, simplified_resize(at, start->type, iterations, false), step);
    return simplified_binary(at, carried->next->op == OP_OFFSET ? OP_OFFSET : OP_ADD, start, distance);
}

// The value that a phi of the old loop has once the stages are done.
static Inst *resumed_value(Progress *progress, const Carried *carried, Inst *gathered) {
    if (carried->term) return finish_reduction(&progress->at.builder, carried, gathered);
    return stepped_value(&progress->at, carried, carried->start, progress->done);
}

static Inst *final_value(Plan *plan, Progress *progress, Inst *value, Inst *const *resumed) {
    if (carrier_of_next(plan, value)) return resumed[carrier_of_next(plan, value) - plan->carried.items];
    if (is_fixed(plan, value)) return value;
    Progression progression;
    find_progression(plan, value, &progression);
    Inst *last =
        progression_at(&progress->at, progression, simplified_immediate(&progress->at, OP_ADD, progress->done, -1));
    return simplified_resize(&progress->at, value->type, last, false);
}

// The uses are mostly just after the loop, so the search starts there and ends with the last of them.
static void redirect_later_uses(const Plan *plan, const Block *exit, const Map *phis) {
    BlockVec blocks = plan->fn->blocks;
    uint32_t left = 0;
    for_each(result, plan->results) left += result->original->use_count - 1; // but for that of its phi
    for_each_inst_in_loop(inst, plan->loop)
        for (uint32_t i = 0; i < inst->arg_count; i++) // the header's phis still lack an operand
            left -= inst->args[i] && map_get(phis, arg(inst, i)->id);
    for (uint32_t step = 0; left && step < blocks.count; step++) {
        const Block *block = blocks.items[(plan->loop->header->id + step) % blocks.count];
        if (block == exit || loop_contains(plan->loop, block)) continue;
        for_each_inst(inst, block) {
            for (uint32_t i = 0; i < inst->arg_count; i++) {
                Inst *phi = (Inst *)(uintptr_t)map_get(phis, arg(inst, i)->id);
                if (phi) set_arg(inst, i, phi), left--;
            }
        }
    }
}

// Later code takes each of the loop's results from a phi, whichever way it has come.
static void add_way_out(Plan *plan, Progress *progress, Inst *const *resumed, uint32_t round) {
    Function *fn = plan->fn;
    Builder *builder = &progress->at.builder;
    Block *exit = split_edge(fn, latch_of(plan->loop), !round);
    InstVec finals = {0};
    for_each(result, plan->results) vec_push(plan->arena, &finals, final_value(plan, progress, result->copy, resumed));
    build_branch(builder, simplified_binary(&progress->at, OP_NE, progress->done, plan->trips[OWN_LOOP]),
                 plan->loop->header, exit);
    Map phis = {0};
    for (uint32_t i = 0; i < finals.count; i++) {
        Inst *original = plan->results.items[i].original, *phi = new_phi(fn, exit, original->type);
        set_arg(phi, 0, original);
        set_arg(phi, 1, finals.items[i]);
        map_put(plan->arena, &phis, original->id, (uintptr_t)phi);
    }
    redirect_later_uses(plan, exit, &phis);
}

static void connect(Plan *plan, Progress *progress, uint32_t last_span) {
    Function *fn = plan->fn;
    Block *header = plan->loop->header, *preheader = preheader_of(plan->loop), *latch = latch_of(plan->loop);
    Builder *builder = &progress->at.builder;
    uint32_t round = succ(latch, 1) == header;
    Inst **resumed = arena_array(plan->arena, Inst *, plan->carried.count);
    for (uint32_t i = 0; i < plan->carried.count; i++)
        if (plan->carried.items[i].level == OWN_LOOP)
            resumed[i] = resumed_value(progress, &plan->carried.items[i], progress->gathered[i]);
    for_each(store, plan->accesses) {
        const Carried *carried = store->kind == ACCESS_DEFERRED ? carrier_of_next(plan, arg(store->inst, 1)) : NULL;
        if (!carried) continue;
        Inst *address = progression_at(&progress->at, store->address, progress->done);
        build_store(builder, address, resumed[carried - plan->carried.items], store->inst->tag);
    }
    if (plan->leaves_an_iteration)
        build_jump(builder, header);
    else
        add_way_out(plan, progress, resumed, round);
    for_each_phi(phi, header) {
        const Carried *carried = carried_by(plan, phi); // or else it has turned out to be invariant
        set_arg(phi, header->preds.count - 1,
                carried ? resumed[carried - plan->carried.items] : arg(phi, entry_index(plan->loop)));
    }
    Builder other = builder_at_end(fn, plan->fallback, builder->position);
    build_jump(&other, split_block(fn, preheader->last));
    other.block = preheader;
    build_jump(&other, plan->entry);
    set_chance(latch, round, 1 - 2 / (float)(MIN(last_span, 6) + 1));
    latch->last->source.expected = round ? 1 : -1;
}

void carry_out_plan(Plan *plan, const Shape *shapes, uint32_t count) {
    uint32_t last_span = shapes[count - 1].lanes * shapes[count - 1].copies;
    uint32_t fewest = last_span;
    for_each(carried, plan->carried) // combining the lanes takes as long as a few iterations do
        if (carried->term && plan->trips[OWN_LOOP]->op != OP_CONST) fewest = MAX(fewest, FEWEST_TO_REDUCE);
    assume(plan, simplified_immediate(&plan->setup, OP_UGE, plan->trips[OWN_LOOP], fewest + plan->leaves_an_iteration));
    test_premises(plan);
    test_overlaps(plan, shapes[0].lanes);
    if (plan->has_failed) return;
    Inst *limit = simplified_immediate(&plan->setup, OP_ADD, plan->trips[OWN_LOOP], -plan->leaves_an_iteration);
    Progress progress = {plan->setup, int_constant(plan->fn, IR_I64, 0),
                         arena_array(plan->arena, Inst *, plan->carried.count)};
    for (uint32_t i = 0; i < count; i++)
        add_stage(plan, &progress, shapes[i], limit, i ? shapes[i - 1].lanes * shapes[i - 1].copies : 0, count == 1);
    connect(plan, &progress, last_span);
    for (Region region = 0; region <= last_region(plan); region++) empty_block(plan->body[region]);
}
