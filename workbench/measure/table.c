// Looking up and listing the rows of any table, by the name and the summary that each row begins with.
#include "workbench/measure/table.h"

#include "driver/options.h"

static Row row_at(Table table, uint32_t index) {
    Row row;
    memcpy(&row, (const char *)table.rows + index * table.row_size, sizeof row);
    return row;
}

uint32_t find_row(const char *part, const char *name, Table table) {
    static Arena arena;
    StringVec names = {0};
    for (uint32_t i = 0; i < table.count; i++) vec_push(&arena, &names, row_at(table, i).name);
    return choose_name(part, name, WORDS_OF(names));
}

void print_table(const char *heading, Table table, FILE *out) {
    fprintf(out, "\n%s:\n", heading);
    for (uint32_t i = 0; i < table.count; i++)
        print_option_help(row_at(table, i).name, NULL, row_at(table, i).summary, out);
}
