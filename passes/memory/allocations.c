// Memory that a function allocates, uses and frees without letting its address out need not come from the heap:
//
//     %p = call @malloc(16);  store %p, %x  ...  call @free(%p)      =>      %p = slot 16;  store %p, %x  ...
//
// No phi may hold the address, so only the latest block from that call can be in use, and one slot serves them all.
// Memory that nothing reads needs no room at all. The allocation can then no longer fail, which is allowed; but a
// program that asks for an unknown or vast size and looks at the answer may be probing the heap, and keeps its call.
#include "passes/memory/memory.h"

#include "passes/library/builtins.h"

enum { LARGEST_ON_STACK = 128, LARGEST_SURE_SIZE = 1 << 20, DEEPEST = 8 };

typedef struct {
    Function *fn;
    Arena *arena;
    UseIndex uses;
    InstVec frees, writes;
    bool is_read, is_tested;
} Allocation;

static bool is_library(const Symbol *symbol, const char *name) {
    return symbol && !strcmp(symbol->name->text, name) && !is_defined(symbol);
}

static bool calls(const Inst *inst, const char *name, const char *types) {
    return is_library(direct_callee(inst), name) && has_types(inst, types);
}

// Returns false if the address gets out.
static bool follow_uses(Allocation *allocation, const Inst *address, unsigned depth) {
    UseList uses = uses_of(&allocation->uses, address);
    for_each(use, uses) {
        Inst *user = use->user;
        if (!user->block) continue; // it wrote to another allocation, and has gone with that
        if (user->flags & INST_VOLATILE) return false;
        if (user->op == OP_OFFSET && use->index == 0) {
            if (depth == DEEPEST || !follow_uses(allocation, user, depth + 1)) return false;
        } else if (writes_at_address(user) && use->index == 0) {
            vec_push(allocation->arena, &allocation->writes, user);
        } else if (user->op == OP_LOAD || (user->op == OP_MEMCPY && use->index == 1)) {
            allocation->is_read = true;
        } else if (user->op == OP_BR || is_int_compare(user->op)) {
            allocation->is_tested = true;
        } else if (!depth && calls(user, "free", "vl")) {
            vec_push(allocation->arena, &allocation->frees, user);
        } else {
            return false;
        }
    }
    return true;
}

// UINT64_MAX if it is not a modest constant.
static uint64_t allocated_size(const Inst *call) {
    uint64_t size = 1;
    for (uint32_t i = 1; i < call->arg_count; i++) {
        if (arg(call, i)->op != OP_CONST || unsigned_value(arg(call, i)) > LARGEST_SURE_SIZE) return UINT64_MAX;
        size *= unsigned_value(arg(call, i));
    }
    return size;
}

static bool remove_allocation(Allocation *allocation, Inst *call) {
    allocation->frees.count = allocation->writes.count = 0;
    allocation->is_read = allocation->is_tested = false;
    uint64_t size = allocated_size(call);
    if (!follow_uses(allocation, call, 0) || !allocation->frees.count) return false;
    if (allocation->is_read ? !size || size > LARGEST_ON_STACK : allocation->is_tested && size > LARGEST_SURE_SIZE)
        return false;
    Inst *slot = new_slot(allocation->fn, allocation->is_read ? (uint32_t)size : 1, STACK_ALIGNMENT, NULL);
    Builder builder = builder_before(allocation->fn, call);
    if (allocation->is_read && calls(call, "calloc", "lll")) build_memset(&builder, slot, 0, size);
    for_each_pointer(inst, allocation->frees) remove_inst(inst);
    for (uint32_t i = 0; !allocation->is_read && i < allocation->writes.count; i++)
        remove_inst(allocation->writes.items[i]);
    replace_inst(call, slot);
    return true;
}

// After a longjmp, allocated memory has its latest contents, but a variable need not.
static bool may_have_any(const Function *fn) {
    bool frees = false;
    for_each_pointer(address, fn->addresses) {
        if (symbol_has(address->symbol, SYMBOL_RETURNS_TWICE)) return false;
        frees |= address->use_count && is_library(address->symbol, "free");
    }
    return frees && !fn->module->no_builtins;
}

bool remove_allocations(Function *fn, PassContext *context) {
    if (!may_have_any(fn)) return false;
    Allocation allocation = {.fn = fn, .arena = &context->scratch};
    InstVec candidates = {0};
    for_each_inst_in(inst, fn)
        if (calls(inst, "malloc", "ll") || calls(inst, "calloc", "lll")) vec_push(allocation.arena, &candidates, inst);
    if (candidates.count) allocation.uses = index_uses(fn, allocation.arena);
    bool changed = false;
    for_each_pointer(call, candidates) changed |= remove_allocation(&allocation, call);
    return changed;
}
