// Loop vectorization, for counted loops of one block that sweep upward through arrays:
//
//     for (i = 0; i < n; i++)         for (i = 0; i + 4 <= n; i += 4)
//         a[i] += k * b[i];     =>        a[i..i+3] += k * b[i..i+3];      then the old loop, for the rest
//
// In IR, `sum += a[i]` on ints becomes
//
//     %sum  = phi i32 [5], [%next]          %sums  = phi v128 [0], [%nexts]
//     %a    = load i32 %p           =>      %as    = load v128 %p
//     %next = add i32 %sum, %a              %nexts = vadd i32x4 %sums, %as       and after the loop, 5 + the four lanes
//
// Integer sums, masks, minima and maxima are kept in each lane like that. Floating sums are not, since their order
// matters. The old loop stays, for the iterations that do not fill a vector and for arrays that overlap:
//
//     preheader: is there a vector's worth? --no--.
//         |                                       |
//     checks: are the arrays apart? ---------no---+
//         |                                       |
//     launch                                   fallback
//         |                                       |
//     body: `lanes` iterations at once <-.        |
//         |------------------------------'        |
//     after: combines the lanes.                  v
//         | Are iterations left? ---yes---> the old loop <-.
//         |                                       |--------'
//         '---------------no------------------> exit
//
// The body is built first, unconnected, and only then is it known whether the target can do it and whether it pays. If
// not, it is left for the clean-up, and half as many lanes are tried.
#include "passes/vectors/vectorize.h"

// Limits on the work for one loop.
enum { LARGEST_BODY = 100, MOST_ACCESSES = 16, MOST_REDUCTIONS = 4, MOST_CHECKS = 8 };
enum { LONGEST_SUM = 4, MOST_COUNTED_TRIPS = 64 };

// A load or a store. `start` is its address in the first iteration.
typedef struct {
    Inst *inst, *start;
    IrType type;
    bool is_fixed; // a load from one address
} Access;

// A phi that gathers a result, with its value after an iteration and its twin in the vector loop.
// `op` folds the lanes together; for a minimum or a maximum it is the comparison that picks the one to keep.
typedef struct {
    Inst *phi, *next, *vector;
    Op op;
} Reduction;

// What is known of a loop, and of the vector loop that is being built for it.
typedef struct {
    Widener widener;
    Counter counter;
    Vec(Access) accesses;
    Vec(Reduction) reductions;
    Inst *trips, *grouped; // i64: all the iterations, and those that the vector loop does
    Inst *is_safe;         // whether no arrays overlap
} VectorLoop;

// ---- What qualifies

static uint32_t uses_in(const Block *block, const Inst *value) {
    uint32_t uses = 0;
    for_each_inst(inst, block)
        for_each_arg(operand, inst) uses += operand == value;
    return uses;
}

// Whether the value is the phi with some terms added, by a chain that nothing else in the loop looks at.
static bool accumulates(const Inst *value, const Inst *phi, Op op, unsigned depth) {
    if (value->block != phi->block || uses_in(phi->block, value) != 1) return false;
    if (value == phi) return true;
    if (!depth || (value->op != op && !(op == OP_ADD && value->op == OP_SUB))) return false;
    return accumulates(arg(value, 0), phi, op, depth - 1) ||
           (value->op == op && accumulates(arg(value, 1), phi, op, depth - 1));
}

static bool find_reduction(const Loop *loop, Inst *phi, Reduction *reduction) {
    Inst *next = arg(phi, !entry_index(loop));
    *reduction = (Reduction){phi, next, NULL, next->op == OP_SUB ? OP_ADD : next->op};
    if (!ir_is_integer(phi->type)) return false;
    if (next->op != OP_SELECT)
        return (reduction->op == OP_ADD || op_has(next->op, IS_LOGIC)) &&
               accumulates(next, phi, reduction->op, LONGEST_SUM);
    const Inst *test = arg(next, 0), *kept = arg(next, 1), *other = arg(next, 2);
    if (!is_int_ordering(test->op) || (kept != phi && other != phi) || kept == other) return false;
    reduction->op = arg(test, 0) == kept ? test->op : swapped_compare(test->op);
    bool compares_the_two =
        (arg(test, 0) == kept && arg(test, 1) == other) || (arg(test, 1) == kept && arg(test, 0) == other);
    return compares_the_two && uses_in(phi->block, phi) == 2 && uses_in(phi->block, next) == 1 &&
           uses_in(phi->block, test) == 1;
}

