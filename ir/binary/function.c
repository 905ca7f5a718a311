// A function in binary. An operand may be defined further down, so all values are listed before any operand:
//
//     signature | parameters, slots, addresses | blocks, with their instructions | edges and operands | homes
//
// A value goes by its place in that list. A constant has none, and is written out where it is used.
#include "ir/binary.h"

#include "ir/assembly.h"
#include "ir/description.h"

typedef struct {
    Coder *coder;
    Module *module;
    Function *fn;
    bool reads;
    Arena scratch;
    InstVec values;
    uint32_t *numbers; // for a writer, by id: a place in `values`, plus one
} Body;

static void code_real(Coder *coder, void *real, size_t size) {
    uint64_t bits = 0;
    memcpy(&bits, real, size);
    CODE(coder, bits);
    memcpy(real, &bits, size);
}

static IrType code_type(Coder *coder, IrType type) { return (IrType)code_number(coder, type, IR_TYPE_COUNT - 1); }

// ---- What instructions carry

static const Signature *code_signature(Coder *coder, Module *module, const Signature *given) {
    uint32_t count = code_count(coder, given ? given->parameter_count : 0);
    Signature *signature = given ? (Signature *)given : new_signature(module, count);
    for (size_t i = 0; i < COUNT_OF(signature->results); i++)
        signature->results[i] = code_type(coder, signature->results[i]);
    CODE(coder, signature->is_variadic);
    for (uint32_t i = 0; i < count; i++) {
        Parameter *parameter = &signature->parameters[i];
        parameter->type = code_type(coder, parameter->type);
        CODE(coder, parameter->is_restrict);
        CODE(coder, parameter->byval_size);
        CODE(coder, parameter->byval_align);
        for (size_t kind = 0; kind < COUNT_OF(parameter->room); kind++) CODE(coder, parameter->room[kind]);
    }
    return signature;
}

static void code_assembly_operands(Body *body, AssemblyOperandVec *operands) {
    for (uint32_t i = 0, count = code_count(body->coder, operands->count); i < count; i++) {
        if (body->reads) vec_push(&body->module->arena, operands, (AssemblyOperand){0});
        operands->items[i].type = code_type(body->coder, operands->items[i].type);
        operands->items[i].constraint =
            (Constraint)code_number(body->coder, operands->items[i].constraint, CONSTRAINT_COUNT - 1);
        CODE(body->coder, operands->items[i].number);
        CODE(body->coder, operands->items[i].is_early);
        CODE(body->coder, operands->items[i].may_spill);
        CODE(body->coder, operands->items[i].constant);
    }
}

static const Assembly *code_assembly(Body *body, const Assembly *given) {
    Assembly *assembly = given ? (Assembly *)given : arena_new(&body->module->arena, Assembly);
    assembly->text = code_name(body->coder, assembly->text);
    code_assembly_operands(body, &assembly->inputs);
    code_assembly_operands(body, &assembly->outputs);
    CODE(body->coder, assembly->clobbers);
    CODE(body->coder, assembly->clobbers_memory);
    return assembly;
}

static void code_cases(Body *body, Inst *inst) {
    inst->case_count = code_count(body->coder, inst->case_count);
    if (body->reads) inst->cases = arena_array(&body->fn->arena, SwitchCase, inst->case_count);
    for (uint32_t i = 0; i < inst->case_count; i++) {
        CODE(body->coder, inst->cases[i].low);
        CODE(body->coder, inst->cases[i].high);
        CODE(body->coder, inst->cases[i].successor);
    }
}

static void code_branch_source(Coder *coder, BranchSource *source) {
    source->macro = code_name(coder, source->macro);
    CODE(coder, source->construct);
    CODE(coder, source->expected);
    CODE(coder, source->unroll);
    CODE(coder, source->in_and);
    CODE(coder, source->in_or);
    CODE(coder, source->is_negated);
    CODE(coder, source->compares_enumerator);
    CODE(coder, source->tests_pointer);
    CODE(coder, source->surprise);
}

// ---- Values

static void list_value(Body *body, Inst *value) {
    vec_push(&body->scratch, &body->values, value);
    if (!body->reads) body->numbers[value->id] = body->values.count;
}

static void code_placeless_values(Body *body) {
    Coder *coder = body->coder;
    Function *fn = body->fn;
    for (uint32_t i = 0; i < fn->signature->parameter_count; i++) {
        fn->params[i]->name = code_name(coder, fn->params[i]->name);
        list_value(body, fn->params[i]);
    }
    for (uint32_t i = 0, count = code_count(coder, fn->slots.count); i < count; i++) {
        Inst *slot = body->reads ? new_slot(fn, 0, 1, NULL) : fn->slots.items[i];
        CODE(coder, slot->size);
        CODE(coder, slot->align);
        CODE(coder, slot->flags);
        slot->name = code_name(coder, slot->name);
        list_value(body, slot);
    }
    for (uint32_t i = 0, count = code_count(coder, fn->addresses.count); i < count; i++) {
        const Inst *address = body->reads ? NULL : fn->addresses.items[i];
        Symbol *symbol = code_symbol_reference(coder, body->module, address ? address->symbol : NULL);
        int64_t offset = (int64_t)code_number(coder, address ? (uint64_t)address->offset : 0, UINT64_MAX);
        if (symbol) list_value(body, global_address(fn, symbol, offset));
    }
}

