// gcc's `__sync_` and `__atomic_` builtins, for integers and pointers. All that write are one construct: an update that
// is tried again until no other thread has come between its read and its write.
//
//     __sync_fetch_and_add(p, n)              *p = old + n
//     __sync_val_compare_and_swap(p, a, b)    *p = old == a ? b : old
//
// On x86-64 such an update orders all accesses. A plain load acquires and a plain store releases, so for those it is
// enough to keep the optimizer from moving anything across them.
#include "frontend/check/expressions.h"

typedef enum {
    LOAD,
    STORE,
    FETCH_THEN_APPLY, // gives the old value; without an operator it is an exchange
    APPLY_THEN_FETCH, // gives the new value
    SWAP_IF,          // gives the old value
    TRY_TO_SWAP,      // says whether the old value was the expected one
    TRY_OR_FETCH,     // and, if it was not, writes it over the expected one
    FENCE,
    NO_FENCE, // for the processor, but one for the optimizer
} Action;

enum { SEQUENTIAL_ORDER = 5 }; // __ATOMIC_SEQ_CST

// A letter for each argument: `p` points to the object; `v` is a value and `e` the expected value, and their capitals
// point to them; `R` points to the place for the result; `o` is the memory order, and `x` is not needed.
typedef struct {
    const char *pattern, *arguments; // `*` is an operator
    Action action;
    int value; // if there is no argument for it
} Atomic;

static const Atomic atomics[] = {
    {"__atomic_load_n", "px", LOAD, 0},
    {"__atomic_load", "pRx", LOAD, 0},
    {"__atomic_store_n", "pvo", STORE, 0},
    {"__atomic_store", "pVo", STORE, 0},
    {"__atomic_clear", "po", STORE, 0},
    {"__atomic_exchange_n", "pvx", FETCH_THEN_APPLY, 0},
    {"__atomic_exchange", "pVRx", FETCH_THEN_APPLY, 0},
    {"__atomic_test_and_set", "px", FETCH_THEN_APPLY, 1},
    {"__atomic_fetch_*", "pvx", FETCH_THEN_APPLY, 0},
    {"__atomic_*_fetch", "pvx", APPLY_THEN_FETCH, 0},
    {"__atomic_compare_exchange_n", "pEvxxx", TRY_OR_FETCH, 0},
    {"__atomic_compare_exchange", "pEVxxx", TRY_OR_FETCH, 0},
    {"__atomic_thread_fence", "o", FENCE, 0},
    {"__atomic_signal_fence", "x", NO_FENCE, 0},
    {"__sync_lock_release", "p", STORE, 0},
    {"__sync_lock_test_and_set", "pv", FETCH_THEN_APPLY, 0},
    {"__sync_fetch_and_*", "pv", FETCH_THEN_APPLY, 0},
    {"__sync_*_and_fetch", "pv", APPLY_THEN_FETCH, 0},
    {"__sync_val_compare_and_swap", "pev", SWAP_IF, 0},
    {"__sync_bool_compare_and_swap", "pev", TRY_TO_SWAP, 0},
    {"__sync_synchronize", "", FENCE, 0},
};

static const struct {
    const char *word;
    int token; // nand has the token of its last step
} operators[] = {{"add", '+'}, {"sub", '-'}, {"and", '&'}, {"or", '|'}, {"xor", '^'}, {"nand", '~'}};

// Sets *token to the operator in the name, if it has one.
static const Atomic *find_atomic(const char *name, int *token) {
    for (const Atomic *atomic = atomics; atomic < atomics + COUNT_OF(atomics); atomic++) {
        size_t before = strcspn(atomic->pattern, "*");
        if (strncmp(name, atomic->pattern, before) != 0) continue;
        if (!atomic->pattern[before] && !name[before]) return atomic;
        for (size_t i = 0; atomic->pattern[before] && i < COUNT_OF(operators); i++) {
            size_t length = strlen(operators[i].word);
            if (strncmp(name + before, operators[i].word, length) != 0 ||
                strcmp(name + before + length, atomic->pattern + before + 1) != 0)
                continue;
            *token = operators[i].token;
            return atomic;
        }
    }
    return NULL;
}

bool is_atomic_builtin(const Name *name) { return find_atomic(name->text, &(int){0}); }

// The arguments of one call, each of which may be used many times. They are unsigned integers, so that
// arithmetic wraps round and moves a pointer by bytes.
typedef struct {
    Checker *checker;
    Location at;
    Expr *setup;
    CType *type; // of the object, as the caller knows it
    CType *bits;
    Expr *object, *value, *expected, *result;
    bool is_sequential;
} Operands;

// What the pointer points to, as a volatile integer.
static Expr *bits_at(Operands *call, Expr *pointer) {
    CType *type = add_qualifiers(call->checker->arena, call->bits, QUALIFIER_VOLATILE);
    return view_as(call->checker, pointer, type, call->at);
}

static bool take_object(Operands *call, const Name *name, Expr *pointer) {
    Checker *checker = call->checker;
    bool is_flag = strstr(name->text, "__atomic_clear") || strstr(name->text, "__atomic_test");
    call->type = !is_pointer(pointer->type) ? pointer->type
                 : is_flag                  ? checker->basic[C_BOOL]
                                            : pointer->type->base->unqualified;
    if (!is_pointer(pointer->type) || !(is_integer(call->type) || is_pointer(call->type)))
        return reject_at(checker, pointer->at, "'%s' is supported only for a pointer to an integer or to a pointer",
                         name->text);
    call->bits = unsigned_of_size(checker, call->type->size);
    call->object = bits_at(call, pointer);
    return true;
}