static bool add_access(VectorLoop *vectors, Inst *inst) {
    if (vectors->accesses.count == MOST_ACCESSES || inst->flags & INST_VOLATILE) return false;
    IrType type = accessed_type(inst);
    int64_t step = constant_step(vectors->widener.loop, arg(inst, 0));
    vec_push(vectors->widener.arena, &vectors->accesses, (Access){inst, NULL, type, step == 0});
    return step == ir_size(type) || (step == 0 && inst->op == OP_LOAD);
}

// Sets `lanes` to the most that the accesses allow.
static bool survey(VectorLoop *vectors) {
    const Loop *loop = vectors->widener.loop;
    uint32_t size = 0, widest = 0;
    Induction induction;
    for_each_inst(inst, loop->header) {
        if (++size > LARGEST_BODY) return false;
        if (accessed_type(inst) ? !add_access(vectors, inst)
                                : inst->op != OP_PHI && inst->op != OP_BR && !is_total(inst))
            return false;
    }
    for_each_phi(phi, loop->header) {
        if (find_induction(loop, phi, &induction)) continue;
        Reduction reduction;
        if (vectors->reductions.count == MOST_REDUCTIONS || !find_reduction(loop, phi, &reduction)) return false;
        vec_push(vectors->widener.arena, &vectors->reductions, reduction);
    }
    bool has_result = vectors->reductions.count;
    for_each(access, vectors->accesses) {
        has_result |= access->inst->op == OP_STORE;
        widest = MAX(widest, ir_size(access->type));
    }
    vectors->widener.lanes = VECTOR_BYTES / MAX(widest, 1);
    return has_result && vectors->widener.lanes > 1;
}

// ---- Overlap

static Inst *bytes_swept(VectorLoop *vectors, const Access *access) {
    Simplifier *before = &vectors->widener.before;
    Inst *elements = access->is_fixed ? constant_like(before, vectors->trips, 1) : vectors->trips;
    return simplified_immediate(before, OP_MUL, elements, ir_size(access->type));
}

// A test, before the loop, that two accesses can be vectorized. The vector loop does the earlier one for several
// iterations before it does the later one for any. That is wrong for `a[i+1] = a[i]`, where the later access runs ahead
// by less than a vector, but right for `a[i] = a[i+1]`. With unequal strides, the two arrays must be wholly apart.
static Inst *are_independent(VectorLoop *vectors, const Access *earlier, const Access *later) {
    Simplifier *before = &vectors->widener.before;
    Inst *distance = simplified_binary(before, OP_SUB, later->start, earlier->start);
    if (!earlier->is_fixed && !later->is_fixed && ir_size(earlier->type) == ir_size(later->type)) {
        // A load from just behind a recent store would have to wait for it, so a few vectors' distance is asked.
        int64_t reach = (int64_t)ir_size(later->type) * vectors->widener.lanes * (earlier->inst->op == OP_LOAD ? 4 : 1);
        return simplified_immediate(before, OP_UGE, simplified_immediate(before, OP_ADD, distance, -1), reach - 1);
    }
    Inst *earlier_bytes = bytes_swept(vectors, earlier), *later_bytes = bytes_swept(vectors, later);
    Inst *is_after = simplified_binary(before, OP_UGE, distance, earlier_bytes);
    Inst *is_before =
        simplified_binary(before, OP_UGE, simplified_unary(before, OP_NEG, IR_I64, distance), later_bytes);
    return simplified_binary(before, OP_AND, is_after, is_before);
}

