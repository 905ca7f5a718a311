// The operators that work on objects: & * [] . -> = op= ++ -- sizeof and _Alignof. Most are written in terms of a few:
//
//     a[i]  =>  *(a + i)          p->m  =>  (*p).m          x += 2  =>  update(x, old_value + 2)
//
// An update works out where its target is only once, so `a[i++] += 2` increments `i` once.
#include "frontend/check/extensions.h"

#include <inttypes.h>

Expr *make_address(Checker *checker, Expr *operand, Location at) {
    if (has_failed(operand)) return operand;
    if (!is_lvalue(operand) && !is_function(operand->type))
        return fail_at(checker, at, "'&' needs an lvalue: a temporary value has no address");
    if (is_bit_field(operand))
        return fail_at(checker, at, "cannot take the address of the bit-field '%s'", operand->member->name->text);
    const Expr *object = whole_object(operand);
    if (object->kind == EXPR_ENTITY && object->entity->kind == ENTITY_BUILTIN)
        return fail_at(checker, at, "the builtin '%s' can only be called", object->entity->name->text);
    if (object->kind == EXPR_ENTITY && object->entity->is_register)
        return fail_at(checker, at, "cannot take the address of the 'register' variable '%s'",
                       object->entity->name->text);
    note_write(checker, operand);
    if (object->kind == EXPR_ENTITY) object->entity->is_address_taken = true;
    Expr *address = new_expr(checker, EXPR_ADDRESS, pointer_to(checker->arena, operand->type), at, operand, NULL);
    address->flags = operand->flags & EXPR_ALIASES_ANYTHING;
    return address;
}

Expr *make_dereference(Checker *checker, Expr *operand, Location at) {
    operand = use_value(checker, operand);
    operand = require(checker, operand, is_pointer(operand->type) && !is_nullptr(operand->type),
                      "unary '*' needs a pointer", at);
    if (has_failed(operand)) return operand;
    Expr *expr = new_expr(checker, EXPR_DEREFERENCE, operand->type->base, at, operand, NULL);
    expr->flags = operand->flags & EXPR_ALIASES_ANYTHING;
    return expr;
}

Expr *view_as(Checker *checker, Expr *pointer, CType *type, Location at) {
    Expr *object = make_dereference(checker, as_rvalue(checker, pointer, pointer_to(checker->arena, type)), at);
    object->flags |= EXPR_ALIASES_ANYTHING;
    return object;
}

// One past the end is a valid address, and a struct's last array is often longer than it says.
static void check_bounds(Checker *checker, const Expr *array, const Expr *index) {
    if (array->kind == EXPR_ENTITY && is_array(array->type) && array->type->length >= 0 &&
        index->kind == EXPR_INTEGER && (uint64_t)index->integer > (uint64_t)array->type->length &&
        !is_in_macro(index->at) && !is_never_run(checker))
        warn_at(checker, WARN_ARRAY_BOUNDS, index->at, "the index %" PRId64 " is outside the bounds of '%s'",
                index->integer, show(checker, array->type));
}

Expr *make_subscript(Checker *checker, Expr *array, Expr *index, Location at) {
    check_bounds(checker, array, index);
    // GNU C lets a subscript reach into a `register` variable.
    Entity *variable =
        is_array(array->type) && whole_object(array)->kind == EXPR_ENTITY ? whole_object(array)->entity : NULL;
    if (variable && variable->is_register) {
        warn_at(checker, WARN_PEDANTIC, at, "a subscript of the 'register' variable '%s' is an extension",
                variable->name->text);
        variable->is_register = false;
    }
    array = use_value(checker, array);
    index = use_value(checker, index);
    if (has_failed(array) || has_failed(index)) return failed_expr(checker, at);
    if (is_vector(array->type) && is_integer(index->type)) return subscript_vector(checker, array, index, at);
    if (!is_pointer(array->type) && is_pointer(index->type)) SWAP(array, index);
    if (!is_pointer(array->type) || is_function(array->type->base))
        return fail_at(checker, at,
                       "the subscripted value has the type '%s', which is not an array or a pointer to an object",
                       show(checker, array->type));
    index = require(checker, index, is_integer(index->type), "an array subscript must be an integer", index->at);
    if (has_failed(index)) return index;
    if (index->type->kind == C_CHAR && !is_number(index))
        warn_at(checker, WARN_CHAR_SUBSCRIPTS, index->at, "the subscript has the type 'char', which may be negative");
    return make_dereference(checker, make_binary(checker, '+', array, index, at), at);
}

