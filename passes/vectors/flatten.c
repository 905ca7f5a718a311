// The body of a loop as straight-line code. Every arm is computed, and what must not happen outside its arm gets a
// guard:
//
//     if (a[i] > 0) { x = b[i]; c[i] = x; }      =>      %g = a[i] > 0;  %b = b[i] if %g;  c[i] = %b if %g
//     else x = 0;                                        %x = select %g, %b, 0
//
// Whatever is invariant goes to the plan's set-up instead. That includes loads that a store might change, such as the
// `v->count` of a loop's test: overlaps.c will see to it that none does.
#include "passes/vectors/plan.h"

enum { MOST_BLOCKS = 64, MOST_ACCESSES = 128 }; // a set of blocks is a word, by their places in the loop

// ---- What qualifies

static bool is_plain_inst(const Function *fn, const Inst *inst) {
    IrType type = inst->op == OP_STORE ? arg(inst, 1)->type : inst->type;
    if (inst->flags & INST_VOLATILE || type == IR_F80 || ir_is_vector(type)) return false;
    if (inst->op == OP_CALL) return has_vector_version(fn, inst);
    if (inst->arg_count && (arg(inst, 0)->type == IR_F80 || ir_is_vector(arg(inst, 0)->type))) return false;
    return accessed_type(inst) || is_total(inst) || inst->op == OP_PHI || inst->op == OP_BR || inst->op == OP_JUMP;
}

// The only edges that leave a loop or go round it are those of its latch.
static bool has_plain_edges(const Loop *outermost, const Block *block) {
    const Loop *loop = block->loop;
    if (block == latch_of(loop)) {
        if (!tests_for_exit(loop, block)) return false;
        const Block *exit = succ(block, succ(block, 0) == loop->header);
        return loop == outermost || (exit->loop == loop->parent && !is_loop_header(exit));
    }
    for_each(edge, block->succs)
        if (!loop_contains(block->loop, edge->block) || is_retreating(block, edge->block)) return false;
    return true;
}

bool is_plain_loop(const Function *fn, const Loop *loop, uint32_t most_insts) {
    if (loop->blocks.count > MOST_BLOCKS || fn->is_irreducible) return false;
    uint32_t size = 0, accesses = 0;
    for_each_pointer(block, loop->blocks) {
        if (!has_plain_edges(loop, block)) return false;
        for_each_inst(inst, block) {
            accesses += accessed_type(inst) != IR_VOID;
            if (++size > most_insts || accesses > MOST_ACCESSES || !is_plain_inst(fn, inst)) return false;
        }
    }
    return true;
}

// ---- The plan's lists

void assume(Plan *plan, Inst *condition) {
    plan->has_failed |= is_constant(condition, 0);
    if (condition->op == OP_CONST) return;
    Builder *builder = &plan->setup.builder;
    Block *next = new_block(plan->fn);
    build_branch(builder, condition, next, plan->fallback);
    set_chance(builder->block, 0, 0.98F);
    builder->block = next;
}

Carried *carried_by(const Plan *plan, const Inst *phi) {
    for_each(each, plan->carried)
        if (each->phi == phi) return each;
    return NULL;
}

const Carried *carrier_of_next(const Plan *plan, const Inst *value) {
    for_each(each, plan->carried)
        if (each->next == value && each->level == OWN_LOOP) return each;
    return NULL;
}

Access *access_of(const Plan *plan, const Inst *inst) {
    for_each(each, plan->accesses)
        if (each->inst == inst) return each;
    return NULL;
}

// ---- Paths

// A block of the original, as part of the paths through one iteration.
typedef struct {
    Block *block;
    int next[2];     // by successor: the place of the block, or -1 for an edge that no such path takes
    uint64_t later;  // itself, and the blocks that may follow it
    uint64_t surely; // itself, and those that must
    bool is_reached;
    Inst *guard; // null if it always runs
} Node;

typedef struct {
    Plan *plan;
    Node nodes[MOST_BLOCKS];
    int count, at;
    Builder builder; // in the copy
    Region region;
    Map copies; // by the original's id: an address
    bool has_stored;
} Flattener;

static uint64_t bit_at(int place) { return UINT64_C(1) << place; }

static int place_of(const Flattener *flattener, const Block *block) {
    for (int i = 0; i < flattener->count; i++)
        if (flattener->nodes[i].block == block) return i;
    return -1;
}

