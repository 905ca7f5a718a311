// The printer. Values are numbered in the order they appear and phi operands follow the order of the
// blocks, so the text depends on what a function is, and not on the edits that made it.
#include "ir/text.h"

#include "ir/text/rules.h"
#include "support/bitset.h"

#include <inttypes.h>
#include <math.h>

enum { BYTES_PER_LINE = 48, MOST_DIGITS = 21, NUMBER_BYTES = 48 };

typedef struct {
    FILE *out;
    const Function *fn;
    Arena arena;
    const char **names;            // by id; null for a value that the function does not define
    const uint32_t *block_numbers; // by id, for print_function_by_ids; or null
} Printer;

// ---- Words

static void print_string(const void *text, size_t length, FILE *out) {
    fputc('"', out);
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = ((const uint8_t *)text)[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
            fputc(byte, out);
        else
            fprintf(out, "\\%02x", byte);
    }
    fputc('"', out);
}

static void print_name(char sigil, const char *text, size_t length, FILE *out) {
    bool is_plain = length > 0;
    for (size_t i = 0; i < length; i++) is_plain &= is_name_character(text[i]);
    fputc(sigil, out);
    if (is_plain)
        fputs(text, out);
    else
        print_string(text, length, out);
}

static void print_address(const Symbol *symbol, int64_t offset, FILE *out) {
    print_name('@', symbol->name->text, symbol->name->length, out);
    if (offset) fprintf(out, "%+" PRId64, offset);
}

static void print_flags(uint32_t flags, const char *const *words, FILE *out) {
    for (uint32_t bit = 0; words[bit]; bit++)
        if (flags >> bit & 1) fprintf(out, " %s", words[bit]);
}

// A keyword and its number, unless that is zero.
static void print_setting(const char *word, uint64_t number, FILE *out) {
    if (number) fprintf(out, " %s %" PRIu64, word, number);
}

static void print_text_setting(const char *word, const Name *text, FILE *out) {
    if (!text) return;
    fprintf(out, " %s ", word);
    print_string(text->text, text->length, out);
}

static void print_position(Position position, FILE *out) {
    if (!position.line && !position.column && !position.file && !position.inlined_at) return;
    fprintf(out, " at %u:%u", position.line, position.column);
    print_setting("file", position.file, out);
    print_setting("inlined", position.inlined_at, out);
}

// The fewest digits that read back as the same number of this type.
static void print_real(long double value, IrType type, FILE *out) {
    char text[NUMBER_BYTES];
    for (int digits = 6; digits <= MOST_DIGITS; digits++) {
        snprintf(text, sizeof text, "%.*Lg", digits, value);
        if (parse_real(text, type, NULL) == value) break;
    }
    fputs(text, out);
}

// A NaN has a payload, and some bit patterns of an f80 are no number at all: its top bit must be set
// exactly when its exponent is not zero.
static bool has_decimal_form(const Inst *constant) {
    if (!ir_is_float(constant->type) || isnan(float_value(constant))) return false;
    return constant->type != IR_F80 || (constant->integer < 0) == ((constant->high_bits & INT16_MAX) != 0);
}

static void print_constant(const Inst *constant, FILE *out) {
    if (ir_is_integer(constant->type)) {
        fprintf(out, "%" PRId64, constant->integer);
    } else if (has_decimal_form(constant)) {
        print_real(float_value(constant), constant->type, out);
    } else {
        fprintf(out, "bits 0x%" PRIx64, (uint64_t)constant->integer);
        if (constant->high_bits) fprintf(out, " high 0x%" PRIx64, constant->high_bits);
    }
}

// ---- Values

// Parameters and slots go by their source names, with #2, #3 and so on after one that is taken.
static void name_value(Printer *printer, const Inst *value, Map *taken, uint32_t *next_number) {
    const Name *name = value->op == OP_PARAM || value->op == OP_SLOT ? value->name : NULL;
    if (value->id >= printer->fn->id_count) return;
    const char **text = &printer->names[value->id];
    if (!name) {
        *text = arena_format(&printer->arena, "%u", printer->block_numbers ? value->id : (*next_number)++);
        return;
    }
    uint64_t copy = ++*map_place(&printer->arena, taken, name->id);
    bool reads_back = copy == 1 && !strchr(name->text, '#') && (name->text[0] < '0' || name->text[0] > '9');
    *text = reads_back ? name->text : arena_format(&printer->arena, "%s#%" PRIu64, name->text, copy);
}

