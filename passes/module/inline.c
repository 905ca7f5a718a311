// Inlining: a call is replaced by a copy of the callee's body, whose returns become jumps to the code after it.
//
//     twice(%n):  %r = add %n, %n;  ret %r
//                                                         jump copy
//     %y = call @twice(%x)                  =>    copy:   %r = add %x, %x;  jump after
//     use %y                                      after:  %y = phi [copy: %r];  use %y
//
// That saves the call, but matters more for what the other passes can then do with the arguments. Callees have been
// through this before their callers, so their sizes are real. Which calls are inlined is the `inline` decision, in
// inline_decision.c.
#include "passes/module/inline.h"

#include "ir/clone.h"
#include "ir/description.h"

enum { MOST_SWEEPS = 3 };

// ---- Counting references

Inlining *start_inlining(const Module *module, Arena *arena) {
    uint32_t count = module->symbols.count, *total = count_references(module, arena);
    uint32_t *calls = arena_array(arena, uint32_t, count);
    for_each_function(fn, module)
        for_each_inst_in(inst, fn)
            if (called_body(inst)) calls[direct_callee(inst)->id]++;
    Inlining inlining = {count, arena_array(arena, References, count), arena_array(arena, FunctionSummary, count),
                         arena_new(arena, FunctionPile)};
    inlining.parts->arena = arena;
    for (uint32_t id = 0; id < count; id++) inlining.references[id] = (References){total[id], calls[id] < total[id]};
    return arena_copy(arena, &inlining, sizeof inlining);
}

void finish_inlining(const Inlining *inlining) {
    if (inlining)
        for_each(part, inlining->parts->bodies) function_free(*part);
}

Inlining *copy_inlining(const Inlining *inlining, Arena *arena) {
    Inlining *copy = arena_copy(arena, inlining, sizeof *inlining);
    copy->references = arena_copy(arena, inlining->references, inlining->count * sizeof(References));
    return copy;
}

// A local function that has lost its last reference will be dropped, and its calls with it.
static void release_reference(References *references, const Symbol *symbol) {
    if (!references[symbol->id].count || --references[symbol->id].count || !is_removable(symbol)) return;
    for_each_inst_in(inst, symbol->function)
        if (called_body(inst) && references[direct_callee(inst)->id].count) references[direct_callee(inst)->id].count--;
}

// ---- Copying a body

// For -g: which function the newest inlined call has called.
static void note_callee(Module *module, uint64_t description) {
    if (description) map_put(&module->arena, &module->inlined_callees, module->inlined_calls.count - 1, description);
}

// Positions in the copy gain the call at the outer end of their chain of inlined calls.
static uint32_t extend_chain(Module *module, uint32_t chain, uint32_t call, Map *known, Arena *arena) {
    if (!chain) return call;
    uint32_t extended = (uint32_t)map_get(known, chain);
    if (extended) return extended;
    Position link = module->inlined_calls.items[chain];
    link.inlined_at = extend_chain(module, link.inlined_at, call, known, arena);
    vec_push(&module->arena, &module->inlined_calls, link);
    note_callee(module, map_get(&module->inlined_callees, chain));
    map_put(arena, known, chain, module->inlined_calls.count - 1);
    return module->inlined_calls.count - 1;
}

// An argument on the stack is copied at the start of the callee's entry block.
static void bind_parameters(Cloner *cloner, const Function *callee, const Inst *call) {
    Builder builder = builder_at_end(cloner->into, cloner->blocks[0], callee->position);
    for (uint32_t i = 0; i < callee->signature->parameter_count; i++) {
        const Parameter *parameter = &callee->signature->parameters[i];
        Inst *value = arg(call, i + 1);
        if (parameter->byval_size) {
            value = build_slot(&builder, parameter->byval_size, parameter->byval_align, callee->params[i]->name);
            build_memcpy(&builder, value, arg(call, i + 1), parameter->byval_size);
        }
        cloner->values[callee->params[i]->id] = value;
    }
}

static void return_to(Function *fn, Block *block, Block *after, Inst *const *results) {
    Inst *ret = block->last;
    Builder builder = builder_at_end(fn, block, ret->position);
    build_jump(&builder, after);
    for (uint32_t i = 0; i < ret->arg_count; i++) set_arg(results[i], after->preds.count - 1, arg(ret, i));
    remove_inst(ret);
}

// The callee's variables live from its entry, or from where it begins them, until it returns. Those that came with the
// calls inlined into it have their ends already.
static void limit_slot_lives(Function *fn, uint32_t first_slot, Block *entry, Inst *next, Arena *arena) {
    enum { UNMARKED, BEGUN, ENDED };
    if (first_slot == fn->slots.count) return;
    Map state = {0};
    for (uint32_t i = entry->id; i < fn->blocks.count; i++)
        for_each_inst(inst, fn->blocks.items[i])
            if (inst->op == OP_SLOT_BEGIN)
                map_put(arena, &state, arg(inst, 0)->id, inst->position.inlined_at ? ENDED : BEGUN);
    Builder start = builder_before(fn, entry->first), finish = builder_before(fn, next);
    start.position.inlined_at = 0;
    for (uint32_t i = first_slot; i < fn->slots.count; i++) {
        Inst *slot = fn->slots.items[i];
        if (map_get(&state, slot->id) == UNMARKED) build_inst(&start, OP_SLOT_BEGIN, IR_VOID, 1, &slot);
        if (map_get(&state, slot->id) != ENDED) build_inst(&finish, OP_SLOT_END, IR_VOID, 1, &slot);
    }
}

