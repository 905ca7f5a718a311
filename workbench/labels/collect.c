// `minicc collect`: measures what each choice would have cost, at every decision of one kind in some programs.
#include "support/fatal.h"
#include "support/lines.h"
#include "workbench/commands.h"
#include "workbench/labels/labels.h"
#include "workbench/measure/kinds.h"

#include <stdlib.h>

static const CommandOption collect_options[] = {
    {"--orders", "FILE", "for order: measure the orders in this file, one on each line, as well"},
    {"--list-features", NULL, "print the kind's choices and features, and collect nothing"},
    CAMPAIGN_OPTIONS,
    {0},
};

static void print_notes(FILE *out) {
    fputs("\nA PROGRAM is a .c file with main, or a manifest. With -Os the labels are bytes, and otherwise estimated "
          "cycles.\n",
          out);
    print_kinds(out);
}

static void add_orders_from(const char *path, const DecisionKind *kind, StringVec *choices, Arena *arena) {
    if (!kind->accepts) usage_error("--orders is for 'minicc collect order'");
    uint32_t line = 0;
    for (char *rest = read_text(arena, path); rest;) {
        char *order = strsep(&rest, "\n");
        line++;
        order += strspn(order, " \t");
        order[strcspn(order, " \t#")] = '\0';
        if (!*order || has_word(WORDS_OF(*choices), order)) continue;
        if (!kind->accepts(order)) fatal_at(path, line, "'%s' is not a list of passes", order);
        vec_push(arena, choices, order);
    }
}

static void collect_program(const Campaign *campaign, const Program *program, FILE *out, void *context) {
    DataWriter writer = *(const DataWriter *)context;
    writer.csv.out = out;
    DataRowVec rows = label_program(campaign, program, writer.kind, writer.choices);
    for_each(row, rows) write_data_row(&writer, row);
}

static int run(CommandLine *line) {
    const DecisionKind *kind = kind_named(take_operand(line));
    if (option_value(line, "--list-features")) {
        print_features(kind, stdout);
        return EXIT_SUCCESS;
    }
    const char *path = line->options.output ? line->options.output : "-", *orders = option_value(line, "--orders");
    Campaign campaign = plan_campaign(line, (StringVec){&path, 1, 1});
    StringVec choices = choices_to_measure(kind, &line->options);
    if (orders) {
        refuse_overwriting(path, orders);
        add_orders_from(orders, kind, &choices, line->arena);
    }
    Output output = output_open(path);
    DataWriter writer = {
        {.out = output.stream}, kind, goal_of_labels(kind, &line->options), {choices.items, choices.count}};
    write_data_header(&writer);
    // One shard of several may well be empty.
    if (!run_campaign(&campaign, collect_program, &writer, output.stream) && campaign.shard_count == 1)
        fatal("found no %s decision to label in these programs at this level", kind->name);
    output_commit(&output);
    return EXIT_SUCCESS;
}

const Command collect_command = {
    .name = "collect",
    .usage = "KIND PROGRAM... -o DATA.csv",
    .summary = "measure the labels of one kind of decision",
    .example = "minicc collect branch sort.c json.c -o branches.csv",
    .options = collect_options,
    .compiles = true,
    .print_notes = print_notes,
    .run = run,
};
