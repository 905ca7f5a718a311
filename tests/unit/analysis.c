// The analyses of random graphs, against their definitions; and the edits of edges, against the verifier.
#include "ir/analysis.h"
#include "tests/unit/helpers.h"

#include <criterion/criterion.h>

enum { GRAPHS = 400, MOST_BLOCKS = 40 };

typedef uint64_t BlockSet;

static BlockSet just(const Block *block) { return (BlockSet)1 << block->id; }

// The blocks that can be reached from `block`, itself included, without entering one of `seen`; and those.
static BlockSet reach(const Block *block, BlockSet seen) {
    if (seen & just(block)) return seen;
    seen |= just(block);
    for_each(edge, block->succs) seen = reach(edge->block, seen);
    return seen;
}

static bool dominates_by_definition(const Function *fn, const Block *dominator, const Block *block) {
    return dominator == block || !(reach(entry_block(fn), just(dominator)) & just(block));
}

static void for_random_graphs(bool (*holds)(Function *fn, Random *random)) {
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        Random random = {seed};
        Function *fn = random_graph(&random, 2 + random_below(&random, MOST_BLOCKS - 1));
        cr_assert(holds(fn, &random), "seed %d:\n%s", (int)seed, text_of(fn->module));
        module_free(fn->module);
    }
}

static bool has_right_order(Function *fn, Random *random) {
    (void)random;
    uint32_t reachable = (uint32_t)__builtin_popcountll(reach(entry_block(fn), 0));
    require_order(fn);
    bool is_right = fn->blocks.count == reachable && !verify_function(fn, &fn->arena);
    for_each_block(block, fn)
        for_each(edge, block->succs) is_right &= edge->block->id > block->id || reach(edge->block, 0) & just(block);
    return is_right;
}

Test(analysis, order_keeps_reachable_blocks_and_only_cycles_go_back) { for_random_graphs(has_right_order); }

static bool has_right_dominators(Function *fn, Random *random) {
    (void)random;
    require_dominators(fn);
    bool is_right = !entry_block(fn)->idom;
    for_each_block(a, fn) {
        for_each_block(b, fn) {
            bool expected = dominates_by_definition(fn, a, b);
            is_right &= dominates(a, b) == expected;
            if (a != b && b->idom) is_right &= expected == dominates_by_definition(fn, a, b->idom);
        }
    }
    return is_right;
}

Test(analysis, dominators_match_the_definition) { for_random_graphs(has_right_dominators); }

static BlockSet natural_loop(const Function *fn, const Block *header) {
    BlockSet latches = 0, body = just(header);
    for_each(edge, header->preds)
        if (dominates_by_definition(fn, header, edge->block)) latches |= just(edge->block);
    for_each_block(block, fn)
        if (reach(block, just(header)) & latches & ~just(header)) body |= just(block);
    return latches ? body : 0;
}

static bool has_right_loops(Function *fn, Random *random) {
    (void)random;
    require_loops(fn);
    bool is_right = true;
    uint32_t depths[MOST_BLOCKS] = {0};
    for_each_block(header, fn) {
        BlockSet body = natural_loop(fn, header), listed = 0;
        is_right &= is_loop_header(header) == (body != 0);
        if (!is_loop_header(header)) continue;
        for_each(block, header->loop->blocks) listed |= just(*block);
        is_right &= listed == body;
        for_each_block(block, fn) {
            is_right &= loop_contains(header->loop, block) == ((body & just(block)) != 0);
            depths[block->id] += (body & just(block)) != 0;
        }
    }
    for_each_block(block, fn) is_right &= loop_depth(block) == depths[block->id];
    return is_right;
}

Test(analysis, loops_match_the_definition) { for_random_graphs(has_right_loops); }

// A phi's operand for each edge is the id of the block that the edge comes from, so a mix-up shows.
static void label_edge(Function *fn, Block *block, uint32_t index) {
    for_each_phi(phi, block) set_arg(phi, index, int_constant(fn, IR_I32, pred(block, index)->id));
}

