// GNU's `asm`: its operands, constraints and clobbers (gcc's manual, "Extended Asm"). They become one opaque
// instruction of the IR, whose inputs are real uses and whose outputs are new values:
//
//     asm("" : "+r"(*p) : "r"(n + 1))       =>       q = p;  t = asm(*q in t's register, n + 1);  *q = t
//
// What the template does, if anything, is then done to those outputs: see assembly_templates.c.
#include "frontend/check/assembly.h"

#include <ctype.h>
#include <stdlib.h>

AssemblyStmt *begin_assembly(Checker *checker, const Expr *text) {
    return scratch_new(checker, AssemblyStmt, .text = text, .instruction.text = intern_string(""));
}

AssemblyStmt *add_assembly_operand(Checker *checker, AssemblyStmt *assembly, const Expr *constraint, Expr *expr) {
    WrittenOperand operand = {.constraint = constraint->bytes->text, .expr = expr};
    if (is_output(&operand)) {
        if (!is_lvalue(expr) && !has_failed(expr))
            operand.expr = fail_at(checker, expr->at, "the output of an asm must be an lvalue");
        note_write(checker, expr);
    }
    vec_push(&checker->scratch, &assembly->operands, operand);
    return assembly;
}

// No value stays in the flags or in an x87 or MMX register from one statement to the next.
AssemblyStmt *add_assembly_clobber(Checker *checker, AssemblyStmt *assembly, Expr *name) {
    static const char unused[] = " cc flags fpsr dirflag st st(1) st(2) st(3) st(4) st(5) st(6) st(7)"
                                 " mm0 mm1 mm2 mm3 mm4 mm5 mm6 mm7 ";
    const char *text = name->bytes->text;
    int number = find_register(text);
    if (!strcmp(text, "memory"))
        assembly->instruction.clobbers_memory = true;
    else if (number >= 0)
        assembly->instruction.clobbers |= UINT32_C(1) << number;
    else if (!text[*text == '%'] || !lists_word(unused, intern_string(text + (*text == '%'))))
        refuse_feature(checker, arena_format(checker->arena, "the register '%s' in an asm", text), name->at);
    return assembly;
}

// ---- Constraints

static bool fits_register(const CType *type) { return is_power_of_two(size_of(type)) && size_of(type) <= POINTER_SIZE; }

// The number of the register that a variable asks for; -1 if it asks for none.
static int register_of_variable(const Entity *variable) {
    bool is_named = variable->kind == ENTITY_AUTOMATIC && variable->details && variable->details->assembly_name;
    return is_named ? find_register(variable->details->assembly_name->text) : -1;
}

// The number of the one register that the operand must be in, by its variable or by a letter; -1 if there is none.
static int named_register(const WrittenOperand *operand, const char *letters) {
    static const char by_number[] = "acdb  SD";
    if (operand->expr->kind == EXPR_ENTITY && register_of_variable(operand->expr->entity) >= 0)
        return register_of_variable(operand->expr->entity);
    const char *letter = strlen(letters) == 1 && *letters != ' ' ? strchr(by_number, *letters) : NULL;
    return letter ? (int)(letter - by_number) : -1;
}

// The output that an input is tied to, by its number or by the name of its register; -1 if there is none.
static int tied_output(const AssemblyStmt *assembly, const WrittenOperand *input, const char *letters) {
    long wanted = isdigit((unsigned char)*letters) ? strtol(letters, NULL, 10) : -1;
    for (const WrittenOperand *output = assembly->operands.items; output < input; output++) {
        if (!is_output(output) || is_in_memory(output)) continue;
        bool shares_name =
            output->place.constraint == IN_NAMED_REGISTER && output->place.number == named_register(input, letters);
        if (wanted == output - assembly->operands.items || shares_name) return (int)(output - assembly->operands.items);
    }
    return -1;
}

