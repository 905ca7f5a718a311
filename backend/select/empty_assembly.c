// An asm without instructions still has effects: each input is computed and put where its constraint says, and
// each output comes out of a register that the optimizer knows nothing about.
//
//     %y = asm "" (i32 %x in 0, i64 %p in register) -> (i32 in register)     =>     use x;  use p;  y = copy x
//
// `use` gives no code, but keeps its operand alive until the last dead move has been deleted.
#include "backend/select/select.h"

#include "ir/assembly.h"

// The register that an operand has to be in; NO_REG if any will do. The stack and frame pointers keep their own
// values, and the scratch register keeps none.
static Reg register_to_fill(const Assembly *assembly, const AssemblyOperand *input) {
    const AssemblyOperand *place = input->constraint == IN_OUTPUT ? &assembly->outputs.items[input->number] : input;
    Reg reg = place->constraint == IN_NAMED_REGISTER ? physical_register(place->number) : NO_REG;
    return reg == RSP || reg == RBP || reg == XMM_SCRATCH ? NO_REG : reg;
}

// Returns the registers that hold the inputs. An address is not computed: nothing reads through it.
static Reg *place_inputs(Selector *selector, const Inst *inst) {
    const Assembly *assembly = inst->assembly;
    Reg *registers = arena_array(selector->mf->arena, Reg, inst->arg_count);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (assembly->inputs.items[i].constraint == IN_MEMORY) continue;
        registers[i] = register_to_fill(assembly, &assembly->inputs.items[i]);
        if (registers[i]) {
            copy_value(selector, registers[i], arg(inst, i));
        } else {
            // One at a time, so that any number of inputs finds room.
            registers[i] = use_register(selector, arg(inst, i));
            emit(selector, make_r(M_USE, register_size(arg(inst, i)->type), registers[i]));
        }
    }
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (set_of(registers[i])) emit(selector, make_r(M_USE, register_size(arg(inst, i)->type), registers[i]));
    return registers;
}

// Where an output is found; NO_REG if it may be anything.
static Reg register_of_output(const Assembly *assembly, const Reg *inputs, uint32_t index) {
    const AssemblyOperand *output = &assembly->outputs.items[index];
    Reg named = output->constraint == IN_NAMED_REGISTER ? physical_register(output->number) : NO_REG;
    uint32_t input = input_tied_to(assembly, index);
    if (input < assembly->inputs.count && named != RSP) return inputs[input];
    return named == XMM_SCRATCH ? NO_REG : named;
}

void select_empty_assembly(Selector *selector, const Inst *inst) {
    const Assembly *assembly = inst->assembly;
    emit(selector, (MInst){.op = M_BARRIER});
    const Reg *inputs = place_inputs(selector, inst);

    RegSet changed = 0, filled = 0;
    for_each_bit(number, assembly->clobbers) changed |= set_of(physical_register(number));
    for (uint32_t i = 0; i < assembly->outputs.count; i++) changed |= set_of(register_of_output(assembly, inputs, i));
    for (uint32_t i = 0; i < inst->arg_count; i++) filled |= set_of(inputs[i]);
    changed &= ~REG_BIT(RSP);
    selector->mf->named_registers |= changed | filled;
    for_each_bit(reg, changed & ~filled) emit(selector, make_r(M_UNDEF, 8, reg));

    for (const Inst *output = inst; output == inst || output->op == OP_OUTPUT; output = output->next) {
        Reg to = state_of(selector, output)->reg;
        if (!to) continue;
        Reg from = register_of_output(assembly, inputs, output_index(output));
        emit(selector, from ? make_rr(M_COPY, 8, to, from) : make_r(M_UNDEF, 8, to));
    }
}
