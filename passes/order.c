// No one order of passes is best for every function: a second round pays where inlining has left much to fold,
// and hoisting out of a loop hurts where registers are short. So the order is a decision, taken for each function
// from counts of what it holds. Every pass takes compile time too, so a function that would gain little from the loop
// passes and a second round can be given a short list. The hand rule does that where there is no loop.
#include "passes/order.h"

#include "ir/clone.h"
#include "passes/passes.h"

enum { ORDER_TRIES = 3, LARGEST_TRIED = 50000 }; // the latter in instructions
static const char REMOVAL[] = "no-";

// X(name, meaning)
#define ORDER_FEATURES(X)                                                                                \
    X(for_size, "the level is -Os")                                                                      \
    X(instructions, "the instructions in the function")                                                  \
    X(blocks, "the function's blocks")                                                                   \
    X(critical_edges, "the edges from a block with several successors to one with several predecessors") \
    X(loops, "the function's loops")                                                                     \
    X(loop_depth, "the depth of the deepest loop")                                                       \
    X(largest_loop, "the instructions in the largest innermost loop")                                    \
    X(parameters, "the function's parameters")                                                           \
    X(slots, "the stack slots that are in use")                                                          \
    X(inlined, "the share of instructions that came from inlined calls")                                 \
    X(in_loops, "the share of instructions that are in loops")                                           \
    X(invariant, "the share of instructions that are in a loop and have only invariant operands")        \
    X(foldable, "the share of instructions that have only constant operands, or are phis of a constant") \
    X(phis, "the share of instructions that are phis")                                                   \
    X(loads, "the share of instructions that are loads")                                                 \
    X(stores, "the share of instructions that are stores")                                               \
    X(calls, "the share of instructions that are calls")                                                 \
    X(branches, "the share of instructions that are branches")                                           \
    X(switches, "the share of instructions that are switches or computed gotos")                         \
    X(floating, "the share of instructions that have a floating result")                                 \
    X(conversions, "the share of instructions that are conversions")                                     \
    X(loop_calls, "the share of instructions that are calls in loops")                                   \
    X(hottest_block, "for speed: how often the most frequent block runs in one call")                    \
    X(time_share, "for speed: the function's share of the estimated run time of its file")               \
    X(urgency, "for speed: time_share over the function's share of the file's code")                     \
    X(pressure, "at -Os: roughly, the most integer values live at once")                                 \
    X(call_pressure, "at -Os: the most values that are live across a call")                              \
    X(first_pin, "at -Os: the bytes that the pass `pin` could save")                                     \
    X(second_pin, "at -Os: the bytes that a second run of `pin` could save")                             \
    X(third_pin, "at -Os: the bytes that a third run of `pin` could save")                               \
    X(fifth_pin, "at -Os: the bytes that a fifth run of `pin` could save")

DEFINE_FEATURES(ORDER_FEATURES);

// ---- Features

static void count_inst(const Inst *inst, float share, Features *features) {
    const Loop *loop = inst->block->loop;
    uint32_t constants = 0, invariants = 0;
    for_each_arg(value, inst) {
        constants += value->op == OP_CONST;
        invariants += loop && is_invariant(loop, value);
    }
    if (inst->op == OP_PHI ? constants : constants && constants == inst->arg_count) features->foldable += share;
    if (invariants && invariants == inst->arg_count) features->invariant += share;
    if (inst->position.inlined_at) features->inlined += share;
    if (loop) features->in_loops += share;
    if (loop && inst->op == OP_CALL) features->loop_calls += share;
    if (ir_is_float(inst->type)) features->floating += share;
    if (op_info[inst->op].shape == SHAPE_CONVERT) features->conversions += share;
    switch (inst->op) {
    case OP_PHI: features->phis += share; break;
    case OP_LOAD: features->loads += share; break;
    case OP_STORE: features->stores += share; break;
    case OP_CALL: features->calls += share; break;
    case OP_BR: features->branches += share; break;
    case OP_SWITCH:
    case OP_INDIRECT: features->switches += share; break;
    default: break;
    }
}

static void describe_loop(const Loop *loop, Features *features) {
    if (!is_innermost(loop)) return;
    float size = 0;
    for_each_inst_in_loop(inst, loop) size++;
    features->largest_loop = MAX(features->largest_loop, size);
    features->loop_depth = MAX(features->loop_depth, (float)loop->depth);
}