// The lanes cannot part round the inner loop, so the edges that go past it are assumed not to be taken.
static void trace_paths(Flattener *flattener) {
    const Plan *plan = flattener->plan;
    for_each(block, plan->loop->blocks)
        flattener->nodes[flattener->count++] = (Node){.block = *block, .next = {-1, -1}};
    uint64_t inner = plan->depth ? bit_at(place_of(flattener, plan->nest[plan->depth]->header)) : 0;
    for (int i = flattener->count; i-- > 0;) {
        Node *node = &flattener->nodes[i];
        uint64_t later = 0, surely = UINT64_MAX;
        for (uint32_t k = 0; k < node->block->succs.count; k++) {
            int next = place_of(flattener, succ(node->block, k));
            if (next > i) node->next[k] = next, later |= flattener->nodes[next].later;
        }
        for (uint32_t k = 0; k < 2; k++) {
            if (node->next[k] >= 0 && later & inner & ~flattener->nodes[node->next[k]].later) node->next[k] = -1;
            if (node->next[k] >= 0) surely &= flattener->nodes[node->next[k]].surely;
        }
        node->later = later | bit_at(i);
        node->surely = (later ? surely : 0) | bit_at(i);
    }
    flattener->nodes[0].is_reached = true;
}

// Whether every iteration runs one of the blocks.
static bool covers_all_paths(const Flattener *flattener, uint64_t blocks) {
    for (int i = flattener->count - 1; i-- > 0;) {
        const int *next = flattener->nodes[i].next;
        if ((next[0] < 0 || blocks & bit_at(next[0])) && (next[1] < 0 || blocks & bit_at(next[1]))) blocks |= bit_at(i);
    }
    return blocks & 1;
}

// ---- Values

static Inst *copy_of(const Flattener *flattener, Inst *value) {
    Inst *copy = (Inst *)(uintptr_t)map_get(&flattener->copies, value->id);
    return copy ? copy : value;
}

static void note_copy(Flattener *flattener, const Inst *value, Inst *copy) {
    map_put(flattener->plan->arena, &flattener->copies, value->id, (uintptr_t)copy);
}

// Puts a pure instruction, just built, where it belongs. Two arms often compute the same address.
static Inst *settle(Flattener *flattener, Inst *inst) {
    Plan *plan = flattener->plan;
    if (has_invariant_operands(plan->loop, inst) && can_speculate(plan->fn, inst)) {
        drop_promises(inst);
        move_inst(inst, plan->setup.builder.block, NULL);
    }
    for (Inst *earlier = inst->prev; earlier; earlier = earlier->prev) {
        if (!computes_the_same(earlier, inst)) continue;
        earlier->flags &= inst->flags;
        remove_inst(inst);
        return earlier;
    }
    return inst;
}

static Inst *make(Flattener *flattener, Op op, Inst *left, Inst *right) {
    return settle(flattener, build_binary(&flattener->builder, op, left, right));
}

static Inst *make_select(Flattener *flattener, Inst *condition, Inst *if_true, Inst *if_false) {
    if (if_true == if_false) return if_true;
    return settle(flattener, build_select(&flattener->builder, condition, if_true, if_false));
}

// 1 if the block's branch takes this edge, and else 0.
static Inst *edge_condition(Flattener *flattener, const Block *block, uint32_t successor) {
    Function *fn = flattener->plan->fn;
    Inst *condition = copy_of(flattener, arg(block->last, 0));
    if (!is_compare(condition->op)) condition = make(flattener, OP_NE, condition, int_constant(fn, condition->type, 0));
    if (!successor) return condition;
    if (!is_int_compare(condition->op)) return make(flattener, OP_XOR, condition, int_constant(fn, IR_I32, 1));
    return make(flattener, negated_compare(condition->op), arg(condition, 0), arg(condition, 1));
}

static Inst *find_guard(Flattener *flattener) {
    int at = flattener->at;
    if (flattener->nodes[0].surely & bit_at(at)) return NULL;
    const Node *dominator = &flattener->nodes[place_of(flattener, flattener->nodes[at].block->idom)];
    if (dominator->surely & bit_at(at)) return dominator->guard;
    Inst *guard = NULL;
    for (const Node *from = flattener->nodes; from < flattener->nodes + at; from++) {
        for (uint32_t k = 0; k < 2 && from->is_reached; k++) {
            if (from->next[k] != at) continue;
            Inst *way = from->next[!k] >= 0 ? edge_condition(flattener, from->block, k) : from->guard;
            if (from->next[!k] >= 0 && from->guard) way = make(flattener, OP_AND, from->guard, way);
            guard = guard ? make(flattener, OP_OR, guard, way) : way;
        }
    }
    return guard;
}

