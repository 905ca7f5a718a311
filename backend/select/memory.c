// Loads, stores, block copies and the dynamic stack.
//
//     store %p, (add (load %p), 1)     =>     add [p], 1
//     memcpy %to, %from, 23            =>     16 bytes from offset 0, then 8 from offset 15: the two overlap by one
#include "backend/select/select.h"

#include "ir/alias.h"

enum { VECTOR_MOVE = 16, MOST_INLINE_BYTES = 256, MOST_INLINE_BYTES_FOR_SIZE = 32 };

static uint64_t inline_memory_limit(const BackendOptions *options) {
    return options->for_size ? MOST_INLINE_BYTES_FOR_SIZE : MOST_INLINE_BYTES;
}

static bool is_written_out(const MFunction *mf, const Inst *inst) {
    const Inst *size = arg(inst, 2);
    bool is_known = size->op == OP_CONST && (inst->op == OP_MEMCPY || arg(inst, 1)->op == OP_CONST);
    return is_known && unsigned_value(size) <= inline_memory_limit(mf->options);
}

// A string instruction is shorter than a call and changes fewer registers, but is slow to start.
bool needs_library(const MFunction *mf, const Inst *inst) {
    return !is_written_out(mf, inst) && (!mf->options->for_size || may_repeat(mf->source, inst->block));
}

void emit_load(Selector *selector, Reg to, Address address, IrType type) {
    MOp op = type == IR_I8 ? M_MOVZX8 : type == IR_I16 ? M_MOVZX16 : memory_move(!ir_is_integer(type), ir_size(type));
    emit(selector, make_rm(op, register_size(type), to, address));
}

// To keep the bytes above a loaded one is shorter than to clear them, but waits for them.
static void select_load(Selector *selector, const Inst *inst) {
    const ValueState *state = state_of(selector, inst);
    Reg to = result_register(selector, inst);
    Address address = access_address(selector, inst);
    if (state->signed_size)
        emit(selector, make_rm(sign_extension(ir_size(inst->type)), state->signed_size, to, address));
    else if (inst->type == IR_I8 && selector->mf->options->for_size && !state->is_used_wide)
        emit(selector, make_rm(M_MOV, 1, to, address));
    else
        emit_load(selector, to, address, inst->type);
}

static bool stores_zero(const Inst *inst) { return inst && inst->op == OP_STORE && is_constant(arg(inst, 1), 0); }

// An immediate takes four bytes in each store, and clearing a register takes two for all of them.
static bool shares_zero(const Selector *selector, const Inst *value) {
    const Inst *store = selector->root, *before = store->prev, *after = store->next;
    if (!stores_zero(store) || ir_size(value->type) < 4 || !selector->mf->options->optimize) return false;
    if (before && before->op == OP_OFFSET) before = before->prev;
    if (after->op == OP_OFFSET) after = after->next;
    return selector->mf->options->for_size || (!store->block->loop && (stores_zero(before) || stores_zero(after)));
}

void emit_store(Selector *selector, Address address, Inst *value) {
    unsigned size = ir_size(value->type);
    if (value->op == OP_UNDEF) return;
    if (has_home(value)) {
        x87_push(selector, value);
        x87_pop(selector, address);
        return;
    }
    if (value->op == OP_BSWAP && value->use_count == 1 && value->block == selector->root->block &&
        has_feature(selector->mf, CPU_MOVBE)) {
        emit(selector, make_mr(M_MOVBE, size, address, use_register(selector, arg(value, 0))));
    } else if (value->op == OP_CONST && size <= 8 && (size <= 4 || fits_int32(value->integer)) &&
               !shares_zero(selector, value)) {
        int64_t bits = sign_extend((uint64_t)value->integer, 8 * size);
        emit(selector,
             (MInst){.op = M_MOV, .form = FORM_MI, .size = (uint8_t)size, .address = address, .immediate = bits});
    } else {
        emit(selector,
             make_mr(memory_move(!ir_is_integer(value->type), size), size, address, use_register(selector, value)));
    }
}

static bool is_proper_count(const Inst *count, IrType type) {
    return count->op == OP_CONST && count->integer > 0 && count->integer < ir_bits(type);
}

// `*p = *p op x` is one instruction.
static bool select_update(Selector *selector, const Inst *store) {
    const Inst *value = arg(store, 1);
    MOp op = updating_instruction[value->op];
    if (!op || value->use_count != 1 || store->flags & INST_VOLATILE) return false;
    for (uint32_t i = 0; i <= (mop_has(op, COMMUTES) ? 1U : 0U); i++) {
        const Inst *old = arg(value, i);
        if (!can_absorb_load(selector, old) || arg(old, 0) != arg(store, 0)) continue;
        Inst *other = value->arg_count == 2 ? arg(value, !i) : NULL;
        if (mop_has(op, BYTE_IMMEDIATE) && !is_proper_count(other, value->type)) return false;
        MInst update = make_m(op, ir_size(value->type), access_address(selector, store));
        if (other) set_second_operand(selector, &update, other);
        emit(selector, update);
        return true;
    }
    return false;
}

