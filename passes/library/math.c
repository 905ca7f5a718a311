// Standard functions on numbers: some are an instruction or two, and the rest are at least known to leave memory alone.
//
//     pow(x, 2)   =>   x * x          log(2.0)   =>   0.693...          sin(x), cos(x)   =>   one call of sincos
//
// More can be done where the processor rounds, or the flags allow other results: `pow(x, -1.5)` is 1 / (x * sqrt(x)).
#include "passes/library/libm.h"

#include <math.h>

enum { LONGEST_SEARCH_FOR_PARTNER = 64, GREATEST_EXPONENT = 64 };

static bool allows(const Builder *builder, MathLiberties liberties) {
    return target_allows(target_of(builder->fn), liberties);
}

Inst *expand_abs(Builder *builder, Inst *call) {
    Inst *value = arg(call, 1), *negated = build_unary(builder, OP_NEG, value);
    return build_select(builder, build_immediate(builder, OP_LT, value, 0), negated, value);
}

Inst *expand_fabs(Builder *builder, Inst *call) { return build_unary(builder, OP_FABS, arg(call, 1)); }

// The library is still called for a negative argument, to set errno.
Inst *expand_sqrt(Builder *builder, Inst *call) {
    Function *fn = builder->fn;
    Inst *value = arg(call, 1);
    if (!call->use_count) return NULL;
    Inst *root = build_unary(builder, OP_FSQRT, value);
    if (allows(builder, MATH_NO_ERRNO)) return root;
    Inst *is_negative = build_binary(builder, OP_FLT, value, float_constant(fn, value->type, 0));
    is_negative->flags = INST_QUIET;
    Builder head = builder_at_end(fn, call->block, call->position),
            error = builder_at_end(fn, new_block(fn), call->position);
    Block *rest = split_block(fn, call);
    build_branch(&head, is_negative, error.block, rest)->source.expected = -1;
    set_chance(head.block, 0, 1e-4F);
    build_call(&error, call->signature, arg(call, 0), &value);
    build_jump(&error, rest);
    return root;
}

// By repeated squaring.
static Inst *whole_power(Builder *builder, Inst *base, uint32_t exponent) {
    if (exponent == 1) return base;
    Inst *root = whole_power(builder, base, exponent / 2), *square = build_binary(builder, OP_FMUL, root, root);
    return exponent % 2 ? build_binary(builder, OP_FMUL, square, base) : square;
}

// With liberties, any small multiple of a quarter: the fraction is made of square roots.
Inst *expand_pow(Builder *builder, Inst *call) {
    Inst *base = arg(call, 1), *exponent = arg(call, 2);
    if (exponent->op != OP_CONST) return NULL;
    if (float_value(exponent) == 2) return whole_power(builder, base, 2);
    long double size = fabsl(float_value(exponent));
    if (!allows(builder, MATH_REASSOCIATE | MATH_NO_SIGNED_ZEROS | MATH_FINITE | MATH_NO_ERRNO) ||
        !(size <= GREATEST_EXPONENT) || 4 * size != floorl(4 * size))
        return NULL;
    uint32_t quarters = (uint32_t)(4 * size);
    Inst *result = quarters >= 4 ? whole_power(builder, base, quarters / 4) : NULL;
    for (uint32_t bit = 2; quarters % (2 * bit); bit /= 2) {
        base = build_unary(builder, OP_FSQRT, base);
        if (quarters & bit) result = result ? build_binary(builder, OP_FMUL, result, base) : base;
        if (bit == 1) break;
    }
    Inst *one = float_constant(builder->fn, call->type, 1);
    return !result ? one : float_value(exponent) < 0 ? build_binary(builder, OP_FDIV, one, result) : result;
}

// Each also has a float version, with an `f` after its name. A function that is `total` has a result for every finite
// argument, and is taken not to set errno.
typedef struct {
    const char *name;
    long double (*of_one)(long double);
    long double (*of_two)(long double, long double);
    bool is_total;
} MathFunction;

static const MathFunction math_functions[] = {
    {"sin", sinl, NULL, true},    {"cos", cosl, NULL, true},      {"atan", atanl, NULL, true},
    {"tanh", tanhl, NULL, true},  {"tan", tanl, NULL, false},     {"asin", asinl, NULL, false},
    {"acos", acosl, NULL, false}, {"sinh", sinhl, NULL, false},   {"cosh", coshl, NULL, false},
    {"exp", expl, NULL, false},   {"exp2", exp2l, NULL, false},   {"log", logl, NULL, false},
    {"log2", log2l, NULL, false}, {"log10", log10l, NULL, false}, {"atan2", NULL, atan2l, false},
    {"pow", NULL, powl, false},   {"fmod", NULL, fmodl, false},   {"hypot", NULL, hypotl, false},
    {"sqrt", NULL, NULL, false},  {"ldexp", NULL, NULL, false},   {"floor", NULL, NULL, true},
    {"ceil", NULL, NULL, true},   {"trunc", NULL, NULL, true},    {"round", NULL, NULL, true},
    {"fmin", NULL, NULL, true},   {"fmax", NULL, NULL, true},     {"cbrt", NULL, NULL, true},
    {"erf", NULL, NULL, true},    {"erfc", NULL, NULL, false},    {"expm1", NULL, NULL, false},
    {"log1p", NULL, NULL, false},
};

