// Questions to the compiler. The front end answers those that the text settles. The others become instructions, which
// the optimizer answers after inlining (passes/library/queries.c):
//
//     __builtin_constant_p(3 * 4)  =>  1             __builtin_constant_p(n)  =>  is_constant %n
//
// Only the front end knows of members, so it also works out how far a pointer may go within one:
//
//     struct { char name[8]; int id[4]; } s;         s.name + 2  has 22 bytes in its variable, and 6 in its member
#include "frontend/check/expressions/queries.h"

// The operand of a query is not evaluated. So it is computed only if that can be undone: it has no effect, and no
// branch depends on anything that might fault.
static bool is_harmless(const Expr *expr, bool may_fault) {
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_REAL:
    case EXPR_STRING:
    case EXPR_LABEL: return true;
    case EXPR_ENTITY: return !(expr->type->qualifiers & QUALIFIER_VOLATILE);
    case EXPR_ADDRESS: {
        const Expr *object = whole_object(expr->left);
        return object->kind == EXPR_ENTITY ||
               is_harmless(object->kind == EXPR_DEREFERENCE ? object->left : object, may_fault);
    }
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER:
        return (may_fault || expr->kind == EXPR_MEMBER) && !(expr->type->qualifiers & QUALIFIER_VOLATILE) &&
               is_harmless(expr->left, may_fault);
    case EXPR_CONVERT:
    case EXPR_NOT: return is_harmless(expr->left, may_fault);
    case EXPR_INTRINSIC:
        return (expr->op == OP_IS_CONSTANT || expr->op == OP_OBJECT_SIZE) && is_harmless(expr->left, may_fault);
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_EXPECT:
        return (may_fault || !op_has(expr->op, IS_DIVISION) || is_number(expr->right)) &&
               is_harmless(expr->left, may_fault) && (!expr->right || is_harmless(expr->right, may_fault));
    case EXPR_AND:
    case EXPR_OR: return is_harmless(expr->left, false) && is_harmless(expr->right, false);
    case EXPR_CONDITIONAL:
        return is_harmless(expr->condition, false) && is_harmless(expr->left, may_fault) &&
               is_harmless(expr->right, may_fault);
    case EXPR_CALL:
        for (uint32_t i = 0; i < expr->argument_count; i++)
            if (!is_harmless(expr->arguments[i], may_fault)) return false;
        return may_fault && called_function(expr) && called_function(expr)->symbol_flags & SYMBOL_NO_WRITE;
    default: return false;
    }
}

// At -Og only always_inline functions wait, which is enough for _FORTIFY_SOURCE.
static bool can_wait(const Checker *checker, const Expr *operand) {
    const Entity *function = checker->function.entity;
    if (!function || checker->in_static_initializer || checker->unevaluated) return false;
    bool is_forced = checker->options->is_for_debugging && function->symbol_flags & SYMBOL_ALWAYS_INLINE;
    return (checker->options->optimize || is_forced) && is_simple(operand->type) && is_harmless(operand, true);
}

Expr *ask_if_constant(Checker *checker, Expr *value, Location at) {
    bool is_known = is_number(value) || value->kind == EXPR_STRING || decayed_string(value);
    if (is_known || !can_wait(checker, value)) return make_int(checker, is_known, at);
    return make_intrinsic(checker, OP_IS_CONSTANT, checker->basic[C_INT], use_value(checker, value), NULL, at);
}

// ---- Sizes

static const Room NO_TELLING = {UNKNOWN_ROOM, UNKNOWN_ROOM, false};

static uint64_t less(uint64_t room, uint64_t bytes) { return room == UNKNOWN_ROOM ? room : room - MIN(room, bytes); }

// An array at the end of a struct that is reached through a pointer is often longer than it is declared.
static bool may_be_longer(const Expr *member) {
    for (; member->kind == EXPR_MEMBER; member = member->left)
        if (member->left->type->kind == C_STRUCT && member->member != &vec_last(member->left->type->record->members))
            return false;
    return true;
}

