// The .eh_frame section, which lets debuggers, profilers and thread cancellation walk the stack.
//
// For every address it tells how to find the caller's stack pointer (the "canonical frame address")
// and the saved registers. We follow the prologue and epilogue instructions as the processor
// would, and write down each change. The format is in the System V ABI, section 4.2.4, and DWARF 5, section 6.4.
//
//     push rbx       the frame address is rsp + 16, and rbx is saved 16 below it
//     sub rsp, 32    the frame address is rsp + 48
#include "backend/emit/emit.h"

enum {
    CFA_ADVANCE = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    CFA_ADVANCE4 = 0x04,
    CFA_DEFINE = 0x0c,
    CFA_DEFINE_OFFSET = 0x0e,
    DWARF_RETURN_ADDRESS = 16,
    PC_RELATIVE_32 = 0x1b,
};

static const uint8_t dwarf_number[] = {[RBX] = 3, [RBP] = 6, [RSP] = 7, [R12] = 12, [R13] = 13, [R14] = 14, [R15] = 15};

typedef struct {
    Reg base;       // the frame address is this register plus `depth`
    uint32_t depth; //
    uint32_t pushed_bytes;
    uint8_t saved_at[R15 + 1]; // in words below the frame address; 0 if the register holds the caller's value
} FrameState;

static const FrameState ON_ENTRY = {.base = RSP, .depth = 8, .pushed_bytes = 8};

typedef struct {
    const MFunction *mf;
    Section *section;
    FrameState written;
    uint32_t written_offset;
} Recorder;

// A record starts with its length, and is padded to a multiple of eight bytes.
static void finish_record(Recorder *recorder, uint32_t start) {
    align_section(recorder->section, 8);
    patch_length(recorder->section, start);
}

// The record that all functions share: the state on entry.
static void write_common_record(Recorder *recorder) {
    // clang-format off
    static const uint8_t record[] = {
        0, 0, 0, 0,  0, 0, 0, 0,  1,  'z', 'R', 0, // length, "this is the common record", version, extensions
        1, 0x78, DWARF_RETURN_ADDRESS,             // code is counted in bytes, and the stack in units of -8
        1, PC_RELATIVE_32,                         // how addresses are written
        CFA_DEFINE, 7, 8, CFA_OFFSET | DWARF_RETURN_ADDRESS, 1,
    };
    // clang-format on
    append_bytes(recorder->section, record, sizeof record);
    finish_record(recorder, 0);
}

static void write_state(Recorder *recorder, uint32_t offset, const FrameState *state) {
    const FrameState *old = &recorder->written;
    bool same_address = state->base == old->base && state->depth == old->depth;
    if (same_address && !memcmp(state->saved_at, old->saved_at, sizeof old->saved_at)) return;
    uint32_t advance = offset - recorder->written_offset;
    if (advance >= CFA_ADVANCE || recorder->mf->object->is_elastic) {
        append_byte(recorder->section, CFA_ADVANCE4);
        append_code_distance(recorder->mf->object, recorder->section, recorder->mf->start, recorder->written_offset,
                             offset);
    } else if (advance) {
        append_byte(recorder->section, CFA_ADVANCE | advance);
    }
    if (!same_address) {
        append_byte(recorder->section, state->base == old->base ? CFA_DEFINE_OFFSET : CFA_DEFINE);
        if (state->base != old->base) append_byte(recorder->section, dwarf_number[state->base]);
        append_leb128(recorder->section, state->depth);
    }
    for_each_bit(reg, CALLEE_SAVED) {
        if (state->saved_at[reg] == old->saved_at[reg]) continue;
        append_byte(recorder->section, (state->saved_at[reg] ? CFA_OFFSET : CFA_RESTORE) | dwarf_number[reg]);
        if (state->saved_at[reg]) append_byte(recorder->section, state->saved_at[reg]);
    }
    recorder->written = *state;
    recorder->written_offset = offset;
}

// A popped register can still be read where it was: signal handlers leave the 128 bytes below rsp alone.
static void follow(FrameState *state, const MInst *inst) {
    if (inst->op == M_PUSH) {
        state->pushed_bytes += 8;
        if (REG_BIT(inst->left) & CALLEE_SAVED) state->saved_at[inst->left] = (uint8_t)(state->pushed_bytes / 8);
    }
    if (inst->op == M_POP) state->pushed_bytes -= 8;
    if (inst->op == M_SUB) state->pushed_bytes += (uint32_t)inst->immediate;
    if (inst->op == M_ADD) state->pushed_bytes -= (uint32_t)inst->immediate;
    if (inst->op == M_MOV) state->base = RBP;
    if (inst->op == M_POP && inst->dst == state->base) {
        state->base = RSP;
        state->pushed_bytes = ON_ENTRY.pushed_bytes;
    }
    if (state->base == RSP) state->depth = state->pushed_bytes;
}

void record_unwinding(const MFunction *mf, uint32_t size) {
    Section *section = get_section(mf->object, ".eh_frame", SHT_PROGBITS, SHF_ALLOC);
    Recorder recorder = {mf, section, ON_ENTRY, 0};
    if (!section->bytes.count) write_common_record(&recorder);

    uint32_t start = section->bytes.count;
    append_integer(section, 0, 4);
    append_integer(section, start + 4, 4); // the distance back to the common record
    append_relocation(section, R_X86_64_PC32, mf->start, 0, 4);
    append_code_distance(mf->object, section, mf->start, 0, size);
    append_byte(section, 0); // no extra data

    FrameState framed = ON_ENTRY;
    for_each(inst, mf->prologue) follow(&framed, inst);
    for (uint32_t i = 0; mf->prologue.count && i < mf->blocks.count; i++) {
        const MBlock *block = mf->blocks.items[i];
        FrameState state = block->has_frame ? framed : ON_ENTRY;
        uint32_t offset = block->offset;
        if (block->insts.count) write_state(&recorder, offset, &state);
        for_each(inst, block->insts) {
            offset += inst->length;
            if (!inst->moves_frame) continue;
            follow(&state, inst);
            write_state(&recorder, offset, &state);
        }
    }
    finish_record(&recorder, start);
}