// A phi is a tree of selects, which follows the branches from its block's dominator on.
static Inst *flatten_phi(Flattener *flattener, const Inst *phi) {
    Inst *from[MOST_BLOCKS] = {0}; // by block: the phi's value if the path leads through there
    int first = place_of(flattener, phi->block->idom);
    for (int i = flattener->at; i-- > first;) {
        const Node *node = &flattener->nodes[i];
        Inst *ways[2] = {0};
        for (uint32_t k = 0; k < 2 && node->is_reached; k++) {
            if (node->next[k] == flattener->at)
                ways[k] = copy_of(flattener, arg(phi, node->block->succs.items[k].index));
            else if (node->next[k] >= 0)
                ways[k] = from[node->next[k]];
        }
        from[i] = !ways[0]   ? ways[1]
                  : !ways[1] ? ways[0]
                             : make_select(flattener, copy_of(flattener, arg(node->block->last, 0)), ways[0], ways[1]);
    }
    return from[first];
}

// Outside its arm a floating operation gets operands that raise no exception: zeros, and a divisor of one.
static void disarm(Flattener *flattener, Inst *inst, Inst *guard) {
    Function *fn = flattener->plan->fn;
    for (uint32_t i = 0; i < (inst->op == OP_FROUND ? 1 : inst->arg_count); i++) {
        IrType type = arg(inst, i)->type;
        Inst *harmless = inst->op == OP_FDIV && i ? float_constant(fn, type, 1) : bits_constant(fn, type, 0, 0);
        set_arg(inst, i, make_select(flattener, guard, arg(inst, i), harmless));
    }
    move_inst(inst, inst->block, NULL);
}

static Inst *copy_inst(Flattener *flattener, const Inst *inst) {
    Inst *operands[3];
    for (uint32_t i = 0; i < inst->arg_count; i++) operands[i] = copy_of(flattener, arg(inst, i));
    flattener->builder.position = inst->position;
    Inst *copy = build_inst(&flattener->builder, inst->op, inst->type, inst->arg_count, operands);
    copy->flags = inst->flags;
    copy->tag = inst->tag;
    if (inst->op == OP_CALL) copy->signature = inst->signature;
    return copy;
}

// ---- Memory

static Access *add_access(Flattener *flattener, Inst *copy, const Inst *original) {
    Plan *plan = flattener->plan;
    vec_push(plan->arena, &plan->accesses,
             (Access){copy, original, flattener->nodes[flattener->at].guard, bit_at(flattener->at), accessed_type(copy),
                      .kind = ACCESS_INDEXED});
    return &vec_last(plan->accesses);
}

// The store that writes back what a load has read, as in `*sum += a[i]`; or null.
static const Inst *store_to_same_place(const Loop *loop, const Inst *load) {
    for_each_inst_in_loop(inst, loop)
        if (inst->op == OP_STORE && arg(inst, 0) == arg(load, 0) && accessed_type(inst) == load->type) return inst;
    return NULL;
}

// After a store, a pointer that the loop has loaded is not known to be good until the overlaps have been tested.
static bool can_hoist(const Flattener *flattener, const Inst *load, const Inst *original) {
    const Plan *plan = flattener->plan;
    Location location = location_of(NULL, load);
    if (!is_fixed(plan, arg(load, 0)) || is_always_readable(&location)) return is_fixed(plan, arg(load, 0));
    return !flattener->nodes[flattener->at].guard && (!flattener->has_stored || is_fixed(plan, arg(original, 0)));
}

static Inst *hoisted_already(const Plan *plan, const Inst *load) {
    for_each(each, plan->accesses)
        if (each->kind == ACCESS_HOISTED && computes_the_same(each->inst, load) && same_tag(each->inst->tag, load->tag))
            return each->inst;
    return NULL;
}

static Inst *flatten_load(Flattener *flattener, const Inst *original, bool is_safe) {
    Plan *plan = flattener->plan;
    Inst *load = copy_inst(flattener, original), *known = hoisted_already(plan, load);
    if (known) {
        remove_inst(load);
        return known;
    }
    if (!is_safe && !can_hoist(flattener, load, original)) return add_access(flattener, load, original)->inst;
    move_inst(load, plan->setup.builder.block, NULL);
    if (!store_to_same_place(plan->loop, original)) {
        Access *access = add_access(flattener, load, original);
        access->kind = ACCESS_HOISTED, access->guard = NULL;
        return load;
    }
    Inst *phi = build_inst(&flattener->builder, OP_PIN, load->type, 0, NULL);
    vec_push(plan->arena, &plan->carried, (Carried){phi, load, .level = OWN_LOOP});
    plan->has_failed |= plan->depth > 0;
    return phi;
}

