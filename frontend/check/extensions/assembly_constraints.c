// The constraints of an `asm` (gcc's manual, "Constraints for asm Operands"). Each lists the places that will do for
// its operand. A register is preferred to memory, and whether a constant will do is left until the optimizer has run:
//
//     "=&r"    early, in any register            "cI"    in rcx, or a constant from 0 to 31
//     "0"      in the register of output 0       "g"     in any register, or a constant, or failing those in memory
#include "frontend/check/extensions/assembly.h"

#include <ctype.h>
#include <stdlib.h>

static const char memory_letters[] = "moV<>gX", general_letters[] = "rqlgXp", vector_letters[] = "xvYX",
                  constant_letters[] = "XgiensZLNKOJIM", letters_by_number[] = "acdb  SD";

int register_of_variable(const Entity *variable) {
    bool is_named = variable->kind == ENTITY_AUTOMATIC && variable->details && variable->details->assembly_name;
    return is_named ? find_register(variable->details->assembly_name->text) : -1;
}

// An operand that is read and written has a second number, after those of the inputs.
int read_operand_reference(const AssemblyStmt *assembly, const char **text) {
    IndexVec rereads = {(uint32_t[MOST_ASSEMBLY_OPERANDS]){0}, 0, 0};
    uint32_t count = assembly->operands.count;
    for (uint32_t i = 0; i < count; i++)
        if (strchr(assembly->operands.items[i].constraint, '+')) rereads.items[rereads.count++] = i;
    if (isdigit((unsigned char)**text)) {
        unsigned long number = strtoul(*text, (char **)text, 10);
        if (number >= count + rereads.count + assembly->labels.count) return -1;
        return (int)(number < count                   ? number
                     : number < count + rereads.count ? rereads.items[number - count]
                                                      : number - rereads.count);
    }
    const char *end = **text == '[' ? strchr(*text, ']') : NULL;
    const Name *name = end ? intern(*text + 1, (size_t)(end - *text - 1)) : NULL;
    for (uint32_t i = 0; name && i < count + assembly->labels.count; i++) {
        if ((i < count ? assembly->operands.items[i].name : assembly->labels.items[i - count].name) != name) continue;
        *text = end + 1;
        return (int)i;
    }
    return -1;
}

// The first of the letters that the constraint has, or 0.
static char first_among(const char *letters, const char *constraint) { return letters[strcspn(letters, constraint)]; }

static bool fits_word(const CType *type) { return is_power_of_two(size_of(type)) && size_of(type) <= POINTER_SIZE; }

static bool place_in_vector_register(Checker *checker, WrittenOperand *operand, CType *type) {
    uint64_t size = size_of(type),
             widest = target_has(current_target(checker), CPU_AVX) ? 2 * LARGEST_ALIGNMENT : LARGEST_ALIGNMENT;
    if (!is_power_of_two(size) || size > widest || type->kind == C_LDOUBLE) return false;
    operand->carrier = size > sizeof(double) ? vector_of(checker->arena, checker->basic[C_LONG], size)
                                             : checker->basic[size == sizeof(double) ? C_DOUBLE : C_FLOAT];
    return true;
}

static bool place_in_register(Checker *checker, WrittenOperand *operand, const char *letters, CType *type) {
    bool is_general = strpbrk(letters, general_letters), is_vector_class = strpbrk(letters, vector_letters);
    char letter = first_among("acdbSDA", letters);
    int named = strstr(letters, "Yz")   ? FIRST_XMM
                : !letter || is_general ? -1
                : letter == 'A'         ? 0
                                        : (int)(strchr(letters_by_number, letter) - letters_by_number);
    if (!is_general && !is_vector_class && !letter && !strpbrk(letters, "QUR")) return false;
    if (operand->expr->kind == EXPR_ENTITY && register_of_variable(operand->expr->entity) >= 0)
        named = register_of_variable(operand->expr->entity);
    operand->place.constraint = named >= 0                      ? IN_NAMED_REGISTER
                                : is_general || is_vector_class ? IN_ANY_REGISTER
                                : strchr(letters, 'R')          ? IN_OLD_REGISTER
                                                                : IN_HALVED_REGISTER;
    operand->place.number = (uint8_t)MAX(named, 0);
    if (named >= 0 ? named >= FIRST_XMM : is_vector_class && (!is_general || is_real(type) || is_vector(type)))
        return place_in_vector_register(checker, operand, type);
    if (!fits_word(type)) return false;
    operand->carrier = is_simple(type) && !is_real(type) && type->kind != C_BOOL && !is_bit_precise(type)
                           ? type
                           : integer_of_size(checker, size_of(type), false);
    return true;
}

// The register has to hold the wider of the two.
static bool tie_to_output(WrittenOperand *input, WrittenOperand *output, int number, CType *carrier) {
    if (!output->is_output || output->place.constraint == IN_MEMORY || output->condition) return false;
    input->place = (AssemblyOperand){.constraint = IN_OUTPUT, .number = (uint8_t)number};
    input->stack_place = output->stack_place;
    if (!output->stack_place && is_integer(carrier) && fits_word(carrier) && is_integer(output->carrier) &&
        carrier->size > output->carrier->size)
        output->carrier = carrier;
    return output->stack_place ? is_real(carrier) : size_of(carrier) <= size_of(output->carrier);
}

