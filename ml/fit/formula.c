// Each rule of the grammar gives a list of terms.
//
//     formula  = ( variable | "cbind(" variable "," variable ")" ) "~" sum
//     sum      = crossing { ( "+" | "-" ) crossing }     the terms of both; or without the second's
//     crossing = product { "*" product }                 a*b is a + b + a:b
//     product  = primary { ":" primary }                 each term of the one times each term of the other
//     primary  = variable | "(" sum ")" | "." | "1" | "0"
//     variable = column | ( "log(" | "log1p(" | "sqrt(" ) column ")" | "I(" column "^" number ")"
#include "ml/fit/formula.h"

#include "support/fatal.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_TERMS = 256, DEEPEST_NESTING = 32 };
// Sums of the squares of larger values could overflow.
static const double LARGEST_VALUE = 1e100;
static const char NAME_ENDS[] = " \t\r\n~+-*/:^(),=`";

static const char *const transform_openings[] = {
    [TRANSFORM_LOG] = "log(", [TRANSFORM_LOG1P] = "log1p(", [TRANSFORM_SQRT] = "sqrt(", [TRANSFORM_POWER] = "I("};

typedef struct {
    Arena *arena;
    const CsvTable *table;
    Formula formula;
    const char *at;
    uint32_t depth;
} Parser;

// ---- Cells

// Spreadsheets and R write truth values as words.
static bool read_truth(const char *cell, double *value) {
    *value = !strcasecmp(cell, "true") || !strcasecmp(cell, "yes");
    return *value != 0 || !strcasecmp(cell, "false") || !strcasecmp(cell, "no");
}

static bool has_numbers(const CsvTable *table, int column) {
    double value;
    for_each(row, table->rows)
        if (csv_try_number(table, row, column, &value) || read_truth(row->cells[column], &value)) return true;
    return false;
}

double apply_transform(const Variable *variable, double value) {
    switch (variable->transform) {
    case TRANSFORM_LOG: return log(value);
    case TRANSFORM_LOG1P: return log1p(value);
    case TRANSFORM_SQRT: return sqrt(value);
    case TRANSFORM_POWER: return pow(value, variable->power);
    default: return value;
    }
}

double undo_transform(const Variable *variable, double value) {
    switch (variable->transform) {
    case TRANSFORM_LOG: return exp(value);
    case TRANSFORM_LOG1P: return expm1(value);
    case TRANSFORM_SQRT: return value > 0 ? value * value : 0;
    case TRANSFORM_POWER: return pow(value, 1 / variable->power);
    default: return value;
    }
}

static void check_size(double value, const char *name, const CsvTable *table, const CsvRow *row) {
    if (fabs(value) > LARGEST_VALUE)
        fatal_at(table->path, row->line, "in row %u, %s is %g, which is past the limit of %g", row->line, name, value,
                 LARGEST_VALUE);
}

double *evaluate_variable(Arena *arena, const Variable *variable, const CsvTable *table) {
    int column = csv_column(table, variable->column);
    double *values = arena_array(arena, double, table->rows.count), *value = values;
    for (const CsvRow *row = table->rows.items; value < values + table->rows.count; row++, value++) {
        *value = NAN;
        if (csv_is_missing(row, column)) continue;
        if (!read_truth(row->cells[column], value)) *value = csv_number(table, row, column);
        *value = apply_transform(variable, *value);
        if (!isfinite(*value))
            fatal_at(table->path, row->line, "in row %u, column '%s' holds %s, for which %s has no value", row->line,
                     variable->column, row->cells[column], variable->name);
        check_size(*value, variable->name, table, row);
    }
    return values;
}

double *evaluate_terms(Arena *arena, TermVec terms, const CsvTable *table) {
    size_t width = terms.count, count = table->rows.count;
    double *values = arena_array(arena, double, width *count);
    for (size_t i = 0; i < width * count; i++) values[i] = 1;
    for (size_t i = 0; i < width; i++) {
        Arena scratch = {0};
        for_each(variable, terms.items[i].variables) {
            const double *factors = evaluate_variable(&scratch, variable, table);
            for (size_t row = 0; row < count; row++)
                check_size(values[row * width + i] *= factors[row], terms.items[i].name, table,
                           &table->rows.items[row]);
        }
        arena_release(&scratch);
    }
    return values;
}

