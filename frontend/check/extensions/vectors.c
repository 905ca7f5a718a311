// GNU's vector types (gcc's manual, "Vector Extensions"). An operator becomes an operation of the IR if the target has
// an instruction for it, and is otherwise written out lane by lane:
//
//     typedef int Four __attribute__((vector_size(16)));
//     a + 1    =>    vadd(a, {1, 1, 1, 1})             a / b    =>    {a[0] / b[0], a[1] / b[1], ...}
#include "ir/vectors.h"
#include "frontend/check/extensions.h"

static Expr *join_lanes(Checker *checker, CType *type, ExprVec lanes, Expr *setup, Location at) {
    for_each(lane, lanes) {
        *lane = convert(checker, use_value(checker, *lane), type->base);
        if (has_failed(*lane)) return *lane;
    }
    return make_comma(checker, setup, new_list_expr(checker, EXPR_PARTS, type->unqualified, at, NULL, lanes), at);
}

Expr *make_splat(Checker *checker, CType *type, Expr *value) {
    return join_lanes(checker, type, EXPR_LIST(checker, value), NULL, value->at);
}

// The vector of signed integers that has the same lanes.
static CType *mask_type(Checker *checker, const CType *vector) {
    return vector_of(checker->arena, integer_of_size(checker, vector->base->size, true), vector->size);
}

// ---- Operators

// The IR's type for a vector; IR_VOID if there is none.
static IrType lanes_of(const CType *type) {
    return is_simple(type->base) ? vector_type(ir_type_of(type->base), (uint32_t)type->size) : IR_VOID;
}

static Expr *new_operation(Checker *checker, Op op, CType *type, Expr *left, Expr *right, Location at) {
    Expr *expr = new_expr(checker, EXPR_BINARY, type->unqualified, at, left, right);
    expr->op = op;
    return expr;
}

// The machine has only some of the relations. The others exchange the operands, or invert the result; and unsigned
// lanes compare as signed ones do once their highest bits are flipped.
static Expr *compare_in_registers(Checker *checker, Op op, Expr *left, Expr *right, Location at) {
    CType *mask = mask_type(checker, left->type);
    bool is_float = is_float_compare(op), is_unsigned = is_unsigned_compare(op);
    bool is_inverted = op == OP_FNE || (!is_float && op != OP_EQ && (op == OP_NE || comparisons[op].holds[1]));
    Op relation = is_float ? op : comparisons[op].as_signed;
    if (is_inverted) relation = negated_compare(relation);
    bool is_swapped = relation == OP_LT || relation == OP_FGT || relation == OP_FGE;
    Op native = find_vector_op(current_target(checker), LANES_COMPARE,
                               is_swapped ? swapped_compare(relation) : relation, lanes_of(left->type));
    if (native == OP_COUNT) return NULL;
    if (is_unsigned) {
        Expr *highest = make_integer(checker, mask->base, (Int128)largest_value(mask->base) + 1, at);
        left = vector_binary(checker, '^', left, highest, at);
        right = vector_binary(checker, '^', right, highest, at);
    }
    Expr *result = new_operation(checker, native, mask, is_swapped ? right : left, is_swapped ? left : right, at);
    return is_inverted ? vector_unary(checker, '~', result, at) : result;
}

// Null if the target has no instruction for it.
static Expr *operate_in_registers(Checker *checker, Op op, Expr *left, Expr *right, Location at) {
    IrType lanes = lanes_of(left->type);
    Target target = current_target(checker);
    if (!lanes) return NULL;
    if (is_compare(op)) return compare_in_registers(checker, op, left, right, at);
    bool has_one_count = right->kind == EXPR_PARTS && right->argument_count == 1 && is_number(right->arguments[0]);
    Op by_constant = op == OP_SHL ? OP_VSHL : op == OP_SHR ? OP_VSHR : OP_VSAR;
    if (op_has(op, IS_SHIFT) && has_one_count && target_has_lanes(target, by_constant, lanes))
        return new_operation(checker, by_constant, left->type, left,
                             make_int(checker, (uint8_t)right->arguments[0]->integer, at), at);
    Op native = find_vector_op(target, LANES_COMPUTE, op, lanes);
    return native == OP_COUNT ? NULL : new_operation(checker, native, left->type, left, right, at);
}

