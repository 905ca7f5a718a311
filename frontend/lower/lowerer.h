// Lowering: from the checked tree to the IR. Every local variable gets a stack slot, and every use of it is a load or
// a store; mem2reg makes SSA values of them later.
//
// The value of a simple scalar is an instruction of its own width. That of a struct, or of any other compound type, is
// its address.
#pragma once

#include "frontend/check/checker.h"
#include "ir/build.h"
#include "ir/description.h"

// An object in memory.
typedef struct {
    Inst *address;
    const CType *type;
    const Member *bit_field; // or null; the address is then that of its unit
    AliasTag tag;
} Object;

typedef struct Region Region;
typedef struct Life Life;
typedef struct JumpTarget JumpTarget;

// Which variables of a function are alive, for slots.c.
typedef struct {
    Region *region; // the innermost; null in the function's outermost block
    Life *newest;
    InstVec temporaries, markers;
    Vec(JumpTarget) targets; // by the number of a label
    uint32_t clock;          // counts declarations, regions, labels and jumps, in the order of the text
    bool is_given_up;
} Lives;

// The load of a variable that has no initializer, for unset.c.
typedef struct {
    const Inst *load;
    const Expr *name;
} DoubtfulRead;

// It lasts for the whole unit. The caller sets `checker` and `module`.
typedef struct {
    Checker *checker;
    Module *module;
    EntityVec referenced;        // every entity that has a symbol
    Map strings;                 // contents and size to 1 + the id of the symbol
    Map array_flags;             // by a record's id: one more than the flags of a slot that holds it
    Vec(const Name *) templates; // of assembly, which may mention symbols
    const Name *recent_path;
    uint16_t recent_file;
    Map described;                     // under -g: the address of a CType or a Record to the id of its description
    Vec(const CType *) described_tags; // whose contents have yet to be described

    // The function that is being lowered.
    Arena scratch;
    Builder builder;
    Block *nowhere; // collects the code that cannot be reached
    const Entity *function;
    uint64_t frame_size;
    Lives lives;
    Inst *result_address;  // if the result is returned in memory
    const Object *updated; // the target of the UPDATE that is being lowered
    Inst *old_value;       // and what was read from it
    Block *dispatch;       // the one `indirect` that all computed gotos share
    Inst *dispatch_slot;
    Vec(DoubtfulRead) doubtful_reads;
    Description *scope; // the innermost, under -g; else null
} Lowerer;

// Whether the function that is being lowered may use these instructions.
static inline bool may_use(const Lowerer *lowerer, CpuFeatures features) {
    return target_has(function_target(lowerer->checker, lowerer->function), features);
}

// ---- unit.c

// Lowers the entities that the last external declaration defined. Returns true if some function was put off until
// it is known to be needed, so that its tree must be kept.
bool lower_definitions(Lowerer *lowerer);
// Lowers what was put off and is needed, and settles the linkage of all symbols.
void finish_module(Lowerer *lowerer);
// The entity's symbol, which is made at the first call.
Symbol *symbol_of(Lowerer *lowerer, Entity *entity);

// ---- data.c

// Gives a static variable's symbol its size and contents.
void define_data(Lowerer *lowerer, Entity *entity);
// An unnamed constant that holds the initializer's contents.
Symbol *constant_data(Lowerer *lowerer, const Initializer *initializer, const CType *type);
// Equal literals share one.
Symbol *string_symbol(Lowerer *lowerer, const Expr *string);
Symbol *label_symbol(Lowerer *lowerer, Label *label);

// ---- describe.c: for -g

// Round the lowering of a function, and of a block. The second pair does nothing without -g.
void begin_function_description(Lowerer *lowerer, const Entity *function);
void end_function_description(Lowerer *lowerer, const Entity *function);
void enter_scope(Lowerer *lowerer, const Stmt *block);
void leave_scope(Lowerer *lowerer, const Stmt *block);
// Records that the builder's position is in the current scope.
void note_scope(Lowerer *lowerer);
// At the end of the unit.
void describe_globals(Lowerer *lowerer);

// ---- flow.c