// ---- Lists of terms

static bool has_variable(const Term *term, const Variable *wanted) {
    for_each(variable, term->variables)
        if (!strcasecmp(variable->name, wanted->name)) return true;
    return false;
}

static bool has_term(TermVec terms, const Term *wanted) {
    for_each(term, terms) {
        bool is_same = term->variables.count == wanted->variables.count;
        for_each(variable, term->variables) is_same &= has_variable(wanted, variable);
        if (is_same) return true;
    }
    return false;
}

static void add_term(Arena *arena, TermVec *terms, Term term) {
    if (has_term(*terms, &term)) return;
    if (terms->count == MOST_TERMS) usage_error("the formula has more terms than the limit of %d", MOST_TERMS);
    vec_push(arena, terms, term);
}

static void multiply_by(Arena *arena, Term *term, Variable variable) {
    if (has_variable(term, &variable)) return;
    term->name = term->variables.count ? arena_format(arena, "%s:%s", term->name, variable.name) : variable.name;
    vec_push(arena, &term->variables, variable);
}

static void add_variable(Arena *arena, TermVec *terms, Variable variable) {
    Term term = {0};
    multiply_by(arena, &term, variable);
    add_term(arena, terms, term);
}

static void add_products(Arena *arena, TermVec *terms, TermVec lefts, TermVec rights) {
    for_each(left, lefts) {
        for_each(right, rights) {
            Term product = {0};
            for_each(variable, left->variables) multiply_by(arena, &product, *variable);
            for_each(variable, right->variables) multiply_by(arena, &product, *variable);
            add_term(arena, terms, product);
        }
    }
}

// ---- Parsing

static bool accept(Parser *parser, const char *word) {
    parser->at += strspn(parser->at, " \t\r\n");
    if (strncasecmp(parser->at, word, strlen(word)) != 0) return false;
    parser->at += strlen(word);
    return true;
}

static bool accept_whole(Parser *parser, const char *word) {
    return accept(parser, "") && strcspn(parser->at, NAME_ENDS) == strlen(word) && accept(parser, word);
}

static _Noreturn void reject(const Parser *parser, const char *expected) {
    const char *hint = *parser->at == '^'
                           ? "a power is written I(a^2)"
                           : "a formula looks like 'y ~ a + b + a:b', and a name with blanks or signs in "
                             "it goes in `back quotes`";
    usage_error("in the formula '%s', expected %s at %s; %s", parser->formula.text, expected,
                *parser->at ? arena_format(parser->arena, "'%s'", parser->at) : "its end", hint);
}

static void expect(Parser *parser, const char *word) {
    if (!accept(parser, word)) reject(parser, word);
}

static Variable read_variable(Parser *parser) {
    Variable variable = {0};
    for (Transform transform = TRANSFORM_LOG; transform <= TRANSFORM_POWER && !variable.transform; transform++)
        if (accept(parser, transform_openings[transform])) variable.transform = transform;
    bool is_quoted = accept(parser, "`");
    size_t length = strcspn(parser->at, is_quoted ? "`" : NAME_ENDS);
    if (!length) reject(parser, "the name of a column");
    variable.name = variable.column = arena_string(parser->arena, parser->at, length);
    parser->at += length;
    if (is_quoted) expect(parser, "`");
    if (!variable.transform) return variable;
    if (variable.transform == TRANSFORM_POWER) {
        expect(parser, "^");
        char *end;
        variable.power = strtod(parser->at, &end);
        if (!isnormal(variable.power)) reject(parser, "a power");
        parser->at = end;
        variable.name = arena_format(parser->arena, "%s^%g", variable.name, variable.power);
    }
    expect(parser, ")");
    variable.name = arena_format(parser->arena, "%s%s)", transform_openings[variable.transform], variable.name);
    return variable;
}

