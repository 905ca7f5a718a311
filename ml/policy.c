// Reads `--policy KIND=POLICY,...`, and answers as each policy would.
// A policy may itself hold commas, as `order=gvn,licm` does, so a new setting starts only at `,WORD=`. A command may
// hold that too, so there the word must be a kind, and stand outside the shell's quotes:
//
//     all=hand,inline=ask:./agent --set rate=1,depth=2 'a,order=b',order=gvn,licm
//     -------- --------------------------------------------------- --------------
#include "ml/policy.h"

#include "support/bitset.h"
#include "support/fatal.h"
#include "support/lines.h"
#include "support/suggest.h"

#include <unistd.h>

const char *const policy_names[] = {"model", "hand", "random", "inverted", "fixed", "replay", "ask"};

// How sure an answer is when only the choice was given.
static const float STATED_CONFIDENCE = 0.9F;

const DecisionKind *find_kind(const DecisionKind *const *kinds, uint32_t kind_count, const char *name) {
    for (uint32_t i = 0; i < kind_count; i++)
        if (!strcmp(kinds[i]->name, name)) return kinds[i];
    return NULL;
}

const Model *find_embedded_model(const char *kind, Goal goal) {
    for (const Model *const *model = embedded_models; *model; model++)
        if (!strcmp((*model)->kind, kind) && ((*model)->goal == goal || (*model)->goal == GOAL_ANY)) return *model;
    return NULL;
}

bool parse_choice(const DecisionKind *kind, const char *text, Answer *answer) {
    uint32_t choice = find_word((Words){kind->choices, kind->choice_count}, text);
    bool is_listed = choice < kind->choice_count;
    *answer = (Answer){is_listed ? choice : 0, choice ? 1 - STATED_CONFIDENCE : STATED_CONFIDENCE, text};
    return is_listed || (kind->accepts && kind->accepts(text));
}

static _Noreturn void refuse_policy(const DecisionKind *kind, const char *text, Arena *arena) {
    const char *choices = kind->accepts ? "a choice as --log shows it, " : "";
    for (uint32_t i = 0; i < kind->choice_count && !kind->accepts; i++)
        choices = arena_format(arena, "%s%s, ", choices, kind->choices[i]);
    Suggestion suggestion = {.typed = text};
    for (uint32_t i = 0; i < POLICY_FIXED; i++) suggest(&suggestion, policy_names[i]);
    for (uint32_t i = 0; i < kind->choice_count; i++) suggest(&suggestion, kind->choices[i]);
    usage_error(
        "unknown policy '%s' for %s: use model, hand, random, inverted, %sask:COMMAND or the path of a model file%s",
        text, kind->name, choices, did_you_mean(&suggestion));
}

static const uint32_t *parse_rule_numbers(const DecisionKind *kind, const char *list, Arena *arena) {
    if (!kind->number_count) usage_error("the hand rule for %s has no numbers to set", kind->name);
    StringVec words = split_at_commas(arena, list);
    if (words.count != kind->number_count)
        usage_error("the hand rule for %s takes %u numbers, and not '%s'", kind->name, kind->number_count, list);
    uint32_t *numbers = arena_array(arena, uint32_t, words.count);
    for (uint32_t i = 0; i < words.count; i++) {
        double number;
        if (!parse_number(words.items[i], &number) || number < 0 || number > UINT32_MAX || number != (uint32_t)number)
            usage_error("the %s rule's '%s' is a whole number, and not '%s'", kind->name, kind->numbers[i].name,
                        words.items[i]);
        numbers[i] = (uint32_t)number;
    }
    return numbers;
}

// ---- Cutting a list into settings

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

const char *asked_command(const char *policy) { return after_prefix(policy, ASK_PREFIX); }

static bool starts_with_kind(const DeciderOptions *options, const char *text, Arena *arena) {
    const char *name = arena_string(arena, text, strcspn(text, "="));
    return text[strlen(name)] && (!strcmp(name, "all") || find_kind(options->kinds, options->kind_count, name));
}

