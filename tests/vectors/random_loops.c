// Writes a C program of random loops that a vectorizer might take:
//
//     random_loops SEED COUNT [exact] >loops.c
//
// The program runs each loop for many trip counts, on arrays that overlap or that touch an unmapped page, and prints a
// hash of what it has done. It has no undefined behaviour, so every way of compiling it must print the same. With
// `exact` its floating numbers are small integers, and that holds under -ffast-math too.
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (int)(sizeof(array) / sizeof *(array))
#define ONE_OF(...) ((const char *[]){__VA_ARGS__})[below(COUNT_OF(((const char *[]){__VA_ARGS__})))]

enum { ARRAYS = 4, FLOAT_BITS = 10, WRAPS = 64 };

// `bits` bounds the magnitude; WRAPS stands for any value of an unsigned type.
static const struct {
    const char *name;
    int bits;
    bool is_float;
} types[] = {{"signed char", 8, false},     {"unsigned char", 8, false},     {"short", 16, false},
             {"unsigned short", 16, false}, {"int", WRAPS, false},           {"unsigned", WRAPS, false},
             {"long", WRAPS, false},        {"unsigned long", WRAPS, false}, {"float", FLOAT_BITS, true},
             {"double", FLOAT_BITS, true}};

typedef struct {
    const char *text;
    int bits;
    bool is_float;
} Value;

// Iteration i may use the elements from stride * i to stride * i + extra.
typedef struct {
    int type, stride, extra;
    bool is_reversed;
} Array;

static struct {
    uint64_t random;
    bool is_exact, is_in_nest, is_guarded; // the last array may be used only under the guard `i < m`
    Array arrays[ARRAYS];
    int member; // if not -1, the element that every access takes
    int temporaries;
    Value temporary[8];
} state;

static int below(int limit) {
    state.random = state.random * 6364136223846793005U + 1442695040888963407U;
    return (int)((state.random >> 33) % (uint64_t)limit);
}

__attribute__((format(printf, 1, 2))) static const char *text(const char *format, ...) {
    static char pool[1 << 26];
    static size_t used;
    if (used > sizeof pool - (1 << 20)) used = 0;
    va_list arguments;
    va_start(arguments, format);
    char *start = pool + used;
    used += (size_t)vsnprintf(start, sizeof pool - used, format, arguments) + 1;
    va_end(arguments);
    return start;
}

// ---- Expressions

static int any_array(void) { return below(ARRAYS - !state.is_guarded); }

static const char *element(int index) {
    const Array *array = &state.arrays[index];
    int extra = below(array->extra + 1);
    if (state.member >= 0) extra = state.member % (array->extra + 1);
    const char *row = state.is_in_nest && below(3) ? text(" + k * %s", index % 2 ? "row" : "80") : "";
    return text("%c[%d * %s + %d%s]", 'a' + index, array->stride, array->is_reversed ? "(n - 1 - i)" : "i", extra, row);
}

static Value leaf(void) {
    int index = any_array(), type = state.arrays[index].type, kind = below(16);
    if (kind < 3 && state.temporaries) return state.temporary[below(state.temporaries)];
    if (kind == 3) return (Value){below(2) ? "(int)i" : "(int)(size_t)i", 9, false};
    if (kind == 4) return (Value){"m", 9, false};
    if (kind == 5 || kind == 6)
        return (Value){text("%d", below(200) - 40 + (state.member > 0 ? state.member : 0)), 8, false};
    const char *place = kind == 7 && !below(3) && index < ARRAYS - 1 ? text("%c[0]", 'a' + index) : element(index);
    if (kind == 8 && !below(2) && !types[type].is_float) return (Value){text("table[%s & 63]", place), 16, false};
    return (Value){place, types[type].bits, types[type].is_float};
}

static Value as_integer(Value value) {
    return value.is_float ? (Value){text("(int)%s", value.text), value.bits, false} : value;
}

static Value clamped(Value value, int low, int high, int bits) {
    const char *format = below(2) ? "({ __auto_type v = %s; v < %d ? %d : v > %d ? %d : v; })"
                                  : "({ __auto_type v = %s; if (v < %d) v = %d; if (v >= %d) v = %d; v; })";
    return (Value){text(format, value.text, low, low, high, high), bits, value.is_float};
}

static Value as_float(Value value, const char *type, int most_bits) {
    if (value.bits > most_bits)
        value =
            value.is_float ? clamped(value, -500, 500, FLOAT_BITS) : (Value){text("(%s & 511)", value.text), 9, false};
    return (Value){text("(%s)%s", type, value.text), value.bits, true};
}

