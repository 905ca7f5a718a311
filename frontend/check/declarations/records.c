// Tags, and the members of structs and unions (C17 6.7.2.1 and 6.7.2.3). The members of an anonymous struct or union
// are entered under the enclosing record too, so that finding one takes a look-up for each level:
//
//     struct { int a; union { int b; float c; }; } s;        s.c  =>  s.(the union).c
#include "frontend/check/expressions.h"

static CKind kind_of_tag(const Token *keyword) {
    return keyword->kind == TOKEN_STRUCT ? C_STRUCT : keyword->kind == TOKEN_UNION ? C_UNION : C_UINT;
}

// The name is bound unless this scope has such a tag already, which the caller has then reported.
static CType *new_tag(Checker *checker, CKind kind, const Name *name, Location at) {
    Record *record = arena_new(checker->arena, Record);
    *record = (Record){.tag = name, .at = at, .id = checker->record_count++, .alignment = 1};
    CType *type =
        kind == C_UINT ? new_basic_type(checker->arena, kind) : new_type(checker->arena, (CType){.kind = kind});
    type->record = record;
    if (!name || find_local_binding(checker, SPACE_TAG, name)) return type;
    bind_entity(checker, new_entity(checker, ENTITY_TAG, name, type, at));
    if (checker->scope->is_prototype)
        warn_at(checker, WARN_VISIBILITY, at, "'%s' is declared in a parameter list, and is not visible outside it",
                show(checker, type));
    return type;
}

static bool is_tag_of_kind(const CType *type, const Token *keyword) {
    return (is_record(type) ? type->kind : C_UINT) == kind_of_tag(keyword);
}

static bool check_tag_kind(Checker *checker, const CType *type, const Token *keyword, const Token *name) {
    if (is_tag_of_kind(type, keyword)) return true;
    error_at(checker, name->at, "'%s' is not a %s tag: it is declared as '%s'", name->name->text, keyword->name->text,
             show(checker, type));
    note_at(checker, type->record->at, "the previous declaration is here");
    return false;
}

Specifiers *refer_to_tag(Checker *checker, const Token *keyword, const Token *name, bool is_before_semicolon) {
    const Binding *binding = find_binding(checker, SPACE_TAG, name->name);
    // `union u;` declares a new tag, whatever `u` is further out (C17 6.7.2.3p7).
    if (binding && is_before_semicolon && binding->depth != checker->scope->depth &&
        !is_tag_of_kind(binding->entity->type, keyword))
        binding = NULL;
    CType *type = binding ? binding->entity->type : new_tag(checker, kind_of_tag(keyword), name->name, name->at);
    if (!check_tag_kind(checker, type, keyword, name))
        type = checker->basic[C_ERROR];
    else if (keyword->kind == TOKEN_ENUM && !binding)
        warn_at(checker, WARN_PEDANTIC, name->at, "'%s' is used before its definition", show(checker, type));
    return add_type(checker, NULL, (TypeName){type, NULL}, keyword->at);
}

void redeclare_tag(Checker *checker, const CType *type, Location at) {
    if (!find_local_binding(checker, SPACE_TAG, type->record->tag)) new_tag(checker, type->kind, type->record->tag, at);
}

static void report_redefinition(Checker *checker, const CType *type, Location at) {
    error_at(checker, at, "redefinition of '%s'", show(checker, type));
    note_at(checker, type->record->at, "the previous definition is here");
}

TagBody *begin_tag(Checker *checker, const Token *keyword, Attributes *attributes, const Token *name,
                   uint32_t brace_depth) {
    const Binding *binding = name ? find_local_binding(checker, SPACE_TAG, name->name) : NULL;
    CType *type =
        binding && check_tag_kind(checker, binding->entity->type, keyword, name) ? binding->entity->type : NULL;
    Location at = name ? name->at : keyword->at;
    bool is_defined = type && type->record->is_complete && (is_record(type) || type->record->enumerators.count);
    const CType *repeated = is_defined && is_c23(checker) ? type : NULL;
    if (type && (is_defined || type->record->is_being_defined)) {
        if (!repeated) report_redefinition(checker, type, at);
        type = NULL;
    }
    if (!type) type = new_tag(checker, kind_of_tag(keyword), name ? name->name : NULL, at);
    type->record->at = at;
    type->record->is_being_defined = true;
    return scratch_new(checker, TagBody, .type = type, .at = keyword->at, .attributes = attributes,
                       .scope = checker->scope, .brace_depth = brace_depth,
                       .is_in_extension = checker->diagnostics->is_in_extension, .repeated = repeated);
}

