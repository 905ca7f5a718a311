// Functions in SSA form: blocks, instructions, and the edits that keep them consistent.
//
// An instruction is also the value that it computes. Constants, addresses of symbols and of stack
// slots, and parameters are "placeless" values that sit in no block. Instructions and blocks have dense
// ids, so a pass keeps its facts about them in plain arrays.
//
// A value knows how many uses it has, but not where they are. Replacing it leaves a tombstone that
// points to the replacement, and `arg` follows tombstones, so a replacement takes constant time.
#pragma once

#include "ir/evaluate.h"
#include "ir/module.h"

typedef struct Inst Inst;
typedef struct Block Block;
typedef struct Loop Loop;
typedef struct Home Home;
typedef struct Assembly Assembly;
typedef struct Footprint Footprint;
typedef Vec(Inst *) InstVec;
typedef Vec(Block *) BlockVec;

// A parameter after System V classification: the front end has split small structs into scalars,
// widened narrow integers to i32, and turned a result in memory into a first parameter.
typedef struct {
    IrType type;
    bool is_restrict;
    // With a size, the value is the address of an object that is passed by copying it to the stack.
    uint32_t byval_size, byval_align;
    // In a call of an always_inline function: what the source shows of the bytes from this pointer to the end of its
    // variable, and to the end of its array. They bound the callee's `object_size`s; 0 is unknown.
    uint32_t room[2];
} Parameter;

// A call's signature lists every argument that it passes, variadic ones too.
typedef struct {
    IrType results[2]; // IR_VOID where there is none; an f80 comes alone, or with another
    bool is_variadic;  // also set on a call without a prototype
    uint32_t parameter_count;
    Parameter *parameters;
} Signature;

// The values low to high, signed and sign-extended like constants, go to one successor.
typedef struct {
    int64_t low, high;
    uint32_t successor;
} SwitchCase;

// For qsort: by `low`.
int compare_switch_cases(const void *a, const void *b);

// X(name, word in the text form)
#define BRANCH_CONSTRUCTS(X)      \
    X(UNKNOWN, "unknown")         \
    X(IF, "if")                   \
    X(IF_ELSE, "if_else")         \
    X(CONDITIONAL, "conditional") \
    X(WHILE, "while")             \
    X(FOR, "for")                 \
    X(DO, "do")                   \
    X(VALUE, "value") /* && or || computed as a number */

typedef enum __attribute__((packed)) {
#define X(name, word) CONSTRUCT_##name,
    BRANCH_CONSTRUCTS(X)
#undef X
} BranchConstruct;

// A branch that goes one way with a chance of p, at random, is missed 2p(1 - p) of the time by a predictor that expects
// what it saw last. Its "surprise" is its real misses as a percentage of those: near 0 if it follows a pattern.
enum { FULL_SURPRISE = 100, USUAL_SURPRISE = 35 };

// What the source says about a two-way branch, and what a profile adds.
typedef struct {
    const Name *macro; // the outermost macro that the test was written in, or null
    BranchConstruct construct;
    int8_t expected;          // __builtin_expect: 1 for successor 0, -1 for successor 1, else 0
    uint8_t unroll;           // of a loop's test: the copies that `#pragma GCC unroll` asks for, 1 for none; else 0
    bool in_and, in_or;       // the test is an operand of && or of ||
    bool is_negated;          // successor 0 is where the construct's whole condition heads for false
    bool compares_enumerator; // one side is an enumeration constant
    bool tests_pointer;       // the condition is a pointer, or compares two
    uint8_t surprise;         // as measured; 0 if it is unknown
} BranchSource;

// X(name, word in the text form)
#define INST_FLAGS(X)                                                                                            \
    X(NO_WRAP, "nowrap")    /* add, sub, mul, shl, neg: no signed overflow; zext: the operand is not negative */ \
    X(EXACT, "exact")       /* div, udiv, sar, shr: there is no remainder */                                     \
    X(VOLATILE, "volatile") /* load, store, memcpy, memset */                                                    \
    X(QUIET, "quiet")       /* flt, fle, fgt, fge: a quiet NaN raises no exception, as with isless */            \
    X(HOLDS_ARRAY, "array") /* slot: for the stack protector */                                                  \
    X(HOLDS_CHARACTERS, "characters") /* slot: the array is one of characters */                                 \
    X(FORWARDS, "forwards") /* call: once its function is inlined, it passes on that call's variadic arguments */

