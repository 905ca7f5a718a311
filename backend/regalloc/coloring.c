// Graph colouring: Chaitin (1982), with the optimistic colouring and biased choice of Briggs (1994).
//
// Webs that are live together are neighbours. A web with fewer neighbours than registers can always be
// coloured, so it is set aside; when none is left, the cheapest to spill is set aside in hope. Colours are
// then given in the opposite order. A web that gets none goes on to spill.c.
//
//     a --- b --- c      With two registers: a has one neighbour and is set aside, then so has b, then c.
//                        Back again: c gets rax, b gets rcx, and a can have rax too.
#include "backend/regalloc/regalloc.h"

typedef struct {
    Piece *piece;
    uint32_t *neighbours, neighbour_count;
    uint32_t degree, colours; // neighbours still in the graph; registers that it could have
    bool is_removed;
} Node;

typedef struct {
    Allocation *allocation;
    Vec(Node) nodes;
} Coloring;

// ---- The interference graph

typedef struct {
    uint32_t node, to, next; // a live range, in a list of those that start at one position
} Start;

// Sweeps over the positions; a range that starts meets all those of its class that are still live.
// Returns the two ends of each edge, one after the other.
static IndexVec find_edges(Coloring *coloring) {
    Allocation *allocation = coloring->allocation;
    Arena *arena = allocation->arena;
    uint32_t *first_start = arena_array(arena, uint32_t, position_count(allocation));
    Vec(Start) starts = {0}, live[2] = {0};
    vec_push(arena, &starts, (Start){0});
    for (uint32_t node = 0; node < coloring->nodes.count; node++) {
        for_each(range, coloring->nodes.items[node].piece->ranges) {
            vec_push(arena, &starts, (Start){node, range->to, first_start[range->from]});
            first_start[range->from] = starts.count - 1;
        }
    }
    IndexVec ends = {0};
    for (uint32_t position = 0; position < position_count(allocation); position++) {
        for (uint32_t i = first_start[position]; i; i = starts.items[i].next) {
            Start start = starts.items[i];
            bool is_xmm_web = register_info(allocation, coloring->nodes.items[start.node].piece->web)->is_xmm;
            Start *others = live[is_xmm_web].items;
            vec_reserve(arena, &ends, 2 * (uint64_t)live[is_xmm_web].count);
            for (uint32_t k = live[is_xmm_web].count; k-- > 0;) {
                if (others[k].to <= position) {
                    others[k] = vec_pop(&live[is_xmm_web]);
                    continue;
                }
                ends.items[ends.count++] = start.node;
                ends.items[ends.count++] = others[k].node;
            }
            vec_push(arena, &live[is_xmm_web], start);
        }
    }
    return ends;
}

static void add_node(Coloring *coloring, Piece *piece) {
    Allocation *allocation = coloring->allocation;
    piece->weight = spill_cost(allocation, piece->web, mentions_in(allocation, piece));
    uint32_t colours = (uint32_t)__builtin_popcount(free_registers(allocation, piece));
    vec_push(allocation->arena, &coloring->nodes, (Node){.piece = piece, .colours = colours});
}

// Two webs meet once for each pair of ranges, so the lists hold repeats.
static void drop_repeated_neighbours(Coloring *coloring) {
    uint32_t *seen_by = arena_array(coloring->allocation->arena, uint32_t, coloring->nodes.count);
    for (uint32_t i = 0; i < coloring->nodes.count; i++) {
        Node *node = &coloring->nodes.items[i];
        node->degree = 0;
        for (uint32_t k = 0; k < node->neighbour_count; k++) {
            uint32_t other = node->neighbours[k];
            if (seen_by[other] != i + 1) node->neighbours[node->degree++] = other;
            seen_by[other] = i + 1;
        }
        node->neighbour_count = node->degree;
    }
}

static void build_graph(Coloring *coloring) {
    Allocation *allocation = coloring->allocation;
    for (Reg web = FIRST_VIRTUAL; web < allocation->web_count; web++) {
        if (!allocation->webs[web].ranges.count) continue;
        Piece *whole = whole_piece(allocation, web), *early = split_off_early_part(allocation, whole);
        add_node(coloring, whole);
        if (early) add_node(coloring, early);
    }
    Node *nodes = coloring->nodes.items;
    IndexVec ends = find_edges(coloring);
    allocation->mf->allocator_work += ends.count;
    for_each(end, ends) nodes[*end].degree++;
    for_each(node, coloring->nodes) node->neighbours = arena_take(allocation->arena, node->degree * sizeof(uint32_t));
    for (uint32_t i = 0; i < ends.count; i++) {
        Node *node = &nodes[ends.items[i]];
        node->neighbours[node->neighbour_count++] = ends.items[i ^ 1];
    }
    drop_repeated_neighbours(coloring);
}

// ---- Simplify and select

// Returns the nodes in the order of their removal.
static IndexVec simplify(Coloring *coloring) {
    Arena *arena = coloring->allocation->arena;
    Node *nodes = coloring->nodes.items;
    IndexVec removed = {0};
    vec_reserve(arena, &removed, coloring->nodes.count);
    RankedVec candidates = {0}; // by the cost of spilling, for each neighbour that it would relieve
    for (uint32_t i = coloring->nodes.count; i-- > 0;) {
        nodes[i].is_removed = nodes[i].degree < nodes[i].colours;
        if (nodes[i].is_removed)
            removed.items[removed.count++] = i;
        else
            vec_push(arena, &candidates,
                     (Ranked){key_of_weight(nodes[i].piece->weight / ((float)nodes[i].degree + 1)), i});
    }
    vec_sort(candidates, lowest_key_first);
    const Ranked *cheapest = candidates.items;
    for (uint32_t done = 0; done < coloring->nodes.count; done++) {
        if (done == removed.count) {
            while (nodes[cheapest->number].is_removed) cheapest++;
            nodes[cheapest->number].is_removed = true;
            removed.items[removed.count++] = cheapest->number;
        }
        const Node *node = &nodes[removed.items[done]];
        for (uint32_t k = 0; k < node->neighbour_count; k++) {
            Node *other = &nodes[node->neighbours[k]];
            if (other->is_removed || --other->degree >= other->colours) continue;
            other->is_removed = true;
            removed.items[removed.count++] = node->neighbours[k];
        }
    }
    return removed;
}

// A node leaves alone, if it can, the registers that its uncoloured neighbours want.
static bool select_colour(Coloring *coloring, Node *node) {
    Preferences preferences = {0};
    for (uint32_t k = 0; k < node->neighbour_count; k++) {
        const Node *other = &coloring->nodes.items[node->neighbours[k]];
        const Web *web = &coloring->allocation->webs[other->piece->web];
        if (other->is_removed) preferences.of[web->preferred] -= web->preference / 4;
    }
    node->is_removed = false;
    return try_register(coloring->allocation, node->piece, &preferences, 0);
}

void allocate_by_coloring(Allocation *allocation) {
    Coloring coloring = {.allocation = allocation};
    build_graph(&coloring);
    IndexVec stack = simplify(&coloring);
    PieceVec spilled = {0};
    while (stack.count) {
        Node *node = &coloring.nodes.items[vec_pop(&stack)];
        if (!select_colour(&coloring, node)) vec_push(allocation->arena, &spilled, node->piece);
    }
    place_spilled_webs(allocation, spilled);
}