bool calls_math(const Inst *call, const char *name) {
    const Symbol *callee = direct_callee(call);
    size_t length = strlen(name);
    return callee && !strncmp(callee->name->text, name, length) &&
           !strcmp(callee->name->text + length, call->type == IR_F32 ? "f" : "");
}

bool takes_floats(const Inst *call, uint32_t count) {
    return has_types(call, &(call->type == IR_F32 ? "ffff" : "dddd")[3 - count]);
}

// Computed in long double and then rounded. A result that is zero, tiny, infinite or a NaN may have set errno.
static Inst *fold_math(Function *fn, const Inst *call, const MathFunction *math) {
    for (uint32_t i = 1; i < call->arg_count; i++)
        if (arg(call, i)->op != OP_CONST) return NULL;
    long double result = 0;
    if (math->of_one && takes_floats(call, 1)) result = math->of_one(float_value(arg(call, 1)));
    if (math->of_two && takes_floats(call, 2))
        result = math->of_two(float_value(arg(call, 1)), float_value(arg(call, 2)));
    bool is_ordinary = call->type == IR_F32 ? isnormal((float)result) : isnormal((double)result);
    return is_ordinary ? float_constant(fn, call->type, result) : NULL;
}

// A later call in the block that takes the same angle.
static Inst *find_partner(const Inst *call, const char *name) {
    Inst *inst = call->next;
    for (uint32_t steps = 0; inst && steps < LONGEST_SEARCH_FOR_PARTNER; steps++, inst = inst->next)
        if (inst->op == OP_CALL && inst->type == call->type && calls_math(inst, name) && takes_floats(inst, 1) &&
            arg(inst, 1) == arg(call, 1) && !is_defined(direct_callee(inst)))
            return inst;
    return NULL;
}

static Inst *join_sine_and_cosine(Builder *builder, Inst *call) {
    bool is_cosine = calls_math(call, "cos");
    if (!takes_floats(call, 1) || (!is_cosine && !calls_math(call, "sin"))) return NULL;
    Inst *partner = find_partner(call, is_cosine ? "sin" : "cos");
    if (!partner) return NULL;
    uint32_t size = ir_size(call->type);
    Inst *places[] = {new_slot(builder->fn, size, size, NULL), new_slot(builder->fn, size, size, NULL)};
    const char *name = call->type == IR_F32 ? "sincosf" : "sincos";
    if (!call_library(builder, name, IR_VOID, 3, (Inst *[]){arg(call, 1), places[0], places[1]})) return NULL;
    replace_inst(partner, build_load(builder, call->type, places[!is_cosine], (AliasTag){0}));
    return build_load(builder, call->type, places[is_cosine], (AliasTag){0});
}

// ---- Functions that are a few instructions

static Inst *copy_sign(Builder *builder, Inst *magnitude, Inst *sign) {
    IrType bits = ir_integer_type(ir_size(sign->type));
    int64_t rest = (int64_t)low_mask(ir_bits(bits) - 1);
    Inst *low = build_immediate(builder, OP_AND, build_convert(builder, OP_BITCAST, bits, magnitude), rest);
    Inst *high = build_immediate(builder, OP_AND, build_convert(builder, OP_BITCAST, bits, sign), ~rest);
    return build_convert(builder, OP_BITCAST, sign->type, build_binary(builder, OP_OR, low, high));
}

static Inst *rounded(Builder *builder, Inst *value, Rounding rounding) {
    return build_binary(builder, OP_FROUND, value, int_constant(builder->fn, IR_I32, rounding));
}

// Halves go away from zero. The number that is added is the last below a half, or that one itself would reach 1.
static Inst *with_half_added(Builder *builder, Inst *value) {
    long double half = value->type == IR_F32 ? nextafterf(0.5F, 0) : nextafter(0.5, 0);
    return build_binary(builder, OP_FADD, value,
                        copy_sign(builder, float_constant(builder->fn, value->type, half), value));
}