enum {
#define X(name, word) INST_BIT_##name,
    INST_FLAGS(X)
#undef X
};
enum {
#define X(name, word) INST_##name = 1 << INST_BIT_##name,
    INST_FLAGS(X)
#undef X
};

// What the type rules (C17 6.5p7) say about a load or a store. Two accesses cannot overlap if both have a class
// and the classes differ, or if both name a struct member and the members differ. Characters, union
// members and may_alias types have the tag zero, and so has everything under -fno-strict-aliasing. The bit-fields of a
// struct have no class, and count as one member.
typedef struct {
    uint32_t scalar_class : 8; // one number for each scalar type, ignoring signedness; all pointers share one
    uint32_t member : 24;      // one number for each member of each struct; 0 for an access through a plain pointer
} AliasTag;

static inline bool same_tag(AliasTag a, AliasTag b) { return a.scalar_class == b.scalar_class && a.member == b.member; }

// The stack pointer is a multiple of this at every call, and no slot may ask for more.
enum { STACK_ALIGNMENT = 16 };

// An instruction, or a placeless value. It lives in its function's arena.
struct Inst {
    Op op;
    IrType type; // of the result
    uint16_t flags;
    uint32_t id;
    uint32_t arg_count;
    uint32_t use_count;
    Position position;
    AliasTag tag;
    Inst **args;  // read with `arg`, written with `set_arg`
    Block *block; // null for a placeless value
    Inst *prev, *next;
    union {
        struct {                // const
            int64_t integer;    // sign-extended from the type's width; a float's bits, zero-extended
            uint64_t high_bits; // sign and exponent of an f80; the upper half of a v128
        };
        struct { // global
            int64_t offset;
            Symbol *symbol;
        };
        struct {              // slot, param
            const Name *name; // in the source, or null
            union {
                uint32_t size;  // slot
                uint32_t index; // param
            };
            uint32_t align; // slot
        };
        struct {               // switch
            SwitchCase *cases; // sorted and disjoint
            uint32_t case_count;
        };
        const Signature *signature; // call
        const Assembly *assembly;   // asm
        BranchSource source;        // br
        uint32_t arg_capacity;      // phi
        Inst *replacement;          // replaced
        Inst *own_args[2];          // where `args` points when the operation has no payload
    };
};

// In place of the number of an edge.
enum { NO_SUCCESSOR = UINT32_MAX };

// One end of a control-flow edge. Two blocks may be joined by several edges.
typedef struct {
    Block *block;      // the other end
    uint32_t index;    // this edge's place in that block's opposite list
    float probability; // in `succs`: the chance that the block is left this way
} Edge;

// A run of instructions that is entered at the top and left at the bottom.
struct Block {
    uint32_t id;        // its index in the function's list
    Inst *first, *last; // phis first, one terminator last
    Vec(Edge) preds, succs;
    // Set on the successors of `indirect`, and only on them. A function has at most one `indirect`, which
    // is such a block's only predecessor; so an edge that cannot be split never needs to be.
    Symbol *label;

    // The results of analyses: see analysis.h.
    Block *idom, *far_dominator, *first_dominated, *next_dominated;
    uint32_t dominator_depth, dominator_enter, dominator_leave;
    float frequency;
    Loop *loop;
};

// Flags that a pass has found to be true of a symbol.
typedef struct {
    const Name *name;
    uint32_t flags;
} SymbolFact;

// What passes have made for a function that must live as long as its module, if the function is kept. See additions.h.
typedef struct {
    Arena arena;       // symbols, their data, and signatures
    SymbolVec symbols; // not in the module yet; their ids continue from the module's
    Map by_name;       // an index into `symbols`, plus one
    Vec(SymbolFact) facts;
} Additions;

// A body. It belongs to its symbol, unless it is a clone.
struct Function {
    Arena arena; // holds the function itself, its blocks and its instructions
    Module *module;
    Symbol *symbol;
    const Signature *signature; // in the module's arena
    Position position;
    Inst **params;
    InstVec slots;
    InstVec addresses;       // every `global` value made so far, used or not
    BlockVec blocks;         // the entry, which has no predecessors, comes first
    SymbolVec labels;        // every label symbol of this function, even one whose block is gone
    Vec(Home) homes;         // under -g; a clone has none
    uint32_t id_count;       // above every instruction's id
    double entry_count;      // how often it is called in a run, measured or estimated; 0 when unknown
    bool awaits_clean_up;    // a step over the whole module has given it new constants, or taken stores from it
    bool has_made[OP_COUNT]; // see may_have
    Additions additions;
    const Footprint *footprint; // what a call of it may touch, once that is known: see footprint.h. A clone has none