static const char *end_of_command(const DeciderOptions *options, const char *next, Arena *arena) {
    for (char quote = 0; *next; next++) {
        if (*next == '\\' && next[1] && quote != '\'')
            next++;
        else if (quote ? *next == quote : *next == '"' || *next == '\'')
            quote = (char)(quote ? 0 : *next);
        else if (*next == ',' && !quote && starts_with_kind(options, next + 1, arena))
            break;
    }
    return next;
}

static const char *end_of_setting(const DeciderOptions *options, const char *setting, Arena *arena) {
    const char *equals = setting + strcspn(setting, ",=");
    if (*equals == '=' && asked_command(equals + 1)) return end_of_command(options, equals, arena);
    const char *comma = strchrnul(setting, ',');
    while (*comma && comma[1 + strcspn(comma + 1, ",=/")] != '=') comma = strchrnul(comma + 1, ',');
    return comma;
}

StringVec split_settings(const DeciderOptions *options, Arena *arena) {
    StringVec settings = {0};
    for_each(list, options->policies) {
        for (const char *start = *list, *end; start; start = *end ? end + 1 : NULL) {
            end = end_of_setting(options, start, arena);
            vec_push(arena, &settings, arena_string(arena, start, (size_t)(end - start)));
        }
    }
    return settings;
}

// ---- The meaning of a setting

static bool suits_any_kind(const char *policy) {
    return has_word((Words){policy_names, POLICY_FIXED}, policy) || asked_command(policy);
}

const char *model_path(const DecisionKind *kind, const char *policy) {
    Answer fixed;
    if (suits_any_kind(policy) || after_prefix(policy, TUNED_PREFIX) || parse_choice(kind, policy, &fixed)) return NULL;
    return after_prefix(policy, INVERTED_PREFIX) ? after_prefix(policy, INVERTED_PREFIX) : policy;
}

StringVec named_model_files(const DeciderOptions *options, Arena *arena) {
    StringVec settings = split_settings(options, arena), paths = {0};
    for_each_pointer(setting, settings) {
        const char *name = arena_string(arena, setting, strcspn(setting, "=")), *equals = strchr(setting, '=');
        const DecisionKind *kind = find_kind(options->kinds, options->kind_count, name);
        if (kind && equals && model_path(kind, equals + 1)) vec_push(arena, &paths, model_path(kind, equals + 1));
    }
    return paths;
}

static Policy read_policy(const DecisionKind *kind, const char *text, Arena *arena) {
    Policy policy = {.kind = kind, .type = find_word((Words){policy_names, POLICY_FIXED}, text)};
    const char *path = model_path(kind, text), *numbers = after_prefix(text, TUNED_PREFIX);
    if (numbers) return (Policy){kind, POLICY_HAND, .numbers = parse_rule_numbers(kind, numbers, arena)};
    if (asked_command(text)) return (Policy){kind, POLICY_ASK, .command = asked_command(text)};
    if (!path) {
        if (policy.type == POLICY_FIXED) parse_choice(kind, text, &policy.fixed);
        return policy;
    }
    if (!strpbrk(path, "./") && access(path, F_OK) != 0) refuse_policy(kind, text, arena);
    policy.type = path == text ? POLICY_MODEL : POLICY_INVERTED;
    const char *fault = bind_model(&policy.binding, read_model(arena, path), kind, arena);
    if (fault) fatal("cannot use the model %s: %s", path, fault);
    return policy;
}

static void apply_setting(Policy *policies, const DeciderOptions *options, const char *setting, Arena *arena) {
    const char *name = arena_string(arena, setting, strcspn(setting, "=")), *text = strchr(setting, '=');
    if (!text || !*++text) usage_error("--policy takes KIND=POLICY, as in all=hand, not '%s'", setting);
    const char *command = asked_command(text);
    if (command && !command[strspn(command, " \t")])
        usage_error("--policy %s needs a command after the colon", setting);
    bool is_all = !strcmp(name, "all");
    StringVec kinds = {0};
    for (uint32_t i = 0; i < options->kind_count; i++) vec_push(arena, &kinds, options->kinds[i]->name);
    vec_push(arena, &kinds, "all");
    choose_name("kind of decision", name, WORDS_OF(kinds));
    if (is_all && !command) choose_name("policy for all", text, (Words){policy_names, POLICY_FIXED});
    for (uint32_t i = 0; i < options->kind_count; i++) {
        if (!is_all && strcmp(options->kinds[i]->name, name) != 0) continue;
        policies[i] = read_policy(options->kinds[i], text, arena);
        policies[i].setting = setting;
        if (options->are_policies_stored) policies[i].command = NULL;
    }
}