// A register is preferred wherever a constraint leaves the choice. Returns false for what is not supported.
static bool choose_place(const AssemblyStmt *assembly, WrittenOperand *operand) {
    static const char memory_letters[] = "moV<>", other_letters[] = "rqQRlUabcdSDxvYzftupgXinsEFGCIJKLMNOeZ0123456789";
    const char *letters = operand->constraint + strspn(operand->constraint, "=+&%");
    for (const char *letter = letters; *letter; letter++)
        if (!strchr(memory_letters, *letter) && !strchr(other_letters, *letter) && !strchr("=+&%,?!* ", *letter))
            return false;

    const CType *type = operand->expr->type;
    int output = is_output(operand) ? -1 : tied_output(assembly, operand, letters),
        named = named_register(operand, letters);
    bool is_pointer_value = !is_output(operand) && (is_array(type) || is_function(type));
    if (output >= 0)
        operand->place = (AssemblyOperand){.constraint = IN_OUTPUT, .number = (uint8_t)output};
    else if (!strpbrk(letters, other_letters) || !(is_pointer_value || fits_register(type)))
        operand->place.constraint = IN_MEMORY;
    else if (named >= 0)
        operand->place = (AssemblyOperand){.constraint = IN_NAMED_REGISTER, .number = (uint8_t)named};
    return output >= 0 || !isdigit((unsigned char)*letters);
}

// ---- Operands

// Makes the operand an lvalue that may be named many times, but is worked out once.
static void settle_location(Checker *checker, AssemblyStmt *assembly, WrittenOperand *operand) {
    Expr *expr = operand->expr;
    if (expr->kind == EXPR_ENTITY || is_bit_field(expr)) return;
    if (is_lvalue(expr)) {
        Expr *address = share_value(checker, make_address(checker, expr, expr->at), &assembly->effects);
        operand->expr = make_dereference(checker, address, expr->at);
        operand->expr->flags |= EXPR_ALIASES_ANYTHING;
    } else {
        expr = use_value(checker, expr);
        operand->expr = store_in_temporary(checker, expr, expr->type->unqualified, &assembly->effects);
    }
}

// A register holds bits, and no conversion happens on the way in or out: the double 1.5 is 0x3ff8000000000000 as a
// long.
static Expr *same_bits(Checker *checker, AssemblyStmt *assembly, Expr *value, CType *type) {
    Location at = value->at;
    value = use_value(checker, value);
    if (has_failed(value) || value->type->unqualified == type) return value;
    if (is_scalar(value->type) && is_scalar(type) && !is_real(value->type) && !is_real(type) && type->kind != C_BOOL)
        return as_rvalue(checker, value, type);
    if (!fits_register(value->type))
        return fail_at(checker, at, "'%s' does not fit in a register", show(checker, value->type));
    Expr *word = make_temporary(checker, checker->basic[C_ULONG], at);
    add_effect(checker, &assembly->effects,
               make_assignment(checker, word, make_integer(checker, word->type, 0, at), at));
    Expr *address = make_address(checker, word, at), *place = view_as(checker, address, value->type->unqualified, at);
    add_effect(checker, &assembly->effects, new_expr(checker, EXPR_ASSIGN, place->type, at, place, value));
    return view_as(checker, address, type, at);
}

// The scalar type in which an operand's register holds it.
static CType *register_type(Checker *checker, const WrittenOperand *operand) {
    CType *type = operand->expr->type->unqualified;
    if (!fits_register(type) || is_array(type) || is_function(type)) return checker->basic[C_ULONG];
    bool is_named = operand->place.constraint == IN_NAMED_REGISTER;
    if (is_named && operand->place.number >= FIRST_XMM)
        return checker->basic[size_of(type) > sizeof(float) ? C_DOUBLE : C_FLOAT];
    return is_scalar(type) && !(is_named && is_real(type)) ? type : unsigned_of_size(checker, size_of(type));
}

static Expr *add_input(Checker *checker, AssemblyStmt *assembly, Expr *value, AssemblyOperand place) {
    value = share_value(checker, value, &assembly->effects);
    place.type = ir_type_of(value->type);
    vec_push(&checker->scratch, &assembly->instruction.inputs, place);
    vec_push(&checker->scratch, &assembly->inputs, value);
    return value;
}

// The input that sets the register of an output, which may be the output itself; or null.
static WrittenOperand *first_value_of(const AssemblyStmt *assembly, WrittenOperand *output) {
    for_each(input, assembly->operands)
        if (home_of(assembly, input) == output && (input != output || strchr(input->constraint, '+'))) return input;
    return NULL;
}

