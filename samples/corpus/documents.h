// Real text for the drivers: prose, tables, markup and code from the time zone database.

#ifndef DOCUMENTS_H
#define DOCUMENTS_H

#include "workload.h"

#define UNPACKED "../../build/corpus/"

// The lines of a text, without their ends.
typedef struct {
    char **items;
    unsigned count;
} Lines;

static inline void append_file(Text *text, const char *path) {
    Text file = read_file(path);
    append_bytes(text, file.data, file.size);
    free(file.data);
}

// About 600 kB. Call it before leaving the manifest's folder.
static inline Text read_documents(void) {
    static const char *const paths[] = {UNPACKED "tz/theory.html", UNPACKED "tz/zone1970.tab", UNPACKED "tz/NEWS",
                                        UNPACKED "tz/localtime.c", UNPACKED "tz/europe",       UNPACKED "tz/Makefile",
                                        UNPACKED "tz/tzfile.5"};
    Text text = {0};
    for (size_t i = 0; i < LENGTH(paths); i++) append_file(&text, paths[i]);
    return text;
}

// Cuts `text` at each of `separators`, in place, and leaves out the empty pieces.
static inline Lines split(Text text, const char *separators) {
    Lines lines = {malloc((text.size / 2 + 1) * sizeof *lines.items), 0};
    REQUIRE(lines.items);
    for (char *line = strtok(text.data, separators); line; line = strtok(NULL, separators))
        lines.items[lines.count++] = line;
    return lines;
}

static inline Lines document_lines(void) { return split(read_documents(), "\n"); }
static inline Lines document_words(void) { return split(read_documents(), " \t\n.,;:()<>\"#*=/"); }

#endif
