// The `inline` decision: this call or not? The hand rule has the shape of Cavazos and O'Boyle's ("Automatic Tuning
// of Inlining Heuristics", 2005): always below one size, never above another, a higher limit at hot calls,
// and limits on depth and on the caller's size.
#include "passes/module/inline.h"

enum { NO, YES };

// Past these no policy may inline, which keeps compile time and stack frames in bounds.
enum { LARGEST_CALLER = 20000, LARGEST_SHARED_CALLEE = 400 };
enum {
    LARGEST_RECURSIVE_CALLER = 250,
    SMALL_FRAME = 160,
    MOST_ADDED_FRAME = 1024,
    LARGEST_FORCED_CALLER = 50 * LARGEST_CALLER
};

#define INLINE_FEATURES(X)                                                                                        \
    X(for_size, "the level is -Os")                                                                               \
    X(callee_size, "the callee's estimated machine instructions")                                                 \
    X(callee_blocks, "the callee's blocks")                                                                       \
    X(callee_loops, "the callee's loops")                                                                         \
    X(callee_calls, "the calls in the callee")                                                                    \
    X(callee_floating, "the callee's floating operations")                                                        \
    X(callee_depth, "the longest chain of calls that are inlined in the callee already")                          \
    X(callee_time, "the callee's instructions, each weighted by how often it runs in a call")                     \
    X(is_hinted, "the callee is declared inline")                                                                 \
    X(is_cold, "the callee is declared cold, or does not return")                                                 \
    X(is_recursive, "the callee is the caller itself")                                                            \
    X(is_local, "the callee is dropped once nothing refers to it")                                                \
    X(references, "the references to the callee")                                                                 \
    X(call_cost, "the instructions that the call itself takes")                                                   \
    X(constant_arguments, "arguments that are constants or fixed addresses")                                      \
    X(slot_arguments, "arguments that are addresses of the caller's variables")                                   \
    X(savings, "the callee's instructions that this call's arguments would let fold")                             \
    X(frequency, "how often the call runs in one call of the caller")                                             \
    X(loop_depth, "how many loops the call is in")                                                                \
    X(caller_size, "the caller's estimated machine instructions")                                                 \
    X(caller_growth, "the instructions that inlining has added to the caller")                                    \
    X(caller_count, "how often the caller is expected to be called")                                              \
    X(caller_calls, "the calls in the caller")                                                                    \
    X(may_vanish, "the callee is local, and so far nothing has had to keep it")                                   \
    X(callee_frame, "the bytes of the callee's variables in memory")                                              \
    X(added_size, "the instructions that inlining would add, less this call's share of a callee that may vanish") \
    X(time_share, "the call's own share of the estimated run time of its file, in thousandths")                   \
    X(urgency, "time_share over the share of the file's code that inlining would add")                            \
    X(caller_frame, "the bytes of the caller's variables in memory")                                              \
    X(callee_bytes, "at -Os: the callee's estimated bytes of code")                                               \
    X(call_bytes, "at -Os: the call's estimated bytes of code")                                                   \
    X(is_tail_call, "the caller returns straight after the call")                                                 \
    X(is_tested, "the call's result is compared at once")                                                         \
    X(folded_bytes, "at -Os: the bytes of the callee that this call's arguments would fold away")                 \
    X(growth, "at -Os: the bytes that would be left, less those of the call")                                     \
    X(net_growth, "at -Os: growth in bytes, less this call's share of a callee that may vanish")                  \
    X(left_calls, "at -Os: the calls that would be left")                                                         \
    X(left_branches, "at -Os: the branches that would be left")                                                   \
    X(left_accesses, "at -Os: the loads and stores that would be left")                                           \
    X(slot_accesses, "at -Os: the loads and stores that would go to the caller's variables")                      \
    X(resolved_calls, "at -Os: the calls through pointers that would become direct")                              \
    X(constant_results, "at -Os: the ways to return a constant")                                                  \
    X(is_part, "the callee as described here is only the quick part of a function")                               \
    X(part_size, "the size of the callee's quick part, which is offered if the whole is refused; or its own")     \
    X(long_calls, "the callee's calls that its quick part leaves out")                                            \
    X(in_cold_caller, "the caller is declared cold, or is hardly ever called")                                    \
    X(is_measured, "the frequencies come from a profile")                                                         \
    X(is_bold, "the level is -O3")                                                                                \
    X(inner_loop_size, "at -O3: the size of the innermost loop that the call is in, if it holds no other; else 0")

