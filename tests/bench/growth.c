// `make bench-growth`: is the compiler linear? Each shape of input is generated at three sizes,
// and ten times the input may take at most twelve times the instructions and the memory. A clock would also see the
// caches.
#include "tests/bench/bench.h"

#include "support/fatal.h"
#include "support/file.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PARTS = 7, SIZE_COUNT = 3, MOST_GROWTH = 12, NAME_WIDTH = 14, CELL_WIDTH = 9 };

static const uint32_t sizes[SIZE_COUNT] = {1000, 10000, 100000};
static const Toolchain toolchains[] = {{NULL, "-O0"}, {NULL, "-O2"}, {NULL, "-Os"}};

// The odd parts are repeated, with `@` as a count from 1 and `` ` `` as one less. The even parts are written once, with
// `@` as the last count.
// clang-format off
static const struct {
    const char *name, *parts[MOST_PARTS];
} shapes[] = {
    {"functions", {"int f0(int);\n", "int f@(int x) { return x < @ ? f0(x) + 1 : x * @; }\n"}},
    {"call-chain", {"int f0(int);\n", "int f@(int x) { return f`(x ^ @) + 1; }\n"}},
    {"static-chain", {"static int f0(int x) { return x; }\n", "static int f@(int x) { return f`(x) * 3 + @; }\n", "int f(int x) { return f@(x); }\n"}},
    {"callees", {"", "static int f@(int x) { return x * 3 + @; }\n", "int f(int x) {\n", "x ^= f@(x);\n", "return x; }\n"}},
    {"statements", {"unsigned f(unsigned x, unsigned y) {\n", "x = x * 5 + y; y ^= x + @;\n", "return y; }\n"}},
    {"stores", {"void f(int *a, int *b) {\n", "a[@] = b[@] + a[`];\n", "}\n"}},
    {"calls", {"int g(int);\nint f(int x) {\n", "x += g(@);\n", "return x; }\n"}},
    {"branches", {"int g(int);\nint f(int x, int y) {\n", "if (x & @) y += g(y); else x ^= y;\n", "return x + y; }\n"}},
    {"gotos", {"int x;\nvoid f(void) {\nl0: x++;\n", "l@: if (x++ == @) goto l`; else if (x < @) goto out;\n", "out: x = 0; }\n"}},
    {"exits", {"int f(int *a) {\n", "if (a[@] == @) return a[`];\n", "return 0; }\n"}},
    {"loops", {"int f(int *a, int n, int s) {\n", "for (int i = 0; i < n; i++) s += a[i] ^ @;\n", "return s; }\n"}},
    {"cases", {"int g(int);\nint f(int x, int y) { switch (x) {\n", "case @ * 3: y += g(@); break;\n", "} return y; }\n"}},
    {"sparse-names", {"const char *f(int x) { switch (x) {\n", "case @ * 7: return \"n@\";\n", "} return 0; }\n"}},
    {"sparse-cases", {"int g(int);\nint f(int x, int y) { switch (x) {\n", "case @ * 1009 + @ % 7: y += g(@); break;\n", "} return y; }\n"}},
    {"clean-up", {"void *get(void), put(void *);\nvoid f(void) {\n", "void *p@ = 0;\n", "", "if (!(p@ = get())) goto fail;\n", "fail:\n", "put(p@);\n", "}\n"}},
    {"live-values", {"int g(int);\nint f(int s) {\n", "int v@ = g(@);\n", "", "s = s * 3 + v@;\n", "return s; }\n"}},
    {"live-in-loop", {"int f(int n, int *a, int s) {\n", "int v@ = a[@];\n", "while (n--) {\n", "s += v@; v@ ^= s;\n", "} return s; }\n"}},
    {"thresholds", {"int f(int x, int *a, int s) {\n", "if (x > @) s += a[@];\n", "return s; }\n"}},
    {"fallthrough", {"int f(int x, int y) { switch (x) {\n", "case @: y = y * 3 + @;\n", "} return y; }\n"}},
    {"labels", {"int g(void);\nvoid f(void) {\nl0:;\n", "l@: if (g()) goto l`;\n", "}\n"}},
    {"variables", {"int g(int);\nint f(int s) {\n", "int v@ = @; if (g(s)) v@ = g(@); s += v@;\n", "return s; }\n"}},
    {"arrays", {"int g(int *);\nint f(int s) {\n", "int v@[2] = {s, @}; s += g(v@);\n", "return s; }\n"}},
    {"macros", {"", "#define M@(x) ((x) + @)\n", "int a[] = {\n", "M@(1),\n", "};\n"}},
    {"initializers", {"struct { int n; const char *s; } a[] = {\n", "{@, \"s@\"},\n", "};\n"}},
    {"bytes", {"unsigned char a[] = {\n", "  0x7f, 0x45, 0x4c, 0x46, 0x02, 0x01, 0x01, 0x00, 0xde, 0xad, 0xbe, 0xef,\n", "  0x0a\n};\nunsigned int a_len = @ * 12 + 1;\n"}},
    {"globals", {"", "int v@ = @;\n", "int f(int s) {\n", "s += v@;\n", "return s; }\n"}},
    {"members", {"struct S {\n", "int m@;\n", "};\nvoid f(struct S *s) {\n", "s->m@ = @;\n", "}\n"}},
};
// clang-format on

