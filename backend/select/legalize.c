// Legalization: rewrites, in the IR, what the target has no instruction for, and gives each phi's
// operands a block of their own to be copied in.
//
//     %n = popcount %x            =>     shifts, masks and a multiplication
//     memcpy %to, %from, %n       =>     call @memcpy(%to, %from, %n)
//     switch                      =>     branches and table jumps; see switches.c
#include "backend/select/select.h"
#include "ir/additions.h"
#include "ir/fold.h"

// The machine converts only signed integers. A number with its top bit set is halved first,
// keeping the lost bit so that it rounds the same way, and doubled afterwards.
static Inst *unsigned_to_float(Builder *builder, IrType type, Inst *value) {
    if (value->type == IR_I32)
        return build_convert(builder, OP_ITOF, type, build_resize(builder, IR_I64, value, false));
    if (type == IR_F64) { // each half is exact, so only their sum rounds
        Inst *high = build_convert(builder, OP_ITOF, type, build_immediate(builder, OP_SHR, value, 32));
        Inst *low = build_convert(builder, OP_ITOF, type, build_immediate(builder, OP_AND, value, UINT32_MAX));
        return build_binary(builder, OP_FADD,
                            build_binary(builder, OP_FMUL, high, float_constant(builder->fn, type, 0x1p32L)), low);
    }
    Inst *is_large = build_immediate(builder, OP_LT, value, 0);
    if (type == IR_F80) {
        Inst *lost = build_select(builder, is_large, float_constant(builder->fn, type, 0x1p64L),
                                  float_constant(builder->fn, type, 0));
        return build_binary(builder, OP_FADD, build_convert(builder, OP_ITOF, type, value), lost);
    }
    Inst *shifted = build_immediate(builder, OP_SHR, value, 1);
    Inst *half = build_binary(builder, OP_OR, shifted, build_immediate(builder, OP_AND, value, 1));
    Inst *converted = build_convert(builder, OP_ITOF, type, build_select(builder, is_large, half, value));
    return build_select(builder, is_large, build_binary(builder, OP_FADD, converted, converted), converted);
}

// The top bit is taken off before a signed conversion, and put back after it. Converting both ways and choosing a
// result would raise exceptions that the source cannot.
static Inst *float_to_unsigned(Builder *builder, IrType type, Inst *value) {
    if (type == IR_I32) return build_resize(builder, type, build_convert(builder, OP_FTOI, IR_I64, value), false);
    Inst *top = float_constant(builder->fn, value->type, 0x1p63L),
         *is_large = build_binary(builder, OP_FGE, value, top);
    Inst *excess = build_select(builder, is_large, top, float_constant(builder->fn, value->type, 0));
    Inst *low = build_convert(builder, OP_FTOI, IR_I64, build_binary(builder, OP_FSUB, value, excess));
    return build_binary(builder, OP_OR, low,
                        build_immediate(builder, OP_SHL, build_resize(builder, IR_I64, is_large, false), 63));
}

static Inst *sign_bit_of(Builder *builder, Inst *value) {
    IrType bits = ir_integer_type(ir_size(value->type));
    return build_immediate(builder, OP_AND, build_convert(builder, OP_BITCAST, bits, value),
                           (int64_t)~low_mask(ir_bits(bits) - 1));
}

// The magnitude must not be negative.
static Inst *with_sign_of(Builder *builder, Inst *magnitude, Inst *value) {
    Inst *sign = sign_bit_of(builder, value), *bits = build_convert(builder, OP_BITCAST, sign->type, magnitude);
    return build_convert(builder, OP_BITCAST, value->type, build_binary(builder, OP_OR, sign, bits));
}

// `amount` if a < b, and else zero.
static Inst *if_less(Builder *builder, Inst *a, Inst *b, long double amount) {
    Inst *is_less = build_binary(builder, OP_FLT, a, b), *some = float_constant(builder->fn, a->type, amount);
    is_less->flags = INST_QUIET;
    return build_select(builder, is_less, some, float_constant(builder->fn, a->type, 0));
}

// A double from 2^52 up has no fraction. So to add that much and take it away again rounds a smaller one as the
// rounding mode says. A step of 1 then corrects the direction.
static Inst *round_by_adding(Builder *builder, Inst *value, Rounding rounding) {
    long double whole = value->type == IR_F32 ? 0x1p23L : 0x1p52L;
    Inst *magnitude = build_unary(builder, OP_FABS, value), *exact = rounding == ROUND_TO_ZERO ? magnitude : value;
    Inst *large = if_less(builder, magnitude, float_constant(builder->fn, value->type, whole), whole);
    if (exact == value) large = with_sign_of(builder, large, value);
    Inst *near = build_binary(builder, OP_FSUB, build_binary(builder, OP_FADD, exact, large), large);
    if (rounding == ROUND_UP) near = build_binary(builder, OP_FADD, near, if_less(builder, near, exact, 1));
    if (rounding == ROUND_DOWN || rounding == ROUND_TO_ZERO)
        near = build_binary(builder, OP_FSUB, near, if_less(builder, exact, near, 1));
    return with_sign_of(builder, build_unary(builder, OP_FABS, near), value);
}

