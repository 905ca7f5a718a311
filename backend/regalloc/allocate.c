// Register allocation from start to finish, and the `regalloc` decision: which allocator for this function?
// Colouring sees the whole function and spills less; linear scan builds no graph and is quicker.
// (Cavazos, Moss and O'Boyle, "Hybrid Optimizations: Which Optimization Algorithm to Use?", 2006.)
#include "backend/regalloc/regalloc.h"

#include "support/fatal.h"

enum { LINEAR_SCAN, COLORING };

// The interference graph has up to this many edges: ranges times the most values live at once.
static const float LARGEST_GRAPH = 2e7F;

#define REGALLOC_FEATURES(X)                                                    \
    X(blocks, "basic blocks")                                                   \
    X(edges, "control-flow edges")                                              \
    X(instructions, "machine instructions")                                     \
    X(webs, "virtual registers, after coalescing")                              \
    X(ranges, "live ranges")                                                    \
    X(global_webs, "virtual registers that are live in more than one block")    \
    X(webs_across_calls, "virtual registers that may be live across a call")    \
    X(general_pressure, "the most integer values live at once")                 \
    X(xmm_pressure, "the most floating values live at once")                    \
    X(loops, "natural loops")                                                   \
    X(calls, "calls")                                                           \
    X(copies, "copies that coalescing has left")                                \
    X(hottest_block, "how often the most frequent block runs in one call")      \
    X(entry_count, "how often the function is expected to be called")           \
    X(time_share, "the function's share of the estimated run time of its file") \
    X(urgency, "time_share times the integer pressure, for each thousand live ranges")

DEFINE_FEATURES(REGALLOC_FEATURES);

// Where every value fits in a register that costs nothing, the two allocators give much the same code.
static Answer hand_rule(const float *values, ChoiceSet legal) {
    Features features = named_features(values);
    bool is_easy = features.general_pressure <= 4 && features.xmm_pressure <= 8 && features.webs_across_calls <= 1;
    return (Answer){.choice = is_easy || !(legal & 1U << COLORING) ? LINEAR_SCAN : COLORING};
}

static const char *const choices[] = {[LINEAR_SCAN] = "linear-scan", [COLORING] = "coloring"};

// These depend on what else the file holds. In a very large one, even the hottest function has a small share.
static const FeatureSet feature_sets[] = {{"file", "entry_count,time_share,urgency", false}, {0}};

const DecisionKind regalloc_decision = {
    .name = "regalloc",
    .question = "Which register allocator should this function get?",
    .phase = PHASE_BACKEND,
    .for_speed = LABEL_FUNCTIONS,
    .for_size = LABEL_FUNCTIONS,
    .burden = BURDEN_ALLOCATOR_STEPS,
    .price = 0.002, // the allocator takes about a third as long as the passes do
    .choices = choices,
    .choice_count = COUNT_OF(choices),
    .features = feature_table,
    .feature_count = COUNT_OF(feature_table),
    .hand_rule = hand_rule,
    .feature_sets = feature_sets,
};

static void measure_webs(const Allocation *allocation, Features *features) {
    for (Reg web = FIRST_VIRTUAL; web < allocation->web_count; web++) {
        RangeVec ranges = allocation->webs[web].ranges;
        if (!ranges.count) continue;
        bool is_across_call = false;
        for_each(range, ranges) is_across_call |= crosses_call(allocation, *range);
        features->webs++;
        features->ranges += (float)ranges.count;
        features->webs_across_calls += (float)is_across_call;
        features->global_webs += (float)!is_within_block(allocation, hull(ranges));
    }
}