static bool check_overlaps(VectorLoop *vectors, const AliasInfo *aliases) {
    Simplifier *before = &vectors->widener.before;
    uint32_t checks = 0;
    for_each(later, vectors->accesses) {
        later->start = build_affine(before, vectors->widener.loop, arg(later->inst, 0)).start;
        for (const Access *earlier = vectors->accesses.items; earlier < later; earlier++) {
            if (earlier->inst->op == OP_LOAD && later->inst->op == OP_LOAD) continue;
            if (arg(earlier->inst, 0) == arg(later->inst, 0) ||
                !may_ever_alias(aliases, earlier->inst, later->inst, earlier->inst->op == OP_LOAD))
                continue;
            Inst *is_safe = are_independent(vectors, earlier, later);
            checks += is_safe->op != OP_CONST;
            vectors->is_safe = simplified_binary(before, OP_AND, vectors->is_safe, is_safe);
        }
    }
    return checks <= MOST_CHECKS && !is_constant(vectors->is_safe, 0);
}

// ---- The vector loop

// Part of a vector moves as a float, which shares its register, or as a short integer.
static IrType part_type(unsigned bytes) {
    return bytes == VECTOR_BYTES ? IR_V128 : bytes == 8 ? IR_F64 : bytes == 4 ? IR_F32 : IR_I16;
}

static void widen_access(Widener *widener, const Access *access, Inst *index) {
    Builder *body = &widener->body;
    Inst *inst = access->inst;
    body->position = inst->position;
    if (access->is_fixed) {
        record_vector(widener, inst, access->type,
                      splat(body, build_load(body, access->type, access->start, inst->tag)));
        return;
    }
    IrType part = part_type(ir_size(access->type) * widener->lanes), lane = part == IR_I16 ? IR_I32 : part;
    Inst *bytes =
        access->type == IR_I8 ? index : build_immediate(body, OP_SHL, index, floor_log2(ir_size(access->type)));
    Inst *address = build_binary(body, OP_OFFSET, access->start, bytes);
    if (inst->op == OP_LOAD) {
        Inst *value = build_resize(body, lane, build_load(body, part, address, inst->tag), false);
        record_vector(widener, inst, access->type,
                      part == IR_V128 ? value : build_convert(body, OP_VECTOR, IR_V128, value));
    } else {
        Inst *value = lanes_of(widener, arg(inst, 1), access->type);
        if (part != IR_V128) value = build_resize(body, part, build_convert(body, OP_SCALAR, lane, value), false);
        build_store(body, address, value, inst->tag);
    }
}

// A starting value in every lane would count several times in a sum, so it is added at the end instead.
static bool starts_from_zero(const Reduction *reduction) { return reduction->op == OP_ADD || reduction->op == OP_XOR; }

// Rebuilds the chain that `accumulates` found.
static Inst *add_terms(Widener *widener, const Reduction *reduction, const Inst *sum) {
    if (sum == reduction->phi) return reduction->vector;
    uint32_t side = !accumulates(arg(sum, 0), reduction->phi, OP_ADD, LONGEST_SUM);
    Inst *so_far = add_terms(widener, reduction, arg(sum, side));
    return combine_lanes(&widener->body, sum->op, sum->type, so_far, partial_sums(widener, arg(sum, !side)));
}

