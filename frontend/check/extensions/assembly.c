// GNU's `asm` statement (gcc's manual, "Extended Asm"). It becomes one opaque instruction of the IR, whose inputs are
// real uses and whose outputs are new values:
//
//     asm("add %1, %0" : "+r"(*p) : "r"(n + 1))     =>     q = p;  t = asm(*q in t's register, n + 1);  *q = t
//
// An `asm goto` has one more output, and is followed by `if (taken == 1) goto first;` and so on.
//
// Bits pass between tied operands unconverted. A local `register` variable may name its register, and without an
// initializer it starts as whatever is there. A `naked` function holds only asms without operands. An empty template,
// a list of .byte, or one bare instruction such as `pause` needs no assembler; the interpreter runs only the empty
// ones.
#include "frontend/check/extensions/assembly.h"

enum { OUTPUTS = 1, INPUTS, CLOBBERS, LABELS, MOST_WRITTEN_OPERANDS = 30 };

AssemblyStmt *begin_assembly(Checker *checker, const Expr *text) {
    if (text->type->base->size > 1 || strlen(text->bytes->text) < text->bytes->length)
        error_at(checker, text->at, "the template of an asm must be a plain string without a null character");
    return scratch_new(checker, AssemblyStmt, .text = text);
}

AssemblyStmt *add_assembly_operand(Checker *checker, AssemblyStmt *assembly, const Expr *constraint, Expr *expr) {
    WrittenOperand operand = {assembly->next_name, constraint->bytes->text, expr,
                              .is_output = assembly->colons == OUTPUTS};
    check_limit(checker, assembly->operands.count + 1, MOST_WRITTEN_OPERANDS, "the number of operands of an asm",
                expr->at);
    if (!assembly->colons || assembly->colons > INPUTS || operand.is_output == !strpbrk(operand.constraint, "=+"))
        operand.expr =
            fail_at(checker, constraint->at, "an asm lists its outputs, which have '=' or '+', and then its inputs");
    else if (operand.is_output && !is_lvalue(expr) && !has_failed(expr))
        operand.expr = fail_at(checker, expr->at, "the output of an asm must be an lvalue");
    if (operand.is_output) note_write(checker, expr);
    assembly->next_name = NULL;
    vec_push(&checker->scratch, &assembly->operands, operand);
    return assembly;
}

// No value stays in the flags or in an x87 or MMX register from one statement to the next.
AssemblyStmt *add_assembly_clobber(Checker *checker, AssemblyStmt *assembly, Expr *name) {
    static const char unused[] = " cc flags fpsr fpcr dirflag mm0 mm1 mm2 mm3 mm4 mm5 mm6 mm7 ";
    const char *text = name->bytes->text + (name->bytes->text[0] == '%');
    int number = find_register(text);
    if (assembly->colons != CLOBBERS)
        error_at(checker, name->at, "the clobbers of an asm come after its third colon");
    else if (!strcmp(text, "memory"))
        assembly->instruction.clobbers_memory = true;
    else if (number >= 0)
        assembly->instruction.clobbers |= UINT32_C(1) << number;
    else if (lists_word(" st st(0) st(1) st(2) st(3) st(4) st(5) st(6) st(7) ", intern_string(text)))
        assembly->popped |= (uint8_t)(1 << (text[2] ? text[3] - '0' : 0));
    else if (!lists_word(unused, intern_string(text)))
        refuse_feature(checker, arena_format(checker->arena, "the register '%s' in an asm", text), name->at);
    return assembly;
}

AssemblyStmt *add_assembly_label(Checker *checker, AssemblyStmt *assembly, const Token *name) {
    if (assembly->colons == LABELS)
        vec_push(&checker->scratch, &assembly->labels, *name);
    else
        error_at(checker, name->at, "the labels of an 'asm goto' come after its fourth colon");
    return assembly;
}

// ---- Operands

// Makes the operand an lvalue that may be named many times, but is worked out once.
static void settle_location(Checker *checker, AssemblyStmt *assembly, WrittenOperand *operand) {
    Expr *expr = operand->expr;
    if (whole_object(expr)->kind == EXPR_ENTITY || is_bit_field(expr)) return;
    Expr *address = share_value(checker, make_address(checker, expr, expr->at), &assembly->effects);
    operand->expr = make_dereference(checker, address, expr->at);
    operand->expr->flags |= expr->flags & EXPR_ALIASES_ANYTHING;
}

static AssemblyOperand typed(AssemblyOperand place, const CType *type) {
    place.type = !is_vector(type) ? ir_type_of(type) : type->size > LARGEST_ALIGNMENT ? IR_V256 : IR_V128;
    return place;
}

static uint32_t add_input(Checker *checker, AssemblyStmt *assembly, Expr *value, AssemblyOperand place) {
    vec_push(&checker->scratch, &assembly->instruction.inputs, typed(place, value->type));
    vec_push(&checker->scratch, &assembly->inputs, value);
    return assembly->outputs.count + assembly->inputs.count - 1;
}

static uint32_t add_output(Checker *checker, AssemblyStmt *assembly, Expr *temporary, AssemblyOperand place) {
    vec_push(&checker->scratch, &assembly->instruction.outputs, typed(place, temporary->type));
    vec_push(&checker->scratch, &assembly->outputs, temporary);
    return assembly->outputs.count - 1;
}

// An operand on the x87 stack gets there and back through a temporary in memory.
static void pass_through_memory(Checker *checker, AssemblyStmt *assembly, WrittenOperand *operand) {
    Expr *object = operand->expr;
    if (operand->stack_place && operand->is_output && !strchr(operand->constraint, '+')) {
        object = make_temporary(checker, operand->carrier, object->at);
    } else if (operand->stack_place || (!is_lvalue(object) && !is_function(object->type))) {
        object = use_value(checker, object);
        object = store_in_temporary(checker, object, object->type->unqualified, &assembly->effects);
    }
    if (operand->stack_place) operand->value = object;
    operand->number = add_input(checker, assembly, make_address(checker, object, object->at),
                                (AssemblyOperand){.constraint = IN_MEMORY});
}

