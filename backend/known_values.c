// What the registers hold after allocation. Selection makes a constant afresh for each use and widens a value for each
// user, since it cannot know what will still be in a register. Now that is known:
//
//     xorps xmm0, xmm0;  ...  xorps xmm0, xmm0         the second is dropped
//     mov ecx, 1000;  mov dword [rdi], 1000            the second stores ecx, in four bytes fewer
//     test rax, rax;  jne L;  mov eax, 0               on this edge rax is zero already
//     movzx eax, byte [rdi];  ...  movzx eax, al       the second is dropped
//
// Each register has the number of a value, and equal constants have equal numbers. A block starts with what all its
// predecessors agree on, or with nothing if one of them has yet to be visited.
#include "backend/mir.h"

typedef struct {
    MInst maker;   // for a constant or an address: the instruction that gives it, without its `dst`
    uint8_t width; // the bytes above these are zero
} Value;

// The numbers up to this one say only that a value has at most so many bytes.
enum { LAST_ANONYMOUS = 8 };

typedef struct {
    uint32_t value[XMM_SCRATCH];
    RegSet known;
} Contents;

typedef struct {
    MFunction *mf;
    Vec(Value) values;
    Map number_by_hash;
    Contents now, **at_end;
} Tracker;

static unsigned width_of_integer(uint64_t bits) {
    return bits > UINT32_MAX ? 8 : bits > UINT16_MAX ? 4 : bits > UINT8_MAX ? 2 : 1;
}

static uint32_t value_in(const Contents *contents, Reg reg) {
    return contents->known & set_of(reg) ? contents->value[reg] : 0;
}

static unsigned width_of(const Tracker *tracker, uint32_t value) {
    return value > LAST_ANONYMOUS ? tracker->values.items[value].width : value ? value : 8;
}

static void set_value(Contents *contents, Reg reg, uint32_t value) {
    contents->value[reg] = value;
    contents->known = value ? contents->known | REG_BIT(reg) : contents->known & ~REG_BIT(reg);
}

static uint32_t number_of_result(Tracker *tracker, MInst maker, unsigned width) {
    const Address *address = &maker.address;
    uint32_t place = address->kind == AT_FRAME ? address->frame_object
                     : address->symbol         ? address->symbol->name->hash
                                               : 0;
    uint64_t hash =
        hash_mix(hash_mix(pair_key(maker.op, place), (uint64_t)maker.immediate), (uint32_t)address->displacement) | 1;
    maker.dst = maker.left = maker.right = NO_REG;
    uint32_t number = (uint32_t)map_get(&tracker->number_by_hash, hash);
    if (number && same_inst(&tracker->values.items[number].maker, &maker)) return number;
    vec_push(tracker->mf->arena, &tracker->values, (Value){maker, (uint8_t)width});
    map_put(tracker->mf->arena, &tracker->number_by_hash, hash, tracker->values.count - 1);
    return tracker->values.count - 1;
}

// An immediate of four bytes is padded with zeros in its register.
static uint32_t number_of_integer(Tracker *tracker, int64_t immediate, unsigned size) {
    uint64_t bits = size == 8 ? (uint64_t)immediate : (uint32_t)immediate;
    return number_of_result(tracker, make_ri(M_MOV, 8, NO_REG, (int64_t)bits), width_of_integer(bits));
}

// The number of the constant or the address that the instruction makes; 0 if it does something else.
static uint32_t constant_made_by(Tracker *tracker, const MInst *inst) {
    const Address *address = &inst->address;
    if (inst->op == M_MOV && inst->form == FORM_RI)
        return inst->size >= 4 ? number_of_integer(tracker, inst->immediate, inst->size) : 0;
    if (inst->op == M_XORPS && inst->form == FORM_RR && inst->left == inst->right)
        return number_of_result(tracker, *inst, 8);
    if (inst->form != FORM_RM || !mop_has(inst->op, MOVES) || address->index) return 0;
    bool is_address = inst->op == M_LEA ? address->kind == AT_FRAME || address->kind == AT_SYMBOL
                                        : address->kind == AT_GOT || address->kind == AT_TLS_OFFSET;
    bool is_pooled = is_xmm(inst->dst) && address->kind == AT_SYMBOL && !address->is_volatile &&
                     symbol_has(address->symbol, SYMBOL_READ_ONLY);
    return (is_address && inst->size == 8) || is_pooled ? number_of_result(tracker, *inst, 8) : 0;
}

static Reg holder_of(const Contents *contents, uint32_t value) {
    for_each_bit(reg, contents->known)
        if (contents->value[reg] == value) return reg;
    return NO_REG;
}

// A register whose low bytes are the instruction's immediate.
static Reg holder_of_immediate(const Tracker *tracker, const MInst *inst) {
    for_each_bit(reg, tracker->now.known & GENERAL_REGISTERS) {
        if (tracker->now.value[reg] <= LAST_ANONYMOUS) continue;
        const MInst *maker = &tracker->values.items[tracker->now.value[reg]].maker;
        if (maker->form == FORM_RI &&
            !(((uint64_t)maker->immediate ^ (uint64_t)inst->immediate) & low_mask(8 * inst->size)))
            return reg;
    }
    return NO_REG;
}

// The bytes of its source that a move between general registers keeps, padding them with zeros; 0 for anything else.
static unsigned bytes_kept(const MInst *inst) {
    return inst->op == M_MOVZX8 ? 1 : inst->op == M_MOVZX16 ? 2 : inst->op == M_MOV && inst->size >= 4 ? inst->size : 0;
}

