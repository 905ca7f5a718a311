// How often each function is called, after Wu and Larus: a call site runs as often as its function is entered
// times its block's frequency, and callers are worked out before their callees.
//
// A function that other units can call is entered once from outside. Indirect calls share their frequency among the
// functions whose address is taken, which needs a second sweep once that frequency is known.
#include "passes/branches/predict.h"

#include "passes/branches/profile.h"
#include "passes/passes.h"

// A function that calls itself with frequency f is entered 1 / (1 - f) times for each call from elsewhere.
static const double MOST_RECURSION = 0.95, MOST_CALLS = 1e12, COLD_CALLS = 0.01;

typedef struct {
    const Symbol *callee; // null for an indirect call
    float frequency;
} CallSite;

typedef struct {
    Vec(CallSite) calls;
    double recursion, inflow;
    int64_t address_uses; // other than as the target of a call
} CallNode;

static void find_calls(Function *fn, CallNode *nodes, Arena *arena) {
    CallNode *node = &nodes[fn->symbol->id];
    require_frequencies(fn);
    for_each_inst_in(inst, fn) {
        if (inst->op != OP_CALL) continue;
        const Symbol *callee = direct_callee(inst);
        if (callee) nodes[callee->id].address_uses--;
        if (callee == fn->symbol)
            node->recursion += inst->block->frequency;
        else if (!callee || callee->function)
            vec_push(arena, &node->calls, (CallSite){callee, inst->block->frequency});
    }
}

// Returns the frequency of all indirect calls. A call back up a cycle reaches its callee in the next sweep.
static double sweep(SymbolVec bottom_up, CallNode *nodes, double indirect_share) {
    double indirect = 0;
    for (uint32_t i = bottom_up.count; i-- > 0;) {
        const Symbol *symbol = bottom_up.items[i];
        CallNode *node = &nodes[symbol->id];
        double count = node->inflow + (node->address_uses > 0 ? indirect_share : 0);
        if (!symbol_has(symbol, SYMBOL_LOCAL) || symbol_has(symbol, SYMBOL_CONSTRUCTOR | SYMBOL_DESTRUCTOR)) count++;
        count /= 1 - MIN(node->recursion, MOST_RECURSION);
        count = MIN(count, symbol_has(symbol, SYMBOL_COLD) ? COLD_CALLS : MOST_CALLS);
        symbol->function->entry_count = MAX(count, NEVER_CALLED);
        node->inflow = 0;
        for_each(call, node->calls)
            *(call->callee ? &nodes[call->callee->id].inflow : &indirect) += count * call->frequency;
    }
    return indirect;
}

void estimate_entry_counts(Module *module, Arena *scratch) {
    CallNode *nodes = arena_array(scratch, CallNode, module->symbols.count);
    const uint32_t *references = count_references(module, scratch);
    for (uint32_t id = 0; id < module->symbols.count; id++) nodes[id].address_uses = references[id];
    for_each_function(fn, module) find_calls(fn, nodes, scratch);
    SymbolVec bottom_up = bottom_up_functions(module, scratch);
    uint32_t targets = 0;
    for_each(symbol, bottom_up) targets += nodes[(*symbol)->id].address_uses > 0;
    double indirect = sweep(bottom_up, nodes, 1);
    sweep(bottom_up, nodes, 1 + indirect / MAX(targets, 1));
}
