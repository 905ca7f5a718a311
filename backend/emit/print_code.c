// Instructions and functions as NASM source, with each source line as a comment above its code.
//
//     $twice:
//         ; twice.c:2: return 2 * x;
//         mov eax, edi
//         shl eax, 1
//         ret
#include "backend/emit/emit.h"

#include "ir/assembly.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

void print_register(FILE *out, Reg reg, unsigned size) {
    static const char *const stems[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    static const char *const low_bytes[] = {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"};
    unsigned number = hardware_number(reg);
    if (is_virtual(reg))
        fprintf(out, "v%u", reg - FIRST_VIRTUAL);
    else if (is_xmm(reg))
        fprintf(out, "%cmm%u", size == WIDE_VECTOR ? 'y' : 'x', number);
    else if (reg >= R8)
        fprintf(out, "r%u%s", number, size == 1 ? "b" : size == 2 ? "w" : size == 4 ? "d" : "");
    else
        fprintf(out, "%s%s", size == 8 ? "r" : size == 4 ? "e" : "", size == 1 ? low_bytes[number] : stems[number]);
}

static void print_address(FILE *out, const Address *address, unsigned width) {
    static const char *const widths[] = {[0] = "",       [1] = "byte ",   [2] = "word ",   [4] = "dword ",
                                         [8] = "qword ", [10] = "tword ", [16] = "oword ", [32] = "yword "};
    fprintf(out, "%s[", widths[width]);
    switch (address->kind) {
    case AT_REGISTERS:
        if (address->base)
            print_register(out, address->base, 8);
        else
            fputs(address->index ? "nosplit " : "abs 0", out);
        break;
    case AT_FRAME: fprintf(out, "frame%u", address->frame_object); break;
    case AT_ARGUMENTS: fputs("arguments", out); break;
    case AT_DYNAMIC: fputs("dynamic", out); break;
    case AT_THREAD_BASE:
        fputs(address->base ? "fs:" : "abs fs:0", out);
        if (address->base) print_register(out, address->base, 8);
        break;
    default: print_symbol_name(out, address->symbol);
    }
    if (address->index) {
        if (address->base || address->kind != AT_REGISTERS) fputc('+', out);
        print_register(out, address->index, 8);
        if (address->scale > 1 || !address->base) fprintf(out, "*%u", address->scale);
    }
    if (address->displacement) fprintf(out, "%+d", address->displacement);
    fputs(address->kind == AT_GOT ? " wrt ..got]" : address->kind == AT_TLS_OFFSET ? " wrt ..gottpoff]" : "]", out);
}

static void print_block_name(const Printer *printer, const MBlock *block) {
    fprintf(printer->out, "..@%u.%u", printer->function_count, block->id);
}

static void print_mnemonic(FILE *out, const MInst *inst) {
    const X86Info *info = &x86_info[inst->op];
    if (info->flags & FUSED)
        fprintf(out, "vf%sm%s%s", inst->fusion & NEGATES_PRODUCT ? "n" : "",
                inst->fusion & NEGATES_ADDEND ? "sub" : "add",
                inst->fusion & ADDS_LEFT    ? "231"
                : inst->fusion & ADDS_RIGHT ? "213"
                                            : "132");
    else if (inst->is_vex && !(info->flags & (VEX_ONLY | PSEUDO)))
        fputc('v', out);
    fprintf(out, "%s%s", info->mnemonic, info->flags & CONDITIONAL ? condition_names[inst->condition] : "");
}

static void print_next_register(FILE *out, Reg reg, unsigned size) {
    if (!reg) return;
    fputs(", ", out);
    print_register(out, reg, size);
}

static void print_later_operands(FILE *out, const MInst *inst) {
    const X86Info *info = &x86_info[inst->op];
    unsigned first_width = operand_width(info->first, inst->size),
             second_width = operand_width(info->second, inst->size);
    if (!(info->flags & LEFT_LAST)) print_next_register(out, vex_source(inst), first_width);
    print_next_register(out, inst->right, second_width);
    if (inst->form == FORM_RM) {
        fputs(", ", out);
        bool is_implied = is_xmm_operand(info->second) && !(info->first == HALF && inst->is_vex);
        print_address(out, &inst->address, is_implied ? 0 : second_width);
    }
    if (info->flags & LEFT_LAST) print_next_register(out, inst->left, first_width);
    if (info->flags & MASK_LAST) print_next_register(out, inst->third, first_width);
    if (info->second == COUNT_IN_CL) fputs(", cl", out);
    if (inst->form == FORM_RI || inst->form == FORM_MI || info->flags & THIRD_IMMEDIATE)
        fprintf(out, inst->immediate > UINT16_MAX ? ", 0x%" PRIx64 : ", %" PRId64, inst->immediate);
}

void print_inst(Printer *printer, const MInst *inst) {
    FILE *out = printer->out;
    unsigned first_width = operand_width(x86_info[inst->op].first, inst->size);
    if (is_tied(inst) && inst->dst != inst->left) {
        print_register(out, inst->dst, first_width);
        fputs(" = ", out);
    }
    print_mnemonic(out, inst);
    if (mop_has(inst->op, NAMES_ST)) fprintf(out, " st%" PRId64, inst->immediate);
    if (inst->form == FORM_NONE || (inst->form == FORM_BLOCK && !inst->target)) return;
    fputc(' ', out);

    if (inst->form == FORM_BLOCK) {
        fputs(inst->length == SHORT_JUMP_LENGTH ? "short " : "near ", out);
        print_block_name(printer, inst->target);
    } else if (inst->form == FORM_SYMBOL) {
        if (inst->op == M_TAIL_CALL) fputs("near ", out);
        print_symbol_name(out, inst->address.symbol);
        if (!is_near(printer->object->module, inst->address.symbol)) fputs(" wrt ..plt", out);
    } else if (has_memory_operand(inst) && inst->form != FORM_RM) {
        print_address(out, &inst->address, first_width);
    } else {
        print_register(out, is_tied(inst) || !inst->dst ? inst->left : inst->dst, first_width);
    }
    print_later_operands(out, inst);
}

// ---- Source lines

enum { LONGEST_COMMENT = 100 };

// A backslash at the end of a NASM comment would swallow the next line, so none is kept there.
static const char *as_comment(Arena *arena, const char *line) {
    line += strspn(line, " \t");
    char *text = arena_string(arena, line, MIN(strlen(line), LONGEST_COMMENT));
    size_t length = 0;
    for (size_t i = 0; text[i]; i++) {
        if (text[i] < ' ' || text[i] > '~') text[i] = text[i] > 0 ? ' ' : '?';
        if (text[i] != ' ' && text[i] != '\\') length = i + 1;
    }
    text[length] = '\0';
    return text;
}

// Only a regular file can be read a second time.
static StringVec read_source_lines(Arena *arena, const char *path) {
    StringVec lines = {0};
    vec_push(arena, &lines, ""); // lines are counted from 1
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
    if (!file) return lines;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) >= 0;) vec_push(arena, &lines, as_comment(arena, line));
    free(line);
    fclose(file);
    return lines;
}