static bool choose_place(Checker *checker, AssemblyStmt *assembly, WrittenOperand *operand, const char *letters) {
    CType *type = operand->expr->type->unqualified;
    if (!operand->is_output && (is_array(type) || is_function(type) || is_pointer(type)))
        type = checker->basic[C_ULONG];
    *operand = (WrittenOperand){operand->name,
                                operand->constraint,
                                operand->expr,
                                operand->is_output,
                                .place.is_early = operand->is_output && strchr(letters, '&'),
                                .carrier = type};
    letters += strspn(letters, "=+&%?!* ");
    if (operand->is_output && !strncmp(letters, "@cc", strlen("@cc"))) {
        operand->condition = letters + strlen("@cc");
        operand->carrier = checker->basic[C_UCHAR];
        return lists_word(" a ae b be c e g ge l le o p s z ",
                          intern_string(operand->condition + (*operand->condition == 'n')));
    }
    const char *reference = operand->is_output ? NULL : strpbrk(letters, "0123456789[");
    int tied = reference ? read_operand_reference(assembly, &reference) : -1;
    if (reference)
        return tied >= 0 && assembly->operands.items + tied < operand &&
               tie_to_output(operand, &assembly->operands.items[tied], tied, type);
    if (strpbrk(letters, "tuf") && is_real(type) && is_simple(type) && !strpbrk(letters, "xvY")) {
        operand->stack_place = strchr(letters, 't') ? 1 : strchr(letters, 'u') ? 2 : UINT8_MAX;
        return !operand->is_output || operand->stack_place != UINT8_MAX;
    }
    operand->place.constant =
        (char)(!operand->is_output && is_integer(type) && !is_wide(type) ? first_among(constant_letters, letters) : 0);
    operand->place.may_spill = !operand->is_output && strpbrk(letters, memory_letters);
    if (place_in_register(checker, operand, letters, type)) return true;
    // Where there are no instructions, memory serves as well as any register.
    bool is_in_memory =
        !is_bit_field(operand->expr) &&
        (strpbrk(letters, memory_letters) ||
         (!operand->place.constant && is_blank_template(assembly->text->bytes->text) && !fits_word(type)));
    bool is_constant = operand->place.constant && (!is_in_memory || is_number(operand->expr));
    operand->place = (AssemblyOperand){.constraint = is_constant ? IN_CONSTANT : IN_MEMORY};
    return is_constant || is_in_memory;
}

// Commas divide each constraint into alternatives, and all operands must take the same one.
static const WrittenOperand *try_alternative(Checker *checker, AssemblyStmt *assembly, uint32_t index, bool is_last) {
    uint8_t stack_depth = 0;
    for_each(operand, assembly->operands) {
        StringVec alternatives = split_at_commas(&checker->scratch, operand->constraint);
        if (!choose_place(checker, assembly, operand, index < alternatives.count ? alternatives.items[index] : ""))
            return operand;
        if (!is_last && operand->place.constraint == IN_CONSTANT && !is_number(operand->expr)) return operand;
        bool is_pushed = !operand->is_output || strchr(operand->constraint, '+');
        if (is_pushed && operand->stack_place != UINT8_MAX) stack_depth = MAX(stack_depth, operand->stack_place);
    }
    for_each(operand, assembly->operands)
        if (operand->stack_place == UINT8_MAX) operand->stack_place = ++stack_depth;
    return NULL;
}

// An input that names the register of an output is tied to it.
static void tie_namesakes(AssemblyStmt *assembly, WrittenOperand *input) {
    for (WrittenOperand *output = assembly->operands.items; output->is_output; output++) {
        bool are_named = input->place.constraint == IN_NAMED_REGISTER && output->place.constraint == IN_NAMED_REGISTER;
        if (are_named && input->place.number == output->place.number && !input->place.constant)
            tie_to_output(input, output, (int)(output - assembly->operands.items), input->carrier);
    }
}

static bool is_tied_to(const AssemblyStmt *assembly, const WrittenOperand *output) {
    for_each(input, assembly->operands)
        if (input->place.constraint == IN_OUTPUT && input->place.number == output - assembly->operands.items)
            return true;
    return false;
}

// Where general registers would run out, outputs such as "=g" stay in their variables. The back end spills inputs.
static void relieve_registers(Checker *checker, AssemblyStmt *assembly) {
    int spare = FIRST_XMM - 2 - __builtin_popcount(assembly->instruction.clobbers % (1U << FIRST_XMM));
    for_each(operand, assembly->operands)
        spare -= is_integer(operand->carrier) && !operand->place.may_spill && operand->place.constraint != IN_OUTPUT &&
                 operand->place.constraint != IN_CONSTANT;
    for (WrittenOperand *output = assembly->operands.items;
         spare < 0 && output < assembly->operands.items + assembly->operands.count; output++)
        if (output->is_output && output->place.constraint == IN_ANY_REGISTER && output->expr->kind == EXPR_ENTITY &&
            !output->expr->entity->is_register && strpbrk(output->constraint, memory_letters) &&
            !strchr(output->constraint, ',') && !is_tied_to(assembly, output))
            spare += choose_place(checker, assembly, output, "m");
}

const WrittenOperand *choose_places(Checker *checker, AssemblyStmt *assembly) {
    uint32_t count =
        assembly->operands.count ? split_at_commas(&checker->scratch, assembly->operands.items->constraint).count : 0;
    const WrittenOperand *unplaced = NULL;
    for (uint32_t i = 0; i < count && (!i || unplaced); i++)
        unplaced = try_alternative(checker, assembly, i, i + 1 == count);
    for_each(operand, assembly->operands)
        if (!unplaced && !operand->is_output) tie_namesakes(assembly, operand);
    if (!unplaced) relieve_registers(checker, assembly);
    return unplaced;
}
