// Loops that need not be loops:
//
//     for (i = 0; i < n; i++) a[i] = 0;         =>      memset
//     for (i = 0; i < n; i++) a[i] = b[i];      =>      memcpy, if a and b cannot overlap
//     for (i = n; i > 0; i--) a[i] = a[i - 1];  =>      memmove
//     while (s[n]) n++;                         =>      strlen
//
// A loop that is left with no effect, and whose number of iterations is known, then runs only its last one.
#include "passes/loops/loops.h"

#include "passes/library/builtins.h"

// Below this many bytes, a call of the library costs more than the loop.
enum { FEWEST_EXPECTED_BYTES = 24 };

// The step of an access that goes through every element of an array, upward or downward; else 0.
static int64_t sweep_of(const Loop *loop, const Inst *access, IrType type) {
    int64_t step = constant_step(loop, arg(access, 0));
    return step == ir_size(type) || step == -(int64_t)ir_size(type) ? step : 0;
}

// A unit that defines one of these functions is part of a C library, whose loops must not come to call themselves.
static bool may_call_library(const Function *fn) {
    static const char *const names[] = {"memset", "memcpy", "memmove", "strlen"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Symbol *symbol = find_symbol(fn->module, intern_string(names[i]));
        if (symbol && is_defined(symbol)) return false;
    }
    return !fn->module->no_builtins && !symbol_has(fn->symbol, SYMBOL_KEEPS_LOOPS);
}

static bool is_fill(const Loop *loop, const Inst *value) {
    if (value->type == IR_I8) return is_invariant(loop, value);
    return value->op == OP_CONST && ir_size(value->type) <= 8 &&
           !((repeated_byte(value) ^ (uint64_t)value->integer) & low_mask(ir_bits(value->type)));
}

typedef struct {
    const Loop *loop;
    Simplifier before; // builds in the preheader
    Counter counter;
    Inst *trips; // an i64, once it has been built
} Idiom;

static Inst *trips_of(Idiom *idiom) {
    if (!idiom->trips) idiom->trips = build_wide_trip_count(&idiom->before, &idiom->counter);
    return idiom->trips;
}

static Inst *lowest_address(Idiom *idiom, const Inst *access, int64_t step) {
    Simplifier *before = &idiom->before;
    Inst *first = build_affine(before, idiom->loop, arg(access, 0)).start;
    if (step > 0) return first;
    Inst *further = simplified_immediate(before, OP_ADD, trips_of(idiom), -1);
    return simplified_binary(before, OP_OFFSET, first, simplified_immediate(before, OP_MUL, further, step));
}

static Inst *bytes_swept(Idiom *idiom, IrType type) {
    return simplified_immediate(&idiom->before, OP_MUL, trips_of(idiom), ir_size(type));
}

static void replace_fill(Idiom *idiom, const Inst *store, int64_t step) {
    Inst *value = arg(store, 1), *to = lowest_address(idiom, store, step);
    Inst *byte = value->op == OP_CONST ? int_constant(idiom->before.builder.fn, IR_I32, (uint8_t)value->integer)
                                       : simplified_resize(&idiom->before, IR_I32, value, false);
    build_inst(&idiom->before.builder, OP_MEMSET, IR_VOID, 3, (Inst *[]){to, byte, bytes_swept(idiom, value->type)});
}

