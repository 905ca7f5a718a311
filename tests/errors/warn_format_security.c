// flags: -Wformat-security
// A format warns if it is not known and has no arguments.
#include <stdarg.h>
#include <stdio.h>
static const char fixed[] = "text", *const fixed_pointer = "text";
const char *translate(const char *) __attribute__((format_arg(1)));

void warns(const char *text) {
    printf(text);         // warning: not a string literal
    fprintf(stderr, text); // warning: has no arguments
}

#pragma GCC diagnostic error "-Wformat-security"
void silent(const char *text, int n, va_list list) {
    printf(text, n);
    printf("%s", text);
    printf(n ? "one" : "other");
    printf(fixed);
    printf(fixed_pointer);
    printf(translate("text"));
    printf(&"text"[1]);
    printf("text" + 1);
    printf((const char *)"text");
    printf(__func__);
    vprintf(text, list);
}
