// An asm with instructions. It may have thirty operands, which is more than an MInst holds. So each gets a physical
// register here, as the arguments of a call do, and the allocator only has to keep out of the way:
//
//     %y = asm "add %2, %0" (i32 %x in 0, i32 %n in register) -> (i32 in register)
//
//     rax = copy x;  rdx = copy n;  asm "add %edx, %eax";  y = copy rax
//
// An input and an output share a register only if they must, which forgives a template that lacks an `&`.
#include "backend/select/select.h"

#include "ir/assembly.h"

#include <stdlib.h>

typedef struct {
    Selector *selector;
    const Inst *inst;
    PlacedAssembly placed;
    PlacedOperand *outputs, *inputs;
    Inst **sources;     // by input: the value that its register is given, or null
    RegSet closed;      // to all operands
    RegSet for_inputs;  // taken when the asm starts
    RegSet for_outputs; // and when it ends
} Placer;

static bool is_mentioned(const Name *text, uint32_t number) {
    for (const char *next = text->text; (next = strchr(next, '%')); next++) {
        if (*++next == '%' || *next == '=') continue;
        if (strtoul(next + (*next > '9'), NULL, 10) == number) return true;
    }
    return false;
}

// Takes the constant offsets off an address.
static Inst *split_offset(Inst *value, int64_t *offset) {
    for (*offset = 0;
         value->op == OP_OFFSET && is_immediate(arg(value, 1)) && fits_int32(*offset + arg(value, 1)->integer);
         value = arg(value, 0))
        *offset += arg(value, 1)->integer;
    return value;
}

static bool is_allowed_constant(char letter, int64_t value) {
    static const int64_t largest[] = {
        ['I'] = 31, ['J'] = 63, ['M'] = 3, ['N'] = UINT8_MAX, ['O'] = INT8_MAX, ['Z'] = UINT32_MAX};
    if (letter == 'K') return fits_int8(value);
    if (letter == 'L') return value == UINT8_MAX || value == UINT16_MAX || value == UINT32_MAX;
    return strchr("IJMNOZ", letter) ? value >= 0 && value <= largest[(int)letter] : fits_int32(value);
}

static bool place_as_constant(PlacedOperand *place, const AssemblyOperand *input, Inst *value) {
    bool takes_any = input->constraint == IN_CONSTANT || input->constant == 'X';
    const Inst *base = split_offset(value, &place->constant);
    if (base->op == OP_GLOBAL && takes_any) place->address.symbol = base->symbol;
    place->constant = (int64_t)((uint64_t)place->constant + (uint64_t)(base->op == OP_GLOBAL   ? base->offset
                                                                       : is_int_constant(base) ? base->integer
                                                                                               : 0));
    return place->is_constant =
               place->address.symbol ||
               (is_int_constant(base) &&
                (takes_any || (input->constant && is_allowed_constant(input->constant, place->constant))));
}

static Reg first_free(const AssemblyOperand *operand, RegSet taken) {
    static const Reg order[] = {RAX, RDX, RCX, RSI, RDI, R8, R9, R10, R11, RBX, R12, R13, R14, R15, RBP};
    Reg last = operand->constraint == IN_HALVED_REGISTER ? RBX : operand->constraint == IN_OLD_REGISTER ? RDI : R15;
    if (!ir_is_integer(operand->type))
        return XMM_REGISTERS & ~taken ? (Reg)__builtin_ctz(XMM_REGISTERS & ~taken) : NO_REG;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (order[i] <= last && !(taken & REG_BIT(order[i]))) return order[i];
    return NO_REG;
}

static Reg claim_register(Placer *placer, const AssemblyOperand *operand, bool at_start, bool at_end) {
    Reg reg = operand->constraint == IN_NAMED_REGISTER
                  ? physical_register(operand->number)
                  : first_free(operand, placer->closed | placer->for_inputs | placer->for_outputs);
    if (!reg)
        reg = first_free(operand,
                         placer->closed | (at_start ? placer->for_inputs : 0) | (at_end ? placer->for_outputs : 0));
    if (at_start) placer->for_inputs |= set_of(reg);
    if (at_end) placer->for_outputs |= set_of(reg);
    if (!reg && !operand->may_spill) placer->placed.fault = "the asm needs more registers than there are";
    if (reg == XMM_SCRATCH) placer->placed.fault = "xmm15 as an operand of an asm is not supported";
    return reg;
}

// Operands in memory that have one base share its register.
static void place_in_memory(Placer *placer, uint32_t index) {
    Selector *selector = placer->selector;
    int64_t offset;
    Inst *base = split_offset(arg(placer->inst, index), &offset);
    Address *address = &placer->inputs[index].address;
    if (base->op == OP_SLOT || (base->op == OP_GLOBAL && is_near(selector->fn->module, base->symbol) &&
                                !symbol_has(base->symbol, SYMBOL_THREAD) && fits_int32(base->offset + offset))) {
        *address = base->op == OP_SLOT
                       ? frame_object_of(selector, base, base->size, base->align)
                       : (Address){.kind = AT_SYMBOL, .symbol = base->symbol, .displacement = (int32_t)base->offset};
        *address = displaced(*address, offset);
        return;
    }
    *address = at_register(NO_REG, (int32_t)offset);
    for (uint32_t i = 0; i < index; i++)
        if (placer->sources[i] == base && placer->inputs[i].address.base)
            address->base = placer->inputs[i].address.base;
    if (address->base) return;
    address->base = claim_register(placer, &placer->inst->assembly->inputs.items[index], true, false);
    placer->sources[index] = base;
}