Expr *make_member(Checker *checker, Expr *operand, const Token *name, bool is_arrow) {
    if (is_arrow && !is_record(operand->type)) operand = use_value(checker, operand);
    CType *type = operand->type, *target = is_pointer(type) ? type->base : type;
    if (is_error(target)) return failed_expr(checker, name->at);
    if (!is_record(target))
        return fail_at(checker, name->at, "request for the member '%s' in '%s', which is not a struct or union",
                       name->name->text, show(checker, target));
    if (is_arrow != is_pointer(type))
        return fail_at(checker, name->at, "'%s' is %sa pointer; did you mean to use '%s'?", show(checker, type),
                       is_arrow ? "not " : "", is_arrow ? "." : "->");
    if (!target->record->is_complete)
        return target->record->is_being_defined && checker->diagnostics->error_count
                   ? failed_expr(checker, name->at)
                   : fail_at(checker, name->at, "request for the member '%s' in the incomplete type '%s'",
                             name->name->text, show(checker, target));
    if (is_arrow) operand = make_dereference(checker, operand, name->at);
    for (;;) {
        type = operand->type;
        const Member *member = find_member(checker, type, name);
        if (!member) return failed_expr(checker, name->at);
        if (member->is_deprecated) warn_at(checker, WARN_DEPRECATED, name->at, "'%s' is deprecated", name->name->text);
        unsigned qualifiers = type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
        Expr *expr = new_expr(checker, EXPR_MEMBER,
                              qualifiers ? add_qualifiers(checker->arena, member->type, qualifiers) : member->type,
                              name->at, operand, NULL);
        expr->member = member;
        if (type->kind == C_UNION || type->may_alias || type->record->may_alias ||
            operand->flags & EXPR_ALIASES_ANYTHING)
            expr->flags = EXPR_ALIASES_ANYTHING;
        if (member->name) return expr;
        operand = expr;
    }
}

Expr *make_part(Checker *checker, Expr *whole, int64_t index) {
    CType *type = whole->type->base;
    if (whole->kind == EXPR_PARTS && is_number(whole->arguments[0]) &&
        is_number(whole->arguments[whole->argument_count - 1]) && whole->argument_count <= 2)
        return whole->arguments[index % whole->argument_count];
    unsigned qualifiers = whole->type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
    Expr *part =
        new_expr(checker, EXPR_MEMBER, add_qualifiers(checker->arena, type, qualifiers), whole->at, whole, NULL);
    part->member = scratch_new(checker, Member, .type = type, .offset = (uint64_t)index * type->size,
                               .alignment = type->alignment);
    part->flags = is_vector(whole->type) ? EXPR_ALIASES_ANYTHING : whole->flags & EXPR_ALIASES_ANYTHING;
    if (whole->kind == EXPR_ENTITY) whole->entity->is_assigned = true; // usage.c does not follow parts
    return part;
}

static bool check_modifiable(Checker *checker, const Expr *target, const char *action, Location at) {
    const CType *type = target->type;
    const Name *name = target->kind == EXPR_ENTITY   ? target->entity->name
                       : target->kind == EXPR_MEMBER ? target->member->name
                                                     : NULL;
    if (has_failed(target)) return false;
    if (!is_lvalue(target)) return reject_at(checker, at, "cannot %s this expression: it is not an lvalue", action);
    if (is_array(type)) return reject_at(checker, at, "cannot %s an array", action);
    if (!is_complete(type))
        return reject_at(checker, at, "cannot %s an object of the incomplete type '%s'", action, show(checker, type));
    if (type->qualifiers & QUALIFIER_CONST)
        return reject_at(checker, at, "cannot %s '%s', which is const (read-only)", action,
                         name ? name->text : show(checker, type));
    if (is_record(type) && type->record->has_const_member)
        return reject_at(checker, at, "cannot %s '%s', which has a const (read-only) member", action,
                         show(checker, type));
    return true;
}

Expr *make_assignment(Checker *checker, Expr *left, Expr *right, Location at) {
    if (!check_modifiable(checker, left, "assign to", at)) return failed_expr(checker, at);
    // In `x = is_first ? a : x + a` the read of x may not happen, so this counts as giving x its first value (usage.c).
    if (right->kind == EXPR_CONDITIONAL && left->kind == EXPR_ENTITY) left->entity->last_read = 0;
    right = convert_as_assignment(checker, right, left->type, "in assignment");
    note_write(checker, left);
    if (is_atomic(left->type) && !has_failed(right)) return assign_atomic(checker, left, right);
    return has_failed(right) ? right : new_expr(checker, EXPR_ASSIGN, left->type->unqualified, at, left, right);
}

// The arithmetic on other types than these takes several nodes, so the operand must run before any of them.
static bool is_plain(const CType *type) { return !is_compound(type) && !type->variant && !is_atomic(type); }

