// Comparisons, and what consumes the flags that they set. The comparison is repeated at each user,
// so the flags never live longer than from one instruction to the next.
//
//     %c = lt %a, %b;   br %c             =>     cmp a, b;  jl
//                       select %c, x, y   =>     cmp a, b;  v = cmovl y, x
//                       ret %c            =>     cmp a, b;  setl t;  movzx v, t
#include "backend/select/select.h"

#include "ir/speculation.h"

// One that may raise an exception is not put off past a write to memory, which may be a call of fetestexcept.
static bool can_compare_floats_here(const Selector *selector, const Inst *value) {
    return is_float_compare(value->op) && (!may_raise(selector->fn, value) || is_recent(selector, value));
}

// minsd and cmpsd order two numbers only as `<` does, raising "invalid" on a NaN.
static bool can_compare_in_place(const Selector *selector, const Inst *value) {
    bool must_be_quiet = value->flags & INST_QUIET && !selector->fn->module->no_trapping_math;
    return can_compare_floats_here(selector, value) && !must_be_quiet && arg(value, 0)->type != IR_F80;
}

// For `word & 1 << number` or `word >> number & 1`, returns the word; else null.
static Inst *tested_bit(const Inst *value, Inst **number) {
    for (uint32_t i = 0; i < 2; i++) {
        Inst *one = arg(value, i), *other = arg(value, !i);
        if (one->op == OP_SHL && is_constant(arg(one, 0), 1) && one->use_count == 1) {
            *number = arg(one, 1);
            return other;
        }
        if (is_constant(one, 1) && (other->op == OP_SHR || other->op == OP_SAR) && other->use_count == 1) {
            *number = arg(other, 1);
            return arg(other, 0);
        }
    }
    return NULL;
}

// Returns the condition for "some bit is set".
static Condition select_mask_test(Selector *selector, const Inst *value) {
    unsigned size = ir_size(value->type);
    Inst *number = NULL, *word = tested_bit(value, &number), *left = arg(value, 0), *mask = arg(value, 1);
    if (word && number->op != OP_CONST) {
        Reg reg = use_register(selector, word);
        emit(selector, make_rr(M_BT, size, reg, use_register(selector, number)));
        return CC_B;
    }
    uint64_t bits = mask->op == OP_CONST ? unsigned_value(mask) : 0;
    if (bits > INT32_MAX && size == 8 && is_power_of_two(bits)) {
        emit(selector, make_ri(M_BT, 8, use_register(selector, left), floor_log2(bits)));
        return CC_B;
    }
    MInst test = make_reader(selector, M_TEST, size, left);
    // A mask within one byte needs only that byte.
    unsigned byte = bits && test.form == FORM_M ? (unsigned)__builtin_ctzll(bits) / 8 : 0;
    if (bits && bits >> 8 * byte <= UINT8_MAX) {
        test.size = 1;
        test.address.displacement += (int32_t)byte;
        mask = int_constant(selector->fn, IR_I8, (int64_t)(bits >> 8 * byte));
    }
    set_second_operand(selector, &test, mask);
    emit(selector, test);
    return CC_NE;
}

static Condition select_integer_compare(Selector *selector, Op op, Inst *left, Inst *right) {
    static const Condition conditions[OP_COUNT] = {
        [OP_EQ] = CC_E,  [OP_NE] = CC_NE, [OP_LT] = CC_L,   [OP_GE] = CC_GE, [OP_GT] = CC_G,
        [OP_LE] = CC_LE, [OP_ULT] = CC_B, [OP_UGE] = CC_AE, [OP_UGT] = CC_A, [OP_ULE] = CC_BE};
    if (left->op == OP_CONST) {
        SWAP(left, right);
        op = swapped_compare(op);
    }
    if (is_equality(op) && is_constant(right, 0) && left->op == OP_AND && left->use_count == 1 &&
        left->block == selector->root->block) {
        Condition some_bit = select_mask_test(selector, left);
        return op == OP_NE ? some_bit : opposite(some_bit);
    }
    MInst compare = make_reader(selector, M_CMP, ir_size(left->type), left);
    set_second_operand(selector, &compare, right);
    emit(selector, compare);
    return conditions[op];
}

// A NaN sets the flags as "below" does, so `less` is asked as `greater` with the operands exchanged.
static Condition select_float_compare(Selector *selector, const Inst *inst) {
    Op op = inst->op;
    Inst *left = arg(inst, 0), *right = arg(inst, 1);
    if (op == OP_FLT || op == OP_FLE) {
        SWAP(left, right);
        op = swapped_compare(op);
    }
    if (left->type == IR_F80) {
        x87_push(selector, right);
        x87_push(selector, left);
        emit(selector, (MInst){.op = is_signalling_compare(inst) ? M_FCOMIP : M_FUCOMIP});
        emit(selector, (MInst){.op = M_FSTP_ST});
    } else {
        MOp for_floats = is_signalling_compare(inst) ? M_COMISS : M_UCOMISS;
        MInst compare = make_r(for_width(for_floats, ir_size(left->type)), 0, use_register(selector, left));
        set_second_operand(selector, &compare, right);
        emit(selector, compare);
    }
    if (op == OP_FGT || op == OP_FGE) return op == OP_FGT ? CC_A : CC_AE;
    Condition equal = left == right ? CC_NP : CC_FLOAT_EQUAL;
    if (left != right && target_allows(target_of(selector->fn), MATH_FINITE)) equal = CC_E;
    return op == OP_FEQ ? equal : opposite(equal);
}