static Value expression(int depth);

static const char *condition(int depth) {
    Value left = expression(depth), right = expression(0);
    if (left.is_float != right.is_float) left = as_integer(left), right = as_integer(right);
    const char *test = text("(%s %s %s)", left.text, ONE_OF("<", "<=", ">", ">=", "==", "!="), right.text);
    if (below(4)) return test;
    const char *op = ONE_OF("&&", "||", "&", "|", "^");
    return text("(%s %s %s)", test, op, condition(0));
}

static Value arithmetic(Value a, Value b) {
    const char *op = ONE_OF("+", "+", "-", "*");
    if (a.is_float || b.is_float) {
        const char *type = ONE_OF("float", "double");
        a = as_float(a, type, FLOAT_BITS + 1), b = as_float(b, type, FLOAT_BITS + 1);
    }
    int bits = *op == '*' ? a.bits + b.bits : (a.bits > b.bits ? a.bits : b.bits) + 1;
    if (a.is_float || bits < 31) return (Value){text("(%s %s %s)", a.text, op, b.text), bits, a.is_float};
    if (bits < 40 && below(2)) return (Value){text("((long)%s %s %s)", a.text, op, b.text), WRAPS, false};
    const char *type = below(4) ? "unsigned" : "unsigned long";
    return (Value){text("((%s)%s %s (%s)%s)", type, a.text, op, type, b.text), WRAPS, false};
}

static Value choice(const char *test, Value a, Value b) {
    if (a.is_float != b.is_float) a = as_integer(a), b = as_integer(b);
    if (!test) test = text("%s %s %s", a.text, ONE_OF("<", ">", "<=", ">="), b.text);
    return (Value){text("(%s ? %s : %s)", test, a.text, b.text), a.bits > b.bits ? a.bits : b.bits, a.is_float};
}

static Value on_integer(Value a) {
    switch (below(10)) {
    case 9: return (Value){text("__builtin_%s(%s)", ONE_OF("bswap32", "bswap64", "popcount"), a.text), WRAPS, false};
    case 0: return (Value){text("(%s >> %d)", a.text, below(2) ? 16 : below(20)), a.bits, false};
    case 1:
        return (Value){text("((unsigned)%s %s (%s & 31))", a.text, below(2) ? "<<" : ">>", as_integer(leaf()).text),
                       WRAPS, false};
    case 2: {
        const char *op = ONE_OF("/", "%");
        return (Value){text("(%s %s %s)", a.text, op, ONE_OF("2", "3", "7", "9", "16", "255", "1000", "100003")),
                       a.bits, false};
    }
    case 3:
        return a.bits < 31 ? (Value){text("abs(%s)", a.text), a.bits, false}
                           : (Value){text("(~%s)", a.text), WRAPS, false};
    case 4: return a.bits < 31 ? clamped(a, below(2) ? 0 : -128, below(2) ? 255 : 127, 8) : a;
    case 5: return a.bits < 31 ? clamped(a, below(2) ? 0 : -32768, below(2) ? 65535 : 32767, 16) : a;
    case 6: {
        Value b = as_integer(leaf());
        return a.bits < 29 && b.bits < 29
                   ? (Value){text("((%s + %s + 1) >> 1)", a.text, b.text), a.bits > b.bits ? a.bits : b.bits, false}
                   : a;
    }
    case 7: {
        Value b = as_integer(leaf());
        return (Value){text("(%s %s %s)", a.text, ONE_OF("&", "|", "^"), b.text),
                       (a.bits > b.bits ? a.bits : b.bits) + 1, false};
    }
    default: {
        int type = below(8);
        return (Value){text("(%s)%s", types[type].name, a.text), types[type].bits, false};
    }
    }
}

static Value on_float(Value a) {
    if (!below(8) && a.bits <= FLOAT_BITS) return (Value){text("(unsigned)(fabs(%s) * 0x1p21)", a.text), WRAPS, false};
    const char *form = state.is_exact
                           ? ONE_OF("fabs(%s)", "(- %s)", "floor(%s * 0.25)")
                           : ONE_OF("fabs(%s)", "(%s / 3)", "sqrt(fabs(%s))", "ceil(%s * 0.3f)", "(%s * 0.7f)");
    return (Value){text(form, a.text), a.bits, true};
}

