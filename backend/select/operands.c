// Getting IR values into machine operands. The second operand of `add %a, %b` becomes the first of these that fits:
//
//     add a, 5           %b is a constant of 32 bits
//     add a, [p]         %b is a load that nothing else uses, and memory has not been written since
//     add a, b           anything else, which is then selected in its own right
#include "backend/select/select.h"

// ---- Free conversions

// A 32-bit instruction clears the upper half of its register, and narrow loads are done with movzx.
static bool pads_with_zeros(const Selector *selector, const Inst *value) {
    switch (value->op) {
    case OP_CONST:
    case OP_UNDEF:
    case OP_ZEXT: return true;
    case OP_LOAD: return !state_of(selector, value)->signed_size;
    case OP_SEXT: return value->type == IR_I32 && state_of(selector, arg(value, 0))->signed_size < 8;
    case OP_PARAM:
    case OP_CALL:
    case OP_SECOND:
    case OP_PIN:
    case OP_ASM:
    case OP_OUTPUT:
    case OP_MACHINE:
    case OP_TRUNC: return false;
    case OP_PHI: return state_of(selector, value)->is_zero_padded;
    case OP_AND: return value->type == IR_I32 || (is_int_constant(arg(value, 1)) && arg(value, 1)->integer >= 0);
    default:
        return value->type == IR_I32 && !op_has(value->op, IS_ATOMIC); // cmpxchg does not write rax when it succeeds
    }
}

static bool phi_is_zero_padded(const Selector *selector, const Inst *phi) {
    for_each_arg(value, phi)
        if (value->op == OP_UNDEF || !pads_with_zeros(selector, value)) return false;
    return true;
}

// Phis are assumed to be padded until an operand shows otherwise. If that has not settled after a few rounds, none is
// taken to be, which is always safe.
void find_zero_padded_values(Selector *selector) {
    enum { MOST_ROUNDS = 8 };
    InstVec phis = {0};
    for_each_block(block, selector->fn)
        for_each_phi(phi, block)
            if (ir_is_narrow(phi->type) || phi->type == IR_I32) vec_push(selector->mf->arena, &phis, phi);
    for_each(phi, phis) state_of(selector, *phi)->is_zero_padded = true;
    bool changed = true;
    for (uint32_t round = 0; changed; round++) {
        changed = false;
        for_each(phi, phis) {
            ValueState *state = state_of(selector, *phi);
            if (!state->is_zero_padded || (round < MOST_ROUNDS && phi_is_zero_padded(selector, *phi))) continue;
            state->is_zero_padded = false;
            changed = true;
        }
    }
    for_each(phi, phis)
        for_each_arg(value, *phi) state_of(selector, value)->is_used_wide |= state_of(selector, *phi)->is_zero_padded;
}

void note_extension(Selector *selector, const Inst *extension) {
    const Inst *load = arg(extension, 0);
    if (load->op != OP_LOAD || load->use_count == 1) return;
    ValueState *state = state_of(selector, load);
    state->is_zero_extended |= extension->op == OP_ZEXT;
    state->signed_size = state->is_zero_extended ? 0 : (uint8_t)MAX(state->signed_size, register_size(extension->type));
}

bool is_free_conversion(const Selector *selector, const Inst *inst) {
    if (inst->op == OP_SEXT) return state_of(selector, arg(inst, 0))->signed_size;
    if (inst->op != OP_TRUNC && inst->op != OP_ZEXT) return false;
    const Inst *operand = arg(inst, 0);
    if (is_made_at_use(operand)) return false;
    return inst->op == OP_TRUNC || pads_with_zeros(selector, operand);
}

// ---- Registers

Address address_of_constant(Selector *selector, const Inst *constant) {
    uint64_t low = (uint64_t)constant->integer, high = constant->high_bits; // a wide vector has them twice
    return pooled_bytes(selector->mf->object, (uint64_t[]){low, high, low, high}, ir_size(constant->type));
}

static void emit_constant(Selector *selector, Reg to, const Inst *value) {
    if (ir_is_integer(value->type)) {
        uint64_t bits = unsigned_value(value);
        emit(selector,
             make_ri(M_MOV, bits > UINT32_MAX ? 8 : 4, to, bits > UINT32_MAX ? value->integer : (int32_t)bits));
    } else if (!value->integer && !value->high_bits) {
        emit(selector, make_r(M_ZERO_XMM, 0, to));
    } else {
        emit(selector, make_rm(memory_move(true, ir_size(value->type)), ir_size(value->type), to,
                               address_of_constant(selector, value)));
    }
}

void copy_value(Selector *selector, Reg to, Inst *value) {
    if (value->op == OP_CONST)
        emit_constant(selector, to, value);
    else if (value->op == OP_UNDEF)
        emit(selector, make_r(M_UNDEF, 8, to));
    else if (has_home(value))
        emit(selector, make_rm(M_MOVUPS, 0, to, home_of(selector, value)));
    else if (value->op == OP_GLOBAL || value->op == OP_SLOT)
        emit_address(selector, to, value);
    else
        emit_copy(selector, to, use_register(selector, value));
}

// Where a constant that the current block uses is better set up: before its loop, if that is much less frequent.
static const Block *hoisting_place(const Selector *selector, const Inst *value) {
    const float least_gain = 1.5F;
    const Block *block = selector->root->block;
    if (!block->loop || value->op == OP_UNDEF || selector->mf->options->for_size) return NULL;
    if (value->op == OP_GLOBAL && symbol_has(value->symbol, SYMBOL_THREAD)) return NULL;
    const Block *place = block->loop->header->idom;
    return place->frequency * least_gain < block->frequency ? place : NULL;
}

