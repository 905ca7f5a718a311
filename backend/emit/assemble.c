// A function to bytes. A jump is two bytes if its target is within 128, else five or six, and each jump
// that grows may push another target out of reach. So all start short, and those that fail grow until none does.
#include "backend/emit/emit.h"

#include <elf.h>

enum { NEAR_JUMP_LENGTH = 5, NEAR_BRANCH_LENGTH = 6, PATIENT_ROUNDS = 12, FUNCTION_ALIGNMENT = 16 };
enum { FETCH_LINE = 64, LONGEST_ALIGNED_LOOP = 2 * FETCH_LINE };

static uint32_t lines_covered(uint32_t start, uint32_t size) {
    return (start + size - 1) / FETCH_LINE - start / FETCH_LINE + 1;
}

// The processor fetches one line a cycle, so a short loop is moved to the start of a line if it then covers fewer.
static uint8_t alignment_of_loop(const MBlock *top, const uint32_t *sizes, uint32_t position) {
    uint32_t size = 0;
    for (uint32_t i = top->id; i <= top->loop_bottom->id && size <= LONGEST_ALIGNED_LOOP; i++) size += sizes[i];
    if (size > LONGEST_ALIGNED_LOOP) return 0;
    return lines_covered(position, size) > lines_covered(0, size) ? FETCH_LINE : 0;
}

// The offsets of blocks, given their sizes and the function's place in its section. Returns the size of both parts.
static uint32_t place_blocks(MFunction *mf, const uint32_t *sizes, uint32_t start) {
    uint32_t position = start, cold_size = 0;
    for_each(each, mf->blocks) {
        MBlock *block = *each;
        if (block->is_split_off) {
            block->offset = cold_size;
            cold_size += sizes[block->id];
            continue;
        }
        if (block->loop_bottom) block->alignment = alignment_of_loop(block, sizes, position);
        position = (uint32_t)align_up(position, MAX(block->alignment, 1));
        block->offset = position - start;
        position += sizes[block->id];
    }
    return position - start + cold_size;
}

