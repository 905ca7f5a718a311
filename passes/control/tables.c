// A switch that only picks constants becomes a look-up in a table:
//
//     switch (x) { case 1: y = 31; break;  case 2: y = 28; break;  ... }      =>      y = table[x - 1]
//
// One that sorts many characters into a few kinds looks the kind up, and tests that:
//
//     switch (c) { case 'a' ... 'z': case '0' ... '9': case '_': ... }        =>      if (kinds[c] == 1) ...
#include "passes/control/conditions.h"
#include "passes/memory/memory.h"

enum { FEWEST_CASES = 4, MOST_ENTRIES_PER_CASE = 8, LARGEST_TABLE = 4096, MOST_TABLES = 3 };
// The default's edge no longer carries the holes, so its probability is at most this.
static const float LIKELIEST_MISS = 0.25F;

// Alias analysis relies on it that no pointer to an unescaped variable is ever loaded from memory.
bool is_fixed(const Inst *value) {
    return (value->op == OP_CONST && ir_size(value->type) <= 8) ||
           (value->op == OP_GLOBAL && !symbol_has(value->symbol, SYMBOL_THREAD | SYMBOL_UNESCAPED));
}

// Whether an edge leads straight to the join, with constants for every phi that varies.
static bool brings_constants(const Block *block, uint32_t successor, const Block *join, uint32_t model) {
    Edge edge = block->succs.items[successor];
    if (edge.block != join) return false;
    for_each_phi(phi, join)
        if (arg(phi, edge.index) != arg(phi, model) && !(is_fixed(arg(phi, edge.index)) && is_fixed(arg(phi, model))))
            return false;
    return true;
}

static bool varies(const Block *block, const Inst *phi, uint32_t model, bool has_holes) {
    for (uint32_t i = !has_holes; i < block->succs.count; i++)
        if (arg(phi, block->succs.items[i].index) != arg(phi, model)) return true;
    return false;
}

// The narrowest type from which every entry can be sign-extended.
static IrType entry_type(Inst *const *entries, uint32_t count) {
    IrType type = ir_is_integer(entries[0]->type) ? IR_I8 : entries[0]->type;
    for (uint32_t i = 0; i < count && ir_is_integer(type); i++)
        while (type != entries[i]->type && (entries[i]->op != OP_CONST || !fits_type(entries[i]->integer, type)))
            type = ir_wider(type);
    return type;
}

const Name *unused_table_name(Function *fn) {
    for (uint32_t number = fn->additions.symbols.count;; number++) {
        const Name *name = intern_string(arena_format(&fn->arena, ".Lcases.%u.%u", fn->symbol->id, number));
        if (!find_symbol_for(fn, name)) return name;
    }
}

static Inst *build_lookup(Builder *builder, Inst *const *entries, uint32_t count, Inst *index) {
    Arena *arena = &builder->fn->additions.arena;
    IrType type = entry_type(entries, count);
    uint64_t size = ir_size(type);
    uint8_t *bytes = arena_array(arena, uint8_t, count * size);
    Data data = {.bytes = bytes, .byte_count = count * size};
    for (uint32_t i = 0; i < count; i++) {
        if (entries[i]->op == OP_CONST)
            memcpy(bytes + i * size, &entries[i]->integer, size);
        else
            vec_push(arena, &data.addresses, (DataAddress){i * size, entries[i]->symbol, entries[i]->offset});
    }
    Symbol *table = add_constant(builder->fn, unused_table_name(builder->fn), data, data.byte_count, (uint32_t)size);
    Inst *address = build_binary(builder, OP_OFFSET, global_address(builder->fn, table, 0),
                                 build_immediate(builder, OP_SHL, index, floor_log2(size)));
    return build_resize(builder, entries[0]->type, build_load(builder, type, address, (AliasTag){0}), true);
}

static bool convert_switch(Function *fn, Block *block, Arena *arena) {
    const Inst *inst = block->last;
    if (inst->op != OP_SWITCH || block->succs.count < FEWEST_CASES || inst->case_count < FEWEST_CASES) return false;
    int64_t low = inst->cases[0].low;
    uint64_t span = (uint64_t)inst->cases[inst->case_count - 1].high - (uint64_t)low;
    if (span >= MIN((uint64_t)inst->case_count * MOST_ENTRIES_PER_CASE, LARGEST_TABLE)) return false;
    uint32_t count = (uint32_t)span + 1, tables = 0, model = block->succs.items[1].index;
    Block *join = succ(block, 1);
    bool has_holes = false;
    for (uint32_t i = 0; i < count; i++) has_holes |= successor_for(inst, low + i) == 0;
    for (uint32_t i = !has_holes; i < block->succs.count; i++)
        if (!brings_constants(block, i, join, model)) return false;
    for_each_phi(phi, join) tables += varies(block, phi, model, has_holes);
    if (tables > MOST_TABLES) return false;

    Builder builder = builder_before(fn, block->last), lookup = builder_at_end(fn, new_block(fn), inst->position);
    Inst *index = build_immediate(&builder, OP_ADD, arg(inst, 0), (int64_t)(0 - (uint64_t)low));
    Inst **entries = arena_array(arena, Inst *, count);
    Inst *is_outside = build_immediate(&builder, OP_UGT, index, (int64_t)span);
    index = build_resize(&lookup, IR_I64, index, false);
    lookup.before = build_jump(&lookup, join);
    for_each_phi(phi, join) {
        for (uint32_t i = 0; i < count; i++)
            entries[i] = arg(phi, block->succs.items[successor_for(inst, low + i)].index);
        set_arg(phi, join->preds.count - 1,
                varies(block, phi, model, has_holes) ? build_lookup(&lookup, entries, count, index) : arg(phi, model));
    }
    while (block->succs.count > 1) remove_edge(fn, block, block->succs.count - 1);
    add_edge(fn, block, lookup.block, 0);
    set_chance(block, 0, MIN(block->succs.items[0].probability, LIKELIEST_MISS));
    build_inst(&builder, OP_BR, IR_VOID, 1, &is_outside);
    remove_inst(block->last);
    return true;
}

