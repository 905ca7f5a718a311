// Instrumentation: adds a counter to every function entry and every edge out of a branch, and a destructor that
// appends the counts to the profile. The destructor is built here as IR, so there is no run-time library to link:
//
//     FILE *file = fopen(path, "a");
//     if (!file) { perror(path); return; }
//     setvbuf(file, buffer, _IOFBF, sizeof buffer);
//     for (count = counters, text = texts; *text; count++, text += strlen(text) + 1)
//         fprintf(file, "%s%lu", text, *count);
//     fputc('\n', file);
//     if (fclose(file)) perror(path);
//
// `texts` holds what comes before each count. The buffer takes the whole record, which therefore reaches the
// file in one write, even when several processes end at once.
#include "passes/branches/profile.h"

#include "ir/build.h"

#include <inttypes.h>
#include <stdio.h>

enum { COUNTER_BYTES = 8, MAX_COUNT_DIGITS = 20, MAX_LIBRARY_ARGUMENTS = 4, BUFFER_SLACK = 4096 };
// Destructors with a low number run last, after those that the program itself may still be counting in.
enum { LAST_DESTRUCTOR = 101 };

typedef struct {
    Module *module;
    Symbol *counters;
    uint32_t counter_count;
    ByteVec texts;
} Instrumentation;

// The accesses are volatile so that no count is held in a register across longjmp or exit.
static void add_counter(Instrumentation *state, Function *fn, Block *block, const char *text) {
    Builder builder = builder_before(fn, first_non_phi(block));
    Inst *address = global_address(fn, state->counters, (int64_t)state->counter_count++ * COUNTER_BYTES);
    Inst *count = build_load(&builder, IR_I64, address, (AliasTag){0});
    count->flags |= INST_VOLATILE;
    build_store(&builder, address, build_immediate(&builder, OP_ADD, count, 1), (AliasTag){0})->flags |= INST_VOLATILE;
    bytes_append(&state->module->arena, &state->texts, text, strlen(text) + 1);
}

static void instrument_function(Instrumentation *state, Function *fn) {
    Arena *arena = &state->module->arena;
    ProfileKey key = profile_key(fn, arena);
    const char *header = state->counter_count ? "" : arena_format(arena, "%s %d", PROFILE_FORMAT, PROFILE_VERSION);
    add_counter(
        state, fn, entry_block(fn),
        arena_format(arena, "%s\nfunction %s %" PRIu64 " %u ", header, key.name, key.checksum, key.counter_count));
    for_each_block(block, fn) {
        for (uint32_t i = 0; is_counted(block) && i < block->succs.count; i++)
            add_counter(state, fn, succ(block, i)->preds.count == 1 ? succ(block, i) : split_edge(fn, block, i), " ");
    }
    fn->symbol->flags &= ~(uint32_t)(SYMBOL_NO_READ | SYMBOL_NO_WRITE);
}

// With null bytes, the data is zero and writable.
static Symbol *define_data(Module *module, Symbol *symbol, const void *bytes, uint64_t size) {
    symbol->data = arena_new(&module->arena, Data);
    symbol->size = size;
    symbol->align = bytes ? 1 : COUNTER_BYTES;
    if (!bytes) return symbol;
    *symbol->data = (Data){.bytes = arena_copy(&module->arena, bytes, size), .byte_count = size};
    symbol->flags |= SYMBOL_READ_ONLY;
    return symbol;
}

static Inst *new_data(Function *fn, const void *bytes, uint64_t size) {
    Symbol *symbol = new_local_symbol(fn->module, ".Lprofile", SYMBOL_DATA);
    return global_address(fn, define_data(fn->module, symbol, bytes, size), 0);
}

static Inst *new_string(Function *fn, const char *text) { return new_data(fn, text, strlen(text) + 1); }

