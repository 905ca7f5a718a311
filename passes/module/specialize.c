// Specialization: a function that calls its parameter in a hot place gets a copy for each function that is passed.
//
//     sort(a, n, by_name);  sort(a, n, by_size)      =>      sort.by_name(a, n, _);  sort.by_size(a, n, _)
//
// In the copy the call is direct, and may be inlined. Inlining `sort` itself would do as much, but it is too large for
// that, or recursive. A copy passes its function on as a constant, so its own calls are specialized in turn, and a
// recursive one comes to call itself.
#include "passes/module/across.h"

#include "ir/clone.h"
#include "ir/description.h"

enum { LARGEST_COPY = 1000, LARGEST_TARGET = 100, LEAST_ROOM = 1000, ROOM_PERCENT = 5 };

typedef struct {
    Module *module;
    const PipelineOptions *options;
    Arena *arena;
    double **calls_of; // by symbol id and parameter: how often it is called in a run, there or further down; or null
    uint32_t original_count;
    Map copies;   // by the ids of a function and of one that it is passed: what copies_for returns
    int64_t room; // instructions that copies may still add
} Specializer;

static bool may_copy(const Function *fn) {
    return is_final_definition(fn->module, fn->symbol) && !fn->labels.count && !fn->symbol->section &&
           !fn->signature->is_variadic &&
           !symbol_has(fn->symbol, SYMBOL_NO_INLINE | SYMBOL_UNOPTIMIZED | SYMBOL_ALWAYS_INLINE | SYMBOL_COLD);
}

// Null unless the call's target is a function that calls some parameter.
static const double *called_parameters(const Specializer *specializer, const Inst *call) {
    const Function *callee = called_body(call);
    bool is_known = callee && callee->symbol->id < specializer->original_count;
    const double *calls = is_known ? specializer->calls_of[callee->symbol->id] : NULL;
    return calls && signatures_match(call->signature, callee->signature) ? calls : NULL;
}

static void find_called_parameters(Specializer *specializer, Function *fn) {
    double **calls = &specializer->calls_of[fn->symbol->id];
    for_each_inst_in(inst, fn) {
        if (inst->op != OP_CALL || called_body(inst) == fn) continue;
        const double *further = called_parameters(specializer, inst);
        for (uint32_t i = 0; i < (further ? inst->arg_count : 1); i++) {
            if (arg(inst, i)->op != OP_PARAM || (i && !further[i - 1])) continue;
            if (!*calls) *calls = arena_array(specializer->arena, double, fn->signature->parameter_count);
            (*calls)[arg(inst, i)->index] += i ? further[i - 1] : fn->entry_count * inst->block->frequency;
        }
    }
}

static bool calls_parameter(const Function *fn) {
    for_each_inst_in(inst, fn)
        if (inst->op == OP_CALL && arg(inst, 0)->op == OP_PARAM) return true;
    return false;
}

static void describe_copy(Module *module, Symbol *copy, const Description *original) {
    if (!original) return;
    copy->description = add_description(module, original->parent, DESCRIBES_FUNCTION, original->name);
    copy->description->position = original->position;
    copy->description->symbol = copy;
}

static Symbol *make_copy(Specializer *specializer, const Function *original, uint32_t index, Symbol *target) {
    enum {
        OF_THE_ORIGINAL =
            SYMBOL_HIDDEN | SYMBOL_PROTECTED | SYMBOL_USED | SYMBOL_RETAINED | SYMBOL_CONSTRUCTOR | SYMBOL_DESTRUCTOR
    };
    Module *module = specializer->module;
    const char *name = arena_format(specializer->arena, "%s.%s", original->symbol->name->text, target->name->text);
    Symbol *symbol = new_local_symbol(module, name, SYMBOL_FUNCTION);
    symbol->flags |= original->symbol->flags & ~(uint32_t)OF_THE_ORIGINAL;
    symbol->unit = original->symbol->unit;
    symbol->features = original->symbol->features;
    describe_copy(module, symbol, original->symbol->description);
    Function *fn = symbol->function = clone_function(original);
    fn->symbol = symbol;
    fn->awaits_clean_up = true;
    Inst *old = renew_parameter(fn, index);
    replace_inst(old, global_address(fn, target, 0));
    specializer->room -= count_insts(fn);
    return symbol;
}

// By parameter: the copy of the callee in which that one is `passed`, or null.
static Symbol **copies_for(Specializer *specializer, const Function *callee, const Function *passed) {
    uint64_t *place =
        map_place(specializer->arena, &specializer->copies, pair_key(callee->symbol->id, passed->symbol->id));
    if (!*place) *place = (uintptr_t)arena_array(specializer->arena, Symbol *, callee->signature->parameter_count);
    return (Symbol **)(uintptr_t)*place;
}

// Returns whether the call now goes to a copy.
static bool specialize_call(Specializer *specializer, Function *fn, Inst *call, uint32_t index) {
    const Function *callee = called_body(call), *passed = arg(call, index + 1)->symbol->function;
    Symbol **copy = copies_for(specializer, callee, passed) + index;
    if (!*copy) {
        require_frequencies(fn);
        uint32_t size = count_insts(callee);
        if (size > MIN(specializer->room, LARGEST_COPY) || count_insts(passed) > LARGEST_TARGET ||
            is_rarely_called(fn) || is_rarely_called(passed) || call->block->frequency < COLD_RUNS_PER_CALL)
            return false;
        *copy = make_copy(specializer, callee, index, passed->symbol);
    }
    set_arg(call, 0, global_address(fn, *copy, 0));
    return true;
}

static void specialize_calls(Specializer *specializer, Function *fn) {
    require_order(fn);
    for_each_inst_in(inst, fn) {
        const double *calls = called_parameters(specializer, inst);
        for (uint32_t i = 0; calls && i + 1 < inst->arg_count; i++) {
            const Inst *value = arg(inst, i + 1);
            bool is_function = value->op == OP_GLOBAL && !value->offset && value->symbol->function;
            if (is_function && calls[i] > 0 && is_hot_call(fn->module, specializer->options, calls[i]) &&
                specialize_call(specializer, fn, inst, i))
                break;
        }
    }
}

void specialize_functions(Module *module, const PipelineOptions *options, Arena *scratch) {
    bool has_any = false;
    for_each_function(fn, module) has_any = has_any || (may_grow_for_calls(options) && calls_parameter(fn));
    if (!has_any) return;
    Specializer specializer = {module,
                               options,
                               scratch,
                               arena_array(scratch, double *, module->symbols.count),
                               module->symbols.count,
                               .room = LEAST_ROOM + (int64_t)module->estimated_size * ROOM_PERCENT / 100};
    SymbolVec order = bottom_up_functions(module, scratch);
    for_each_pointer(symbol, order) {
        if (!may_copy(symbol->function)) continue;
        require_frequencies(symbol->function);
        find_called_parameters(&specializer, symbol->function);
    }
    for_each_function(fn, module) // the copies too
        if (is_optimized(fn, options)) specialize_calls(&specializer, fn);
}
