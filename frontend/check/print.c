// --emit ast: one node a line, indented under its parent, with its type.
//
//     return
//       binary add <int>
//         name a <int>
//         integer 1 <int>
#include "frontend/check/tree.h"

#include <ctype.h>
#include <inttypes.h>

enum { DEEPEST_INDENT = 100 };

static void print_stmt(FILE *out, const Stmt *stmt, int depth);
static void print_expr(FILE *out, const Expr *expr, int depth);

static void begin_line(FILE *out, int depth, const char *word) {
    fprintf(out, "%*s%s", 2 * MIN(depth, DEEPEST_INDENT), "", word);
}

static void end_with_type(FILE *out, const CType *type) {
    Arena arena = {0};
    fprintf(out, " <%s>\n", type_text(&arena, type));
    arena_release(&arena);
}

static const char *spelling(const Name *name) { return name ? name->text : "(unnamed)"; }

static void print_initializer(FILE *out, const Initializer *initializer, int depth) {
    if (!initializer) return;
    for_each(part, initializer->parts) {
        begin_line(out, depth, part->value ? "set" : "clear");
        fprintf(out, " at %" PRIu64, part->offset);
        end_with_type(out, part->type);
        print_expr(out, part->value, depth + 1);
    }
}

static void print_string(FILE *out, const Name *bytes) {
    fputs(" \"", out);
    for (uint32_t i = 0; i < bytes->length; i++) {
        unsigned char byte = (unsigned char)bytes->text[i];
        fprintf(out, byte == '\n' ? "\\n" : isprint(byte) && byte != '"' && byte != '\\' ? "%c" : "\\%03o", byte);
    }
    fputc('"', out);
}

static void print_expr(FILE *out, const Expr *expr, int depth) {
    static const char *const names[] = {
#define X(name, text) text,
        EXPR_KINDS(X)
#undef X
    };
    if (!expr) return;
    ExprKind kind = expr->kind;
    begin_line(out, depth++, names[kind]);
    if (expr->op) fprintf(out, " %s", op_info[expr->op].name);
    if (expr->flags & EXPR_IS_POSTFIX) fputs(" postfix", out);
    if (kind == EXPR_INTEGER && is_wide(expr->type))
        fprintf(out, " 0x%" PRIx64 "%016" PRIx64, expr->high, expr->integer);
    if (kind == EXPR_INTEGER && !is_wide(expr->type))
        fprintf(out, expr->type->is_signed ? " %" PRId64 : " %" PRIu64, expr->integer);
    if (kind == EXPR_REAL) fprintf(out, " %.17Lg", real_value(expr));
    if (kind == EXPR_STRING) print_string(out, expr->bytes);
    if (kind == EXPR_ENTITY) fprintf(out, " %s", spelling(expr->entity->name));
    if (kind == EXPR_MEMBER) fprintf(out, " %s", spelling(expr->member->name));
    if (kind == EXPR_LABEL) fprintf(out, " %s", spelling(expr->label->name));
    end_with_type(out, expr->type);

    if (kind == EXPR_LITERAL) print_initializer(out, expr->entity->initializer, depth);
    if (kind == EXPR_STATEMENTS) print_stmt(out, expr->body, depth);
    if (kind == EXPR_CONDITIONAL || kind == EXPR_OVERFLOW) print_expr(out, expr->condition, depth);
    print_expr(out, expr->left, depth);
    for (uint32_t i = 0; i < expr->argument_count; i++) print_expr(out, expr->arguments[i], depth);
    if (expr->left && kind != EXPR_MEMBER && kind != EXPR_CALL && kind != EXPR_MACHINE && kind != EXPR_STATEMENTS)
        print_expr(out, expr->right, depth);
    if (kind == EXPR_INTRINSIC) print_expr(out, expr->condition, depth);
}

static void print_variable(FILE *out, const char *word, const Entity *entity, int depth) {
    begin_line(out, depth, word);
    fprintf(out, " %s", spelling(entity->name));
    end_with_type(out, entity->type);
    if (entity->kind != ENTITY_FUNCTION) print_initializer(out, entity->initializer, depth + 1);
}

static void print_label(FILE *out, const char *before, const Label *label) {
    if (label->name)
        fprintf(out, "%s%s", before, label->name->text);
    else
        fprintf(out, "%sL%u", before, label->number);
}

static void print_cases(FILE *out, const CaseList *list, int depth) {
    for_each(entry, list->cases) {
        begin_line(out, depth, "case");
        fprintf(out, entry->low == entry->high ? " %" PRId64 : " %" PRId64 " ... %" PRId64, entry->low->integer,
                entry->high->integer);
        fprintf(out, " -> L%u\n", entry->label->number);
    }
    if (!list->default_label) return;
    begin_line(out, depth, "default");
    fprintf(out, " -> L%u\n", list->default_label->number);
}

static void print_stmt(FILE *out, const Stmt *stmt, int depth) {
    static const char *const names[] = {
#define X(name, text) text,
        STMT_KINDS(X)
#undef X
    };
    for (; stmt; stmt = stmt->next) {
        StmtKind kind = stmt->kind;
        if (kind == STMT_DECLARE) print_variable(out, names[kind], stmt->entity, depth);
        if (kind == STMT_DECLARE || (kind == STMT_EXPRESSION && !stmt->expr)) continue;
        begin_line(out, depth, names[kind]);
        if (kind >= STMT_WHILE && kind <= STMT_GOTO)
            print_label(out, kind <= STMT_SWITCH ? " break=" : " ", stmt->label);
        if (kind >= STMT_WHILE && kind <= STMT_FOR) print_label(out, " continue=", stmt->continue_label);
        fputc('\n', out);
        print_expr(out, stmt->expr, depth + 1);
        print_expr(out, stmt->step, depth + 1);
        if (kind == STMT_SWITCH) print_cases(out, stmt->cases, depth + 1);
        print_stmt(out, stmt->body, depth + 1);
        if (kind != STMT_IF || !stmt->otherwise) continue;
        begin_line(out, depth, "else\n");
        print_stmt(out, stmt->otherwise, depth + 1);
    }
}

void print_definition(FILE *out, const Entity *entity) {
    print_variable(out, entity->kind == ENTITY_FUNCTION ? "function" : "variable", entity, 0);
    if (entity->kind != ENTITY_FUNCTION) return;
    for_each(parameter, entity->definition->parameters) print_variable(out, "parameter", *parameter, 1);
    print_stmt(out, entity->definition->body, 1);
}
