// The types and operations that plain C17 with simple scalars does not have. The core hands each over at one or two
// points, and gets back a tree that is written in its own terms. The files that are named below are in extensions/.
#pragma once

#include "frontend/check/expressions.h"

// ---- wide.c: __int128, _BitInt and _Float128

// An operation on _BitInt, done in a standard type.
Expr *operate_on_bits(Checker *checker, Op op, CType *type, Expr *left, Expr *right, Location at);
// Folds a UNARY, a BINARY or a CONVERT of wide constants.
Expr *fold_wide(Checker *checker, Expr *expr);
// A call of libgcc in place of such a node, if lowering cannot do it; else the node.
Expr *emulate(Checker *checker, Expr *expr);
// `*place = left op right`, and whether the exact result was lost, where any of the three is wide.
Expr *check_wide_overflow(Checker *checker, Op op, Expr *left, Expr *right, Expr *place, Location at);

// ---- complex.c

Expr *make_complex(Checker *checker, Expr *real, Expr *imaginary);
// To or from a complex type.
Expr *convert_complex(Checker *checker, Expr *expr, CType *type);
Expr *complex_unary(Checker *checker, int kind, Expr *operand, Location at);
// Null if the operator does not take complex operands.
Expr *complex_binary(Checker *checker, int kind, Expr *left, Expr *right, Location at);
// `__real__ operand` and `__imag__ operand`.
Expr *complex_part(Checker *checker, bool is_imaginary, Expr *operand, Location at);

// ---- vectors.c

// Null if the operator does not take these operands.
Expr *vector_unary(Checker *checker, int kind, Expr *operand, Location at);
Expr *vector_binary(Checker *checker, int kind, Expr *left, Expr *right, Location at);
Expr *subscript_vector(Checker *checker, Expr *vector, Expr *index, Location at);
// A vector with this value in every lane.
Expr *make_splat(Checker *checker, CType *type, Expr *value);
// __builtin_shuffle, whose last argument is a vector of indices, and __builtin_shufflevector, which lists them.
Expr *shuffle_by_mask(Checker *checker, ExprVec arguments, Location at);
Expr *shuffle_by_list(Checker *checker, ExprVec arguments, Location at);
// __builtin_convertvector
Expr *convert_lanes(Checker *checker, Expr *vector, TypeName name, Location at);

// ---- intrinsics.c

// The entity for a name such as _mm_add_epi32, or null.
Entity *find_intrinsic(Checker *checker, const Name *name);
Expr *call_intrinsic(Checker *checker, const Entity *entity, ExprVec arguments, Location at);

// ---- atomics.c. The objects are lvalues of atomic types.

Expr *read_atomic(Checker *checker, Expr *object);
// The value has been converted.
Expr *assign_atomic(Checker *checker, Expr *object, Expr *value);
// `object kind= operand`
Expr *update_atomic(Checker *checker, int kind, Expr *object, Expr *operand, bool gives_old_value, Location at);
bool is_atomic_builtin(const Name *name);
Expr *call_atomic_builtin(Checker *checker, const Name *name, ExprVec arguments, Location at);
