// Functions of <math.h> for vectors. glibc has them in libmvec, which comes with -lm, under the names that the Vector
// Function ABI gives them: an instruction set, the number of lanes, and a `v` for each argument.
//
//     exp, for four doubles with AVX2      =>      _ZGVdN4v_exp
//
// They are off by up to four units in the last place and set no errno, so only all of -ffast-math allows them.
#include "passes/vectors/plan.h"

#include "passes/library/libm.h"

#include <stdio.h>

static const struct {
    const char *name;
    uint32_t arguments;
} functions[] = {
    {"sin", 1},  {"cos", 1},   {"exp", 1},   {"log", 1},   {"pow", 2},
#if __GLIBC_PREREQ(2, 35)
    {"tan", 1},  {"asin", 1},  {"acos", 1},  {"atan", 1},  {"atan2", 2}, {"sinh", 1},  {"cosh", 1},
    {"tanh", 1}, {"asinh", 1}, {"acosh", 1}, {"atanh", 1}, {"exp2", 1},  {"exp10", 1}, {"expm1", 1},
    {"log2", 1}, {"log10", 1}, {"log1p", 1}, {"cbrt", 1},  {"hypot", 2}, {"erf", 1},   {"erfc", 1},
#endif
};

bool has_vector_version(const Function *fn, const Inst *call) {
    const Symbol *callee = direct_callee(call);
    if (!target_allows(target_of(fn), MATH_REASSOCIATE | MATH_FINITE | MATH_NO_ERRNO) ||
        !fn->module->no_trapping_math || fn->module->no_builtins || !callee || is_defined(callee))
        return false;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (calls_math(call, functions[i].name)) return takes_floats(call, functions[i].arguments);
    return false;
}

Inst *call_vector_version(Builder *builder, const Inst *call, Inst *first, Inst *second) {
    char name[32];
    snprintf(name, sizeof name, "_ZGV%cN%u%s_%s", is_wide_vector(first->type) ? 'd' : 'b',
             bytes_of(first) / ir_size(call->type), second ? "vv" : "v", direct_callee(call)->name->text);
    Inst *result =
        call_library(builder, name, plain_vector(bytes_of(first)), second ? 2 : 1, (Inst *[]){first, second});
    if (result && direct_callee(result)->id >= builder->fn->module->symbols.count)
        direct_callee(result)->flags |= SYMBOL_NO_READ | SYMBOL_NO_WRITE;
    return result;
}