static bool survives_edits(Function *fn, Random *random) {
    for (uint32_t id = 1; id < fn->blocks.count; id++) {
        Block *block = fn->blocks.items[id];
        new_phi(fn, block, IR_I32);
        for (uint32_t i = 0; i < block->preds.count; i++) label_edge(fn, block, i);
    }
    for (int step = 0; step < 30; step++) {
        Block *from = fn->blocks.items[random_below(random, fn->blocks.count)];
        Block *to = fn->blocks.items[1 + random_below(random, fn->blocks.count - 1)];
        if (!from->succs.count) continue;
        uint32_t successor = random_below(random, from->succs.count), edit = random_below(random, 4);
        if (edit == 0)
            keep_only_successor(fn, from, successor);
        else if (edit == 1 && from->last->op == OP_BR)
            swap_successors(from);
        else
            label_edge(fn, to, redirect_edge(fn, from, successor, to));
    }
    bool is_right = !verify_function(fn, &fn->arena);
    for_each_block(block, fn)
        for_each_phi(phi, block)
            for (uint32_t i = 0; i < phi->arg_count; i++) is_right &= is_constant(arg(phi, i), pred(block, i)->id);
    return is_right;
}

Test(analysis, phi_operands_follow_their_edges) { for_random_graphs(survives_edits); }

Test(analysis, frequencies_multiply_through_nested_loops) {
    Function *fn = function_from("function @f(i32 %x) {\n"
                                 "entry:\n br %x, outer 0.5, done\n"
                                 "outer:\n jump inner\n"
                                 "inner:\n br %x, inner 0.9, latch\n"
                                 "latch:\n br %x, outer 0.75, done\n"
                                 "done:\n ret\n}");
    require_frequencies(fn);
    static const float expected[] = {1, 2, 20, 2, 1};
    for_each_block(block, fn) cr_expect_float_eq(block->frequency, expected[block->id], 0.001);
}

Test(analysis, a_replaced_value_hands_over_its_uses) {
    Function *fn = function_from("function @f(i32 %x) -> i32 {\nentry:\n"
                                 "%a = add i32 %x, 0\n %b = add i32 %a, 0\n %c = mul i32 %b, %b\n ret %c\n}");
    Inst *a = entry_block(fn)->first, *b = a->next, *c = b->next;
    replace_inst(b, a);
    replace_inst(a, fn->params[0]);
    cr_expect_eq(arg(c, 1), fn->params[0]);
    cr_expect_eq(fn->params[0]->use_count, 2);
    UseIndex index = index_uses(fn, &fn->arena);
    cr_expect_eq(uses_of(&index, fn->params[0]).count, 2);
    cr_expect_null(verify_function(fn, &fn->arena));
}

Test(analysis, callees_come_before_callers) {
    Module *module = module_from("function @top() {\nb:\n call void @middle()\n ret\n}\n"
                                 "function @leaf() {\nb:\n call void @leaf()\n ret\n}\n"
                                 "function @middle() {\nb:\n call void @leaf()\n ret\n}\n");
    SymbolVec order = bottom_up_functions(module, &module->arena);
    cr_assert_eq(order.count, 3);
    cr_expect_str_eq(order.items[0]->name->text, "leaf");
    cr_expect_str_eq(order.items[2]->name->text, "top");
}

Test(analysis, functions_of_a_wave_do_not_call_each_other) {
    Module *module = module_from("function @top() {\nb:\n call void @ping()\n call void @leaf()\n ret\n}\n"
                                 "function @ping() {\nb:\n call void @pong()\n ret\n}\n"
                                 "function @pong() {\nb:\n call void @ping()\n ret\n}\n"
                                 "function @leaf() {\nb:\n call void @leaf()\n ret\n}\n");
    WaveVec waves = bottom_up_waves(module, &module->arena);
    cr_assert_eq(waves.count, 3);
    cr_expect_eq(waves.items[0].count, 2);
    cr_expect_str_eq(waves.items[1].items[0]->name->text, "ping");
    cr_expect_str_eq(waves.items[2].items[0]->name->text, "top");
}