static void print_source_line(Printer *printer, Position position) {
    Arena *arena = &printer->arena;
    const Module *module = printer->object->module;
    const char *path = module->files.items[position.file]->text;
    if (!printer->files) printer->files = arena_array(arena, StringVec, module->files.count);
    if (!printer->files[position.file].count) printer->files[position.file] = read_source_lines(arena, path);
    StringVec lines = printer->files[position.file];
    const char *slash = strrchr(path, '/');
    fprintf(printer->out, "    ; %s:%u: %s\n", as_comment(arena, slash ? slash + 1 : path), position.line,
            position.line < lines.count ? lines.items[position.line] : "");
}

// Only an asm that is made of bytes reaches NASM.
static void print_literal_bytes(FILE *out, const MFunction *mf, const MInst *inst) {
    uint8_t bytes[MOST_LITERAL_BYTES];
    uint32_t count = literal_bytes(mf->assemblies.items[inst->address.displacement].text, bytes);
    for (uint32_t i = 0; i < count; i++) fprintf(out, "%s0x%02x", i ? ", " : "db ", bytes[i]);
    if (count) fputs(" ; ", out);
}

static void print_insts(Printer *printer, const MFunction *mf, const MBlock *block, Position *last) {
    for_each(inst, block->insts) {
        if (inst->position.line && (inst->position.line != last->line || inst->position.file != last->file))
            print_source_line(printer, *last = inst->position);
        fputs("    ", printer->out);
        if (inst->op == M_ASM) print_literal_bytes(printer->out, mf, inst);
        print_inst(printer, inst);
        fputc('\n', printer->out);
    }
}

