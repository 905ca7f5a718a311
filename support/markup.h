// Text inside HTML and SVG.
#pragma once

#include <stdio.h>

// Writes text so that it stays text, in an element or in a quoted attribute. XML has no way to write most control
// characters, so they become blanks.
void write_escaped(const char *text, FILE *out);
// Pixels that are enough for the text in a plot, whose font is 13 pixels high. SVG cuts off what leaves the picture.
int text_width(const char *text);