// Whether the value is the phi, or loaded from one fixed address, whichever way the loop has gone. That is how licm
// keeps in a register what a store might change.
static bool is_reloaded(const Loop *loop, const Inst *value, const Inst *phi, const Inst **load, unsigned depth) {
    if (value == phi || is_invariant(loop, value)) return value == phi;
    if (value->op == OP_LOAD && !*load && is_invariant(loop, arg(value, 0))) *load = value;
    if (value->op == OP_LOAD) return *load && computes_the_same(value, *load) && same_tag(value->tag, (*load)->tag);
    if (value->op != OP_PHI || !depth || value->block == loop->header) return false;
    for_each_arg(operand, value)
        if (operand != value && !is_reloaded(loop, operand, phi, load, depth - 1)) return false;
    return true;
}

// Such a phi is invariant if it starts with what is there, and no store reaches that. Null for any other phi.
static Inst *flatten_reloaded_phi(Flattener *flattener, const Inst *phi) {
    enum { DEEPEST = 4 };
    Plan *plan = flattener->plan;
    const Loop *loop = phi->block->loop;
    const Inst *load = NULL;
    Inst *start = copy_of(flattener, arg(phi, entry_index(loop)));
    if (!is_reloaded(plan->loop, arg(phi, !entry_index(loop)), phi, &load, DEEPEST) || !load ||
        !is_fixed(plan, start) || store_to_same_place(plan->loop, load))
        return NULL;
    Location location = location_of(NULL, load);
    if (!is_always_readable(&location) && !dominates(load->block, latch_of(loop))) return NULL;
    Inst *value = flatten_load(flattener, load, true), *sides[] = {start, value};
    for (uint32_t i = 0; i < 2 && ir_is_float(value->type); i++)
        sides[i] = build_convert(&plan->setup.builder, OP_BITCAST, ir_integer_type(ir_size(value->type)), sides[i]);
    assume(plan, simplified_binary(&plan->setup, OP_EQ, sides[0], sides[1]));
    return value;
}

// The last store to the same address, if it can be put off until this one.
static Access *find_twin(const Flattener *flattener, const Inst *store) {
    const Plan *plan = flattener->plan;
    Access *twin = NULL;
    uint64_t later = 0;
    for_each(each, plan->accesses) {
        if (twin && each->blocks & later && may_ever_alias(plan->aliases, twin->original, each->original, false))
            twin = NULL;
        if (!is_store(each) || arg(each->inst, 0) != arg(store, 0) || each->type != accessed_type(store) ||
            each->inst->block != store->block || !same_tag(each->inst->tag, store->tag))
            continue;
        twin = each;
        for (int i = 0; i < flattener->count; i++) later |= twin->blocks & bit_at(i) ? flattener->nodes[i].later : 0;
    }
    return twin;
}

// Stores to one address in several arms become one store of a select.
static void flatten_store(Flattener *flattener, const Inst *original) {
    Plan *plan = flattener->plan;
    Inst *store = copy_inst(flattener, original), *guard = flattener->nodes[flattener->at].guard;
    Access *twin = guard ? find_twin(flattener, store) : NULL;
    uint64_t blocks = bit_at(flattener->at);
    if (twin) {
        set_arg(store, 1, make_select(flattener, guard, arg(store, 1), arg(twin->inst, 1)));
        blocks |= twin->blocks;
        guard = covers_all_paths(flattener, blocks) ? NULL : make(flattener, OP_OR, twin->guard, guard);
        move_inst(store, store->block, NULL);
        remove_inst(twin->inst);
        memmove(twin, twin + 1, (size_t)(plan->accesses.items + --plan->accesses.count - twin) * sizeof *twin);
    }
    Access *access = add_access(flattener, store, original);
    access->guard = guard, access->blocks = blocks;
    flattener->has_stored = true;
    for_each(each, plan->carried) {
        if (each->next || arg(each->start, 0) != arg(store, 0)) continue;
        if (!guard && each->phi->type == access->type) each->next = arg(store, 1);
    }
}

// What every iteration touches can be loaded in any arm. What every iteration writes can be written in any arm too,
// with the old value where the guard fails.
static void lift_guards(Flattener *flattener) {
    Plan *plan = flattener->plan;
    for (uint32_t i = 0; i < plan->accesses.count; i++) {
        Access *access = &plan->accesses.items[i];
        Inst *inst = access->inst, *guard = access->guard;
        uint64_t blocks = 0;
        for (const Access *each = plan->accesses.items; guard && each < plan->accesses.items + plan->accesses.count;
             each++)
            if (arg(each->inst, 0) == arg(inst, 0) && each->type == access->type && is_store(each) >= is_store(access))
                blocks |= each->blocks;
        if (!guard || !covers_all_paths(flattener, blocks)) continue;
        access->guard = NULL;
        if (!is_store(access)) continue;
        Builder builder = builder_before(plan->fn, inst);
        Inst *old = build_load(&builder, access->type, arg(inst, 0), inst->tag);
        set_arg(inst, 1, build_select(&builder, guard, arg(inst, 1), old));
        vec_push(plan->arena, &plan->accesses, (Access){0});
        access = &plan->accesses.items[i];
        memmove(access + 1, access, (plan->accesses.count - 1 - i++) * sizeof *access);
        access->inst = old;
    }
}