DEFINE_FEATURES(INLINE_FEATURES);

enum { CALLEE_LIMIT, ALWAYS_LIMIT, DEPTH_LIMIT, CALLER_LIMIT, HOT_LIMIT, LIMIT_COUNT };

// The usual numbers for speed are what `minicc tune inline` found; docs/search.md has the command. For size, only
// `always` and `caller` play a part.
static const RuleNumber rule_numbers[LIMIT_COUNT] = {
    [CALLEE_LIMIT] = {"callee", "the most growth that an ordinary call may bring", {47, 47}, 1, 100},
    [ALWAYS_LIMIT] = {"always", "growth up to this is always taken", {19, 1}, 0, 20},
    [DEPTH_LIMIT] = {"depth",
                     "the longest chain of inlined calls that may bring more",
                     {DEEPEST_CHAIN, DEEPEST_CHAIN},
                     1,
                     DEEPEST_CHAIN},
    [CALLER_LIMIT] = {"caller", "a caller past this size takes much less", {763, 4000}, 1, 8000},
    [HOT_LIMIT] = {"hot", "in place of `callee`, for a call in a loop", {71, 71}, 1, LARGEST_SHARED_CALLEE},
};

// The shorter the callee's usual path, the larger the share of its time that the call takes.
static float growth_limit(const Features *site, const uint32_t *limits) {
    const float hinted_factor = 3.75F, quick_factor = 3, quick = 32, usual = 0.2F;
    if (site->is_cold || site->frequency < COLD_RUNS_PER_CALL || site->callee_depth >= (float)limits[DEPTH_LIMIT])
        return 0;
    float limit = (float)limits[site->loop_depth > 0 && site->frequency >= 1 ? HOT_LIMIT : CALLEE_LIMIT];
    if (site->is_hinted)
        limit *= hinted_factor;
    else if (site->callee_time <= quick && site->frequency >= usual)
        limit *= quick_factor;
    return site->caller_growth > (float)limits[CALLER_LIMIT] ? limit / 4 : limit;
}

static float growth_of(const Features *site) { return site->callee_size - site->call_cost - site->savings; }

// The last copy of a local function replaces the original, so it costs nothing.
static bool is_last_copy(const Features *site) { return site->is_local && site->references <= 1; }

// Such a one is less work to compile in any caller than as a function of its own.
static bool is_tiny_last_copy(const Features *site) {
    return is_last_copy(site) && site->callee_size <= 3 * site->call_cost;
}

// What inlining this call does toward removing the callee and its return.
static float share_of_callee(const Features *site) { return (site->callee_size + 2) / site->references; }

static bool saves_space(const Features *site, const uint32_t *limits) {
    if (is_tiny_last_copy(site)) return true;
    if (is_last_copy(site)) return site->caller_size + site->callee_size < (float)limits[CALLER_LIMIT];
    float growth = growth_of(site) - site->may_vanish * share_of_callee(site);
    return !site->is_recursive && growth <= (float)limits[ALWAYS_LIMIT];
}

// With true counts the call can be priced: the share of the time that it would save against that of the added code.
static bool pays_by_profile(const Features *site, const uint32_t *limits) {
    const float price_of_bytes = 0.03F, entry_and_exit = 4, most_savings = 20;
    float gain = site->call_cost + entry_and_exit + MIN(site->savings, most_savings);
    float price = site->caller_growth > (float)limits[CALLER_LIMIT] ? 4 * price_of_bytes : price_of_bytes;
    bool part_will_do = site->part_size < site->callee_size / 2;
    return site->urgency * gain / site->call_cost >= price * (part_will_do ? 10.0F : 1.0F);
}

