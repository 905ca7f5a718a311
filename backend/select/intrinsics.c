// A `machine` names a row of the instruction table, and the row says what its operands are. They come in this order,
// each only if the row has a use for it:
//
//     left,  second,  third (a mask),  those in fixed registers,  an immediate,  the condition that is the result
//
//     %c = machine v128 @PALIGNR, %a, %b, i32 4      =>      c = palignr a, b, 4
//     %z = machine i32 @PTEST, %a, %b, i32 4         =>      ptest a, b;  z = sete
#include "backend/select/select.h"

#include "ir/vectors.h"
#include "support/fatal.h"

typedef struct {
    Selector *selector;
    const Inst *inst;
    uint32_t next;
} Operands;

// Only IR that was written by hand can be wrong.
static _Noreturn void refuse(const Inst *inst) {
    fatal("line %u: these are not the operands of an instruction called %s", inst->position.line,
          arg(inst, 0)->symbol->name->text);
}

static Inst *take(Operands *operands, OperandType type) {
    Inst *value = operands->next < operands->inst->arg_count ? arg(operands->inst, operands->next++) : NULL;
    if (!value || (type == NONE ? !is_int_constant(value) : is_xmm_operand(type) == ir_is_integer(value->type)))
        refuse(operands->inst);
    return value;
}

static MOp row_named(const Selector *selector, const Inst *inst) {
    MOp op = M_COUNT - 1;
    while (op && strcmp(x86_info[op].name, arg(inst, 0)->symbol->name->text) != 0) op--;
    if (!has_form(op, FORM_RR) && !has_form(op, FORM_RI) && op != M_COPY) refuse(inst);
    return x86_info[op].with_avx && has_feature(selector->mf, CPU_AVX) ? x86_info[op].with_avx : op;
}

static unsigned size_for(const X86Info *info, const Inst *inst) {
    unsigned general = sizeof(uint32_t), vector = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        IrType type = i ? arg(inst, i)->type : inst->type;
        unsigned *widest = ir_is_integer(type) ? &general : &vector;
        *widest = MAX(*widest, ir_size(type));
    }
    return info->first == GPR || info->second == GPR ? general : vector;
}

// The count of a shift is an immediate if it is a constant, and else goes through a vector register.
static void select_shift(Selector *selector, MInst *shift, Inst *count) {
    if (is_int_constant(count)) {
        shift->form = FORM_RI;
        shift->immediate = (int64_t)MIN(unsigned_value(count), UINT8_MAX);
    } else {
        shift->form = FORM_RR;
        emit_lane_fill(selector, shift->right = new_temporary(selector, IR_V128), count);
    }
}

static void take_result(Operands *operands, const MInst *machine, Reg dst) {
    Selector *selector = operands->selector;
    RegSet written = x86_info[machine->op].fixed_writes;
    if (operands->next == operands->inst->arg_count && written) {
        emit_copy(selector, dst, (Reg)__builtin_ctz(written));
        return;
    }
    Reg flag = new_temporary(selector, IR_I8);
    emit(selector, make_r(M_SET, 1, flag))->condition = (Condition)(take(operands, NONE)->integer & CC_G);
    emit(selector, make_rr(M_MOVZX8, sizeof(uint32_t), dst, flag));
}

static void select_by_row(Selector *selector, const Inst *inst, MOp op, Reg dst) {
    const X86Info *info = &x86_info[op];
    Operands operands = {selector, inst, 1};
    MInst machine = make_r(op, size_for(info, inst), dst);
    Inst *left = info->role == WRITES ? NULL : take(&operands, info->first);
    bool is_shift =
        has_form(op, FORM_RI) && is_xmm_operand(info->first) && ir_is_integer(arg(inst, inst->arg_count - 1)->type);
    Inst *second = take(&operands, !is_shift ? info->second : info->rm ? GPR : NONE);
    if (left && mop_has(op, COMMUTES) && is_in_memory(selector, left)) SWAP(left, second);
    if (left) machine.left = use_register(selector, left);
    if (is_shift)
        select_shift(selector, &machine, second);
    else
        set_second_operand(selector, &machine, second);
    if (info->flags & MASK_LAST) machine.third = use_register(selector, take(&operands, PACKED));
    for_each_bit(reg, info->fixed_reads) copy_value(selector, reg, take(&operands, is_xmm(reg) ? PACKED : GPR));
    if (info->flags & THIRD_IMMEDIATE) machine.immediate = (uint8_t)take(&operands, NONE)->integer;
    emit(selector, machine);
    if (info->role == READS) take_result(&operands, &machine, dst);
}

// COPY gives a vector another width. What it adds is undefined.
void select_intrinsic(Selector *selector, const Inst *inst) {
    MOp op = row_named(selector, inst);
    Reg dst = result_register(selector, inst);
    if (mop_has(op, FUSED) && inst->arg_count != 5) refuse(inst);
    if (op == M_COPY)
        emit_copy(selector, dst, use_register(selector, take(&(Operands){selector, inst, 1}, PACKED)));
    else if (op == M_MOVD_IN || op == M_MOVQ_IN)
        emit_lane_fill(selector, dst, take(&(Operands){selector, inst, 1}, GPR));
    else if (mop_has(op, FUSED))
        select_fused_intrinsic(selector, inst, op);
    else
        select_by_row(selector, inst, op, dst);
}
