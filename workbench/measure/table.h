// Objectives, algorithms, distances and sets of features are rows of tables, and every row begins with a name and a
// summary. That is enough to look a row up and to write the help, whatever else the rows hold.
#pragma once

#include "support/arena.h"

#include <stdio.h>

typedef struct {
    const char *name, *summary;
} Row;

typedef struct {
    const void *rows;
    size_t row_size;
    uint32_t count;
} Table;

#define TABLE(rows, count) ((Table){rows, sizeof *(rows), count})

// The index of the row with that name. If there is none, a usage error says what `part` may be.
uint32_t find_row(const char *part, const char *name, Table table);
void print_table(const char *heading, Table table, FILE *out);
