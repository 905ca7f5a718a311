// Looking up and listing the rows of any table, by the name and the summary that each row begins with.
#include "workbench/measure/table.h"

#include "driver/options.h"
#include "support/fatal.h"

static Row row_at(Table table, uint32_t index) {
    Row row;
    memcpy(&row, (const char *)table.rows + index * table.row_size, sizeof row);
    return row;
}

uint32_t find_row(const char *part, const char *name, Table table) {
    Arena scratch = {0};
    Suggestion suggestion = {.typed = name};
    const char *names = "";
    for (uint32_t i = 0; i < table.count; i++)
        if (!strcmp(row_at(table, i).name, name)) return i;
    for (uint32_t i = 0; i < table.count; i++) {
        suggest(&suggestion, row_at(table, i).name);
        names = arena_format(&scratch, "%s%s%s", names, i ? ", " : "", row_at(table, i).name);
    }
    usage_error("unknown %s '%s': use one of %s%s", part, name, names, did_you_mean(&suggestion));
}

void print_table(const char *heading, Table table, FILE *out) {
    fprintf(out, "\n%s:\n", heading);
    for (uint32_t i = 0; i < table.count; i++)
        print_option_help(row_at(table, i).name, NULL, row_at(table, i).summary, out);
}