Position position_of(Lowerer *lowerer, Location at);
// Gives this place to the instructions that follow, unless it is 0.
void set_position(Lowerer *lowerer, Location at);
static inline bool is_reachable(const Lowerer *lowerer) { return lowerer->builder.block != lowerer->nowhere; }
static inline Block *add_block(Lowerer *lowerer) { return new_block(lowerer->builder.fn); }
// Goes on in this block, if anything leads to it.
static inline void enter_block(Lowerer *lowerer, Block *block) {
    lowerer->builder.block = block->preds.count ? block : lowerer->nowhere;
}
// These leave the builder nowhere.
void jump(Lowerer *lowerer, Block *target);
void terminate(Lowerer *lowerer, Op op);
// Branches on a scalar expression, with && and || as control flow.
void lower_condition(Lowerer *lowerer, const Expr *expr, Block *if_true, Block *if_false, BranchSource source);
// `op` is OP_EQ or OP_NE, also for a floating-point value.
Inst *compare_with_zero(Lowerer *lowerer, Op op, Inst *value);
// Whether the expression is other than zero, as an i32 that is 0 or 1.
Inst *lower_truth(Lowerer *lowerer, const Expr *expr);
// The value of && or ||, and of ?:.
Inst *lower_logical(Lowerer *lowerer, const Expr *expr);
Inst *lower_conditional(Lowerer *lowerer, const Expr *expr);

// Paths that meet, each with a value.
typedef struct {
    Block *block;
    Inst *values[2];
} Merge;

// Jumps to the merge. The value may be null.
void arrive(Lowerer *lowerer, Merge *merge, Inst *value);
// Goes on after the merge, and returns the merged value.
Inst *finish_merge(Lowerer *lowerer, const Merge *merge, IrType type);

// ---- slots.c

// The slot of an automatic variable, which is made at the first call.
Inst *variable_address(Lowerer *lowerer, Entity *variable);
// Memory that lasts until the end of the current statement.
Inst *temporary_slot(Lowerer *lowerer, const CType *type);
// Ends the lives of the temporaries, but for so many of the oldest.
void end_temporaries(Lowerer *lowerer, uint32_t kept);
// A variable lives from here until its region is closed.
void begin_life(Lowerer *lowerer, Entity *variable);
void open_region(Lowerer *lowerer);
void close_region(Lowerer *lowerer);
// To be called before a jump to a label, before a switch that has it among its cases, and once the label is placed. A
// null label stands for the target of a computed goto.
void note_jump(Lowerer *lowerer, const Label *label);
void note_case(Lowerer *lowerer, const Label *label, Inst *dispatch);
void note_label(Lowerer *lowerer, const Label *label);
// Ends the variables that the forward jumps to this label have left. Null is for the block that computed gotos share.
void end_left_lives(Lowerer *lowerer, const Label *label);
// For the block by which computed gotos arrive at a label.
void note_arrival(Lowerer *lowerer, const Label *label);
// At the end of a function.
void finish_lives(Lowerer *lowerer);

// ---- memory.c

static inline Inst *word_constant(const Lowerer *lowerer, int64_t value) {
    return int_constant(lowerer->builder.fn, IR_I64, value);
}
// Where an lvalue, or a struct's value, is.
Object lower_object(Lowerer *lowerer, const Expr *expr);
// An object with the alias tag of its type.
Object object_at(const Lowerer *lowerer, Inst *address, const CType *type);
Inst *load(Lowerer *lowerer, const Object *object);
// Returns the value that the object then has.
Inst *store(Lowerer *lowerer, const Object *object, Inst *value);
// 1 to 8 bytes as an integer of the given type, without touching any others.
Inst *load_bytes(Lowerer *lowerer, Inst *address, unsigned size, IrType type, const Object *object);
void store_bytes(Lowerer *lowerer, Inst *address, unsigned size, Inst *value, const Object *object);
// The same for the value of an expression.
Inst *store_value_of(Lowerer *lowerer, const Object *object, const Expr *expr);
// A temporary that holds the value of the expression.
Inst *lower_to_temporary(Lowerer *lowerer, const Expr *expr);
void initialize_variable(Lowerer *lowerer, Entity *variable);

// ---- expressions.c