// A call is much shorter, and takes twice as long.
static Inst *round_without_sse4(MFunction *mf, Builder *builder, const Inst *inst) {
    static const char *const names[] = {[ROUND_DOWN] = "floor",
                                        [ROUND_UP] = "ceil",
                                        [ROUND_TO_ZERO] = "trunc",
                                        [ROUND_NEARBY] = "nearbyint",
                                        [ROUND_BY_MODE] = "rint"};
    Rounding rounding = (Rounding)arg(inst, 1)->integer;
    if (!mf->options->for_size) return round_by_adding(builder, arg(inst, 0), rounding);
    const char *name = arena_format(mf->arena, "%s%s", names[rounding], inst->type == IR_F32 ? "f" : "");
    return build_added_call(builder, library_function(mf->object, name), inst->type, 1, (Inst *[]){arg(inst, 0)});
}

static void call_if_large(MFunction *mf, Inst *inst) {
    const char *name = inst->op == OP_MEMCPY ? "memcpy" : "memset";
    if (!needs_library(mf, inst)) return;
    Builder builder = builder_before(mf->source, inst);
    build_added_call(&builder, library_function(mf->object, name), IR_VOID, 3,
                     (Inst *[]){arg(inst, 0), arg(inst, 1), arg(inst, 2)});
    remove_inst(inst);
}

// The stack pointer is kept aligned to 16. For an argument that needs more, it is lowered round the call.
static void align_stack_for(Function *fn, Inst *call) {
    uint32_t align = 0;
    for (uint32_t i = 0; i < call->signature->parameter_count; i++)
        align = MAX(align, call->signature->parameters[i].byval_align);
    if (align <= STACK_ALIGNMENT) return;
    Builder builder = builder_before(fn, call);
    Inst *saved = build_inst(&builder, OP_STACK_SAVE, IR_I64, 0, NULL);
    Inst *excess = build_immediate(&builder, OP_AND, saved, align - 1);
    build_inst(&builder, OP_ALLOCA, IR_I64, 1, &excess);
    builder = builder_before(fn, after_results(call));
    build_inst(&builder, OP_STACK_RESTORE, IR_VOID, 1, &saved);
}

// Follows an alloca with a loop that reads each page of its memory, the highest first.
static void probe_stack(Function *fn, Inst *allocation) {
    const float more_than_a_page = 0.05F;
    Block *before = allocation->block, *after = split_block(fn, allocation->next), *loop = new_block(fn);
    Builder builder = builder_at_end(fn, before, allocation->position);
    Inst *bottom = build_inst(&builder, OP_STACK_SAVE, IR_I64, 0, NULL);
    build_jump(&builder, loop);
    builder.block = loop;
    Inst *offset = new_phi(fn, loop, IR_I64);
    build_load(&builder, IR_I8, build_binary(&builder, OP_OFFSET, bottom, offset), (AliasTag){0})->flags |=
        INST_VOLATILE;
    Inst *lower = build_immediate(&builder, OP_ADD, offset, -PROBE_STEP);
    build_branch(&builder, build_immediate(&builder, OP_GE, lower, 0), loop, after);
    set_chance(loop, 0, more_than_a_page);
    set_arg(offset, 0, arg(allocation, 0));
    set_arg(offset, 1, lower);
}

// `lock and` and its kin do not give the old value, so where that is wanted they become a loop round swap_if.
static void fetch_by_swapping(Function *fn, Inst *fetch) {
    const float contention = 0.02F;
    Block *before = fetch->block, *after = split_block(fn, fetch), *loop = new_block(fn);
    Builder builder = builder_at_end(fn, before, fetch->position);
    Inst *first = build_load(&builder, fetch->type, arg(fetch, 0), (AliasTag){0});
    first->flags = INST_VOLATILE;
    build_jump(&builder, loop);
    builder.block = loop;
    Inst *old = new_phi(fn, loop, fetch->type),
         *changed = build_binary(&builder, fetching_operation(fetch->op), old, arg(fetch, 1));
    Inst *found = build_inst(&builder, OP_SWAP_IF, fetch->type, 3, (Inst *[]){arg(fetch, 0), old, changed});
    build_branch(&builder, build_binary(&builder, OP_NE, found, old), loop, after);
    set_chance(loop, 0, contention);
    set_arg(old, 0, first);
    set_arg(old, 1, found);
    replace_inst(fetch, found);
}