// What -O3 does for the vectorizer, whose gain no label of this decision sees. A call keeps its loop from being
// vectorized at all; and a callee's loops do much better when they know their lengths, and which arrays they work on.
static bool serves_vectors(const Features *site) {
    const float largest_callee = 150, largest_loop = 300, largest_growth = 2000, usual = 0.2F;
    if (!site->is_bold || site->is_part || site->is_recursive || site->is_cold || site->in_cold_caller ||
        site->callee_size > largest_callee || site->caller_growth > largest_growth || site->frequency < usual)
        return false;
    if (site->callee_loops > 0) return site->callee_calls == 0 && site->constant_arguments + site->slot_arguments > 0;
    return site->inner_loop_size > 0 && site->inner_loop_size <= largest_loop &&
           (site->callee_floating > 0 || site->callee_calls == 0);
}

// On a long way with several calls, one more hardly shows. Copying those calls would cost most of the callee's bytes.
static bool is_better_in_part(const Features *site) {
    return site->long_calls >= 2 && !is_last_copy(site) && !site->is_recursive && !site->is_measured;
}

static bool saves_time(const Features *site, const uint32_t *limits) {
    if (serves_vectors(site) || (is_tiny_last_copy(site) && !site->is_recursive)) return true;
    if (is_better_in_part(site)) return false;
    // The least frequency and the largest sizes for a recursive call; the largest callee to bring to a cold one.
    const float recurring = 0.1F, recursive_callee = 45, recursive_caller = 120, cold_callee = 40;
    if (site->is_recursive)
        return site->frequency >= recurring && !site->in_cold_caller &&
               (!site->is_measured || pays_by_profile(site, limits)) && site->callee_size <= recursive_callee &&
               site->caller_size <= recursive_caller;
    if (is_last_copy(site)) {
        bool would_burden = site->frequency < COLD_RUNS_PER_CALL && site->callee_size > cold_callee;
        return !would_burden && site->caller_size + site->callee_size < (float)limits[CALLER_LIMIT];
    }
    if (site->is_measured || site->in_cold_caller)
        return site->added_size <= 1 || (!site->in_cold_caller && pays_by_profile(site, limits));
    float growth = growth_of(site) - site->is_local * share_of_callee(site);
    return growth <= (float)limits[ALWAYS_LIMIT] || growth <= growth_limit(site, limits);
}

static Answer tuned_rule(const float *values, const uint32_t *numbers) {
    enum { BOLD_FACTOR = 2 }; // -O3 does not count the bytes
    const Features site = named_features(values);
    uint32_t limits[LIMIT_COUNT];
    for (uint32_t i = 0; i < LIMIT_COUNT; i++)
        limits[i] = numbers[i] * (site.is_bold && i != DEPTH_LIMIT ? BOLD_FACTOR : 1);
    return (Answer){.choice = site.for_size ? saves_space(&site, limits) : saves_time(&site, limits)};
}

static Answer hand_rule(const float *values, ChoiceSet legal) {
    (void)legal;
    uint32_t limits[LIMIT_COUNT];
    bool for_size = named_features(values).for_size;
    for (uint32_t i = 0; i < LIMIT_COUNT; i++) limits[i] = rule_numbers[i].usual[for_size];
    return tuned_rule(values, limits);
}

static bool is_settled(const float *features) {
    Features site = named_features(features);
    return !site.for_size && (site.is_measured || site.in_cold_caller || site.is_bold || is_better_in_part(&site));
}

static float vanishing_share(const float *features) {
    Features site = named_features(features);
    return site.may_vanish / site.references;
}

static const char *const choices[] = {[NO] = "no", [YES] = "yes"};

const DecisionKind inline_decision = {
    .name = "inline",
    .question = "Should this call be replaced by the callee's body?",
    .phase = PHASE_INLINE,
    .price = 0.06,
    .share_of_callee = vanishing_share,
    .choices = choices,
    .choice_count = COUNT_OF(choices),
    .features = feature_table,
    .feature_count = COUNT_OF(feature_table),
    .hand_rule = hand_rule,
    .is_settled = is_settled,
    .numbers = rule_numbers,
    .number_count = LIMIT_COUNT,
    .tuned_rule = tuned_rule,
};

// ---- The question

