// The stack frame, from high addresses to low:
//
//     arguments on the stack | return address | saved registers | variables and spills | outgoing arguments
//
// The prologue is "shrink-wrapped": it runs only on the way into the blocks that need it, so a quick
// early return pays for no frame. A function without calls and assembly uses the red zone below rsp.
// A large frame is probed: each of its pages is read before any is used.
#include "backend/mir.h"

enum { RED_ZONE = 128, MOST_PROLOGUES = 3 };

// It is callee-saved, so it holds nothing of ours where the prologue runs.
static const Reg PROBE_COUNTER = RBX;

typedef struct {
    RegSet saved;
    uint32_t pushed_bytes; // the return address and the saved registers
    uint32_t subtracted;   // from rsp, after the pushes
    uint32_t size;         // of the objects and the outgoing arguments, with padding
    bool is_probed;
} Frame;

static Frame lay_out_frame(MFunction *mf) {
    mf->clobbered = CALLER_SAVED;
    if (symbol_has(mf->source->symbol, SYMBOL_NAKED)) return (Frame){.pushed_bytes = mf->stack_bytes = 8};
    RegSet written = mf->named_registers & ~(mf->has_frame_pointer ? REG_BIT(RBP) : 0);
    for_each_machine_inst(inst, mf) written |= physical_writes(inst);
    mf->clobbered = written & CALLER_SAVED;
    Frame frame = {.saved = written & CALLEE_SAVED};
    uint64_t used = place_objects(mf);
    frame.is_probed = used > PROBE_STEP;
    if (frame.is_probed) frame.saved |= REG_BIT(PROBE_COUNTER);
    frame.pushed_bytes = 8 * (1 + (uint32_t)__builtin_popcount(frame.saved) + mf->has_frame_pointer);
    if (used || mf->makes_calls || mf->has_dynamic_stack)
        frame.size = (uint32_t)align_up(frame.pushed_bytes + used, STACK_ALIGNMENT) - frame.pushed_bytes;
    for_each(object, mf->frame) object->offset -= (int32_t)(frame.size + frame.pushed_bytes);
    mf->stack_bytes = frame.pushed_bytes + frame.size;
    bool fits_red_zone = !mf->makes_calls && !mf->assemblies.count && !mf->has_dynamic_stack &&
                         frame.size <= RED_ZONE && !mf->options->code.no_red_zone;
    frame.subtracted = fits_red_zone ? 0 : frame.size;
    return frame;
}

static void resolve_address(const MFunction *mf, const Frame *frame, Address *address) {
    int64_t top = mf->has_frame_pointer ? 16 : frame->pushed_bytes + frame->subtracted; // where the arguments start
    if (address->kind == AT_DYNAMIC) {
        *address = at_register(RSP, (int32_t)mf->outgoing_bytes);
    } else if (address->kind == AT_FRAME || address->kind == AT_ARGUMENTS) {
        if (address->kind == AT_FRAME) top += mf->frame.items[address->frame_object].offset;
        address->kind = AT_REGISTERS;
        address->base = mf->has_frame_pointer ? RBP : RSP;
        address->displacement += (int32_t)top;
    }
}

static void add_step(MFunction *mf, MInstVec *code, MInst inst) {
    inst.moves_frame = true;
    vec_push(mf->arena, code, inst);
}

// A push and a pop move the stack pointer in fewer bytes.
static bool is_one_word(const MFunction *mf, const Frame *frame) {
    return frame->subtracted == 8 && mf->options->optimize;
}

static void make_prologue(MFunction *mf, const Frame *frame) {
    if (mf->has_frame_pointer) {
        add_step(mf, &mf->prologue, make_r(M_PUSH, 8, RBP));
        add_step(mf, &mf->prologue, make_rr(M_MOV, 8, RBP, RSP));
    }
    for_each_bit(reg, frame->saved) add_step(mf, &mf->prologue, make_r(M_PUSH, 8, reg));
    MInst reserve = is_one_word(mf, frame) ? make_r(M_PUSH, 8, RAX) : make_ri(M_SUB, 8, RSP, frame->subtracted);
    if (frame->subtracted) add_step(mf, &mf->prologue, reserve);
}

static MInstVec make_epilogue(MFunction *mf, const Frame *frame, Reg unused) {
    MInstVec code = {0};
    MInst release = is_one_word(mf, frame) ? make_r(M_POP, 8, unused) : make_ri(M_ADD, 8, RSP, frame->subtracted);
    if (mf->has_dynamic_stack) release = make_rm(M_LEA, 8, RSP, at_register(RBP, 16 - (int32_t)frame->pushed_bytes));
    if (mf->has_dynamic_stack || frame->subtracted) add_step(mf, &code, release);
    for (Reg reg = R15; reg >= RAX; reg--)
        if (frame->saved & REG_BIT(reg)) add_step(mf, &code, make_r(M_POP, 8, reg));
    if (mf->has_frame_pointer) add_step(mf, &code, make_r(M_POP, 8, RBP));
    return code;
}

