// Prints a C file of random types and functions, to test the calling convention and the layout of records.
//
// With -DCALLEE the file defines the functions, and without it a main that calls them, so that two compilers can build
// one half each. Callers fill each argument from a seed; callees print a hash of each argument and fill the result,
// whose hash the caller prints. Both halves also print every record's size, alignment and member positions.
// Whichever compilers built the halves, the output must be the same.

#include "dice.h"

enum { RECORDS = 40, FUNCTIONS = 100, MAX_MEMBERS = 6, MAX_PARAMETERS = 14, SMALL_ENOUGH_TO_NEST = 8 };

// Types are numbered, the scalars first, and named T0, T1... Repeats make a type more likely.
typedef enum { INTEGER, POINTER, REAL, COMPLEX, VECTOR } Kind;
static const struct {
    const char *name;
    Kind kind;
    int bits;         // the widest bit-field, or 0 if there can be none
    bool is_promoted; // when passed to `...`
} scalars[] = {{"_Bool", INTEGER, 1, true},
               {"char", INTEGER, 8, true},
               {"unsigned char", INTEGER, 8, true},
               {"short", INTEGER, 16, true},
               {"unsigned short", INTEGER, 16, true},
               {"int", INTEGER, 32, false},
               {"unsigned", INTEGER, 32, false},
               {"long", INTEGER, 64, false},
               {"unsigned long long", INTEGER, 64, false},
               {"void *", POINTER, 0, false},
               {"float", REAL, 0, true},
               {"float", REAL, 0, true},
               {"float", REAL, 0, true},
               {"double", REAL, 0, false},
               {"double", REAL, 0, false},
               {"long double", REAL, 0, false},
               {"__int128", INTEGER, 128, false},
               {"unsigned __int128", INTEGER, 128, false},
               {"_Float32", REAL, 0, false},
               {"_Float128", REAL, 0, false},
               {"_Complex float", COMPLEX, 0, false},
               {"_Complex double", COMPLEX, 0, false},
               {"_Complex long double", COMPLEX, 0, false},
               {"char __attribute__((vector_size(4)))", VECTOR, 0, false},
               {"short __attribute__((vector_size(8)))", VECTOR, 0, false},
               {"float __attribute__((vector_size(8)))", VECTOR, 0, false},
               {"int __attribute__((vector_size(16)))", VECTOR, 0, false},
               {"double __attribute__((vector_size(16)))", VECTOR, 0, false},
               {"_Atomic short", INTEGER, 0, true},
               {"_Atomic double", REAL, 0, false},
               {"_Atomic _Complex float", COMPLEX, 0, false}};

enum { SCALARS = LENGTH(scalars), TYPES = SCALARS + RECORDS };

typedef struct {
    int type;
    bool is_array;
    int length; // of an array, which may be 0
    int width;  // of a bit-field, or -1
    bool is_named;
} Member;

typedef struct {
    Member members[MAX_MEMBERS];
    int count;
    int only; // the member of a union that holds its value, or -1 for a struct
} Record;

typedef struct {
    Dice dice;
    int leaves[TYPES]; // how many scalars each type holds
} Generator;

static const char prelude[] =
    "#include <stdarg.h>\n#include <stddef.h>\n"
    "int printf(const char *, ...);\nvoid *memset(void *, int, size_t);\n"
    "static long next(long *seed) { return *seed = (long)(*seed * 6364136223846793005UL + 1442695040888963407); }\n"
    "static __int128 wide(long *seed) { return (__int128)(next(seed) >> 1) * 0xfedcba9876543211 >> 7; }\n"
    "static long double real(long *seed) { return (next(seed) >> 4) / 4.0L; }\n"
    "static void add(unsigned long *hash, unsigned __int128 n) { *hash = *hash * 31 + n + 7 * (n >> 64); }\n"
    "#define EACH_LANE(x, action) ({ for (size_t i = 0; i < sizeof x / sizeof x[0]; i++) action; })\n"
    "static void print_bytes(const void *bytes, size_t size) {\n"
    "    for (size_t i = 0; i < size; i++) printf(\"%02x\", ((const unsigned char *)bytes)[i]);\n"
    "    printf(\" \");\n"
    "}\n";

