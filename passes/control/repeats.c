// A choice that has been made already is not made again. Macros that repeat their arguments leave many such:
//
//     h = p ? p->height : 0;  if (h > most) most = p ? p->height : 0;      =>      ...  if (h > most) most = h;
//
// This is value numbering for phis. The later branch and an earlier one on the same condition are followed side by
// side, down every path to their joins. If the two always go the same way, and a phi of each join always gets the same
// value, the later phi is the earlier one. A branch all of whose phis are known has no more to do.
#include "passes/control/conditions.h"

enum { LONGEST_WALK = 16, LONGEST_SPAN = 48, MOST_STEPS = 256, MOST_PHIS = 4, DEEPEST = 5 };

typedef struct {
    Function *fn;
    PassContext *context;
    Block **post_dominator;
    uint32_t *entered_by; // by block: one more than the index of the edge by which the present path came; else 0
    Block *heads[2];      // the earlier branch, and the later
    Block *joins[2];      //
    Inst *wanted[2];      // the two values that may be the same
    uint32_t steps;
} Matcher;

// A phi on the present path stands for its operand.
static Inst *on_path(const Matcher *matcher, Inst *value) {
    while (value->op == OP_PHI && matcher->entered_by[value->block->id])
        value = arg(value, matcher->entered_by[value->block->id] - 1);
    return value;
}

// Whatever runs between the two loads is in a block between theirs, since no cycle is entered there.
static bool reads_the_same(const Matcher *matcher, const Inst *early, const Inst *late) {
    if (!is_plain(early, OP_LOAD) || !is_plain(late, OP_LOAD) || !same_tag(early->tag, late->tag)) return false;
    if (early->block->id <= matcher->heads[0]->id || late->block->id < early->block->id) return false;
    const AliasInfo *aliases = aliases_of(matcher->fn, matcher->context);
    Location location = location_of(aliases, early);
    for (uint32_t id = early->block->id; id <= late->block->id; id++)
        for_each_inst(inst, matcher->fn->blocks.items[id])
            if (may_write(aliases, inst, &location)) return false;
    return true;
}

static bool are_same(Matcher *matcher, Inst *early, Inst *late) {
    early = on_path(matcher, early);
    late = on_path(matcher, late);
    if (early == late) return true;
    if (++matcher->steps > MOST_STEPS || early->op != late->op || early->type != late->type) return false;
    if ((early->flags ^ late->flags) & INST_QUIET || !(op_has(early->op, IS_PURE) || early->op == OP_LOAD))
        return false;
    for (uint32_t i = 0; i < early->arg_count; i++)
        if (!are_same(matcher, arg(early, i), arg(late, i))) return false;
    return early->op != OP_LOAD || reads_the_same(matcher, early, late);
}

static bool has_effects(const Block *block) {
    for (const Inst *inst = block->first; inst != block->last; inst = inst->next)
        if (has_effect(inst)) return true;
    return false;
}

static bool paths_agree(Matcher *matcher, Block *early, Block *late);

// Takes an edge on one side, which is 0 for the earlier and 1 for the later, and goes on from there.
static bool enter(Matcher *matcher, uint32_t side, Edge edge, const Edge *other_edge, Block *other) {
    Block *block = edge.block;
    if (++matcher->steps > MOST_STEPS || block->id <= matcher->heads[side]->id || block->id > matcher->joins[side]->id)
        return false;
    if (side && block != matcher->joins[1] && has_effects(block)) return false;
    matcher->entered_by[block->id] = edge.index + 1;
    bool agrees = other_edge ? enter(matcher, !side, *other_edge, NULL, block)
                  : side     ? paths_agree(matcher, other, block)
                             : paths_agree(matcher, block, other);
    matcher->entered_by[block->id] = 0;
    return agrees;
}

