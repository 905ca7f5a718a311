// The `schedule` decision: of two ready instructions, which goes first? Its labels come from scheduling small
// regions exhaustively. (Moss and others, "Learning to Schedule Straight-Line Code", 1997.)
#include "backend/emit/emit.h"
#include "backend/schedule/schedule.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST, SECOND };

// Each of the first group compares the two instructions, and is 0 if they are alike.
#define WHICH " (1: the first, -1: the second)"
#define SCHEDULE_FEATURES(X)                                                                               \
    X(source_order, "which comes later in the source" WHICH)                                               \
    X(critical_path, "which has more cycles from its start to the end of the region" WHICH)                \
    X(issue_cycle, "which must wait longer before it can issue" WHICH)                                     \
    X(pairs_up, "which can issue beside the previous instruction" WHICH)                                   \
    X(pressure_change, "which brings more values to life, less those that it ends" WHICH)                  \
    X(forces_copy, "which overwrites a value that another instruction has yet to read" WHICH)              \
    X(latency, "which takes more cycles until its result is ready" WHICH)                                  \
    X(dependents, "which has more instructions that must follow it" WHICH)                                 \
    X(loads, "which reads memory" WHICH)                                                                   \
    X(stores, "which writes memory" WHICH)                                                                 \
    X(uses_previous, "which reads the result of the previous instruction" WHICH)                           \
    X(payback, "which grows the pressure more for each instruction, on its best way to a dependent" WHICH) \
    X(parity, "for both: the instructions issued so far in this cycle")                                    \
    X(pressure, "for both: the values that are live")

DEFINE_FEATURES(SCHEDULE_FEATURES);

// The core hides latency better than we can, but it cannot undo a spill. So lower pressure comes first, and then the
// longer critical path.
static Answer hand_rule(const float *values, ChoiceSet legal) {
    (void)legal;
    Features pair = named_features(values);
    float worse = pair.pressure_change != 0 ? pair.pressure_change
                  : pair.critical_path != 0 ? -pair.critical_path
                                            : pair.source_order;
    return (Answer){.choice = worse > 0 ? SECOND : FIRST, .probability = worse > 0 ? 0 : 1};
}

static const char *const choices[] = {[FIRST] = "first", [SECOND] = "second"};

const DecisionKind schedule_decision = {
    .name = "schedule",
    .question = "Which of two ready instructions should go first?",
    .phase = PHASE_BACKEND,
    .for_speed = LABEL_REPORTED,
    .for_size = LABEL_REPORTED,
    .choices = choices,
    .choice_count = COUNT_OF(choices),
    .features = feature_table,
    .feature_count = COUNT_OF(feature_table),
    .hand_rule = hand_rule,
};

// A load raises the pressure, but may let the next instruction end two values. Like Smith's rule for jobs, this takes
// the instructions up to a dependent together, and divides their effect by their number.
static float payback(const Region *region, const Machine *machine, uint32_t index) {
    float least = (float)pressure_change(region, machine, index);
    for_each_bit(dependent, region->nodes[index].before) {
        NodeSet way = (region->nodes[dependent].ancestors | 1U << dependent) & ~machine->done;
        Machine later = {.done = machine->done};
        int32_t change = 0;
        for_each_bit(node, way) {
            change += pressure_change(region, &later, node);
            later.done |= 1U << node;
        }
        least = MIN(least, (float)change / (float)__builtin_popcount(way));
    }
    return least;
}

static FeatureVector describe_node(const Region *region, const Machine *machine, uint32_t index) {
    const ScheduleNode *node = &region->nodes[index];
    uint32_t cycle = issue_cycle(region, machine, index);
    return (FeatureVector){{
        .source_order = (float)index,
        .critical_path = (float)node->critical_path,
        .issue_cycle = (float)cycle,
        .pairs_up = (float)(cycle == machine->cycle),
        .pressure_change = (float)pressure_change(region, machine, index),
        .forces_copy = forces_copy(region, machine, index),
        .latency = node->latency,
        .dependents = (float)__builtin_popcount(node->before),
        .loads = node->loads,
        .stores = node->stores,
        .uses_previous = (float)((node->producers & machine->last) != 0),
        .payback = payback(region, machine, index),
    }};
}

static FeatureVector describe_pair(const Region *region, const Machine *machine, uint32_t first, uint32_t second) {
    FeatureVector pair = describe_node(region, machine, first), other = describe_node(region, machine, second);
    for (uint32_t i = 0; i < COUNT_OF(pair.values); i++)
        pair.values[i] = (float)(THREE_WAY(pair.values[i], other.values[i]));
    pair.named.parity = (float)machine->issued;
    pair.named.pressure = (float)(machine->pressure + (int32_t)region->pressure);
    return pair;
}

// For people who read about the decision.
static const Name *name_pair(const MFunction *mf, const MInst *first, const MInst *second) {
    char *text = NULL;
    size_t size = 0;
    Printer printer = {.object = mf->object, .out = open_memstream(&text, &size)};
    print_inst(&printer, first);
    fputs(" | ", printer.out);
    print_inst(&printer, second);
    fclose(printer.out);
    const Name *name = intern_string(text);
    free(text);
    return name;
}

uint32_t preferred_node(const MFunction *mf, const Region *region, const Machine *machine, uint32_t first,
                        uint32_t second) {
    FeatureVector pair = describe_pair(region, machine, first, second);
    Site site = machine_site(mf, region->nodes[second].insts->position);
    if (is_wanted(mf->options->observer, EVENT_DECISION))
        site.subject = name_pair(mf, region->nodes[first].insts, region->nodes[second].insts);
    Answer answer = decide(mf->options->decider, &schedule_decision, &site, pair.values, ALL_CHOICES);
    return answer.choice == FIRST ? first : second;
}

// Follows one best schedule, and at each step compares every two ready nodes.
void report_pairs(const MFunction *mf, const Region *region, void *context) {
    (void)context;
    const float rounding = 1e-4F;
    Machine machine = {0};
    for (NodeSet ready; (ready = ready_nodes(region, &machine));) {
        float costs[LARGEST_REGION];
        uint32_t best = (uint32_t)__builtin_ctz(ready);
        for_each_bit(node, ready) {
            Machine next = machine;
            issue(region, &next, node);
            costs[node] = best_completion(region, &next, INFINITY);
            if (costs[node] < costs[best] - rounding) best = node;
        }
        for_each_bit(first, ready) {
            for_each_bit(second, ready) {
                if (fabsf(costs[first] - costs[second]) <= rounding) continue;
                FeatureVector pair = describe_pair(region, &machine, first, second);
                Site site = machine_site(mf, region->nodes[second].insts->position);
                KnownCosts known = {&schedule_decision, &site, &(CostRow){pair.values, {costs[first], costs[second]}},
                                    1};
                notify(mf->options->observer, EVENT_COSTS, .costs = &known);
            }
        }
        issue(region, &machine, best);
    }
}