static void add_other_columns(const Parser *parser, TermVec *terms) {
    const CsvTable *table = parser->table;
    const Formula *formula = &parser->formula;
    int response = csv_column(table, formula->response.column);
    int failures = formula->failures.name ? csv_column(table, formula->failures.column) : NO_COLUMN;
    for (int column = 0; column < (int)table->column_count; column++) {
        const char *name = table->header.cells[column];
        if (*name && column != response && column != failures && has_numbers(table, column))
            add_variable(parser->arena, terms, (Variable){.name = name, .column = name});
    }
}

static TermVec read_sum(Parser *parser);

static TermVec read_primary(Parser *parser) {
    TermVec terms = {0};
    if (accept(parser, "(")) {
        if (++parser->depth > DEEPEST_NESTING) usage_error("the formula nests more than %d deep", DEEPEST_NESTING);
        terms = read_sum(parser);
        parser->depth--;
        expect(parser, ")");
    } else if (!accept_whole(parser, ".")) {
        add_variable(parser->arena, &terms, read_variable(parser));
    } else if (parser->table) {
        add_other_columns(parser, &terms);
    }
    return terms;
}

static TermVec read_product(Parser *parser) {
    TermVec terms = read_primary(parser);
    while (accept(parser, ":")) {
        TermVec products = {0};
        add_products(parser->arena, &products, terms, read_primary(parser));
        terms = products;
    }
    return terms;
}

static TermVec read_crossing(Parser *parser) {
    TermVec terms = read_product(parser);
    while (accept(parser, "*")) {
        TermVec lefts = terms, rights = read_product(parser);
        for_each(term, rights) add_term(parser->arena, &terms, *term);
        add_products(parser->arena, &terms, lefts, rights);
    }
    return terms;
}

// A name that is taken away must be a column too, or a slip of the pen would go unnoticed.
static TermVec without_terms(const Parser *parser, TermVec terms, TermVec unwanted) {
    TermVec rest = {0};
    for_each(term, terms)
        if (!has_term(unwanted, term)) vec_push(parser->arena, &rest, *term);
    for_each(term, unwanted)
        for_each(variable, term->variables)
            if (parser->table) csv_column(parser->table, variable->column);
    return rest;
}

static TermVec read_sum(Parser *parser) {
    TermVec terms = {0};
    bool adds = !accept(parser, "-");
    do {
        if (accept_whole(parser, "1")) {
            parser->formula.has_intercept = adds;
        } else if (accept_whole(parser, "0")) {
            parser->formula.has_intercept = !adds;
        } else if (adds) {
            TermVec more = read_crossing(parser);
            for_each(term, more) add_term(parser->arena, &terms, *term);
        } else {
            terms = without_terms(parser, terms, read_crossing(parser));
        }
    } while ((adds = accept(parser, "+")) || accept(parser, "-"));
    return terms;
}

Formula parse_formula(Arena *arena, const char *text, const CsvTable *table) {
    Parser parser = {arena, table, {.text = text, .has_intercept = true}, .at = text};
    Formula *formula = &parser.formula;
    bool has_counts = accept(&parser, "cbind(");
    formula->response = read_variable(&parser);
    if (has_counts) {
        expect(&parser, ",");
        formula->failures = read_variable(&parser);
        expect(&parser, ")");
    }
    expect(&parser, "~");
    TermVec terms = read_sum(&parser);
    if (*parser.at) reject(&parser, "+");
    if (formula->has_intercept) vec_push(arena, &formula->terms, (Term){.name = "(intercept)"});
    for (uint32_t degree = 1, placed = 0; placed < terms.count; degree++) {
        for_each(term, terms) {
            if (term->variables.count != degree) continue;
            vec_push(arena, &formula->terms, *term);
            placed++;
        }
    }
    return *formula;
}

Variable parse_variable(Arena *arena, const char *text) {
    Parser parser = {arena, .formula = {.text = text}, .at = text};
    Variable variable = read_variable(&parser);
    if (accept(&parser, "") && *parser.at) reject(&parser, "nothing more");
    return variable;
}