static Condition test_against_zero(Selector *selector, Inst *value) {
    return select_integer_compare(selector, OP_NE, value, int_constant(selector->fn, value->type, 0));
}

Condition select_condition(Selector *selector, Inst *value) {
    if (is_int_compare(value->op)) {
        Inst *left = arg(value, 0), *right = arg(value, 1);
        bool swaps = is_likelier_spilled(selector, left, right) && !can_absorb_load(selector, right);
        return swaps ? select_integer_compare(selector, swapped_compare(value->op), right, left)
                     : select_integer_compare(selector, value->op, left, right);
    }
    return can_compare_floats_here(selector, value) ? select_float_compare(selector, value)
                                                    : test_against_zero(selector, value);
}

// The comparison of unsigned integers that this term of a sum is, if the sum is its only use; else null.
static const Inst *carried_compare(const Inst *term, const Inst *sum) {
    if (term->use_count == 1 && (term->op == OP_ZEXT || term->op == OP_SEXT)) term = arg(term, 0);
    if (!is_int_compare(term->op) || term->use_count != 1 || term->block != sum->block || arg(term, 0)->op == OP_CONST)
        return NULL;
    const Inst *bound = arg(term, 1);
    if (is_equality(term->op)) return is_constant(bound, 0) && arg(term, 0)->op != OP_AND ? term : NULL;
    return is_unsigned_compare(term->op) && !is_constant(bound, -1) ? term : NULL;
}

// The carry flag says "below". So `a > b` is asked as `b < a`, `a > 7` as `a >= 8`, and `a == 0` as `a < 1`.
static void compare_into_carry(Selector *selector, const Inst *compare) {
    Op op = compare->op;
    Inst *left = arg(compare, 0), *right = arg(compare, 1);
    if (op != OP_ULT && op != OP_UGE && right->op != OP_CONST)
        SWAP(left, right);
    else if (op != OP_ULT && op != OP_UGE)
        right = int_constant(selector->fn, right->type, (int64_t)(unsigned_value(right) + 1));
    select_integer_compare(selector, OP_ULT, left, right);
}

// x + c is `adc x, 0`, and x + !c is x + 1 - c, or `sbb x, -1`. With x = a + b, it is `adc a, b`.
bool select_with_carry(Selector *selector, const Inst *inst) {
    if (inst->op != OP_ADD && inst->op != OP_SUB && inst->op != OP_OFFSET) return false;
    uint32_t place = inst->op == OP_ADD && carried_compare(arg(inst, 0), inst) ? 0 : 1;
    const Inst *compare = carried_compare(arg(inst, place), inst);
    if (!compare) return false;
    bool is_negated = compare->op == OP_UGE || compare->op == OP_NE ||
                      compare->op == (arg(compare, 1)->op == OP_CONST ? OP_UGT : OP_ULE);
    MOp op = (inst->op == OP_SUB) == is_negated ? M_ADC : M_SBB;
    MInst sum = make_ri(op, register_size(inst->type), result_register(selector, inst), is_negated ? -1 : 0);
    Inst *rest = arg(inst, !place);
    if (!is_negated && rest->op == inst->op && rest->use_count == 1 && rest->block == inst->block) {
        set_second_operand(selector, &sum, arg(rest, 1));
        rest = arg(rest, 0);
    }
    sum.left = use_register(selector, rest);
    sum.condition = CC_B;
    compare_into_carry(selector, compare);
    emit(selector, sum);
    return true;
}

static Reg emit_set(Selector *selector, Condition condition) {
    Reg byte = new_temporary(selector, IR_I8);
    emit(selector, make_r(M_SET, 1, byte))->condition = condition;
    return byte;
}

void select_boolean(Selector *selector, Reg to, Inst *compare) {
    Condition condition = select_condition(selector, compare);
    bool is_equal = condition == CC_FLOAT_EQUAL, needs_parity = is_equal || condition == CC_FLOAT_NOT_EQUAL;
    if (!needs_parity && to == state_of(selector, compare)->reg && !state_of(selector, compare)->is_used_wide) {
        emit(selector, make_r(M_SET, 1, to))->condition = condition;
        return;
    }
    Reg byte = emit_set(selector, !needs_parity ? condition : is_equal ? CC_E : CC_NE);
    if (needs_parity) {
        Reg parity = emit_set(selector, is_equal ? CC_NP : CC_P);
        byte = emit_tied(selector, is_equal ? M_AND : M_OR, 4, new_temporary(selector, IR_I8), byte, parity);
    }
    emit(selector, make_rr(M_MOVZX8, 4, to, byte));
}