static void place_input(Placer *placer, uint32_t index) {
    const Assembly *assembly = placer->inst->assembly;
    const AssemblyOperand *input = &assembly->inputs.items[index];
    PlacedOperand *place = &placer->inputs[index];
    Inst *value = arg(placer->inst, index);
    if (input->constraint == IN_MEMORY) {
        if (is_mentioned(assembly->text, assembly->outputs.count + index)) place_in_memory(placer, index);
    } else if (input->constraint == IN_OUTPUT || !place_as_constant(place, input, value)) {
        if (input->constraint == IN_CONSTANT)
            placer->placed.fault = "an operand of the asm must be a constant, and is not";
        place->reg = input->constraint == IN_OUTPUT ? placer->outputs[input->number].reg
                                                    : claim_register(placer, input, true, false);
        if (place->reg) placer->sources[index] = value;
        if (place->reg || !input->may_spill) return;
        place->address = new_frame_object(placer->selector->mf, place->size, MIN(place->size, STACK_ALIGNMENT));
        emit_store(placer->selector, place->address, value);
    }
}

// Those with the fewest choices go first.
static unsigned freedom_of(const AssemblyOperand *operand) {
    static const unsigned freedom[CONSTRAINT_COUNT] = {
        [IN_HALVED_REGISTER] = 1, [IN_OLD_REGISTER] = 2, [IN_ANY_REGISTER] = 3, [IN_MEMORY] = 3, [IN_OUTPUT] = 4};
    return operand->may_spill && operand->constraint != IN_NAMED_REGISTER ? 4 : freedom[operand->constraint];
}

static void place_operands(Placer *placer) {
    const Assembly *assembly = placer->inst->assembly;
    for (unsigned freedom = 0; freedom <= freedom_of(&(AssemblyOperand){.constraint = IN_OUTPUT}); freedom++) {
        for (uint32_t i = 0; i < assembly->outputs.count; i++) {
            const AssemblyOperand *output = &assembly->outputs.items[i];
            placer->outputs[i].size = (uint8_t)ir_size(output->type);
            if (freedom_of(output) == freedom)
                placer->outputs[i].reg = claim_register(
                    placer, output, output->is_early || input_tied_to(assembly, i) < assembly->inputs.count, true);
        }
        for (uint32_t i = 0; i < assembly->inputs.count; i++) {
            placer->inputs[i].size = (uint8_t)ir_size(assembly->inputs.items[i].type);
            if (freedom_of(&assembly->inputs.items[i]) == freedom) place_input(placer, i);
        }
    }
}

// The stack pointer as an operand keeps its value.
static void emit_with_copies(Placer *placer, RegSet clobbers) {
    Selector *selector = placer->selector;
    const Inst *inst = placer->inst;
    MInst opaque = {M_ASM, .address.displacement = (int32_t)selector->mf->assemblies.count - 1,
                    .clobbers = (clobbers | placer->for_outputs) & ~REG_BIT(RSP)};
    for_each(operand, placer->placed.operands) opaque.size = MAX(opaque.size, operand->size);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Reg reg = placer->inputs[i].reg ? placer->inputs[i].reg : placer->inputs[i].address.base;
        if (!placer->sources[i] || reg == RSP) continue;
        copy_value(selector, reg, placer->sources[i]);
        opaque.arguments |= REG_BIT(reg);
    }
    emit(selector, opaque);
    selector->mf->named_registers |= opaque.arguments | opaque.clobbers;
    for (const Inst *output = inst; output == inst || output->op == OP_OUTPUT; output = output->next)
        if (state_of(selector, output)->reg)
            emit_copy(selector, state_of(selector, output)->reg, placer->outputs[output_index(output)].reg);
}

// A trial may compile an asm that the program never keeps, so a fault is only noted here. It is reported if the code is
// ever joined to an object.
void select_assembly(Selector *selector, const Inst *inst) {
    MFunction *mf = selector->mf;
    const Assembly *assembly = inst->assembly;
    uint32_t count = assembly->outputs.count + assembly->inputs.count;
    RegSet clobbers = 0, frame_pointer = mf->has_frame_pointer ? REG_BIT(RBP) : 0;
    for_each_bit(number, assembly->clobbers) clobbers |= set_of(physical_register(number));
    PlacedOperand *operands = arena_array(mf->arena, PlacedOperand, count);
    Placer placer = {selector,
                     inst,
                     {assembly->text, {operands, count, count}, NULL},
                     operands,
                     operands + assembly->outputs.count,
                     arena_array(mf->arena, Inst *, inst->arg_count),
                     .closed = clobbers | frame_pointer};
    emit(selector, (MInst){.op = M_BARRIER});
    place_operands(&placer);
    if ((clobbers | placer.for_inputs | placer.for_outputs) & frame_pointer)
        placer.placed.fault = "the asm uses rbp, which is this function's frame pointer";
    vec_push(mf->arena, &mf->assemblies, placer.placed);
    if (!placer.placed.fault) {
        emit_with_copies(&placer, clobbers);
        return;
    }
    emit(selector, (MInst){M_ASM, .address.displacement = (int32_t)mf->assemblies.count - 1});
    for (const Inst *output = inst; output == inst || output->op == OP_OUTPUT; output = output->next)
        if (state_of(selector, output)->reg) emit(selector, make_r(M_UNDEF, 8, state_of(selector, output)->reg));
}