// A short block is not worth the vzeroupper, and may just have been written in pieces that a wide load would wait for.
static unsigned widest_move(const Selector *selector, uint64_t size) {
    enum { LEAST_WIDE_BLOCK = 96 };
    return size >= LEAST_WIDE_BLOCK && has_feature(selector->mf, CPU_AVX2) ? WIDE_VECTOR : VECTOR_MOVE;
}

// The next piece of a block of memory. An odd tail is covered by one move that overlaps the one before it.
static unsigned next_piece(uint64_t size, uint64_t *offset, unsigned widest) {
    uint64_t rest = size - *offset;
    unsigned width = 1U << floor_log2(MIN(rest, widest));
    if (rest < widest && rest != width && size >= 2 * (uint64_t)width) {
        width *= 2;
        *offset = size - width;
    }
    return width;
}

// A load that spans several recent stores has to wait until they reach the cache. So a small block is copied in the
// pieces in which it has just been written. Bit i of the result is set if one of those starts or ends at byte i.
static uint64_t find_seams(const Selector *selector, Inst *source, uint64_t size) {
    enum { LARGEST = 64, FURTHEST = 32, MOST_SEAMS = 7 };
    const float least_frequency = 0.1F;
    const Inst *inst = selector->root;
    if (size > LARGEST || !is_for_speed(selector->mf) || inst->block->frequency < least_frequency) return 0;
    Location block = location_at(NULL, source, size, (AliasTag){0});
    uint64_t seams = 0;
    for (uint32_t i = 0; i < FURTHEST; i++) {
        inst = inst->prev ? inst->prev : inst->block->preds.count == 1 ? pred(inst->block, 0)->last : NULL;
        if (!inst || inst->op == OP_CALL) break;
        if (inst->op != OP_STORE) continue;
        Location written = location_of(NULL, inst);
        if (!location_covers(&block, &written)) continue;
        uint64_t start = (uint64_t)(written.offset - block.offset);
        seams |= UINT64_C(1) << start | UINT64_C(1) << (start + written.size) % size;
    }
    seams &= ~UINT64_C(1);
    return __builtin_popcountll(seams) <= MOST_SEAMS ? seams : 0;
}

static void copy_in_pieces(Selector *selector, Address to, Address from, uint64_t size) {
    for (uint64_t offset = 0; offset < size;) {
        unsigned width = next_piece(size, &offset, widest_move(selector, size));
        IrType type = width == WIDE_VECTOR ? IR_V256 : width == VECTOR_MOVE ? IR_V128 : ir_integer_type(width);
        Reg piece = new_temporary(selector, type);
        emit_load(selector, piece, displaced(from, (int64_t)offset), type);
        emit(selector, make_mr(memory_move(width >= VECTOR_MOVE, width), width, displaced(to, (int64_t)offset), piece));
        offset += width;
    }
}

void emit_block_copy(Selector *selector, Address to, Inst *source, uint64_t size) {
    Address from = select_address(selector, source);
    from.is_volatile = to.is_volatile;
    if (size > inline_memory_limit(selector->mf->options)) {
        emit(selector, make_rm(M_LEA, 8, RDI, to));
        emit(selector, make_rm(M_LEA, 8, RSI, from));
        copy_value(selector, RCX, int_constant(selector->fn, IR_I64, (int64_t)size));
        emit(selector, (MInst){.op = M_REP_MOVSB});
        return;
    }
    uint64_t seams = find_seams(selector, source, size);
    for (int64_t start = 0, end; (uint64_t)start < size; start = end, seams &= seams - 1) {
        end = seams ? __builtin_ctzll(seams) : (int64_t)size;
        copy_in_pieces(selector, displaced(to, start), displaced(from, start), (uint64_t)(end - start));
    }
}

static void select_string_instruction(Selector *selector, const Inst *inst) {
    copy_value(selector, RCX, arg(inst, 2));
    copy_value(selector, inst->op == OP_MEMCPY ? RSI : RAX, arg(inst, 1));
    copy_value(selector, RDI, arg(inst, 0));
    emit(selector, (MInst){.op = inst->op == OP_MEMCPY ? M_REP_MOVSB : M_REP_STOSB});
}

