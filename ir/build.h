// The builder: makes instructions at one place in a function. It folds nothing.
#pragma once

#include "ir/ir.h"

// A place in a function. It owns nothing, and may be copied.
typedef struct {
    Function *fn;
    Block *block;
    Inst *before;      // null to build at the end of the block
    Position position; // given to each new instruction
} Builder;

static inline Builder builder_before(Function *fn, Inst *inst) {
    return (Builder){fn, inst->block, inst, inst->position};
}
static inline Builder builder_at_end(Function *fn, Block *block, Position position) {
    return (Builder){fn, block, NULL, position};
}

// Any instruction. The caller fills in flags, tag and payload.
Inst *build_inst(Builder *builder, Op op, IrType type, uint32_t arg_count, Inst *const *args);

// An operation whose result has its operand's type.
Inst *build_unary(Builder *builder, Op op, Inst *value);
// Arithmetic or a comparison; or an operation on vectors whose lanes do not matter.
Inst *build_binary(Builder *builder, Op op, Inst *left, Inst *right);
// The same, with a constant of the left operand's type on the right.
Inst *build_immediate(Builder *builder, Op op, Inst *left, int64_t right);
// An operation on one value, with a result of this type.
Inst *build_convert(Builder *builder, Op op, IrType type, Inst *value);
// An operation on vectors, with such lanes in a result of their size; `right` is null if it has one operand.
Inst *build_lanes(Builder *builder, Op op, IrType lane, Inst *left, Inst *right);
// The same for a shift, a slide or a shuffle.
Inst *build_lanes_by(Builder *builder, Op op, IrType lane, Inst *vector, int64_t constant);
// The conversion between two integer types.
static inline Op resizing_op(IrType from, IrType to, bool is_signed) {
    return ir_is_wider(from, to) ? OP_TRUNC : is_signed ? OP_SEXT : OP_ZEXT;
}
// Extends or truncates an integer; the value itself if it has that type already.
Inst *build_resize(Builder *builder, IrType type, Inst *value, bool is_signed);
Inst *build_select(Builder *builder, Inst *condition, Inst *if_true, Inst *if_false);
// The address `bytes` further on; the address itself for 0.
Inst *build_offset(Builder *builder, Inst *address, int64_t bytes);

// The first multiple of `alignment` at or after the address.
Inst *build_aligned(Builder *builder, Inst *address, uint32_t alignment);
// The address of fresh stack memory. A frame is aligned to 16 only, so for more the slot gets some slack.
Inst *build_slot(Builder *builder, uint32_t size, uint32_t alignment, const Name *name);
Inst *build_load(Builder *builder, IrType type, Inst *address, AliasTag tag);
Inst *build_store(Builder *builder, Inst *address, Inst *value, AliasTag tag);
Inst *build_memcpy(Builder *builder, Inst *to, Inst *from, uint64_t size);
Inst *build_memset(Builder *builder, Inst *to, uint8_t byte, uint64_t size);
// There is an argument for each parameter of the signature, which must live as long as the module.
Inst *build_call(Builder *builder, const Signature *signature, Inst *callee, Inst *const *arguments);

// Terminators. Edges start with equal probabilities.
Inst *build_jump(Builder *builder, Block *target);
Inst *build_branch(Builder *builder, Inst *condition, Block *if_true, Block *if_false);
// targets[0] is the default, and each case names an index into `targets`. The cases are copied and sorted.
Inst *build_switch(Builder *builder, Inst *value, Block *const *targets, uint32_t target_count, const SwitchCase *cases,
                   uint32_t case_count);
// `first` and `second` are null where the signature has no such result.
Inst *build_return(Builder *builder, Inst *first, Inst *second);