// Whether it is __builtin_va_arg_pack(), which stands for the variadic arguments of the function in hand.
static inline bool is_argument_pack(const Expr *expr) { return expr->kind == EXPR_INTRINSIC && expr->op == OP_CALL; }
// Null for a void expression.
Inst *lower_value(Lowerer *lowerer, const Expr *expr);
// For an expression whose value is not used.
void lower_effect(Lowerer *lowerer, const Expr *expr);
// Any conversion between simple types but that to _Bool.
Inst *convert_value(Lowerer *lowerer, Inst *value, const CType *from, const CType *to);
// A _BitInt is kept extended to its integer type, but in memory and in calls its upper bits may be anything.
Inst *cut_to_width(Lowerer *lowerer, Inst *value, unsigned width, bool is_signed);
static inline Inst *normalize(Lowerer *lowerer, Inst *value, const CType *type) {
    return is_bit_precise(type) && !is_wide(type) ? cut_to_width(lowerer, value, bit_width(type), type->is_signed)
                                                  : value;
}

// ---- wide.c: integers of two words

typedef struct {
    Inst *low, *high;
} WordPair;

// The value of any integer or pointer.
WordPair lower_pair(Lowerer *lowerer, const Expr *expr);
void store_pair(Lowerer *lowerer, const Object *object, WordPair value);
// For the operands of a wide type.
Inst *compare_pairs(Lowerer *lowerer, Op op, WordPair a, WordPair b);
// The value of a wide bit-field is a temporary.
Inst *load_wide_field(Lowerer *lowerer, const Object *object);
Inst *store_wide_field(Lowerer *lowerer, const Object *object, Inst *value);
Inst *lower_overflow(Lowerer *lowerer, const Expr *expr);

// ---- vectors.c

// Whether the type is a vector that one register of this function can hold.
bool is_register_vector(const Lowerer *lowerer, const CType *type);
// The value of such a vector, and not its address.
Inst *lower_vector(Lowerer *lowerer, const Expr *expr);
// That, or the value of a simple scalar.
Inst *lower_operand(Lowerer *lowerer, const Expr *expr);
// A vector from its lanes, which are null for zeros.
Inst *build_vector(Lowerer *lowerer, const CType *type, Inst **lanes);
// An EXPR_MACHINE of any type.
Inst *lower_machine(Lowerer *lowerer, const Expr *expr);
// Whether the expression is a lane of such a vector, and is best reached through the whole. These two then do that.
bool is_register_lane(const Lowerer *lowerer, const Expr *expr);
Inst *read_lane(Lowerer *lowerer, const Expr *lane);
void write_lane(Lowerer *lowerer, const Expr *lane, Inst *value);

// ---- assembly.c

void lower_assembly(Lowerer *lowerer, const AssemblyStmt *statement);
// What stands outside functions.
// Ends a function with the attribute `naked`, and drops the code up to `arrival`, which gave the parameters a home.
void strip_naked_function(Lowerer *lowerer, Inst *arrival);
void lower_free_assembly(Lowerer *lowerer);
// Marks as used what the `templates` mention, and empties that list.
void keep_mentioned_names(Lowerer *lowerer);

// ---- unset.c

// Warns of the doubtful reads that some path reaches before any assignment.
void warn_of_unset_variables(Lowerer *lowerer);

// ---- statements.c

// Sets the function of the entity's symbol.
void lower_function(Lowerer *lowerer, Entity *function);
// `expr` is the statement expression whose body the block is, or null. Returns its value.
Inst *lower_block(Lowerer *lowerer, const Stmt *block, const Expr *expr);
// Runs the cleanups, and frees the variable-length arrays, from the guard `from` out to `to`.
void unwind(Lowerer *lowerer, const Guard *from, const Guard *to);

// ---- abi.c: the System V calling convention

// Whether a result of this type is written through a hidden first parameter.
bool returns_in_memory(const CType *result);
// Makes the function, and gives its parameters their addresses.
Function *lower_prologue(Lowerer *lowerer, Entity *function);
// The value is null if there is none.
void lower_return(Lowerer *lowerer, Inst *value, const Guard *guard);
Inst *lower_call(Lowerer *lowerer, const Expr *call);
Inst *lower_va_arg(Lowerer *lowerer, const Expr *expr);
