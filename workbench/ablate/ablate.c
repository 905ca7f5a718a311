// `minicc ablate`: what is each heuristic worth? It builds each program under several policies, changing one kind
// of decision at a time and then all together, checks every build's output, and compares each with the hand rules.
#include "workbench/ablate/ablate.h"
#include "workbench/commands.h"

#include "driver/compiler.h"
#include "ml/policy.h"
#include "ml/statistics.h"
#include "support/fatal.h"
#include "workbench/measure/kinds.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_ROUNDS = 3, MOST_ROUNDS = 1000 };
static const double CLOCK_TICK = 1e-6;

static const CommandOption ablate_options[] = {
    {"--vary", "KIND,...", "the kinds to change, one at a time; all changes them together (default: each, and all)"},
    {"--policies", "POLICY,...", "as for --policy, and constant and oracle (default: model,random)"},
    {"--without-pass", "PASS,...", "also leave each of these out of the default pipeline"},
    {"--without-features", "KIND=A,...", "also hide each of these features, or sets of them, from the kind's model"},
    {"--held-out", "FOLDER",
     "for model and inverted, use the models of 'train --fold-models' that did not see the program"},
    {"--rounds", "N", "timed runs of each build (default: 3); 0 leaves run time out"},
    {"--csv", "FILE", "write a row for each program and variant"},
    {"--html", "FILE", "write the report as a page with plots"},
    {"--report", NULL, "measure nothing: the operands are such CSV files"},
    CAMPAIGN_OPTIONS,
    {0},
};

// ---- The variants

typedef struct {
    Vec(Variant) variants;
    uint32_t rounds;
    const char *base; // for the report
} Setup;

// A policy that the compiler would refuse is refused now, before any measuring.
static void add_variant(Setup *setup, const CommandLine *line, Variant variant) {
    CompileOptions options = line->options;
    options.policies = (StringVec){&variant.setting, variant.setting != NULL, 1};
    compiler_finish(compiler_new(&options), false);
    for_each(other, setup->variants)
        if (!strcmp(other->label, variant.label)) return;
    vec_push(line->arena, &setup->variants, variant);
}

static bool applies_to(const DecisionKind *kind, const char *policy, Arena *arena) {
    if (has_word((Words){policy_names, POLICY_FIXED}, policy)) return true;
    if (!strcmp(policy, "oracle")) return !kind || has_oracle(kind);
    if (!kind) return false;
    Answer answer;
    if (!strcmp(policy, "constant") || parse_choice(kind, policy, &answer)) return true;
    return access(policy, F_OK) == 0 && !strcmp(read_model(arena, policy)->kind, kind->name);
}

// Which constant choice is the best shows only afterwards, so each is a variant.
static void add_policy(Setup *setup, const CommandLine *line, const DecisionKind *kind, const char *policy) {
    if (kind && !strcmp(policy, "constant")) {
        for (uint32_t i = 0; i < kind->choice_count; i++) add_policy(setup, line, kind, kind->choices[i]);
        return;
    }
    const char *setting = arena_format(line->arena, "%s=%s", kind ? kind->name : "all", policy);
    bool is_oracle = !strcmp(policy, "oracle");
    add_variant(setup, line, (Variant){setting, is_oracle ? NULL : setting, kind, is_oracle, NULL});
}

static void add_policies(Setup *setup, const CommandLine *line, const char *kind_names, const char *policy_list) {
    StringVec kinds = split_at_commas(line->arena, kind_names), policies = split_at_commas(line->arena, policy_list);
    for (uint32_t i = 0; i <= decision_kind_count && !kind_names; i++)
        vec_push(line->arena, &kinds, i < decision_kind_count ? decision_kinds[i]->name : "all");
    bool *is_used = arena_array(line->arena, bool, policies.count);
    for_each(name, kinds) {
        const DecisionKind *kind = strcmp(*name, "all") ? kind_named(*name) : NULL;
        for (uint32_t i = 0; i < policies.count; i++) {
            if (!applies_to(kind, policies.items[i], line->arena)) continue;
            add_policy(setup, line, kind, policies.items[i]);
            is_used[i] = true;
        }
    }
    for (uint32_t i = 0; i < policies.count; i++)
        if (!is_used[i])
            usage_error("'%s' is not a policy or a model file for any kind that is varied", policies.items[i]);
}