// Each type gets two macros, FILLn(place) and HASHn(place). They use no pointers, since members may be misaligned.
static void write_scalar(int type) {
    static const struct {
        const char *fill, *hash;
    } macros[] = {
        [INTEGER] = {"x = wide(&seed)", "add(&hash, x)"},
        [POINTER] = {"x = (void *)next(&seed)", "add(&hash, (long)x)"},
        [REAL] = {"x = real(&seed)", "add(&hash, (__int128)(x * 4))"},
        [COMPLEX] =
            {"x = real(&seed), x += real(&seed) * 1.0iL",
             "({ _Complex long double z = x * 4; add(&hash, (long)__real__ z), add(&hash, (long)__imag__ z); })"},
        [VECTOR] = {"EACH_LANE(x, x[i] = next(&seed) >> 40)", "EACH_LANE(x, add(&hash, (long)x[i]))"}};
    printf("typedef %s T%d;\n", scalars[type].name, type);
    printf("#define FILL%d(x) %s\n", type, type == 0 ? "x = next(&seed) >> 7 & 1" : macros[scalars[type].kind].fill);
    printf("#define HASH%d(x) %s\n", type, macros[scalars[type].kind].hash);
}

static Member choose_member(Generator *g, int record) {
    Member member = {.type = below(&g->dice, one_in(&g->dice, 3) ? record : SCALARS), .width = -1, .is_named = true};
    if (g->leaves[member.type] > SMALL_ENOUGH_TO_NEST) member.type = below(&g->dice, SCALARS);
    if (member.type < SCALARS && scalars[member.type].bits && one_in(&g->dice, 3)) {
        member.is_named = !one_in(&g->dice, 3);
        member.width = !member.is_named && one_in(&g->dice, 2) ? 0 : between(&g->dice, 1, scalars[member.type].bits);
    } else if (one_in(&g->dice, 4)) {
        member.is_array = true;
        member.length = one_in(&g->dice, 2) ? 0 : between(&g->dice, 1, 3);
    }
    return member;
}

static void write_attribute(Generator *g, int odds) {
    if (one_in(&g->dice, odds)) printf(" __attribute__((packed))");
    if (one_in(&g->dice, 2 * odds)) printf(" __attribute__((aligned(%d)))", 1 << below(&g->dice, 6));
}

static Record write_definition(Generator *g, int type) {
    Record record = {.count = one_in(&g->dice, 20) ? 0 : between(&g->dice, 1, one_in(&g->dice, 4) ? MAX_MEMBERS : 2),
                     .only = -1};
    bool is_union = one_in(&g->dice, 4), has_pragma = one_in(&g->dice, 12);
    if (has_pragma) printf("#pragma pack(push, %d)\n", 1 << below(&g->dice, 4));
    printf("typedef %s {", is_union ? "union" : "struct");
    for (int i = 0; i < record.count; i++) {
        Member member = record.members[i] = choose_member(g, type);
        printf(" T%d", member.type);
        if (member.is_named) printf(" m%d", i);
        if (member.is_array) printf("[%d]", member.length);
        if (member.width >= 0) printf(" : %d", member.width);
        if (member.is_named) write_attribute(g, 30);
        printf(";");
        if (is_union && member.is_named && (record.only < 0 || one_in(&g->dice, 2))) record.only = i;
        if (member.is_named) g->leaves[type] += g->leaves[member.type] * (member.is_array ? member.length : 1);
    }
    printf(" }");
    write_attribute(g, 8);
    printf(" T%d;\n%s", type, has_pragma ? "#pragma pack(pop)\n" : "");
    return record;
}

static void write_macro(const char *name, const Record *record, int type) {
    printf("#define %s%d(x) (void)0", name, type);
    for (int i = 0; i < record->count; i++) {
        Member member = record->members[i];
        if (!member.is_named || (record->only >= 0 && record->only != i)) continue;
        if (!member.is_array) printf(", %s%d(x.m%d)", name, member.type, i);
        for (int k = 0; k < member.length; k++) printf(", %s%d(x.m%d[%d])", name, member.type, i, k);
    }
    printf("\n");
}

