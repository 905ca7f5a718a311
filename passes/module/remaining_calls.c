// Calls that should have disappeared. A header declares a function with the attribute `error` and calls it on a path
// that is dead unless the program is wrong, as glibc does for `open(path, O_CREAT)` without a mode.
#include "passes/passes.h"
#include "support/fatal.h"

static void report(const Module *module, Position position, const char *kind, const Symbol *callee,
                   const char *message) {
    fprintf(messages(), "%s:%u:%u: %s: call of '%s': %s\n", module->files.items[position.file]->text, position.line,
            position.column, kind, callee->name->text, message);
    while (position.inlined_at) {
        position = module->inlined_calls.items[position.inlined_at];
        fprintf(messages(), "%s:%u:%u: note: inlined here\n", module->files.items[position.file]->text, position.line,
                position.column);
    }
}

static const char *error_for(const Symbol *callee) {
    if (symbol_has(callee, SYMBOL_FORWARDING) && is_defined(callee))
        return "it passes on its arguments, but cannot be inlined here";
    return callee->call_error ? callee->call_error->text : NULL;
}

static bool names_any(const Function *fn) {
    for_each(address, fn->addresses)
        if ((*address)->use_count && (error_for((*address)->symbol) || (*address)->symbol->call_warning)) return true;
    return false;
}

bool check_remaining_calls(const Module *module) {
    bool is_sound = true;
    for_each_function(fn, module) {
        if (!is_defined(fn->symbol) || !names_any(fn)) continue;
        for_each_inst_in(inst, fn) {
            const Symbol *callee = direct_callee(inst);
            if (callee && callee->call_warning)
                report(module, inst->position, "warning", callee, callee->call_warning->text);
            if (!callee || !error_for(callee)) continue;
            report(module, inst->position, "error", callee, error_for(callee));
            is_sound = false;
        }
    }
    return is_sound;
}
