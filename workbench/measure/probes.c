// Probes go in after layout, so what they count is the very code that the compiler would have made: its spills, its
// copied tails, its taken jumps. There is one at the entry, and one on each edge out of a block that has several:
//
//     probe:  inc [counter]               sample:  mov [probed], ...
//             dec [countdown]                      call probe              (runtime/probes.c)
//             jns target                           jmp target
//
// They need no register. The other blocks' runs follow from these.
#include "workbench/measure/probes.h"

#include "backend/cost/timeline.h"
#include "backend/object.h"
#include "driver/runtime.h"

enum { RED_ZONE = 128, BLOCKS_TO_SEARCH = 3 };

static bool has_probes(const MBlock *block) { return block->succs.count > 1; }

// ---- Adding them

typedef struct {
    MFunction *mf;
    MBlockVec in_line, out_of_line; // the new list of blocks, in two parts
} Prober;

static Address runtime_address(const Prober *prober, const char *name, size_t offset) {
    return (Address){
        .kind = AT_SYMBOL, .symbol = library_function(prober->mf->object, name), .displacement = (int32_t)offset};
}

static MBlock *add_block(Prober *prober, MBlockVec *list) {
    vec_push(prober->mf->arena, list, arena_new(prober->mf->arena, MBlock));
    return vec_last(*list);
}

static void append(const Prober *prober, MBlock *block, MInst inst) {
    vec_push(prober->mf->arena, &block->insts, inst);
}

static MInst jump_to(MBlock *target, MOp op, Condition condition) {
    return (MInst){.op = op, .form = FORM_BLOCK, .condition = condition, .target = target};
}

static MInst move_stack(int32_t bytes) { return make_rm(M_LEA, 8, RSP, at_register(RSP, bytes)); }

static MInst count(const Prober *prober, uint32_t counter) {
    return make_m(M_INC, 8, runtime_address(prober, COUNTERS_NAME, counter * sizeof(EdgeCounter)));
}

static MInst tell_runtime(const Prober *prober, size_t member, uint32_t value) {
    MInst store = make_mr(M_MOV, 4, runtime_address(prober, PROBED_NAME, member), NO_REG);
    store.form = FORM_MI;
    store.immediate = value;
    return store;
}

// A comparison may serve again a few blocks further on: see drop_repeated_compares.
static bool needs_flags(const MBlock *block, uint32_t blocks_to_search) {
    for_each(inst, block->insts)
        if (mop_has(inst->op, READS_FLAGS | SETS_FLAGS)) return mop_has(inst->op, READS_FLAGS);
    for_each(edge, block->succs)
        if (!blocks_to_search || needs_flags(edge->block, blocks_to_search - 1)) return true;
    return false;
}

// The branch is 0 if an indirect jump has named itself already.
static MBlock *add_sampling(Prober *prober, uint32_t branch, uint32_t edge, MBlock *next) {
    MBlock *block = add_block(prober, &prober->out_of_line);
    if (branch) append(prober, block, tell_runtime(prober, offsetof(ProbedEdge, branch), branch));
    append(prober, block, tell_runtime(prober, offsetof(ProbedEdge, edge), edge));
    append(prober, block, move_stack(-RED_ZONE));
    append(prober, block, (MInst){M_CALL, FORM_SYMBOL, 8, .address = runtime_address(prober, PROBE_NAME, 0)});
    append(prober, block, move_stack(RED_ZONE));
    append(prober, block, jump_to(next, M_JMP, 0));
    return block;
}

// One that is in line falls through to its target.
static MBlock *add_probe(Prober *prober, uint32_t branch, uint32_t edge, MBlock *target, bool is_in_line) {
    MBlockVec *list = is_in_line ? &prober->in_line : &prober->out_of_line;
    MBlock *probe = add_block(prober, list), *next = target;
    if (needs_flags(target, BLOCKS_TO_SEARCH)) {
        append(prober, probe, move_stack(-RED_ZONE));
        append(prober, probe, (MInst){.op = M_PUSHF});
        next = add_block(prober, list);
        append(prober, next, (MInst){.op = M_POPF});
        append(prober, next, move_stack(RED_ZONE));
        append(prober, next, jump_to(target, M_JMP, 0));
    }
    append(prober, probe, count(prober, edge));
    append(prober, probe, make_m(M_DEC, 4, runtime_address(prober, COUNTDOWN_NAME, 0)));
    bool falls_into_next = is_in_line || next != target;
    MBlock *sampling = add_sampling(prober, branch, edge, next);
    append(prober, probe, falls_into_next ? jump_to(sampling, M_JCC, CC_S) : jump_to(next, M_JCC, CC_NS));
    return probe;
}

