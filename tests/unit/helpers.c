// Modules from text and back, and random control-flow graphs.
#include "tests/unit/helpers.h"

#include "driver/compiler.h"
#include "ir/build.h"

#include <criterion/criterion.h>
#include <stdlib.h>

Module *module_from(const char *text) {
    Module *module = parse_module("test.ir", text, strlen(text));
    cr_assert_not_null(module, "not valid IR:\n%s", text);
    return module;
}

Function *function_from(const char *text) {
    const Module *module = module_from(text);
    return vec_last(module->symbols)->function;
}

const char *text_of(Module *module) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    print_module(module, out);
    fclose(out);
    const char *copy = arena_string(&module->arena, text, length);
    free(text);
    return copy;
}

uint64_t setting(const char *name, uint64_t otherwise) {
    return getenv(name) ? whole_number(name, getenv(name), 0, UINT32_MAX) : otherwise;
}

// Half of the edges go to the next block, which gives long paths and deep trees.
static Block *random_target(Random *random, const Function *fn, const Block *from) {
    bool goes_on = from->id + 1 < fn->blocks.count && random_below(random, 2);
    return fn->blocks.items[goes_on ? from->id + 1 : 1 + random_below(random, fn->blocks.count - 1)];
}

Function *random_graph(Random *random, uint32_t block_count) {
    Function *fn = function_from("function @f(i32 %x) {\nentry:\nret\n}");
    remove_terminator(fn, entry_block(fn));
    while (fn->blocks.count < block_count) new_block(fn);
    for_each_block(block, fn) {
        Builder builder = builder_at_end(fn, block, (Position){0});
        Block *targets[3];
        for (size_t i = 0; i < COUNT_OF(targets); i++) targets[i] = random_target(random, fn, block);
        uint32_t kind = random_below(random, 12);
        if (kind == 0)
            build_return(&builder, NULL, NULL);
        else if (kind == 1)
            build_switch(&builder, fn->params[0], targets, 3, (SwitchCase[]){{4, 9, 1}, {-1, -1, 2}}, 2);
        else if (kind < 6)
            build_jump(&builder, targets[0]);
        else
            build_branch(&builder, fn->params[0], targets[0], targets[1]);
    }
    return fn;
}