// Gives a call that `forwards` the variadic arguments of the call that is being inlined.
static void forward_arguments(Function *fn, Inst *inner, const Inst *outer, uint32_t named_count) {
    uint32_t own_count = inner->signature->parameter_count,
             extra_count = outer->signature->parameter_count - named_count;
    Builder builder = builder_before(fn, inner);
    if (direct_callee(inner) && !strcmp(direct_callee(inner)->name->text, FORWARDED_COUNT)) {
        Inst *count = int_constant(fn, IR_I32, extra_count);
        if (outer->flags & INST_FORWARDS) {
            Inst *rest = build_call(&builder, inner->signature, arg(inner, 0), NULL);
            rest->flags = INST_FORWARDS;
            count = build_binary(&builder, OP_ADD, rest, count);
        }
        replace_inst(inner, count);
        return;
    }
    Signature *signature = new_signature(fn->module, own_count + extra_count);
    Inst **arguments = arena_array(&fn->arena, Inst *, signature->parameter_count);
    memcpy(signature->results, inner->signature->results, sizeof signature->results);
    signature->is_variadic = true;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Inst *source = i < own_count ? inner : outer;
        uint32_t index = i < own_count ? i : i - own_count + named_count;
        signature->parameters[i] = source->signature->parameters[index];
        arguments[i] = arg(source, index + 1);
    }
    Inst *call = build_call(&builder, signature, arg(inner, 0), arguments);
    call->flags = outer->flags & INST_FORWARDS;
    replace_inst(inner, call);
}

// The source of a call may show more of a pointer's object than the IR does: the end of a member, or the size of
// another unit's variable. That bounds the callee's questions about its parameter.
static void bound_sizes(Cloner *cloner, const Function *callee, const Inst *call) {
    for_each_inst_in(inst, callee) {
        if (inst->op != OP_OBJECT_SIZE || arg(inst, 0)->op != OP_PARAM || arg(inst, 1)->integer & LEAST_SIZE) continue;
        uint32_t room = call->signature->parameters[arg(inst, 0)->index].room[arg(inst, 1)->integer & MEMBER_SIZE];
        if (!room) continue;
        Inst *copy = cloner->values[inst->id], *bound = int_constant(cloner->into, IR_I64, room);
        Builder builder = builder_before(cloner->into, copy);
        Inst *size = build_inst(&builder, OP_OBJECT_SIZE, IR_I64, 2, copy->args);
        replace_inst(copy, build_select(&builder, build_binary(&builder, OP_ULT, size, bound), size, bound));
    }
}

void inline_call(const Caller *caller, Inst *call, const Function *callee) {
    Function *fn = caller->fn;
    References *references = caller->inlining->references;
    Arena arena = {0};
    Module *module = fn->module;
    Cloner cloner = new_cloner(fn, callee, &arena);
    Builder builder = builder_at_end(fn, call->block, call->position);
    Block *after = split_block(fn, call);
    Inst *results[2] = {0};
    for (uint32_t i = 0; i < result_count(call->signature); i++)
        results[i] = new_phi(fn, after, call->signature->results[i]);

    uint32_t first_copy = fn->blocks.count, first_slot = fn->slots.count, chain = module->inlined_calls.count;
    cloner.blocks[0] = new_block(fn);
    bind_parameters(&cloner, callee, call);
    clone_blocks(&cloner, callee->blocks);
    for_each(added, callee->additions.symbols) list_addition(fn, *added);
    if (symbol_has(callee->symbol, SYMBOL_ALWAYS_INLINE)) bound_sizes(&cloner, callee, call);
    limit_slot_lives(fn, first_slot, cloner.blocks[0], after_results(call), &arena);
    build_jump(&builder, cloner.blocks[0]);
    vec_push(&module->arena, &module->inlined_calls, call->position);
    if (callee->symbol->description) note_callee(module, callee->symbol->description->id);
    Map chains = {0};
    for (uint32_t i = first_copy; i < fn->blocks.count; i++) {
        Block *block = fn->blocks.items[i];
        for_each_inst(inst, block) {
            inst->position.inlined_at = extend_chain(module, inst->position.inlined_at, chain, &chains, &arena);
            if (called_body(inst)) references[direct_callee(inst)->id].count++;
            if (inst->flags & INST_FORWARDS) forward_arguments(fn, inst, call, callee->signature->parameter_count);
        }
        if (block->last->op == OP_RET) return_to(fn, block, after, results);
    }
    for_each(home, callee->homes) {
        if (home->divisor || home->is_indirect) continue; // all calls would share the description of the length
        uint32_t inlined_at = extend_chain(module, home->inlined_at, chain, &chains, &arena);
        vec_push(&fn->arena, &fn->homes,
                 (Home){home->description, cloned_value(&cloner, home->address), .inlined_at = inlined_at});
    }
    if (second_result(call)) replace_inst(second_result(call), results[1]);
    if (results[0])
        replace_inst(call, results[0]);
    else
        remove_inst(call);
    arena_release(&arena);
    fn->symbol->flags |= callee->symbol->flags & SYMBOL_KEEPS_LOOPS;
    release_reference(references, callee->symbol);
}