// ---- Functions

void print_mir(Printer *printer, const MFunction *mf) {
    FILE *out = printer->out;
    Position last = {0};
    fprintf(out, "%s:\n", mf->source->symbol->name->text);
    for_each_pointer(block, mf->blocks) {
        fprintf(out, "block%u: ; runs %.3g times a call\n", block->id, (double)block->frequency);
        print_insts(printer, mf, block, &last);
        for_each(edge, block->succs)
            fprintf(out, "    -> block%u, %.0f%%\n", edge->block->id, 100 * (double)edge->probability);
    }
    fputc('\n', out);
}

static void print_label(FILE *out, const Symbol *symbol) {
    print_symbol_name(out, symbol);
    fputs(":\n", out);
}

// NASM cannot name the GOT entry of a function in the same section, so a pointer of our own stands in for it.
static void use_own_pointer(Object *object, Address *address) {
    if (address->kind != AT_GOT || address->symbol->kind != SYMBOL_FUNCTION || !is_defined(address->symbol)) return;
    const Symbol *pointer = private_symbol(object, SYMBOL_DATA, "pointer", address->symbol->name->text);
    if (!placement_of(object, pointer)->section) {
        Section *section =
            section_for(object, pointer, ".data.rel.ro", SHF_WRITE, object->options->code.function_sections);
        place_symbol(object, pointer, section, align_section(section, 8), 8);
        append_relocation(section, R_X86_64_64, address->symbol, 0, 8);
    }
    *address = (Address){.kind = AT_SYMBOL, .symbol = pointer};
}

void print_assembly(Printer *printer, const MFunction *mf) {
    FILE *out = printer->out;
    const Symbol *symbol = mf->source->symbol;
    const Placement *placement = placement_of(printer->object, symbol);
    printer->function_count++;
    fprintf(out, "\nsection %s\n", placement->section->name->text);
    if (function_alignment(mf) > 1) fprintf(out, "align %u\n", function_alignment(mf));
    print_label(out, symbol);
    if (mf->start != symbol) print_label(out, mf->start);

    Map has_block = {0};
    for_each(block, mf->blocks)
        if ((*block)->label) map_put(mf->arena, &has_block, (*block)->label->id, true);
    for_each(label, mf->source->labels)
        if (!map_get(&has_block, (*label)->id)) print_label(out, *label);

    Position last = {0};
    for_each(block, mf->blocks) {
        for_each(inst, (*block)->insts) use_own_pointer(printer->object, &inst->address);
        if ((*block)->is_split_off && !block[-1]->is_split_off) {
            fprintf(out, "section %s\n", placement_of(printer->object, mf->cold_start)->section->name->text);
            print_label(out, mf->cold_start);
            last = (Position){0};
        }
        if ((*block)->alignment) fprintf(out, "align %u\n", (*block)->alignment);
        if ((*block)->label) print_label(out, (*block)->label);
        if ((*block)->id) {
            print_block_name(printer, *block);
            fputs(":\n", out);
        }
        print_insts(printer, mf, *block, &last);
    }
}