static uint32_t result_of(const Tracker *tracker, const MInst *inst) {
    unsigned kept = bytes_kept(inst);
    uint32_t source = inst->form == FORM_RR ? value_in(&tracker->now, inst->right) : 0;
    if (kept) return width_of(tracker, source) <= kept ? source : kept;
    if (inst->op == M_AND && inst->form == FORM_RI && inst->size >= 4 && inst->immediate >= 0)
        return width_of_integer((uint64_t)inst->immediate);
    bool may_skip_write = inst->op == M_BSR || inst->op == M_TZCNT; // of zero, on an older core
    return inst->size == 4 && x86_info[inst->op].first == GPR && !may_skip_write ? 4 : 0;
}

static void replace(MInst *inst, MInst other) {
    other.position = inst->position;
    *inst = other;
}

// Zero and the constants in xmm registers are as cheap to make as to copy.
static void reuse_constant(const Tracker *tracker, MInst *inst, uint32_t value) {
    Reg holder = value_in(&tracker->now, inst->dst) == value ? inst->dst : holder_of(&tracker->now, value);
    if (holder == inst->dst)
        replace(inst, (MInst){.op = M_NOP});
    else if (holder && !is_xmm(holder) && (inst->form != FORM_RI || inst->immediate))
        replace(inst, make_rr(M_MOV, MAX(width_of(tracker, value), 4), inst->dst, holder));
}

static void reuse_immediate(const Tracker *tracker, MInst *inst) {
    bool is_long = inst->op == M_MOV ? inst->size > 1 : mop_has(inst->op, ARITHMETIC) && !fits_int8(inst->immediate);
    Reg holder = is_long ? holder_of_immediate(tracker, inst) : NO_REG;
    if (!holder || holder == inst->dst) return;
    inst->form = inst->form == FORM_MI ? FORM_MR : FORM_RR;
    inst->right = holder;
    inst->immediate = 0;
}

// A copy is free where a widening is not, and needs no prefix if its upper half is zero.
static void drop_widening(const Tracker *tracker, MInst *inst) {
    unsigned width = width_of(tracker, value_in(&tracker->now, inst->right));
    bool extends_zeros = inst->op == M_MOVSX32 && width < 4;
    if (width > 4 || (width > bytes_kept(inst) && !extends_zeros)) return;
    replace(inst, inst->dst == inst->right ? (MInst){.op = M_NOP} : make_rr(M_MOV, 4, inst->dst, inst->right));
}

static void follow(Tracker *tracker, MInst *inst) {
    Reg dst = set_of(inst->dst) & ~REG_BIT(RSP) ? inst->dst : NO_REG;
    RegSet written = physical_writes(inst);
    uint32_t constant = dst ? constant_made_by(tracker, inst) : 0;
    uint32_t value = constant ? constant : dst && !is_xmm(dst) ? result_of(tracker, inst) : 0;
    if (constant)
        reuse_constant(tracker, inst, constant);
    else if (inst->form == FORM_MI || inst->form == FORM_RI)
        reuse_immediate(tracker, inst);
    else if (inst->form == FORM_RR && dst)
        drop_widening(tracker, inst);
    tracker->now.known &= ~written;
    if (dst) set_value(&tracker->now, dst, value);
}

// On the edge where a register has been found equal to a constant, it is that constant.
static void learn_from_branch(Tracker *tracker, const MBlock *from, const MBlock *to, Contents *contents) {
    const MInst *branch = terminator(from), *compare = branch - (from->insts.count > 1);
    if (branch->op != M_JCC || compare->op != M_CMP || compare->form != FORM_RI) return;
    if (branch->condition != CC_E && branch->condition != CC_NE) return;
    if (from->succs.items[branch->condition == CC_E].block == to) return;
    if (width_of(tracker, value_in(contents, compare->left)) > compare->size) return;
    int64_t bits = (int64_t)((uint64_t)compare->immediate & low_mask(8 * compare->size));
    set_value(contents, compare->left, number_of_integer(tracker, bits, 8));
}

static void meet(const Tracker *tracker, Contents *contents, const Contents *other) {
    contents->known &= other->known;
    for_each_bit(reg, contents->known) {
        if (contents->value[reg] == other->value[reg]) continue;
        unsigned width = MAX(width_of(tracker, contents->value[reg]), width_of(tracker, other->value[reg]));
        set_value(contents, reg, width < 8 ? width : 0);
    }
}

static void visit(Tracker *tracker, MBlock *block) {
    tracker->now.known = 0;
    for_each(before, block->preds) {
        if (!tracker->at_end[(*before)->id] || !block->id) {
            tracker->now.known = 0;
            break;
        }
        Contents arriving = *tracker->at_end[(*before)->id];
        learn_from_branch(tracker, *before, block, &arriving);
        if (before == block->preds.items)
            tracker->now = arriving;
        else
            meet(tracker, &tracker->now, &arriving);
    }
    for_each(inst, block->insts) follow(tracker, inst);
    tracker->at_end[block->id] = arena_copy(tracker->mf->arena, &tracker->now, sizeof(Contents));
}

// A block that allocation has put on an edge is last in the list, but is visited right after the block before it.
void reuse_known_values(MFunction *mf) {
    if (mf->calls_setjmp) return;
    Tracker tracker = {mf, .at_end = arena_array(mf->arena, Contents *, mf->blocks.count)};
    while (tracker.values.count <= LAST_ANONYMOUS) vec_push(mf->arena, &tracker.values, (Value){0});
    for_each_pointer(block, mf->blocks) {
        if (!tracker.at_end[block->id]) visit(&tracker, block);
        for_each(edge, block->succs)
            if (edge->block->preds.count == 1 && !tracker.at_end[edge->block->id]) visit(&tracker, edge->block);
    }
}
