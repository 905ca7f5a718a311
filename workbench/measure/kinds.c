// Everything here derives from the table of kinds, so a new kind shows up in the help by itself.
#include "workbench/measure/kinds.h"

#include "driver/compiler.h"
#include "support/fatal.h"

const DecisionKind *kind_named(const char *name) {
    const char *names[decision_kind_count];
    for (uint32_t i = 0; i < decision_kind_count; i++) names[i] = decision_kinds[i]->name;
    return decision_kinds[choose_name("kind of decision", name, (Words){names, decision_kind_count})];
}

const DecisionKind *kind_of_phase(Phase phase) {
    const DecisionKind *const *kind = decision_kinds;
    while ((*kind)->phase != phase) kind++;
    return *kind;
}

const char *take_operand(CommandLine *line) {
    if (!line->operands.count) usage_error("usage: minicc %s %s", line->command->name, line->command->usage);
    line->operands.count--, line->operands.capacity--;
    return *line->operands.items++;
}

void mark_features(const DecisionKind *kind, const char *list, bool value, bool flags[MAX_INPUTS]) {
    Arena scratch = {0};
    StringVec names = split_at_commas(&scratch, list);
    for_each(name, names) {
        const FeatureSet *set = kind->feature_sets;
        while (set && set->name && strcmp(set->name, *name) != 0) set++;
        uint32_t index = find_feature(kind, *name, 0);
        if (set && set->name)
            mark_features(kind, set->members, value, flags);
        else if (index < kind->feature_count || !strcmp(*name, HAND_INPUT))
            flags[index] = value;
        else if (**name)
            usage_error("%s has no feature '%s'; see 'minicc collect %s --list-features'", kind->name, *name,
                        kind->name);
    }
    arena_release(&scratch);
}

void print_kinds(FILE *out) {
    fputs("\nKinds:\n", out);
    for (uint32_t i = 0; i < decision_kind_count; i++)
        print_option_help(decision_kinds[i]->name, NULL, decision_kinds[i]->question, out);
}

void print_features(const DecisionKind *kind, FILE *out) {
    fprintf(out, "%s: %s\n\nChoices:", kind->name, kind->question);
    for (uint32_t i = 0; i < kind->choice_count; i++) fprintf(out, " %s", kind->choices[i]);
    fputs("\n\nFeatures:\n", out);
    for (uint32_t i = 0; i < kind->feature_count; i++)
        print_option_help(kind->features[i].name, NULL, kind->features[i].meaning, out);
    if (kind->feature_sets) fputs("\nSets of features:\n", out);
    for (const FeatureSet *set = kind->feature_sets; set && set->name; set++)
        print_option_help(set->name, NULL, set->members, out);
}

const char *fold_model_path(Arena *arena, const char *folder, const char *kind, Goal goal, uint32_t fold) {
    return arena_format(arena, "%s/%s-%s-%u.model", folder, kind, goal_names[goal], fold);
}