// ---- The pass

static bool passes_function(const Inst *call) {
    for (uint32_t i = 1; i < call->arg_count; i++)
        if (arg(call, i)->op == OP_GLOBAL && arg(call, i)->symbol->function) return true;
    return false;
}

// The hottest calls get the first claim on the caller's room to grow.
static int hottest_first(const void *a, const void *b) {
    const Inst *x = *(Inst *const *)a, *y = *(Inst *const *)b;
    if (x->block->frequency != y->block->frequency) return x->block->frequency > y->block->frequency ? -1 : 1;
    return x->id < y->id ? -1 : 1;
}

typedef struct {
    Function *fn;
    Inlining *inlining;
    Function *itself;  // a copy of the function, to inline for its own recursive calls; null until those are considered
    uint32_t first_id; // the calls before this one have been considered
    bool may_find_more, is_recursive;
} Inliner;

static Function *body_for(Inliner *inliner, const Inst *inst) {
    const Symbol *callee = inst->id >= inliner->first_id ? direct_callee(inst) : NULL;
    if (callee != inliner->fn->symbol) return callee && !inliner->itself ? callee->function : NULL;
    inliner->is_recursive = true;
    return inliner->itself;
}

// The calls that are inlined no longer count for the callee, which may leave it cold.
static void take_over_calls(const Function *fn, const Inst *call, Function *callee) {
    const double least_share = 1e-4; // below this, what is left may be rounding
    if (is_trial(fn) || callee->symbol == fn->symbol) return;
    callee->entry_count =
        MAX(callee->entry_count - fn->entry_count * call->block->frequency, callee->entry_count * least_share);
}

// Returns whether it inlined any call.
static bool sweep(Inliner *inliner, PassContext *context) {
    Function *fn = inliner->fn;
    require_order(fn);
    InstVec calls = {0};
    for_each_inst_in(inst, fn)
        if (body_for(inliner, inst)) vec_push(&context->scratch, &calls, inst);
    if (!calls.count) return false;

    require_frequencies(fn);
    InstVec by_heat = {arena_copy(&context->scratch, calls.items, calls.count * sizeof(Inst *)), calls.count,
                       calls.count};
    vec_sort(by_heat, hottest_first);
    Caller caller = describe_caller(fn, inliner->inlining);
    Function **chosen = arena_array(&context->scratch, Function *, fn->id_count);
    for_each_pointer(call, by_heat) {
        Function *whole = body_for(inliner, call);
        chosen[call->id] = choose_body(&caller, call, whole, context);
        if (chosen[call->id] != whole) inliner->inlining->references[whole->symbol->id].is_kept = true;
        if (chosen[call->id] == whole && has_true_counts(context->options)) take_over_calls(fn, call, whole);
    }

    // Last to first, so that splitting a block moves each instruction once.
    bool changed = false;
    inliner->may_find_more = false;
    for_each_pointer(call, calls) {
        bool is_in_loop = context->options->level == LEVEL_O3 && call->block->loop && is_innermost(call->block->loop);
        if (chosen[call->id] == body_for(inliner, call))
            inliner->may_find_more |= passes_function(call) || inliner->itself || is_in_loop;
    }
    uint32_t first_new = fn->id_count;
    for (uint32_t i = calls.count; i-- > 0;) {
        Inst *call = calls.items[i];
        if (!chosen[call->id]) continue;
        inline_call(&caller, call, chosen[call->id]);
        changed = true;
    }
    inliner->first_id = first_new;
    return changed;
}

// Further sweeps look at the calls that inlining has brought in, if a function was passed to them, or at -O3 if they
// are now in a loop. A function's calls of itself wait for the pass's second round, when `tailcall` has made a loop of
// those that it can.
bool inline_calls(Function *fn, PassContext *context) {
    Inliner inliner = {fn, context->options->inlining, context->round ? clone_function(fn) : NULL,
                       .may_find_more = true};
    if (!inliner.inlining) inliner.inlining = start_inlining(fn->module, &context->scratch);
    uint32_t sweeps = 0;
    while (inliner.may_find_more && sweeps < MOST_SWEEPS && sweep(&inliner, context)) sweeps++;
    require_order(fn);
    context->wants_another_round = !inliner.itself && inliner.is_recursive && is_optimized(fn, context->options);
    if (inliner.itself) {
        discard_summary(inliner.inlining, inliner.itself);
        function_free(inliner.itself);
    }
    if (!context->options->inlining) finish_inlining(inliner.inlining);
    return sweeps > 0;
}
