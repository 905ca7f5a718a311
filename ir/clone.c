// Copying is done in two sweeps, since an operand may be defined later than its use: first every
// instruction is made, and then the operands and the edges are filled in.
#include "ir/clone.h"

#include "ir/additions.h"

Cloner new_cloner(Function *into, const Function *source, Arena *arena) {
    return (Cloner){into,
                    into != source,
                    arena_array(arena, Inst *, source->id_count),
                    arena_array(arena, Block *, source->blocks.count),
                    source->id_count,
                    source->blocks.count};
}

// A copy of a module has the same symbols under the same ids. Those that the back end makes are in no module.
static Symbol *symbol_in(const Module *module, Symbol *symbol) {
    Symbol *twin = symbol && symbol->id < module->symbols.count ? module->symbols.items[symbol->id] : NULL;
    return twin && twin->name == symbol->name ? twin : symbol;
}

Inst *import_floating_value(Function *fn, const Inst *value) {
    switch (value->op) {
    case OP_CONST: return bits_constant(fn, value->type, (uint64_t)value->integer, value->high_bits);
    case OP_GLOBAL: return global_address(fn, symbol_in(fn->module, value->symbol), value->offset);
    case OP_SLOT: {
        Inst *slot = new_slot(fn, value->size, value->align, value->name);
        slot->flags = value->flags;
        return slot;
    }
    default: return undefined_value(fn, value->type);
    }
}

Inst *cloned_value(Cloner *cloner, Inst *value) {
    if (value->id >= cloner->value_count) return value;
    Inst **copy = &cloner->values[value->id];
    if (!*copy && cloner->is_foreign) *copy = import_floating_value(cloner->into, value);
    return *copy ? current_value(*copy) : value;
}

static Inst *copy_without_operands(Cloner *cloner, const Inst *inst, Block *block, Inst *before) {
    Inst *copy = new_inst(cloner->into, inst->op, inst->type, inst->op == OP_PHI ? 0 : inst->arg_count);
    copy->flags = inst->flags;
    copy->position = inst->position;
    copy->tag = inst->tag;
    if (op_has(inst->op, HAS_PAYLOAD) && inst->op != OP_PHI)
        memcpy(copy->own_args, inst->own_args, sizeof copy->own_args);
    if (inst->op == OP_SWITCH)
        copy->cases = arena_copy(&cloner->into->arena, inst->cases, inst->case_count * sizeof(SwitchCase));
    insert_inst(copy, block, before);
    if (inst->id < cloner->value_count) cloner->values[inst->id] = copy;
    return copy;
}

static void copy_operands(Cloner *cloner, const Inst *inst, Inst *copy) {
    for (uint32_t i = 0; i < inst->arg_count; i++) set_arg(copy, i, cloned_value(cloner, arg(inst, i)));
}

Inst *clone_inst(Cloner *cloner, const Inst *inst, Block *block, Inst *before) {
    Inst *copy = copy_without_operands(cloner, inst, block, before);
    copy_operands(cloner, inst, copy);
    return copy;
}

static void copy_edges(Cloner *cloner, const Block *block) {
    vec_reserve(&cloner->into->arena, &cloner->blocks[block->id]->succs, block->succs.count);
    for_each(edge, block->succs) {
        Block *copy = edge->block->id < cloner->block_count ? cloner->blocks[edge->block->id] : NULL;
        uint32_t index =
            add_edge(cloner->into, cloner->blocks[block->id], copy ? copy : edge->block, edge->probability);
        for_each_phi(phi, edge->block)
            set_arg(copy ? cloner->values[phi->id] : phi, index, cloned_value(cloner, arg(phi, edge->index)));
    }
}

void clone_blocks(Cloner *cloner, BlockVec blocks) {
    for_each_pointer(block, blocks) {
        Block *copy = cloner->blocks[block->id] ? cloner->blocks[block->id] : new_block(cloner->into);
        cloner->blocks[block->id] = copy;
        copy->frequency = block->frequency;
        copy->label = symbol_in(cloner->into->module, block->label);
        for_each_inst(inst, block) copy_without_operands(cloner, inst, copy, NULL);
    }
    for_each(block, blocks) {
        for_each_inst(inst, *block)
            if (inst->op != OP_PHI) copy_operands(cloner, inst, cloner->values[inst->id]);
        copy_edges(cloner, *block);
    }
}