// The arguments end at the first null.
static Inst *call_library(Builder *builder, IrType result, const char *name,
                          Inst *const arguments[MAX_LIBRARY_ARGUMENTS]) {
    Module *module = builder->fn->module;
    uint32_t count = 0;
    while (count < MAX_LIBRARY_ARGUMENTS && arguments[count]) count++;
    Signature *signature = new_signature(module, count);
    signature->results[0] = result;
    signature->is_variadic = true;
    for (uint32_t i = 0; i < count; i++) signature->parameters[i].type = arguments[i]->type;
    Symbol *callee = declare_symbol(module, intern_string(name), SYMBOL_FUNCTION);
    return build_call(builder, signature, global_address(builder->fn, callee, 0), arguments);
}

#define CALL(builder, result, name, ...) \
    call_library(builder, result, name, (Inst *[MAX_LIBRARY_ARGUMENTS]){__VA_ARGS__})

// Leaves the builder in the block after the loop.
static void build_writing_loop(Builder *builder, const Instrumentation *state, Inst *file) {
    Function *fn = builder->fn;
    Block *loop = new_block(fn), *after = new_block(fn);
    build_jump(builder, loop);
    builder->block = loop;
    Inst *count = new_phi(fn, loop, IR_I64), *text = new_phi(fn, loop, IR_I64);
    set_arg(count, 0, global_address(fn, state->counters, 0));
    set_arg(text, 0, new_data(fn, state->texts.items, state->texts.count));
    CALL(builder, IR_I32, "fprintf", file, new_string(fn, "%s%lu"), text,
         build_load(builder, IR_I64, count, (AliasTag){0}));
    Inst *next_count = build_offset(builder, count, COUNTER_BYTES);
    Inst *next_text =
        build_offset(builder, build_binary(builder, OP_OFFSET, text, CALL(builder, IR_I64, "strlen", text)), 1);
    Inst *letter = build_resize(builder, IR_I32, build_load(builder, IR_I8, next_text, (AliasTag){0}), false);
    build_branch(builder, letter, loop, after);
    set_arg(count, 1, next_count);
    set_arg(text, 1, next_text);
    builder->block = after;
}

static void build_destructor(const Instrumentation *state, const char *path) {
    Symbol *symbol = new_local_symbol(state->module, "minicc.write_profile", SYMBOL_FUNCTION);
    Function *fn = symbol->function = function_new(state->module, symbol, new_signature(state->module, 0));
    symbol->flags |= SYMBOL_DESTRUCTOR | SYMBOL_USED;
    symbol->priority = symbol->exit_priority = LAST_DESTRUCTOR;
    fn->entry_count = 1;
    Block *opened = new_block(fn), *failed = new_block(fn), *done = new_block(fn);
    Builder builder = builder_at_end(fn, entry_block(fn), (Position){0});
    Inst *name = new_string(fn, path), *file = CALL(&builder, IR_I64, "fopen", name, new_string(fn, "a"));
    build_branch(&builder, file, opened, failed);

    builder.block = opened;
    int64_t size = state->texts.count + (int64_t)state->counter_count * MAX_COUNT_DIGITS + BUFFER_SLACK;
    CALL(&builder, IR_I32, "setvbuf", file, new_data(fn, NULL, (uint64_t)size), int_constant(fn, IR_I32, _IOFBF),
         int_constant(fn, IR_I64, size));
    build_writing_loop(&builder, state, file);
    CALL(&builder, IR_I32, "fputc", int_constant(fn, IR_I32, '\n'), file);
    build_branch(&builder, CALL(&builder, IR_I32, "fclose", file), failed, done);

    builder.block = failed;
    CALL(&builder, IR_VOID, "perror", name);
    build_jump(&builder, done);
    builder.block = done;
    build_return(&builder, NULL, NULL);
}

void instrument_module(Module *module, const char *path) {
    Instrumentation state = {.module = module, .counters = new_local_symbol(module, ".Lcounters", SYMBOL_DATA)};
    for_each_function(fn, module) instrument_function(&state, fn);
    define_data(module, state.counters, NULL, (uint64_t)MAX(state.counter_count, 1) * COUNTER_BYTES);
    vec_push(&module->arena, &state.texts, 0);
    if (state.counter_count) build_destructor(&state, path);
}
