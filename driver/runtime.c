// The runtime is compiled with options of its own, so neither the program's flags nor its policies affect it, and its
// decisions are in no log.
#include "driver/runtime.h"

#include "frontend/frontend.h"
#include "ir/link.h"
#include "passes/pipeline.h"
#include "runtime/counters.h"
#include "support/fatal.h"

Module *load_runtime(const char *name, const char *macro) {
    Arena scratch = {0};
    FrontendOptions options = {.is_builtin = true, .common = true};
    if (macro) vec_push(&scratch, &options.macros, (MacroOption){.text = macro});
    Module *module = NULL;
    if (!translate_file(arena_format(&scratch, BUILTIN_FOLDER "/runtime/%s", name), &options, FRONTEND_IR, NULL,
                        &module))
        fatal("cannot compile the code that counts branches");
    optimize_module(
        module, &(PipelineOptions){.level = LEVEL_O2, .omitted_passes = split_at_commas(&scratch, "vectorize,pack")});
    arena_release(&scratch);
    return module;
}

// The linked module takes the place of the unit, whose memory it has adopted.
void add_profile_runtime(Module *module) {
    if (!find_symbol(module, intern_string(WRITE_PROFILE_NAME))) return;
    Module *units[] = {module, load_runtime("profile.c", NULL)};
    for_each_function(fn, units[1]) fn->symbol->flags |= symbol_has(fn->symbol, SYMBOL_LOCAL) ? 0 : SYMBOL_WEAK;
    *module = *link_units((ModuleVec){units, COUNT_OF(units), COUNT_OF(units)}, &(Outside){.sight = SEES_ALL});
    for_each_function(fn, module) fn->module = module;
}
