// Instrumentation: adds a counter to every function entry and every edge out of a branch, and a destructor that
// appends the counts to the profile. An edge is also shown to a simulated predictor, now and then:
//
//     counter.runs++;
//     if (--countdown < 0) sample(&counter, branch, way);
//
// `sample`, and the function that writes the profile, are in runtime/profile.c.
#include "passes/branches/profile.h"

#include "ir/build.h"

#include <inttypes.h>

enum { MAX_COUNT_DIGITS = 20, BUFFER_SLACK = 4096 };
// Destructors with a low number run last, after those that the program itself may still be counting in.
enum { LAST_DESTRUCTOR = 101 };
static const float SAMPLED_SHARE = 0.01F; // less than the truth, to keep the call out of the way

typedef struct {
    Module *module;
    Symbol *counters;
    uint32_t counter_count;
    ByteVec texts;    // each ends with a zero
    IndexVec records; // for each function, its number of counters and the place of its heading among the texts
} Instrumentation;

static Inst *runtime_address(Function *fn, const char *name, SymbolKind kind) {
    Symbol *symbol = declare_symbol(fn->module, intern_string(name), kind);
    symbol->flags |= SYMBOL_HIDDEN;
    return global_address(fn, symbol, 0);
}

static void call_runtime(Builder *builder, const char *name, Inst *const *arguments, uint32_t count) {
    Signature *signature = new_signature(builder->fn->module, count);
    for (uint32_t i = 0; i < count; i++) signature->parameters[i].type = arguments[i]->type;
    build_call(builder, signature, runtime_address(builder->fn, name, SYMBOL_FUNCTION), arguments);
}

// Returns the sum. The accesses are volatile so that no count is held in a register across longjmp or exit.
static Inst *add_to_memory(Builder *builder, IrType type, Inst *address, int64_t amount) {
    Inst *old = build_load(builder, type, address, (AliasTag){0}), *sum = build_immediate(builder, OP_ADD, old, amount);
    old->flags |= INST_VOLATILE;
    build_store(builder, address, sum, (AliasTag){0})->flags |= INST_VOLATILE;
    return sum;
}

// Returns the address of the counter.
static Inst *count_run(Instrumentation *state, Builder *builder) {
    Inst *counter = global_address(builder->fn, state->counters, state->counter_count++ * (int64_t)sizeof(EdgeCounter));
    add_to_memory(builder, IR_I64, counter, 1);
    return counter;
}

// `branch` tells this branch from all others of the program.
static void count_edge(Instrumentation *state, Function *fn, Block *from, uint32_t way, uint32_t branch) {
    Block *block = succ(from, way)->preds.count == 1 ? succ(from, way) : split_edge(fn, from, way);
    Position position = from->last->position;
    Block *rest = split_block(fn, first_non_phi(block)), *sampling = new_block(fn);
    Builder builder = builder_at_end(fn, block, position);
    Inst *arguments[3] = {count_run(state, &builder)};
    arguments[1] = int_constant(fn, IR_I32, branch);
    arguments[2] = int_constant(fn, IR_I32, way);
    Inst *left = add_to_memory(&builder, IR_I32, runtime_address(fn, COUNTDOWN_NAME, SYMBOL_DATA), -1);
    build_branch(&builder, build_immediate(&builder, OP_LT, left, 0), sampling, rest);
    set_chance(block, 0, SAMPLED_SHARE);
    builder.block = sampling;
    call_runtime(&builder, SAMPLE_NAME, arguments, COUNT_OF(arguments));
    build_jump(&builder, rest);
}

static void add_text(Instrumentation *state, const char *text) {
    bytes_append(&state->module->arena, &state->texts, text, strlen(text) + 1);
}

// Counting splits blocks, so the branches are listed first.
static void instrument_function(Instrumentation *state, Function *fn) {
    Arena scratch = {0};
    ProfileKey key = profile_key(fn, &scratch);
    vec_push(&state->module->arena, &state->records, key.counter_count);
    vec_push(&state->module->arena, &state->records, state->texts.count);
    add_text(state, arena_format(&scratch, "function %s %" PRIu64 " %u", key.name, key.checksum, key.counter_count));
    InstVec branches = {0};
    for_each_block(block, fn)
        if (is_counted(block)) vec_push(&scratch, &branches, block->last);
    Builder builder = builder_before(fn, entry_block(fn)->first);
    count_run(state, &builder);
    uint32_t number = (uint32_t)mix_text(0, key.name);
    for_each_pointer(branch, branches) {
        number++;
        for (uint32_t way = 0; way < branch->block->succs.count; way++)
            count_edge(state, fn, branch->block, way, number);
    }
    fn->symbol->flags &= ~(uint32_t)(SYMBOL_NO_READ | SYMBOL_NO_WRITE);
    arena_release(&scratch);
}

// With null bytes, the data is zero and writable.
static Symbol *define_data(Module *module, Symbol *symbol, const void *bytes, uint64_t size) {
    symbol->data = arena_new(&module->arena, Data);
    symbol->size = size;
    symbol->align = sizeof(uint64_t);
    if (!bytes) return symbol;
    *symbol->data = (Data){.bytes = arena_copy(&module->arena, bytes, size), .byte_count = size};
    symbol->flags |= SYMBOL_READ_ONLY;
    return symbol;
}

static Inst *new_data(Function *fn, const void *bytes, uint64_t size) {
    Symbol *symbol = new_local_symbol(fn->module, ".Lprofile", SYMBOL_DATA);
    return global_address(fn, define_data(fn->module, symbol, bytes, size), 0);
}

static void build_destructor(const Instrumentation *state) {
    enum { NUMBERS_IN_A_COUNTER = sizeof(EdgeCounter) / sizeof(uint64_t) };
    Symbol *symbol = new_local_symbol(state->module, "minicc.at_exit", SYMBOL_FUNCTION);
    Function *fn = symbol->function = function_new(state->module, symbol, new_signature(state->module, 0));
    symbol->flags |= SYMBOL_DESTRUCTOR | SYMBOL_USED;
    symbol->priority = symbol->exit_priority = LAST_DESTRUCTOR;
    fn->entry_count = 1;
    uint64_t size = state->texts.count + BUFFER_SLACK +
                    (uint64_t)state->counter_count * NUMBERS_IN_A_COUNTER * (MAX_COUNT_DIGITS + 1);
    Inst *arguments[5] = {new_data(fn, state->texts.items, state->texts.count)};
    arguments[1] = new_data(fn, state->records.items, state->records.count * sizeof(uint32_t));
    arguments[2] = global_address(fn, state->counters, 0);
    arguments[3] = new_data(fn, NULL, size);
    arguments[4] = int_constant(fn, IR_I64, (int64_t)size);
    Builder builder = builder_at_end(fn, entry_block(fn), (Position){0});
    call_runtime(&builder, WRITE_PROFILE_NAME, arguments, COUNT_OF(arguments));
    build_return(&builder, NULL, NULL);
}

void instrument_module(Module *module, const char *path) {
    Instrumentation state = {.module = module, .counters = new_local_symbol(module, ".Lcounters", SYMBOL_DATA)};
    add_text(&state, path);
    add_text(&state, arena_format(&module->arena, "%s %d\n", PROFILE_FORMAT, PROFILE_VERSION));
    for_each_function(fn, module) instrument_function(&state, fn);
    define_data(module, state.counters, NULL, MAX(state.counter_count, 1) * sizeof(EdgeCounter));
    vec_push(&module->arena, &state.records, 0);
    if (state.counter_count) build_destructor(&state);
}