static void select_fill(Selector *selector, const Inst *inst) {
    uint64_t size = unsigned_value(arg(inst, 2)), pattern = repeated_byte(arg(inst, 1));
    Address to = access_address(selector, inst);
    unsigned widest = widest_move(selector, size);
    Reg wide = size >= VECTOR_MOVE ? new_register(selector->mf, true, widest) : NO_REG;
    const uint64_t patterns[] = {pattern, pattern, pattern, pattern};
    if (wide)
        emit(selector, pattern ? make_rm(M_MOVUPS, widest, wide, pooled_bytes(selector->mf->object, patterns, widest))
                               : make_r(M_ZERO_XMM, 0, wide));
    for (uint64_t offset = 0; offset < size;) {
        unsigned width = next_piece(size, &offset, widest);
        Address address = displaced(to, (int64_t)offset);
        if (wide && width >= 8)
            emit(selector, make_mr(memory_move(true, width), width, address, wide));
        else
            emit_store(selector, address, int_constant(selector->fn, ir_integer_type(width), (int64_t)pattern));
        offset += width;
    }
}

static void select_block_operation(Selector *selector, const Inst *inst) {
    if (!is_written_out(selector->mf, inst)) {
        select_string_instruction(selector, inst);
    } else if (inst->op == OP_MEMSET) {
        select_fill(selector, inst);
    } else {
        emit_block_copy(selector, access_address(selector, inst), arg(inst, 1), unsigned_value(arg(inst, 2)));
    }
}

static void select_alloca(Selector *selector, const Inst *inst) {
    Reg padded = new_temporary(selector, IR_I64), rounded = new_temporary(selector, IR_I64);
    emit(selector, make_rm(M_LEA, 8, padded, at_register(use_register(selector, arg(inst, 0)), STACK_ALIGNMENT - 1)));
    emit(selector, make_ri(M_AND, 8, rounded, -STACK_ALIGNMENT))->left = padded;
    emit(selector, make_rr(M_SUB, 8, RSP, rounded));
    emit(selector, make_rm(M_LEA, 8, result_register(selector, inst), (Address){.kind = AT_DYNAMIC}));
}

// cmpxchg compares with rax, and leaves there what it has found. So that is where the others have their operand too.
// Legalization has left a fetch_and, a fetch_or or a fetch_xor only if nothing uses its result.
static void select_atomic(Selector *selector, const Inst *inst) {
    static const MOp instructions[OP_COUNT] = {
        [OP_SWAP_IF] = M_CMPXCHG,      [OP_SWAP] = M_XCHG_MEMORY,   [OP_FETCH_ADD] = M_XADD,
        [OP_FETCH_AND] = M_LOCKED_AND, [OP_FETCH_OR] = M_LOCKED_OR, [OP_FETCH_XOR] = M_LOCKED_XOR};
    MOp op = inst->op == OP_FETCH_ADD && !inst->use_count ? M_LOCKED_ADD : instructions[inst->op];
    MInst update = make_m(op, ir_size(inst->type), select_address(selector, arg(inst, 0)));
    update.address.is_volatile = true;
    if (!x86_info[op].fixed_writes) {
        set_second_operand(selector, &update, arg(inst, 1));
        emit(selector, update);
        return;
    }
    Reg value = inst->op == OP_SWAP_IF ? use_register(selector, arg(inst, 2)) : RAX;
    copy_value(selector, RAX, arg(inst, 1));
    emit(selector, make_mr(op, update.size, update.address, value));
    emit_copy(selector, result_register(selector, inst), RAX);
}

void select_memory(Selector *selector, Inst *inst) {
    // The scheduler sees no link between the stack pointer and the memory under it, so barriers stand round a change.
    bool moves_stack = inst->op == OP_ALLOCA || inst->op == OP_STACK_SAVE || inst->op == OP_STACK_RESTORE;
    if (moves_stack || inst->op == OP_BARRIER) emit(selector, (MInst){.op = M_BARRIER});
    switch (inst->op) {
    case OP_LOAD: select_load(selector, inst); break;
    case OP_STORE:
        if (!select_update(selector, inst)) emit_store(selector, access_address(selector, inst), arg(inst, 1));
        break;
    case OP_MEMCPY:
    case OP_MEMSET: select_block_operation(selector, inst); break;
    case OP_FRAME_ADDRESS: // the return address and the saved rbp lie below the arguments
        emit(selector,
             make_rm(M_LEA, 8, result_register(selector, inst), (Address){.kind = AT_ARGUMENTS, .displacement = -16}));
        break;
    case OP_ALLOCA: select_alloca(selector, inst); break;
    case OP_STACK_SAVE: emit(selector, make_rr(M_MOV, 8, result_register(selector, inst), RSP)); break;
    case OP_STACK_RESTORE: emit(selector, make_rr(M_MOV, 8, RSP, use_register(selector, arg(inst, 0)))); break;
    default:
        if (op_has(inst->op, IS_ATOMIC)) select_atomic(selector, inst);
    }
    if (moves_stack) emit(selector, (MInst){.op = M_BARRIER});
}