static void add_output(Checker *checker, AssemblyStmt *assembly, WrittenOperand *output, bool has_instruction) {
    CType *type = register_type(checker, output);
    const WrittenOperand *input = first_value_of(assembly, output);
    AssemblyOperand tie = {.constraint = IN_OUTPUT, .number = (uint8_t)assembly->outputs.count};
    if (input) add_input(checker, assembly, same_bits(checker, assembly, input->expr, type), tie);
    // Beside an instruction, an output without an input is a sign of something that is not understood, such as a flag.
    if (!input && has_instruction) return;
    output->place.type = ir_type_of(type);
    output->value = make_temporary(checker, type, output->expr->at);
    vec_push(&checker->scratch, &assembly->instruction.outputs, output->place);
    vec_push(&checker->scratch, &assembly->outputs, output->value);
}

static void add_operand(Checker *checker, AssemblyStmt *assembly, WrittenOperand *operand, bool has_instruction) {
    if (is_in_memory(operand) || is_output(operand)) settle_location(checker, assembly, operand);
    Expr *expr = operand->expr;
    if (is_in_memory(operand))
        add_input(checker, assembly, make_address(checker, expr, expr->at), operand->place);
    else if (is_output(operand))
        add_output(checker, assembly, operand, has_instruction);
    else if (operand->place.constraint != IN_OUTPUT)
        operand->value = add_input(checker, assembly,
                                   same_bits(checker, assembly, expr, register_type(checker, operand)), operand->place);
}

static bool store_outputs(Checker *checker, AssemblyStmt *assembly) {
    for_each(operand, assembly->operands) {
        if (!is_output(operand) || is_in_memory(operand)) continue;
        if (!operand->value || is_array(operand->expr->type)) return false;
        Expr *value = same_bits(checker, assembly, operand->value, operand->expr->type->unqualified);
        add_effect(checker, &assembly->effects, make_assignment(checker, operand->expr, value, operand->expr->at));
    }
    return true;
}

// ---- Statements

static bool translate(Checker *checker, AssemblyStmt *assembly, Location at) {
    StringVec words = {0};
    if (assembly->operands.count > MOST_ASSEMBLY_OPERANDS ||
        !find_instruction(assembly->text->bytes, &words, &checker->scratch))
        return false;
    for_each(operand, assembly->operands)
        if (!choose_place(assembly, operand)) return false;
    for_each(operand, assembly->operands) add_operand(checker, assembly, operand, words.count);
    if (assembly->effects && has_failed(assembly->effects)) return true;
    if (find_assembly_fault(&assembly->instruction)) return false;
    // As under gcc, an asm without operands may touch any memory.
    assembly->instruction.clobbers_memory |= !assembly->operands.count;
    Expr *opaque = new_expr(checker, EXPR_ASSEMBLY, checker->basic[C_VOID], at, NULL, NULL);
    opaque->assembly = assembly;
    add_effect(checker, &assembly->effects, opaque);
    if (words.count && (!checker->function.entity || !rewrite_instruction(checker, assembly, words, at))) return false;
    return store_outputs(checker, assembly);
}

Stmt *end_assembly(Checker *checker, AssemblyStmt *assembly, Location at) {
    for_each(operand, assembly->operands)
        if (has_failed(operand->expr)) return NULL;
    if (translate(checker, assembly, at)) return effect_stmt(checker, assembly->effects);
    refuse_feature(checker, "this inline assembly", at);
    return NULL;
}

Expr *read_named_register(Checker *checker, Entity *variable) {
    if (register_of_variable(variable) < 0 || !is_scalar(variable->type) || !fits_register(variable->type) ||
        variable->type->qualifiers & QUALIFIER_CONST)
        return NULL;
    AssemblyStmt *assembly = begin_assembly(checker, &(Expr){.bytes = intern_string("")});
    add_assembly_operand(checker, assembly, &(Expr){.bytes = intern_string("=r")},
                         entity_expr(checker, variable, variable->at));
    return translate(checker, assembly, variable->at) ? assembly->effects : NULL;
}