// An embedded model that no longer fits its kind must not stop the compiler that is needed to retrain it.
static void attach_embedded_model(Policy *policy, Goal goal, Arena *arena) {
    const Model *model = find_embedded_model(policy->kind->name, goal);
    policy->is_embedded = true;
    if (model && bind_model(&policy->binding, model, policy->kind, arena)) policy->binding.model = NULL;
}

Policy *choose_policies(const DeciderOptions *options, Arena *arena) {
    Policy *policies = arena_array(arena, Policy, options->kind_count);
    for (uint32_t i = 0; i < options->kind_count; i++) policies[i].kind = options->kinds[i];
    StringVec settings = split_settings(options, arena);
    for_each(setting, settings) apply_setting(policies, options, *setting, arena);
    for (Policy *policy = policies; policy < policies + options->kind_count; policy++)
        if ((policy->type == POLICY_MODEL || policy->type == POLICY_INVERTED) && !policy->binding.model)
            attach_embedded_model(policy, options->for_size ? GOAL_SIZE : GOAL_SPEED, arena);
    return policies;
}

// ---- Answering

static uint32_t draw_answers(const DecisionKind *kind, ChoiceSet legal, Random *random, Answer *answers,
                             uint32_t limit) {
    uint32_t choices[MAX_CHOICES], count = 0;
    for_each_bit(choice, legal & (uint32_t)low_mask(kind->choice_count)) choices[count++] = choice;
    random_shuffle(random, choices, count);
    float confidence = (float)(0.5 + random_fraction(random) / 2);
    count = MIN(count, limit);
    for (uint32_t i = 0; i < count; i++)
        answers[i] = (Answer){choices[i], choices[i] ? 1 - confidence : confidence, kind->choices[choices[i]]};
    return count;
}

// The hand rule's runners-up are the kind's other choices, in the order in which it lists them.
static uint32_t hand_answers(const Question *question, Answer *answers, uint32_t limit) {
    const DecisionKind *kind = question->kind;
    answers[0] = hand_answer(kind, question->features, question->legal);
    uint32_t count = 1;
    for (uint32_t choice = 0; count < limit && choice < kind->choice_count; choice++)
        if (choice != answers[0].choice && question->legal >> choice & 1)
            parse_choice(kind, kind->choices[choice], &answers[count++]);
    return count;
}

uint32_t propose(const Policy *policy, const Question *question, Random *random, Answer *answers, uint32_t limit,
                 PolicyType *source) {
    uint32_t count = 0;
    bool is_settled =
        policy->type == POLICY_MODEL && policy->kind->is_settled && policy->kind->is_settled(question->features);
    if (policy->binding.model && !is_settled) {
        float visible[MAX_FEATURES];
        for (uint32_t i = 0; policy->is_hidden && i < policy->kind->feature_count; i++)
            visible[i] = policy->is_hidden[i] ? 0 : question->features[i];
        count = rank_answers(&policy->binding, policy->is_hidden ? visible : question->features, question->legal,
                             policy->type == POLICY_INVERTED, answers, limit);
    } else if (policy->type == POLICY_RANDOM) {
        count = draw_answers(policy->kind, question->legal, random, answers, limit);
    } else if (policy->numbers) {
        answers[count++] = policy->kind->tuned_rule(question->features, policy->numbers);
        answers->text = policy->kind->choices[answers->choice];
    } else if (policy->type == POLICY_FIXED && question->legal >> policy->fixed.choice & 1) {
        answers[count++] = policy->fixed;
    }
    *source = count ? policy->type : POLICY_HAND;
    return count ? count : hand_answers(question, answers, limit);
}