static uint32_t choose_allocator(const Allocation *allocation, uint32_t copies) {
    const MFunction *mf = allocation->mf;
    Features features = {
        .blocks = (float)mf->blocks.count,
        .instructions = (float)allocation->inst_count,
        .loops = (float)mf->source->loops.count,
        .calls = (float)allocation->calls.count,
        .general_pressure = (float)allocation->pressure.general,
        .xmm_pressure = (float)allocation->pressure.xmm,
        .copies = (float)copies,
        .entry_count = (float)mf->source->entry_count,
    };
    double time = 0;
    for_each_pointer(block, mf->blocks) {
        time += block->frequency * (float)block->insts.count;
        features.edges += (float)block->succs.count;
        features.hottest_block = MAX(features.hottest_block, block->frequency);
    }
    measure_webs(allocation, &features);
    features.time_share = share_of_time(mf->source, time);
    features.urgency = 1000 * features.time_share * features.general_pressure / MAX(features.ranges, 1);
    bool graph_fits =
        features.ranges * (features.general_pressure + features.xmm_pressure) <= LARGEST_GRAPH && !is_huge(mf->source);
    FeatureVector vector = {features};
    Site site = machine_site(mf, mf->source->position);
    ChoiceSet legal = graph_fits ? ALL_CHOICES : 1U << LINEAR_SCAN;
    return decide(mf->options->decider, &regalloc_decision, &site, vector.values, legal).choice;
}

// Notes the physical register that each web is copied to or from most often. Returns the number of copies.
static uint32_t find_preferences(Allocation *allocation) {
    uint32_t copies = 0;
    for (uint32_t i = 0; i < allocation->inst_count; i++) {
        const MInst *inst = allocation->insts[i];
        if (inst->op != M_COPY) continue;
        copies++;
        Web *web = &allocation->webs[MAX(inst->dst, inst->right)];
        Reg physical = MIN(inst->dst, inst->right);
        if (is_virtual(physical) || weight_at(allocation, i) <= web->preference) continue;
        web->preferred = physical;
        web->preference = weight_at(allocation, i);
    }
    return copies;
}

// Under --registers, those come first that no instruction demands for itself, so that any few are enough.
static RegSet available_registers(const MFunction *mf) {
    static const Reg order[MOST_REGISTERS] = {R10, RBX, R12, R13, R14, R15, R11, R9, R8, RSI, RDI, RCX, RDX, RAX, RBP};
    RegSet chosen = mf->options->registers ? 0 : GENERAL_REGISTERS | XMM_REGISTERS;
    for (uint32_t i = 0; i < mf->options->registers; i++) chosen |= REG_BIT(order[i]) | REG_BIT(XMM_SCRATCH - 1 - i);
    return chosen & ~(mf->has_frame_pointer ? REG_BIT(RBP) : 0);
}

static Allocation start_allocation(MFunction *mf, Arena *arena) {
    Allocation allocation = {
        .mf = mf,
        .arena = arena,
        .webs = arena_array(arena, Web, mf->registers.count),
        .web_count = mf->registers.count,
        .available = available_registers(mf),
        .opened = CALLER_SAVED,
    };
    number_instructions(&allocation);
    find_mentions(&allocation);
    find_live_ranges(&allocation);
    return allocation;
}

void allocate_registers(MFunction *mf) {
    Arena arena = {0};
    Allocation allocation = start_allocation(mf, &arena);
    while (allocation.too_long.count) {
        demote_long_webs(&allocation);
        allocation = start_allocation(mf, &arena);
    }
    if (mf->calls_setjmp) {
        keep_values_for_longjmp(&allocation);
        allocation = start_allocation(mf, &arena);
    }
    Original original = mf->options->verify ? remember_original(&allocation) : (Original){0};
    if (mf->options->optimize) coalesce(&allocation);
    allocation.pressure = measure_pressure(&allocation);
    uint32_t copies = find_preferences(&allocation);
    if (!mf->options->registers) reserve_early_exits(&allocation);
    start_occupancy(&allocation);

    if (mf->options->optimize && choose_allocator(&allocation, copies) == COLORING)
        allocate_by_coloring(&allocation);
    else
        allocate_by_linear_scan(&allocation);

    notify(mf->options->observer, EVENT_ASSIGNMENT, .machine = mf, .allocation = &allocation);
    resolve_allocation(&allocation);
    share_spill_slots(&allocation);
    const char *fault = mf->options->verify ? check_allocation(&allocation, &original) : NULL;
    if (fault) internal_error("wrong register allocation in '%s': %s", mf->source->symbol->name->text, fault);
    arena_release(&arena);
    if (mf->options->optimize) forward_copies(mf);
    expand_instructions(mf);
    if (mf->options->optimize) rename_saved_registers(mf, allocation.available & ~mf->named_registers);
}
