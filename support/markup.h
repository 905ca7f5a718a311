// Text inside HTML and SVG.
#pragma once

#include <stdio.h>

// Writes text so that it stays text, in an element or in a quoted attribute. XML has no way to write most control
// characters, so they become blanks.
void write_escaped(const char *text, FILE *out);
