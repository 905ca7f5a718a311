// Instructions on vectors. A value of a frame has 16 bytes, so the frame of a function with vectors has a second array
// of values, for the upper halves of wide ones.
#include "ir/vectors.h"
#include "ir/interpreter/machine.h"

#include <dlfcn.h>

static const char VECTOR_FUNCTION[] = "_ZGV";

bool is_vector_function(const char *name) { return !strncmp(name, VECTOR_FUNCTION, strlen(VECTOR_FUNCTION)); }

bool has_vectors(const Function *fn) {
    for_each_inst_in(inst, fn)
        for (uint32_t i = 0; i <= inst->arg_count; i++)
            if (ir_is_vector((i ? arg(inst, i - 1) : inst)->type)) return true;
    return false;
}

IrValue upper_half(const Frame *frame, const Inst *inst, uint32_t index) {
    const Inst *value = arg(inst, index);
    if (!is_wide_vector(value->type)) return (IrValue){0};
    return is_placeless(value) ? operand(frame, inst, index) : frame->values[frame->code->fn->id_count + value->id];
}

// Each word of a masked access is an access of its own.
static void move_words(const Machine *machine, const Inst *inst, WideValue *operands, WideValue *result) {
    int32_t mask[WIDE_BYTES / sizeof(int32_t)];
    memcpy(mask, &operands[1], sizeof mask);
    for (size_t i = 0, size = sizeof *mask; i < COUNT_OF(mask); i++) {
        if (mask[i] >= 0) continue;
        uint64_t address = (uint64_t)operands[0].halves[0].low + i * size;
        char *word = (char *)(inst->op == OP_LOAD_IF ? result : &operands[2]) + i * size;
        report_access(machine, address, size, inst->op == OP_LOAD_IF ? NULL : word);
        memcpy(inst->op == OP_LOAD_IF ? word : as_pointer(address), inst->op == OP_LOAD_IF ? as_pointer(address) : word,
               size);
    }
}

// `_ZGVdN4v_exp` is `exp` in four lanes.
static void call_in_lanes(Machine *machine, const Inst *call, const WideValue *arguments, WideValue *result) {
    const char *name = direct_callee(call)->name->text, *scalar_name = strchr(name + 1, '_');
    void *function = scalar_name ? dlsym(RTLD_DEFAULT, scalar_name + 1) : NULL;
    if (!function || !ir_is_vector(call->type)) stop(machine, "cannot interpret a call of '%s'", name);
    bool has_floats = (uint32_t)(name[strlen("_ZGVdN")] - '0') * sizeof(float) == ir_size(call->type);
    union {
        WideValue whole;
        float floats[WIDE_BYTES / sizeof(float)];
        double doubles[WIDE_BYTES / sizeof(double)];
    } a = {arguments[0]}, b = {arguments[1]};
    for (size_t i = 0; i < ir_size(call->type) / (has_floats ? sizeof(float) : sizeof(double)); i++) {
        if (has_floats)
            a.floats[i] = ((float (*)(float, float))(uintptr_t)function)(a.floats[i], b.floats[i]);
        else
            a.doubles[i] = ((double (*)(double, double))(uintptr_t)function)(a.doubles[i], b.doubles[i]);
    }
    *result = a.whole;
}

static void refuse_wide_vectors(Machine *machine, const Inst *inst) {
    for (uint32_t i = 0; i <= inst->arg_count; i++)
        if (is_wide_vector((i ? arg(inst, i - 1) : inst)->type))
            stop(machine, "the interpreter cannot pass a vector of 32 bytes through '%s'", op_info[inst->op].name);
}

bool run_on_vectors(Machine *machine, Frame *frame, const Inst *inst) {
    bool is_in_lanes = direct_callee(inst) && is_vector_function(direct_callee(inst)->name->text) && !called_body(inst);
    bool is_own =
        (is_vector_op(inst->op) && op_info[inst->op].shape != SHAPE_CONVERT) || is_wide_vector(accessed_type(inst));
    if (!is_own && !is_in_lanes) {
        refuse_wide_vectors(machine, inst);
        return false;
    }
    WideValue operands[3] = {0}, result = {0};
    for (uint32_t i = 0; i < MIN(inst->arg_count, 3); i++)
        operands[i] = (WideValue){{operand(frame, inst, i), upper_half(frame, inst, i)}};
    if (is_in_lanes) {
        call_in_lanes(machine, inst, operands + 1, &result);
    } else if (op_has(inst->op, IS_PURE)) {
        result = evaluate_vector(inst->op, inst->type, operands);
    } else if (is_vector_op(inst->op)) {
        move_words(machine, inst, operands, &result);
    } else {
        uint64_t address = (uint64_t)operands[0].halves[0].low;
        report_access(machine, address, WIDE_BYTES, inst->op == OP_STORE ? &operands[1] : NULL);
        if (inst->op == OP_STORE) memcpy(as_pointer(address), &operands[1], WIDE_BYTES);
        if (inst->op == OP_LOAD) memcpy(&result, as_pointer(address), WIDE_BYTES);
    }
    frame->values[inst->id] = result.halves[0];
    frame->values[frame->code->fn->id_count + inst->id] = result.halves[1];
    frame->inst = inst->next;
    return true;
}
