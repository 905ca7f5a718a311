// Arguments that need not be passed: a constant that every caller agrees on, and a value that the callee ignores.
//
//     static int f(int x, int mode)      f(a, 1);  f(b, 1)      =>      inside f, mode is 1;  f(a, undef);  f(b, undef)
//
// Signatures stay as they are. An undefined argument costs no instruction. A result that is always the same constant
// goes the other way.
#include "passes/module/across.h"

#include "ir/clone.h"

// For each parameter: null before any call is seen, the constant that all calls pass, or the parameter itself.
typedef struct {
    Inst **passed;
    uint32_t calls;
} Arguments;

static bool same_constant(const Inst *a, const Inst *b) {
    return a->op == b->op && a->integer == b->integer && a->high_bits == b->high_bits;
}

static void note_call(Arguments *arguments, const Inst *call, const Function *callee, Arena *arena) {
    if (!arguments->calls++) arguments->passed = arena_array(arena, Inst *, callee->signature->parameter_count);
    for (uint32_t i = 0; i < callee->signature->parameter_count; i++) {
        Inst *value = arg(call, i + 1), **passed = &arguments->passed[i];
        if (value == callee->params[i]) continue;
        bool is_known = is_constant_or_global(value) && !callee->signature->parameters[i].byval_size;
        *passed = is_known && (!*passed || same_constant(*passed, value)) ? value : callee->params[i];
    }
}

void propagate_arguments(Module *module, Arena *scratch) {
    Arguments *arguments = arena_array(scratch, Arguments, module->symbols.count);
    const uint32_t *references = count_references(module, scratch);
    for_each_function(fn, module) {
        for_each_inst_in(inst, fn) {
            const Function *callee = called_body(inst);
            if (callee && signatures_match(inst->signature, callee->signature))
                note_call(&arguments[callee->symbol->id], inst, callee, scratch);
        }
    }
    for_each_function(fn, module) {
        const Symbol *symbol = fn->symbol;
        const Arguments *seen = &arguments[symbol->id];
        if (!seen->calls || seen->calls != references[symbol->id] || !is_removable(symbol) || !is_defined(symbol) ||
            symbol_has(symbol, SYMBOL_UNOPTIMIZED | SYMBOL_ALWAYS_INLINE))
            continue;
        for (uint32_t i = 0; i < fn->signature->parameter_count; i++) {
            if (!seen->passed[i] || !is_constant_or_global(seen->passed[i]) || !fn->params[i]->use_count) continue;
            fn->awaits_clean_up = true;
            Inst *old = renew_parameter(fn, i);
            replace_inst(old, import_floating_value(fn, seen->passed[i]));
        }
    }
}

// Null if there are several, or none. Coroutines that change threads call a function to get a thread-local's address
// afresh, so that is no constant.
static const Inst *constant_result(const Function *fn) {
    const Inst *result = NULL;
    if (result_count(fn->signature) != 1 || !is_final_definition(fn->module, fn->symbol) ||
        symbol_has(fn->symbol, SYMBOL_RETURNS_TWICE | SYMBOL_UNOPTIMIZED | SYMBOL_USED))
        return NULL;
    for_each_block(block, fn) {
        if (block->last->op != OP_RET) continue;
        const Inst *value = arg(block->last, 0);
        if (value->op == OP_GLOBAL && symbol_has(value->symbol, SYMBOL_THREAD)) return NULL;
        if (!is_constant_or_global(value) || (result && result != value)) return NULL;
        result = value;
    }
    return result;
}

// A call that ends its block may be a tail call, which its result must stay with.
static void use_result(Function *fn, Inst *call, const Inst *result) {
    if (!call->use_count || call->next->op == OP_RET || call->next->op == OP_JUMP) return;
    Builder builder = builder_before(fn, call);
    build_same_call(&builder, call, arg(call, 0));
    replace_inst(call, import_floating_value(fn, result));
    fn->awaits_clean_up = true;
}

void propagate_results(Module *module, Arena *scratch) {
    const Inst **results = arena_array(scratch, const Inst *, module->symbols.count);
    bool has_any = false;
    for_each_function(fn, module) has_any |= (results[fn->symbol->id] = constant_result(fn)) != NULL;
    for_each_function(fn, module) {
        if (!has_any || symbol_has(fn->symbol, SYMBOL_UNOPTIMIZED)) continue;
        for_each_inst_in(inst, fn) {
            const Function *callee = called_body(inst);
            if (callee && results[callee->symbol->id] && signatures_match(inst->signature, callee->signature))
                use_result(fn, inst, results[callee->symbol->id]);
        }
    }
}

static void drop_arguments(Function *fn, Inst *call) {
    const Function *callee = called_body(call);
    if (!callee || !is_final_definition(fn->module, callee->symbol) || symbol_has(callee->symbol, SYMBOL_USED) ||
        !signatures_match(call->signature, callee->signature))
        return;
    for (uint32_t i = 0; i < callee->signature->parameter_count; i++)
        if (!callee->params[i]->use_count && !callee->signature->parameters[i].byval_size)
            set_arg(call, i + 1, undefined_value(fn, callee->params[i]->type));
}

// Callees go first, since dropping an argument may leave the caller's own parameter unused.
void drop_unused_arguments(Module *module, Arena *scratch) {
    SymbolVec order = bottom_up_functions(module, scratch);
    for_each(symbol, order)
        for_each_inst_in(inst, (*symbol)->function) drop_arguments((*symbol)->function, inst);
}