// One `mul` gives both halves of a product. Selection sees that if the lower half comes just after the upper.
static void pair_with_low_product(Inst *high) {
    enum { FURTHEST = 32 };
    Inst *earlier = high->prev, *later = high->next;
    for (unsigned i = 0; i < FURTHEST; i++) {
        if (later && is_low_product(later, high)) {
            if (later != high->next) move_inst(later, high->block, high->next);
            return;
        }
        if (earlier && is_low_product(earlier, high)) {
            move_inst(high, high->block, earlier);
            return;
        }
        earlier = earlier ? earlier->prev : NULL;
        later = later ? later->next : NULL;
    }
}

static bool shifts_by_half(const Inst *value, Op op) { return value->op == op && is_constant(arg(value, 1), 32); }

// Two floats of a struct are passed in one register. They are joined and parted there, and not as an integer.
static void keep_pair_in_vector(Function *fn, Inst *cast) {
    Builder builder = builder_before(fn, cast);
    Inst *bits = arg(cast, 0), *vector = NULL;
    if (bits->op == OP_TRUNC) {
        bool is_high = shifts_by_half(arg(bits, 0), OP_SHR);
        const Inst *word = is_high ? arg(arg(bits, 0), 0) : arg(bits, 0);
        if (word->op != OP_BITCAST) return;
        vector = build_convert(&builder, OP_VECTOR, IR_V128, arg(word, 0));
        if (is_high) vector = build_lanes_by(&builder, OP_VSHUFFLE, IR_I32, vector, 1);
    } else if (bits->op == OP_OR && shifts_by_half(arg(bits, 1), OP_SHL)) {
        Inst *low = widened_float(arg(bits, 0)), *high = widened_float(arg(arg(bits, 1), 0));
        if (!low || !high) return;
        low = build_convert(&builder, OP_VECTOR, IR_V128, low);
        vector = build_lanes(&builder, OP_VZIP, IR_I32, low, build_convert(&builder, OP_VECTOR, IR_V128, high));
    }
    if (vector) replace_inst(cast, build_convert(&builder, OP_SCALAR, cast->type, vector));
}

// An address can multiply its index by 2, 4 or 8, and a lea by 2, 3, 5 or 9. Between them they step through arrays
// whose elements have 12, 16, 24 or 40 bytes, and so on.
static void split_scale(Function *fn, const Inst *address) {
    Inst *scaled = arg(address, 1);
    if ((scaled->op != OP_MUL && scaled->op != OP_SHL) || scaled->block != address->block ||
        arg(scaled, 1)->op != OP_CONST)
        return;
    uint64_t factor = unsigned_value(arg(scaled, 1));
    Builder builder = builder_before(fn, scaled);
    Inst *index = arg(scaled, 0);
    if (scaled->op == OP_SHL) {
        if (factor == 4 && scaled->use_count == 1 && index->use_count > 1)
            replace_inst(scaled, build_immediate(&builder, OP_SHL, build_immediate(&builder, OP_SHL, index, 1), 3));
        return;
    }
    for (int64_t shift = 1; shift <= 3; shift++)
        if (factor == 3U << shift || factor == 5U << shift || factor == 9U << shift)
            replace_inst(scaled,
                         build_immediate(&builder, OP_SHL,
                                         build_immediate(&builder, OP_MUL, index, (int64_t)factor >> shift), shift));
}

static void legalize_inst(MFunction *mf, Inst *inst) {
    Builder builder = builder_before(mf->source, inst);
    switch (inst->op) {
    case OP_UTOF: replace_inst(inst, unsigned_to_float(&builder, inst->type, arg(inst, 0))); break;
    case OP_FTOU: replace_inst(inst, float_to_unsigned(&builder, inst->type, arg(inst, 0))); break;
    case OP_POPCOUNT:
        if (!has_feature(mf, CPU_POPCNT)) replace_inst(inst, build_bit_count(&builder, arg(inst, 0)));
        break;
    case OP_FROUND:
        if (!has_feature(mf, CPU_SSE4_1)) replace_inst(inst, round_without_sse4(mf, &builder, inst));
        break;
    case OP_SHR:
        if (has_feature(mf, CPU_POPCNT) && counted_word(inst))
            replace_inst(inst, build_unary(&builder, OP_POPCOUNT, counted_word(inst)));
        break;
    case OP_FETCH_AND:
    case OP_FETCH_OR:
    case OP_FETCH_XOR:
        if (inst->use_count) fetch_by_swapping(mf->source, inst);
        break;
    case OP_MULHI:
    case OP_UMULHI: pair_with_low_product(inst); break;
    case OP_OFFSET: split_scale(mf->source, inst); break;
    case OP_MEMCPY:
    case OP_MEMSET: call_if_large(mf, inst); break;
    case OP_CALL: align_stack_for(mf->source, inst); break;
    case OP_ALLOCA: probe_stack(mf->source, inst); break;
    case OP_BITCAST: keep_pair_in_vector(mf->source, inst); break;
    case OP_SWITCH: lower_switch(mf, inst); break;
    default: break;
    }
}