// Builds the vector loop in a block that nothing leads to yet, but `launch`. Returns whether it is worth having.
static bool build_body(VectorLoop *vectors, Block *launch, Block *after) {
    Widener *widener = &vectors->widener;
    Function *fn = widener->before.builder.fn;
    const Block *scalar = widener->loop->header;
    Builder builder = builder_at_end(fn, launch, scalar->last->position);
    Block *body = new_block(fn);
    build_jump(&builder, body);
    builder.block = body;
    Inst *branch = build_branch(&builder, int_constant(fn, IR_I32, 0), body, after), *index = new_phi(fn, body, IR_I64);
    widener->body = builder_before(fn, branch);
    Inst *next = build_immediate(&widener->body, OP_ADD, index, widener->lanes);
    set_arg(index, 0, int_constant(fn, IR_I64, 0));
    set_arg(index, 1, next);
    set_arg(branch, 0, build_binary(&widener->body, OP_NE, next, vectors->grouped));
    widener->body.before = next;

    for_each(each, vectors->reductions) {
        Inst *start = arg(each->phi, entry_index(widener->loop));
        each->vector = new_phi(fn, body, IR_V128);
        set_arg(each->vector, 0,
                starts_from_zero(each) ? bits_constant(fn, IR_V128, 0, 0) : splat(&widener->before.builder, start));
        if (each->op != OP_ADD && ir_size(each->phi->type) * widener->lanes > VECTOR_BYTES) widener->has_failed = true;
        record_vector(widener, each->phi, each->phi->type, each->vector);
    }
    for_each(access, vectors->accesses) widen_access(widener, access, index);
    for_each(each, vectors->reductions)
        set_arg(each->vector, 1,
                each->op == OP_ADD ? add_terms(widener, each, each->next)
                                   : lanes_of(widener, each->next, each->next->type));
    float rounds = MAX(expected_trips(widener->loop), 4.0F * (float)widener->lanes);
    set_chance(body, 0, 1 - 1 / rounds);
    return !widener->has_failed && 4 * block_cost(body) <= 3 * widener->lanes * block_cost(scalar);
}

// Halves the vector until one lane is left.
static Inst *finish_reduction(VectorLoop *vectors, Builder *builder, const Reduction *reduction) {
    IrType type = reduction->phi->type;
    Inst *vector = arg(reduction->vector, 1);
    for (unsigned bytes = MIN(vectors->widener.lanes * ir_size(type), VECTOR_BYTES) / 2; bytes >= ir_size(type);
         bytes /= 2) {
        Inst *upper = build_lanes_by(builder, OP_VSLIDE, IR_I8, vector, bytes);
        vector = is_compare(reduction->op)
                     ? select_lanes(builder, (LaneTest){reduction->op, type, vector, upper}, type, vector, upper)
                     : combine_lanes(builder, reduction->op, type, vector, upper);
    }
    Inst *result =
        build_resize(builder, type, build_convert(builder, OP_SCALAR, ir_at_least(type, IR_I32), vector), false);
    return starts_from_zero(reduction)
               ? build_binary(builder, reduction->op, result, arg(reduction->phi, entry_index(vectors->widener.loop)))
               : result;
}

// The value that a phi of the old loop has once the vector loop is done.
static Inst *resumed_value(VectorLoop *vectors, Builder *builder, Inst *phi) {
    for_each(each, vectors->reductions)
        if (each->phi == phi) return finish_reduction(vectors, builder, each);
    Induction induction;
    find_induction(vectors->widener.loop, phi, &induction);
    return value_after(&(Simplifier){*builder, 0}, &induction, vectors->grouped);
}

// The preheader chooses between the two loops, and the vector loop leads into the old one, or past it if nothing is
// left.
static void connect(VectorLoop *vectors, Block *launch, Block *after, bool may_finish) {
    const Loop *loop = vectors->widener.loop;
    Function *fn = vectors->widener.body.fn;
    Block *header = loop->header, *preheader = preheader_of(loop);
    Builder builder = builder_at_end(fn, after, header->last->position);
    InstVec resumed = {0};
    for_each_phi(phi, header) vec_push(vectors->widener.arena, &resumed, resumed_value(vectors, &builder, phi));
    if (may_finish) {
        Edge exit = header->succs.items[!vectors->counter.round];
        build_branch(&builder, build_binary(&builder, OP_NE, vectors->grouped, vectors->trips), header, exit.block);
        for_each_phi(phi, exit.block) set_arg(phi, after->succs.items[1].index, arg(phi, exit.index));
    } else {
        build_jump(&builder, header);
    }
    Inst **value = resumed.items;
    for_each_phi(phi, header) set_arg(phi, after->succs.items[0].index, *value++);

    builder = builder_before(fn, preheader->last);
    Inst *is_worthwhile = build_immediate(&builder, OP_NE, vectors->grouped, 0);
    Block *checks = split_block(fn, preheader->last), *fallback = split_block(fn, checks->last);
    builder = builder_at_end(fn, preheader, builder.position);
    build_branch(&builder, is_worthwhile, checks, fallback);
    builder.block = checks;
    build_branch(&builder, vectors->is_safe, launch, fallback);
    set_chance(preheader, 0, 0.9F);
    set_chance(checks, 0, 0.95F);
    set_chance(header, vectors->counter.round, 1 - 2 / (float)(MIN(vectors->widener.lanes, 6) + 1));
}