// Each function named `why_...` returns a reason against inlining, or null if it has none.
static const char *why_impossible(const Caller *caller, const Inst *call, Function *callee) {
    const Symbol *symbol = callee->symbol;
    // A variadic callee that can be inlined has no va_start, and so ignores or passes on its further arguments.
    Signature passed = *call->signature;
    if (callee->signature->is_variadic && symbol_has(symbol, SYMBOL_ALWAYS_INLINE))
        passed.parameter_count = MIN(passed.parameter_count, callee->signature->parameter_count);
    if (symbol_has(symbol, SYMBOL_NO_INLINE)) return "the callee is declared noinline";
    if (!signatures_match(&passed, callee->signature))
        return "the callee is variadic, or the call's types differ from those of its definition";
    if (!target_has(target_of(caller->fn), symbol->features))
        return "the callee may use instructions that the caller's target lacks";
    if (!symbol_has(symbol, SYMBOL_INLINE_ONLY | SYMBOL_ALWAYS_INLINE) && !is_final_definition(callee->module, symbol))
        return "the callee is weak or naked, or under -fPIC another library may replace it";
    if (summary_of(caller, callee)->can_be_inlined) return NULL;
    return "the callee uses va_start, setjmp or the address of a label";
}

// Only for size: at -O2 a preview of every call would take 4% of the compile time, and the model is no better with it.
static void describe_outcome(Features *site, const Inst *call, const Function *callee, FunctionSummary *summary) {
    if (!summary->bytes)
        for_each_inst_in(inst, callee) summary->bytes += inst_bytes(inst);
    Preview preview = preview_call(call, callee);
    site->callee_bytes = (float)summary->bytes;
    site->call_bytes = (float)inst_bytes(call);
    // A function that makes calls saves some registers, and any function returns.
    float own_bytes = site->callee_bytes + (site->callee_calls > 0 ? 8 : 1);
    site->folded_bytes = site->callee_bytes - (float)preview.bytes;
    site->growth = (float)preview.bytes - site->call_bytes;
    site->net_growth = site->growth - own_bytes * site->may_vanish / site->references;
    site->left_calls = (float)preview.calls;
    site->left_branches = (float)preview.branches;
    site->left_accesses = (float)preview.accesses;
    site->slot_accesses = (float)preview.slot_accesses;
    site->resolved_calls = (float)preview.resolved_calls;
    site->constant_results = (float)preview.constant_results;
}

static Features describe_site(const Caller *caller, const Inst *call, Function *callee, bool is_part) {
    const FunctionSummary *summary = summary_of(caller, callee);
    const Symbol *symbol = callee->symbol;
    References references = caller->inlining->references[symbol->id];
    bool is_local = is_removable(symbol) && is_defined(symbol) && symbol != caller->fn->symbol && !is_part;
    Features site = {
        .is_part = is_part,
        .part_size = (float)summary->size,
        .in_cold_caller = is_rarely_called(caller->fn),
        .callee_size = (float)summary->size,
        .callee_blocks = (float)callee->blocks.count,
        .callee_loops = (float)callee->loops.count,
        .callee_calls = (float)summary->calls,
        .callee_floating = (float)summary->floating,
        .callee_time = summary->time,
        .callee_depth = (float)summary->depth,
        .is_hinted = symbol_has(symbol, SYMBOL_INLINE_HINT),
        .is_cold = symbol_has(symbol, SYMBOL_COLD | SYMBOL_NO_RETURN),
        .is_recursive = symbol == caller->fn->symbol,
        .is_local = is_local,
        .references = (float)MAX(references.count, 1),
        .call_cost = (float)inst_cost(call),
        .frequency = call->block->frequency,
        .loop_depth = (float)loop_depth(call->block),
        .caller_size = (float)caller->size,
        .caller_growth = (float)(caller->size - caller->original_size),
        .caller_count = (float)caller->fn->entry_count,
        .caller_calls = (float)caller->calls,
        .may_vanish = is_local && (!references.is_kept || references.count <= 1),
        .callee_frame = (float)frame_bytes_of(callee),
        .caller_frame = (float)caller->frame_bytes,
        .time_share = 1000 * share_of_time(caller->fn, call->block->frequency * (float)inst_cost(call)),
        .is_tail_call = call->next->op == OP_RET || (call->next->op == OP_JUMP && only_returns(succ(call->block, 0))),
        .is_tested = (is_compare(call->next->op) || call->next->op == OP_BR) && arg(call->next, 0) == call,
    };
    for (uint32_t i = 0; i + 1 < call->arg_count; i++) {
        Op op = arg(call, i + 1)->op;
        site.constant_arguments += (float)(op == OP_CONST || op == OP_GLOBAL);
        site.slot_arguments += (float)(op == OP_SLOT);
        site.savings += (float)(op == OP_SLOT                       ? summary->if_slot[i]
                                : op == OP_CONST || op == OP_GLOBAL ? summary->if_constant[i]
                                                                    : 0);
    }
    site.savings = MIN(site.savings, 0.8F * site.callee_size);
    site.added_size = site.callee_size * (1 - site.may_vanish / site.references) - site.call_cost - site.savings;
    site.urgency = site.time_share / 1000 / share_of_code(caller->fn, MAX(site.added_size, 1));
    return site;
}

