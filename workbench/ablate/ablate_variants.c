// The variants that a command line asks for. Each is the base with one change:
//
//     --vary branch --policies model,random     branch=model, branch=random
//     --without-features branch=source          branch=model, branch=model without source
//     --without-pass licm                       without licm
//     --with -O3                                with -O3
//
// A variant that can change nothing would tie with the base, which reads as a result. It is marked as idle instead.
#include "workbench/ablate/ablate.h"

#include "driver/idle_policies.h"
#include "ml/agent.h"
#include "ml/policy.h"
#include "passes/order.h"
#include "support/fatal.h"
#include "workbench/labels/labels.h"
#include "workbench/measure/kinds.h"

#include <unistd.h>

enum { DEFAULT_ROUNDS = 3, MOST_ROUNDS = 1000, DEFAULT_SEEDS = 3, MOST_SEEDS = 100 };

typedef struct {
    const CommandLine *line;
    Arena *arena;
    Setup setup;
    uint32_t seeds; // for `random`
} Planner;

static const char *name_of(const DecisionKind *kind) { return kind ? kind->name : "all"; }

CompileOptions options_for_variant(const CompileOptions *base, const Variant *variant, StringVec sources) {
    Arena *arena = base->arena;
    CompileOptions options = *base;
    options.policies = (StringVec){0};
    vec_push(arena, &options.policies, "all=hand");
    for_each(setting, base->policies) vec_push(arena, &options.policies, *setting);
    if (variant->policy)
        vec_push(arena, &options.policies, arena_format(arena, "%s=%s", name_of(variant->kind), variant->policy));
    return variant->flags.count ? options_for_sources(&options, sources, variant->flags) : options;
}

// Why the kind's policy cannot act, or null. A new kind has the models of its folds before it has an embedded one.
static const char *find_idleness(const Planner *planner, const CompileOptions *options, const DecisionKind *kind) {
    const char *folds = option_value(planner->line, "--held-out");
    Goal goal = goal_of_labels(kind, options);
    if (folds && access(fold_model_path(planner->arena, folds, kind->name, goal, 0), F_OK) == 0) return NULL;
    return why_policy_is_idle(options, kind);
}

// A variant of all kinds still acts if some of them do.
static void note_idleness(const Planner *planner, const CompileOptions *options, Variant *variant) {
    for (const DecisionKind *const *kind = decision_kinds; kind < decision_kinds + decision_kind_count; kind++) {
        const char *reason = !variant->kind || variant->kind == *kind ? find_idleness(planner, options, *kind) : NULL;
        if (!reason || (variant->idle && strstr(variant->idle, reason))) continue;
        variant->idle = variant->idle ? arena_format(planner->arena, "%s; %s", variant->idle, reason) : reason;
        variant->is_idle = variant->kind != NULL;
    }
}

// Whether some kind is left to chance that is not in the base.
static bool adds_chance(const CompileOptions *base, const CompileOptions *options) {
    DeciderOptions before = decider_options(base), after = decider_options(options);
    const Policy *old = choose_policies(&before, base->arena), *new = choose_policies(&after, base->arena);
    for (uint32_t i = 0; i < decision_kind_count; i++)
        if (new[i].type == POLICY_RANDOM && old[i].type != POLICY_RANDOM) return true;
    return false;
}

static void add_variant(Planner *planner, Variant variant) {
    for_each(other, planner->setup.variants)
        if (!strcmp(other->label, variant.label)) return;
    CompileOptions options = options_for_variant(&planner->line->options, &variant, (StringVec){0});
    if (options.stage != STAGE_LINKED || options.log || options.output || options.generates_profile)
        usage_error("the variant '%s' must make an executable and nothing else", variant.label);
    vec_push(planner->arena, &options.frontend.warning_options, "-w");
    bool is_base = planner->setup.variants.count == BASE;
    if (is_base || variant.policy || variant.flags.count) note_idleness(planner, &options, &variant);
    if (!variant.is_idle) compiler_finish(compiler_new(&options), false);
    variant.seeds = adds_chance(&planner->line->options, &options) ? planner->seeds : 1;
    vec_push(planner->arena, &planner->setup.variants, variant);
}

