// The template of an `asm`, rewritten so that the IR need not know of names, dialects, labels, flags or the x87 stack.
// What stood for the last three becomes instructions before and after the user's own:
//
//     "add %[n], %[sum]"                         "add %1, %0"
//     "cmp %1, %2" : "=@ccz"(same)        =>     "cmp %1, %2;  setz %b0"
//     "fsqrt" : "+t"(x)                          "fldt %0;  fsqrt;  fstpt %0"
//     "jc %l[full]"                              "jc .L%=_0;  mov $0, %0;  jmp .L%=_end;  .L%=_0:  mov $1, %0;
//     .L%=_end:"
#include "frontend/check/extensions/assembly.h"

#include <ctype.h>
#include <stdlib.h>

bool is_blank_template(const char *text) {
    for (; *(text += strspn(text, " \t\n;")) == '#'; text += strcspn(text, "\n")) continue;
    return !*text;
}

static char size_letter(const char *letters, const CType *type) {
    return letters[floor_log2(is_array(type) || is_function(type) ? POINTER_SIZE
                                                                  : MAX(MIN(size_of(type), LARGEST_ALIGNMENT), 1))];
}

static void write_operand(FILE *out, const AssemblyStmt *assembly, WrittenOperand *operand, char modifier) {
    const WrittenOperand *home = home_of(assembly, operand);
    const CType *type = operand->expr->type;
    bool is_general = home->place.constraint != IN_MEMORY && !is_real(home->carrier) && !is_vector(home->carrier);
    if (modifier == 'z') {
        fputc(size_letter(is_real(type) ? "  slt" : "bwlqq", type), out);
    } else if (operand->stack_place) {
        fprintf(out, "%%%%st(%d)", operand->stack_place - 1);
    } else {
        if (!modifier && is_general && is_scalar(type) && size_of(type) != size_of(home->carrier))
            modifier = size_letter("bwkqq", type);
        fprintf(out, "%%%.*s%u", modifier != 0, &modifier, home->number);
    }
}

// What follows a percent sign. Returns the rest, or null if it means nothing.
static const char *write_sequence(Checker *checker, FILE *out, const AssemblyStmt *assembly, const char *text) {
    if (*text && strchr("%={|};", *text)) {
        if (*text != ';') fprintf(out, strchr("%=", *text) ? "%%%c" : "%c", *text);
        return text + 1;
    }
    if (*text == 'v' && isalpha((unsigned char)text[1])) {
        if (target_has(current_target(checker), CPU_AVX)) fputc('v', out);
        return text + 1;
    }
    char modifier = (char)(*text && strchr(OPERAND_MODIFIERS "zl", *text) ? *text++ : 0);
    int number = read_operand_reference(assembly, &text);
    if (number < 0) return NULL;
    if ((uint32_t)number >= assembly->operands.count)
        fprintf(out, ".L%%=_%u", (uint32_t)number - assembly->operands.count);
    else
        write_operand(out, assembly, &assembly->operands.items[number], (char)(modifier == 'l' ? 'c' : modifier));
    return text;
}

// Of `{this|that}`, the first is AT&T's dialect. In an asm without colons, no character is special.
static bool write_instructions(Checker *checker, FILE *out, const AssemblyStmt *assembly) {
    bool is_in_braces = false;
    for (const char *text = assembly->text->bytes->text, *rest; *text;) {
        char next = *text++;
        if (!assembly->colons) {
            fprintf(out, next == '%' ? "%%%c" : "%c", next);
        } else if (next == '{' || (is_in_braces && (next == '|' || next == '}'))) {
            is_in_braces = next != '}';
            if (next == '|') text = strchrnul(text, '}');
        } else if (next != '%') {
            fputc(next, out);
        } else if ((rest = write_sequence(checker, out, assembly, text))) {
            text = rest;
        } else {
            return reject_at(checker, assembly->text->at,
                             "'%%%.*s' names no operand of the asm; a register is written with '%%%%'",
                             (int)strcspn(text, " \t\n,;()"), text);
        }
    }
    return true;
}

static const WrittenOperand *on_stack(const AssemblyStmt *assembly, unsigned place, bool is_output) {
    for_each(operand, assembly->operands)
        if (operand->stack_place == place &&
            (is_output ? operand->is_output : !operand->is_output || strchr(operand->constraint, '+')))
            return operand;
    return NULL;
}

static void write_stack_move(FILE *out, const char *mnemonic, const WrittenOperand *operand) {
    if (operand) fprintf(out, "%s%c %%%u; ", mnemonic, size_letter("  slt", operand->expr->type), operand->number);
}

// The instructions have popped the inputs that are tied or clobbered, and then pushed the outputs.
static void write_results(FILE *out, const AssemblyStmt *assembly) {
    for_each(operand, assembly->operands)
        if (operand->condition) fprintf(out, "set%s %%b%u; ", operand->condition, operand->number);
    for (unsigned place = 1; place <= X87_PLACES; place++)
        write_stack_move(out, "fstp", on_stack(assembly, place, true));
    for_each(operand, assembly->operands)
        if (operand->stack_place && !operand->is_output && !on_stack(assembly, operand->stack_place, true) &&
            !(assembly->popped >> (operand->stack_place - 1) & 1))
            fputs("fstp %%st(0); ", out);
}

static void write_landings(FILE *out, const AssemblyStmt *assembly) {
    for (uint32_t taken = 0; assembly->labels.count && taken <= assembly->labels.count; taken++) {
        fprintf(out, "movl $%u, %%%u; ", taken, assembly->outputs.count - 1);
        fprintf(out, taken < assembly->labels.count ? "jmp .L%%=_end; .L%%=_%u: " : ".L%%=_end: ", taken);
    }
}

const Name *plain_template(Checker *checker, const AssemblyStmt *assembly) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (unsigned place = X87_PLACES; place; place--) write_stack_move(out, "fld", on_stack(assembly, place, false));
    bool is_valid = write_instructions(checker, out, assembly);
    fputc('\n', out);
    write_landings(out, assembly);
    write_results(out, assembly);
    fclose(out);
    const Name *plain = intern(text, is_blank_template(text) ? 0 : length - (text[length - 1] == '\n'));
    free(text);
    return is_valid ? plain : NULL;
}
