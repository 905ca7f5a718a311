// Under _FORTIFY_SOURCE, glibc's headers call functions that take the size of the buffer as a last argument. Where that
// is unknown or surely enough, the plain function does the same, and may then be done in line:
//
//     __memcpy_chk(%p, %q, 8, 16)  =>  memcpy(%p, %q, 8)          __strcpy_chk(%p, %q, -1)  =>  strcpy(%p, %q)
#include "passes/library/builtins.h"

#include "ir/fold.h"

// What bounds the bytes that a function writes.
typedef enum { BY_COUNT, BY_TEXT, BY_NOTHING } Bound;

static const struct {
    const char *checked, *plain, *types;
    Bound bound;
} functions[] = {
#define CHECKED(name, types, bound) \
    { "__" name "_chk", name, types, bound }
    CHECKED("memcpy", "lllll", BY_COUNT),  CHECKED("memmove", "lllll", BY_COUNT),
    CHECKED("mempcpy", "lllll", BY_COUNT), CHECKED("memset", "llill", BY_COUNT),
    CHECKED("strncpy", "lllll", BY_COUNT), CHECKED("stpncpy", "lllll", BY_COUNT),
    CHECKED("strcpy", "llll", BY_TEXT),    CHECKED("stpcpy", "llll", BY_TEXT),
    CHECKED("strcat", "llll", BY_NOTHING), CHECKED("strncat", "lllll", BY_NOTHING),
#undef CHECKED
};

static uint64_t most_written(Function *fn, const Inst *call, Bound bound) {
    const char *text = bound == BY_TEXT ? constant_string(fn, arg(call, 2)) : NULL;
    if (text) return strlen(text) + 1;
    return bound == BY_COUNT ? possible_ones(arg(call, 3)) : UINT64_MAX;
}

Inst *drop_size_check(Builder *builder, Inst *call) {
    const char *name = direct_callee(call)->name->text;
    const Inst *size = arg(call, call->arg_count - 1);
    for (size_t i = 0; *name == '_' && size->op == OP_CONST && i < COUNT_OF(functions); i++)
        if (!strcmp(functions[i].checked, name) && has_types(call, functions[i].types) &&
            most_written(builder->fn, call, functions[i].bound) <= unsigned_value(size))
            return call_library(builder, functions[i].plain, IR_I64, call->arg_count - 2, call->args + 1);
    return NULL;
}
