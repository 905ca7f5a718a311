// Model formulas in the notation of R, such as `log(y) ~ a*b + I(c^2)`, bound to the columns of a table.
#pragma once

#include "support/csv.h"

typedef enum { TRANSFORM_NONE, TRANSFORM_LOG, TRANSFORM_LOG1P, TRANSFORM_SQRT, TRANSFORM_POWER } Transform;

// A column, or a function of one.
typedef struct {
    const char *name, *column;
    Transform transform;
    double power;
} Variable;

// A product of variables. That of none is the intercept.
typedef struct {
    const char *name;
    Vec(Variable) variables;
} Term;

typedef Vec(Term) TermVec;

typedef struct {
    const char *text;
    Variable response, failures; // the latter has no name without cbind
    TermVec terms;               // the intercept if there is one, then single variables, then products
    bool has_intercept;
} Formula;

// A malformed formula is a usage error. The table says what `.` stands for; without one that is nothing.
Formula parse_formula(Arena *arena, const char *text, const CsvTable *table);
// One variable by itself, for an option.
Variable parse_variable(Arena *arena, const char *text);

// The value in each row: NaN where a cell is missing. A cell that is not a number, or has no such function, is fatal.
double *evaluate_variable(Arena *arena, const Variable *variable, const CsvTable *table);
// The same for every term, row after row.
double *evaluate_terms(Arena *arena, TermVec terms, const CsvTable *table);

// From a column's value to the variable's, and back.
double apply_transform(const Variable *variable, double value);
double undo_transform(const Variable *variable, double value);
