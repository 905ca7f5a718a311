// The separator is whichever of comma, semicolon and tab makes the key column appear in a row of several cells.
#include "support/csv.h"

#include "support/fatal.h"
#include "support/lines.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_TITLE_LINES = 20, MAX_COLUMNS = 4096, MAX_NUMBER_LENGTH = 64 };
static const char separators[] = ",;\t";

typedef Vec(char *) CellVec;

typedef struct {
    char *at;
    uint32_t line;
    char separator;
    bool has_open_quote;
} Scanner;

static bool needs_apostrophe(const char *text) {
    text += strspn(text, "'");
    return *text && strchr("=+-@\t", *text);
}

// Cuts one cell out of the text, in place, and gives the character that ended it.
static char *scan_cell(Scanner *scanner, char *ending) {
    char *from = scanner->at + strspn(scanner->at, " "), *cell = from, *to = from;
    if (*from == '"') {
        for (from++; *from && (from[0] != '"' || from[1] == '"'); from++) {
            from += *from == '"';
            scanner->line += *from == '\n';
            *to++ = *from;
        }
        if (*from)
            from++;
        else
            scanner->has_open_quote = true;
    }
    const char *quoted_end = to;
    while (*from && *from != '\n' && *from != scanner->separator) *to++ = *from++;
    while (to > quoted_end && (to[-1] == ' ' || to[-1] == '\t')) to--;
    *ending = *from;
    scanner->at = from + (*from != '\0');
    *to = '\0';
    return cell + (*cell == '\'' && needs_apostrophe(cell));
}

// Fills `cells` with the next row. Returns how many there are up to the last one that is not empty.
static uint32_t scan_row(Scanner *scanner, Arena *arena, CellVec *cells) {
    uint32_t filled = 0;
    cells->count = 0;
    for (char ending = scanner->separator; ending == scanner->separator;) {
        vec_push(arena, cells, scan_cell(scanner, &ending));
        if (*vec_last(*cells)) filled = cells->count;
    }
    scanner->line++;
    return filled;
}

// Reads the line as a header, with each separator in turn.
static bool try_header(Arena *arena, CsvTable *table, const char *line, size_t length, const char *key_column) {
    for (const char *separator = separators; *separator; separator++) {
        Scanner scanner = {.at = arena_string(arena, line, length), .separator = *separator};
        CellVec cells = {0};
        table->column_count = scan_row(&scanner, arena, &cells);
        table->header.cells = cells.items;
        table->separator = *separator;
        if (csv_find_column(table, key_column) != NO_COLUMN) return true;
    }
    return false;
}

static void check_header(const CsvTable *table) {
    if (table->column_count > MAX_COLUMNS)
        fatal_at(table->path, table->header.line, "more columns than the limit of %d", MAX_COLUMNS);
    for (int column = 0; column < (int)table->column_count; column++) {
        const char *name = table->header.cells[column];
        if (*name && csv_find_column(table, name) != column)
            fatal_at(table->path, table->header.line, "two columns are named '%s'", name);
    }
}

// Where 2,5 is two and a half, 1.234 may well be a whole number.
static void refuse_thousands_points(const CsvTable *table) {
    if (table->separator != ';') return;
    const CsvRow *doubtful_row = NULL;
    int doubtful_column = 0;
    bool has_decimal_comma = false;
    for_each(row, table->rows) {
        for (int column = 0; column < (int)table->column_count; column++) {
            double number;
            const char *mark = strpbrk(row->cells[column], ",.");
            if (!mark || !csv_try_number(table, row, column, &number)) continue;
            has_decimal_comma |= *mark == ',';
            if (!doubtful_row && *mark == '.' && strlen(mark + 1) == 3 && fabs(number) >= 1)
                doubtful_row = row, doubtful_column = column;
        }
    }
    if (has_decimal_comma && doubtful_row)
        fatal_at(table->path, doubtful_row->line,
                 "column '%s' holds '%s' in a file with decimal commas; write numbers without a thousands separator",
                 table->header.cells[doubtful_column], doubtful_row->cells[doubtful_column]);
}

// As happens when `cat` joins several files.
static bool repeats_header(const CsvTable *table, CellVec cells) {
    for (uint32_t column = 0; column < table->column_count; column++)
        if (column == cells.count || strcmp(cells.items[column], table->header.cells[column]) != 0) return false;
    return table->column_count > 1;
}