// Within one array, the loop is a memmove if it loads each element before it overwrites it.
static bool replace_copy(Idiom *idiom, const Inst *store, int64_t step, const AliasInfo *aliases) {
    const Inst *load = arg(store, 1);
    if (load->op != OP_LOAD || load->block != store->block || load->use_count != 1 ||
        sweep_of(idiom->loop, load, load->type) != step)
        return false;
    Location source = location_of(aliases, load), target = location_of(aliases, store);
    bool is_shift = same_base(&source, &target) && (source.offset > target.offset) == (step > 0);
    bool is_short = !constant_trip_count(&idiom->counter, FEWEST_EXPECTED_BYTES) &&
                    expected_trips(idiom->loop) * (float)ir_size(load->type) < FEWEST_EXPECTED_BYTES;
    if (!is_shift && (is_short || may_ever_alias(aliases, load, store, false))) return false;
    Inst *to = lowest_address(idiom, store, step), *from = lowest_address(idiom, load, step);
    Inst *operands[] = {to, from, bytes_swept(idiom, load->type)};
    return is_shift ? call_library(&idiom->before.builder, "memmove", IR_I64, 3, operands)
                    : build_inst(&idiom->before.builder, OP_MEMCPY, IR_VOID, 3, operands);
}

static bool replace_store(Idiom *idiom, const Inst *store, const AliasInfo *aliases) {
    const Inst *value = arg(store, 1);
    int64_t step = sweep_of(idiom->loop, store, value->type);
    if (!step || !may_call_library(idiom->before.builder.fn) || constant_trip_count(&idiom->counter, 4)) return false;
    for_each_inst(inst, store->block)
        if (op_has(inst->op, READS_MEMORY) && inst != value) return false;
    if (!is_fill(idiom->loop, value)) return replace_copy(idiom, store, step, aliases);
    replace_fill(idiom, store, step);
    return true;
}

// The number of iterations of a loop that goes on until it loads a zero byte; or null.
static Inst *measure_string(Idiom *idiom) {
    const Block *body = idiom->loop->header;
    const Inst *load = arg(body->last, 0);
    if (succ(body, 0) != body || load->op != OP_LOAD || load->block != body || load->type != IR_I8 ||
        sweep_of(idiom->loop, load, IR_I8) != 1 || !may_call_library(idiom->before.builder.fn))
        return NULL;
    Inst *start = lowest_address(idiom, load, 1);
    Inst *length = call_library(&idiom->before.builder, "strlen", IR_I64, 1, &start);
    return length ? simplified_immediate(&idiom->before, OP_ADD, length, 1) : NULL;
}

static bool has_only_inductions(const Loop *loop) {
    Induction induction;
    for_each_phi(phi, loop->header)
        if (!find_induction(loop, phi, &induction)) return false;
    return true;
}

static void skip_to_last_iteration(Idiom *idiom) {
    Simplifier *before = &idiom->before;
    Inst *skipped = simplified_immediate(before, OP_ADD, trips_of(idiom), -1);
    for_each_phi(phi, idiom->loop->header) {
        Induction induction;
        find_induction(idiom->loop, phi, &induction);
        set_arg(phi, entry_index(idiom->loop), value_after(before, &induction, skipped));
    }
}

static bool replace_loop(Function *fn, const Loop *loop, PassContext *context) {
    Block *body = loop->header;
    Stores stores;
    if (loop->blocks.count > 1 || body->last->op != OP_BR || !find_stores(loop, &stores) || stores.count > 1)
        return false;
    bool has_results = uses_outside(body);
    if (has_results && !has_only_inductions(loop)) return false;
    Idiom idiom = {.loop = loop, .before = {.builder = builder_before(fn, preheader_of(loop)->last)}};
    if (!find_counter(loop, &idiom.counter) || !counts_exactly(&idiom.counter)) {
        if (stores.count || !has_results || !(idiom.trips = measure_string(&idiom))) return false;
    } else if (stores.count) {
        if (!replace_store(&idiom, stores.items[0], aliases_of(fn, context))) return false;
        remove_inst(stores.items[0]);
    }
    if (has_results) skip_to_last_iteration(&idiom);
    set_arg(body->last, 0, int_constant(fn, IR_I32, succ(body, 1) == body));
    return true;
}

bool replace_idioms(Function *fn, PassContext *context) {
    bool changed = false;
    for_each(loop, fn->loops) changed |= replace_loop(fn, *loop, context);
    return changed;
}