// A scalar stands for itself in every lane. Two vectors may differ only in the sign of their lanes.
static Expr *as_operand(Checker *checker, Expr *operand, CType *type) {
    const CType *own = operand->type;
    if (is_integer(own) || (is_real(own) && is_real(type->base))) return make_splat(checker, type, operand);
    bool suits = is_vector(own) && own->size == type->size && own->length == type->length &&
                 is_real(own->base) == is_real(type->base);
    return !suits ? NULL : own->unqualified == type->unqualified ? operand : as_rvalue(checker, operand, type);
}

// The left one gives the type; but a comparison is unsigned if either is.
Expr *vector_binary(Checker *checker, int kind, Expr *left, Expr *right, Location at) {
    CType *type = is_vector(left->type) ? left->type : right->type;
    if (is_vector(right->type) && is_unsigned_compare(operation_for(kind, right->type->base))) type = right->type;
    Op op = operation_for(kind, type->base);
    left = as_operand(checker, left, type);
    right = as_operand(checker, right, type);
    if (!op || !left || !right) return NULL;
    Expr *setup = NULL, *result = operate_in_registers(checker, op, left, right, at);
    if (result) return result;
    left = share_value(checker, left, &setup);
    right = share_value(checker, right, &setup);
    ExprVec lanes = {0};
    for (int64_t i = 0; i < type->length; i++) {
        Expr *lane = make_binary(checker, kind, make_part(checker, left, i), make_part(checker, right, i), at);
        vec_push(&checker->scratch, &lanes, is_compare(op) ? make_unary(checker, '-', lane, at) : lane);
    }
    return join_lanes(checker, is_compare(op) ? mask_type(checker, type) : type, lanes, setup, at);
}

Expr *vector_unary(Checker *checker, int kind, Expr *operand, Location at) {
    CType *type = operand->type;
    if (kind == '+') return as_rvalue(checker, operand, type);
    if (kind == '~') return vector_binary(checker, '^', operand, make_int(checker, -1, at), at);
    if (!is_real(type->base)) return vector_binary(checker, '-', make_int(checker, 0, at), operand, at);
    CType *bits = mask_type(checker, type);
    Expr *signs = make_splat(checker, type, make_real(checker, checker->basic[C_DOUBLE], -0.0L, at));
    return as_rvalue(
        checker, vector_binary(checker, '^', as_rvalue(checker, operand, bits), as_rvalue(checker, signs, bits), at),
        type);
}

// ---- Lanes

Expr *subscript_vector(Checker *checker, Expr *vector, Expr *index, Location at) {
    if (index->kind == EXPR_INTEGER && (Uint128)integer_value(index) < (Uint128)vector->type->length)
        return make_part(checker, vector, index->integer);
    Expr *setup = NULL;
    if (!is_lvalue(vector)) vector = store_in_temporary(checker, vector, vector->type, &setup);
    if (whole_object(vector)->kind == EXPR_ENTITY) whole_object(vector)->entity->is_register = false;
    CType *lane = add_qualifiers(checker->arena, vector->type->base, vector->type->qualifiers);
    Expr *first = as_rvalue(checker, make_address(checker, vector, at), pointer_to(checker->arena, lane));
    return view_as(checker, make_comma(checker, setup, make_binary(checker, '+', first, index, at), at), lane, at);
}

// Makes the first `count` arguments vectors with like lanes that may be used many times.
static bool share_vectors(Checker *checker, ExprVec arguments, uint32_t count, Expr **setup) {
    for (uint32_t i = 0; i < count; i++) {
        Expr *vector = arguments.items[i] = share_value(checker, arguments.items[i], setup);
        if (has_failed(vector)) return false;
        if (!is_vector(vector->type) || !are_alike(vector->type->base, arguments.items[0]->type->base))
            return reject_at(checker, vector->at, "a shuffle needs vectors with lanes of one type, not '%s'",
                             show(checker, vector->type));
    }
    return true;
}