// The caller pays for the callee's frame on all its paths, during all its other calls, and if it is recursive at every
// level. So a callee may add only a small frame, or about as much as the caller has. Inlined calls share their memory.
// That of an alloca would last until the caller returned.
static const char *why_past_limits(const Caller *caller, const Features *site, Function *callee) {
    const FunctionSummary *summary = summary_of(caller, callee);
    bool frame_fits = summary->peak_frame <= MAX(SMALL_FRAME - MIN(caller->own_frame, SMALL_FRAME / 2),
                                                 MIN(caller->own_frame, MOST_ADDED_FRAME));
    // A function that is inlined into itself has its variables and its spills several times over.
    if (site->is_recursive)
        frame_fits = summary->peak_frame <= SMALL_FRAME / 2 && caller->size + summary->size <= LARGEST_RECURSIVE_CALLER;
    if (summary->uses_alloca) return "the callee uses alloca or an array of variable length";
    if (!frame_fits && site->is_recursive) return "the function is too large to be inlined into itself";
    if (!frame_fits) return "the callee's variables would add too much to the caller's stack frame";
    if (summary->deepest >= DEEPEST_CHAIN) return "too long a chain of calls is inlined in the callee already";
    if (!is_last_copy(site) && summary->size > LARGEST_SHARED_CALLEE)
        return "the callee is too large to copy, and is needed elsewhere too";
    bool has_room = caller->size + summary->size <= LARGEST_CALLER || site->callee_size <= site->call_cost ||
                    is_tiny_last_copy(site);
    return has_room ? NULL : "the caller would grow too large";
}

static bool add_callee(Caller *caller, Function *callee) {
    caller->size += summary_of(caller, callee)->size;
    caller->calls += summary_of(caller, callee)->calls - 1;
    caller->frame_bytes += frame_bytes_of(callee);
    return true;
}

// If always_inline f1 calls f2, which calls f3 and so on, each would get a copy of all that come after it, which is
// quadratic. So once the chain is deep, the call stays until the ordinary function that calls f1 has its turn.
bool must_inline(Caller *caller, const Inst *call, Function *callee) {
    const Symbol *self = caller->fn->symbol;
    if (!symbol_has(callee->symbol, SYMBOL_ALWAYS_INLINE) || callee->symbol == self ||
        why_impossible(caller, call, callee))
        return false;
    bool waits = symbol_has(self, SYMBOL_ALWAYS_INLINE) && summary_of(caller, callee)->deepest >= DEEPEST_CHAIN;
    return !waits && caller->size <= LARGEST_FORCED_CALLER && add_callee(caller, callee);
}

