// Joining: a compiled piece gets its place in the module's object. This is the only step that adds code to the object,
// and it takes the pieces in a fixed order, so the object does not depend on when each was compiled.
//
//     the piece                            the object
//     constants          ------------>     .rodata, unless an earlier piece had the same
//     bytes of blocks    ------------>     .text, with padding before hot loops and jumps between; or .text.split
//     jump tables        ------------>     .rodata
//     frame steps, positions  ------->     .eh_frame, .debug_line
#include "backend/emit/emit.h"

enum { FUNCTION_ALIGNMENT = 16, LONGEST_COMMENT = 100 };

// The no-operation instructions that the Intel SDM recommends, by length.
static void pad_with_nops(Section *section, uint64_t count) {
    static const uint64_t nops[] = {0,          0x90,         0x9066,     0x001f0f,  0x00401f0f,
                                    0x00441f0f, 0x00441f0f66, 0x00801f0f, 0x00841f0f};
    enum { LONGEST = COUNT_OF(nops) - 1 };
    for (; count > LONGEST; count -= LONGEST) append_integer(section, nops[LONGEST], LONGEST);
    append_integer(section, nops[count], (unsigned)count);
}

uint32_t function_alignment(const MFunction *mf) {
    uint32_t usual = is_for_speed(mf) ? FUNCTION_ALIGNMENT : 1, asked = mf->options->code.function_alignment;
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
    place_symbol(object, table->symbol, section, align_section(section, 4), 4 * (uint64_t)table->entries.count);
    for (uint32_t i = 0; i < table->entries.count; i++) {
        const MBlock *target = table->block->succs.items[table->entries.items[i]].block;
        append_code_address(object, section, R_X86_64_PC32, origin_of(mf, target), target->offset, 4 * (int64_t)i);
    }
}

// Moves a block's bytes from the piece to the section, and with them the relocations that are first in the piece's
// list.
static void move_bytes(Section *code, Section *section, Range bytes) {
    for (; code->relocations.count && code->relocations.items->offset < bytes.to; code->relocations.count--) {
        vec_push(section->arena, &section->relocations, *code->relocations.items++);
        vec_last(section->relocations).offset += (uint64_t)section->bytes.count - bytes.from;
    }
    if (bytes.from < bytes.to) append_bytes(section, code->bytes.items + bytes.from, bytes.to - bytes.from);
}

// The distance of a jump into the function's other part is left to the linker.
static void encode_jumps(const MFunction *mf, Section *section, const MBlock *block) {
    uint32_t end = block->offset;
    for_each(inst, block->insts) {
        end += inst->length;
        if (inst->form != FORM_BLOCK) continue;
        encode_inst(mf->object, section, inst, (int32_t)(inst->target->offset - end));
        if (inst->target->is_split_off == block->is_split_off || mf->object->is_elastic) continue;
        section->bytes.count -= 4;
        append_relocation(section, R_X86_64_PC32, origin_of(mf, inst->target), (int64_t)inst->target->offset - 4, 4);
    }
}

// For a reader, each instruction that stays as bytes has its NASM form beside it.
static void splice_block(const MFunction *mf, Section *section, uint64_t start, const MBlock *block) {
    Object *object = mf->object;
    for_each(inst, block->insts) {
        if (inst->op == M_ASM) {
            add_splice(section, start, inst->length, assembly_text(mf, inst));
        } else if (inst->form == FORM_BLOCK) {
            const char *target = mark_name(object, origin_of(mf, inst->target), inst->target->offset);
            add_splice(section, start, inst->length,
                       arena_format(&object->arena, "    j%s %s",
                                    inst->op == M_JMP ? "mp" : condition_names[inst->condition], target));
        } else if (mf->options->output == OUTPUT_ASSEMBLY) {
            char *comment = arena_alloc(&object->arena, LONGEST_COMMENT + 1);
            Printer printer = {object, .out = fmemopen(comment, LONGEST_COMMENT, "w")};
            fputs("\t# ", printer.out);
            print_inst(&printer, inst);
            fclose(printer.out);
            add_splice(section, start + inst->length, 0, comment);
        }
        start += inst->length;
    }
}

static void pad_to(const MFunction *mf, Section *section, uint64_t offset, uint32_t alignment) {
    if (mf->object->is_elastic && alignment)
        add_splice(section, section->bytes.count, offset - section->bytes.count,
                   arena_format(&mf->object->arena, "    .balign %u", alignment));
    pad_with_nops(section, offset - section->bytes.count);
}

