// Tables as CSV. The writer makes RFC 4180 files; the reader also takes what spreadsheets make of them:
// semicolons or tabs, decimal commas, blanks around cells, empty rows, a title above the header, any letter case in it.
#pragma once

#include "support/vec.h"

#include <stdio.h>

typedef struct {
    char **cells; // one for each column
    uint32_t line;
} CsvRow;

// A table that has been read. Every row has `column_count` cells, which live in the reader's arena.
typedef struct {
    const char *path;
    char separator;
    uint32_t column_count;
    CsvRow header;
    Vec(CsvRow) rows;
} CsvTable;

enum { NO_COLUMN = -1 };

// The header is the first row that names `key_column`. Any fault is fatal.
CsvTable csv_read(Arena *arena, const char *path, const char *key_column);
// The index of a column, or NO_COLUMN.
int csv_find_column(const CsvTable *table, const char *name);
// The same, but a missing column is fatal.
int csv_column(const CsvTable *table, const char *name);
// Whether a cell is empty, or says NA as R writes it.
bool csv_is_missing(const CsvRow *row, int column);
// Whether a cell is a finite number, which is then stored.
bool csv_try_number(const CsvTable *table, const CsvRow *row, int column, double *number);
// The same, but any other cell is fatal.
double csv_number(const CsvTable *table, const CsvRow *row, int column);

// Writes cell after cell. Only `out` needs to be set.
typedef struct {
    FILE *out;
    bool is_inside_row;
} CsvWriter;

// Text that a spreadsheet would run as a formula gets an apostrophe in front, which the reader takes off.
void csv_put_text(CsvWriter *writer, const char *text);
// Whole numbers are exact, others keep the precision of a float, and NaN leaves the cell empty.
void csv_put_number(CsvWriter *writer, double number);
// A cell of a table that was read. A number keeps all its digits, and gets a decimal point.
void csv_copy_cell(CsvWriter *writer, const CsvTable *table, const CsvRow *row, int column);
void csv_end_row(CsvWriter *writer);

// The shortest decimal text that reads back as the same float.
typedef struct {
    char text[24];
} FloatText;
FloatText float_text(float value);
