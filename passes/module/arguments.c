// Arguments that need not be passed: a constant that every caller agrees on, and a value that the callee ignores.
//
//     static int f(int x, int mode)      f(a, 1);  f(b, 1)      =>      inside f, mode is 1;  f(a, undef);  f(b, undef)
//
// Signatures stay as they are. An undefined argument costs no instruction.
#include "passes/passes.h"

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
        bool is_fixed =
            (value->op == OP_CONST || value->op == OP_GLOBAL) && !callee->signature->parameters[i].byval_size;
        *passed = is_fixed && (!*passed || same_constant(*passed, value)) ? value : callee->params[i];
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
            if (!seen->passed[i] || (seen->passed[i]->op != OP_CONST && seen->passed[i]->op != OP_GLOBAL)) continue;
            Inst *old = renew_parameter(fn, i);
            replace_inst(old, import_floating_value(fn, seen->passed[i]));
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
