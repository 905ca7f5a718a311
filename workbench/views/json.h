// Writes JSON that is safe inside a <script> element: no text in it can end the element or open a comment.
#pragma once

#include "support/base.h"

#include <stdio.h>

// A zeroed Json with `out` set is ready for use.
typedef struct {
    FILE *out;
    bool needs_comma;
} Json;

// Each adds a member of the object that is open or, with a null key, an item of the array.
void json_open(Json *json, const char *key, char bracket);
void json_bytes(Json *json, const char *key, const char *bytes, size_t length);
void json_text(Json *json, const char *key, const char *text);
void json_count(Json *json, const char *key, uint64_t count);
// With six digits; null if it is not finite.
void json_number(Json *json, const char *key, double number);

void json_close(Json *json, char bracket);