static bool paths_agree(Matcher *matcher, Block *early, Block *late) {
    bool early_is_done = early == matcher->joins[0], late_is_done = late == matcher->joins[1];
    if (early_is_done && late_is_done) return are_same(matcher, matcher->wanted[0], matcher->wanted[1]);
    if (!early_is_done && early->last->op == OP_JUMP) return enter(matcher, 0, early->succs.items[0], NULL, late);
    if (!late_is_done && late->last->op == OP_JUMP) return enter(matcher, 1, late->succs.items[0], NULL, early);
    if (early_is_done || late_is_done || early->last->op != OP_BR || late->last->op != OP_BR) return false;
    return are_same(matcher, arg(early->last, 0), arg(late->last, 0)) &&
           enter(matcher, 0, early->succs.items[0], &late->succs.items[0], NULL) &&
           enter(matcher, 0, early->succs.items[1], &late->succs.items[1], NULL);
}

static bool is_always(Matcher *matcher, Inst *phi, Inst *value) {
    matcher->wanted[0] = value;
    matcher->wanted[1] = phi;
    matcher->steps = 0;
    return value->type == phi->type && paths_agree(matcher, matcher->heads[0], matcher->heads[1]);
}

// A value from before the later branch that a phi of its join always gets: an earlier phi, or one of its own operands.
static Inst *earlier_value(Matcher *matcher, Inst *phi) {
    for_each_phi(earlier, matcher->joins[0])
        if (is_always(matcher, phi, earlier)) return earlier;
    for_each_arg(value, phi)
        if ((!value->block || dominates(value->block, matcher->heads[1])) && is_always(matcher, phi, value))
            return value;
    return NULL;
}

// The blocks from the earlier head to the later join must each run at most once, in their order.
static bool is_straight(const Matcher *matcher) {
    const Block *first = matcher->heads[0], *last = matcher->joins[1];
    if (last->id - first->id > LONGEST_SPAN || last->preds.count > LONGEST_SPAN) return false;
    for (uint32_t id = first->id + 1; id <= last->id; id++)
        if (is_cycle_entry(matcher->fn->blocks.items[id])) return false;
    return true;
}

static bool reuse_choice(Matcher *matcher, Block *early, Block *late) {
    Block *join = matcher->post_dominator[late->id], *early_join = matcher->post_dominator[early->id];
    if (!join || !early_join || !dominates(early_join, late) || join->first->op != OP_PHI) return false;
    matcher->heads[0] = early, matcher->joins[0] = early_join;
    matcher->heads[1] = late, matcher->joins[1] = join;
    if (!is_straight(matcher)) return false;
    Inst *values[MOST_PHIS];
    uint32_t count = 0;
    for_each_phi(phi, join)
        if (count == MOST_PHIS || !(values[count++] = earlier_value(matcher, phi))) return false;
    keep_only_successor(matcher->fn, late, 0);
    uint32_t index = redirect_edge(matcher->fn, late, 0, join);
    count = 0;
    for_each_phi(phi, join) set_arg(phi, index, values[count++]);
    return true;
}

// A first look, which spares most pairs of branches the walk.
static bool look_alike(const Inst *a, const Inst *b, unsigned depth) {
    if (a == b) return true;
    if (!depth || a->op != b->op || !op_has(a->op, IS_PURE)) return false;
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (!look_alike(arg(a, i), arg(b, i), depth - 1)) return false;
    return true;
}

// Only edges are taken away, so the dominators stay true. The alias analysis would sort the blocks anew, and must be
// done before the first change.
bool reuse_earlier_choices(Function *fn, PassContext *context) {
    Matcher matcher = {.fn = fn, .context = context};
    bool changed = false;
    require_dominators(fn);
    for_each_block(late, fn) {
        Block *early = late->idom;
        for (uint32_t steps = 0; early && late->last->op == OP_BR && steps < LONGEST_WALK;
             steps++, early = early->idom) {
            if (early->last->op != OP_BR || !look_alike(arg(early->last, 0), arg(late->last, 0), DEEPEST)) continue;
            if (!matcher.post_dominator) {
                matcher.post_dominator = find_post_dominators(fn, &context->scratch);
                matcher.entered_by = arena_array(&context->scratch, uint32_t, fn->blocks.count);
                aliases_of(fn, context);
            }
            changed |= reuse_choice(&matcher, early, late);
        }
    }
    require_order(fn);
    return changed;
}