// A reader passes null for the instruction.
static void code_inst(Body *body, Block *block, Inst *inst) {
    Coder *coder = body->coder;
    Op op = (Op)code_number(coder, inst ? inst->op : 0, OP_COUNT - 1);
    IrType type = code_type(coder, inst ? inst->type : IR_VOID);
    uint32_t arg_count = code_count(coder, inst ? inst->arg_count : 0);
    if (!inst) insert_inst(inst = new_inst(body->fn, op, type, arg_count), block, NULL);
    CODE(coder, inst->flags);
    inst->tag.scalar_class = (uint32_t)code_number(coder, inst->tag.scalar_class, UINT8_MAX);
    inst->tag.member = (uint32_t)code_number(
        coder, inst->tag.member,
        body->module->obeys_type_rules ? MAX(body->module->member_shapes.count, 1) - 1 : UINT32_MAX);
    inst->position = code_position(coder, body->module, inst->position);
    if (op == OP_CALL) inst->signature = code_signature(coder, body->module, inst->signature);
    if (op == OP_ASM) inst->assembly = code_assembly(body, inst->assembly);
    if (op == OP_SWITCH) code_cases(body, inst);
    if (op == OP_BR) code_branch_source(coder, &inst->source);
    list_value(body, inst);
}

// The value may be null. After the listed values come the numbers for an undefined one and for a constant.
static Inst *code_operand(Body *body, Inst *value) {
    Coder *coder = body->coder;
    uint64_t undefined = body->values.count + 1, constant = undefined + 1;
    uint64_t number = !value                  ? 0
                      : value->op == OP_CONST ? constant
                      : value->op == OP_UNDEF ? undefined
                                              : body->numbers[value->id];
    number = code_number(coder, number, constant);
    if (number < undefined) return number ? body->values.items[number - 1] : NULL;
    IrType type = code_type(coder, value ? value->type : IR_VOID);
    if (number == undefined) return undefined_value(body->fn, type);
    IrValue bits = value ? constant_value(value) : (IrValue){0};
    CODE(coder, bits.low);
    CODE(coder, bits.high);
    return value || !type ? value : bits_constant(body->fn, type, (uint64_t)bits.low, bits.high);
}

// ---- Blocks

static void code_block(Body *body, Block *block) {
    uint32_t count = 0;
    for_each_inst(inst, block) count++;
    count = code_count(body->coder, count);
    for (Inst *inst = block->first; count--; inst = inst ? inst->next : NULL) code_inst(body, block, inst);
    block->label = code_symbol_reference(body->coder, body->module, block->label);
}

static void code_edge(Body *body, Edge *edge) {
    BlockVec blocks = body->fn->blocks;
    edge->block = blocks.items[code_number(body->coder, edge->block ? edge->block->id : 0, blocks.count - 1)];
    CODE(body->coder, edge->index);
    code_real(body->coder, &edge->probability, sizeof edge->probability);
}

// Both ends of each edge are kept, since the order of predecessors is that of a phi's operands.
static void code_links(Body *body, Block *block) {
    for (uint32_t i = 0, count = code_count(body->coder, block->preds.count); i < count; i++) {
        if (body->reads) vec_push(&body->fn->arena, &block->preds, (Edge){0});
        code_edge(body, &block->preds.items[i]);
    }
    for (uint32_t i = 0, count = code_count(body->coder, block->succs.count); i < count; i++) {
        if (body->reads) vec_push(&body->fn->arena, &block->succs, (Edge){0});
        code_edge(body, &block->succs.items[i]);
    }
    for_each_inst(inst, block) {
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            Inst *value = code_operand(body, body->reads ? NULL : arg(inst, i));
            if (body->reads && value) set_arg(inst, i, value);
            body->coder->has_failed |= !value;
        }
    }
}

static void code_labels_and_homes(Body *body) {
    Function *fn = body->fn;
    for (uint32_t i = 0, count = code_count(body->coder, fn->labels.count); i < count; i++) {
        if (body->reads) vec_push(&fn->arena, &fn->labels, NULL);
        fn->labels.items[i] = code_symbol_reference(body->coder, body->module, fn->labels.items[i]);
    }
    for (uint32_t i = 0, count = code_count(body->coder, fn->homes.count); i < count; i++) {
        if (body->reads) vec_push(&fn->arena, &fn->homes, (Home){0});
        Home *home = &fn->homes.items[i];
        home->description = code_description_reference(body->coder, body->module, home->description);
        home->address = code_operand(body, home->address);
        home->divisor = code_operand(body, home->divisor);
        CODE(body->coder, home->is_indirect);
    }
}

void code_function(Coder *coder, Module *module, Symbol *symbol) {
    const Signature *signature = code_signature(coder, module, symbol->function ? symbol->function->signature : NULL);
    if (!symbol->function) symbol->function = function_new(module, symbol, signature);
    Function *fn = symbol->function;
    Body body = {coder, module, fn, .reads = is_reading(coder)};
    body.numbers = arena_array(&body.scratch, uint32_t, fn->id_count);
    fn->position = code_position(coder, module, fn->position);
    code_real(coder, &fn->entry_count, sizeof fn->entry_count);
    code_placeless_values(&body);
    for (uint32_t count = code_count(coder, fn->blocks.count); fn->blocks.count < count;) new_block(fn);
    for_each_block(block, fn) code_block(&body, block);
    for_each_block(block, fn) code_links(&body, block);
    code_labels_and_homes(&body);
    arena_release(&body.scratch);
}