// Jumps come last in their blocks, so their ends are found from the block's end.
static bool grow_jumps(MFunction *mf, uint32_t *sizes, bool grow_all) {
    bool grew = false;
    for_each(each, mf->blocks) {
        const MBlock *block = *each;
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

uint32_t size_function(MFunction *mf, uint32_t start) {
    Object trial = {.module = mf->object->module};
    Section section = {0};
    uint32_t *sizes = arena_array(mf->arena, uint32_t, mf->blocks.count);
    for_each(block, mf->blocks) {
        for_each(inst, (*block)->insts) {
            section.bytes.count = section.relocations.count = 0;
            inst->length = SHORT_JUMP_LENGTH;
            encode_inst(&trial, &section, inst, 0);
            sizes[(*block)->id] += inst->length = section.bytes.count;
        }
    }
    arena_release(&trial.arena);
    for (uint32_t round = 0;; round++) {
        uint32_t size = place_blocks(mf, sizes, start);
        if (!grow_jumps(mf, sizes, round == PATIENT_ROUNDS)) return size;
    }
}

// The no-operation instructions that the Intel SDM recommends, by length.
static void pad_with_nops(Object *object, Section *section, uint64_t count) {
    static const uint64_t nops[] = {0,          0x90,         0x9066,     0x001f0f,  0x00401f0f,
                                    0x00441f0f, 0x00441f0f66, 0x00801f0f, 0x00841f0f};
    enum { LONGEST = COUNT_OF(nops) - 1 };
    for (; count > LONGEST; count -= LONGEST) append_integer(object, section, nops[LONGEST], LONGEST);
    append_integer(object, section, nops[count], (unsigned)count);
}

uint32_t function_alignment(const MFunction *mf) {
    bool is_fast = mf->options->optimize && !mf->options->for_size && !is_cold_function(mf);
    uint32_t usual = is_fast ? FUNCTION_ALIGNMENT : 1, asked = mf->options->code.function_alignment;
    return MAX(mf->source->symbol->align, asked ? asked : usual);
}

static Section *code_section(const MFunction *mf, const char *usual) {
    return section_for(mf->object, mf->source->symbol, usual, SHF_EXECINSTR, mf->options->code.function_sections);
}

// What a block's offset counts from.
static const Symbol *origin_of(const MFunction *mf, const MBlock *block) {
    return block->is_split_off ? mf->cold_start : mf->start;
}

// Each entry is the distance from the table to a block, so the table needs no work from the loader. A table in a
// shared section would keep the linker from dropping its function.
static void place_jump_table(const MFunction *mf, const JumpTable *table) {
    Object *object = mf->object;
    Section *section = section_for(object, table->symbol, ".rodata", 0, mf->options->code.function_sections);
    place_symbol(object, table->symbol, section, align_section(object, section, 4), 4 * (uint64_t)table->entries.count);
    for (uint32_t i = 0; i < table->entries.count; i++) {
        const MBlock *target = table->block->succs.items[table->entries.items[i]].block;
        append_relocation(object, section, R_X86_64_PC32, origin_of(mf, target), target->offset + 4 * (int64_t)i, 4);
    }
}

// The distance of a jump into the function's other part is left to the linker.
static void encode_block(const MFunction *mf, Section *section, const MBlock *block) {
    Object *object = mf->object;
    uint32_t end = block->offset;
    for_each(inst, block->insts) {
        end += inst->length;
        const MBlock *target = inst->form == FORM_BLOCK ? inst->target : NULL;
        bool leaves_part = target && target->is_split_off != block->is_split_off;
        encode_inst(object, section, inst, target && !leaves_part ? (int32_t)(target->offset - end) : 0);
        if (!leaves_part) continue;
        section->bytes.count -= 4;
        append_relocation(object, section, R_X86_64_PC32, origin_of(mf, target), (int64_t)target->offset - 4, 4);
    }
}

// To the unwinder and the debugger, a part is like a function with only those blocks. Returns its size.
static uint32_t assemble_part(const MFunction *mf, uint32_t first, uint32_t end) {
    Object *object = mf->object;
    MFunction part = *mf;
    part.blocks = (MBlockVec){mf->blocks.items + first, end - first, end - first};
    part.start = origin_of(mf, part.blocks.items[0]);
    Section *section = placement_of(object, part.start)->section;
    uint64_t start = placement_of(object, part.start)->offset;
    for_each(block, part.blocks) {
        section->align = MAX(section->align, (*block)->loop_bottom ? FETCH_LINE : 1);
        pad_with_nops(object, section, start + (*block)->offset - section->bytes.count);
        if ((*block)->label) place_symbol(object, (*block)->label, section, section->bytes.count, 0);
        encode_block(mf, section, *block);
    }
    section->code_size = section->bytes.count;
    uint32_t size = (uint32_t)(section->code_size - start);
    if (!mf->options->code.no_unwind_tables || mf->options->debug) record_unwinding(&part, size);
    if (mf->options->debug) {
        record_lines(&part, size);
        record_places(&part, size);
    }
    return size;
}

// Debuggers and profilers know a part by the name that gcc gives it. Its section comes after .text, unlike
// .text.unlikely, because gdb moves any breakpoint that lies below a function's entry up to that entry.
static const Symbol *place_cold_part(const MFunction *mf) {
    Object *object = mf->object;
    Symbol *symbol = private_symbol(object, "cold", SYMBOL_FUNCTION);
    const Name *name = intern_string(arena_format(&object->arena, "%s.cold", mf->source->symbol->name->text));
    if (!find_symbol(object->module, name)) symbol->name = name;
    Section *section = code_section(mf, ".text.split");
    return place_symbol(object, symbol, section, section->bytes.count, 0)->symbol;
}

void assemble_function(MFunction *mf) {
    Object *object = mf->object;
    const Symbol *symbol = mf->source->symbol;
    Section *section = code_section(mf, is_cold_function(mf) ? ".text.unlikely" : ".text");
    uint32_t alignment = function_alignment(mf), start = (uint32_t)align_up(section->bytes.count, alignment);
    size_function(mf, start);
    section->align = MAX(section->align, alignment);
    Placement *placement = place_symbol(object, symbol, section, start, 0);
    placement->preserved = CALLER_SAVED & ~mf->clobbered;
    // A label whose block is gone is never jumped to, but it still has an address.
    for_each(label, mf->source->labels) place_symbol(object, *label, section, start, 0);
    // Another definition may take the function's name, but our tables describe our code.
    mf->start = is_near(object->module, symbol) ? symbol : private_symbol(object, "start", SYMBOL_FUNCTION);
    place_symbol(object, mf->start, section, start, 0);

    uint32_t kept = mf->blocks.count;
    while (mf->blocks.items[kept - 1]->is_split_off) kept--;
    if (kept < mf->blocks.count) mf->cold_start = place_cold_part(mf);
    placement->size = assemble_part(mf, 0, kept);
    if (mf->cold_start) placement_of(object, mf->cold_start)->size = assemble_part(mf, kept, mf->blocks.count);
    for_each(table, mf->tables)
        if (table->block->succs.count) place_jump_table(mf, table);
}
