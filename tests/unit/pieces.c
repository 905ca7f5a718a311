// Compiling a function has no side effects, and uses only what the target has.
#include "backend/emit/emit.h"
#include "support/fatal.h"
#include "tests/unit/helpers.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <stdlib.h>

// Between them they make the back end add all that it can: constants (one shared), a jump table, a library routine,
// the signature of its call, and a second name for a weak function.
static const char source[] = "minicc-ir 1\n"
                             "module \"pieces.c\"\n"
                             "function @scale(f64 %x) -> f64 weak {\n"
                             "b0:\n"
                             "    %0 = fmul f64 %x, 2.5\n"
                             "    %1 = fadd f64 %0, 0.75\n"
                             "    ret %1\n"
                             "}\n"
                             "function @pick(i32 %n, i64 %to, i64 %from, i64 %size) -> f64 {\n"
                             "b0:\n"
                             "    switch %n, b1, b2 [0, 3], b3 [1, 4], b4 [2, 5]\n"
                             "b1:\n"
                             "    memcpy %to, %from, %size\n"
                             "    ret 0.75\n"
                             "b2:\n"
                             "    ret 1.5\n"
                             "b3:\n"
                             "    ret 3.5\n"
                             "b4:\n"
                             "    ret 4.5\n"
                             "}\n"
                             "function @cut(f80 %x) -> i32 {\n"
                             "b0:\n"
                             "    %0 = ftoi i32 f80 %x\n"
                             "    ret %0\n"
                             "}\n";
enum { FUNCTION_COUNT = 3 };

static const BackendOptions options = {.optimize = true, .verify = true};

// Compiles the functions in this order, and joins them in that of the module. Returns a hash of the object file.
static uint64_t hash_of_object(Module *module, const uint32_t order[FUNCTION_COUNT]) {
    CodePiece pieces[FUNCTION_COUNT];
    for (uint32_t i = 0; i < FUNCTION_COUNT; i++)
        compile_function(&pieces[order[i]], module->symbols.items[order[i]]->function, &options);
    Object object = {.symbol_arena = &object.arena, .module = module, .options = &options};
    for (uint32_t i = 0; i < FUNCTION_COUNT; i++) join_piece(&object, &pieces[i]);
    place_data(&object);
    cr_assert_eq(pieces[1].machine.tables.count, 1);
    cr_assert_eq(section_size(get_section(&object, ".rodata", 0, 0)), 5 * 8 + 6 * 4, "five constants and a table");

    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    write_elf(&object, out);
    fclose(out);
    uint64_t hash = hash_bytes(bytes, size);
    free(bytes);
    return hash;
}

static const uint32_t forwards[] = {0, 1, 2}, backwards[] = {2, 1, 0};

Test(pieces, measuring_changes_neither_the_module_nor_its_object) {
    Module *module = module_from(source);
    const char *text = text_of(module);
    Module before = *module;
    for_each(symbol, module->symbols) cr_assert_gt(measure_function((*symbol)->function, &options).bytes, 0);
    cr_expect_eq(module->arena.next, before.arena.next, "something was allocated in the module");
    cr_expect_str_eq(text_of(module), text);
    cr_expect_eq(hash_of_object(module, forwards), hash_of_object(module_from(source), forwards));
    cr_expect_eq(module->symbols.count, FUNCTION_COUNT);
}

Test(pieces, may_be_compiled_in_any_order) {
    cr_expect_eq(hash_of_object(module_from(source), backwards), hash_of_object(module_from(source), forwards));
}

// Plays a stage that has chosen an instruction which the target lacks.
static void take_features_away(const Event *event, void *context) {
    (void)context;
    if (!strcmp(event->step, "select")) event->machine->source->module->target = (Target){0};
}

Test(target, verification_refuses_an_instruction_that_it_lacks, .init = cr_redirect_stderr, .exit_code = EXIT_ERROR) {
    const Function *needs_fisttp = module_from(source)->symbols.items[2]->function;
    needs_fisttp->module->target.features = CPU_SSE3;
    Observer observer = {EVENT_AFTER_STEP, take_features_away, NULL};
    measure_function(needs_fisttp, &(BackendOptions){.verify = true, .observer = &observer});
}
