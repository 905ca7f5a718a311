// The director is the decider's observer. It tells sites apart as the log does, by place and by the count of earlier
// questions from there, but with hashes in place of text, because a search asks millions of questions.
#include "workbench/search/plan.h"

#include "passes/pipeline.h"

static uint64_t as_key(uint64_t hash) { return hash >> 1; }

uint64_t unit_key(const char *unit) { return as_key(mix_text(0, unit)); }
uint64_t function_key(const char *unit, const Name *function) {
    return as_key(mix_text(unit_key(unit), function->text));
}

uint64_t place_key(const DecisionKind *kind, const Site *site) {
    uint64_t hash = mix_text(function_key(site->unit, site->function), kind->name);
    for (Position at = site->position;; at = site->inlined_calls[at.inlined_at]) {
        hash = hash_mix(hash, pair_key(at.line, at.column));
        if (!at.inlined_at) return as_key(hash);
    }
}

// ---- Plans

Plan *new_layer(const Plan *base, Arena *arena) {
    Plan *plan = arena_new(arena, Plan);
    plan->base = base;
    return plan;
}

void add_ruling(Plan *plan, Ruling ruling, Arena *arena) {
    vec_push(arena, &plan->rulings, ruling);
    map_put(arena, &plan->index, ruling.site, plan->rulings.count);
    if (ruling.kind == &order_decision) return;
    bool is_early = ruling.kind->uses_probability || ruling.kind == &inline_decision;
    uint64_t *digest = map_place(arena, &plan->digests, is_early ? ruling.unit : ruling.function);
    *digest = hash_mix(hash_mix(hash_mix(*digest, ruling.site), ruling.answer.choice),
                       hash_bytes(&ruling.answer.probability, sizeof(float)));
}

Ruling order_ruling(uint64_t function, const char *passes) {
    return (Ruling){&order_decision, function, function, .answer.text = passes};
}

const Ruling *find_ruling(const Plan *plan, uint64_t site) {
    for (; plan; plan = plan->base) {
        uint64_t index = map_get(&plan->index, site);
        if (index) return &plan->rulings.items[index - 1];
    }
    return NULL;
}

uint64_t plan_digest(const Plan *plan, uint64_t function_or_unit) {
    uint64_t digest = 0;
    for (; plan; plan = plan->base) {
        uint64_t layer = map_get(&plan->digests, function_or_unit);
        if (layer) digest = hash_mix(digest, layer);
    }
    return digest;
}

// ---- Following one

static Ruling identify(Director *director, const Question *question, Answer answer) {
    const Site *site = question->site;
    uint64_t function = function_key(site->unit, site->function), place = place_key(question->kind, site);
    if (question->kind == &order_decision) return order_ruling(function, answer.text);
    uint64_t visit = ++*map_place(&director->visit_arena, &director->visits, place);
    return (Ruling){question->kind, as_key(hash_mix(place, visit)), function, unit_key(site->unit), answer};
}

static const char *note_order(Director *director, const Question *question, Ruling ruling) {
    const Name *passes =
        intern_string(question->kind->spell_out(ruling.answer.text, question->features, &director->visit_arena));
    map_put(director->arena, &director->orders, ruling.function, (uintptr_t)passes);
    return passes->text;
}

static void follow_plan(const Question *question, Answer *answer, void *context) {
    Director *director = context;
    const DecisionKind *kind = question->kind;
    Ruling ruling = identify(director, question, *answer);
    if (director->listener.foresee) director->listener.foresee(question, ruling, director->listener.context);
    const Ruling *planned = find_ruling(director->plan, ruling.site);
    if (planned && question->legal >> planned->answer.choice & 1)
        ruling.answer = planned->answer;
    else if (kind == director->plan->tuned_kind)
        ruling.answer = kind->tuned_rule(question->features, director->plan->numbers);
    if (kind == &order_decision) ruling.answer.text = note_order(director, question, ruling);
    bool is_overruled = ruling.answer.choice != answer->choice ||
                        (kind->uses_probability && ruling.answer.probability != answer->probability);
    if (director->listener.hear) director->listener.hear(question, ruling, is_overruled, director->listener.context);
    *answer = ruling.answer;
    if (kind == &order_decision && director->skips_orders) answer->text = "";
}

void direct(Director *director, Decider *decider, const Plan *plan) {
    arena_release(&director->visit_arena);
    director->visits = (Map){0};
    director->plan = plan;
    decider_overrule(decider, (Overrule){follow_plan, director});
}

const char *order_of(const Director *director, uint64_t function) {
    const Name *passes = (const Name *)(uintptr_t)map_get(&director->orders, function);
    return passes ? passes->text : "";
}
