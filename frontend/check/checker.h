// The type checker's state, its scopes, and the pieces of a declaration on their way from the parser.
//
// There is no unchecked tree: each action of the grammar calls one function here, in declarations.h, expressions.h or
// statements.h, which checks its construct and returns the finished node.
#pragma once

#include "frontend/check/tree.h"
#include "frontend/diagnostics.h"
#include "frontend/frontend.h"
#include "frontend/standard.h"

typedef struct Binding Binding;
typedef struct Scope Scope;
typedef struct FunctionHead FunctionHead;

typedef enum { SPACE_ORDINARY, SPACE_TAG, SPACE_LABEL, SPACE_COUNT } NameSpace;

// The meaning of a name in one scope.
struct Binding {
    const Name *name;
    union {
        Entity *entity;
        Label *label;
    };
    CType *type;       // as this scope knows it; another may know more of an external name
    Binding *shadowed; // the same name further out
    Binding *next;     // in the same scope
    uint32_t depth;
    NameSpace space;
};

// Everything that is known about one name.
typedef struct {
    Binding *bindings[SPACE_COUNT];
    Entity *linked;    // the function or object of this name with linkage, visible or not
    CType *last_tag;   // under C23: the latest struct, union or enum that was defined with this tag
    uint16_t keyword;  // its kind of token, or 0
    uint8_t detail;    // a keyword's Specifier
    uint8_t attribute; // 1 + its row in the table of attributes, once it has been looked up
    uint8_t library;   // 1 + its row in the table of well-known functions
    bool is_weak;      // by #pragma weak
    bool is_excused;   // was reported, or was part of a syntax error: its being undeclared is no news
} NameInfo;

// The file, a prototype, a block, or a statement that is a block of its own (C17 6.8.4p3 and 6.8.5p5).
struct Scope {
    Scope *outer;
    Binding *bindings;
    uint32_t depth; // 0 for the file
    uint32_t brace_depth;
    bool is_prototype, is_for_clause, is_for_step, is_after_statement;
    bool is_dead; // control cannot reach the statement that comes next
    Location at;
    Location loop_at;           // where the innermost loop starts, or 0
    Location guard_at, body_at; // of an if, an else or a loop, and of its body, for parse/indentation.c
    uint8_t unroll;             // of a loop's own scope: see BranchSource
    Stmt *first, *last;
    Guard *guard;
    uint32_t outer_deepest; // of a statement expression: the function's `deepest` before it
    // Inherited from the scope outside, unless this one is a loop or a switch.
    Label *break_label, *continue_label;
    CaseList *cases;
};

// The function whose body is being read.
typedef struct {
    Entity *entity;     // null outside functions
    FunctionHead *head; // until the body begins, while old-style parameters are declared
    Definition *definition;
    Scope *scope;
    CType *result;
    Vec(Stmt *) gotos;
    uint32_t deepest; // the greatest depth of an expression so far, in the innermost statement expression
    bool has_seen_label;
    bool may_fall_through; // an attribute has said so since the last case
    uint32_t label_count, errors_before;
} CurrentFunction;

// #pragma weak name = target
typedef struct {
    const Name *name, *target;
    Location at;
} WeakAlias;

typedef struct {
    Arena *arena;     // for what lasts: types, and entities outside functions
    Arena scratch;    // for the trees of the current external declaration
    Arena flattening; // for the work on its initializers
    Diagnostics *diagnostics;
    const MacroTable *macros; // for suggestions
    const FrontendOptions *options;
    Standard standard;

    CType *basic[BASIC_TYPE_COUNT];
    CType *va_list_type, *nullptr_type;
    Vec(NameInfo *) name_pages; // by the id of the name; null where no name has been asked about
    Map members;                // record and name to 1 + the index of the member that is, or holds, that name
    uint32_t record_count, member_count, suggestion_count;
    uint32_t binding_count; // of names and scopes so far, to tell whether a construct has made any

    Scope *scope, *file_scope;
    CurrentFunction function;
    uint32_t unevaluated; // inside this many sizeof, typeof or _Generic
    uint32_t skipped;     // inside this many operands that a constant condition rules out
    bool in_static_initializer;
    const struct Specifiers *literal_storage; // those of a type name with a storage class, until its compound literal
    uint32_t default_visibility;              // symbol flags from -fvisibility
    IndexVec visibilities;                    // those of `#pragma GCC visibility push`
    OptionChange options_by_pragma;           // for the functions that are declared from here on
    Target withdrawn;                         // from the whole file, since some function has asked to do without it
    uint8_t next_unroll;                      // #pragma GCC unroll, for the loop that comes next
    bool accesses_fenv;                       // #pragma STDC FENV_ACCESS, outside functions
    Vec(WeakAlias) weak_aliases;

    TokenVec free_assembly;       // each asm outside functions, with its text as the name
    EntityVec linked;             // every entity with linkage
    EntityVec defined;            // by the current external declaration
    Vec(const CType *) own_enums; // under -g: those that are not from system headers
} Checker;

static inline bool is_never_run(const Checker *checker) { return checker->unevaluated || checker->skipped; }

