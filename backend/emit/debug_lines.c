// For -g: the table from addresses to source lines (DWARF 4, section 6.2). It is written as a program for a small
// machine whose registers are an address, a file and a line. Most rows take one byte, which steps address and line.
//
// Each unit has a table and a numbering of files to itself. Its rows wait until all its files are known.
#include "backend/emit/emit.h"
#include "ir/description.h"
#include "support/file.h"

enum { LINE_ADVANCE_PC = 2, LINE_ADVANCE_LINE, LINE_SET_FILE, LINE_ENDS_PROLOGUE = 10, FIRST_SPECIAL = 13 };
enum { END_SEQUENCE = 1, SET_ADDRESS };
// One byte can step the address and move the line by this much.
enum { LOWEST_LINE_STEP = -5, LINE_STEPS = 14 };

Section *debug_section(Object *object, const char *name) {
    Section *section = get_section(object, name, SHT_PROGBITS, 0);
    if (!section->start)
        section->start =
            place_symbol(object, private_symbol(object, SYMBOL_DATA, "section", name), section, 0, 0)->symbol;
    return section;
}

typedef struct {
    Section rows;
    IndexVec files; // as in a Position
    Map number_by_file;
} LineTable;

static LineTable *table_of(Object *object, const Description *unit) {
    uint64_t *place = map_place(&object->arena, &object->line_table_by_unit, unit->id);
    if (!*place)
        *place = (uintptr_t)arena_copy(&object->arena, &(LineTable){.rows.arena = &object->arena}, sizeof(LineTable));
    return (LineTable *)(uintptr_t)*place;
}

uint32_t file_number(Object *object, const Description *unit, uint16_t file) {
    LineTable *table = table_of(object, unit);
    uint64_t *number = map_place(&object->arena, &table->number_by_file, file);
    if (!*number) {
        vec_push(&object->arena, &table->files, file);
        *number = table->files.count;
    }
    return (uint32_t)*number;
}

void write_line_table(Object *object, const Description *unit) {
    Section *section = debug_section(object, ".debug_line");
    const LineTable *table = table_of(object, unit);
    uint32_t start = section->bytes.count;
    // clang-format off
    static const uint8_t parameters[] = {
        1, 1, 1, (uint8_t)LOWEST_LINE_STEP, LINE_STEPS, FIRST_SPECIAL, // units of one byte; every row is a statement
        0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1,                            // the operands of each standard opcode
        0,                                                             // no list of folders
    };
    // clang-format on
    append_integer(section, 0, 4);
    append_integer(section, DWARF_VERSION, 2);
    uint32_t header = section->bytes.count;
    append_integer(section, 0, 4);
    append_bytes(section, parameters, sizeof parameters);
    for_each(index, table->files) {
        const Name *file = object->module->files.items[*index];
        append_text(section, file->length ? map_prefix(&object->arena, object->options->prefix_maps, file->text) : "?");
        append_integer(section, 0, 3); // folder, time and size
    }
    append_byte(section, 0);
    patch_length(section, header);
    for_each(relocation, table->rows.relocations) {
        vec_push(&object->arena, &section->relocations, *relocation);
        vec_last(section->relocations).offset += section->bytes.count;
    }
    append_bytes(section, table->rows.bytes.items, table->rows.bytes.count);
    patch_length(section, start);
}

typedef struct {
    uint32_t offset, line, file;
} Row;

static void start_extended(Section *section, unsigned opcode, unsigned operand_bytes) {
    append_integer(section, (operand_bytes + 1) << 8 | opcode << 16, 3);
}

// In an elastic object this is the only way to move, since no step is known.
static void set_address(const MFunction *mf, Section *section, Row *last, uint32_t offset) {
    start_extended(section, SET_ADDRESS, 8);
    append_code_address(mf->object, section, R_X86_64_64, mf->start, offset, 0);
    last->offset = offset;
}

static void add_row(const MFunction *mf, Section *section, Row *last, Row row) {
    if (mf->object->is_elastic) set_address(mf, section, last, row.offset);
    int64_t line_step = (int64_t)row.line - last->line, address_step = row.offset - last->offset;
    if (row.file != last->file) {
        append_byte(section, LINE_SET_FILE);
        append_leb128(section, row.file);
    }
    if (line_step < LOWEST_LINE_STEP || line_step >= LOWEST_LINE_STEP + LINE_STEPS) {
        append_byte(section, LINE_ADVANCE_LINE);
        append_leb128(section, line_step);
        line_step = 0;
    }
    int64_t special = FIRST_SPECIAL + line_step - LOWEST_LINE_STEP;
    if (special + LINE_STEPS * address_step > UINT8_MAX) {
        append_byte(section, LINE_ADVANCE_PC);
        append_leb128(section, address_step);
        address_step = 0;
    }
    append_byte(section, (unsigned)(special + LINE_STEPS * address_step));
    *last = row;
}

// A part that is split off starts at its own first line, so that a breakpoint at the function's line is not there too.
static Position opening_position(const MFunction *mf) {
    for (uint32_t i = 0; mf->start == mf->cold_start && i < mf->blocks.count; i++)
        for_each(inst, mf->blocks.items[i]->insts)
            if (inst->position.line) return inst->position;
    return mf->source->position;
}

void record_lines(const MFunction *mf, uint32_t size) {
    const Description *unit = root_of_description(description_of(mf->source));
    Section *section = &table_of(mf->object, unit)->rows;
    Row last = {0, 1, 1};
    set_address(mf, section, &last, 0);
    bool is_in_prologue = !mf->options->optimize;
    Position first = opening_position(mf);
    add_row(mf, section, &last, (Row){0, MAX(first.line, 1), file_number(mf->object, unit, first.file)});
    for_each_pointer(block, mf->blocks) {
        uint32_t offset = block->offset;
        for_each(inst, block->insts) {
            Row row = {offset, inst->position.line,
                       inst->position.line ? file_number(mf->object, unit, inst->position.file) : 0};
            // Unoptimized code first stores its parameters, at the function's own position. A breakpoint belongs after
            // that.
            bool ends_prologue =
                is_in_prologue && row.line && memcmp(&inst->position, &mf->source->position, sizeof(Position)) != 0;
            if (ends_prologue) append_byte(section, LINE_ENDS_PROLOGUE);
            is_in_prologue &= !ends_prologue;
            if (ends_prologue || (row.line && (row.line != last.line || row.file != last.file)))
                add_row(mf, section, &last, row);
            offset += inst->length;
        }
    }
    if (mf->object->is_elastic) set_address(mf, section, &last, size);
    append_byte(section, LINE_ADVANCE_PC);
    append_leb128(section, size - last.offset);
    start_extended(section, END_SEQUENCE, 0);
}