CsvTable csv_read(Arena *arena, const char *path, const char *key_column) {
    CsvTable table = {.path = path};
    char *text = read_text(arena, path);
    for (bool found = false; !found;) {
        if (!*text || table.header.line++ > MAX_TITLE_LINES)
            fatal_at(path, 1, "found no header row with a column '%s', among commas, semicolons or tabs", key_column);
        size_t length = strcspn(text, "\n");
        found = try_header(arena, &table, text, length, key_column);
        text += length + (text[length] != '\0');
    }
    check_header(&table);

    Scanner scanner = {.at = text, .line = table.header.line + 1, .separator = table.separator};
    CellVec cells = {0};
    while (*scanner.at) {
        uint32_t line = scanner.line, filled = scan_row(&scanner, arena, &cells);
        if (scanner.has_open_quote) fatal_at(path, line, "a closing quote is missing");
        if (!filled || repeats_header(&table, cells)) continue;
        if (filled > table.column_count || cells.count < table.column_count)
            fatal_at(path, line, "this row has %u cells, and the header has %u", cells.count, table.column_count);
        vec_push(arena, &table.rows,
                 (CsvRow){arena_copy(arena, cells.items, table.column_count * sizeof(char *)), line});
    }
    refuse_thousands_points(&table);
    return table;
}

int csv_find_column(const CsvTable *table, const char *name) {
    for (uint32_t column = 0; column < table->column_count; column++)
        if (!strcasecmp(table->header.cells[column], name)) return (int)column;
    return NO_COLUMN;
}

int csv_column(const CsvTable *table, const char *name) {
    int column = csv_find_column(table, name);
    if (column == NO_COLUMN) fatal_at(table->path, table->header.line, "there is no column '%s'", name);
    return column;
}

bool csv_is_missing(const CsvRow *row, int column) { return !*row->cells[column] || !strcmp(row->cells[column], "NA"); }

bool csv_try_number(const CsvTable *table, const CsvRow *row, int column, double *number) {
    const char *cell = row->cells[column], *comma = strchr(cell, ',');
    if (parse_number(cell, number)) return true;
    // Semicolons are what spreadsheets use where the comma is the decimal mark.
    if (!comma || table->separator != ';' || strlen(cell) >= MAX_NUMBER_LENGTH) return false;
    char copy[MAX_NUMBER_LENGTH];
    snprintf(copy, sizeof copy, "%.*s.%s", (int)(comma - cell), cell, comma + 1);
    return parse_number(copy, number);
}

double csv_number(const CsvTable *table, const CsvRow *row, int column) {
    double number;
    if (csv_try_number(table, row, column, &number)) return number;
    fatal_at(table->path, row->line, "in row %u, column '%s' holds '%s', which is not a plain number such as 1234.5",
             row->line, table->header.cells[column], row->cells[column]);
}

static void start_cell(CsvWriter *writer) {
    if (writer->is_inside_row) fputc(',', writer->out);
    writer->is_inside_row = true;
}

void csv_put_text(CsvWriter *writer, const char *text) {
    start_cell(writer);
    bool is_quoted = text[strcspn(text, ",;\t\"\r\n")] || *text == ' ';
    if (is_quoted) fputc('"', writer->out);
    if (needs_apostrophe(text)) fputc('\'', writer->out);
    for (; *text; text++) {
        if (*text == '"') fputc('"', writer->out);
        fputc(*text, writer->out);
    }
    if (is_quoted) fputc('"', writer->out);
}

void csv_put_number(CsvWriter *writer, double number) {
    start_cell(writer);
    if (isnan(number)) return;
    if (fabs(number) < 0x1p63 && number == (double)(long long)number)
        fprintf(writer->out, "%lld", (long long)number);
    else
        fputs(float_text((float)number).text, writer->out);
}

void csv_copy_cell(CsvWriter *writer, const CsvTable *table, const CsvRow *row, int column) {
    double number;
    if (!csv_try_number(table, row, column, &number)) {
        csv_put_text(writer, row->cells[column]);
        return;
    }
    start_cell(writer);
    for (const char *at = row->cells[column]; *at; at++) fputc(*at == ',' ? '.' : *at, writer->out);
}

void csv_end_row(CsvWriter *writer) {
    fputc('\n', writer->out);
    writer->is_inside_row = false;
}

// Most features are small counts, and printf would take most of the time of a question to an agent.
FloatText float_text(float value) {
    enum { FIRST_WITH_EXPONENT = 1000000 };
    FloatText result;
    if (!signbit(value) && value < FIRST_WITH_EXPONENT && value == (float)(uint32_t)value) {
        uint32_t rest = (uint32_t)value, length = 1;
        for (uint32_t power = 10; power <= rest; power *= 10) length++;
        for (result.text[length] = '\0'; length--; rest /= 10) result.text[length] = (char)('0' + rest % 10);
        return result;
    }
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, (double)value);
        if ((float)strtod(result.text, NULL) == value) break;
    }
    return result;
}