static Inst *expand_rounding(Builder *builder, const Inst *call) {
    static const struct {
        const char *name;
        Rounding rounding;
    } functions[] = {{"floor", ROUND_DOWN},
                     {"ceil", ROUND_UP},
                     {"trunc", ROUND_TO_ZERO},
                     {"nearbyint", ROUND_NEARBY},
                     {"rint", ROUND_BY_MODE}};
    // Without SSE4.1 the back end rounds by adding, which raises "inexact", as only rint may.
    bool may_add = builder->fn->module->no_trapping_math || calls_math(call, "rint");
    if (!target_has(target_of(builder->fn), CPU_SSE4_1) && !may_add) return NULL;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (calls_math(call, functions[i].name)) return rounded(builder, arg(call, 1), functions[i].rounding);
    if (!calls_math(call, "round") || !allows(builder, MATH_REASSOCIATE)) return NULL;
    return rounded(builder, with_half_added(builder, arg(call, 1)), ROUND_TO_ZERO);
}

// lround and lrint, whose names go by their argument.
static Inst *expand_rounding_to_long(Builder *builder, const Inst *call) {
    const char *name = direct_callee(call)->name->text;
    if (!allows(builder, MATH_REASSOCIATE | MATH_NO_ERRNO) || !(has_types(call, "ld") || has_types(call, "lf")))
        return NULL;
    Inst *value = arg(call, 1);
    if (!strcmp(name, value->type == IR_F32 ? "lroundf" : "lround"))
        return build_convert(builder, OP_FTOI, IR_I64, with_half_added(builder, value));
    if (strcmp(name, value->type == IR_F32 ? "lrintf" : "lrint") != 0 ||
        !target_has(target_of(builder->fn), CPU_SSE4_1))
        return NULL;
    return build_convert(builder, OP_FTOI, IR_I64, rounded(builder, value, ROUND_BY_MODE));
}

// Where contraction is free to split or to fuse, the plain operations serve the other passes better.
static Inst *expand_fma(Builder *builder, const Inst *call) {
    Inst *operands[] = {arg(call, 1), arg(call, 2), arg(call, 3)};
    if (!target_has(target_of(builder->fn), CPU_FMA)) return NULL;
    if (!allows(builder, MATH_REASSOCIATE | MATH_CONTRACT)) return build_inst(builder, OP_FMA, call->type, 3, operands);
    return build_binary(builder, OP_FADD, build_binary(builder, OP_FMUL, operands[0], operands[1]), operands[2]);
}

static Inst *expand_in_line(Builder *builder, const Inst *call) {
    if (takes_floats(call, 1)) return expand_rounding(builder, call);
    if (takes_floats(call, 3) && calls_math(call, "fma")) return expand_fma(builder, call);
    if (!takes_floats(call, 2)) return NULL;
    Inst *a = arg(call, 1), *b = arg(call, 2);
    if (calls_math(call, "copysign")) return copy_sign(builder, a, b);
    bool is_minimum = calls_math(call, "fmin");
    if (!(is_minimum || calls_math(call, "fmax")) || !allows(builder, MATH_FINITE | MATH_NO_SIGNED_ZEROS)) return NULL;
    return build_select(builder, build_binary(builder, is_minimum ? OP_FLT : OP_FGT, a, b), a, b);
}

// ---- Calls that stay

// `(float)exp(f)` is as good as `expf(f)`, if the last digit may differ.
static Inst *call_for_float(Builder *builder, const Inst *call, const MathFunction *math) {
    const Inst *user = call->next;
    if (!allows(builder, MATH_REASSOCIATE | MATH_NO_ERRNO) || !math->of_one || call->use_count != 1 ||
        !has_types(call, "dd") || user->op != OP_FCONVERT || user->type != IR_F32 || arg(user, 0) != call)
        return NULL;
    const Inst *widened = arg(call, 1);
    if (widened->op != OP_FCONVERT || arg(widened, 0)->type != IR_F32) return NULL;
    const char *name = arena_format(&builder->fn->arena, "%sf", math->name);
    Inst *result = call_library(builder, name, IR_F32, 1, (Inst *[]){arg(widened, 0)});
    return result ? build_convert(builder, OP_FCONVERT, IR_F64, result) : NULL;
}

Inst *expand_math(Builder *builder, Inst *call) {
    if (call->type != IR_F32 && call->type != IR_F64) return expand_rounding_to_long(builder, call);
    Inst *result = expand_in_line(builder, call);
    for (const MathFunction *math = math_functions; !result && math < math_functions + COUNT_OF(math_functions);
         math++) {
        if (!calls_math(call, math->name)) continue;
        bool is_pure = math->is_total || allows(builder, MATH_NO_ERRNO);
        add_flags(builder->fn, direct_callee(call), is_pure ? SYMBOL_NO_READ | SYMBOL_NO_WRITE : SYMBOL_ONLY_ERRNO);
        result = fold_math(builder->fn, call, math);
        if (!result) result = call_for_float(builder, call, math);
        return result ? result : join_sine_and_cosine(builder, call);
    }
    return result;
}