// When the vector loop does every iteration, it takes the old loop's place.
static void replace_loop(VectorLoop *vectors, Block *launch, Block *after) {
    Function *fn = vectors->widener.body.fn;
    Block *header = vectors->widener.loop->header, *preheader = preheader_of(vectors->widener.loop);
    Builder builder = builder_at_end(fn, after, header->last->position);
    for_each(each, vectors->reductions) replace_inst(each->next, finish_reduction(vectors, &builder, each));
    Edge exit = header->succs.items[!vectors->counter.round];
    build_jump(&builder, exit.block);
    for_each_phi(phi, exit.block) set_arg(phi, after->succs.items[0].index, arg(phi, exit.index));
    redirect_edge(fn, preheader, 0, launch);
}

static bool try_lanes(Function *fn, VectorLoop vectors, const AliasInfo *aliases) {
    const Loop *loop = vectors.widener.loop;
    uint32_t lanes = vectors.widener.lanes, known_trips = constant_trip_count(&vectors.counter, MOST_COUNTED_TRIPS);
    uint32_t outside = uses_outside(loop->header), of_results = 0;
    for_each(each, vectors.reductions) of_results += each->next->use_count - 1;
    if (known_trips && known_trips < lanes) return false;

    Simplifier *before = &vectors.widener.before;
    before->builder = builder_before(fn, preheader_of(loop)->last);
    vectors.trips =
        known_trips ? int_constant(fn, IR_I64, known_trips) : build_wide_trip_count(before, &vectors.counter);
    vectors.is_safe = int_constant(fn, IR_I32, 1);
    if (!check_overlaps(&vectors, aliases)) return false;
    bool is_whole = vectors.trips->op == OP_CONST && vectors.trips->integer % lanes == 0 &&
                    is_constant(vectors.is_safe, 1) && outside == of_results;
    // Otherwise, if later code uses the loop's values, the old loop is left an iteration in which to compute them.
    bool may_finish = is_whole || !outside;
    if (known_trips && known_trips < 2 * lanes && (!may_finish || known_trips % lanes)) return false;
    vectors.grouped = simplified_immediate(
        before, OP_AND, simplified_immediate(before, OP_ADD, vectors.trips, -!may_finish), -(int64_t)lanes);
    Block *launch = new_block(fn), *after = new_block(fn);
    if (!build_body(&vectors, launch, after)) {
        build_inst(&(Builder){.fn = fn, .block = after}, OP_UNREACHABLE, IR_VOID, 0, NULL);
        return false;
    }
    if (is_whole)
        replace_loop(&vectors, launch, after);
    else
        connect(&vectors, launch, after, may_finish);
    return true;
}

// Returns whether it has built anything, even if only for a try that failed.
static bool vectorize(Function *fn, const Loop *loop, PassContext *context) {
    VectorLoop vectors = {.widener = {.loop = loop, .arena = &context->scratch}};
    if (loop->blocks.count > 1 || expected_trips(loop) < 3 || preheader_of(loop)->frequency < COLD_RUNS_PER_CALL)
        return false;
    if (!find_counter(loop, &vectors.counter) || !counts_exactly(&vectors.counter) || !survey(&vectors)) return false;
    while (vectors.widener.lanes > 1 && !try_lanes(fn, vectors, aliases_of(fn, context))) vectors.widener.lanes /= 2;
    return true;
}

bool vectorize_loops(Function *fn, PassContext *context) {
    bool changed = false;
    for_each(loop, fn->loops) changed |= vectorize(fn, *loop, context);
    return changed;
}
