// The arithmetic is the evaluator's, as in `minicc run --interpret`. Unlike that interpreter, this one looks at each
// instruction's operands to see whether its flags hold, and it starts fast enough to be run millions of times.
#include "tests/unit/run_function.h"

#include "ir/fold.h"

#include <fenv.h>
#include <math.h>

enum { MOST_STEPS = 100000 };

typedef struct {
    Arena arena;
    IrValue *values, *incoming; // by id: the values, and what phis are about to take
    Outcome outcome;
} Machine;

static IrValue operand(const Machine *machine, const Inst *inst, uint32_t index) {
    if (index >= inst->arg_count) return (IrValue){0};
    const Inst *value = arg(inst, index);
    if (value->op == OP_GLOBAL) return (IrValue){(intptr_t)value->symbol->data->bytes + value->offset, 0};
    return value->op == OP_CONST ? constant_value(value) : machine->values[value->id];
}

static void *memory_at(IrValue address) {
    void *pointer = NULL;
    memcpy(&pointer, &address.low, sizeof pointer);
    return pointer;
}

// ---- What is undefined, and what is open

static bool overflows(Op op, int64_t left, int64_t right, unsigned bits) {
    int64_t result = 0;
    unsigned count = (unsigned)right & (bits - 1);
    if (op == OP_ZEXT) return left < 0;
    if (op == OP_SHL) return sign_extend((uint64_t)left << count, bits) >> count != left;
    bool wraps = op == OP_ADD   ? __builtin_add_overflow(left, right, &result)
                 : op == OP_SUB ? __builtin_sub_overflow(left, right, &result)
                 : op == OP_NEG ? __builtin_sub_overflow(0, left, &result)
                                : __builtin_mul_overflow(left, right, &result);
    return wraps || result != sign_extend((uint64_t)result, bits);
}

static bool breaks_promise(const Inst *inst, IrValue left, IrValue right, IrValue result) {
    if (inst->flags & INST_NO_WRAP) return overflows(inst->op, left.low, right.low, ir_bits(inst->type));
    if (!(inst->flags & INST_EXACT)) return false;
    IrValue undone = {0};
    evaluate_operation(op_has(inst->op, MAY_TRAP) ? OP_MUL : OP_SHL, inst->type, inst->type, result, right, &undone);
    return undone.low != left.low;
}

// By its bits, since even looking at a signalling NaN raises an exception.
static bool is_signalling(IrType type, IrValue value) {
    if (type != IR_F32 && type != IR_F64) return false;
    uint64_t magnitude = (uint64_t)value.low & low_mask(ir_bits(type) - 1);
    uint64_t quiet_bit = UINT64_C(1) << (type == IR_F32 ? 22 : 51),
             infinity = low_mask(ir_bits(type) - 1) & ~(2 * quiet_bit - 1);
    return magnitude > infinity && !(magnitude & quiet_bit);
}

static bool is_nan(const Inst *value, IrValue bits) {
    return ir_is_float(value->type) && isnan(number_of(value->type, bits));
}

static bool is_open(const Inst *inst, IrValue left, IrValue right, IrValue result) {
    switch (inst->op) {
    case OP_CLZ:
    case OP_CTZ: return !left.low;
    case OP_FTOI:
    case OP_FTOU: return !fits_integer(inst->op, inst->type, number_of(arg(inst, 0)->type, left));
    case OP_BITCAST: return is_nan(arg(inst, 0), left) || is_signalling(inst->type, result);
    case OP_LOAD: return is_signalling(inst->type, result);
    case OP_STORE: return is_nan(arg(inst, 1), right);
    default: return false;
    }
}

// ---- Running

static void note_undefined(Machine *machine, const Inst *inst) {
    if (!machine->outcome.undefined) machine->outcome.undefined = inst;
}

static void execute(Machine *machine, const Inst *inst) {
    IrValue left = operand(machine, inst, 0), right = operand(machine, inst, 1), third = operand(machine, inst, 2);
    IrValue result = {0};
    switch (inst->op) {
    case OP_SELECT: result = left.low ? right : third; break;
    case OP_STORE: memcpy(memory_at(left), &right, ir_size(arg(inst, 1)->type)); break;
    case OP_MEMSET: memset(memory_at(left), (int)right.low, (size_t)third.low); break;
    case OP_LOAD:
        memcpy(&result, memory_at(left), ir_size(inst->type));
        result = value_from_bits(inst->type, (uint64_t)result.low, result.high);
        break;
    default:
        if (!evaluate_inst(inst, left, right, &result) || breaks_promise(inst, left, right, result))
            note_undefined(machine, inst);
    }
    machine->outcome.is_open |= is_open(inst, left, right, result);
    machine->values[inst->id] = result;
}

// Returns the terminator.
static const Inst *run_block(Machine *machine, Edge entry) {
    for_each_phi(phi, entry.block) machine->incoming[phi->id] = operand(machine, phi, entry.index);
    for_each_phi(phi, entry.block) machine->values[phi->id] = machine->incoming[phi->id];
    for (const Inst *inst = first_non_phi(entry.block); inst != entry.block->last; inst = inst->next)
        execute(machine, inst);
    return entry.block->last;
}

static void run(Machine *machine, Block *entry) {
    const Inst *last = run_block(machine, (Edge){.block = entry});
    for (uint32_t steps = 0; last->block->succs.count && steps < MOST_STEPS; steps++) {
        uint32_t successor = last->op == OP_JUMP ? 0 : successor_for(last, operand(machine, last, 0).low);
        last = run_block(machine, last->block->succs.items[successor]);
    }
    if (last->op != OP_RET) note_undefined(machine, last);
    machine->outcome.result = operand(machine, last, 0).low;
}

Outcome run_on(const Function *fn, int64_t first, int64_t second) {
    Machine machine = {0};
    machine.values = arena_array(&machine.arena, IrValue, fn->id_count);
    machine.incoming = arena_array(&machine.arena, IrValue, fn->id_count);
    machine.values[fn->params[0]->id].low = first;
    machine.values[fn->params[1]->id].low = second;
    for_each(slot, fn->slots)
        machine.values[(*slot)->id].low = (intptr_t)arena_array(&machine.arena, uint8_t, (*slot)->size);
    if (fetestexcept(FE_ALL_EXCEPT)) feclearexcept(FE_ALL_EXCEPT); // testing is much the quicker
    run(&machine, entry_block(fn));
    machine.outcome.exceptions = fetestexcept(FE_ALL_EXCEPT);
    arena_release(&machine.arena);
    return machine.outcome;
}