// A value is taken to live from its definition to its last use in block order, or to the end of a loop that it enters.
static void describe_pressure(Function *fn, Features *features) {
    Arena arena = {0};
    uint32_t *last_use = arena_array(&arena, uint32_t, fn->id_count), place = 0;
    uint32_t *block_end = arena_array(&arena, uint32_t, fn->blocks.count);
    for_each_block(block, fn) {
        for_each_inst(inst, block) place++;
        block_end[block->id] = place;
    }
    uint32_t *deaths = arena_array(&arena, uint32_t, place + 1), live = 0;
    place = 0;
    for_each_block(block, fn) {
        uint32_t loop_end = block->loop ? block_end[vec_last(block->loop->blocks)->id] : 0;
        for_each_inst(inst, block) {
            place++;
            for_each_arg(value, inst) {
                if ((is_placeless(value) && value->op != OP_PARAM) || !ir_is_integer(value->type)) continue;
                bool enters_loop = block->loop && is_invariant(block->loop, value);
                if (inst->op != OP_PHI) last_use[value->id] = MAX(last_use[value->id], enters_loop ? loop_end : place);
            }
        }
    }
    for (uint32_t i = 0; i < fn->signature->parameter_count; i++)
        if (last_use[fn->params[i]->id]) live++, deaths[last_use[fn->params[i]->id]]++;
    place = 0;
    for_each_inst_in(inst, fn) {
        live -= deaths[++place];
        if (inst->op == OP_CALL) features->call_pressure = MAX(features->call_pressure, (float)live);
        if (last_use[inst->id] > place) live++, deaths[last_use[inst->id]]++;
        features->pressure = MAX(features->pressure, (float)live);
    }
    arena_release(&arena);
}

static void describe_pins(Function *fn, Features *features) {
    float savings[5];
    find_pin_savings(fn, savings, COUNT_OF(savings));
    features->first_pin = savings[0];
    features->second_pin = savings[1];
    features->third_pin = savings[2];
    features->fifth_pin = savings[4];
}

static void describe_heat(Function *fn, Features *features) {
    features->time_share = share_of_time(fn, expected_insts(fn));
    for_each_block(block, fn) features->hottest_block = MAX(features->hottest_block, block->frequency);
    features->urgency = features->time_share / share_of_code(fn, features->instructions);
}

static Features describe_function(Function *fn, bool for_size) {
    require_loops(fn);
    Features features = {.for_size = for_size,
                         .instructions = (float)count_insts(fn),
                         .blocks = (float)fn->blocks.count,
                         .loops = (float)fn->loops.count,
                         .parameters = (float)fn->signature->parameter_count};
    for_each(slot, fn->slots) features.slots += (*slot)->use_count > 0;
    for_each(loop, fn->loops) describe_loop(*loop, &features);
    float share = 1 / features.instructions;
    for_each_block(block, fn) {
        for_each(edge, block->succs) features.critical_edges += block->succs.count > 1 && edge->block->preds.count > 1;
        for_each_inst(inst, block) count_inst(inst, share, &features);
    }
    if (for_size) describe_pressure(fn, &features), describe_pins(fn, &features);
    if (!for_size) describe_heat(fn, &features);
    return features;
}

// ---- Orders as text

// Each for speed and for size.
static const struct {
    const char *name, *meanings[2];
} named_orders[] = {
    {"default", {"speed", "size"}},
    {"lean", {"speed,no-licm", "size,no-pin,no-ifconvert"}},
    {"bold",
     {"speed,no-divide,no-indvars,no-reassociate,no-pack,no-stores,no-sink,speed",
      "size,no-pin,no-pins,rotate,gvn,ranges,simplify,cfg,dce,pin,pin,pin,pin,pin,pin,pins"}},
    {"short",
     {"tailcall,tables,gvn,loads,arms,ranges,thread,rotate,licm,simplify,dse,ifconvert,divide,pack,stores,sink,dce,cfg",
      "size,no-loads,no-thread"}},
};

const Words deleted_passes = {(const char *const[]){"jam", "retype"}, 2};

static const char *meaning_of(const char *word, bool for_size) {
    for (uint32_t i = 0; i < COUNT_OF(named_orders); i++)
        if (!strcmp(word, named_orders[i].name)) return named_orders[i].meanings[for_size];
    return !strcmp(word, "speed") ? default_speed_passes : !strcmp(word, "size") ? default_size_passes : NULL;
}

static void add_words(Arena *arena, StringVec *passes, const char *list, bool for_size) {
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        const char *word = arena_string(arena, list, length);
        const char *name = strncmp(word, REMOVAL, strlen(REMOVAL)) ? word : word + strlen(REMOVAL);
        if (has_word(deleted_passes, name)) continue;
        if (meaning_of(word, for_size)) {
            add_words(arena, passes, meaning_of(word, for_size), for_size);
        } else if (name != word && !find_unknown_pass(name, arena)) {
            uint32_t kept = 0;
            for_each(pass, *passes)
                if (strcmp(*pass, name) != 0) passes->items[kept++] = *pass;
            passes->count = kept;
        } else {
            vec_push(arena, passes, word);
        }
    }
}

