// `minicc opt`: IR in, IR out. It is `compile --emit ir` with every input read as IR.
#include "driver/command.h"
#include "support/fatal.h"

static int opt(CommandLine *line) {
    if (line->operands.count != 1) usage_error("'minicc opt' takes one IR file, or - for standard input");
    if (line->options.stage != STAGE_LINKED && line->options.stage != STAGE_IR)
        usage_error("'minicc opt' writes IR; 'minicc compile' takes an IR file to the other stages");
    for_each(input, line->options.inputs)
        if (input->language != LANGUAGE_LINKER_OPTION) input->language = LANGUAGE_IR;
    line->options.stage = STAGE_IR;
    return compile_command.run(line);
}

static void print_passes(FILE *out) {
    fputs("\nWithout --passes it runs the pipeline of the -O level. The passes:\n", out);
    for (uint32_t i = 0; i < pass_count; i++) print_option_help(pass_table[i].name, NULL, pass_table[i].summary, out);
}

const Command opt_command = {
    .name = "opt",
    .usage = "FILE.ir [--passes A,B,...] [-o FILE]",
    .summary = "run passes on a file of IR, and print the result",
    .example = "minicc -O0 --emit ir hello.c | minicc opt - --passes mem2reg,dce",
    .compiles = true,
    .expands_manifest = true,
    .print_notes = print_passes,
    .run = opt,
};
