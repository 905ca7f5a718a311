// No stage changes what a function returns, or adds a floating exception. Random functions are interpreted as they were
// made, then compiled into a shared library and called. So the constant folder, the passes and the back end all check
// one another. MEANING_SEED and MEANING_ROUNDS make the search wider.
#include "driver/compiler.h"
#include "driver/link.h"
#include "tests/unit/helpers.h"
#include "tests/unit/random_function.h"
#include "tests/unit/run_function.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <fenv.h>
#include <inttypes.h>

enum { FUNCTION_COUNT = 500, CALLS_EACH = 24, MOST_PASSES = 12 };

typedef struct {
    uint64_t seed;
    const char *name;
    int64_t first, second;
    Outcome outcome;
} Call;

typedef struct {
    Arena arena;
    Vec(Call) calls;
} Expectations;

static void add_function(Module *module, uint64_t seed, Expectations *expectations) {
    Random random = {seed};
    const char *name = arena_format(&expectations->arena, "f%" PRIu64, seed);
    Function *fn = random_function(module, name, &random);
    for (int i = 0; i < CALLS_EACH; i++) {
        Call call = {.seed = seed, .name = name, .first = interesting_number(&random)};
        call.second = interesting_number(&random);
        call.outcome = run_on(fn, call.first, call.second);
        if (is_binding(call.outcome)) vec_push(&expectations->arena, &expectations->calls, call);
    }
}

// Any pass is right in any order.
static const char *random_passes(Arena *arena, uint64_t seed) {
    Random random = {~seed};
    const char *list = random_below(&random, 8) ? "mem2reg" : "dce";
    for (uint32_t count = random_below(&random, MOST_PASSES); count; count--)
        list = arena_format(arena, "%s,%s", list, pass_table[random_below(&random, pass_count)].name);
    return list;
}

static void *load_as_library(Compiler *compiler, Module *module) {
    const char *object = temporary_file(".o"), *path = temporary_file(".so");
    Output output = output_open(object);
    output_finish(&output, write_object(compiler, module, output.stream));
    cr_assert(link_program(compiler->options, (StringVec){&object, 1, 1}, path));
    void *library = dlopen(path, RTLD_NOW);
    remove_temporary(object);
    remove_temporary(path);
    cr_assert_not_null(library, "%s", dlerror());
    return library;
}

static void check_call(void *library, const Call *call, const CompileOptions *options, bool shuffles) {
    int64_t (*function)(int64_t, int64_t) = (int64_t(*)(int64_t, int64_t))dlsym(library, call->name);
    feclearexcept(FE_ALL_EXCEPT);
    int64_t result = function(call->first, call->second);
    int added = fetestexcept(FE_ALL_EXCEPT) & ~call->outcome.exceptions;
    if (result == call->outcome.result && !added) return;
    print_function(random_function(module_new("wrong"), call->name, &(Random){call->seed}), stderr);
    cr_assert_fail("%s(%" PRId64 ", %" PRId64 ") gave %" PRId64 ", not %" PRId64
                   ", and added the exceptions %#x, with --seed %" PRIu64 " and the passes %s",
                   call->name, call->first, call->second, result, call->outcome.result, added, options->seed,
                   shuffles ? random_passes(options->arena, call->seed) : "of the level");
}

static void check_round(uint64_t round, OptLevel level, bool shuffles) {
    Expectations expectations = {0};
    CompileOptions options = default_options(&expectations.arena);
    options.level = level;
    options.link = LINK_SHARED;
    options.verify = true;
    options.seed = round;
    vec_push(options.arena, &options.policies, "all=random");
    Compiler *compiler = compiler_new(&options);
    Module *module = module_new("random");
    module->is_shared = true;
    for (uint64_t seed = round * FUNCTION_COUNT; seed < (round + 1) * FUNCTION_COUNT; seed++) {
        add_function(module, seed, &expectations);
        if (shuffles)
            run_passes(vec_last(module->symbols)->function, random_passes(options.arena, seed), &compiler->pipeline);
    }
    if (!shuffles) optimize_module(module, &compiler->pipeline);
    void *library = load_as_library(compiler, module);
    cr_assert_gt(expectations.calls.count, FUNCTION_COUNT * CALLS_EACH / 4, "too few results are defined");
    for_each(call, expectations.calls) check_call(library, call, &options, shuffles);
    dlclose(library);
    module_free(module);
    compiler_finish(compiler, true);
    arena_release(&expectations.arena);
}

static void check_rounds(OptLevel level, bool shuffles) {
    uint64_t first = setting("MEANING_SEED", 0);
    for (uint64_t i = 0; i < setting("MEANING_ROUNDS", 2); i++) check_round(first + i, level, shuffles);
}

Test(meaning, survives_the_back_end_alone) { check_rounds(LEVEL_O0, false); }
Test(meaning, survives_optimizing_for_speed) { check_rounds(LEVEL_O2, false); }
Test(meaning, survives_optimizing_for_size) { check_rounds(LEVEL_OS, false); }
Test(meaning, survives_passes_in_any_order) { check_rounds(LEVEL_O2, true); }