void clone_for_edge(Cloner *cloner, Block *from, uint32_t successor, uint32_t way_out) {
    Function *fn = cloner->into;
    Block *target = succ(from, successor), *copy = new_block(fn);
    bool is_decided = way_out != NO_SUCCESSOR;
    for_each_phi(phi, target) cloner->values[phi->id] = arg(phi, from->succs.items[successor].index);
    for (const Inst *inst = first_non_phi(target); inst != (is_decided ? target->last : NULL); inst = inst->next)
        clone_inst(cloner, inst, copy, NULL);
    Builder builder = builder_at_end(fn, copy, target->last->position);
    if (is_decided) build_inst(&builder, OP_JUMP, IR_VOID, 0, NULL);
    for (uint32_t i = is_decided ? way_out : 0; i < (is_decided ? way_out + 1 : target->succs.count); i++) {
        Edge onward = target->succs.items[i];
        uint32_t index = add_edge(fn, copy, onward.block, is_decided ? 1 : onward.probability);
        for_each_phi(phi, onward.block) set_arg(phi, index, cloned_value(cloner, arg(phi, onward.index)));
    }
    for_each_inst(inst, target) cloner->values[inst->id] = NULL;
    redirect_edge(fn, from, successor, copy);
}

// In another module the slots keep their order, which is the one that mem2reg places phis in.
static Function *clone_function_into(Module *module, const Function *fn) {
    Function *copy = function_new(module, symbol_in(module, fn->symbol), fn->signature);
    copy->position = fn->position;
    copy->entry_count = fn->entry_count;
    for_each(label, fn->labels) vec_push(&copy->arena, &copy->labels, symbol_in(module, *label));
    for_each(added, fn->additions.symbols) list_addition(copy, *added);
    Arena scratch = {0};
    Cloner cloner = new_cloner(copy, fn, &scratch);
    for (uint32_t i = 0; i < fn->signature->parameter_count; i++) {
        cloner.values[fn->params[i]->id] = copy->params[i];
        copy->params[i]->name = fn->params[i]->name;
    }
    for (uint32_t i = 0; module != fn->module && i < fn->slots.count; i++) cloned_value(&cloner, fn->slots.items[i]);
    cloner.blocks[0] = entry_block(copy);
    clone_blocks(&cloner, fn->blocks);
    arena_release(&scratch);
    return copy;
}

Function *clone_function(const Function *fn) { return clone_function_into(fn->module, fn); }

static Data *clone_data(Module *module, const Data *data) {
    Data *copy = arena_new(&module->arena, Data);
    *copy = (Data){.bytes = data->bytes, .byte_count = data->byte_count};
    for_each(address, data->addresses)
        vec_push(&module->arena, &copy->addresses,
                 (DataAddress){address->offset, symbol_in(module, address->target), address->addend});
    return copy;
}

Module *clone_module(const Module *module) {
    Module *copy = module_like(module);
    copy->is_prepared = module->is_prepared;
    copy->estimated_time = module->estimated_time;
    copy->estimated_size = module->estimated_size;
    for_each(file, module->files) module_file(copy, *file);
    copy->inlined_calls.count = 0;
    for_each(call, module->inlined_calls) vec_push(&copy->arena, &copy->inlined_calls, *call);
    for_each(symbol, module->symbols) *declare_symbol(copy, (*symbol)->name, (*symbol)->kind) = **symbol;
    for_each_pointer(symbol, copy->symbols) {
        if (symbol->function) symbol->function = clone_function_into(copy, symbol->function);
        if (symbol->data) symbol->data = clone_data(copy, symbol->data);
        symbol->alias_of = symbol_in(copy, symbol->alias_of);
        symbol->description = NULL;
    }
    return copy;
}
