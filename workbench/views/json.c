// Every piece of the user's text reaches the page through json_bytes, and the page's script puts it only in text nodes.
// Bytes that are not UTF-8 pass as they are, and the browser shows each as a replacement character.
#include "workbench/views/json.h"

#include <inttypes.h>
#include <math.h>

static void start_value(Json *json, const char *key) {
    if (json->needs_comma) fputc(',', json->out);
    if (key) fprintf(json->out, "\"%s\":", key);
    json->needs_comma = true;
}

void json_open(Json *json, const char *key, char bracket) {
    start_value(json, key);
    fputc(bracket, json->out);
    json->needs_comma = false;
}

void json_close(Json *json, char bracket) {
    fputc(bracket, json->out);
    if (bracket == '}') fputc('\n', json->out);
    json->needs_comma = true;
}

void json_bytes(Json *json, const char *key, const char *bytes, size_t length) {
    start_value(json, key);
    fputc('"', json->out);
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = (uint8_t)bytes[i];
        if (byte == '\n')
            fputs("\\n", json->out);
        else if (byte < ' ' || byte == '"' || byte == '\\' || byte == '<')
            fprintf(json->out, "\\u%04x", byte);
        else
            fputc_unlocked(byte, json->out);
    }
    fputc('"', json->out);
}

void json_text(Json *json, const char *key, const char *text) { json_bytes(json, key, text, strlen(text)); }

void json_count(Json *json, const char *key, uint64_t count) {
    start_value(json, key);
    fprintf(json->out, "%" PRIu64, count);
}

void json_number(Json *json, const char *key, double number) {
    start_value(json, key);
    if (isfinite(number))
        fprintf(json->out, "%g", number);
    else
        fputs("null", json->out);
}
