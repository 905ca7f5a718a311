// Filling in the template of an asm, in AT&T's syntax. A letter before an operand's number asks for another form of it:
//
//     operand         %0             %b0     %q0      %c0      %a0            %H0
//     a register      %eax           %al     %rax              (%rax)
//     a constant      $5                              5        5
//     a symbol        $table                          table    table(%rip)
//     in memory       16(%rsp)                                                24(%rsp)
#include "backend/emit/emit.h"

#include "ir/assembly.h"
#include "support/fatal.h"

#include <inttypes.h>
#include <stdlib.h>

// An asm that cannot be placed has a fault to report, and no use for bytes.
void encode_assembly(const MFunction *mf, Section *section, const MInst *inst) {
    uint8_t bytes[MOST_LITERAL_BYTES] = {0};
    append_bytes(section, bytes, MAX(literal_bytes(mf->assemblies.items[inst->address.displacement].text, bytes), 1));
}

static void print_named_register(FILE *out, Reg reg, unsigned size, char modifier) {
    static const uint8_t sizes[] = {
        ['b'] = 1, ['w'] = 2, ['k'] = 4, ['q'] = 8, ['a'] = 8, ['A'] = 8, ['V'] = 8, ['x'] = 16, ['t'] = WIDE_VECTOR};
    fprintf(out, "%s%s", modifier == 'a' ? "(" : "", modifier == 'V' ? "" : "%");
    if (modifier == 'h')
        fprintf(out, "%ch", reg <= RBX ? "acdb"[hardware_number(reg)] : '?');
    else
        print_register(out, reg, sizes[(int)modifier] ? sizes[(int)modifier] : size);
    if (modifier == 'a') fputc(')', out);
}

static void print_sum(Object *object, FILE *out, const Symbol *symbol, int64_t number) {
    if (symbol) fputs(gnu_name(object, placement_of(object, symbol)->symbol), out);
    if (number || !symbol) fprintf(out, symbol ? "%+" PRId64 : "%" PRId64, number);
}

static void print_operand(Object *object, FILE *out, const PlacedOperand *operand, char modifier) {
    const Address *address = &operand->address;
    if (modifier == 'A') fputc('*', out);
    if (operand->reg) {
        print_named_register(out, operand->reg, operand->size, modifier);
    } else if (operand->is_constant) {
        if (!modifier || !strchr("acnpP", modifier)) fputc('$', out);
        print_sum(object, out, address->symbol,
                  modifier == 'n' ? (int64_t) - (uint64_t)operand->constant : operand->constant);
        if (address->symbol && modifier == 'a') fputs("(%rip)", out);
    } else {
        int64_t displacement = address->displacement + (modifier == 'H' ? 8 : 0);
        if (displacement || !address->base)
            print_sum(object, out, address->base ? NULL : address->symbol, displacement);
        if (address->base) print_named_register(out, address->base, 8, 'a');
        if (!address->base && modifier != 'P' && modifier != 'p') fputs("(%rip)", out);
    }
}

const char *assembly_text(const MFunction *mf, const MInst *inst) {
    Object *object = mf->object;
    const PlacedAssembly *assembly = &mf->assemblies.items[inst->address.displacement];
    if (assembly->fault)
        fatal("%s:%u: %s", object->module->files.items[inst->position.file]->text, inst->position.line,
              assembly->fault);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    object->assembly_count++;
    for (const char *next = assembly->text->text; *next; next++) {
        if (*next != '%' || *++next == '%') {
            fputc(*next, out);
        } else if (*next == '=') {
            fprintf(out, "%u", object->assembly_count);
        } else {
            char modifier = (char)(*next > '9' ? *next++ : 0), *end;
            print_operand(object, out, &assembly->operands.items[strtoul(next, &end, 10)], modifier);
            next = end - 1;
        }
    }
    fclose(out);
    const char *marked = with_origin(object, text, inst->position);
    free(text);
    return marked;
}