// Two types without tags can be alike only by their contents.
static bool are_alike_inside(const CType *a, const CType *b);
static bool are_like_members(const Member *a, const Member *b) {
    bool are_anonymous = !a->name && is_record(a->type) && is_record(b->type);
    return a->name == b->name && a->offset == b->offset && a->width == b->width && a->shift == b->shift &&
           (are_anonymous ? are_alike_inside(a->type, b->type) : are_compatible(a->type, b->type));
}

static bool are_alike_inside(const CType *a, const CType *b) {
    const Record *x = a->record, *y = b->record;
    if (a->kind != b->kind || x->size != y->size || x->alignment != y->alignment ||
        x->members.count != y->members.count || x->enumerators.count != y->enumerators.count)
        return false;
    for (uint32_t i = 0; i < x->members.count; i++)
        if (!are_like_members(&x->members.items[i], &y->members.items[i])) return false;
    return !x->enumerators.count ||
           !memcmp(x->enumerators.items, y->enumerators.items, x->enumerators.count * sizeof(Enumerator));
}

// In C23, two definitions with one tag and the same contents make compatible types (6.2.7). The later one becomes a
// copy of the earlier, so that their members have the same alias tags. It takes that one's id first, since a member
// may point to the struct itself.
static bool merge_definitions(const CType *earlier, const CType *later) {
    Record *record = later->record;
    uint32_t own_id = record->id;
    record->id = earlier->record->id;
    bool are_same = are_alike_inside(earlier, later);
    record->id = own_id;
    if (are_same) *record = *earlier->record;
    return are_same;
}

Specifiers *defined_tag(Checker *checker, const TagBody *body) {
    Record *record = body->type->record;
    record->is_being_defined = false;
    record->is_complete = true;
    if (record->tag && is_c23(checker)) {
        CType **last = &name_info(checker, record->tag)->last_tag;
        const Binding *visible = find_binding(checker, SPACE_TAG, record->tag);
        while (visible && (visible->entity->type == body->type || !visible->entity->type->record->is_complete))
            visible = visible->shadowed;
        bool is_merged = visible && merge_definitions(visible->entity->type, body->type);
        if (body->repeated && !is_merged) report_redefinition(checker, body->repeated, record->at);
        if (!is_merged && *last && *last != body->type) merge_definitions(*last, body->type);
        *last = body->type;
    }
    Specifiers *specifiers = add_type(checker, NULL, (TypeName){body->type, NULL}, body->at);
    specifiers->defines_tag = true;
    return specifiers;
}

// Enters the names that `member` brings, as leading to the record's newest member.
static void enter_names(Checker *checker, const Record *record, const Member *member) {
    if (member->name) {
        uint64_t *place = map_place(checker->arena, &checker->members, pair_key(record->id, member->name->id));
        if (*place)
            error_at(checker, member->at, "duplicate member '%s'", member->name->text);
        else
            *place = record->members.count;
    } else if (is_record(member->type)) {
        for_each(inner, member->type->record->members) enter_names(checker, record, inner);
    }
}

static void append_member(Checker *checker, Record *record, Member member) {
    const CType *type = member.type;
    check_limit(checker, nesting_of(type) + 1, MAX_TYPE_NESTING, "the nesting of a type", member.at);
    record->depth = (uint16_t)MAX(record->depth, is_pointer(type) ? 0 : nesting_of(type) + 1);
    type = innermost_element(type);
    record->has_const_member |=
        type->qualifiers & QUALIFIER_CONST || (is_record(type) && type->record->has_const_member);
    member.number = ++checker->member_count;
    vec_push(checker->arena, &record->members, member);
    enter_names(checker, record, &member);
}

static void set_width(Checker *checker, Member *member, Expr *expr) {
    const char *name = name_text(member->name);
    int64_t width = 0;
    if (is_error(member->type) || !integer_constant(checker, expr, "the width of a bit-field", &width)) return;
    if (!is_integer(member->type) || is_atomic(member->type))
        error_at(checker, member->at, "the bit-field '%s' must have an integer type, not '%s'", name,
                 show(checker, member->type));
    else if (width < 0)
        error_at(checker, expr->at, "the bit-field '%s' has a negative width", name);
    else if ((uint64_t)width > (member->type->kind == C_BOOL ? 1 : bit_width(member->type)))
        error_at(checker, expr->at, "the width of the bit-field '%s' exceeds its type", name);
    else if (width == 0 && member->name)
        error_at(checker, expr->at, "the bit-field '%s' has a name, so its width cannot be zero", name);
    else
        member->is_bit_field = true, member->width = (uint8_t)width;
}

static bool check_member_type(Checker *checker, const Member *member) {
    const CType *type = member->type;
    const char *name = name_text(member->name);
    if (is_function(type)) return reject_at(checker, member->at, "the member '%s' cannot be a function", name);
    if (type->is_variably_modified)
        return reject_at(checker, member->at, "the member '%s' cannot have a variable size", name);
    if (is_complete(type) || is_array(type)) return true;
    return reject_at(checker, member->at, "the member '%s' has the incomplete type '%s'", name, show(checker, type));
}

