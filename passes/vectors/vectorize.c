// Loop vectorization, for counted loops of one block that sweep upward through arrays:
//
//     for (i = 0; i < n; i++)         for (i = 0; i + 4 <= n; i += 4)
//         a[i] += k * b[i];     =>        a[i..i+3] += k * b[i..i+3];      then the old loop, for the rest
//
// Integer sums, masks, minima and maxima are kept in each lane and combined at the end. Floating sums are not,
// since their order matters. Where two arrays might overlap, a test before the loop falls back to the old one.
#include "passes/vectors/vectorize.h"

#include "ir/alias.h"

enum {
    LARGEST_BODY = 100,
    MOST_ACCESSES = 16,
    MOST_REDUCTIONS = 4,
    MOST_CHECKS = 8,
    LONGEST_SUM = 4,
    MOST_COUNTED_TRIPS = 64
};

typedef struct {
    Inst *inst, *start;
    IrType type;
    bool is_fixed; // a load from one address
} Access;

// `op` folds the lanes together; for a minimum or a maximum it is the comparison that picks the one to keep.
typedef struct {
    Inst *phi, *next, *vector;
    Op op;
} Reduction;

typedef struct {
    Widener widener;
    Counter counter;
    Access accesses[MOST_ACCESSES];
    Reduction reductions[MOST_REDUCTIONS];
    uint32_t access_count, reduction_count;
    Inst *trips, *grouped; // i64: all the iterations, and those that the vector loop does
    Inst *is_safe;
} Plan;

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
        return (reduction->op == OP_ADD || (next->op >= OP_AND && next->op <= OP_XOR)) &&
               accumulates(next, phi, reduction->op, LONGEST_SUM);
    const Inst *test = arg(next, 0), *kept = arg(next, 1), *other = arg(next, 2);
    if (test->op < OP_LT || test->op > OP_ULE || (kept != phi && other != phi) || kept == other) return false;
    reduction->op = arg(test, 0) == kept ? test->op : swapped_compare(test->op);
    bool compares_the_two =
        (arg(test, 0) == kept && arg(test, 1) == other) || (arg(test, 1) == kept && arg(test, 0) == other);
    return compares_the_two && uses_in(phi->block, phi) == 2 && uses_in(phi->block, next) == 1 &&
           uses_in(phi->block, test) == 1;
}

static bool add_access(Plan *plan, Inst *inst) {
    const Loop *loop = plan->widener.loop;
    IrType type = inst->op == OP_LOAD ? inst->type : arg(inst, 1)->type;
    if (plan->access_count == MOST_ACCESSES || inst->flags & INST_VOLATILE || !is_affine(loop, arg(inst, 0)))
        return false;
    int64_t step = constant_step(loop, arg(inst, 0));
    plan->accesses[plan->access_count++] = (Access){inst, NULL, type, step == 0};
    return step == ir_size(type) || (step == 0 && inst->op == OP_LOAD);
}

// Sets `lanes` to the most that the accesses allow.
static bool survey(Plan *plan) {
    const Loop *loop = plan->widener.loop;
    uint32_t size = 0, widest = 0;
    Induction induction;
    for_each_inst(inst, loop->header) {
        if (++size > LARGEST_BODY) return false;
        if (inst->op == OP_LOAD || inst->op == OP_STORE ? !add_access(plan, inst)
                                                        : inst->op != OP_PHI && inst->op != OP_BR && !is_total(inst))
            return false;
    }
    for_each_phi(phi, loop->header) {
        if (find_induction(loop, phi, &induction)) continue;
        if (plan->reduction_count == MOST_REDUCTIONS ||
            !find_reduction(loop, phi, &plan->reductions[plan->reduction_count]))
            return false;
        plan->reduction_count++;
    }
    bool has_result = plan->reduction_count;
    for (const Access *access = plan->accesses; access < plan->accesses + plan->access_count; access++) {
        has_result |= access->inst->op == OP_STORE;
        widest = MAX(widest, ir_size(access->type));
    }
    plan->widener.lanes = VECTOR_BYTES / MAX(widest, 1);
    return has_result && plan->widener.lanes > 1;
}