static Printer new_printer(const Function *fn, const uint32_t *block_numbers, FILE *out) {
    Printer printer = {.out = out, .fn = fn, .block_numbers = block_numbers};
    printer.names = arena_array(&printer.arena, const char *, fn->id_count);
    Map taken = {0};
    uint32_t next_number = 0;
    for (uint32_t i = 0; i < fn->signature->parameter_count; i++)
        name_value(&printer, fn->params[i], &taken, &next_number);
    for_each(slot, fn->slots) name_value(&printer, *slot, &taken, &next_number);
    for_each_inst_in(inst, fn)
        if (inst->type != IR_VOID) name_value(&printer, inst, &taken, &next_number);
    return printer;
}

static uint32_t block_number(const Printer *printer, const Block *block) {
    return printer->block_numbers ? printer->block_numbers[block->id] : block->id;
}

// A constant shows its type unless it is the `implied` one.
static void print_value(const Printer *printer, const Inst *value, IrType implied) {
    FILE *out = printer->out;
    if (!value) {
        fputs("<null>", out);
    } else if (value->op == OP_GLOBAL) {
        print_address(value->symbol, value->offset, out);
    } else if (value->op == OP_CONST || value->op == OP_UNDEF) {
        if (value->type != implied) fprintf(out, "%s ", ir_types[value->type].name);
        if (value->op == OP_CONST) print_constant(value, out);
        if (value->op == OP_UNDEF) fputs("undef", out);
    } else if (value->id < printer->fn->id_count && printer->names[value->id]) {
        print_name('%', printer->names[value->id], strlen(printer->names[value->id]), out);
    } else {
        fprintf(out, "<lost %s>", op_info[value->op].name);
    }
}

static const Inst *operand(const Inst *inst, uint32_t index) {
    return index < inst->arg_count && inst->args[index] ? current_value(inst->args[index]) : NULL;
}

// ---- Instructions

static void print_results(const Signature *signature, FILE *out) {
    fputs(ir_types[signature->results[0]].name, out);
    if (signature->results[1]) fprintf(out, ", %s", ir_types[signature->results[1]].name);
}

// The parameters of the function itself if `call` is null, or else the call's arguments.
static void print_parameters(const Printer *printer, const Signature *signature, const Inst *call) {
    FILE *out = printer->out;
    fputc('(', out);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        fprintf(out, "%s%s%s", i ? ", " : "", ir_types[parameter->type].name,
                parameter->is_restrict ? " restrict" : "");
        print_setting("byval", parameter->byval_size, out);
        print_setting("align", parameter->byval_align, out);
        print_setting("room", parameter->room[0], out);
        print_setting("member_room", parameter->room[MEMBER_SIZE], out);
        fputc(' ', out);
        print_value(printer, call ? operand(call, i + 1) : printer->fn->params[i], parameter->type);
    }
    if (signature->is_variadic) fputs(signature->parameter_count ? ", ..." : "...", out);
    fputc(')', out);
}

static void print_call(const Printer *printer, const Inst *call) {
    fputc(' ', printer->out);
    print_results(call->signature, printer->out);
    fputc(' ', printer->out);
    print_value(printer, operand(call, 0), IR_I64);
    print_parameters(printer, call->signature, call);
}

