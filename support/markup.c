#include "support/markup.h"

#include <string.h>

void write_escaped(const char *text, FILE *out) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc((unsigned char)*text < ' ' && !strchr("\t\n", *text) ? ' ' : *text, out);
    }
}

int text_width(const char *text) {
    enum { NARROW = 8, WIDE = 13 };
    int width = 0;
    for (; *text; text++) width += (*text >= 'A' && *text <= 'Z') || strchr("mw=+%@&<>", *text) ? WIDE : NARROW;
    return width;
}
