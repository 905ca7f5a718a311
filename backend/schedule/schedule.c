// The list scheduler. It repeatedly issues one of the instructions whose predecessors have all issued;
// which one is the `schedule` decision. It runs before allocation, and only on the hot blocks of inner loops.
//
// Calls, and instructions that name physical registers, stay where they are and divide a block into regions.
//
//     a = [p];  a = add a, 1;  b = [q];  b = add b, 1      The two loads are ready at first. If both go before the
//                                                          additions, the one's latency hides the other's.
#include "backend/schedule/schedule.h"

enum { MOST_CANDIDATES = 3, LONGEST_NODE = 3 };
static const float HOT_FREQUENCY = 2;

typedef struct {
    const MFunction *mf;
    uint32_t *reads, *writes; // by Reg, in the whole function
    uint32_t largest_region;
    RegionVisitor *visit;
    void *context;
} Scheduler;

static bool reads_register(const ScheduleNode *node, Reg reg) {
    for (const MInst *inst = node->insts; reg && inst < node->insts + node->count; inst++)
        if (inst->left == reg || inst->right == reg || inst->third == reg || inst->address.base == reg ||
            inst->address.index == reg)
            return true;
    return false;
}

static bool feeds(const ScheduleNode *writer, const ScheduleNode *reader) {
    for (const MInst *inst = writer->insts; inst < writer->insts + writer->count; inst++)
        if (reads_register(reader, inst->dst)) return true;
    return false;
}

// Only copies write a register that has been written before, and those are one instruction each.
static void find_dependences(Region *region, uint32_t later) {
    ScheduleNode *node = &region->nodes[later];
    for (uint32_t earlier = 0; earlier < later; earlier++) {
        ScheduleNode *other = &region->nodes[earlier];
        bool is_producer = feeds(other, node);
        bool share_memory = (node->stores && (other->loads || other->stores)) || (node->loads && other->stores);
        if (!is_producer && !share_memory && !feeds(node, other)) continue;
        node->after |= 1U << earlier;
        node->ancestors |= other->ancestors | 1U << earlier;
        other->before |= 1U << later;
        node->producers |= (NodeSet)is_producer << earlier;
    }
}

// A value dies here if all its readers are here, or if it is a loop's variable, which is about to get its next value.
static void find_last_reads(const Scheduler *scheduler, Region *region, uint32_t index) {
    ScheduleNode *node = &region->nodes[index];
    for (uint32_t i = 0; i < READ_OPERANDS; i++) {
        Reg reg = node->insts->reads[i];
        if (!reg || (i && reg == node->insts->left)) continue;
        NodeSet readers = 0;
        for (uint32_t other = 0; other < region->count; other++)
            readers |= (NodeSet)reads_register(&region->nodes[other], reg) << other;
        bool is_defined_here = false;
        for_each_bit(producer, node->producers)
            is_defined_here |= region->nodes[producer].insts[region->nodes[producer].count - 1].dst == reg;
        if (!is_defined_here && (uint32_t)__builtin_ctz(readers) == index) region->pressure++;
        if ((uint32_t)__builtin_popcount(readers) >= scheduler->reads[reg] || scheduler->writes[reg] > 1)
            node->readers[i] = readers;
    }
}

static void analyse(const Scheduler *scheduler, Region *region) {
    for (uint32_t i = 0; i < region->count; i++) find_dependences(region, i);
    for (uint32_t i = region->count; i-- > 0;) {
        ScheduleNode *node = &region->nodes[i];
        find_last_reads(scheduler, region, i);
        for_each_bit(later, node->before)
            node->critical_path = MAX(node->critical_path, region->nodes[later].critical_path);
        node->critical_path += node->latency;
    }
}

Machine choose_order(const MFunction *mf, const Region *region, uint32_t order[LARGEST_REGION]) {
    Machine machine = {0};
    for (NodeSet ready; (ready = ready_nodes(region, &machine));) {
        uint32_t best = (uint32_t)__builtin_ctz(ready), candidates = 1;
        for_each_bit(other, ready & (ready - 1))
            if (candidates++ < MOST_CANDIDATES) best = preferred_node(mf, region, &machine, best, other);
        issue(region, &machine, best);
        *order++ = best;
    }
    return machine;
}

