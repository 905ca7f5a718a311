// No pass lets guarded work do harm where its guard would have stopped it. Small random functions go through random
// pairs and triples of passes, and are interpreted before and after, on all narrow arguments and on boundary values.
// Afterwards the result must be the same, every flag must still hold, and no floating exception may be new.
// GUARDS_SEED and GUARDS_COUNT make the search wider.
#include "driver/compiler.h"
#include "ir/clone.h"
#include "passes/passes.h"
#include "tests/unit/guarded_function.h"
#include "tests/unit/helpers.h"
#include "tests/unit/random_function.h"
#include "tests/unit/run_function.h"

#include <criterion/criterion.h>
#include <inttypes.h>

enum { NARROW_PAIRS = 1 << 2 * NARROW_BITS, BOUNDARY_PAIRS = 32, ORDERS_EACH = 4, MOST_DRAWS = 60 };

typedef struct {
    int64_t first, second;
    Outcome outcome;
} Call;

typedef struct {
    uint64_t seed;
    Function *original;
    Call calls[NARROW_PAIRS + BOUNDARY_PAIRS]; // those on which the original is binding
    uint32_t call_count;
} Subject;

static void find_calls(Subject *subject, Random *random) {
    for (uint32_t i = 0; i < COUNT_OF(subject->calls); i++) {
        Call call = {.first = i < NARROW_PAIRS ? sign_extend(i, NARROW_BITS) : interesting_number(random)};
        call.second = i < NARROW_PAIRS ? sign_extend(i >> NARROW_BITS, NARROW_BITS) : interesting_number(random);
        call.outcome = run_on(subject->original, call.first, call.second);
        if (is_binding(call.outcome)) subject->calls[subject->call_count++] = call;
    }
}

// Only the passes that find something to do are counted. Returns their names.
static const char *run_random_passes(Function *fn, uint32_t count, Random *random, const PipelineOptions *options) {
    const char *names = "";
    for (uint32_t draws = 0; count && draws < MOST_DRAWS; draws++) {
        const Pass *pass = &pass_table[random_below(random, pass_count)];
        if (run_passes(fn, pass->name, options)) {
            names = arena_format(&fn->arena, "%s%s%s", names, *names ? "," : "", pass->name);
            count--;
        }
        const char *fault = verify_function(fn, &fn->arena);
        cr_assert_null(fault, "after %s: %s", names, fault);
    }
    return names;
}

static const char *difference(Outcome before, Outcome after) {
    if (after.result != before.result) return "gives another result";
    if (after.undefined) return "traps, or has a flag that does not hold";
    return after.exceptions & ~before.exceptions ? "raises a new floating exception" : NULL;
}

static void compare_calls(const Subject *subject, Function *changed, const char *passes) {
    for (const Call *call = subject->calls; call < subject->calls + subject->call_count; call++) {
        const char *fault = difference(call->outcome, run_on(changed, call->first, call->second));
        if (!fault) continue;
        print_function(subject->original, stderr);
        print_function(changed, stderr);
        cr_assert_fail("GUARDS_SEED=%" PRIu64 ": after %s, f(%" PRId64 ", %" PRId64 ") %s", subject->seed, passes,
                       call->first, call->second, fault);
    }
}

// Returns how many calls it has compared.
static uint32_t check_function(uint64_t seed, const PipelineOptions *options) {
    Random random = {seed};
    Module *module = module_new("guards");
    module->no_builtins = true;
    Subject subject = {.seed = seed, .original = guarded_function(module, &random)};
    find_calls(&subject, &random);
    for (uint32_t i = 0; i < ORDERS_EACH; i++) {
        Function *copy = clone_function(subject.original);
        compare_calls(&subject, copy, run_random_passes(copy, 2 + i % 2, &random, options));
        function_free(copy);
    }
    module_free(module);
    return subject.call_count;
}

Test(guards, hold_through_pairs_and_triples_of_passes) {
    Arena arena = {0};
    CompileOptions options = default_options(&arena);
    options.level = LEVEL_O2;
    vec_push(&arena, &options.policies, "all=hand");
    Compiler *compiler = compiler_new(&options);
    uint64_t first = setting("GUARDS_SEED", 0), count = setting("GUARDS_COUNT", 600), calls = 0;
    for (uint64_t seed = first; seed < first + count; seed++) calls += check_function(seed, &compiler->pipeline);
    cr_assert_gt(calls, count * NARROW_PAIRS / 4, "too few results are defined");
    compiler_finish(compiler, true);
    arena_release(&arena);
}
