// A module is one translation unit, or several that have been linked: its symbols, and the data or the function that
// each one names.
#pragma once

#include "ir/opcodes.h"
#include "ir/target.h"
#include "support/map.h"
#include "support/name.h"
#include "support/position.h"
#include "support/vec.h"

typedef struct Description Description;
typedef struct Function Function;
typedef struct Symbol Symbol;
typedef Vec(Symbol *) SymbolVec;

typedef enum __attribute__((packed)) {
    SYMBOL_FUNCTION,
    SYMBOL_DATA,
    SYMBOL_LABEL, // the address of a block, for computed goto; always local
} SymbolKind;

// X(name, word in the text form)
#define SYMBOL_FLAGS(X)                                                                                   \
    X(LOCAL, "local")                 /* not visible to other units */                                    \
    X(WEAK, "weak")                   /* may be overridden or, if undefined, be null */                   \
    X(HIDDEN, "hidden")               /* ELF visibilities */                                              \
    X(PROTECTED, "protected")         /* */                                                               \
    X(USED, "used")                   /* kept, as it is, even when nothing refers to it */                \
    X(THREAD, "thread")               /* data: one copy for each thread */                                \
    X(READ_ONLY, "read_only")         /* data: never written, and not volatile */                         \
    X(COMMON, "common")               /* data: a tentative definition under -fcommon */                   \
    X(INLINE_ONLY, "inline_only")     /* the body may be inlined, but another unit has the definition */  \
    X(INLINE_HINT, "inline_hint")     /* declared inline */                                               \
    X(ALWAYS_INLINE, "always_inline") /* */                                                               \
    X(NO_INLINE, "no_inline")         /* */                                                               \
    X(NO_RETURN, "no_return")         /* */                                                               \
    X(RETURNS_TWICE, "returns_twice") /* like setjmp */                                                   \
    X(NO_READ, "no_read")             /* a call reads no memory that can change */                        \
    X(NO_WRITE, "no_write")           /* a call returns, and has no effect but its result */              \
    X(MALLOC, "malloc")               /* the result points to memory that no other pointer reaches */     \
    X(COLD, "cold")                   /* rarely called */                                                 \
    X(CONSTRUCTOR, "constructor")     /* runs before main */                                              \
    X(DESTRUCTOR, "destructor")       /* runs at exit */                                                  \
    X(MAY_LOOP, "may_loop")           /* qualifies no_write: a call might never return */                 \
    X(ONLY_ERRNO, "only_errno")       /* a call touches no memory but errno */                            \
    X(UNESCAPED, "unescaped")         /* data: its address never passes from one function to another */   \
    X(INITIAL_EXEC, "initial_exec")   /* qualifies thread: at a fixed distance from the thread pointer */ \
    X(RETAINED, "retained")           /* the linker keeps it too, under --gc-sections */                  \
    X(UNOPTIMIZED, "unoptimized")     /* compiled as at -O0, and never inlined unless it must be */       \
    X(KEEPS_LOOPS, "keeps_loops")     /* none of its loops becomes a call of memset or its like */        \
    X(GUARDED, "guarded")             /* has a stack canary under any -fstack-protector option */         \
    X(UNGUARDED, "unguarded")         /* never has one */                                                 \
    X(FORWARDING, "forwarding")       /* passes on its variadic arguments, so exists only inlined */      \
    X(NAKED, "naked")                 /* nothing but assembly, which makes its own frame and returns */

enum {
#define X(name, word) SYMBOL_BIT_##name,
    SYMBOL_FLAGS(X)
#undef X
};
enum {
#define X(name, word) SYMBOL_##name = 1 << SYMBOL_BIT_##name,
    SYMBOL_FLAGS(X)
#undef X
};

// Eight bytes of data that hold the address `target + addend`.
typedef struct {
    uint64_t offset;
    Symbol *target;
    int64_t addend;
} DataAddress;

// The contents of a variable. Everything after the given bytes is zero, so a big empty array costs nothing.
typedef struct {
    const uint8_t *bytes;
    uint64_t byte_count;
    Vec(DataAddress) addresses; // sorted by offset; the bytes under them are zero or absent
} Data;

