// Writes each function's size before and after -Os, and its histogram. The hand rules decide, and nothing is inlined.
#include "histogram.h"
#include "ir/analysis.h"
#include "samples/labs/tools/programs.h"
#include "workbench/labels/labels.h"

// Constants and their like are in no block. The front end makes no vector operations.
static bool has_column(Op op) {
    return op_info[op].shape != SHAPE_PLACELESS && op_info[op].shape != SHAPE_VECTOR &&
           op_info[op].shape != SHAPE_VECTOR_BY;
}

static void write_row(CsvWriter *writer, const Program *program, const Function *before, const Function *after) {
    uint32_t counts[OP_COUNT] = {0};
    count_operations(before, counts);
    csv_put_text(writer, program->codebase);
    csv_put_text(writer, before->symbol->name->text);
    csv_put_number(writer, count_insts(before));
    csv_put_number(writer, count_insts(after));
    csv_put_number(writer, count_slot_accesses(before));
    for (Op op = 0; op < OP_COUNT; op++)
        if (has_column(op)) csv_put_number(writer, counts[op]);
    csv_end_row(writer);
}

static void measure_sizes(const Campaign *campaign, const Program *program, FILE *out, void *context) {
    (void)context;
    CompileOptions options = options_for_program(campaign, program);
    options.level = LEVEL_OS;
    vec_push(options.arena, &options.policies, "all=hand,inline=no,order=default");
    Compiler *compiler = compiler_new(&options);
    for (uint32_t i = 0; i < program->own_count; i++) {
        Module *after = optimized_module(compiler, program->sources.items[i]);
        Module *before = load_module(compiler, (Input){.text = program->sources.items[i]});
        for_each(symbol, after->symbols) {
            const Symbol *original = (*symbol)->function ? find_symbol(before, (*symbol)->name) : NULL;
            if (original) write_row(&(CsvWriter){.out = out}, program, original->function, (*symbol)->function);
        }
        module_free(before);
        module_free(after);
    }
}

static void write_header(FILE *out) {
    fputs("program,function,before,after,slot_accesses", out);
    for (Op op = 0; op < OP_COUNT; op++)
        if (has_column(op)) fprintf(out, ",%s", op_info[op].name);
}

int main(int argc, char **argv) { return tabulate_programs(argc, argv, "sizes", write_header, measure_sizes); }
