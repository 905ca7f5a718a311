// Each function here is build_inst with the result type worked out.
#include "ir/build.h"

#include "ir/vectors.h"

Inst *build_inst(Builder *builder, Op op, IrType type, uint32_t arg_count, Inst *const *args) {
    Inst *inst = new_inst(builder->fn, op, type, arg_count);
    for (uint32_t i = 0; i < arg_count; i++) set_arg(inst, i, args[i]);
    inst->position = builder->position;
    insert_inst(inst, builder->block, builder->before);
    return inst;
}

Inst *build_unary(Builder *builder, Op op, Inst *value) { return build_inst(builder, op, value->type, 1, &value); }

Inst *build_binary(Builder *builder, Op op, Inst *left, Inst *right) {
    IrType type = is_compare(op) ? IR_I32 : is_vector_op(op) ? plain_vector(ir_size(left->type)) : left->type;
    return build_inst(builder, op, type, 2, (Inst *[]){left, right});
}

Inst *build_immediate(Builder *builder, Op op, Inst *left, int64_t right) {
    return build_binary(builder, op, left, int_constant(builder->fn, left->type, right));
}

Inst *build_convert(Builder *builder, Op op, IrType type, Inst *value) {
    if (op == OP_BITCAST && ir_is_vector(type) && ir_stands_for(value->type, type)) return value;
    return build_inst(builder, op, type, 1, &value);
}

Inst *build_lanes(Builder *builder, Op op, IrType lane, Inst *left, Inst *right) {
    if (op_has(vector_ops[op].scalar, IS_LOGIC)) return build_binary(builder, op, left, right);
    return build_inst(builder, op, vector_type(lane, ir_size(left->type)), op_info[op].operand_count,
                      (Inst *[]){left, right});
}

Inst *build_lanes_by(Builder *builder, Op op, IrType lane, Inst *vector, int64_t constant) {
    return build_lanes(builder, op, lane, vector, int_constant(builder->fn, IR_I32, constant));
}

Inst *build_resize(Builder *builder, IrType type, Inst *value, bool is_signed) {
    if (value->type == type) return value;
    return build_convert(builder, resizing_op(value->type, type, is_signed), type, value);
}

Inst *build_select(Builder *builder, Inst *condition, Inst *if_true, Inst *if_false) {
    return build_inst(builder, OP_SELECT, if_true->type, 3, (Inst *[]){condition, if_true, if_false});
}

Inst *build_offset(Builder *builder, Inst *address, int64_t bytes) {
    return bytes ? build_immediate(builder, OP_OFFSET, address, bytes) : address;
}

Inst *build_aligned(Builder *builder, Inst *address, uint32_t alignment) {
    Inst *padding = build_immediate(builder, OP_AND, build_unary(builder, OP_NEG, address), alignment - 1);
    return build_binary(builder, OP_OFFSET, address, padding);
}

Inst *build_slot(Builder *builder, uint32_t size, uint32_t alignment, const Name *name) {
    if (alignment <= STACK_ALIGNMENT) return new_slot(builder->fn, size, alignment, name);
    return build_aligned(builder, new_slot(builder->fn, size + alignment - STACK_ALIGNMENT, STACK_ALIGNMENT, name),
                         alignment);
}

Inst *build_load(Builder *builder, IrType type, Inst *address, AliasTag tag) {
    Inst *load = build_inst(builder, OP_LOAD, type, 1, &address);
    load->tag = tag;
    return load;
}

Inst *build_store(Builder *builder, Inst *address, Inst *value, AliasTag tag) {
    Inst *store = build_inst(builder, OP_STORE, IR_VOID, 2, (Inst *[]){address, value});
    store->tag = tag;
    return store;
}

Inst *build_memcpy(Builder *builder, Inst *to, Inst *from, uint64_t size) {
    Inst *count = int_constant(builder->fn, IR_I64, (int64_t)size);
    return build_inst(builder, OP_MEMCPY, IR_VOID, 3, (Inst *[]){to, from, count});
}

Inst *build_memset(Builder *builder, Inst *to, uint8_t byte, uint64_t size) {
    Inst *value = int_constant(builder->fn, IR_I32, byte), *count = int_constant(builder->fn, IR_I64, (int64_t)size);
    return build_inst(builder, OP_MEMSET, IR_VOID, 3, (Inst *[]){to, value, count});
}

Inst *build_call(Builder *builder, const Signature *signature, Inst *callee, Inst *const *arguments) {
    Inst *call = new_inst(builder->fn, OP_CALL, signature->results[0], signature->parameter_count + 1);
    call->signature = signature;
    call->position = builder->position;
    set_arg(call, 0, callee);
    for (uint32_t i = 0; i < signature->parameter_count; i++) set_arg(call, i + 1, arguments[i]);
    insert_inst(call, builder->block, builder->before);
    return call;
}

Inst *build_jump(Builder *builder, Block *target) {
    add_edge(builder->fn, builder->block, target, 1);
    return build_inst(builder, OP_JUMP, IR_VOID, 0, NULL);
}

Inst *build_branch(Builder *builder, Inst *condition, Block *if_true, Block *if_false) {
    add_edge(builder->fn, builder->block, if_true, 0.5F);
    add_edge(builder->fn, builder->block, if_false, 0.5F);
    return build_inst(builder, OP_BR, IR_VOID, 1, &condition);
}

int compare_switch_cases(const void *a, const void *b) {
    const SwitchCase *x = a, *y = b;
    return THREE_WAY(x->low, y->low);
}

Inst *build_switch(Builder *builder, Inst *value, Block *const *targets, uint32_t target_count, const SwitchCase *cases,
                   uint32_t case_count) {
    for (uint32_t i = 0; i < target_count; i++)
        add_edge(builder->fn, builder->block, targets[i], 1 / (float)target_count);
    Inst *inst = build_inst(builder, OP_SWITCH, IR_VOID, 1, &value);
    inst->cases = arena_copy(&builder->fn->arena, cases, case_count * sizeof *cases);
    inst->case_count = case_count;
    sort_items(inst->cases, case_count, sizeof *cases, compare_switch_cases);
    return inst;
}

Inst *build_return(Builder *builder, Inst *first, Inst *second) {
    return build_inst(builder, OP_RET, IR_VOID, second ? 2 : first ? 1 : 0, (Inst *[]){first, second});
}