// A mask that is written as a list of constants gives its indices now, and any other at run time.
static Expr *index_in_mask(Checker *checker, Expr *mask, int64_t lane) {
    if (mask->kind != EXPR_LITERAL) return make_part(checker, mask, lane);
    Expr *index = make_int(checker, 0, mask->at);
    for_each(part, mask->entity->initializer->parts)
        if (part->offset == (uint64_t)lane * part->type->size) index = part->value;
    return index;
}

static bool is_list_of_constants(const Expr *mask) {
    if (mask->kind != EXPR_LITERAL) return false;
    for_each(part, mask->entity->initializer->parts)
        if (!part->value || part->value->kind != EXPR_INTEGER) return false;
    return true;
}

Expr *shuffle_by_mask(Checker *checker, ExprVec arguments, Location at) {
    Expr *setup = NULL, *mask = vec_last(arguments);
    uint32_t count = arguments.count - 1;
    if (count > 2) return fail_at(checker, at, "'__builtin_shuffle' takes one or two vectors and a mask");
    if (!share_vectors(checker, arguments, count, &setup) || has_failed(mask)) return failed_expr(checker, at);
    CType *type = arguments.items[0]->type;
    if (!is_vector(mask->type) || !is_integer(mask->type->base) || mask->type->length != type->length ||
        arguments.items[count - 1]->type->length != type->length)
        return fail_at(checker, at, "the mask of '__builtin_shuffle' needs an integer for each lane");
    if (!is_list_of_constants(mask)) mask = share_value(checker, mask, &setup);
    ExprVec lanes = {0};
    for (int64_t i = 0; i < type->length; i++) {
        Expr *index = index_in_mask(checker, mask, i);
        Expr *within = make_binary(checker, '&', index, make_int(checker, type->length - 1, at), at);
        Expr *lane = subscript_vector(checker, arguments.items[0], within, at);
        if (count == 2)
            lane = make_conditional(checker, make_binary(checker, '&', index, make_int(checker, type->length, at), at),
                                    subscript_vector(checker, arguments.items[1], within, at), lane, at);
        vec_push(&checker->scratch, &lanes, lane);
    }
    return join_lanes(checker, type, lanes, setup, at);
}

// An index of -1 leaves the lane open.
Expr *shuffle_by_list(Checker *checker, ExprVec arguments, Location at) {
    Expr *setup = NULL;
    if (!share_vectors(checker, arguments, 2, &setup)) return failed_expr(checker, at);
    Expr *first = arguments.items[0], *second = arguments.items[1];
    ExprVec lanes = {0};
    for (uint32_t i = 2; i < arguments.count; i++) {
        int64_t index, length = first->type->length;
        if (!integer_constant(checker, arguments.items[i], "the index of a lane", &index))
            return failed_expr(checker, at);
        if (index < -1 || index >= length + second->type->length)
            return fail_at(checker, arguments.items[i]->at, "the two vectors have no such lane");
        vec_push(&checker->scratch, &lanes,
                 index < length ? make_part(checker, first, MAX(index, 0))
                                : make_part(checker, second, index - length));
    }
    if (!is_power_of_two(lanes.count)) return fail_at(checker, at, "the number of lanes must be a power of two");
    CType *lane = first->type->base;
    return join_lanes(checker, vector_of(checker->arena, lane, lanes.count * lane->size), lanes, setup, at);
}

Expr *convert_lanes(Checker *checker, Expr *vector, TypeName name, Location at) {
    Expr *setup = NULL;
    vector = share_value(checker, vector, &setup);
    if (has_failed(vector) || is_error(name.type)) return failed_expr(checker, at);
    if (!is_vector(vector->type) || !is_vector(name.type) || vector->type->length != name.type->length)
        return fail_at(checker, at, "'__builtin_convertvector' needs two vector types with the same number of lanes");
    ExprVec lanes = {0};
    for (int64_t i = 0; i < name.type->length; i++) vec_push(&checker->scratch, &lanes, make_part(checker, vector, i));
    return join_lanes(checker, name.type, lanes, setup, at);
}