static void add_hidden_features(Setup *setup, const CommandLine *line, const char *request) {
    const char *equals = strchr(request, '=');
    if (!equals) usage_error("--without-features takes KIND=FEATURE,..., as in branch=source, not '%s'", request);
    const DecisionKind *kind = kind_named(arena_string(line->arena, request, (size_t)(equals - request)));
    add_policy(setup, line, kind, "model");
    StringVec names = split_at_commas(line->arena, equals + 1);
    for_each(name, names) {
        bool is_hidden[MAX_INPUTS];
        mark_features(kind, *name, true, is_hidden);
        const char *setting = arena_format(line->arena, "%s=model", kind->name);
        add_variant(setup, line,
                    (Variant){arena_format(line->arena, "%s without %s", setting, *name), setting, kind, false, *name});
    }
}

static Setup read_setup(const CommandLine *line) {
    Setup setup = {.rounds = (uint32_t)option_number(line, "--rounds", DEFAULT_ROUNDS, 0, MOST_ROUNDS)};
    setup.base = arena_format(line->arena, "all=hand at -O%c", "0123s"[line->options.level]);
    for_each(setting, line->options.policies)
        setup.base = arena_format(line->arena, "%s with %s", setup.base, *setting);
    add_variant(&setup, line, (Variant){.label = BASE_VARIANT});
    add_variant(&setup, line, (Variant){.label = CONTROL_VARIANT});
    const char *kinds = option_value(line, "--vary"), *policies = option_value(line, "--policies");
    const char *passes = option_value(line, "--without-pass"), *features = option_value(line, "--without-features");
    if (kinds || policies || (!passes && !features))
        add_policies(&setup, line, kinds, policies ? policies : "model,random");
    if (features) add_hidden_features(&setup, line, features);
    StringVec left_out = split_at_commas(line->arena, passes);
    const DecisionKind *inlining = kind_of_phase(PHASE_INLINE);
    const char *all_passes = arena_format(line->arena, "%s=default", kind_of_phase(PHASE_ORDER)->name);
    // A fixed order is tried once and the base thrice, so a pass's worth is the difference from this variant.
    if (left_out.count && (line->options.level == LEVEL_O3 || line->options.level == LEVEL_OS))
        add_variant(&setup, line, (Variant){.label = "with every pass", .setting = all_passes});
    for_each(pass, left_out) {
        if (find_unknown_pass(*pass, line->arena)) usage_error("there is no pass '%s'", *pass);
        const char *setting = strcmp(*pass, inlining->name)
                                  ? arena_format(line->arena, "%s,no-%s", all_passes, *pass)
                                  : arena_format(line->arena, "%s=%s", inlining->name, inlining->choices[0]);
        add_variant(&setup, line,
                    (Variant){.label = arena_format(line->arena, "without %s", *pass), .setting = setting});
    }
    return setup;
}

// ---- One program

static bool have_same_bytes(const char *a, const char *b) {
    Arena scratch = {0};
    FileText x = read_file(&scratch, a), y = read_file(&scratch, b);
    bool is_same = x.length == y.length && !memcmp(x.text, y.text, x.length);
    arena_release(&scratch);
    return is_same;
}

static void write_ablation_header(FILE *out) {
#define X(column, ...) "," #column
    fputs("program,variant,trained,fault,seconds,time_ratio,time_low,time_high" BUILD_MEASURES(X) ",same_code,base\n",
          out);
#undef X
}

// Each round gives one ratio to the base, and the interval is that of their geometric mean.
static void write_times(CsvWriter *csv, const TimedBuild *own, const TimedBuild *base, uint32_t rounds, Arena *arena) {
    double *ratios = arena_array(arena, double, rounds);
    for (uint32_t round = 0; round < rounds; round++)
        ratios[round] = log((own->seconds[round] + CLOCK_TICK) / (base->seconds[round] + CLOCK_TICK));
    Estimate ratio = rounds ? estimate_mean(ratios, rounds) : (Estimate){NAN, NAN};
    if (isinf(ratio.margin)) ratio.margin = NAN;
    csv_put_number(csv, rounds ? median_of(own->seconds, rounds) : NAN);
    csv_put_number(csv, exp(ratio.mean));
    csv_put_number(csv, exp(ratio.mean - ratio.margin));
    csv_put_number(csv, exp(ratio.mean + ratio.margin));
}