static bool take_argument(Operands *call, const Name *name, char letter, Expr *argument) {
    Checker *checker = call->checker;
    bool is_indirect = strchr("VER", letter), is_value = strchr("ve", letter);
    if (letter != 'p') {
        CType *type = is_indirect ? pointer_to(checker->arena, call->type)
                      : is_value  ? call->type
                                  : checker->basic[C_INT];
        argument = make_cast(checker, (TypeName){type, NULL}, argument, call->at);
    }
    argument = share_value(checker, argument, &call->setup);
    if (has_failed(argument)) return false;
    if (letter == 'p') return take_object(call, name, argument);
    if (is_indirect) argument = bits_at(call, argument);
    if (is_value) argument = convert(checker, argument, call->bits);
    if (letter == 'o') call->is_sequential = !is_number(argument) || argument->integer >= SEQUENTIAL_ORDER;
    if (letter == 'v' || letter == 'V') call->value = argument;
    if (letter == 'e' || letter == 'E') call->expected = argument;
    if (letter == 'R') call->result = argument;
    return true;
}

static Expr *old_value(const Operands *call) {
    return new_expr(call->checker, EXPR_OLD_VALUE, call->bits, call->at, NULL, NULL);
}

static Expr *update(const Operands *call, Expr *value, bool gives_old_value) {
    Expr *expr = new_expr(call->checker, EXPR_UPDATE, call->bits, call->at, call->object,
                          convert(call->checker, value, call->bits));
    expr->flags |= EXPR_IS_ATOMIC | (gives_old_value ? EXPR_IS_POSTFIX : 0);
    return expr;
}

static Expr *applied(const Operands *call, int token) {
    if (!token) return call->value;
    Expr *result = make_binary(call->checker, token == '~' ? '&' : token, old_value(call), call->value, call->at);
    return token == '~' ? make_unary(call->checker, token, result, call->at) : result;
}

// Runs the expression now, and returns its value.
static Expr *run(Operands *call, Expr *expr) { return share_value(call->checker, expr, &call->setup); }

// No access to memory may be moved across it.
static void add_barrier(Operands *call) {
    Checker *checker = call->checker;
    add_effect(checker, &call->setup,
               make_intrinsic(checker, OP_BARRIER, checker->basic[C_VOID], NULL, NULL, call->at));
}

static Expr *swap_if_equal(Operands *call, Action action) {
    Checker *checker = call->checker;
    Expr *expected = run(call, call->expected), *value = run(call, call->value);
    Expr *matches = make_binary(checker, TOKEN_EQUAL, old_value(call), expected, call->at);
    Expr *found = run(call, update(call, make_conditional(checker, matches, value, old_value(call), call->at), true));
    if (action == SWAP_IF) return found;
    Expr *succeeded = make_binary(checker, TOKEN_EQUAL, found, expected, call->at);
    if (action == TRY_OR_FETCH) {
        Expr *tell = make_comma(checker, make_assignment(checker, call->expected, found, call->at),
                                make_int(checker, 0, call->at), call->at);
        succeeded = make_logical(checker, EXPR_OR, succeeded, tell, call->at);
    }
    call->type = checker->basic[C_BOOL];
    return succeeded;
}

// Returns the result, or null if there is none.
static Expr *perform(Operands *call, Action action, int token) {
    Checker *checker = call->checker;
    switch (action) {
    case LOAD: return run(call, call->object);
    case STORE:
        run(call, call->is_sequential ? update(call, call->value, false)
                                      : make_assignment(checker, call->object, call->value, call->at));
        return NULL;
    case FETCH_THEN_APPLY:
    case APPLY_THEN_FETCH: return run(call, update(call, applied(call, token), action == FETCH_THEN_APPLY));
    case FENCE: // an update of anything will do
        call->object = make_temporary(checker, call->bits, call->at);
        if (call->is_sequential) run(call, update(call, call->value, false));
        return NULL;
    case NO_FENCE: return NULL;
    default: return swap_if_equal(call, action);
    }
}

Expr *call_atomic_builtin(Checker *checker, const Name *name, ExprVec arguments, Location at) {
    int token = 0;
    const Atomic *atomic = find_atomic(name->text, &token);
    Operands call = {checker, at, .bits = checker->basic[C_UINT], .is_sequential = atomic->action == FENCE};
    call.value = make_integer(checker, call.bits, atomic->value, at);
    if (arguments.count != strlen(atomic->arguments))
        return fail_at(checker, at, "'%s' takes %zu arguments, not %u", name->text, strlen(atomic->arguments),
                       arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++)
        if (!take_argument(&call, name, atomic->arguments[i], arguments.items[i])) return failed_expr(checker, at);
    add_barrier(&call);
    Expr *result = perform(&call, atomic->action, token);
    add_barrier(&call);
    if (result && call.result) run(&call, make_assignment(checker, call.result, result, at));
    if (!result || call.result) return parenthesize(convert(checker, call.setup, checker->basic[C_VOID]));
    return parenthesize(make_comma(checker, call.setup, as_rvalue(checker, result, call.type), at));
}