static void pass_operand(Checker *checker, AssemblyStmt *assembly, WrittenOperand *operand) {
    const WrittenOperand *home = home_of(assembly, operand);
    if (operand->stack_place || operand->place.constraint == IN_MEMORY) {
        pass_through_memory(checker, assembly, operand);
    } else if (home->is_output && (home != operand || strchr(operand->constraint, '+'))) {
        AssemblyOperand tie = {.constraint = IN_OUTPUT, .number = (uint8_t)home->number};
        add_input(checker, assembly, reinterpret(checker, operand->expr, home->carrier), tie);
    } else if (!operand->is_output) {
        operand->number =
            add_input(checker, assembly, reinterpret(checker, operand->expr, operand->carrier), operand->place);
    }
    // Only inlining can make a parameter a constant.
    ConstantAddress address;
    Entity *function = checker->function.entity;
    if (operand->place.constraint == IN_CONSTANT && !is_number(operand->expr) &&
        !evaluate_address(use_value(checker, operand->expr), &address) &&
        (function->linkage == LINKAGE_INTERNAL || function->symbol_flags & SYMBOL_INLINE_HINT))
        function->symbol_flags |= SYMBOL_ALWAYS_INLINE;
}

static void pass_operands(Checker *checker, AssemblyStmt *assembly, Location at) {
    for_each(operand, assembly->operands) {
        if (!operand->is_output || operand->place.constraint == IN_MEMORY) continue;
        settle_location(checker, assembly, operand);
        if (operand->stack_place) continue;
        operand->value = make_temporary(checker, operand->carrier, operand->expr->at);
        operand->number = add_output(checker, assembly, operand->value, operand->place);
    }
    if (assembly->labels.count)
        add_output(checker, assembly, make_temporary(checker, checker->basic[C_INT], at), (AssemblyOperand){0});
    for_each(operand, assembly->operands) pass_operand(checker, assembly, operand);
}

static void store_outputs(Checker *checker, AssemblyStmt *assembly) {
    for_each(operand, assembly->operands) {
        if (!operand->is_output || !operand->value) continue;
        Expr *value = operand->condition ? operand->value
                                         : reinterpret(checker, operand->value, operand->expr->type->unqualified);
        add_effect(checker, &assembly->effects, make_assignment(checker, operand->expr, value, operand->expr->at));
    }
}

// ---- Statements

static bool translate(Checker *checker, AssemblyStmt *assembly, Location at) {
    Assembly *instruction = &assembly->instruction;
    const WrittenOperand *unplaced = choose_places(checker, assembly);
    if (unplaced) {
        const char *type = show(checker, unplaced->expr->type);
        refuse_feature(checker,
                       arena_format(checker->arena, "the constraint '%s' for this operand of type '%s'",
                                    unplaced->constraint, type),
                       unplaced->expr->at);
        return false;
    }
    pass_operands(checker, assembly, at);
    for_each(input, assembly->inputs)
        if (has_failed(*input)) return false;
    if (!(instruction->text = plain_template(checker, assembly))) return false;
    if (find_assembly_fault(instruction)) return reject_at(checker, at, "%s", find_assembly_fault(instruction));
    // As under gcc, an asm without operands may touch any memory. A copy of one that defines a name would do so again.
    instruction->clobbers_memory |= !assembly->operands.count;
    if (survey_template(instruction->text).defines_name &&
        !(checker->function.entity->symbol_flags & SYMBOL_ALWAYS_INLINE))
        checker->function.entity->symbol_flags |= SYMBOL_NO_INLINE;
    Expr *opaque = new_expr(checker, EXPR_ASSEMBLY, checker->basic[C_VOID], at, NULL, NULL);
    opaque->assembly = assembly;
    for_each(input, assembly->inputs) adopt(checker, opaque, *input);
    add_effect(checker, &assembly->effects, opaque);
    store_outputs(checker, assembly);
    return true;
}

Stmt *end_assembly(Checker *checker, AssemblyStmt *assembly, Location at) {
    for_each(operand, assembly->operands)
        if (has_failed(operand->expr)) return NULL;
    if (!translate(checker, assembly, at)) return NULL;
    open_scope(checker, at);
    append_stmt(checker, effect_stmt(checker, assembly->effects));
    for (uint32_t i = 0; i < assembly->labels.count; i++) {
        Stmt *test = new_stmt(checker, STMT_IF, at);
        test->expr = make_binary(checker, TOKEN_EQUAL, vec_last(assembly->outputs), make_int(checker, i + 1, at), at);
        test->body = make_goto(checker, &assembly->labels.items[i], at);
        append_stmt(checker, test);
    }
    return end_block(checker);
}

Expr *read_named_register(Checker *checker, Entity *variable) {
    if (register_of_variable(variable) < 0 || !is_simple(variable->type) || variable->type->kind == C_LDOUBLE ||
        variable->type->qualifiers & QUALIFIER_CONST)
        return NULL;
    AssemblyStmt *assembly =
        begin_assembly(checker, string_expr(checker, intern_string(""), checker->basic[C_CHAR], variable->at));
    assembly->colons = OUTPUTS;
    add_assembly_operand(checker, assembly, &(Expr){.bytes = intern_string("=r")},
                         entity_expr(checker, variable, variable->at));
    return translate(checker, assembly, variable->at) ? assembly->effects : NULL;
}