// To the unwinder and the debugger, a part is like a function with only those blocks. Returns its size.
static uint32_t join_part(const MFunction *mf, Section *code, uint32_t first, uint32_t end) {
    MFunction part = *mf;
    part.blocks = (MBlockVec){mf->blocks.items + first, end - first, end - first};
    part.start = origin_of(mf, part.blocks.items[0]);
    const Placement *start = placement_of(mf->object, part.start);
    Section *section = start->section;
    for_each_pointer(block, part.blocks) {
        section->align = MAX(section->align, block->loop_bottom ? FETCH_LINE : 1);
        pad_to(mf, section, start->offset + block->offset,
               block == part.blocks.items[0] && !first ? function_alignment(mf) : block->alignment);
        if (mf->object->is_elastic) splice_block(mf, section, section->bytes.count, block);
        if (block->label) place_symbol(mf->object, block->label, section, section->bytes.count, 0);
        move_bytes(code, section, block->bytes);
        encode_jumps(mf, section, block);
    }
    section->code_size = section->bytes.count;
    uint32_t size = (uint32_t)(section->code_size - start->offset);
    if (!mf->options->code.no_unwind_tables || mf->options->debug) record_unwinding(&part, size);
    if (mf->options->debug) record_lines(&part, size);
    if (mf->options->debug) record_places(&part, size);
    return size;
}

// Debuggers and profilers know a part by the name that gcc gives it. Its section comes after .text, unlike
// .text.unlikely, because gdb moves any breakpoint that lies below a function's entry up to that entry.
static const Symbol *place_cold_part(const MFunction *mf) {
    Object *object = mf->object;
    Symbol *symbol = private_symbol(object, SYMBOL_FUNCTION, "cold", mf->source->symbol->name->text);
    const Name *name = intern_string(arena_format(&object->arena, "%s.cold", mf->source->symbol->name->text));
    if (!find_symbol(object->module, name)) symbol->name = name;
    Section *section = code_section(mf, ".text.split");
    return place_symbol(object, symbol, section, section->bytes.count, 0)->symbol;
}

// Gives the function its address, and with that its final jumps. In an elastic object there is always some padding, so
// that the end of one function is not the start of the next.
static Placement *place_function(MFunction *mf) {
    bool is_cold = mf->options->optimize && symbol_has(mf->source->symbol, SYMBOL_COLD);
    Section *section = code_section(mf, is_cold ? ".text.unlikely" : ".text");
    uint32_t alignment = function_alignment(mf),
             start = (uint32_t)align_up(section->bytes.count + mf->object->is_elastic, alignment);
    section->align = MAX(section->align, alignment);
    fit_jumps(mf, start);
    const Symbol *symbol = mf->source->symbol;
    Placement *placement = place_symbol(mf->object, symbol, section, start, 0);
    // A label whose block is gone is never jumped to, but it still has an address.
    for_each(label, mf->source->labels) place_symbol(mf->object, *label, section, start, 0);
    // Another definition may take the function's name, but our tables describe our code.
    bool keeps_name = is_near(mf->object->module, symbol);
    mf->start = keeps_name ? symbol : private_symbol(mf->object, SYMBOL_FUNCTION, "start", symbol->name->text);
    place_symbol(mf->object, mf->start, section, start, 0);
    return placement;
}

void assemble_function(MFunction *mf) {
    const Object *piece = mf->object;
    Object *object = mf->object = mf->destination;
    Section *code = piece->sections.items[0];
    for_each_pointer(mention, piece->placements) {
        const Placement *known = placement_of(object, mention->symbol);
        if (mention->is_pooled && !known->section) place_variable(object, known->symbol);
    }
    Placement *placement = place_function(mf);
    uint32_t kept = mf->blocks.count;
    while (mf->blocks.items[kept - 1]->is_split_off) kept--;
    if (kept < mf->blocks.count) mf->cold_start = place_cold_part(mf);
    placement->size = join_part(mf, code, 0, kept);
    if (mf->cold_start) placement_of(object, mf->cold_start)->size = join_part(mf, code, kept, mf->blocks.count);
    for_each(table, mf->tables)
        if (table->block->succs.count) place_jump_table(mf, table);
}
