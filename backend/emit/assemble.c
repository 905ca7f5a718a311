// A function to bytes. A jump is two bytes if its target is within 128, else five or six, and each jump
// that grows may push another target out of reach. So all start short, and those that fail grow until none does.
//
//     jne done      2 bytes     `done` is just in reach of the jne. But `far` is not in reach of the jmp, which grows
//     by jmp far       2 bytes     three bytes, and so in the next round the jne has to grow too.
//     ...         124 bytes
//     done:
//
// Everything else is encoded once, into the piece. Padding before a loop depends on where the function lands, so join.c
// fits the jumps again when it knows that.
#include "backend/emit/emit.h"

enum { NEAR_JUMP_LENGTH = 5, NEAR_BRANCH_LENGTH = 6, PATIENT_ROUNDS = 12 };
enum { LONGEST_ALIGNED_LOOP = 2 * FETCH_LINE, LONGEST_PADDING_IN_LOOP = 8 };

static uint32_t lines_covered(uint32_t start, uint32_t size) {
    return (start + size - 1) / FETCH_LINE - start / FETCH_LINE + 1;
}

// Whether the padding between two blocks would lie on a way round their loop.
static bool runs_padding(const MBlock *above, const MBlock *top) {
    if (!top->loop || above->loop != top->loop || (above->insts.count && terminator(above)->op == M_JMP)) return false;
    for_each(edge, above->succs)
        if (edge->block == top) return true;
    return false;
}

// The processor fetches one line a cycle, so a short loop is moved to the start of a line if it then covers fewer.
static uint8_t alignment_of_loop(const MBlock *top, const MBlock *above, const uint32_t *sizes, uint32_t position) {
    if (-position % FETCH_LINE > LONGEST_PADDING_IN_LOOP && runs_padding(above, top)) return 0;
    uint32_t size = 0;
    for (uint32_t i = top->id; i <= top->loop_bottom->id && size <= LONGEST_ALIGNED_LOOP; i++) size += sizes[i];
    if (size > LONGEST_ALIGNED_LOOP) return 0;
    return lines_covered(position, size) > lines_covered(0, size) ? FETCH_LINE : 0;
}

// The offsets of blocks, given their sizes and the function's place in its section. Returns the size of both parts.
static uint32_t place_blocks(MFunction *mf, const uint32_t *sizes, uint32_t start) {
    uint32_t position = start, cold_size = 0;
    for_each_pointer(block, mf->blocks) {
        if (block->is_split_off) {
            block->offset = cold_size;
            cold_size += sizes[block->id];
            continue;
        }
        if (block->loop_bottom)
            block->alignment = alignment_of_loop(block, mf->blocks.items[block->id - 1], sizes, position);
        position = (uint32_t)align_up(position, MAX(block->alignment, 1));
        block->offset = position - start;
        position += sizes[block->id];
    }
    return position - start + cold_size;
}

// Jumps come last in their blocks, so their ends are found from the block's end.
static bool grow_jumps(MFunction *mf, uint32_t *sizes, bool grow_all) {
    bool grew = false;
    for_each_pointer(block, mf->blocks) {
        int64_t end = block->offset + sizes[block->id];
        for (uint32_t i = block->insts.count; i-- > 0 && block->insts.items[i].form == FORM_BLOCK;) {
            MInst *jump = &block->insts.items[i];
            bool fits =
                fits_int8(jump->target->offset - end) && jump->target->is_split_off == block->is_split_off && !grow_all;
            end -= jump->length;
            if (fits || jump->length != SHORT_JUMP_LENGTH) continue;
            jump->length = jump->op == M_JMP ? NEAR_JUMP_LENGTH : NEAR_BRANCH_LENGTH;
            sizes[block->id] += jump->length - SHORT_JUMP_LENGTH;
            grew = true;
        }
    }
    return grew;
}

uint32_t fit_jumps(MFunction *mf, uint32_t start) {
    uint32_t *sizes = arena_array(mf->arena, uint32_t, mf->blocks.count);
    for_each_pointer(block, mf->blocks) {
        sizes[block->id] = block->bytes.to - block->bytes.from;
        for (uint32_t i = block->insts.count; i-- > 0 && block->insts.items[i].form == FORM_BLOCK;)
            sizes[block->id] += block->insts.items[i].length = SHORT_JUMP_LENGTH;
    }
    for (uint32_t round = 0;; round++) {
        uint32_t size = place_blocks(mf, sizes, start);
        if (!grow_jumps(mf, sizes, round == PATIENT_ROUNDS)) return size;
    }
}

void encode_function(MFunction *mf) {
    Section *code = get_section(mf->object, ".text", SHT_PROGBITS, 0);
    code->bytes.count = code->relocations.count = 0;
    for_each_pointer(block, mf->blocks) {
        block->bytes.from = code->bytes.count;
        for_each(inst, block->insts) {
            uint32_t start = code->bytes.count;
            if (inst->op == M_ASM)
                encode_assembly(mf, code, inst);
            else if (inst->form != FORM_BLOCK)
                encode_inst(mf->object, code, inst, 0);
            inst->length = code->bytes.count - start;
        }
        block->bytes.to = code->bytes.count;
    }
    mf->size = fit_jumps(mf, 0);
}