    Inst **constants; // a hash table, chained through `next`
    uint32_t constant_count, constant_capacity;

    unsigned valid_analyses;
    Arena loop_arena;
    Vec(Loop *) loops;
    bool is_irreducible; // some cycle has several entries, and so is not among the loops
};

// ---- Functions and blocks

// A function with its parameters and an empty entry block. The caller sets symbol->function.
Function *function_new(Module *module, Symbol *symbol, const Signature *signature);
// Frees it with all its blocks and instructions.
void function_free(Function *fn);
// An empty block, last in the list.
Block *new_block(Function *fn);

// A signature without results, whose parameters the caller fills in.
Signature *new_signature(Module *module, uint32_t parameter_count);
// Whether a call with one signature passes and receives exactly what the other declares.
bool signatures_match(const Signature *a, const Signature *b);
// Whether any parameter is passed by copying it to the stack.
bool has_byval(const Signature *signature);
static inline uint32_t result_count(const Signature *signature) {
    return !!signature->results[0] + !!signature->results[1];
}

// False only if no instruction was made with this operation, so that a pass can leave without a walk. Note that
// `simplify` turns one piece of arithmetic into another in place.
static inline bool may_have(const Function *fn, Op op) { return fn->has_made[op]; }
static inline bool may_have_queries(const Function *fn) {
    return may_have(fn, OP_IS_CONSTANT) || may_have(fn, OP_OBJECT_SIZE);
}

static inline Block *entry_block(const Function *fn) { return fn->blocks.items[0]; }
static inline Block *succ(const Block *block, uint32_t index) { return block->succs.items[index].block; }
static inline Block *pred(const Block *block, uint32_t index) { return block->preds.items[index].block; }
// The chance that the predecessor takes this edge.
static inline float pred_probability(const Block *block, uint32_t index) {
    return pred(block, index)->succs.items[block->preds.items[index].index].probability;
}

// The surprise of the branch or switch that ends the block, as a share; the usual one if it is unknown.
static inline float surprise_of(const Block *block) {
    uint8_t measured = block->last->op == OP_BR ? block->last->source.surprise : 0;
    return (float)(measured ? measured : USUAL_SURPRISE) / FULL_SURPRISE;
}

// Sets the probabilities of a branch's two edges.
static inline void set_chance(Block *block, uint32_t successor, float chance) {
    block->succs.items[successor].probability = chance;
    block->succs.items[!successor].probability = 1 - chance;
}

