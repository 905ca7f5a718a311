// Warnings about code that is valid, but probably not what was meant. A build may make errors of them, so each keeps
// silent wherever gcc would:
//
//     int i;  i < sizeof x        warns: -1 would be the larger          (i & 7) < sizeof x      does not
//     case 1: f(); case 2: g();   warns                                  case 1: f(); case 2: break;      does not
#include "frontend/check/checker.h"

static bool is_from_system_macro(Checker *checker, Location at) {
    Sources *sources = checker->diagnostics->sources;
    return is_in_macro(at) && sources_place(sources, spelling_location(sources, at)).is_system;
}

static bool may_be_negative(const Expr *expr) {
    if (!expr->type->is_signed) return false;
    switch (expr->kind) {
    case EXPR_INTEGER: return integer_value(expr) < 0;
    case EXPR_NOT:
    case EXPR_AND:
    case EXPR_OR: return false;
    case EXPR_EXPECT: return may_be_negative(expr->left);
    case EXPR_CONVERT:
        return !is_integer(expr->left->type) || expr->left->type->size >= expr->type->size ||
               may_be_negative(expr->left);
    case EXPR_COMMA:
    case EXPR_ASSIGN: return may_be_negative(expr->right);
    case EXPR_CONDITIONAL: return may_be_negative(expr->left) || may_be_negative(expr->right);
    case EXPR_STATEMENTS: return may_be_negative(expr->left);
    case EXPR_UNARY: return expr->op == OP_NEG || expr->op == OP_NOT;
    case EXPR_BINARY:
        if (is_compare(expr->op) || expr->op == OP_SUB) return expr->op == OP_SUB;
        if (expr->op == OP_AND) return may_be_negative(expr->left) && may_be_negative(expr->right);
        return may_be_negative(expr->left) ||
               (!op_has(expr->op, IS_SHIFT) && expr->op != OP_REM && may_be_negative(expr->right));
    case EXPR_ENTITY: return !expr->entity->constant || may_be_negative(expr->entity->constant);
    default: return true;
    }
}

// A test for equality with a small constant comes out the same in either type.
void warn_of_signs(Checker *checker, Op op, const Expr *left, const Expr *right, Location at) {
    if (!is_warning_on(checker->diagnostics, WARN_SIGN_COMPARE) || is_never_run(checker)) return;
    if (!may_be_negative(left)) SWAP(left, right);
    if (!may_be_negative(left) || right->type->is_signed || is_from_system_macro(checker, at) ||
        (is_number(left) && is_number(right)))
        return;
    if (is_equality(op) && is_number(right) && (Uint128)integer_value(right) <= largest_value(right->type) / 2) return;
    if (right->type->record || is_bit_field(right) || checker->scope->is_dead) return;
    warn_at(checker, WARN_SIGN_COMPARE, at, "'%s' is compared with '%s', so a negative value counts as a large one",
            show(checker, left->type), show(checker, right->type));
}

static bool has_case(const CaseList *list, int64_t value) {
    const Case *cases = list->cases.items;
    Int128 wanted = list->type->is_signed ? (Int128)value : (Int128)((uint64_t)value & largest_value(list->type));
    uint32_t index;
    FIND_FIRST(index, list->cases.count, integer_value(cases[index].high) >= wanted);
    return index < list->cases.count && integer_value(cases[index].low) <= wanted;
}

void warn_of_missing_cases(Checker *checker, const CaseList *list, Location at) {
    const Record *record = list->written_type->record;
    if (!record || list->default_label || !is_warning_on(checker->diagnostics, WARN_SWITCH) || !is_sound(checker))
        return;
    for_each(enumerator, record->enumerators)
        if (!has_case(list, enumerator->value))
            warn_at(checker, WARN_SWITCH, at, "the switch has no case for '%s', and no default",
                    enumerator->name->text);
}

// gcc takes a comment such as "falls through" for the attribute.
static bool has_comment(Checker *checker, Location from, Location to) {
    Sources *sources = checker->diagnostics->sources;
    from = root_location(sources, from);
    to = root_location(sources, to);
    const Inclusion *inclusion = sources_place(sources, to).inclusion;
    if (from < inclusion->base || from >= to) return true;
    const char *text = arena_string(&checker->scratch, inclusion->file->text + (from - inclusion->base), to - from);
    return (strcasestr(text, "fall") && strcasestr(text, "thr")) || strcasestr(text, "no break");
}

static bool does_something(const Stmt *stmt) {
    while (stmt && (stmt->kind == STMT_LABEL || stmt->kind == STMT_BLOCK))
        stmt = stmt->kind == STMT_LABEL ? stmt->next : stmt->body;
    return stmt && stmt->kind != STMT_GOTO && stmt->kind != STMT_RETURN;
}

// A label with a name between the two shows that the author has the flow in mind.
void warn_of_fallthrough(Checker *checker, const Stmt *body) {
    if (!body || body->kind != STMT_BLOCK || !is_warning_on(checker->diagnostics, WARN_IMPLICIT_FALLTHROUGH) ||
        !is_sound(checker))
        return;
    const Stmt *falling = NULL;
    bool is_reached = false;
    for (const Stmt *stmt = body->body; stmt; stmt = stmt->next) {
        if (stmt->kind == STMT_LABEL && falling && !stmt->label->name && !stmt->label->may_be_fallen_into &&
            does_something(stmt) && !has_comment(checker, falling->at, stmt->at))
            warn_at(checker, WARN_IMPLICIT_FALLTHROUGH, stmt->at,
                    "control falls into this case from the one before; is a 'break' missing?");
        is_reached = stmt->completes && (is_reached || stmt->has_label);
        falling = is_reached && !stmt->has_label && stmt->kind != STMT_DECLARE ? stmt : NULL;
    }
}