// ---- Kinds of characters

enum { FEWEST_RUNS = 4, MOST_KINDS = 4, BYTE_VALUES = 256, WORD_BITS = 64 };

// The number of runs of neighbouring values that go one way, apart from the default's.
static uint32_t count_runs(const Inst *inst) {
    uint32_t runs = 0;
    for (const SwitchCase *each = inst->cases; each < inst->cases + inst->case_count; each++)
        runs += each->successor &&
                (each == inst->cases || each[-1].successor != each->successor || each[-1].high + 1 != each->low);
    return runs;
}

// The table is named by its contents, so that the states of a scanner share it.
static Inst *table_of_kinds(Function *fn, const Inst *inst, int64_t low, uint32_t count, Arena *arena) {
    uint8_t *kinds = arena_array(&fn->additions.arena, uint8_t, count);
    char *digits = arena_array(arena, char, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        kinds[i] = (uint8_t)successor_for(inst, low + i);
        digits[i] = (char)('0' + kinds[i]);
    }
    const Name *name = intern_string(arena_format(arena, ".Lkinds.%s", digits));
    Symbol *table = find_symbol_for(fn, name);
    return global_address(
        fn, table ? table : add_constant(fn, name, (Data){.bytes = kinds, .byte_count = count}, count, 1), 0);
}

// A jump table would do it by an indirect jump, and a search by tests that tell letters from digits; both are
// predicted worse. Within one word's span, the back end tests the bits of a mask or two.
static bool look_up_kind(Function *fn, Block *block, Arena *arena) {
    Inst *inst = block->last;
    if (inst->op != OP_SWITCH || block->succs.count > MOST_KINDS || count_runs(inst) < FEWEST_RUNS) return false;
    int64_t low = inst->cases[0].low;
    uint64_t span = (uint64_t)inst->cases[inst->case_count - 1].high - (uint64_t)low;
    if (span >= BYTE_VALUES || (span < WORD_BITS && block->succs.count < MOST_KINDS)) return false;
    Inst *value = arg(inst, 0);
    bool is_byte = possible_ones(value) < BYTE_VALUES;
    if (is_byte) low = 0, span = possible_ones(value);
    Builder builder = builder_before(fn, inst);
    Inst *index = low ? build_immediate(&builder, OP_ADD, value, (int64_t)(0 - (uint64_t)low)) : value;
    if (!is_byte) {
        Inst *is_outside = build_immediate(&builder, OP_UGT, index, (int64_t)span);
        Block *rest = split_block(fn, inst), *fallback = succ(rest, 0);
        builder = builder_at_end(fn, block, inst->position);
        build_branch(&builder, is_outside, fallback, rest);
        set_chance(block, 0, rest->succs.items[0].probability / 4);
        for_each_phi(phi, fallback) set_arg(phi, fallback->preds.count - 1, arg(phi, rest->succs.items[0].index));
        builder = builder_before(fn, inst);
    }
    Inst *table = table_of_kinds(fn, inst, low, (uint32_t)span + 1, arena);
    Inst *address = build_binary(&builder, OP_OFFSET, table, build_resize(&builder, IR_I64, index, false));
    set_arg(inst, 0, build_resize(&builder, IR_I32, build_load(&builder, IR_I8, address, (AliasTag){0}), false));
    inst->case_count = inst->block->succs.count - 1;
    for (uint32_t i = 0; i < inst->case_count; i++) inst->cases[i] = (SwitchCase){i + 1, i + 1, i + 1};
    return true;
}

bool convert_switches(Function *fn, PassContext *context) {
    bool changed = share_constant_arrays(fn, &context->scratch);
    for_each_block(block, fn) {
        changed |= !is_for_size(context) && merge_chain(fn, block);
        changed |= convert_switch(fn, block, &context->scratch);
        changed |= !is_for_size(context) && look_up_kind(fn, block, &context->scratch);
    }
    return changed;
}