TagBody *add_member(Checker *checker, TagBody *body, Specifiers *specifiers, Declarator *declarator, Expr *width,
                    Attributes *attributes) {
    if (specifiers)
        refuse_storage(checker, specifiers, SPECIFIER_NONE, "a member");
    else
        specifiers = body->specifiers;
    body->specifiers = specifiers;
    if (!declarator && !width) {
        const CType *type = resolve_specifiers(checker, specifiers);
        bool is_anonymous =
            is_record(type) && (checker->options->ms_extensions || (specifiers->defines_tag && !type->record->tag));
        if (!is_anonymous) {
            if (!is_error(type))
                warn_at(checker, WARN_DECLARATION, specifiers->at, "the declaration does not declare a member");
            return body;
        }
    }
    if (!declarator) declarator = named_declarator(checker, &(Token){.at = width ? width->at : specifiers->at});
    attach_attributes(checker, declarator, attributes);
    Member member = {.name = declarator->name,
                     .at = declarator->at,
                     .type = declared_type(checker, specifiers, declarator, false).type};
    member.alignment = requested_alignment(checker, specifiers, declarator, member.type);
    member.is_packed = has_attribute(declarator->attributes, ATTRIBUTE_PACKED);
    member.is_deprecated = has_attribute(declarator->attributes, ATTRIBUTE_DEPRECATED);
    if (!check_member_type(checker, &member)) member.type = checker->basic[C_ERROR];
    if (width && specifiers->has_alignas) error_at(checker, member.at, "a bit-field cannot have '_Alignas'");
    if (width) set_width(checker, &member, width);
    if (width && !member.is_bit_field) member.type = checker->basic[C_ERROR];
    append_member(checker, body->type->record, member);
    return body;
}

static void check_flexible_arrays(Checker *checker, const CType *type) {
    Record *record = type->record;
    bool has_named_member = false;
    for_each(member, record->members) {
        if (is_unsized_array(member->type)) {
            const char *fault = type->kind == C_UNION                  ? "cannot be in a union"
                                : member != &vec_last(record->members) ? "must be the last member"
                                : !has_named_member                    ? "needs a named member before it"
                                                                       : NULL;
            if (fault)
                error_at(checker, member->at, "the flexible array member '%s' %s", name_text(member->name), fault);
            record->has_flexible_array = true;
        }
        has_named_member |= member->name || !member->is_bit_field;
    }
    if (!has_named_member)
        warn_at(checker, WARN_PEDANTIC, record->at, "'%s' has no named members", show(checker, type));
}

Specifiers *end_record(Checker *checker, TagBody *body, uint32_t packing, Attributes *attributes) {
    attributes = merge_attributes(checker, body->attributes, attributes);
    check_flexible_arrays(checker, body->type);
    lay_out_record(checker, body->type, packing, attributes);
    body->type->record->is_transparent = has_attribute(attributes, ATTRIBUTE_TRANSPARENT);
    body->type->record->may_alias = has_attribute(attributes, ATTRIBUTE_MAY_ALIAS);
    return defined_tag(checker, body);
}

static void suggest_members(Suggestion *suggestion, const Record *record) {
    for_each(member, record->members) {
        if (member->name)
            suggest(suggestion, member->name->text);
        else if (is_record(member->type))
            suggest_members(suggestion, member->type->record);
    }
}

const Member *find_member(Checker *checker, const CType *type, const Token *name) {
    uint64_t number = map_get(&checker->members, pair_key(type->record->id, name->name->id));
    if (number) return &type->record->members.items[number - 1];
    if (type->record->is_broken) return NULL;
    Suggestion suggestion = {.typed = name->name->text};
    suggest_members(&suggestion, type->record);
    error_at(checker, name->at, "no member named '%s' in '%s'%s", suggestion.typed, show(checker, type),
             did_you_mean(&suggestion));
    return NULL;
}

CType *make_va_list(Checker *checker) {
    static const char *const names[] = {"gp_offset", "fp_offset", "overflow_arg_area", "reg_save_area"};
    CType *type = new_tag(checker, C_STRUCT, intern_string("__va_list_tag"), 0),
          *address = pointer_to(checker->arena, checker->basic[C_VOID]);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        append_member(checker, type->record,
                      (Member){.name = intern_string(names[i]), .type = i < 2 ? checker->basic[C_UINT] : address});
    lay_out_record(checker, type, 0, NULL);
    type->record->is_complete = type->record->may_alias = true;
    return array_of(checker->arena, type, 1);
}