// A function, a variable or a label. It lives in the module's arena.
struct Symbol {
    const Name *name; // as the linker sees it; names that begin with ".L" stay out of the object's symbol table
    uint32_t id;      // its index in the module
    SymbolKind kind;
    uint32_t flags;
    uint32_t align;         // 0 for the default
    uint32_t priority;      // of a constructor; 0 for none
    uint32_t exit_priority; // of a destructor; 0 for none
    CpuFeatures features;   // of a function: the instructions that it may use besides the module's
    bool makes_calls;       // of a function: known once its own calls have been inlined, and false until then
    uint64_t size;          // of data; 0 when unknown
    const Name *section;    // null for the default
    // What to report of a call that the optimizer has not removed; or null.
    const Name *call_error, *call_warning;
    // The arguments, counted from 1, whose product is the size of the memory that a call returns; 0 for none.
    uint16_t size_arguments[2];
    // At most one of these three is set; with none, another unit defines the symbol.
    Function *function;
    Data *data;
    Symbol *alias_of; // another name for that symbol, which this module defines

    Description *description; // of a function, under -g
    // Where a definition came from, once modules are linked; else null. Read them with unit_of and name_in_unit.
    const char *unit;
    const Name *name_in_unit;
};

// An asm outside functions. Its text is for the GNU assembler as it stands.
typedef struct {
    const Name *text;
    Position position;
} FreeAssembly;

// Two hashes by which another unit can recognize a member of a struct; see link_tags.c.
typedef struct {
    uint32_t layout, naming;
} MemberShape;

typedef struct {
    Arena arena;      // symbols, data, signatures; each function has an arena of its own
    const char *name; // the main source file
    SymbolVec symbols;
    Vec(FreeAssembly) assembly;
    Map symbol_by_name, file_by_name;
    Vec(const Name *) files;     // what Position.file indexes
    Vec(Position) inlined_calls; // what Position.inlined_at indexes
    double estimated_time;       // the instructions in a run, by the functions' entry counts; 0 when unknown
    uint32_t estimated_size;     // the instructions in its functions when that was worked out
    Target target;               // the instructions and the floating liberties that its code may use
    bool is_shared;              // -fPIC: another library's definition may take the place of ours
    bool no_builtins;            // a function called memcpy or sqrt need not be the standard one
    bool no_trapping_math;       // nobody looks at floating exceptions, so code may raise more than the source would
    bool is_prepared;            // prepare_unit has been run on it, or on the units that it is made of
    bool is_read_only;           // during a sweep, and after inlining: work on a function must leave the rest as it is
    Vec(Arena) adopted_arenas;   // those of the additions that have been merged; see additions.h

    // For linking: whether its tags come from C under -fstrict-aliasing, and what each AliasTag.member stands for.
    bool obeys_type_rules;
    Vec(MemberShape) member_shapes;

    // Under -g; see description.h.
    Vec(Description *) descriptions;
    Map inlined_callees; // an index of `inlined_calls` to the id of the callee's description
} Module;

// An empty module, which the caller frees, with all its functions, by module_free.
Module *module_new(const char *name);
void module_free(Module *module);
// An empty module with the same name and options.
Module *module_like(const Module *model);
// Whether the code of one would mean the same in the other.
bool have_same_options(const Module *a, const Module *b);

// The index of a file name for Position.file. Past 65,535 files, all share the last index.
uint16_t module_file(Module *module, const Name *path);

// Null if there is none of that name.
Symbol *find_symbol(const Module *module, const Name *name);
// Takes in a symbol whose name is free, and gives it its id.
void add_symbol_to(Module *module, Symbol *symbol);
// Finds the symbol, or adds it as undefined and of this kind.
Symbol *declare_symbol(Module *module, const Name *name, SymbolKind kind);
// Adds a local symbol named `prefix.N`, for the first N that is free.
Symbol *new_local_symbol(Module *module, const char *prefix, SymbolKind kind);

// The source file that defines a symbol, and what that calls it. Logs and profiles go by these, which linking keeps.
static inline const char *unit_of(const Module *module, const Symbol *symbol) {
    return symbol->unit ? symbol->unit : module->name;
}
static inline const Name *name_in_unit(const Symbol *symbol) {
    return symbol->name_in_unit ? symbol->name_in_unit : symbol->name;
}

// Whether it has any of these flags.
static inline bool symbol_has(const Symbol *symbol, uint32_t flags) { return symbol->flags & flags; }
// Whether the object file will hold a definition.
bool is_defined(const Symbol *symbol);
// Whether the body or the contents seen here are the ones that the running program uses, and mean what they say.
bool is_final_definition(const Module *module, const Symbol *symbol);
