// Folding: doing at compile time what does not depend on the run.
#include "ir/fold.h"

#include <math.h>

Inst *fold_operation(Function *fn, Op op, IrType type, const Inst *left, const Inst *right) {
    IrValue a = constant_value(left), b = right ? constant_value(right) : (IrValue){0}, result;
    if (is_vector_op(op) || (op == OP_FDIV && number_of(type, b) == 0)) return NULL;
    if ((op == OP_FTOI || op == OP_FTOU) && !fits_integer(op, type, number_of(left->type, a))) return NULL;
    if (!evaluate_operation(op, type, left->type, a, b, &result)) return NULL;
    if (ir_is_float(type) && op != OP_BITCAST && isnan(number_of(type, result))) return NULL;
    if (!fn->module->no_trapping_math && is_exceptional(op, type, left->type, a, b, result)) return NULL;
    return bits_constant(fn, type, (uint64_t)result.low, result.high);
}

bool evaluate_inst(const Inst *inst, IrValue left, IrValue right, IrValue *result) {
    IrType from = arg(inst, 0)->type;
    *result = (IrValue){0};
    if (inst->flags & INST_QUIET && isunordered(number_of(from, left), number_of(from, right))) return true;
    return evaluate_operation(inst->op, inst->type, from, left, right, result);
}

uint32_t successor_for(const Inst *terminator, int64_t value) {
    if (terminator->op == OP_BR) return value == 0;
    const SwitchCase *cases = terminator->cases;
    uint32_t index;
    FIND_FIRST(index, terminator->case_count, cases[index].high >= value);
    return index < terminator->case_count && cases[index].low <= value ? cases[index].successor : 0;
}

Inst *fold_load(Function *fn, IrType type, const Inst *global) {
    const Symbol *symbol = global->symbol;
    uint64_t offset = (uint64_t)global->offset, size = ir_size(type);
    if (!symbol->data || !symbol_has(symbol, SYMBOL_READ_ONLY) || !is_final_definition(fn->module, symbol)) return NULL;
    if (offset > symbol->size || size > symbol->size - offset || size > sizeof(uint64_t[2])) return NULL;

    // A load that touches an address is known only if it takes exactly that.
    const DataAddress *addresses = symbol->data->addresses.items;
    uint32_t count = symbol->data->addresses.count, first;
    FIND_FIRST(first, count, addresses[first].offset + sizeof(uint64_t) > offset);
    if (first < count && addresses[first].offset < offset + size) {
        bool is_exact = addresses[first].offset == offset && type == IR_I64;
        return is_exact ? global_address(fn, addresses[first].target, addresses[first].addend) : NULL;
    }

    uint64_t words[2] = {0};
    if (offset < symbol->data->byte_count)
        memcpy(words, symbol->data->bytes + offset, MIN(size, symbol->data->byte_count - offset));
    return bits_constant(fn, type, words[0], words[1]);
}