// A hoisted constant comes with its recipe, so the allocator computes it again where it would reload it.
static Reg make_in_register(Selector *selector, Inst *value) {
    MFunction *mf = selector->mf;
    const Block *place = hoisting_place(selector, value);
    Reg reg = place ? (Reg)map_get(&selector->hoisted, pair_key(value->id, place->id)) : NO_REG;
    if (reg) return reg;
    reg = new_temporary(selector, value->type);
    uint32_t before = selector->code.count;
    copy_value(selector, reg, value);
    if (place && selector->code.count == before + 1) {
        set_recipe(mf, vec_pop(&selector->code));
        vec_push(mf->arena, &selector->hoists[place->id], vec_last(mf->recipes));
        map_put(mf->arena, &selector->hoisted, pair_key(value->id, place->id), reg);
    }
    return reg;
}

Reg result_register(Selector *selector, const Inst *inst) {
    ValueState *state = state_of(selector, inst);
    if (!state->reg) state->reg = new_temporary(selector, inst->type);
    return state->reg;
}

Reg use_register(Selector *selector, Inst *value) {
    if (is_made_at_use(value)) return make_in_register(selector, value);
    if (has_home(value)) {
        Reg copy = new_temporary(selector, value->type);
        copy_value(selector, copy, value);
        return copy;
    }
    bool is_widened = false, is_used_wide = value->type != IR_I8;
    for (; is_free_conversion(selector, value); value = arg(value, 0))
        is_widened |= value->op != OP_TRUNC && value->type == IR_I64;
    state_of(selector, value)->is_used_wide |= is_used_wide;
    Reg reg = result_register(selector, value);
    if (is_widened) selector->mf->registers.items[reg].size = 8;
    return reg;
}

// ---- Operands

bool can_absorb_load(const Selector *selector, const Inst *value) {
    return value->op == OP_LOAD && value->use_count == 1 && !(value->flags & INST_VOLATILE) &&
           !state_of(selector, value)->reg && is_recent(selector, value);
}

bool is_in_memory(const Selector *selector, const Inst *value) {
    if (value->op != OP_CONST) return can_absorb_load(selector, value);
    return !ir_is_integer(value->type) && value->integer && !hoisting_place(selector, value);
}

// An operand in memory must be as wide as the value: the bytes after it may not be readable. Without AVX, a whole
// vector must be aligned too, which only a constant is known to be.
static bool fits_memory_operand(const Selector *selector, OperandType type, unsigned size, const Inst *value) {
    unsigned width = operand_width(type, size);
    bool must_be_aligned = width == 16 && !has_feature(selector->mf, CPU_AVX);
    return width == ir_size(value->type) && (!must_be_aligned || value->op == OP_CONST);
}

void set_second_operand(Selector *selector, MInst *inst, Inst *value) {
    bool in_memory = has_memory_operand(inst);
    bool may_load = !in_memory && has_form(inst->op, FORM_RM) &&
                    fits_memory_operand(selector, x86_info[inst->op].second, inst->size, value);
    if (is_immediate(value) && has_form(inst->op, in_memory ? FORM_MI : FORM_RI)) {
        inst->form = in_memory ? FORM_MI : FORM_RI;
        inst->immediate = value->integer;
    } else if (may_load && is_in_memory(selector, value)) {
        inst->form = FORM_RM;
        inst->address = value->op == OP_CONST ? address_of_constant(selector, value) : access_address(selector, value);
    } else {
        inst->form = in_memory ? FORM_MR : FORM_RR;
        inst->right = use_register(selector, value);
    }
}

MInst make_reader(Selector *selector, MOp op, unsigned size, Inst *value) {
    if (can_absorb_load(selector, value) && fits_memory_operand(selector, x86_info[op].first, size, value))
        return make_m(op, size, access_address(selector, value));
    return make_r(op, size, use_register(selector, value));
}

void emit_unary(Selector *selector, MOp op, unsigned size, Reg dst, Inst *value) {
    MInst inst = make_r(op, size, dst);
    if (x86_info[op].second == NONE)
        inst.left = use_register(selector, value);
    else
        set_second_operand(selector, &inst, value);
    emit(selector, inst);
}

bool is_likelier_spilled(const Selector *selector, const Inst *value, const Inst *other) {
    const Block *here = selector->root->block;
    if (is_made_at_use(value) || is_placeless(other)) return false;
    if (!value->block || value->block->loop != here->loop) return other->block->loop == here->loop;
    return value->block != here && value->op != OP_PHI && other->block == here;
}

// The operand that is overwritten should be one that is not needed again.
static bool is_better_on_the_right(const Selector *selector, const Inst *left, const Inst *right) {
    if (right->op == OP_CONST || can_absorb_load(selector, right)) return false;
    if (left->op == OP_CONST || can_absorb_load(selector, left)) return true;
    return is_likelier_spilled(selector, left, right) ||
           (right->use_count == 1 && (left->use_count > 1 || right->op == OP_PHI));
}

MInst *emit_binary(Selector *selector, MOp op, unsigned size, Reg dst, Inst *left, Inst *right) {
    if (mop_has(op, COMMUTES) && is_better_on_the_right(selector, left, right)) SWAP(left, right);
    MInst inst = make_r(op, size, dst);
    inst.left = use_register(selector, left);
    set_second_operand(selector, &inst, right);
    return emit(selector, inst);
}

Reg emit_tied(Selector *selector, MOp op, unsigned size, Reg dst, Reg left, Reg right) {
    emit(selector, make_rr(op, size, dst, right))->left = left;
    return dst;
}
