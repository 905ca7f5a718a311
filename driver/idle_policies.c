// An experiment whose policy never acts measures the hand rule under another name:
//
//     minicc: warning: --policy branch=my.model has no effect: -O1 does not take that decision
//
// Real builds keep a policy in CFLAGS for every file, so this is judged from the options alone, and a file that merely
// has no loop to unroll gets no warning. For the same reason it is no error: one file may be built at -O0.
#include "driver/idle_policies.h"

#include "ml/policy.h"
#include "support/fatal.h"

static const char *why_never_asked(const CompileOptions *options, const DecisionKind *kind) {
    Arena *arena = options->arena;
    const char *too_low = arena_format(arena, "-O%d does not take that decision", options->level == LEVEL_O1);
    if (kind->phase == PHASE_BACKEND) return options->level == LEVEL_O0 ? too_low : NULL;

    const char *pass = kind->pass ? kind->pass : kind->name;
    bool is_inlining = kind->phase == PHASE_INLINE;
    if (has_word(WORDS_OF(options->pipeline.omitted_passes), pass) || (is_inlining && options->pipeline.no_inlining))
        return arena_format(arena, "a flag turns off the pass '%s'", pass);
    if (!options->passes) return options->level <= LEVEL_O1 ? too_low : NULL;
    StringVec passes = split_at_commas(arena, options->passes);
    if (!has_word(WORDS_OF(passes), pass)) return "no pass of --passes takes that decision";
    return is_inlining && options->level == LEVEL_O1 ? too_low : NULL;
}

static const char *why_idle(const CompileOptions *options, const Policy *policy) {
    if (policy->type == POLICY_HAND && !policy->numbers) return NULL;
    const char *reason = why_never_asked(options, policy->kind);
    if (reason) return reason;
    if (policy->type == POLICY_ASK && !policy->command)
        return "minicc runs no command that it finds in an object; give the link that --policy too";
    if (!policy->is_embedded || policy->binding.model) return NULL;
    return arena_format(options->arena, "minicc has no model of %s for %s, so the hand rule decides",
                        policy->kind->name, options->level == LEVEL_OS ? "size" : "speed");
}

const char *why_policy_is_idle(const CompileOptions *options, const DecisionKind *kind) {
    DeciderOptions request = decider_options(options);
    const Policy *policy = choose_policies(&request, options->arena);
    while (policy->kind != kind) policy++;
    return why_idle(options, policy);
}

// The reason of the first kind, if that is `first` and all the others have a reason too.
static const char *why_setting_is_idle(const CompileOptions *options, const Policy *policies, const Policy *first) {
    for (const Policy *policy = policies; policy < policies + decision_kind_count; policy++)
        if (policy->setting == first->setting && (policy < first || !why_idle(options, policy))) return NULL;
    return why_idle(options, first);
}

void warn_of_idle_policies(const Compiler *compiler) {
    if (has_word(WORDS_OF(compiler->options->frontend.warning_options), "-w")) return;
    const Policy *policies = decider_policies(compiler->decider);
    for (const Policy *policy = policies; policy < policies + decision_kind_count; policy++) {
        const char *reason = policy->setting ? why_setting_is_idle(compiler->code_options, policies, policy) : NULL;
        if (reason) warning("--policy %s has no effect: %s", policy->setting, reason);
    }
}
