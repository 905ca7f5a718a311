// From sources to optimized functions, and their sizes. What they take to run is in count.c.
#include "workbench/measure/build.h"

#include "driver/whole/whole.h"
#include "support/fatal.h"

#include <stdlib.h>

Module *optimized_module(Compiler *compiler, const char *source) {
    Module *module = load_module(compiler, (Input){.text = source});
    if (!module) exit(EXIT_ERROR);
    optimize_module(module, &compiler->pipeline);
    return module;
}

ModuleVec load_program_modules(Compiler *compiler, StringVec sources, Arena *arena) {
    ModuleVec modules = {0};
    PartVec parts = {0};
    if (merges_sources(compiler->options) && !load_parts(compiler, &parts)) exit(EXIT_ERROR);
    for_each(part, parts) vec_push(arena, &modules, part->module);
    for (uint32_t i = 0; i < sources.count && !parts.count; i++) {
        vec_push(arena, &modules, load_module(compiler, (Input){.text = sources.items[i]}));
        if (!vec_last(modules)) exit(EXIT_ERROR);
    }
    return modules;
}

OptimizedProgram optimize_program(Compiler *compiler, StringVec sources) {
    OptimizedProgram program = {0};
    decider_restart(compiler->decider);
    program.modules = load_program_modules(compiler, sources, &program.arena);
    for_each_pointer(module, program.modules) {
        optimize_module(module, &compiler->pipeline);
        for_each_function(fn, module) {
            if (!is_defined(fn->symbol)) continue;
            vec_push(&program.arena, &program.functions, fn);
            map_put(&program.arena, &program.by_key, key_of(fn), (uintptr_t)fn);
        }
    }
    return program;
}

void free_program(OptimizedProgram *program) {
    for_each(module, program->modules) module_free(*module);
    arena_release(&program->arena);
}

Function *find_function(const OptimizedProgram *program, uint64_t key) {
    return (Function *)(uintptr_t)map_get(&program->by_key, key);
}

void observe_profile(Compiler *compiler, const Program *program, const char *profile, Observer observer) {
    PipelineOptions pipeline = {
        .level = LEVEL_O1, .profile = read_profile(compiler->options->arena, profile), .observer = &observer};
    SWAP(compiler->pipeline, pipeline);
    OptimizedProgram optimized = optimize_program(compiler, own_sources(program));
    free_program(&optimized);
    compiler->pipeline = pipeline;
}

void add_cost(FunctionCost *total, FunctionCost more) {
    total->bytes += more.bytes;
    total->cycles += more.cycles;
    total->instructions += more.instructions;
    total->spill_cycles += more.spill_cycles;
    total->allocator_work += more.allocator_work;
}

FunctionCost price_program(const OptimizedProgram *program, const BackendOptions *options) {
    FunctionCost total = {0};
    BackendOptions without_cycles = *options;
    without_cycles.weights = NULL;
    if (options->decider) decider_restart(options->decider);
    for_each(fn, program->functions) add_cost(&total, measure_function(*fn, &without_cycles));
    return total;
}