#define error_at(checker, ...) report_error((checker)->diagnostics, __VA_ARGS__)
#define warn_at(checker, ...) report_warning((checker)->diagnostics, __VA_ARGS__)
#define note_at(checker, ...) report_note((checker)->diagnostics, __VA_ARGS__)

// Stops the compilation if `count` is over one of the limits that bound its time and memory.
static inline void check_limit(Checker *checker, uint64_t count, uint64_t limit, const char *what, Location at) {
    if (count > limit) report_limit(checker->diagnostics, at, what, limit);
}

// A struct with these fields, which lasts to the end of the external declaration.
#define scratch_new(checker, Type, ...)                              \
    ({                                                               \
        Type *made_ = arena_take(&(checker)->scratch, sizeof(Type)); \
        *made_ = (Type){__VA_ARGS__};                                \
        made_;                                                       \
    })

// Whether the function so far has no error and nothing unsupported. If it has, warnings about its flow would mislead.
static inline bool is_sound(const Checker *checker) {
    const Definition *definition = checker->function.definition;
    return checker->diagnostics->error_count == checker->function.errors_before &&
           !(definition && definition->unsupported);
}

static inline bool is_c23(const Checker *checker) { return checker->standard.version >= C23_VERSION; }

// The unit's target, as the function's own `target` changes it.
static inline Target function_target(const Checker *checker, const Entity *function) {
    return joint_target(target_without(checker->options->target, (Target){.features = function->lost_features}),
                        (Target){.features = function->features});
}

// The instructions that the function in hand may use.
static inline Target current_target(const Checker *checker) {
    return checker->function.entity ? function_target(checker, checker->function.entity) : checker->options->target;
}

// A type for a message.
static inline const char *show(Checker *checker, const CType *type) { return type_text(&checker->scratch, type); }
static inline const char *name_text(const Name *name) { return name ? name->text : "<anonymous>"; }

// Declares the built-in types. The fields from `arena` to `options` are set already.
void start_checker(Checker *checker);

// ---- scope.c

// Every number in the source has an id too, so the table is kept in pages, and made only where it is needed.
enum { NAMES_IN_A_PAGE = 256 };
void add_name_page(Checker *checker, uint32_t page);
static inline NameInfo *name_info(Checker *checker, const Name *name) {
    uint32_t page = name->id / NAMES_IN_A_PAGE;
    if (page >= checker->name_pages.count || !checker->name_pages.items[page]) add_name_page(checker, page);
    return &checker->name_pages.items[page][name->id % NAMES_IN_A_PAGE];
}

// The innermost meaning of the name, or null.
static inline Binding *find_binding(Checker *checker, NameSpace space, const Name *name) {
    return name_info(checker, name)->bindings[space];
}
// The same, but only in the current scope.
Binding *find_local_binding(Checker *checker, NameSpace space, const Name *name);
// Hides any earlier meaning. The caller fills in the new one.
Binding *bind_name(Checker *checker, Scope *scope, NameSpace space, const Name *name);
// Binds its name in the current scope.
void bind_entity(Checker *checker, Entity *entity);
// A new entity, which lasts as long as its kind and the current scope need.
Entity *new_entity(Checker *checker, EntityKind kind, const Name *name, CType *type, Location at);

// A new scope inside the current one, which it becomes.
Scope *open_scope(Checker *checker, Location at);
// Hides the names of the current scope, and warns of those that were not used.
Scope *close_scope(Checker *checker);
// Makes the names of a closed prototype visible again, for the function's body.
void reopen_scope(Checker *checker, Scope *scope);
// After a syntax error: forgets whatever was open inside `scope`.
void return_to_scope(Checker *checker, Scope *scope);

// Reports a name that is not declared, once, with a suggestion. `what` is such as "unknown type name".
void report_unknown_name(Checker *checker, const Token *name, const char *what);
// The end of such a message: the header to include, or the name that was probably meant.
const char *advice_for_name(Checker *checker, const Name *name);
// The visible name that is nearest in spelling.
Suggestion suggest_name(Checker *checker, NameSpace space, const Name *name);

// ---- usage.c: the warnings about variables that are never used, used too early, or hidden

void note_read(Checker *checker, const Expr *lvalue);
void note_write(Checker *checker, const Expr *lvalue);
// Marks the read of a variable, if lower/unset.c should look at it.
void doubt_value(Expr *name);
// Warns if a variable that is about to be bound will hide another.
void warn_of_shadow(Checker *checker, const Entity *variable);
// Gives the warnings, when the entity goes out of scope.
void check_usage(Checker *checker, const Entity *entity);

// ---- slips.c: warnings about code that is valid, but probably not what was meant

// For a comparison of integers that is done in an unsigned type.
void warn_of_signs(Checker *checker, Op op, const Expr *left, const Expr *right, Location at);
// For a switch that has ended, and whose cases are sorted.
void warn_of_missing_cases(Checker *checker, const CaseList *list, Location at);
void warn_of_fallthrough(Checker *checker, const Stmt *body);