// Blocks added meanwhile are visited too. The outer loop only declares the index.
#define for_each_block(block, fn)                                                      \
    for (uint32_t block##_index = 0, block##_once = 1; block##_once; block##_once = 0) \
        for (Block * block; block##_index < (fn)->blocks.count && (block = (fn)->blocks.items[block##_index++], true);)

// The body may remove or move the current instruction, but not the one that comes next.
#define for_each_inst(inst, block) \
    for (Inst *inst = (block)->first, *inst##_next; inst && (inst##_next = inst->next, true); inst = inst##_next)
#define for_each_inst_reverse(inst, block) \
    for (Inst *inst = (block)->last, *inst##_next; inst && (inst##_next = inst->prev, true); inst = inst##_next)
#define for_each_phi(phi, block)                                                                              \
    for (Inst *phi = (block)->first, *phi##_next; phi && phi->op == OP_PHI && (phi##_next = phi->next, true); \
         phi = phi##_next)

// Every instruction of a function, in block order. `break` ends only the current block.
#define for_each_inst_in(inst, fn)   \
    for_each_block(inst##_block, fn) \
        for_each_inst(inst, inst##_block)

// Every body in a module. The loop's body may add symbols, or free the function.
#define for_each_function(fn, module)                                        \
    for (uint32_t fn##_id = 0; fn##_id < (module)->symbols.count; fn##_id++) \
        for (Function *fn = (module)->symbols.items[fn##_id]->function; fn; fn = NULL)

// ---- Placeless values. Equal constants, and equal addresses, are the same instruction.

// The value is cut down to the type.
Inst *int_constant(Function *fn, IrType type, int64_t value);
Inst *float_constant(Function *fn, IrType type, long double value);
// A constant of any type from its representation.
Inst *bits_constant(Function *fn, IrType type, uint64_t low, uint64_t high);
Inst *undefined_value(Function *fn, IrType type);
Inst *global_address(Function *fn, Symbol *symbol, int64_t offset);
// Call this after changing the symbol of a `global` value in place.
void rehash_constants(Function *fn);
// Fresh stack memory. The name may be null.
Inst *new_slot(Function *fn, uint32_t size, uint32_t align, const Name *name);

// Gives the function a new, unused value for a parameter. Returns the old one, which the caller replaces.
Inst *renew_parameter(Function *fn, uint32_t index);

// A constant read in three ways: as its bits, as a floating number, and as an unsigned integer.
static inline IrValue constant_value(const Inst *constant) { return (IrValue){constant->integer, constant->high_bits}; }
long double float_value(const Inst *constant);
static inline uint64_t unsigned_value(const Inst *constant) {
    return (uint64_t)constant->integer & low_mask(ir_bits(constant->type));
}
// Eight copies of a constant's lowest byte, as memset writes them.
static inline uint64_t repeated_byte(const Inst *constant) {
    return (uint8_t)constant->integer * (UINT64_MAX / UINT8_MAX);
}
// Whether it sits in no block.
static inline bool is_placeless(const Inst *value) { return op_info[value->op].shape == SHAPE_PLACELESS; }
static inline bool is_constant_or_global(const Inst *value) { return value->op == OP_CONST || value->op == OP_GLOBAL; }
static inline bool is_int_constant(const Inst *value) { return value->op == OP_CONST && ir_is_integer(value->type); }
static inline bool is_constant(const Inst *value, int64_t integer) {
    return is_int_constant(value) && value->integer == integer;
}

// ---- Operands

// The value that now stands for this one.
static inline Inst *current_value(Inst *value) {
    while (value->op == OP_REPLACED) {
        Inst *next = value->replacement;
        if (next->op == OP_REPLACED) value->replacement = next->replacement;
        value = next;
    }
    return value;
}

// An operand, past any tombstones.
static inline Inst *arg(const Inst *inst, uint32_t index) {
    Inst *value = inst->args[index];
    if (value->op == OP_REPLACED) inst->args[index] = value = current_value(value);
    return value;
}

// Changes an operand, and keeps the use counts right.
static inline void set_arg(Inst *inst, uint32_t index, Inst *value) {
    if (inst->args[index]) arg(inst, index)->use_count--;
    inst->args[index] = value = current_value(value);
    value->use_count++;
}

#define for_each_arg(value, inst)                                                                                      \
    for (Inst **value##_at = (inst)->args, *value;                                                                     \
         value##_at != (inst)->args + (inst)->arg_count && (value = arg(inst, (uint32_t)(value##_at - (inst)->args))); \
         value##_at++)

// The pointer that an address is an offset from. A long chain is not followed to its end, which would take quadratic
// time.
static inline const Inst *without_offsets(const Inst *address) {
    enum { LONGEST_CHAIN = 64 };
    for (unsigned steps = 0; address->op == OP_OFFSET && steps < LONGEST_CHAIN; steps++) address = arg(address, 0);
    return address;
}

// The symbol that a call names; null for an indirect call, and for any other instruction.
static inline Symbol *direct_callee(const Inst *inst) {
    const Inst *callee = inst->op == OP_CALL ? arg(inst, 0) : NULL;
    return callee && callee->op == OP_GLOBAL && !callee->offset ? callee->symbol : NULL;
}
// That symbol's body, if the module has it; or null.
static inline Function *called_body(const Inst *inst) {
    return direct_callee(inst) ? direct_callee(inst)->function : NULL;
}

// Whether it is a direct call of a symbol that has any of these flags.
static inline bool calls_with(const Inst *inst, uint32_t symbol_flags) {
    return direct_callee(inst) && symbol_has(direct_callee(inst), symbol_flags);
}

// Whether the function refers to a symbol that has any of these flags.
bool names_symbol_with(const Function *fn, uint32_t symbol_flags);

// Whether it asks what the optimizer knows, as __builtin_constant_p and __builtin_object_size do.
static inline bool is_query(const Inst *inst) { return inst->op == OP_IS_CONSTANT || inst->op == OP_OBJECT_SIZE; }
// The bits of the kind of an object_size: it may stop at the end of a member; it asks for the least size and not the
// greatest; the answer need not be a constant.
enum { MEMBER_SIZE = 1, LEAST_SIZE = 2, DYNAMIC_SIZE = 4 };
// A call of this name that `forwards` gives the number of arguments that it would pass on.
#define FORWARDED_COUNT "__builtin_va_arg_pack_len"
// The answer to a query when nothing is known.
static inline int64_t answer_if_unknown(const Inst *query) {
    return query->op == OP_OBJECT_SIZE && !(arg(query, 1)->integer & LEAST_SIZE) ? -1 : 0;
}
// The first instruction after this one that does not just take one of its further results.
static inline Inst *after_results(const Inst *inst) {
    Inst *next = inst->next;
    while (next->op == OP_SECOND || next->op == OP_OUTPUT) next = next->next;
    return next;
}
// Whether it says where a slot's life begins or ends. It gives no code.
static inline bool is_slot_marker(const Inst *inst) { return inst->op == OP_SLOT_BEGIN || inst->op == OP_SLOT_END; }
// The instruction that takes a call's second result, or null.
static inline Inst *second_result(const Inst *call) { return call->next->op == OP_SECOND ? call->next : NULL; }

// The type that a load reads or a store writes; IR_VOID for any other instruction.
static inline IrType accessed_type(const Inst *inst) {
    return inst->op == OP_LOAD ? inst->type : inst->op == OP_STORE ? arg(inst, 1)->type : IR_VOID;
}

// Whether it writes to the address in its first operand, and nowhere else.
static inline bool writes_at_address(const Inst *inst) {
    return inst->op == OP_STORE || inst->op == OP_MEMCPY || inst->op == OP_MEMSET;
}

// ---- Instructions

// An instruction in no block yet, whose operands are all null. build.h is the easy way to make one.
Inst *new_inst(Function *fn, Op op, IrType type, uint32_t arg_count);
// Puts it before `before`, or at the end of the block when that is null.
void insert_inst(Inst *inst, Block *block, Inst *before);
// The same for one that is in a block already.
void move_inst(Inst *inst, Block *block, Inst *before);
// Takes it out of its block and gives up its operands.
void remove_inst(Inst *inst);
// Removes `inst`, and makes all its uses into uses of `value`.
void replace_inst(Inst *inst, Inst *value);

// A phi at the start of the block, with a null operand for each predecessor.
Inst *new_phi(Function *fn, Block *block, IrType type);
// Null only in a block that has no terminator yet.
Inst *first_non_phi(const Block *block);

// Whether it must run even if its result is unused.
bool has_effect(const Inst *inst);

// Whether a block has nothing but phis and a return of at most one value.
bool only_returns(const Block *block);
// What is returned, if anything, when an edge into such a block is taken.
Inst *returned_along(const Block *from, uint32_t successor);

// ---- Edges. Each of these edits discards the analyses.

// The phis of `to` get a null operand, which the caller sets. Returns the new index in to->preds.
uint32_t add_edge(Function *fn, Block *from, Block *to, float probability);
// The last successor takes the place of the removed one; phi operands follow their edges.
void remove_edge(Function *fn, Block *from, uint32_t successor);
// Points an edge at another block, as remove_edge and add_edge would, but keeps its place in `from`.
uint32_t redirect_edge(Function *fn, Block *from, uint32_t successor, Block *to);
// Points an edge at a copy of its target, whose phis get the operands that the target's had.
void move_edge_to_twin(Function *fn, Block *from, uint32_t successor, Block *twin);
// Puts a new block, which only jumps, on the edge.
Block *split_edge(Function *fn, Block *from, uint32_t successor);
// Moves `first_moved` and all after it, with the outgoing edges, to a new block. The old one is left unterminated.
Block *split_block(Function *fn, Inst *first_moved);
// Exchanges the two successors of a branch.
void swap_successors(Block *block);
// Replaces the terminator by a jump along one of its edges.
void keep_only_successor(Function *fn, Block *block, uint32_t successor);
// If the block jumps to one that has no other way in, takes over its instructions and edges. Says whether it did.
bool absorb_successor(Function *fn, Block *block);
// Removes the terminator and the outgoing edges.
void remove_terminator(Function *fn, Block *block);

// The instructions and the floating liberties that the code of a function may use.
static inline Target target_of(const Function *fn) {
    return joint_target(fn->module->target, (Target){.features = fn->symbol->features});
}