// Moves the block's code and edges to a new one, which runs after a loop that reads each page of the frame.
static void start_with_probes(MFunction *mf, const Frame *frame, MBlock *block) {
    MBlock *loop = new_machine_block(mf, block->frequency, NULL), *rest = new_machine_block(mf, block->frequency, NULL);
    loop->rank = rest->rank = block->rank;
    loop->has_frame = rest->has_frame = true;
    SWAP(block->insts, rest->insts);
    SWAP(block->succs, rest->succs);
    const Address page = {.base = RSP, .index = PROBE_COUNTER, .scale = 1};
    const MInst start[] = {make_ri(M_MOV, 4, PROBE_COUNTER, frame->subtracted - PROBE_STEP), JUMP};
    const MInst step[] = {make_mr(M_TEST, 4, page, PROBE_COUNTER), make_ri(M_SUB, 4, PROBE_COUNTER, PROBE_STEP),
                          make_branch(CC_AE)};
    insert_machine_insts(mf, block, 0, start, COUNT_OF(start));
    insert_machine_insts(mf, loop, 0, step, COUNT_OF(step));
    vec_push(mf->arena, &block->succs, (MEdge){loop, .probability = 1});
    vec_push(mf->arena, &loop->succs, (MEdge){loop, .probability = 0.5F});
    vec_push(mf->arena, &loop->succs, (MEdge){rest, .probability = 0.5F});
}

static void start_with_prologue(MFunction *mf, const Frame *frame, MBlock *block) {
    if (frame->is_probed) start_with_probes(mf, frame, block);
    insert_machine_insts(mf, block, 0, mf->prologue.items, mf->prologue.count);
}

// ---- Shrink-wrapping

static bool needs_frame(const MBlock *block) {
    for_each(inst, block->insts)
        if (uses_stack(inst) || (physical_reads(inst) | physical_writes(inst)) & (CALLEE_SAVED | REG_BIT(RSP)))
            return true;
    return false;
}

// A short return that needs no frame is copied for the paths that have none.
static bool is_plain_return(const MBlock *block) {
    return terminator(block)->op == M_RET && block->insts.count <= 4 && !block->label && !needs_frame(block);
}

// A frame lasts until the return, so every block after one that needs it has it too.
static void find_framed_blocks(MFunction *mf) {
    MBlockVec work = {0};
    for_each_pointer(start, mf->blocks) {
        if (!start->has_frame && needs_frame(start)) vec_push(mf->arena, &work, start);
        while (work.count) {
            MBlock *block = vec_pop(&work);
            if (block->has_frame) continue;
            block->has_frame = true;
            for_each(edge, block->succs) vec_push(mf->arena, &work, edge->block);
        }
    }
}

// Whether the frame can be set up on few enough edges, and is then avoided often enough, to be worth it.
static bool is_worth_wrapping(const MFunction *mf) {
    uint32_t entrances = 0;
    float entered = 0;
    for_each_pointer(block, mf->blocks) {
        for_each(edge, block->succs) {
            if (block->has_frame || !edge->block->has_frame) continue;
            if (edge->block->label) return false;
            if (is_plain_return(edge->block)) continue;
            entrances++;
            entered += block->frequency * edge->probability;
        }
    }
    uint32_t most = mf->prologue.count <= 2 ? 4 * MOST_PROLOGUES : MOST_PROLOGUES;
    return !mf->blocks.items[0]->has_frame && entrances <= most && entered < 0.97F;
}

static void place_prologue(MFunction *mf, const Frame *frame) {
    bool may_wrap = is_for_speed(mf) && !mf->has_frame_pointer && !(mf->named_registers & CALLEE_SAVED);
    if (may_wrap) find_framed_blocks(mf);
    if (!may_wrap || !is_worth_wrapping(mf)) {
        for_each(block, mf->blocks) (*block)->has_frame = true;
        start_with_prologue(mf, frame, mf->blocks.items[0]);
        return;
    }
    // Each block at the frame's border gets one entrance for all the paths without a frame. Copies of returns go last.
    MBlock **entrances = arena_array(mf->arena, MBlock *, mf->blocks.count);
    for (uint32_t i = 0, count = mf->blocks.count, last_rank = count; i < count; i++) {
        MBlock *block = mf->blocks.items[i];
        for (uint32_t k = 0; !block->has_frame && k < block->succs.count; k++) {
            MEdge *edge = &block->succs.items[k];
            if (!edge->block->has_frame) continue;
            MBlock **entrance = &entrances[edge->block->id];
            if (*entrance) {
                (*entrance)->frequency += block->frequency * edge->probability;
            } else if (is_plain_return(edge->block)) {
                *entrance = new_machine_block(mf, block->frequency * edge->probability, NULL);
                (*entrance)->rank = last_rank++;
                insert_machine_insts(mf, *entrance, 0, edge->block->insts.items, edge->block->insts.count);
            } else {
                start_with_prologue(mf, frame, *entrance = split_machine_edge(mf, block, k));
            }
            edge->block = *entrance;
        }
    }
}

void build_frame(MFunction *mf) {
    mf->outgoing_bytes = (uint32_t)align_up(mf->outgoing_bytes, STACK_ALIGNMENT);
    Frame frame = lay_out_frame(mf);
    make_prologue(mf, &frame);
    if (mf->prologue.count) place_prologue(mf, &frame);
    MInstVec before_return = make_epilogue(mf, &frame, RCX), before_tail_call = make_epilogue(mf, &frame, R10);
    if (is_one_word(mf, &frame)) mf->clobbered |= REG_BIT(RCX) | REG_BIT(R10);
    for_each_pointer(block, mf->blocks) {
        for_each(inst, block->insts) resolve_address(mf, &frame, &inst->address);
        MInstVec epilogue = terminator(block)->op == M_RET ? before_return : before_tail_call;
        if (block->has_frame && (terminator(block)->op == M_RET || terminator(block)->op == M_TAIL_CALL))
            insert_machine_insts(mf, block, block->insts.count - 1, epilogue.items, epilogue.count);
    }
    for_each(assembly, mf->assemblies)
        for_each(operand, assembly->operands) resolve_address(mf, &frame, &operand->address);
    mf->blocks.items[0]->has_frame = false;
    if (frame.is_probed) sort_blocks_by_rank(mf); // a debugger looks for the first statement right after the prologue
}