const char *spell_out_order(const char *order, bool for_size, Arena *arena) {
    StringVec passes = {0};
    ByteVec text = {0};
    add_words(arena, &passes, order, for_size);
    for_each(pass, passes) {
        if (pass != passes.items) vec_push(arena, &text, ',');
        bytes_append(arena, &text, *pass, strlen(*pass));
    }
    vec_push(arena, &text, '\0');
    return (const char *)text.items;
}

// Roughly: the function's instructions times the passes that will look at them.
static double order_work(const char *order, const float *features, Arena *arena) {
    Features function = named_features(features);
    return (double)function.instructions *
           count_passes(spell_out_order(order, function.for_size, arena), function.loops > 0);
}

static bool is_order(const char *text) {
    Arena arena = {0};
    const char *passes = spell_out_order(text, false, &arena);
    bool is_valid = !*passes || !find_unknown_pass(passes, &arena);
    arena_release(&arena);
    return is_valid;
}

static void follow_order(Function *fn, const char *order, const PipelineOptions *options) {
    Arena arena = {0};
    bool for_size = options->level == LEVEL_OS;
    const char *usual = for_size ? default_size_passes : default_speed_passes;
    const char *passes = strcmp(order, "default") ? spell_out_order(order, for_size, &arena) : usual;
    run_order(fn, passes, options);
    arena_release(&arena);
}

// ---- The decision

// These are what `hand` and `random` choose among, and where the search for a model's own orders starts.
static const char *const order_choices[] = {"default",           "lean", "bold", "default,no-ifconvert",
                                            "default,no-thread", "short"};
enum { DEFAULT_ORDER, SHORT_ORDER = COUNT_OF(order_choices) - 1 };

// Without loops or switches the long list gains next to nothing, so there is nothing to guess.
static bool is_settled(const float *features) {
    Features function = named_features(features);
    return !function.for_size && function.loops == 0 && function.switches == 0;
}

static Answer hand_rule(const float *features, ChoiceSet legal) {
    (void)legal;
    return (Answer){.choice = is_settled(features) ? SHORT_ORDER : DEFAULT_ORDER};
}

static const char *spell_out_answer(const char *order, const float *features, Arena *arena) {
    return spell_out_order(order, named_features(features).for_size, arena);
}

const DecisionKind order_decision = {
    .name = "order",
    .question = "Which passes should run on this function, and in which order?",
    .phase = PHASE_ORDER,
    .for_speed = LABEL_FUNCTIONS,
    .burden = BURDEN_PASSES,
    .price = 0.005, // doubling the passes adds a quarter of the compile time that doubling the code does
    .work = order_work,
    .choices = order_choices,
    .choice_count = COUNT_OF(order_choices),
    .features = feature_table,
    .feature_count = COUNT_OF(feature_table),
    .hand_rule = hand_rule,
    .is_settled = is_settled,
    .accepts = is_order,
    .spell_out = spell_out_answer};

typedef struct {
    const Function *fn;
    const PipelineOptions *options;
} OrderTrial;

static double try_order(const Answer *answer, void *context) {
    const OrderTrial *trial = context;
    Function *copy = clone_function(trial->fn);
    follow_order(copy, answer->text, trial->options);
    double cost = trial->options->measure(copy, trial->options->measure_context);
    function_free(copy);
    return cost;
}

// Each try costs as much as compiling the function. Bytes are counted exactly, so tries pay at -Os. Cycles are only
// estimated from guessed trip counts, and the order that wins by those is no faster by the clock.
static bool is_worth_trying(const Features *function, const PipelineOptions *options) {
    const float trivial = 4;
    return options->level == LEVEL_OS && options->measure && function->instructions > trivial &&
           function->instructions <= LARGEST_TRIED;
}

void run_chosen_order(Function *fn, const PipelineOptions *options) {
    PipelineOptions for_cold = *options;
    for_cold.level = LEVEL_OS;
    for_cold.measure = NULL;
    if (symbol_has(fn->symbol, SYMBOL_COLD) && options->level != LEVEL_OS) options = &for_cold;
    timer_enter(options->timer, "choose order");
    Features features = describe_function(fn, options->level == LEVEL_OS);
    report_step(EVENT_BEFORE_STEP, fn, "order", options);
    Trial trial = {is_worth_trying(&features, options) ? ORDER_TRIES : 1, try_order, &(OrderTrial){fn, options}};
    Site site = site_at(fn, fn->position);
    Answer answer =
        decide_by_trial(options->decider, &order_decision, &site, (const float *)&features, ALL_CHOICES, &trial);
    timer_leave(options->timer);
    follow_order(fn, answer.text, options);
}
