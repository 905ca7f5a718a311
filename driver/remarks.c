// A decision in words, placed like a diagnostic so that an editor can jump to it:
//
//     sort.c:42:9: remark: in 'main': inline 'swap' = yes, by model; hand rule: no [inline:sort.c:main:42:9]
//         because frequency=9.5 (+1.2), savings=4 (+0.61); despite callee_size=31 (-0.9)
//
// The brackets hold what --decide needs to overrule it.
#include "driver/watch.h"
#include "ml/reasons.h"

enum { MOST_REASONS = 3, MOST_OBJECTIONS = 2 };

static void print_answer(const DecisionKind *kind, Answer answer, FILE *out) {
    fputs(answer.text, out);
    if (kind->uses_probability) fprintf(out, " (%.0f%%)", 100 * (double)chance_of(answer));
}

// Returns whether there was any.
static bool print_effects(const Reasoning *reasoning, bool are_in_favour, const char *opening, FILE *out) {
    uint32_t count = 0;
    for_each(reason, reasoning->reasons)
        if ((reason->effect > 0) == are_in_favour && count < (are_in_favour ? MOST_REASONS : MOST_OBJECTIONS))
            fprintf(out, "%s%s=%.4g (%+.2g)", count++ ? ", " : opening, reason->input, (double)reason->value,
                    (double)reason->effect);
    return count;
}

static void print_reasons(const Verdict *verdict, const char *hand_choice, FILE *out) {
    Arena scratch = {0};
    const Model *model = verdict->binding->model;
    float inputs[MAX_INPUTS];
    model_inputs(verdict->binding, verdict->question.features, verdict->question.legal, inputs);
    const InputRange *missed = find_missed_range(model, inputs);
    if (missed) {
        fprintf(out, "    the model is not asked: %s=%.4g, and its data go from %.4g to %.4g\n",
                model->inputs.items[missed->input], (double)inputs[missed->input], (double)missed->low,
                (double)missed->high);
        return;
    }
    Reasoning reasoning = reason_about(verdict->binding, verdict->question.features, verdict->question.legal, &scratch);
    const char *favourite = model->choices.items[reasoning.favourite];
    fputs("   ", out);
    if (strcmp(favourite, verdict->answer.text) != 0) fprintf(out, " the model prefers %s", favourite);
    for_each(test, reasoning.path) fprintf(out, "%s%s", test == reasoning.path.items ? " because " : " and ", *test);
    if (!reasoning.path.count) {
        if (!print_effects(&reasoning, true, " because ", out)) fputs(" by default", out);
        print_effects(&reasoning, false, "; despite ", out);
    }
    if (model->margin != 0 && strcmp(favourite, hand_choice) == 0)
        fprintf(out, "; the hand rule's choice starts %.2g ahead", (double)model->margin);
    fputc('\n', out);
    arena_release(&scratch);
}

void print_remark(const Verdict *verdict, const Module *module, FILE *out) {
    const Question *question = &verdict->question;
    const Site *site = question->site;
    Answer hand = hand_answer(question->kind, question->features, question->legal);
    fprintf(out, "%s:%u:%u: remark: in '%s': %s", module->files.items[site->position.file]->text, site->position.line,
            site->position.column, site->function->text, question->kind->name);
    if (site->subject) fprintf(out, " '%s'", site->subject->text);
    fputs(" = ", out);
    print_answer(question->kind, verdict->answer, out);
    fprintf(out, ", by %s; hand rule: ", verdict->policy);
    print_answer(question->kind, hand, out);
    fprintf(out, " [%s:%s]\n", question->kind->name, verdict->site);
    if (verdict->binding && legal_for_model(verdict->binding, question->legal)) print_reasons(verdict, hand.text, out);
}
