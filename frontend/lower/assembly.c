// Inline assembly. The checker has done the work; what is left is to keep alive the names that the text mentions:
//
//     static int count;  ...  asm("incl count(%rip)")       `count` stays, and stays as it is, though no C code uses it
#include "frontend/check/extensions/assembly.h"
#include "frontend/lower/lowerer.h"

static AssemblyOperandVec copy_operands(Module *module, AssemblyOperandVec operands) {
    operands.items = arena_copy(&module->arena, operands.items, operands.count * sizeof *operands.items);
    operands.capacity = operands.count;
    return operands;
}

void lower_assembly(Lowerer *lowerer, const AssemblyStmt *statement) {
    Builder *builder = &lowerer->builder;
    Assembly *assembly = arena_copy(&lowerer->module->arena, &statement->instruction, sizeof *assembly);
    assembly->inputs = copy_operands(lowerer->module, assembly->inputs);
    assembly->outputs = copy_operands(lowerer->module, assembly->outputs);
    vec_push(lowerer->checker->arena, &lowerer->templates, assembly->text);

    Inst *values[MOST_ASSEMBLY_OPERANDS];
    Position position = builder->position;
    for (uint32_t i = 0; i < assembly->inputs.count; i++)
        values[i] = lower_operand(lowerer, statement->inputs.items[i]);
    builder->position = position;
    const AssemblyOperand *outputs = assembly->outputs.items;
    Inst *inst = build_inst(builder, OP_ASM, assembly->outputs.count ? outputs[0].type : IR_VOID,
                            assembly->inputs.count, values);
    inst->assembly = assembly;
    values[0] = inst;
    for (uint32_t i = 1; i < assembly->outputs.count; i++)
        values[i] =
            build_inst(builder, OP_OUTPUT, outputs[i].type, 2, (Inst *[]){inst, int_constant(builder->fn, IR_I32, i)});
    for (uint32_t i = 0; i < assembly->outputs.count; i++)
        build_store(builder, lower_object(lowerer, statement->outputs.items[i]).address, values[i], (AliasTag){0});
}

void strip_naked_function(Lowerer *lowerer, Inst *arrival) {
    Block *entry = entry_block(lowerer->builder.fn);
    bool is_bare = lowerer->builder.block == entry;
    for (Inst *inst = arrival ? arrival->next : entry->first; inst; inst = inst->next)
        is_bare &= inst->op == OP_ASM && !inst->assembly->outputs.count && !inst->arg_count;
    if (!is_bare)
        error_at(lowerer->checker, lowerer->function->at, "a naked function may hold only assembly without operands");
    for (Inst *earlier; is_bare && arrival; arrival = earlier) {
        earlier = arrival->prev;
        remove_inst(arrival);
    }
    if (is_reachable(lowerer)) build_inst(&lowerer->builder, OP_TRAP, IR_VOID, 0, NULL);
}

void lower_free_assembly(Lowerer *lowerer) {
    Module *module = lowerer->module;
    for_each(piece, lowerer->checker->free_assembly) {
        if (is_blank_template(piece->name->text)) continue;
        vec_push(&module->arena, &module->assembly, (FreeAssembly){piece->name, position_of(lowerer, piece->at)});
        vec_push(lowerer->checker->arena, &lowerer->templates, piece->name);
    }
}

void keep_mentioned_names(Lowerer *lowerer) {
    while (lowerer->templates.count) {
        TemplateReader reader = read_template(vec_pop(&lowerer->templates));
        for (const Name *word; (word = next_name_in(&reader));) {
            Entity *entity = name_info(lowerer->checker, word)->linked;
            if (!entity || !entity->is_defined) continue;
            entity->symbol_flags |= SYMBOL_USED;
            symbol_of(lowerer, entity);
        }
    }
}