static Value expression(int depth) {
    if (!depth) return leaf();
    Value a = expression(depth - 1);
    int kind = below(10);
    if (kind >= 7) return a.is_float ? on_float(a) : on_integer(a);
    if (kind == 6 && !a.is_float && !state.is_exact && !below(3))
        return (Value){text("((float)(%s)%s * 0x1p-24f)", ONE_OF("int", "unsigned"), a.text), 9, true};
    Value b = expression(below(depth));
    return kind == 4 ? choice(NULL, a, b) : kind == 5 ? choice(condition(0), a, b) : arithmetic(a, b);
}

// ---- Statements

static const char *value_for(int type, int depth) {
    Value value = expression(depth);
    return (types[type].is_float ? as_float(value, types[type].name, FLOAT_BITS) : as_integer(value)).text;
}

// Each variable s0, s1 is gathered in one way, which its type and `way` settle.
static void write_reduction(const char *variable, int type, int way) {
    const char *term = value_for(type, below(3)), *name = types[type].name;
    bool wraps = types[type].bits == WRAPS;
    if (way == 0)
        printf("{ %s t = %s; if (t %s %s) %s = t; }\n", name, term, type % 2 ? "<" : ">=", variable, variable);
    else if (way == 1 && !types[type].is_float)
        printf("%s %s= %s;\n", variable, type % 3 ? type % 3 == 1 ? "^" : "|" : "&", term);
    else if (way == 2)
        printf("if (%s) %s = %s;\n", condition(1), variable, type % 2 ? "(int)i" : "m");
    else if (way == 4 && type < 6)
        printf("if (%s) %s = %s%s;\n", condition(1), variable, type % 2 ? "!" : "(_Bool)1 | ", variable);
    else if (way == 3 && wraps)
        printf("%s = %s * ((unsigned long)%s | 1);\n", variable, variable, term);
    else if (types[type].is_float)
        printf("%s %s= %s;\n", variable, ONE_OF("+", "-"), term);
    else
        printf("%s %s= (unsigned %s)%s;\n", variable, ONE_OF("+", "+", "-"), type == 6 || type == 7 ? "long" : "int",
               term);
}

static void write_store(void) {
    int index = any_array();
    const Array *array = &state.arrays[index];
    bool is_group = array->stride > 1 && below(3), is_alike = below(2);
    uint64_t start = state.random;
    for (int member = 0; member < (is_group ? array->stride : 1); member++) {
        if (is_group && is_alike) state.random = start, state.member = member;
        const char *value = value_for(array->type, below(4));
        state.member = is_group ? member : -1;
        printf("%s = %s;\n", element(index), value);
        state.member = -1;
    }
}

static int variable_types[2], variable_ways[2];

static void write_statement(int depth) {
    int kind = below(12), temporaries = state.temporaries, which = below(2);
    if (kind < 2 && depth) {
        bool is_guard = !state.is_guarded && !below(3);
        printf("if (%s) {\n", is_guard ? "i < m" : condition(below(2)));
        state.is_guarded |= is_guard;
        write_statement(depth - 1);
        state.temporaries = temporaries, state.is_guarded &= !is_guard;
        if (below(2)) puts("} else {"), write_statement(depth - 1);
        state.temporaries = temporaries;
        puts("}");
    } else if (kind < 4 && temporaries < COUNT_OF(state.temporary) && depth == 2) {
        Value value = expression(2);
        printf("__auto_type t%d = %s;\n", temporaries, value.text);
        state.temporary[state.temporaries++] = (Value){text("t%d", temporaries), value.bits, value.is_float};
    } else if (kind < 7 && !state.is_in_nest) {
        write_reduction(which ? "s1" : "*s0", variable_types[which], variable_ways[which]);
    } else if (kind == 7 && !below(3)) {
        printf("last = %s;\n", as_integer(expression(1)).text);
    } else {
        write_store();
    }
}

static void write_inner_loop(void) {
    int type = state.arrays[0].type;
    printf("%s inner = %s;\n", types[type].name, value_for(type, 0));
    bool is_deep = !below(3);
    if (is_deep) puts("for (int turn = 0; turn <= m % 3; turn++) {");
    if (is_deep && below(2)) write_store();
    printf("for (int %s) {\n", is_deep && below(2) ? "k = rows - 1; k >= 0; k--" : "k = 0; k < rows; k++");
    state.is_in_nest = true;
    write_reduction("inner", type, below(6));
    if (!below(3)) write_statement(1);
    state.is_in_nest = false;
    puts("}");
    if (is_deep && below(2)) write_store();
    if (is_deep) puts("}");
    state.temporary[state.temporaries++] = (Value){"inner", types[type].bits + 5, types[type].is_float};
    printf("%s = %s;\n", element(0),
           types[type].is_float ? as_float(state.temporary[state.temporaries - 1], "float", 0).text : "inner");
}