// The inputs of an asm if `inst` is set, or else its outputs.
static void print_assembly_operands(const Printer *printer, AssemblyOperandVec operands, const Inst *inst) {
    FILE *out = printer->out;
    fputs(" (", out);
    for (uint32_t i = 0; i < operands.count; i++) {
        const AssemblyOperand *each = &operands.items[i];
        fprintf(out, "%s%s%s", i ? ", " : "", ir_types[each->type].name, inst ? " " : "");
        if (inst) print_value(printer, operand(inst, i), each->type);
        if (each->constraint == IN_OUTPUT)
            fprintf(out, " in %u", each->number);
        else
            fprintf(out, " in %s",
                    each->constraint == IN_NAMED_REGISTER ? register_words[each->number]
                                                          : constraint_words[each->constraint]);
        fprintf(out, "%s%s%s", each->is_early ? " early" : "", each->may_spill ? " or memory" : "",
                each->constant ? " or " : "");
        if (each->constant) print_string(&each->constant, 1, out);
    }
    fputc(')', out);
}

static void print_assembly(const Printer *printer, const Inst *inst) {
    const Assembly *assembly = inst->assembly;
    FILE *out = printer->out;
    fputc(' ', out);
    print_string(assembly->text->text, assembly->text->length, out);
    print_assembly_operands(printer, assembly->inputs, inst);
    if (assembly->outputs.count) {
        fputs(" ->", out);
        print_assembly_operands(printer, assembly->outputs, NULL);
    }
    if (!assembly->clobbers && !assembly->clobbers_memory) return;
    const char *separator = assembly->clobbers_memory ? ", " : "";
    fputs(assembly->clobbers_memory ? " clobbers (memory" : " clobbers (", out);
    for_each_bit(number, assembly->clobbers) {
        fprintf(out, "%s%s", separator, register_words[number]);
        separator = ", ";
    }
    fputc(')', out);
}

static int compare_edges(const void *a, const void *b) {
    const Edge *x = *(const Edge *const *)a, *y = *(const Edge *const *)b;
    return THREE_WAY(pair_key(x->block->id, x->index), pair_key(y->block->id, y->index));
}

static void print_phi(const Printer *printer, const Inst *phi) {
    Arena scratch = {0};
    Vec(const Edge *) edges = {0};
    for_each(edge, phi->block->preds) vec_push(&scratch, &edges, edge);
    vec_sort(edges, compare_edges);
    fprintf(printer->out, " %s", ir_types[phi->type].name);
    for_each(edge, edges) {
        fprintf(printer->out, "%s [b%u: ", edge == edges.items ? "" : ",", block_number(printer, (*edge)->block));
        print_value(printer, operand(phi, (uint32_t)(*edge - phi->block->preds.items)), phi->type);
        fputc(']', printer->out);
    }
    arena_release(&scratch);
}

static void print_operands(const Printer *printer, const Inst *inst) {
    WrittenType written = written_type(inst->op);
    const Inst *last = operand(inst, inst->arg_count - 1);
    IrType type = written == WRITES_RESULT_TYPE            ? inst->type
                  : written == WRITES_OPERAND_TYPE && last ? last->type
                                                           : IR_VOID;
    if (written != WRITES_NO_TYPE) fprintf(printer->out, " %s", ir_types[type].name);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        IrType implied = operand_type(printer->fn, inst, i);
        fputs(i ? ", " : " ", printer->out);
        print_value(printer, operand(inst, i), !implied && written == WRITES_OPERAND_TYPE ? type : implied);
    }
}

static int compare_cases_by_successor(const void *a, const void *b) {
    const SwitchCase *x = a, *y = b;
    return x->successor != y->successor ? THREE_WAY(x->successor, y->successor) : THREE_WAY(x->low, y->low);
}

// Prints the cases from `next` on that go to this successor, and returns the first that does not.
static const SwitchCase *print_cases(const SwitchCase *next, const SwitchCase *end, uint32_t successor, FILE *out) {
    const SwitchCase *first = next;
    for (; next != end && next->successor == successor; next++) {
        fprintf(out, "%s%" PRId64, next == first ? " [" : ", ", next->low);
        if (next->high != next->low) fprintf(out, " to %" PRId64, next->high);
    }
    if (next != first) fputc(']', out);
    return next;
}