// ---- Overlap

// A vector does the earlier access for all its iterations before the later one for any. With equal strides that is
// wrong only if the later one runs ahead by less than a vector. Otherwise the two must be wholly apart.
static Inst *are_independent(Plan *plan, const Access *earlier, const Access *later) {
    Simplifier *before = &plan->widener.before;
    Inst *distance = simplified_binary(before, OP_SUB, later->start, earlier->start);
    if (!earlier->is_fixed && !later->is_fixed && ir_size(earlier->type) == ir_size(later->type)) {
        // A load from just behind a recent store would have to wait for it, so a few vectors' distance is asked.
        int64_t reach = (int64_t)ir_size(later->type) * plan->widener.lanes * (earlier->inst->op == OP_LOAD ? 4 : 1);
        return simplified_immediate(before, OP_UGE, simplified_immediate(before, OP_ADD, distance, -1), reach - 1);
    }
    Inst *one = constant_like(before, distance, 1);
    Inst *first_length =
        simplified_immediate(before, OP_MUL, earlier->is_fixed ? one : plan->trips, ir_size(earlier->type));
    Inst *second_length =
        simplified_immediate(before, OP_MUL, later->is_fixed ? one : plan->trips, ir_size(later->type));
    Inst *is_after = simplified_binary(before, OP_UGE, distance, first_length);
    return simplified_binary(
        before, OP_AND, is_after,
        simplified_binary(before, OP_UGE, simplified_unary(before, OP_NEG, IR_I64, distance), second_length));
}