// ---- The walk

// The phis of the loop itself stand in the copy as they are.
static Inst *flatten_inst(Flattener *flattener, Inst *inst) {
    Plan *plan = flattener->plan;
    Inst *guard = flattener->nodes[flattener->at].guard;
    if (inst->op == OP_LOAD) return flatten_load(flattener, inst, false);
    if (inst->op == OP_PHI && !is_loop_header(inst->block)) return flatten_phi(flattener, inst);
    if (inst->op == OP_PHI) {
        Inst *reloaded = flatten_reloaded_phi(flattener, inst);
        if (reloaded) return reloaded;
        const Loop *loop = inst->block->loop;
        Inst *phi = loop == plan->loop ? inst : build_inst(&flattener->builder, OP_PIN, inst->type, 0, NULL);
        vec_push(plan->arena, &plan->carried,
                 (Carried){phi, copy_of(flattener, arg(inst, entry_index(loop))), arg(inst, !entry_index(loop)),
                           .level = level_of(plan, inst->block)});
        return phi;
    }
    Inst *copy = copy_inst(flattener, inst);
    if (guard && may_raise(plan->fn, copy)) disarm(flattener, copy, guard);
    return inst->op == OP_CALL ? copy : settle(flattener, copy);
}

static void flatten_block(Flattener *flattener) {
    Plan *plan = flattener->plan;
    Node *node = &flattener->nodes[flattener->at];
    Block *block = node->block;
    LoopLevel level = level_of(plan, block);
    flattener->region = flattener->region >= plan->depth ? last_region(plan) - level : level;
    flattener->builder.block = plan->body[flattener->region];
    node->guard = find_guard(flattener);
    for (Inst *inst = block->first; inst != block->last; inst = inst->next) {
        if (inst->op == OP_STORE)
            flatten_store(flattener, inst);
        else
            note_copy(flattener, inst, flatten_inst(flattener, inst));
    }
    if (block == latch_of(block->loop)) {
        plan->goes_round[level] = edge_condition(flattener, block, succ(block, 1) == block->loop->header);
    } else if (block->succs.count == 2 && (node->next[0] < 0 || node->next[1] < 0)) {
        Inst *condition = edge_condition(flattener, block, node->next[0] < 0);
        assume(plan, is_fixed(plan, condition) ? condition : int_constant(plan->fn, IR_I32, 0));
    }
    for (uint32_t k = 0; k < 2; k++)
        if (node->next[k] >= 0) flattener->nodes[node->next[k]].is_reached = true;
}

static void find_results(Plan *plan) {
    Map uses = {0};
    for_each_inst_in_loop(inst, plan->loop)
        for_each_arg(value, inst) ++*map_place(plan->arena, &uses, value->id);
    for_each_inst_in_loop(inst, plan->loop)
        if (inst->use_count > map_get(&uses, inst->id)) vec_push(plan->arena, &plan->results, (Result){inst, NULL});
}

void flatten_loop(Plan *plan) {
    Function *fn = plan->fn;
    Position position = latch_of(plan->loop)->last->position;
    find_results(plan);
    plan->entry = new_block(fn);
    plan->fallback = new_block(fn);
    plan->setup.builder = builder_at_end(fn, plan->entry, position);
    for (Region region = 0; region <= last_region(plan); region++) {
        plan->body[region] = new_block(fn);
        plan->body[region]->loop = (Loop *)plan->loop; // so that is_invariant knows it
    }
    Flattener flattener = {.plan = plan, .builder = builder_at_end(fn, plan->body[0], position)};
    trace_paths(&flattener);
    for (; flattener.at < flattener.count && !plan->has_failed; flattener.at++)
        if (flattener.nodes[flattener.at].is_reached) flatten_block(&flattener);
    if (plan->has_failed) return;
    lift_guards(&flattener);
    for_each(each, plan->carried) {
        plan->has_failed |= !each->next;
        if (each->next) each->next = copy_of(&flattener, each->next);
    }
    for_each(result, plan->results) result->copy = copy_of(&flattener, result->original);
}