static void generate(const char *path, const char *const *parts, uint32_t size) {
    Output output = output_open(path);
    for (uint32_t part = 0; part < MOST_PARTS && parts[part]; part++) {
        for (uint32_t count = part % 2 ? 1 : size; count <= size; count++) {
            for (const char *c = parts[part]; *c; c++) {
                if (*c == '@' || *c == '`')
                    fprintf(output.stream, "%u", count - (*c == '`'));
                else
                    fputc(*c, output.stream);
            }
        }
    }
    output_commit(&output);
}

// In millions, by valgrind. Its report is freed at once, since our memory counts as that of later children.
static double count_instructions(Bench *bench, Toolchain toolchain, const Program *program) {
    const char *counts = temporary_file(".txt");
    Toolchain counted = {
        "valgrind",
        arena_format(&bench->arena,
                     "--log-file=/dev/null,--tool=cachegrind,--cache-sim=no,--cachegrind-out-file=%s,%s,-j1,%s", counts,
                     bench->minicc, toolchain.flags)};
    const char *fault = build_program(bench, counted, program, NULL).fault;
    if (fault) report_failure(bench, program->name, "valgrind", fault);
    Arena report = {0};
    const char *summary = strstr(read_file(&report, counts).text, "\nsummary:");
    double millions = summary && !fault ? strtod(strchr(summary, ':') + 1, NULL) / 1e6 : NAN;
    arena_release(&report);
    remove_temporary(counts);
    return millions;
}

static void write_csv_row(Bench *bench, const char *shape, Toolchain toolchain, uint32_t size, BuildCost cost,
                          double millions) {
    csv_put_text(&bench->csv, shape);
    csv_put_text(&bench->csv, toolchain_name(bench, toolchain));
    csv_put_number(&bench->csv, size);
    csv_put_number(&bench->csv, cost.seconds);
    csv_put_number(&bench->csv, cost.megabytes);
    csv_put_number(&bench->csv, millions * 1e6);
    csv_end_row(&bench->csv);
}

static void report_shape(Bench *bench, const char *name, const char *const *parts, Toolchain toolchain) {
    BuildCost costs[SIZE_COUNT];
    double millions[SIZE_COUNT], work_growth = 0, memory_growth = 0;
    const char *source = temporary_file(".c");
    Program program = {.name = name, .sources = {&source, 1, 1}};
    for (uint32_t i = 0; i < SIZE_COUNT; i++) {
        generate(source, parts, sizes[i]);
        costs[i] = build_program(bench, toolchain, &program, NULL);
        if (costs[i].fault) report_failure(bench, name, toolchain_name(bench, toolchain), costs[i].fault);
        millions[i] = costs[i].fault ? NAN : count_instructions(bench, toolchain, &program);
        if (i) work_growth = fmax(work_growth, millions[i] / millions[i - 1]);
        if (i) memory_growth = fmax(memory_growth, costs[i].megabytes / costs[i - 1].megabytes);
        write_csv_row(bench, name, toolchain, sizes[i], costs[i], millions[i]);
    }
    remove_temporary(source);
    printf("%-*s%s", NAME_WIDTH, name, toolchain.flags);
    for (uint32_t i = 0; i < SIZE_COUNT; i++) print_cell(CELL_WIDTH, 0, millions[i]);
    print_cell(CELL_WIDTH, 0, 1000 * costs[SIZE_COUNT - 1].seconds);
    print_cell(CELL_WIDTH, 0, costs[SIZE_COUNT - 1].megabytes);
    print_cell(CELL_WIDTH, 1, work_growth);
    print_cell(CELL_WIDTH, 1, memory_growth);
    puts(MAX(work_growth, memory_growth) > MOST_GROWTH ? "  too steep" : "");
    fflush(stdout);
}

void bench_growth(Bench *bench) {
    if (!toolchain_version(bench, (Toolchain){"valgrind", ""})) fatal("counting instructions needs valgrind");
    printf("Millions of instructions at each size; CPU time and peak memory at the largest; and the steepest growth\n"
           "for ten times the input.\n\n"
           "%-*s      1,000    10,000   100,000        ms        MB  instrs x  memory x\n",
           NAME_WIDTH + 2, "shape");
    fputs("shape,build,size,seconds,megabytes,instructions\n", bench->csv.out);
    uint32_t chosen_count = 0;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        bool is_chosen = !bench->operands.count;
        for_each(name, bench->operands) is_chosen |= strcmp(*name, shapes[i].name) == 0;
        chosen_count += is_chosen;
        for (size_t j = 0; is_chosen && j < COUNT_OF(toolchains); j++)
            report_shape(bench, shapes[i].name, shapes[i].parts, toolchains[j]);
    }
    if (chosen_count < bench->operands.count) usage_error("a shape is unknown; without names, all are measured");
}