// A variant whose executable is the base's, byte for byte, is not timed again. The control always is.
static void ablate_program(const Campaign *campaign, const Program *program, FILE *out, void *context) {
    const Setup *setup = context;
    Arena *arena = campaign->line->arena;
    uint32_t count = setup->variants.count;
    const char *profile = profile_program(campaign, program);
    VariantBuild *builds = arena_array(arena, VariantBuild, count);
    TimedBuild *timed = arena_array(arena, TimedBuild, count);
    for (uint32_t i = 0; i < count; i++) {
        builds[i] =
            i == 1 && !setup->rounds ? builds[0] : build_variant(campaign, program, &setup->variants.items[i], profile);
        if (builds[0].fault) fatal("under the hand rules, %s %s", program->path, builds[0].fault);
        bool is_timed = !builds[i].fault && (i <= 1 || !have_same_bytes(builds[i].executable, builds[0].executable));
        timed[i].executable = is_timed ? builds[i].executable : NULL;
    }
    time_builds(arena, program, timed, count, MAX(setup->rounds, 1), campaign->time_limit);
    if (timed[0].fault) fatal("under the hand rules, %s %s", program->path, timed[0].fault);

    CsvWriter csv = {.out = out};
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = builds[i].fault ? builds[i].fault : timed[i].fault;
        csv_put_text(&csv, program_label(arena, program));
        csv_put_text(&csv, setup->variants.items[i].label);
        csv_put_number(&csv, builds[i].is_trained);
        csv_put_text(&csv, fault ? fault : "");
        write_times(&csv, timed[i].executable ? &timed[i] : timed, timed, fault ? 0 : setup->rounds, arena);
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            csv_put_number(&csv, fault ? NAN : builds[i].measures[measure]);
        csv_put_number(&csv, !fault && !timed[i].executable);
        csv_put_text(&csv, setup->base);
        csv_end_row(&csv);
    }
}

// ---- The command

// They are in the source tree that minicc was built in, or where `make install` puts them, or in the current folder.
static const char *find_samples(Arena *arena) {
    static const char *const places[] = {"../samples", "../share/minicc/samples"};
    char executable[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(places) && realpath("/proc/self/exe", executable); i++) {
        const char *folder =
            arena_format(arena, "%.*s%s", (int)(file_name(executable) - executable), executable, places[i]);
        if (access(folder, F_OK) == 0) return folder;
    }
    return "samples";
}

static void add_samples(CommandLine *line) {
    const char *folder = find_samples(line->arena);
    glob_t found;
    if (glob(arena_format(line->arena, "%s/*.out", folder), 0, NULL, &found) != 0)
        usage_error("found no samples beside minicc or in this folder; name the programs to measure");
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (strcmp(file_name(found.gl_pathv[i]), "hello.out") != 0) // too short to time
            vec_push(line->arena, &line->operands, with_extension(line->arena, found.gl_pathv[i], ".c"));
    globfree(&found);
}

// Returns the path of the rows.
static const char *measure(CommandLine *line, StringVec outputs) {
    if (!line->operands.count) add_samples(line);
    Campaign campaign = plan_campaign(line, outputs);
    Setup setup = read_setup(line);
    fprintf(stderr, "ablate: %u variants of each program, timed %u times\n", setup.variants.count, setup.rounds);
    const char *path = temporary_file(".csv");
    Output rows = output_open(path);
    write_ablation_header(rows.stream);
    run_campaign(&campaign, ablate_program, &setup, rows.stream);
    output_commit(&rows);
    return path;
}

static int run(CommandLine *line) {
    const char *paths[] = {option_value(line, "--csv"), option_value(line, "--html")};
    if (line->options.output) usage_error("'minicc ablate' writes files with --csv and --html, not -o");
    Output csv = open_if_named(paths[0]), page = open_if_named(paths[1]);
    StringVec tables = line->operands;
    if (option_value(line, "--report")) {
        if (csv.stream) usage_error("--report reads CSV files, and writes none");
        check_files(line);
        for_each(table, tables) refuse_overwriting(page.path, *table);
    } else {
        const char *rows = measure(line, (StringVec){paths, COUNT_OF(paths), COUNT_OF(paths)});
        tables = (StringVec){0};
        vec_push(line->arena, &tables, rows);
        if (csv.stream) fputs(read_file(line->arena, rows).text, csv.stream);
    }
    Ablation ablation = read_ablation(line->arena, tables);
    if (page.stream) write_ablation_page(&ablation, page.stream);
    print_ablation(&ablation, csv.stream == stdout || page.stream == stdout ? stderr : stdout);
    if (csv.stream) output_commit(&csv);
    if (page.stream) output_commit(&page);
    for_each(outcome, ablation.overall)
        if (outcome->failed) return EXIT_ERROR;
    return EXIT_SUCCESS;
}

const Command ablate_command = {
    .name = "ablate",
    .usage = "[PROGRAM...]",
    .summary = "compare the models with the hand rules, by building and running programs",
    .example = "minicc ablate sort.c json.c --vary branch --html report.html",
    .options = ablate_options,
    .compiles = true,
    .print_notes = print_kinds,
    .run = run,
};
