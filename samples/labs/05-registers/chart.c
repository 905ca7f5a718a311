// Allocates the intervals of a table, draws each with its register or with dots, and proves that none collide.
#include "driver/options.h"
#include "scan.h"
#include "support/csv.h"
#include "support/fatal.h"

enum { LATEST_END = 200 };

static Interval *read_intervals(const CsvTable *table, Arena *arena) {
    Interval *intervals = arena_array(arena, Interval, table->rows.count), *next = intervals;
    for_each(row, table->rows) {
        double start = csv_number(table, row, csv_column(table, "start"));
        double end = csv_number(table, row, csv_column(table, "end"));
        if (start < (next > intervals ? next[-1].start : 0) || end <= start || end > LATEST_END)
            fatal_at(table->path, row->line, "intervals go from 0 to %d, and are sorted by their starts", LATEST_END);
        *next++ = (Interval){(int)start, (int)end, SPILLED};
    }
    return intervals;
}

static void draw(const char *name, Interval interval) {
    printf("%-8s %*s", name, interval.start, "");
    for (int at = interval.start; at < interval.end; at++)
        putchar(interval.place == SPILLED ? '.' : '0' + interval.place);
    putchar('\n');
}

int main(int argc, char **argv) {
    if (argc != 3) usage_error("usage: ./chart REGISTERS INTERVALS.csv");
    Arena arena = {0};
    int registers = (int)whole_number("REGISTERS", argv[1], 1, MOST_TRIED), spills = 0;
    CsvTable table = csv_read(&arena, argv[2], "name");
    Interval *intervals = read_intervals(&table, &arena);
    linear_scan(intervals, (int)table.rows.count, registers);
    for (uint32_t i = 0; i < table.rows.count; i++) {
        const char *name = table.rows.items[i].cells[csv_column(&table, "name")];
        int place = intervals[i].place;
        if (place < SPILLED || place >= registers) fatal("%s has register %d, which does not exist", name, place);
        draw(name, intervals[i]);
        spills += place == SPILLED;
        for (uint32_t j = 0; j < i && place != SPILLED; j++)
            if (intervals[j].place == place && intervals[j].end > intervals[i].start)
                fatal("%s has register %d while another value is still in it", name, place);
    }
    printf("spilled: %d\n", spills);
    return 0;
}