static void schedule_region(const MFunction *mf, const Region *region, void *context) {
    (void)context;
    ScheduledRegion scheduled = {region, {0}};
    choose_order(mf, region, scheduled.order);
    notify(mf->options->observer, EVENT_REGION, .machine = mf, .region = &scheduled);
    MInst insts[LONGEST_NODE * LARGEST_REGION];
    uint32_t count = 0;
    for (uint32_t i = 0; i < region->count; i++) {
        const ScheduleNode *node = &region->nodes[scheduled.order[i]];
        memcpy(insts + count, node->insts, node->count * sizeof(MInst));
        count += node->count;
    }
    memcpy(region->start, insts, count * sizeof(MInst));
}

// Describes the node that starts at `first`. Returns whether it may move.
static bool make_node(const MInst *first, const MInst *end, ScheduleNode *node) {
    *node = (ScheduleNode){.insts = first, .count = 1, .unit = x86_info[first->op].unit};
    while (first + node->count < end && mop_has(first[node->count].op, READS_FLAGS)) node->count++;
    const MInst *next = first + node->count;
    if (node->count == 2 && next < end && next->op == M_MOVZX8 && next[-1].op == M_SET && next->right == next[-1].dst)
        node->count++;
    bool may_move = true;
    for (const MInst *inst = first; inst < first + node->count; inst++) {
        may_move &= !mop_has(inst->op, ORDERED) && inst->op != M_NOP && !physical_reads(inst) && !physical_writes(inst);
        node->latency += (uint8_t)latency_of(inst);
        node->defines |= inst->dst != NO_REG;
        node->loads |= reads_memory(inst);
        node->stores |= writes_memory(inst) || inst->address.is_volatile;
    }
    return may_move;
}

static void visit_block(const Scheduler *scheduler, MBlock *block) {
    MInst *end = block->insts.items + block->insts.count;
    for (MInst *next = block->insts.items; next < end;) {
        Region region;
        region.start = next;
        region.frequency = block->frequency;
        region.count = region.pressure = 0;
        for (bool may_move = true; may_move && next < end && region.count < scheduler->largest_region;
             region.count += may_move) {
            may_move = make_node(next, end, &region.nodes[region.count]);
            next += region.nodes[region.count].count;
        }
        if (region.count < 2) continue;
        analyse(scheduler, &region);
        scheduler->visit(scheduler->mf, &region, scheduler->context);
    }
}

static bool is_hot(const MBlock *block) {
    return block->loop && is_innermost(block->loop) && block->frequency >= HOT_FREQUENCY;
}

void visit_regions(const MFunction *mf, uint32_t largest, RegionVisitor *visit, void *context) {
    bool has_hot_block = false;
    for_each_pointer(block, mf->blocks) has_hot_block |= is_hot(block);
    if (!has_hot_block) return;
    Scheduler scheduler = {mf, .largest_region = largest, .visit = visit, .context = context};
    scheduler.reads = arena_array(mf->arena, uint32_t, mf->registers.count);
    scheduler.writes = arena_array(mf->arena, uint32_t, mf->registers.count);
    for_each_machine_inst(inst, mf) {
        scheduler.writes[inst->dst]++;
        for (uint32_t i = 0; i < READ_OPERANDS; i++)
            if (inst->reads[i]) scheduler.reads[inst->reads[i]]++;
    }
    for_each_pointer(block, mf->blocks) {
        if (is_hot(block)) visit_block(&scheduler, block);
    }
}

void schedule_instructions(MFunction *mf) {
    if (is_wanted(mf->options->observer, EVENT_COSTS)) visit_regions(mf, LARGEST_SEARCHED_REGION, report_pairs, NULL);
    visit_regions(mf, LARGEST_REGION, schedule_region, NULL);
}