// minsd gives `a < b ? a : b` exactly, NaNs and signed zeros included. With `<=` they would differ.
static bool select_min_max(Selector *selector, const Inst *select) {
    const Inst *compare = arg(select, 0);
    Inst *if_true = arg(select, 1), *if_false = arg(select, 2);
    bool is_strict = compare->op == OP_FLT || compare->op == OP_FGT,
         is_less = compare->op == OP_FLT || compare->op == OP_FLE;
    bool is_as_good = (compare->op == OP_FLE || compare->op == OP_FGE) &&
                      target_allows(target_of(selector->fn), MATH_NO_SIGNED_ZEROS | MATH_FINITE);
    if ((!is_strict && !is_as_good) || !can_compare_in_place(selector, compare)) return false;
    bool in_order = arg(compare, 0) == if_true && arg(compare, 1) == if_false;
    if (!in_order && (arg(compare, 0) != if_false || arg(compare, 1) != if_true)) return false;
    MOp op = is_less == in_order ? M_MINSS : M_MAXSS;
    emit_binary(selector, for_width(op, ir_size(select->type)), 0, result_register(selector, select), if_true,
                if_false);
    return true;
}

// A register whose bits are all set if the condition holds, and all clear if not.
static Reg select_mask(Selector *selector, Inst *condition, IrType type) {
    Reg mask = new_register(selector->mf, true, MAX(ir_size(type), 16));
    if (can_compare_in_place(selector, condition) && arg(condition, 0)->type == type) {
        static const uint8_t predicates[OP_COUNT] = {[OP_FEQ] = 0, [OP_FLT] = 1, [OP_FLE] = 2, [OP_FNE] = 4};
        bool is_swapped = condition->op == OP_FGE || condition->op == OP_FGT;
        Inst *left = arg(condition, is_swapped), *right = arg(condition, !is_swapped);
        MInst *compare = emit_binary(selector, for_width(M_CMPSS, ir_size(type)), 0, mask, left, right);
        compare->immediate = predicates[is_swapped ? swapped_compare(condition->op) : condition->op];
        return mask;
    }
    Reg bit = new_temporary(selector, IR_I32), word = new_temporary(selector, IR_I32),
        lane = new_register(selector->mf, true, 16);
    select_boolean(selector, bit, condition);
    emit(selector, make_r(M_NEG, 4, word))->left = bit;
    emit(selector, make_rr(M_MOVD_IN, 4, lane, word));
    if (type == IR_F32) return lane;
    emit(selector, ir_size(type) == WIDE_VECTOR ? make_rr(M_VPBROADCASTD, WIDE_VECTOR, mask, lane)
                                                : make_rr(M_PSHUFD, 0, mask, lane));
    return mask;
}

static void select_by_mask(Selector *selector, const Inst *select) {
    Reg mask = select_mask(selector, arg(select, 0), select->type);
    Reg dst = result_register(selector, select);
    unsigned size = ir_size(select->type);
    for (uint32_t i = 1; i <= 2; i++) { // the bits of +0.0 need not be merged in
        if (arg(select, i)->op != OP_CONST || arg(select, i)->integer || arg(select, i)->high_bits) continue;
        emit_tied(selector, i == 1 ? M_ANDNPS : M_ANDPS, size, dst, mask, use_register(selector, arg(select, 3 - i)));
        return;
    }
    Reg if_true = use_register(selector, arg(select, 1)), if_false = use_register(selector, arg(select, 2));
    if (has_feature(selector->mf, CPU_AVX) && select->type != IR_F80) {
        emit_tied(selector, size == 8 ? M_BLENDVPD : M_BLENDVPS, size, dst, if_false, if_true);
        vec_last(selector->code).third = mask;
        return;
    }
    Reg kept = emit_tied(selector, M_ANDPS, size, new_temporary(selector, select->type), if_true, mask);
    Reg other = emit_tied(selector, M_ANDNPS, size, new_temporary(selector, select->type), mask, if_false);
    emit_tied(selector, M_ORPS, size, dst, other, kept);
}

void select_choice(Selector *selector, Inst *select) {
    if (!ir_is_integer(select->type)) {
        if (!select_min_max(selector, select)) select_by_mask(selector, select);
        return;
    }
    if (select_guarded_count(selector, select)) return;
    Inst *condition = arg(select, 0), *kept = arg(select, 2), *moved = arg(select, 1);
    // cmov overwrites the value that it keeps, which had better be one that is not needed again.
    bool is_swapped = moved->op == OP_PHI || (kept->op != OP_PHI && moved->use_count == 1 && kept->use_count > 1);
    if (is_swapped) SWAP(kept, moved);
    Reg kept_register = use_register(selector, kept), moved_register = use_register(selector, moved);
    bool needs_two_flags = condition->op == OP_FEQ || condition->op == OP_FNE;
    Condition holds = needs_two_flags ? test_against_zero(selector, condition) : select_condition(selector, condition);
    emit_tied(selector, M_CMOV, register_size(select->type), result_register(selector, select), kept_register,
              moved_register);
    vec_last(selector->code).condition = is_swapped ? opposite(holds) : holds;
}