// ---- Policies

static bool applies_to(const DecisionKind *kind, const char *policy, Arena *arena) {
    if (has_word((Words){policy_names, POLICY_FIXED}, policy) || asked_command(policy)) return true;
    if (!strcmp(policy, "oracle")) return !kind || has_oracle(kind);
    if (!kind) return false;
    Answer answer;
    if (!strcmp(policy, "constant") || parse_choice(kind, policy, &answer)) return true;
    const char *path = model_path(kind, policy);
    return path && access(path, F_OK) == 0 && !strcmp(read_model(arena, path)->kind, kind->name);
}

// Which constant choice is the best shows only afterwards, so each is a variant.
static void add_policy(Planner *planner, const DecisionKind *kind, const char *policy) {
    if (kind && !strcmp(policy, "constant")) {
        for (uint32_t i = 0; i < kind->choice_count; i++) add_policy(planner, kind, kind->choices[i]);
        return;
    }
    bool is_oracle = !strcmp(policy, "oracle");
    add_variant(planner, (Variant){.label = arena_format(planner->arena, "%s=%s", name_of(kind), policy),
                                   .policy = is_oracle ? NULL : policy,
                                   .kind = kind,
                                   .is_oracle = is_oracle});
}

// The command of `ask:` runs to the end of the list. It is started here, so that all the builds share it.
static StringVec split_policies(Arena *arena, const char *list) {
    StringVec policies = {0};
    while (*list && !asked_command(list)) {
        size_t length = strcspn(list, ",");
        vec_push(arena, &policies, arena_string(arena, list, length));
        list += length + (list[length] == ',');
    }
    if (!*list) return policies;
    vec_push(arena, &policies, list);
    start_agent(asked_command(list));
    return policies;
}

static void add_policies(Planner *planner, const char *kind_names, const char *policy_list) {
    Arena *arena = planner->arena;
    StringVec kinds = split_at_commas(arena, kind_names), policies = split_policies(arena, policy_list);
    for (uint32_t i = 0; i <= decision_kind_count && !kind_names; i++)
        vec_push(arena, &kinds, name_of(i < decision_kind_count ? decision_kinds[i] : NULL));
    bool *is_used = arena_array(arena, bool, policies.count);
    for_each(name, kinds) {
        const DecisionKind *kind = strcmp(*name, "all") ? kind_named(*name) : NULL;
        for (uint32_t i = 0; i < policies.count; i++) {
            if (!applies_to(kind, policies.items[i], arena)) continue;
            add_policy(planner, kind, policies.items[i]);
            is_used[i] = true;
        }
    }
    for (uint32_t i = 0; i < policies.count; i++)
        if (!is_used[i])
            usage_error("'%s' is not a policy or a model file for any kind that is varied", policies.items[i]);
}

static void add_hidden_features(Planner *planner, const char *request) {
    const char *equals = strchr(request, '=');
    if (!equals) usage_error("--without-features takes KIND=FEATURE,..., as in branch=source, not '%s'", request);
    const DecisionKind *kind = kind_named(arena_string(planner->arena, request, (size_t)(equals - request)));
    const char *model = policy_names[POLICY_MODEL];
    add_policy(planner, kind, model);
    StringVec names = split_at_commas(planner->arena, equals + 1);
    for_each(name, names) {
        bool is_hidden[MAX_INPUTS];
        mark_features(kind, *name, true, is_hidden);
        const char *label = arena_format(planner->arena, "%s=%s without %s", kind->name, model, *name);
        add_variant(planner, (Variant){.label = label, .policy = model, .kind = kind, .hidden = *name});
    }
}

// ---- Passes and options

static void leave_out_pass(Planner *planner, const char *pass, StringVec pipeline) {
    if (find_unknown_pass(pass, planner->arena)) usage_error("there is no pass '%s'", pass);
    Variant variant = {.label = arena_format(planner->arena, "without %s", pass), .kind = kind_of_phase(PHASE_INLINE)};
    if (!strcmp(pass, variant.kind->name)) {
        variant.policy = variant.kind->choices[0];
    } else {
        variant.kind = kind_of_phase(PHASE_ORDER);
        variant.policy = arena_format(planner->arena, "default,no-%s", pass);
        variant.is_idle = !has_word(WORDS_OF(pipeline), pass);
        if (variant.is_idle) variant.idle = "the pass is not in this level's order";
    }
    add_variant(planner, variant);
}