static Room room_in(const Expr *object) {
    if (object->kind == EXPR_DEREFERENCE) return room_after(object->left);
    if (object->kind == EXPR_MEMBER) {
        Room room = room_in(object->left);
        room.in_variable = less(room.in_variable, object->member->offset);
        room.in_member = less(room.in_member, object->member->offset);
        if (size_of(object->type) && (room.in_variable != UNKNOWN_ROOM || !may_be_longer(object)))
            room.in_member = MIN(room.in_variable, size_of(object->type));
        return room;
    }
    const CType *type = object->type;
    bool is_variable = object->kind == EXPR_STRING || object->kind == EXPR_LITERAL ||
                       (object->kind == EXPR_ENTITY && !(object->entity->symbol_flags & SYMBOL_WEAK));
    if (!is_variable || is_function(type) || !size_of(type) || (is_record(type) && type->record->has_flexible_array))
        return NO_TELLING;
    return (Room){size_of(type), size_of(type), true};
}

Room room_after(const Expr *pointer) {
    if (pointer->kind == EXPR_ADDRESS) return room_in(pointer->left);
    if (pointer->kind == EXPR_CONVERT && is_pointer(pointer->left->type)) return room_after(pointer->left);
    if (pointer->kind != EXPR_BINARY || pointer->op != OP_OFFSET) return NO_TELLING;
    const Expr *base = pointer->left, *step = pointer->right;
    Room room = room_after(base);
    if (step->kind == EXPR_INTEGER && step->integer >= 0)
        return (Room){less(room.in_variable, (uint64_t)step->integer), less(room.in_member, (uint64_t)step->integer),
                      room.is_exact};
    // Any other step may lead backward, unless it is an index into an array.
    bool is_index = base->kind == EXPR_ADDRESS && is_array(base->left->type) &&
                    base->type->base->unqualified == base->left->type->base->unqualified &&
                    base->left->kind != EXPR_DEREFERENCE && step->kind != EXPR_INTEGER;
    return is_index ? (Room){room.in_variable, room.in_member, false} : NO_TELLING;
}

Expr *ask_object_size(Checker *checker, Expr *pointer, unsigned kind, Location at) {
    CType *size = checker->basic[C_ULONG];
    Room room = room_after(pointer);
    uint64_t bytes = kind & MEMBER_SIZE ? room.in_member : room.in_variable;
    if (room.is_exact) return make_integer(checker, size, (int64_t)bytes, at);
    Expr *bound = make_integer(checker, size, kind & LEAST_SIZE ? 0 : (int64_t)bytes, at);
    // The optimizer knows whole objects only, and their least size is no bound for a member's.
    if (!can_wait(checker, pointer) || (kind & LEAST_SIZE && kind & MEMBER_SIZE)) return bound;
    Expr *query = make_intrinsic(checker, OP_OBJECT_SIZE, size, pointer, make_int(checker, kind, at), at);
    if (kind & LEAST_SIZE || bytes == UNKNOWN_ROOM) return query;
    return make_conditional(checker, make_binary(checker, '<', query, bound, at), query, bound, at);
}

// ---- Where a constant is needed

Expr *without_queries(Checker *checker, Expr *expr) {
    if (expr->kind == EXPR_INTRINSIC && expr->op == OP_IS_CONSTANT)
        return make_integer(checker, expr->type, 0, expr->at);
    if (expr->kind == EXPR_INTRINSIC && expr->op == OP_OBJECT_SIZE)
        return make_integer(checker, expr->type, expr->right->integer & LEAST_SIZE ? 0 : -1, expr->at);
    if (expr->kind == EXPR_CONDITIONAL) {
        const Expr *condition = without_queries(checker, expr->condition);
        return is_number(condition) ? without_queries(checker, is_true(condition) ? expr->left : expr->right) : expr;
    }
    bool is_logical = expr->kind == EXPR_AND || expr->kind == EXPR_OR,
         is_binary = is_logical || expr->kind == EXPR_BINARY;
    if (!is_binary && expr->kind != EXPR_UNARY && expr->kind != EXPR_CONVERT && expr->kind != EXPR_NOT &&
        expr->kind != EXPR_EXPECT)
        return expr;
    Expr *copy = arena_copy(&checker->scratch, expr, sizeof *expr);
    copy->left = without_queries(checker, expr->left);
    if (!is_number(copy->left)) return expr;
    if (expr->kind == EXPR_EXPECT) return copy->left;
    if (expr->kind == EXPR_NOT) return make_integer(checker, expr->type, !is_true(copy->left), expr->at);
    if (is_binary) copy->right = without_queries(checker, expr->right);
    return is_logical ? make_logical(checker, expr->kind, copy->left, copy->right, expr->at) : fold(checker, copy);
}
