// Tail recursion becomes a loop: the parameters become phis, and the call a jump back to the top.
//
//     f(n):  ... return n * f(n - 1)      =>      loop:  product *= n;  n -= 1
//
// A sum or a product left to do after the call goes into an accumulator, which every other return then applies.
// Other tail calls are the back end's business.
#include "passes/passes.h"

typedef struct {
    Inst *call;
    Inst *pending; // the add or mul between the call and the return; or null
} TailCall;

// Pure instructions after the call may stay where they are, if only the pending one needs its result. They will
// then run even where the call would never have returned.
static TailCall find_tail_call(const Function *fn, const Block *block) {
    const Inst *last = block->last;
    if (last->op != OP_RET && (last->op != OP_JUMP || !only_returns(succ(block, 0)))) return (TailCall){0};
    Inst *result = last->op == OP_JUMP ? returned_along(block, 0) : last->arg_count ? arg(last, 0) : NULL;
    Inst *call = last->prev;
    while (call && can_speculate(fn, call)) call = call->prev;
    if (!call || call->op != OP_CALL || direct_callee(call) != fn->symbol ||
        !signatures_match(call->signature, fn->signature))
        return (TailCall){0};
    if (result == call || !result) return (TailCall){call->use_count == (result != NULL) ? call : NULL, NULL};
    bool accumulates = (result->op == OP_ADD || result->op == OP_MUL) && result->block == block &&
                       result->use_count == 1 && call->use_count == 1 &&
                       (arg(result, 0) == call || arg(result, 1) == call);
    return accumulates ? (TailCall){call, result} : (TailCall){0};
}

// Each call has its own stack memory, which one turn of a loop would share with the next.
static bool can_reuse_frame(const Function *fn) {
    if (!is_final_definition(fn->module, fn->symbol) || fn->signature->is_variadic || fn->signature->results[1] ||
        has_byval(fn->signature) || uses_slots(fn))
        return false;
    // What restrict promises for one call need not hold from one to the next.
    for (uint32_t i = 0; i < fn->signature->parameter_count; i++)
        if (fn->signature->parameters[i].is_restrict) return false;
    for_each_inst_in(inst, fn)
        if (inst->op == OP_ALLOCA || calls_with(inst, SYMBOL_RETURNS_TWICE)) return false;
    return true;
}

// Returns the loop's header. phis[i] takes over the uses of parameter i.
static Block *make_header(Function *fn, Inst **phis) {
    Builder entry = builder_at_end(fn, entry_block(fn), fn->position);
    Block *header = split_block(fn, entry.block->first);
    build_jump(&entry, header);
    for (uint32_t i = 0; i < fn->signature->parameter_count; i++) {
        Inst *old = renew_parameter(fn, i);
        phis[i] = new_phi(fn, header, old->type);
        set_arg(phis[i], 0, fn->params[i]);
        replace_inst(old, phis[i]);
    }
    return header;
}

bool eliminate_tail_recursion(Function *fn, PassContext *context) {
    Vec(TailCall) calls = {0};
    Op op = 0; // of the accumulator, once some call has one pending
    for_each_block(block, fn) {
        TailCall found = find_tail_call(fn, block);
        if (!found.call || (found.pending && op && found.pending->op != op)) continue;
        if (found.pending) op = found.pending->op;
        vec_push(&context->scratch, &calls, found);
    }
    if (!calls.count || !can_reuse_frame(fn)) return false;

    Inst **phis = arena_array(&context->scratch, Inst *, fn->signature->parameter_count);
    Block *header = make_header(fn, phis);
    Inst *accumulator = op ? new_phi(fn, header, fn->signature->results[0]) : NULL;
    if (accumulator) set_arg(accumulator, 0, int_constant(fn, accumulator->type, op == OP_MUL));
    for_each(tail, calls) {
        Builder builder = builder_at_end(fn, tail->call->block, tail->call->position);
        remove_terminator(fn, builder.block);
        for (Inst *inst = tail->call->next; inst; inst = inst->next) drop_promises(inst);
        build_jump(&builder, header);
        uint32_t index = header->preds.count - 1;
        for (uint32_t i = 0; i < fn->signature->parameter_count; i++) set_arg(phis[i], index, arg(tail->call, i + 1));
        if (accumulator) set_arg(accumulator, index, tail->pending ? tail->pending : accumulator);
        if (tail->pending)
            replace_inst(tail->call, accumulator);
        else
            remove_inst(tail->call);
    }
    for_each_block(block, fn) {
        if (!accumulator || block->last->op != OP_RET) continue;
        Builder builder = builder_before(fn, block->last);
        set_arg(block->last, 0, build_binary(&builder, op, arg(block->last, 0), accumulator));
    }
    require_order(fn);
    return true;
}