// What the attributes, and gcc's -fno-inline and its like, take away from the decision.
static const char *why_forbidden(const Caller *caller, const Function *callee, const PipelineOptions *options) {
    const Symbol *symbol = callee->symbol;
    if ((options->level == LEVEL_O0 && !options->passes) || options->no_inlining)
        return "-O0 or -fno-inline has turned inlining off";
    if (caller->returns_twice) return "the caller uses setjmp";
    if ((symbol->flags | caller->fn->symbol->flags) & SYMBOL_UNOPTIMIZED)
        return "the caller or the callee is declared not to be optimized";
    if (symbol->call_error || symbol->call_warning) return "the callee has the attribute error or warning";
    // Its canary would be lost, or one would be added where there must be none.
    if ((symbol->flags ^ caller->fn->symbol->flags) & SYMBOL_UNGUARDED ||
        symbol->flags & ~caller->fn->symbol->flags & SYMBOL_GUARDED)
        return "the caller and the callee differ in their stack protection";
    if (symbol_has(symbol, SYMBOL_INLINE_HINT)) return NULL;
    bool is_called_once = is_removable(symbol) && caller->inlining->references[symbol->id].count <= 1;
    if (is_called_once) return options->keeps_single_calls ? "-fno-inline-functions-called-once is given" : NULL;
    return options->inlines_only_hinted ? "the options allow only callees that are declared inline" : NULL;
}

// Says whether there is a reason, and tells the observer of it.
static bool is_refused(const Caller *caller, const Inst *call, const char *reason, const PipelineOptions *options) {
    if (reason && !is_trial(caller->fn))
        notify(options->observer, EVENT_REFUSAL, .function = caller->fn, .refusal = &(Refusal){call, reason});
    return reason;
}

// A loop of many blocks counts as none, which keeps this quick.
static uint32_t inner_loop_size(const Loop *loop) {
    enum { MOST_BLOCKS = 32, MOST_COUNTED = 1000 };
    uint32_t size = 0;
    if (!loop || !is_innermost(loop) || loop->blocks.count > MOST_BLOCKS) return 0;
    for_each_pointer(block, loop->blocks)
        for (const Inst *inst = block->first; inst && size < MOST_COUNTED; inst = inst->next)
            size += MAX(inst_cost(inst), 1);
    return size;
}

static bool inlines_for_size(const PipelineOptions *options) {
    return options->level == LEVEL_OS || options->level == LEVEL_O1;
}

// Asks about the callee's whole body, or about its quick part.
static bool should_inline(Caller *caller, const Inst *call, Function *body, Function *part,
                          const PipelineOptions *options) {
    FeatureVector features = {describe_site(caller, call, body, body == part)};
    features.named.for_size = inlines_for_size(options);
    features.named.is_measured = has_true_counts(options);
    features.named.is_bold = options->level == LEVEL_O3;
    if (features.named.is_bold) features.named.inner_loop_size = (float)inner_loop_size(call->block->loop);
    if (part && body != part) {
        features.named.part_size = (float)summary_of(caller, part)->size;
        features.named.long_calls = features.named.callee_calls - (float)(summary_of(caller, part)->calls - 1);
    }
    if (is_refused(caller, call, why_past_limits(caller, &features.named, body), options)) return false;
    if (options->level == LEVEL_OS) describe_outcome(&features.named, call, body, summary_of(caller, body));
    Site site = site_at(caller->fn, call->position);
    site.subject = body->symbol->name;
    if (body == part) site.subject = intern_string(arena_format(&part->arena, "%s.part", site.subject->text));
    Decider *decider = options->level == LEVEL_O1 ? NULL : options->decider;
    return decide(decider, &inline_decision, &site, features.values, ALL_CHOICES).choice == YES &&
           add_callee(caller, body);
}

Function *choose_body(Caller *caller, const Inst *call, Function *callee, const PassContext *context) {
    const PipelineOptions *options = context->options;
    bool is_forced = symbol_has(callee->symbol, SYMBOL_ALWAYS_INLINE);
    if (!is_forced && is_refused(caller, call, why_forbidden(caller, callee, options), options)) return NULL;
    if (is_refused(caller, call, why_impossible(caller, call, callee), options)) return NULL;
    if (is_forced) return must_inline(caller, call, callee) ? callee : NULL;
    bool wants_part = !inlines_for_size(options) && !is_rarely_called(caller->fn) && !options->inlines_whole_bodies;
    Function *part = wants_part ? quick_part_of(caller, callee) : NULL;
    if (should_inline(caller, call, callee, part, options)) return callee;
    return part && should_inline(caller, call, part, part, options) ? part : NULL;
}
