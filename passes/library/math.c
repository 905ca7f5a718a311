// Standard functions on numbers: some are an instruction or two, and the rest are at least known to leave memory alone.
//
//     pow(x, 2)   =>   x * x          log(2.0)   =>   0.693...          sin(x), cos(x)   =>   one call of sincos
#include "passes/library/builtins.h"

#include <math.h>

enum { LONGEST_SEARCH_FOR_PARTNER = 64 };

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

Inst *expand_pow(Builder *builder, Inst *call) {
    Inst *base = arg(call, 1), *exponent = arg(call, 2);
    bool is_square = exponent->op == OP_CONST && float_value(exponent) == 2;
    return is_square ? build_binary(builder, OP_FMUL, base, base) : NULL;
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
    {"sqrt", NULL, NULL, false},  {"ldexp", NULL, NULL, false},
};

static bool calls_math(const Inst *call, const char *name) {
    const Symbol *callee = direct_callee(call);
    size_t length = strlen(name);
    return callee && !strncmp(callee->name->text, name, length) &&
           !strcmp(callee->name->text + length, call->type == IR_F32 ? "f" : "");
}

static bool takes_floats(const Inst *call, uint32_t count) {
    return has_types(call, (call->type == IR_F32 ? "fff" : "ddd") + 2 - count);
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

Inst *expand_math(Builder *builder, Inst *call) {
    if (call->type != IR_F32 && call->type != IR_F64) return NULL;
    for (const MathFunction *math = math_functions; math < math_functions + COUNT_OF(math_functions); math++) {
        if (!calls_math(call, math->name)) continue;
        if (!builder->fn->module->is_read_only)
            direct_callee(call)->flags |= math->is_total ? SYMBOL_NO_READ | SYMBOL_NO_WRITE : SYMBOL_ONLY_ERRNO;
        Inst *constant = fold_math(builder->fn, call, math);
        return constant ? constant : join_sine_and_cosine(builder, call);
    }
    return NULL;
}