static void print_successors(const Printer *printer, const Inst *terminator) {
    FILE *out = printer->out;
    Arena scratch = {0};
    const Block *block = terminator->block;
    uint32_t case_count = terminator->op == OP_SWITCH ? terminator->case_count : 0;
    SwitchCase *cases = arena_copy(&scratch, terminator->cases, case_count * sizeof *cases);
    sort_items(cases, case_count, sizeof *cases, compare_cases_by_successor);
    const SwitchCase *next_case = cases;

    bool is_even = true;
    for_each(edge, block->succs) is_even &= edge->probability == 1 / (float)block->succs.count;
    for (uint32_t i = 0; i < block->succs.count; i++) {
        fprintf(out, "%s b%u", i || terminator->arg_count ? "," : "", block_number(printer, succ(block, i)));
        next_case = print_cases(next_case, cases + case_count, i, out);
        if (is_even) continue;
        fputc(' ', out);
        print_real(block->succs.items[i].probability, IR_F32, out);
    }
    arena_release(&scratch);
}

static void print_branch_source(const BranchSource *source, FILE *out) {
    if (source->construct) fprintf(out, " construct %s", construct_words[source->construct]);
    if (source->expected) fprintf(out, " expect %d", source->expected);
    print_setting("unroll", source->unroll, out);
    print_setting("surprise", source->surprise, out);
#define X(member) \
    if (source->member) fputs(" " #member, out);
    BRANCH_SOURCE_FLAGS(X)
#undef X
    print_text_setting("macro", source->macro, out);
}

static void print_instruction(const Printer *printer, const Inst *inst) {
    FILE *out = printer->out;
    if (inst->type != IR_VOID) {
        print_value(printer, inst, inst->type);
        fputs(" = ", out);
    }
    fputs(op_info[inst->op].name, out);
    if (inst->op == OP_CALL && inst->signature)
        print_call(printer, inst);
    else if (inst->op == OP_ASM)
        print_assembly(printer, inst);
    else if (inst->op == OP_PHI && inst->block)
        print_phi(printer, inst);
    else if (inst->op != OP_CALL)
        print_operands(printer, inst);
    if (op_has(inst->op, IS_TERMINATOR) && inst->block) print_successors(printer, inst);
    if (inst->op == OP_BR) print_branch_source(&inst->source, out);
    print_flags(inst->flags, inst_flag_words, out);
    print_setting("class", inst->tag.scalar_class, out);
    print_setting("member", inst->tag.member, out);
    print_position(inst->position, out);
}

void print_ir_inst(const Function *fn, const Inst *inst, FILE *out) {
    Printer printer = new_printer(fn, NULL, out);
    print_instruction(&printer, inst);
    arena_release(&printer.arena);
}

// ---- Functions and data

static void print_symbol_name(const Symbol *symbol, FILE *out) {
    fprintf(out, "%s ", symbol_kind_words[symbol->kind]);
    print_address(symbol, 0, out);
}

static void print_symbol_settings(const Symbol *symbol, FILE *out) {
    print_flags(symbol->flags, symbol_flag_words, out);
    print_setting("size", symbol->size, out);
    print_setting("align", symbol->align, out);
    print_setting("priority", symbol->priority, out);
    if (symbol->exit_priority != symbol->priority) fprintf(out, " exit_priority %u", symbol->exit_priority);
    print_text_setting("section", symbol->section, out);
    print_text_setting("error", symbol->call_error, out);
    print_text_setting("warning", symbol->call_warning, out);
    print_setting("allocates", symbol->size_arguments[0], out);
    print_setting("times", symbol->size_arguments[1], out);
    for_each_bit(bit, symbol->features) fprintf(out, " %s", feature_names[bit]);
}

static void print_locals(const Printer *printer) {
    FILE *out = printer->out;
    for_each(label, printer->fn->labels) {
        fputs("    label ", out);
        print_address(*label, 0, out);
        fputc('\n', out);
    }
    for_each(slot, printer->fn->slots) {
        fputs("    ", out);
        print_value(printer, *slot, IR_I64);
        fprintf(out, " = slot %u align %u", (*slot)->size, (*slot)->align);
        print_flags((*slot)->flags, inst_flag_words, out);
        print_position((*slot)->position, out);
        fputc('\n', out);
    }
}

static void print_block(const Printer *printer, const Block *block) {
    FILE *out = printer->out;
    fprintf(out, "b%u:%s", block_number(printer, block), block->label ? " label " : "");
    if (block->label) print_address(block->label, 0, out);
    fputc('\n', out);
    for_each_inst(inst, block) {
        fputs("    ", out);
        print_instruction(printer, inst);
        fputc('\n', out);
    }
}

void print_function_by_ids(const Function *fn, const uint32_t *block_numbers, FILE *out) {
    Printer printer = new_printer(fn, block_numbers, out);
    print_symbol_name(fn->symbol, out);
    print_parameters(&printer, fn->signature, NULL);
    if (fn->signature->results[0]) {
        fputs(" -> ", out);
        print_results(fn->signature, out);
    }
    print_symbol_settings(fn->symbol, out);
    if (fn->entry_count > 0) {
        fputs(" count ", out);
        print_real(fn->entry_count, IR_F64, out);
    }
    print_position(fn->position, out);
    fputs(" {\n", out);
    print_locals(&printer);
    for_each(block, fn->blocks) print_block(&printer, *block);
    fputs("}\n", out);
    arena_release(&printer.arena);
}

void print_function(const Function *fn, FILE *out) { print_function_by_ids(fn, NULL, out); }

static void print_data(const Data *data, FILE *out) {
    bool is_short = data->byte_count <= BYTES_PER_LINE && data->addresses.count <= 1;
    const char *separator = is_short ? " " : "\n    ";
    fputs(" {", out);
    for (uint64_t done = 0; done < data->byte_count; done += BYTES_PER_LINE) {
        fputs(separator, out);
        print_string(data->bytes + done, MIN(data->byte_count - done, BYTES_PER_LINE), out);
    }
    for_each(address, data->addresses) {
        fprintf(out, "%s%" PRIu64 ": ", separator, address->offset);
        print_address(address->target, address->addend, out);
    }
    fputs(is_short ? " }" : "\n}", out);
}

static void print_symbol(const Symbol *symbol, FILE *out) {
    print_symbol_name(symbol, out);
    print_symbol_settings(symbol, out);
    if (symbol->data) print_data(symbol->data, out);
    if (symbol->alias_of) {
        fputs(" = ", out);
        print_address(symbol->alias_of, 0, out);
    }
    fputc('\n', out);
}

static void print_header(const Module *module, FILE *out) {
    fprintf(out, "minicc-ir %d\nmodule ", IR_TEXT_VERSION);
    print_string(module->name, strlen(module->name), out);
    fprintf(out, "%s%s%s", module->is_shared ? " shared" : "", module->no_builtins ? " no_builtins" : "",
            module->no_trapping_math ? " no_trapping_math" : "");
    for_each_bit(bit, module->target.liberties) fprintf(out, " %s", liberty_names[bit]);
    for_each_bit(bit, module->target.features) fprintf(out, " %s", feature_names[bit]);
    fputc('\n', out);
    for (uint32_t i = 1; i < module->files.count; i++) {
        fprintf(out, "file %u ", i);
        print_string(module->files.items[i]->text, module->files.items[i]->length, out);
        fputc('\n', out);
    }
    for (uint32_t i = 1; i < module->inlined_calls.count; i++) {
        fprintf(out, "inlined %u", i);
        print_position(module->inlined_calls.items[i], out);
        fputc('\n', out);
    }
    for_each(piece, module->assembly) {
        fputs("asm ", out);
        print_string(piece->text->text, piece->text->length, out);
        print_position(piece->position, out);
        fputc('\n', out);
    }
}

void print_module(const Module *module, FILE *out) {
    print_header(module, out);
    bool wants_gap = true;
    for_each(symbol, module->symbols) {
        const Function *fn = (*symbol)->function;
        if (wants_gap || fn) fputc('\n', out);
        wants_gap = fn;
        if (fn)
            print_function(fn, out);
        else
            print_symbol(*symbol, out);
    }
}
