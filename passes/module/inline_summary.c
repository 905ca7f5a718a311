// What the inliner needs to know of a body: its size and its frame, and what each kind of argument would let it save. A
// callee has many calls, so this is worked out once, and kept until the body changes.
#include "passes/module/inline.h"

uint64_t frame_bytes_of(const Function *fn) {
    uint64_t bytes = 0;
    for_each(slot, fn->slots) bytes += (*slot)->use_count ? (*slot)->size : 0;
    return bytes;
}

static uint64_t stack_argument_bytes(const Signature *signature) {
    enum { IN_REGISTERS = 6, WORD = 8 };
    uint64_t bytes = WORD * (uint64_t)(signature->parameter_count - MIN(signature->parameter_count, IN_REGISTERS));
    for (uint32_t i = 0; i < signature->parameter_count; i++) bytes += signature->parameters[i].byval_size;
    return bytes;
}

// Roughly the bytes of the variables that are alive at once, as if the blocks ran in their order, and of the arguments
// of the largest call.
static uint64_t peak_frame_of(const Function *fn) {
    Arena scratch = {0};
    BitSet is_marked = bitset_new(&scratch, fn->id_count), is_alive = bitset_new(&scratch, fn->id_count);
    uint64_t unmarked = frame_bytes_of(fn), alive = 0, peak = 0, outgoing = 0;
    for_each_inst_in(inst, fn) {
        if (inst->op == OP_CALL) outgoing = MAX(outgoing, stack_argument_bytes(inst->signature));
        if (!is_slot_marker(inst)) continue;
        const Inst *slot = arg(inst, 0);
        if (inst->op == OP_SLOT_BEGIN && bitset_insert(is_marked, slot->id)) unmarked -= slot->size;
        if (inst->op == OP_SLOT_BEGIN && bitset_insert(is_alive, slot->id)) alive += slot->size;
        peak = MAX(peak, alive);
        if (inst->op != OP_SLOT_END || !bitset_has(is_alive, slot->id)) continue;
        bitset_remove(is_alive, slot->id);
        alive -= slot->size;
    }
    arena_release(&scratch);
    return unmarked + peak + outgoing;
}

static uint32_t chain_length(const Module *module, Position position) {
    uint32_t length = 0;
    for (; position.inlined_at && length < DEEPEST_CHAIN; length++)
        position = module->inlined_calls.items[position.inlined_at];
    return length;
}

// The parameter that alone, with constants, determines a value; or null.
static const Inst *deciding_parameter(const Inst *value, unsigned depth) {
    if (value->op == OP_PARAM) return value;
    if (!depth || !op_has(value->op, IS_PURE) || (value->arg_count > 1 && arg(value, 1)->op != OP_CONST)) return NULL;
    return deciding_parameter(arg(value, 0), depth - 1);
}

// A constant argument folds what is computed from it, and a branch on it drops about half of what the branch controls.
// The address of a variable turns accesses through it into plain values.
static void note_savings(FunctionSummary *summary, const Inst *inst, const uint32_t *dominated_size) {
    enum { DEEPEST = 3, CONSTANT_OPERAND_SAVING = 2, DIRECT_CALL_SAVING = 20 };
    const Inst *parameter = inst->arg_count && inst->op != OP_PHI ? deciding_parameter(arg(inst, 0), DEEPEST) : NULL;
    if ((op_has(inst->op, IS_DIVISION | IS_LOGIC | IS_SHIFT) || inst->op == OP_ROTL) && arg(inst, 1)->op == OP_PARAM)
        summary->if_constant[arg(inst, 1)->index] += CONSTANT_OPERAND_SAVING;
    if (!parameter) return;
    uint32_t *saved = &summary->if_constant[parameter->index], controlled = 0;
    if (inst->op == OP_LOAD || inst->op == OP_STORE) summary->if_slot[parameter->index]++;
    if (inst->op == OP_CALL) *saved += DIRECT_CALL_SAVING;
    if (deciding_parameter(inst, DEEPEST + 1)) *saved += inst_cost(inst);
    if (inst->op != OP_BR && inst->op != OP_SWITCH) return;
    for_each(edge, inst->block->succs)
        controlled += edge->block->preds.count == 1 ? dominated_size[edge->block->id] : 0;
    *saved += inst_cost(inst) + controlled - controlled / inst->block->succs.count;
}

FunctionSummary *summary_of(const Caller *caller, Function *fn) {
    FunctionSummary *summary = &caller->inlining->summaries[fn->symbol->id];
    if (summary->part == fn) summary = summary->part_summary;
    if (summary->of == fn) return summary;
    require_frequencies(fn);
    *summary = (FunctionSummary){.of = fn,
                                 .can_be_inlined = !fn->labels.count,
                                 .if_constant = arena_array(&fn->arena, uint32_t, fn->signature->parameter_count),
                                 .if_slot = arena_array(&fn->arena, uint32_t, fn->signature->parameter_count)};
    Arena scratch = {0};
    uint32_t *dominated_size = arena_array(&scratch, uint32_t, fn->blocks.count), chain = 0, depth = 0;
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        const Block *block = fn->blocks.items[i];
        uint32_t cost = block_cost(block);
        summary->time += (float)cost * block->frequency;
        dominated_size[i] += cost;
        if (block->idom) dominated_size[block->idom->id] += dominated_size[i];
        for_each_inst(inst, block) {
            summary->calls += inst->op == OP_CALL;
            summary->floating += ir_is_float(inst->type);
            if (inst->position.inlined_at != chain) depth = chain_length(fn->module, inst->position);
            chain = inst->position.inlined_at;
            summary->deepest = MAX(summary->deepest, depth);
            if (inst->op == OP_CALL || inst == block->last) summary->depth = MAX(summary->depth, depth);
            if (inst->op == OP_VA_START || inst->op == OP_INDIRECT || calls_with(inst, SYMBOL_RETURNS_TWICE))
                summary->can_be_inlined = false;
            summary->uses_alloca |= inst->op == OP_ALLOCA;
            note_savings(summary, inst, dominated_size);
        }
    }
    summary->size = dominated_size[0];
    summary->peak_frame = peak_frame_of(fn);
    arena_release(&scratch);
    return summary;
}

Function *quick_part_of(const Caller *caller, Function *fn) {
    FunctionSummary *summary = summary_of(caller, fn);
    if (summary->has_sought_part) return summary->part;
    summary->has_sought_part = true;
    summary->part = make_quick_part(fn);
    if (!summary->part) return NULL;
    summary->part_summary = arena_new(&summary->part->arena, FunctionSummary);
    vec_push(caller->inlining->parts->arena, &caller->inlining->parts->bodies, summary->part);
    return summary->part;
}

Caller describe_caller(Function *fn, Inlining *inlining) {
    Caller caller = {.fn = fn, .inlining = inlining, .frame_bytes = frame_bytes_of(fn), .own_frame = peak_frame_of(fn)};
    for_each_inst_in(inst, fn) {
        caller.size += inst_cost(inst);
        caller.calls += inst->op == OP_CALL;
        caller.returns_twice |= calls_with(inst, SYMBOL_RETURNS_TWICE);
    }
    caller.original_size = caller.size;
    return caller;
}