// A bit-field's position shows in the bytes of a record where it alone is set.
static void write_layout(const Record *record, int type) {
    printf("static void layout%d(void) {\n    T%d x;\n", type, type);
    printf("    printf(\"T%d size %%zu align %%zu: \", sizeof x, _Alignof(T%d));\n", type, type);
    for (int i = 0; i < record->count; i++) {
        if (record->members[i].width < 0)
            printf("    printf(\"%%zu \", offsetof(T%d, m%d));\n", type, i);
        else if (record->members[i].is_named)
            printf("    memset(&x, 0, sizeof x), x.m%d = -1, print_bytes(&x, sizeof x);\n", i);
    }
    printf("    printf(\"\\n\");\n}\n");
}

static void write_helpers(int type) {
    printf("static inline void fill%d(T%d *p, long seed) { FILL%d((*p)); }\n", type, type, type);
    printf("static inline void show%d(T%d *p) { unsigned long hash = 0; HASH%d((*p)); printf(\" T%d %%lx\", hash); }\n",
           type, type, type, type);
}

static void write_prototype(int function, int result, const int *parameters, int fixed, int count) {
    printf("T%d f%d(", result, function);
    for (int i = 0; i < fixed; i++) printf("%sT%d a%d", i ? ", " : "", parameters[i], i);
    printf(fixed < count ? ", ...)" : ")");
}

// gcc's own va_arg goes astray after a named parameter that is only padding.
static bool suits_variadic(const Generator *g, int type, int position, int fixed) {
    if (position < fixed && !g->leaves[type]) return false;
    return position < fixed - 1 || type >= SCALARS || !scalars[type].is_promoted;
}

static void write_function(Generator *g, int function) {
    int parameters[MAX_PARAMETERS], result = below(&g->dice, TYPES), count = between(&g->dice, 1, MAX_PARAMETERS);
    int fixed = one_in(&g->dice, 3) ? between(&g->dice, 1, count) : count;
    for (int i = 0; i < count; i++) {
        do parameters[i] = below(&g->dice, one_in(&g->dice, 3) ? SCALARS : TYPES);
        while (fixed < count && !suits_variadic(g, parameters[i], i, fixed));
    }
    write_prototype(function, result, parameters, fixed, count);
    printf("\n#ifdef CALLEE\n{\n");
    if (fixed < count) printf("    va_list rest;\n    va_start(rest, a%d);\n", fixed - 1);
    for (int i = fixed; i < count; i++) printf("    T%d a%d = va_arg(rest, T%d);\n", parameters[i], i, parameters[i]);
    if (fixed < count) printf("    va_end(rest);\n");
    for (int i = 0; i < count; i++) printf("    show%d(&a%d);\n", parameters[i], i);
    printf("    T%d result;\n    fill%d(&result, %d);\n    return result;\n}\n", result, result, function);

    printf("#else\n;\nstatic void call%d(void) {\n    printf(\"f%d\");\n", function, function);
    for (int i = 0; i < count; i++)
        printf("    T%d a%d; fill%d(&a%d, %d);\n", parameters[i], i, parameters[i], i, below(&g->dice, 1000));
    printf("    T%d result = f%d(a0", result, function);
    for (int i = 1; i < count; i++) printf(", a%d", i);
    printf(");\n    show%d(&result);\n    printf(\"\\n\");\n}\n#endif\n", result);
}

int main(int argc, char **argv) {
    Generator g = {.dice = dice_from_arguments(argc, argv)};
    printf("%s", prelude);
    for (int type = 0; type < TYPES; type++) {
        if (type < SCALARS) {
            g.leaves[type] = 1;
            write_scalar(type);
        } else {
            Record record = write_definition(&g, type);
            write_macro("FILL", &record, type);
            write_macro("HASH", &record, type);
            write_layout(&record, type);
        }
        write_helpers(type);
    }
    for (int function = 0; function < FUNCTIONS; function++) write_function(&g, function);
    printf("static void layouts(void) {\n");
    for (int type = SCALARS; type < TYPES; type++) printf("    layout%d();\n", type);
    printf("}\n#ifdef CALLEE\nvoid callee_layouts(void) { layouts(); }\n#else\nvoid callee_layouts(void);\n");
    printf("int main(void) {\n    layouts();\n    callee_layouts();\n");
    for (int function = 0; function < FUNCTIONS; function++) printf("    call%d();\n", function);
    printf("    return 0;\n}\n#endif\n");
    return 0;
}
