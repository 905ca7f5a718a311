// UltraJSON: writes trees of records with real words in them, compact and indented, and reads them back.

#include "documents.h"
#include "ultrajson.h"

typedef struct Value {
    int type, number;
    const char *name, *text;
    struct Value *first, *next, *current;
} Value;

static Lines words, lines;
static Value pool[1 << 14];
static size_t used;

static Value *make_value(unsigned depth) {
    static const int types[] = {JT_UTF8, JT_UTF8,  JT_UTF8, JT_INT,   JT_INT,    JT_LONG,  JT_DOUBLE,
                                JT_TRUE, JT_FALSE, JT_NULL, JT_ARRAY, JT_OBJECT, JT_OBJECT};
    Value *value = &pool[used++];
    *value = (Value){.type = depth == 3 ? JT_OBJECT : types[random_below(LENGTH(types) - (depth ? 0 : 3))]};
    value->number = (int)random_skewed(5000) - 200;
    value->name = words.items[random_below(words.count)];
    value->text = random_below(3) ? value->name : lines.items[random_below(lines.count)];
    for (unsigned n = value->type >= JT_ARRAY ? random_below(12) : 0; n > 0; n--) {
        Value *member = make_value(depth - 1);
        member->next = value->first;
        value->first = member;
    }
    return value;
}

#define GETTER(Type, name, result, ...)                                       \
    static Type name(JSOBJ object, JSONTypeContext *context, ##__VA_ARGS__) { \
        Value *value = object;                                                \
        return result;                                                        \
    }
GETTER(void, begin, (void)(context->type = value->type, value->current = NULL), JSONObjectEncoder *encoder)
GETTER(void, end, (void)value)
GETTER(const char *, get_string, (*size = strlen(value->text), value->text), size_t *size)
GETTER(JSINT64, get_long, value->number * 1000000007LL)
GETTER(JSINT32, get_int, value->number)
GETTER(double, get_double, value->number / 160.0)
GETTER(int, advance, (value->current = value->current ? value->current->next : value->first) != NULL)
GETTER(JSOBJ, get_member, value->current)
GETTER(char *, get_name, (*size = strlen(value->current->name), (char *)value->current->name), size_t *size)

// The reader builds nothing: it mixes what it is told.
static JSOBJ new_simple(void *state) { return mix_number(1), pool; }
static JSOBJ new_string(void *state, JSUINT32 *from, JSUINT32 *to) { return mix(from, 4 * (size_t)(to - from)), pool; }
static JSOBJ new_int(void *state, JSINT32 number) { return mix_number((uint64_t)number), pool; }
static JSOBJ new_long(void *state, JSINT64 number) { return mix_number((uint64_t)number), pool; }
static JSOBJ new_unsigned(void *state, JSUINT64 number) { return mix_number(number), pool; }
static JSOBJ new_double(void *state, double number) { return mix(&number, sizeof number), pool; }
static void add_key(void *state, JSOBJ object, JSOBJ name, JSOBJ value) { mix_number(2); }
static void add_item(void *state, JSOBJ object, JSOBJ value) { mix_number(3); }

int main(void) {
    words = document_words(), lines = document_lines();
    long bytes = 0;
    for (int i = 0; i < 25000; i++, used = 0) {
        JSONObjectEncoder encoder = {begin,
                                     end,
                                     get_string,
                                     get_long,
                                     NULL,
                                     get_int,
                                     get_double,
                                     advance,
                                     end,
                                     get_member,
                                     get_name,
                                     NULL,
                                     malloc,
                                     realloc,
                                     free,
                                     .doublePrecision = 9,
                                     .forceASCII = i % 2,
                                     .escapeForwardSlashes = 1,
                                     .indent = i % 5 ? 0 : 2};
        JSONObjectDecoder decoder = {new_string, add_key,    add_item, new_simple, new_simple,   new_simple,
                                     new_simple, new_simple, new_int,  new_long,   new_unsigned, new_double,
                                     NULL,       malloc,     free,     realloc};
        char *text = JSON_EncodeObject(make_value(3), &encoder, NULL, 0);
        REQUIRE(text && JSON_DecodeObject(&decoder, text, strlen(text)));
        mix_string(text);
        bytes += (long)strlen(text);
        free(text);
    }
    report("bytes", bytes);
    return 0;
}