// A jump through a table or to a label finds its target's probe, and not the target.
static void probe_edges(Prober *prober, MBlock *block, uint32_t first) {
    bool is_indirect = jumps_indirectly(block);
    for (uint32_t i = 0; i < block->succs.count; i++) {
        MBlock *target = block->succs.items[i].block;
        bool falls_through = !is_indirect && !is_taken(block, i);
        MBlock *probe = add_probe(prober, is_indirect ? 0 : first, first + i, target, falls_through);
        for_each(inst, block->insts)
            if (inst->form == FORM_BLOCK && inst->target == target) inst->target = probe;
        if (!is_indirect) continue;
        block->succs.items[i].block = probe;
        SWAP(probe->label, target->label);
    }
}

uint32_t add_probes(MFunction *mf, uint32_t first) {
    Prober prober = {.mf = mf};
    uint32_t next = first;
    append(&prober, add_block(&prober, &prober.in_line), count(&prober, next++));
    for_each_pointer(block, mf->blocks) {
        vec_push(mf->arena, &prober.in_line, block);
        if (jumps_indirectly(block)) {
            MInst naming = tell_runtime(&prober, offsetof(ProbedEdge, branch), MOST_PROBES + next + block->id);
            insert_machine_insts(mf, block, block->insts.count - 1, &naming, 1);
        }
        if (!has_probes(block)) continue;
        probe_edges(&prober, block, next);
        next += block->succs.count;
    }
    mf->blocks = prober.in_line;
    for_each(block, prober.out_of_line) vec_push(mf->arena, &mf->blocks, *block);
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        MBlock *block = mf->blocks.items[i];
        block->id = i;
        block->is_split_off = false;
        block->loop_bottom = NULL;
    }
    return next - first;
}

// ---- Reading them

// Adds runs to a block, and to those that must follow it.
static void pour(const MFunction *mf, BlockFlow *flow, const MBlock *block, double runs) {
    for (uint32_t steps = 0; runs > 0 && steps < mf->blocks.count; steps++) {
        flow[block->id].runs += runs;
        if (block->succs.count != 1 || jumps_indirectly(block)) return;
        flow[block->id].edges[0].runs += runs;
        block = block->succs.items[0].block;
    }
}

// An edge that the predictor never saw is too rare to matter.
BlockFlow *counted_flow(const MFunction *mf, const EdgeCounter *counters, Arena *arena) {
    BlockFlow *flow = arena_array(arena, BlockFlow, mf->blocks.count);
    for_each_pointer(block, mf->blocks) flow[block->id].edges = arena_array(arena, EdgeFlow, block->succs.count);
    pour(mf, flow, mf->blocks.items[0], (double)counters++->runs);
    for_each_pointer(block, mf->blocks) {
        for (uint32_t i = 0; has_probes(block) && i < block->succs.count; i++, counters++) {
            double runs = (double)counters->runs;
            flow[block->id].edges[i] =
                (EdgeFlow){runs, runs * (double)counters->missed / (double)MAX(counters->sampled, 1)};
            pour(mf, flow, block->succs.items[i].block, runs);
        }
    }
    return flow;
}

// ---- The runtime

// The runtime has no use for xmm registers, and its function no arguments on the stack.
static void save_all_registers(MFunction *mf, void *context) {
    (void)context;
    if (strcmp(mf->source->symbol->name->text, PROBE_NAME) != 0) return;
    assert(!(mf->clobbered & XMM_REGISTERS) && !mf->makes_calls);
    for_each_bit(reg, mf->clobbered & CALLER_SAVED) {
        MInst push = make_r(M_PUSH, 8, reg), pop = make_r(M_POP, 8, reg);
        insert_machine_insts(mf, mf->blocks.items[0], 0, &push, 1);
        for_each_pointer(block, mf->blocks)
            if (block->insts.count && terminator(block)->op == M_RET)
                insert_machine_insts(mf, block, block->insts.count - 1, &pop, 1);
    }
}

void write_probe_runtime(const char *counts, FILE *out) {
    Arena scratch = {0};
    const char *macro = "COUNTS=\"";
    for (; *counts; counts++) macro = arena_format(&scratch, "%s\\%03o", macro, (unsigned char)*counts);
    Module *module = load_runtime("probes.c", arena_format(&scratch, "%s\"", macro));
    emit_module(module, &(BackendOptions){.optimize = true, .add_probes = save_all_registers}, OUTPUT_OBJECT, out);
    module_free(module);
    arena_release(&scratch);
}