// `call; jump` to a block that only returns becomes `call; ret`, which may be a tail call.
static void return_after_call(Function *fn, Block *block) {
    Inst *call = block->last->prev;
    if (block->last->op != OP_JUMP || !call || call->op != OP_CALL || !only_returns(succ(block, 0))) return;
    Inst *result = returned_along(block, 0);
    if (result && result != call) return;
    Builder builder = builder_at_end(fn, block, block->last->position);
    remove_terminator(fn, block);
    build_return(&builder, result, NULL);
}

// A path that returns before any call gets a return of its own, which can then do without a frame.
static void separate_early_returns(MFunction *mf) {
    enum { MOST_EARLY_BLOCKS = 8 };
    Function *fn = mf->source;
    BlockVec early = {0};
    BitSet is_early = bitset_new(mf->arena, fn->blocks.count);
    for_each_block(block, fn) {
        bool is_plain = early.count < MOST_EARLY_BLOCKS;
        for (uint32_t i = 0; is_plain && i < block->preds.count; i++)
            is_plain = bitset_has(is_early, pred(block, i)->id);
        for (const Inst *inst = block->first; is_plain && inst; inst = inst->next) is_plain = inst->op != OP_CALL;
        if (!is_plain) continue;
        bitset_add(is_early, block->id);
        vec_push(mf->arena, &early, block);
    }
    for_each_pointer(block, early) {
        for (uint32_t i = 0; i < block->succs.count && block->last->op != OP_INDIRECT; i++) {
            const Block *target = succ(block, i);
            if (bitset_has(is_early, target->id) || !only_returns(target)) continue;
            Builder builder = builder_at_end(fn, new_block(fn), target->last->position);
            build_return(&builder, returned_along(block, i), NULL);
            redirect_edge(fn, block, i, builder.block);
        }
    }
}

static bool is_widening_of(const Inst *wide, const Inst *narrow) {
    if (wide->op == OP_ZEXT) return arg(wide, 0) == narrow;
    return wide->op == OP_CONST && narrow->op == OP_CONST && unsigned_value(wide) == unsigned_value(narrow);
}

// A counter of 32 bits and its value in 64 need only one register, so they get only one phi.
static void share_widened_phis(Function *fn, Block *block) {
    enum { MOST_PHIS = 16 };
    uint32_t count = 0;
    for_each_phi(phi, block) count++;
    if (count < 2 || count > MOST_PHIS) return;
    for_each_phi(wide, block) {
        for (Inst *narrow = block->first; wide->type == IR_I64 && narrow->op == OP_PHI; narrow = narrow->next) {
            uint32_t alike = 0;
            while (narrow->type == IR_I32 && alike < wide->arg_count &&
                   is_widening_of(arg(wide, alike), arg(narrow, alike)))
                alike++;
            if (alike < wide->arg_count) continue;
            Builder builder = builder_before(fn, first_non_phi(block));
            replace_inst(wide, build_convert(&builder, OP_ZEXT, IR_I64, narrow));
            break;
        }
    }
}

static void isolate_phi_edges(Function *fn, Block *block) {
    if (block->preds.count == 1)
        for_each_phi(phi, block) replace_inst(phi, arg(phi, 0));
    for (uint32_t i = 0; block->first->op == OP_PHI && i < block->preds.count; i++)
        if (pred(block, i)->last->op != OP_JUMP) split_edge(fn, pred(block, i), block->preds.items[i].index);
}

void legalize(MFunction *mf) {
    Function *fn = mf->source;
    require_order(fn);
    if (mf->options->for_size) require_loops(fn);
    look_up_thread_locals(mf);
    for_each_pointer(block, fn->blocks) {
        for_each_inst(inst, block) legalize_inst(mf, inst);
    }
    if (mf->options->optimize && !uses_slots(fn))
        for_each_block(block, fn) return_after_call(fn, block);
    require_order(fn);
    if (is_for_speed(mf)) separate_early_returns(mf);
    require_order(fn);
    for_each_block(block, fn) {
        share_widened_phis(fn, block);
        isolate_phi_edges(fn, block);
    }
    if (mf->options->optimize) rebase_pointers(mf);
}
