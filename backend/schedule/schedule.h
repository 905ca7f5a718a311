// Instruction scheduling: what its files share.
#pragma once

#include "backend/mir.h"

// The first is what the scheduler takes at once; the second is small enough for trying every order.
enum { LARGEST_REGION = 32, LARGEST_SEARCHED_REGION = 8 };
// Nodes of one region, a bit each.
typedef uint32_t NodeSet;

// One instruction, or a comparison with those that read its flags.
typedef struct {
    const MInst *insts;
    uint32_t count;
    NodeSet after, before; // the nodes that must come earlier; those that must come later
    NodeSet ancestors;     // `after`, and all that must come before those
    NodeSet producers;     // the part of `after` whose results it reads
    // For each operand that dies in the region: all the nodes that read it. The first is the one that it overwrites.
    NodeSet readers[READ_OPERANDS];
    uint8_t latency;
    Unit unit;
    bool defines, loads, stores;
    uint32_t critical_path; // cycles from its start to the end of the region
} ScheduleNode;

// A run of instructions that may be reordered as their dependences allow, in the order of selection.
typedef struct Region {
    ScheduleNode nodes[LARGEST_REGION];
    uint32_t count;
    uint32_t pressure; // an estimate of the values that are live at its start
    float frequency;
    MInst *start;
} Region;

typedef struct ScheduledRegion {
    const Region *region;
    uint32_t order[LARGEST_REGION]; // of its nodes
} ScheduledRegion;

// Cuts the hot blocks of inner loops into regions of at most `largest` nodes, and visits those of two or more.
typedef void RegionVisitor(const MFunction *mf, const Region *region, void *context);
void visit_regions(const MFunction *mf, uint32_t largest, RegionVisitor *visit, void *context);

// The machine, part of the way through a region. It issues in order, ISSUE_WIDTH instructions a cycle.
typedef struct {
    NodeSet done, last;
    uint32_t cycle, issued, finish; // the current cycle; instructions issued in it; when the last result is ready
    uint8_t unit_use[UNIT_COUNT];
    uint32_t ready_at[LARGEST_REGION];
    int32_t pressure;
    float penalty; // for copies and for pressure
} Machine;

// Those that have not issued, though all that must come earlier have.
NodeSet ready_nodes(const Region *region, const Machine *machine);
// The first cycle in which the node could issue.
uint32_t issue_cycle(const Region *region, const Machine *machine, uint32_t node);
// How many more values are live after it than before.
int32_t pressure_change(const Region *region, const Machine *machine, uint32_t node);
// Whether it would overwrite a value that another node has yet to read.
bool forces_copy(const Region *region, const Machine *machine, uint32_t node);
// Moves the machine on past a ready node.
void issue(const Region *region, Machine *machine, uint32_t node);
// The cost of the best way to finish the region, by trying them all.
float best_completion(const Region *region, const Machine *machine, float bound);

// Asks the schedule decision which of two ready nodes should go first, and returns it.
uint32_t preferred_node(const MFunction *mf, const Region *region, const Machine *machine, uint32_t first,
                        uint32_t second);
// Fills in the order that the decisions choose, and returns the machine at its end.
Machine choose_order(const MFunction *mf, const Region *region, uint32_t order[LARGEST_REGION]);
// Tries every order of a small region, and reports EVENT_COSTS for its pairs of ready nodes.
RegionVisitor report_pairs;
