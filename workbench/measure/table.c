// Looking up and listing the rows of any table, by the name and the summary that each row begins with.
#include "workbench/measure/table.h"

#include "driver/options.h"

static Row row_at(Table table, uint32_t index) {
    Row row;
    memcpy(&row, (const char *)table.rows + index * table.row_size, sizeof row);
    return row;
}

uint32_t find_row(const char *part, const char *name, Table table) {
    const char *names[table.count];
    for (uint32_t i = 0; i < table.count; i++) names[i] = row_at(table, i).name;
    return choose_name(part, name, (Words){names, table.count});
}

void print_table(const char *heading, Table table, FILE *out) {
    fprintf(out, "\n%s:\n", heading);
    for (uint32_t i = 0; i < table.count; i++)
        print_option_help(row_at(table, i).name, NULL, row_at(table, i).summary, out);
}