static bool check_overlaps(Plan *plan, const AliasInfo *aliases) {
    Simplifier *before = &plan->widener.before;
    uint32_t checks = 0;
    for (Access *later = plan->accesses; later < plan->accesses + plan->access_count; later++) {
        later->start = build_affine(before, plan->widener.loop, arg(later->inst, 0)).start;
        for (const Access *earlier = plan->accesses; earlier < later; earlier++) {
            if (earlier->inst->op == OP_LOAD && later->inst->op == OP_LOAD) continue;
            if (arg(earlier->inst, 0) == arg(later->inst, 0) ||
                !may_ever_alias(aliases, earlier->inst, later->inst, earlier->inst->op == OP_LOAD))
                continue;
            Inst *is_safe = are_independent(plan, earlier, later);
            checks += is_safe->op != OP_CONST;
            plan->is_safe = simplified_binary(before, OP_AND, plan->is_safe, is_safe);
        }
    }
    return checks <= MOST_CHECKS && !is_constant(plan->is_safe, 0);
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

static Inst *add_terms(Widener *widener, const Reduction *reduction, const Inst *sum) {
    if (sum == reduction->phi) return reduction->vector;
    uint32_t side = !accumulates(arg(sum, 0), reduction->phi, OP_ADD, LONGEST_SUM);
    Inst *so_far = add_terms(widener, reduction, arg(sum, side));
    return combine_lanes(widener, &widener->body, sum->op, sum->type, so_far, partial_sums(widener, arg(sum, !side)));
}

// Builds the vector loop in a block that nothing leads to yet, but `launch`. Returns whether it is worth having.
static bool build_body(Plan *plan, Block *launch, Block *after) {
    Widener *widener = &plan->widener;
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
    set_arg(branch, 0, build_binary(&widener->body, OP_NE, next, plan->grouped));
    widener->body.before = next;

    for (Reduction *each = plan->reductions; each < plan->reductions + plan->reduction_count; each++) {
        Inst *start = arg(each->phi, entry_index(widener->loop));
        bool counts_once = each->op == OP_ADD || each->op == OP_XOR;
        each->vector = new_phi(fn, body, IR_V128);
        set_arg(each->vector, 0,
                counts_once ? bits_constant(fn, IR_V128, 0, 0) : splat(&widener->before.builder, start));
        if (each->op != OP_ADD && ir_size(each->phi->type) * widener->lanes > VECTOR_BYTES) fail_to_widen(widener);
        record_vector(widener, each->phi, each->phi->type, each->vector);
    }
    for (uint32_t i = 0; i < plan->access_count; i++) widen_access(widener, &plan->accesses[i], index);
    for (Reduction *each = plan->reductions; each < plan->reductions + plan->reduction_count; each++)
        set_arg(each->vector, 1,
                each->op == OP_ADD ? add_terms(widener, each, each->next)
                                   : lanes_of(widener, each->next, each->next->type));
    float rounds = MAX(expected_trips(widener->loop), 4.0F * (float)widener->lanes);
    set_chance(body, 0, 1 - 1 / rounds);
    return !widener->has_failed && 4 * block_cost(body) <= 3 * widener->lanes * block_cost(scalar);
}

// Halves the vector until one lane is left.
static Inst *finish_reduction(Plan *plan, Builder *builder, const Reduction *reduction) {
    IrType type = reduction->phi->type;
    Inst *vector = arg(reduction->vector, 1);
    for (unsigned bytes = MIN(plan->widener.lanes * ir_size(type), VECTOR_BYTES) / 2; bytes >= ir_size(type);
         bytes /= 2) {
        Inst *upper = build_vector_by(builder, OP_VSLIDE, vector, bytes);
        vector = is_compare(reduction->op)
                     ? select_lanes(&plan->widener, builder, (LaneTest){reduction->op, type, vector, upper}, type,
                                    vector, upper)
                     : combine_lanes(&plan->widener, builder, reduction->op, type, vector, upper);
    }
    Inst *result = build_resize(builder, type, build_convert(builder, OP_SCALAR, MAX(type, IR_I32), vector), false);
    bool counts_once = reduction->op == OP_ADD || reduction->op == OP_XOR;
    return counts_once
               ? build_binary(builder, reduction->op, result, arg(reduction->phi, entry_index(plan->widener.loop)))
               : result;
}

// The value that a phi of the old loop has once the vector loop is done.
static Inst *resumed_value(Plan *plan, Builder *builder, Inst *phi) {
    for (const Reduction *each = plan->reductions; each < plan->reductions + plan->reduction_count; each++)
        if (each->phi == phi) return finish_reduction(plan, builder, each);
    Induction induction;
    find_induction(plan->widener.loop, phi, &induction);
    return value_after(&(Simplifier){*builder, 0}, &induction, plan->grouped);
}

// The preheader chooses between the two loops, and the vector loop leads into the old one, or past it if nothing is
// left.
static void connect(Plan *plan, Block *launch, Block *after, bool may_finish) {
    const Loop *loop = plan->widener.loop;
    Function *fn = plan->widener.body.fn;
    Block *header = loop->header, *preheader = preheader_of(loop);
    Builder builder = builder_at_end(fn, after, header->last->position);
    InstVec resumed = {0};
    for_each_phi(phi, header) vec_push(plan->widener.arena, &resumed, resumed_value(plan, &builder, phi));
    if (may_finish) {
        Edge exit = header->succs.items[!plan->counter.round];
        build_branch(&builder, build_binary(&builder, OP_NE, plan->grouped, plan->trips), header, exit.block);
        for_each_phi(phi, exit.block) set_arg(phi, after->succs.items[1].index, arg(phi, exit.index));
    } else {
        build_jump(&builder, header);
    }
    Inst **value = resumed.items;
    for_each_phi(phi, header) set_arg(phi, after->succs.items[0].index, *value++);

    builder = builder_before(fn, preheader->last);
    Inst *is_worthwhile = build_immediate(&builder, OP_NE, plan->grouped, 0);
    Block *checks = split_block(fn, preheader->last), *fallback = split_block(fn, checks->last);
    builder = builder_at_end(fn, preheader, builder.position);
    build_branch(&builder, is_worthwhile, checks, fallback);
    builder.block = checks;
    build_branch(&builder, plan->is_safe, launch, fallback);
    set_chance(preheader, 0, 0.9F);
    set_chance(checks, 0, 0.95F);
    set_chance(header, plan->counter.round, 1 - 2 / (float)(MIN(plan->widener.lanes, 6) + 1));
}

// When the vector loop does every iteration, it takes the old loop's place.
static void replace_loop(Plan *plan, Block *launch, Block *after) {
    Function *fn = plan->widener.body.fn;
    Block *header = plan->widener.loop->header, *preheader = preheader_of(plan->widener.loop);
    Builder builder = builder_at_end(fn, after, header->last->position);
    for (const Reduction *each = plan->reductions; each < plan->reductions + plan->reduction_count; each++)
        replace_inst(each->next, finish_reduction(plan, &builder, each));
    Edge exit = header->succs.items[!plan->counter.round];
    build_jump(&builder, exit.block);
    for_each_phi(phi, exit.block) set_arg(phi, after->succs.items[0].index, arg(phi, exit.index));
    redirect_edge(fn, preheader, 0, launch);
}

static bool try_lanes(Function *fn, Plan plan, const AliasInfo *aliases) {
    const Loop *loop = plan.widener.loop;
    uint32_t lanes = plan.widener.lanes, known_trips = constant_trip_count(&plan.counter, MOST_COUNTED_TRIPS);
    uint32_t outside = uses_outside(loop->header), of_results = 0;
    for (const Reduction *each = plan.reductions; each < plan.reductions + plan.reduction_count; each++)
        of_results += each->next->use_count - 1;
    if (known_trips && known_trips < lanes) return false;

    Simplifier *before = &plan.widener.before;
    before->builder = builder_before(fn, preheader_of(loop)->last);
    plan.trips = known_trips ? int_constant(fn, IR_I64, known_trips) : build_wide_trip_count(before, &plan.counter);
    plan.is_safe = int_constant(fn, IR_I32, 1);
    if (!check_overlaps(&plan, aliases)) return false;
    bool is_whole = plan.trips->op == OP_CONST && plan.trips->integer % lanes == 0 && is_constant(plan.is_safe, 1) &&
                    outside == of_results;
    // Otherwise, if later code uses the loop's values, the old loop is left an iteration in which to compute them.
    bool may_finish = is_whole || !outside;
    if (known_trips && known_trips < 2 * lanes && (!may_finish || known_trips % lanes)) return false;
    plan.grouped = simplified_immediate(before, OP_AND, simplified_immediate(before, OP_ADD, plan.trips, -!may_finish),
                                        -(int64_t)lanes);
    Block *launch = new_block(fn), *after = new_block(fn);
    if (!build_body(&plan, launch, after)) {
        build_inst(&(Builder){.fn = fn, .block = after}, OP_UNREACHABLE, IR_VOID, 0, NULL);
        return false;
    }
    if (is_whole)
        replace_loop(&plan, launch, after);
    else
        connect(&plan, launch, after, may_finish);
    return true;
}

// Returns whether it has built anything, even if only for a try that failed.
static bool vectorize(Function *fn, const Loop *loop, const AliasInfo *aliases, Arena *arena) {
    Plan plan = {.widener = {.loop = loop, .arena = arena}};
    if (loop->blocks.count > 1 || expected_trips(loop) < 3 || preheader_of(loop)->frequency < COLD_RUNS_PER_CALL)
        return false;
    if (!find_counter(loop, &plan.counter) || !counts_exactly(&plan.counter) || !survey(&plan)) return false;
    while (plan.widener.lanes > 1 && !try_lanes(fn, plan, aliases)) plan.widener.lanes /= 2;
    return true;
}

bool vectorize_loops(Function *fn, PassContext *context) {
    bool has_candidate = false, changed = false;
    for_each(loop, fn->loops) has_candidate |= (*loop)->blocks.count == 1;
    if (!has_candidate) return false;
    AliasInfo aliases = analyse_aliases(fn, &context->scratch);
    for_each(loop, fn->loops) changed |= vectorize(fn, *loop, &aliases, &context->scratch);
    return changed;
}