static void leave_out_passes(Planner *planner, const char *list) {
    Arena *arena = planner->arena;
    OptLevel level = planner->line->options.level;
    // A fixed order is tried once and the base thrice, so a pass's worth is the difference from this variant.
    if (level == LEVEL_OS)
        add_variant(planner, (Variant){"with every pass", .policy = "default", .kind = kind_of_phase(PHASE_ORDER)});
    StringVec pipeline = split_at_commas(arena, spell_out_order("default", level == LEVEL_OS, arena));
    StringVec passes = strcmp(list, "all") ? split_at_commas(arena, list) : pipeline;
    for_each(pass, passes) leave_out_pass(planner, *pass, pipeline);
}

static void add_other_options(Planner *planner) {
    StringVec texts = option_values(planner->line, "--with");
    for_each_pointer(text, texts) {
        Variant variant = {.label = arena_format(planner->arena, "with %s", text)};
        for (char *rest = arena_format(planner->arena, "%s", text), *flag; (flag = strsep(&rest, " "));)
            if (*flag) vec_push(planner->arena, &variant.flags, flag);
        if (!variant.flags.count) usage_error("--with takes options of 'minicc compile', as in --with -O3");
        add_variant(planner, variant);
    }
}

// ---- The whole setup

static uint32_t read_measures(const CommandLine *line, uint32_t rounds) {
    static const char *const names[] = {"time", "compile", "cycles", "details", "bytes"}; // by the bits of Taking
    const char *list = option_value(line, "--measures");
    StringVec wanted = split_at_commas(line->arena, list);
    uint32_t takes = list ? 0 : UINT32_MAX, by_the_clock = TAKE_TIME | TAKE_COMPILE;
    for_each(name, wanted) takes |= 1U << choose_name("measure", *name, WORDS_IN(names));
    if (takes & TAKE_DETAILS) takes |= TAKE_CYCLES;
    if (list && !rounds && takes & by_the_clock) usage_error("--rounds 0 leaves out the measures time and compile");
    return rounds ? takes : takes & ~by_the_clock;
}

Setup read_setup(const CommandLine *line) {
    Planner planner = {line, line->arena,
                       .seeds = (uint32_t)option_number(line, "--seeds", DEFAULT_SEEDS, 1, MOST_SEEDS)};
    Setup *setup = &planner.setup;
    setup->rounds = (uint32_t)option_number(line, "--rounds", DEFAULT_ROUNDS, 0, MOST_ROUNDS);
    setup->takes = read_measures(line, setup->rounds);
    // Each round times one seed, and a build whose output nothing would check is not made.
    if (setup->takes & TAKE_TIME && !(setup->takes & TAKE_CYCLES)) planner.seeds = MIN(planner.seeds, setup->rounds);
    setup->base = arena_format(line->arena, "all=hand at -O%c%s", "0123s"[line->options.level],
                               line -> options.whole_program == WHOLE_ALWAYS ? " -flto" : "");
    for_each(setting, line->options.policies)
        setup->base = arena_format(line->arena, "%s with %s", setup->base, *setting);

    add_variant(&planner, (Variant){.label = BASE_VARIANT});
    add_variant(&planner, (Variant){.label = CONTROL_VARIANT});
    const char *kinds = option_value(line, "--vary"), *policies = option_value(line, "--policies");
    const char *passes = option_value(line, "--without-pass"), *features = option_value(line, "--without-features");
    if (kinds || policies || (!passes && !features && !option_value(line, "--with")))
        add_policies(&planner, kinds, policies ? policies : "model,random");
    if (features) add_hidden_features(&planner, features);
    if (passes) leave_out_passes(&planner, passes);
    add_other_options(&planner);
    return planner.setup;
}