static Expr *update(Checker *checker, int kind, Expr *left, Expr *right, bool is_postfix, const char *action,
                    Location at) {
    if (!check_modifiable(checker, left, action, at)) return failed_expr(checker, at);
    note_read(checker, left);
    note_write(checker, left);
    Expr *setup = NULL;
    if (!is_plain(left->type) || !is_plain(right->type)) right = share_value(checker, right, &setup);
    Expr *old = convert(checker, new_expr(checker, EXPR_OLD_VALUE, left->type->unqualified, at, NULL, NULL),
                        promoted_type(checker, left));
    Expr *result = make_binary(checker, kind, old, right, at);
    if (has_failed(result)) return result;
    if (is_pointer(result->type) != is_pointer(left->type) || is_vector(result->type) != is_vector(left->type))
        return fail_at(checker, at, "invalid operands of types '%s' and '%s' for a compound assignment",
                       show(checker, left->type), show(checker, right->type));
    if (is_atomic(left->type))
        return make_comma(checker, setup, update_atomic(checker, kind, left, right, is_postfix, at), at);
    result->flags |= EXPR_RIGHT_FIRST;
    Expr *expr =
        new_expr(checker, EXPR_UPDATE, left->type->unqualified, at, left, convert(checker, result, left->type));
    if (is_postfix) expr->flags |= EXPR_IS_POSTFIX;
    return make_comma(checker, setup, expr, at);
}

Expr *make_update(Checker *checker, const Token *token, Expr *left, Expr *right) {
    char first = token->name->text[0];
    int kind = first == '<' ? TOKEN_SHIFT_LEFT : first == '>' ? TOKEN_SHIFT_RIGHT : first;
    return update(checker, kind, left, right, false, "assign to", token->at);
}

Expr *make_increment(Checker *checker, const Token *token, Expr *operand, bool is_postfix) {
    bool is_up = token->kind == TOKEN_INCREMENT;
    const char *action = is_up ? "increment" : "decrement";
    if (is_record(operand->type))
        return fail_at(checker, token->at, "cannot %s a value of type '%s'", action, show(checker, operand->type));
    return update(checker, is_up ? '+' : '-', operand, make_int(checker, 1, token->at), is_postfix, action, token->at);
}

Expr *size_expr(Checker *checker, CType *type, Location at) {
    if (has_variable_size(type))
        return as_rvalue(checker, entity_expr(checker, type->size_variable, at), checker->basic[C_ULONG]);
    return make_integer(checker, checker->basic[C_ULONG], (int64_t)size_of(type), at);
}

Expr *measure_type(Checker *checker, const Token *keyword, TypeName name) {
    CType *type = name.type;
    Location at = keyword->at;
    checker->unevaluated--;
    if (is_error(type)) return failed_expr(checker, at);
    if (type->has_alignas) return fail_at(checker, at, "'_Alignas' is not allowed in '%s'", keyword->name->text);
    if (is_void(type) || is_function(type))
        warn_at(checker, WARN_POINTER_ARITH, at, "'%s' of '%s' is an extension", keyword->name->text,
                show(checker, type));
    else if (!is_complete(type))
        return fail_at(checker, at, "'%s' cannot be applied to the incomplete type '%s'", keyword->name->text,
                       show(checker, type));
    bool is_gnu = keyword->name->text[1] == '_', has_avx = target_has(current_target(checker), CPU_AVX);
    if (keyword->kind != TOKEN_SIZEOF)
        return make_integer(checker, checker->basic[C_ULONG],
                            is_gnu ? alignment_of(type) : promised_alignment(type, has_avx), at);
    return make_comma(checker, has_variable_size(type) ? name.sizes : NULL, size_expr(checker, type, at), at);
}

Expr *measure_expression(Checker *checker, const Token *keyword, Expr *operand) {
    Expr *result =
        measure_type(checker, keyword, (TypeName){operand->type, has_variable_size(operand->type) ? operand : NULL});
    if (is_bit_field(operand))
        return fail_at(checker, keyword->at, "'%s' cannot be applied to a bit-field", keyword->name->text);
    if ((operand->flags & (EXPR_IS_CAST | EXPR_IN_PARENTHESES)) == EXPR_IS_CAST)
        return fail_at(checker, operand->at, "a cast after '%s' needs parentheses around it", keyword->name->text);
    const Entity *entity = operand->kind == EXPR_ENTITY ? operand->entity : NULL;
    if (keyword->kind == TOKEN_SIZEOF && entity && entity->was_array)
        warn_at(checker, WARN_SIZEOF_ARRAY_ARGUMENT, operand->at,
                "the parameter '%s' is a pointer, so 'sizeof' does not give the size of the array", entity->name->text);
    if (keyword->kind == TOKEN_SIZEOF || has_failed(result)) return result;
    // A variable or a member may be aligned otherwise than its type.
    result->integer = entity && entity->alignment    ? entity->alignment
                      : operand->kind == EXPR_MEMBER ? operand->member->alignment
                                                     : alignment_of(operand->type);
    return result;
}

Expr *object_at_zero(Checker *checker, TypeName type, Location at) {
    return make_dereference(checker, make_integer(checker, pointer_to(checker->arena, type.type), 0, at), at);
}

Expr *make_offsetof(Checker *checker, Expr *member, Location at) {
    return as_rvalue(checker, make_address(checker, member, at), checker->basic[C_ULONG]);
}