// ---- Functions

static void choose_arrays(bool is_nest) {
    int common = below(COUNT_OF(types)), stride = is_nest || below(3) ? 1 : 2 + below(below(4) ? 3 : 8);
    for (Array *array = state.arrays; array < state.arrays + ARRAYS; array++) {
        array->type = below(3) ? common : below(COUNT_OF(types));
        array->stride = below(4) ? stride : 1;
        array->extra = array->stride - 1 + (below(3) ? 0 : below(below(4) ? 3 : 20));
        array->is_reversed = !below(12);
    }
}

static void write_loop_head(void) {
    const char *type = ONE_OF("int", "int", "int", "long", "unsigned", "size_t", "short", "unsigned char");
    int form = below(10);
    if (form == 0)
        printf("for (%s i = n; i-- > 0;) {\n", type);
    else if (form == 1)
        puts("for (int i = n - 1; i >= 0; i--) {");
    else if (form == 2)
        printf("for (%s i = 0; i != n; i++) {\n", type);
    else if (form == 3)
        printf("for (%s i = 1; i <= n - 1; i += %d) {\n", ONE_OF("int", "long", "short"), 1 + below(3));
    else if (form == 5)
        printf("for (%s i = 0; i + 1 < n; i++) {\n", type);
    else if (form == 4)
        puts("for (j = m / 4; j < n; j++) { int i = j;");
    else
        printf("for (%s i = 0; i < n; i++) {\n", type);
}

// Every iteration updates the same row, which is shorter than the arrays.
static void write_row_update(void) {
    const char *old = "a[k]";
    Value other = expression(1),
          value =
              arithmetic((Value){old, types[state.arrays[0].type].bits, types[state.arrays[0].type].is_float}, other);
    printf("for (int k = 0; k < m; k++) a[k] = %s;\n",
           (types[state.arrays[0].type].is_float ? as_float(value, "float", FLOAT_BITS) : as_integer(value)).text);
}

static void write_function(int number) {
    bool is_nest = !below(6);
    int known_trips = below(6) ? 0 : 2 + below(70);
    choose_arrays(is_nest);
    state.temporaries = 0, state.member = -1;
    for (int i = 0; i < 2; i++)
        variable_types[i] = below(2) ? state.arrays[0].type : below(COUNT_OF(types)), variable_ways[i] = below(8);
    printf("__attribute__((noinline)) long loop%d(void **arrays, int n, int m, int rows, int row) {\n", number);
    for (int i = 0; i < ARRAYS; i++) printf("%s *%c = arrays[%d];\n", types[state.arrays[i].type].name, 'a' + i, i);
    printf("%s own = 3, *s0 = %s;\n", types[variable_types[0]].name, below(4) ? "&own" : "arrays[4]");
    printf("%s s1 = 5;\nlong last = 0;\nint j = 0;\n*s0 = 1;\n", types[variable_types[1]].name);
    if (known_trips) printf("n = %d;\n", known_trips);
    if (!known_trips && !below(5))
        puts("static volatile int *volatile opaque;\nstatic int limit;\nlimit = n, opaque = &limit;\n#define n limit");
    write_loop_head();
    if (is_nest) (below(4) ? write_inner_loop : write_row_update)();
    for (int count = !is_nest + below(below(3) + 1); count > 0; count--) write_statement(2);
    printf("}\nreturn (unsigned long)(long)*s0 * 31 + (unsigned long)(long)s1 * 7 + last + j;\n}\n");
    puts("#undef n");
    printf("static const Loop about%d = {loop%d, %d, %d, {", number, number, known_trips, is_nest);
    for (const Array *array = state.arrays; array < state.arrays + ARRAYS; array++)
        printf("{%d, sizeof(%s), %d, %d, %d}, ", array->type, types[array->type].name, array->stride, array->extra,
               array->is_reversed);
    puts("}};");
}

int main(int count, char **arguments) {
    if (count < 3) return fputs("usage: random_loops SEED COUNT [exact]\n", stderr), 2;
    state.random = strtoull(arguments[1], NULL, 10) * 0x9e3779b97f4a7c15U;
    state.is_exact = count > 3;
    long functions = strtol(arguments[2], NULL, 10);
    puts("#include \"run_loops.h\"");
    for (int i = 0; i < functions; i++) write_function(i);
    puts("int main(void) {");
    for (int i = 0; i < functions; i++) printf("run_loop(%d, &about%d);\n", i, i);
    puts("}");
}
