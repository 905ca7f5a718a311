// What the parts of the builtins pass share.
#pragma once

#include "passes/passes.h"

// Builds what stands for a call, just before it. Returns the result, or null to keep the call.
typedef Inst *Expansion(Builder *builder, Inst *call);

// Types are the result's and then the parameters': void, i32, i64 as `l`, float, double, or long double as `x`.
// A final `*` stands for any further arguments.
bool has_types(const Inst *call, const char *types);
// A call of another standard function; null if this unit has something of its own by that name.
Inst *call_library(Builder *builder, const char *name, IrType result, uint32_t count, Inst *const *arguments);

// ---- strings.c

// The text at an address, if it is known and has an end; else null. It lives as long as the function's additions.
const char *constant_string(Function *fn, const Inst *address);
Expansion expand_memcpy, expand_memset, expand_memmove, expand_memcmp, expand_strcmp, expand_strncmp;
Expansion expand_strlen, expand_strcpy, expand_printf, expand_fprintf;

// ---- constant_strings.c

// For strlen, strcmp, strchr and their kin: the result, if the arguments are known.
Expansion fold_string_function;

// ---- checked.c

// For __memcpy_chk and its kin: a call of the plain function, if the check cannot fail.
Expansion drop_size_check;

// ---- queries.c

// The answer to an `is_constant` or an `object_size`; null if it is not sure yet and there will be another chance.
Inst *answer_query(Builder *builder, const Inst *query, bool is_last_chance);

// ---- math.c

Expansion expand_abs, expand_fabs, expand_sqrt, expand_pow;
// For any function of <math.h>: notes what it may touch, folds constants, and joins sin with cos.
Expansion expand_math;
