// Initializers (C17 6.7.9), flattened as they are read to a list of "this value goes at that offset".
//
// Inside one pair of braces, a cursor points at the next subobject: a stack with one level for each aggregate that has
// been entered without braces of its own. A value that does not fit the subobject enters it; a full aggregate is left;
// a designator starts the stack afresh.
//
//     struct { int a[2], b; } s = {1, 2, 3, .a[1] = 4};        =>        1 at 0,  2 at 4,  3 at 8,  4 at 4
//
// The constants of a long initializer go on into an image (see images.c), and their trees are freed at once.
#include "frontend/check/expressions.h"

#include <inttypes.h>

enum { FEWEST_PARTS_FOR_IMAGE = 1024 };

// One level of the cursor: an aggregate, and the element or member that is next.
typedef struct {
    CType *type;
    uint64_t offset, index;
    uint64_t repeats; // the elements before `index` that a range designator covers too
} Level;

// An open pair of braces.
typedef struct {
    InitialPart target; // has the error type if the items are to be dropped
    Location at;
    uint32_t base;                     // where its levels start
    uint32_t first_part, first_choice; // of the current item
    uint64_t length;                   // the number of elements that an array needs to hold the items so far
    bool has_items, has_warned;
    bool takes_one_item;           // for a scalar, or round a string
    bool must_be_empty;            // for a flexible array member that has no room
    bool is_designated, has_range; // of the current item
} List;

// The member that a union was given.
typedef struct {
    uint64_t offset, index;
    uint32_t record;
} UnionChoice;

struct Flattener {
    Checker *checker;
    Arena *arena;
    Entity *entity;
    bool is_static; // or constexpr: its values must be constants
    bool was_in_static_initializer;
    Initializer result;
    Image image;
    Vec(List) lists;
    Vec(Level) levels;
    Map union_members; // offset and record to 1 + the index of the member that was set last
    uint64_t length;   // of the whole, if it is an array
    uint64_t repeated_parts;
    uint32_t open_ranges;
    bool range_overlaps;      // one of them covers something that was set before
    Vec(UnionChoice) choices; // those made while a range is open
    // The state of the checker before the current item.
    Arena scratch_before;
    uint32_t bindings_before;
};

// A vector is initialized as an array is.
static bool has_elements(const CType *type) { return is_array(type) || is_vector(type); }

static void add_part(Flattener *flattener, InitialPart part) {
    Initializer *result = &flattener->result;
    result->has_overlaps |= part.offset < result->end;
    result->end = MAX(result->end, part.offset + part_size(&part));
    vec_push(flattener->arena, &result->parts, part);
}

static void clear_if_set(Flattener *flattener, CType *type, uint64_t offset) {
    if (offset < flattener->result.end || flattener->range_overlaps)
        add_part(flattener, (InitialPart){.offset = offset, .type = type});
}

static bool is_static_value(const InitialPart *part) {
    ConstantAddress address;
    if (is_number(part->value) || has_failed(part->value) || is_label_difference(part->value)) return true;
    return is_simple(part->type) && !part->bit_field && evaluate_address(part->value, &address);
}

static void add_value(Flattener *flattener, InitialPart part, Expr *value);

// In GNU C, a compound literal initializes a static variable as its list would. So does a constexpr object in C23.
static const Initializer *list_behind(const Expr *value) {
    while (value->kind == EXPR_CONVERT && is_vector(value->type)) value = value->left;
    if (value->kind == EXPR_LITERAL) return value->entity->initializer;
    return value->kind == EXPR_ENTITY && value->entity->is_constexpr ? value->entity->contents : NULL;
}

static void add_list(Flattener *flattener, InitialPart target, const Initializer *list) {
    clear_if_set(flattener, target.type, target.offset);
    for_each(inner, list->parts) {
        InitialPart moved = {target.offset + inner->offset, inner->type, inner->bit_field, inner->value};
        if (moved.value && !is_array(moved.type))
            add_value(flattener, moved, moved.value);
        else
            add_part(flattener, moved);
    }
}

static bool is_exact(Checker *checker, Expr *value, Expr *converted) {
    if (is_pointer(converted->type)) return converted->kind == EXPR_INTEGER && !is_true(converted);
    value = use_value(checker, value);
    if (!is_number(value) || !is_number(converted)) return true;
    if (is_real(value->type))
        return is_real(converted->type) && !(exact_value(value) < exact_value(converted)) &&
               !(exact_value(value) > exact_value(converted));
    bool is_negative = value->type->is_signed && integer_value(value) < 0;
    return integer_value(convert(checker, converted, value->type)) == integer_value(value) &&
           (is_real(converted->type) || is_negative == (converted->type->is_signed && integer_value(converted) < 0));
}

static void add_value(Flattener *flattener, InitialPart part, Expr *value) {
    Checker *checker = flattener->checker;
    if (is_atomic(part.type)) part.type = part.type->unqualified;
    part.value = convert_as_assignment(checker, value, part.type, "in initialization");
    if (flattener->is_static && part.type->kind >= C_STRUCT && list_behind(part.value)) {
        add_list(flattener, part, list_behind(part.value));
        return;
    }
    if (flattener->is_static && part.value->kind == EXPR_PARTS) {
        CType *type = part.type->base;
        for (uint64_t i = 0; i < (uint64_t)part.type->length; i++)
            add_value(flattener, (InitialPart){.offset = part.offset + i * type->size, .type = type},
                      part.value->arguments[i % part.value->argument_count]);
        return;
    }
    if (flattener->entity->is_constexpr && !has_failed(part.value) && !is_exact(checker, value, part.value))
        error_at(checker, value->at, "a constexpr object cannot hold exactly this value");
    if (flattener->is_static && !is_static_value(&part))
        error_at(checker, value->at, "the initializer of a %s is not a constant",
                 flattener->entity->is_constexpr ? "constexpr object" : "static variable");
    add_part(flattener, part);
}

static bool is_string_for(const CType *type, const Expr *value) {
    return is_array(type) && is_integer(type->base) && value->kind == EXPR_STRING;
}

static uint64_t add_string(Flattener *flattener, InitialPart target, Expr *string) {
    Checker *checker = flattener->checker;
    CType *element = target.type->base;
    if (is_character(string->type->base) ? !is_character(element)
                                         : !are_compatible_unqualified(element, string->type->base)) {
        error_at(checker, string->at, "an array of '%s' cannot be initialized with a string of '%s'",
                 show(checker, element), show(checker, string->type->base));
        return 1;
    }
    int64_t length = string->type->length;
    if (target.type->length >= 0 && target.type->length < length - 1)
        warn_at(checker, WARN_EXCESS_INITIALIZERS, string->at, "the string is too long for '%s'",
                show(checker, target.type));
    clear_if_set(flattener, target.type, target.offset);
    if (target.type->length >= 0) length = MIN(length, target.type->length);
    add_part(flattener, (InitialPart){target.offset, array_of(checker->arena, element, length), NULL, string});
    return (uint64_t)length;
}

// Moves past unnamed bit-fields, and says whether any subobject is left.
static bool has_room(Level *level) {
    if (has_elements(level->type)) return level->type->length < 0 || level->index < (uint64_t)level->type->length;
    const Record *record = level->type->record;
    while (level->index < record->members.count && !record->members.items[level->index].name &&
           record->members.items[level->index].is_bit_field)
        level->index++;
    return level->index < record->members.count;
}

// A union is full after one member.
static void advance(Level *level) { level->index = level->type->kind == C_UNION ? UINT32_MAX : level->index + 1; }

// Records which member of a union is being set. Returns false if it is the one that was set last.
static bool choose_member(Flattener *flattener, UnionChoice choice) {
    uint64_t *last =
        map_place(flattener->arena, &flattener->union_members, pair_key(choice.record, (uint32_t)choice.offset));
    bool is_new = *last != choice.index + 1;
    *last = choice.index + 1;
    if (flattener->open_ranges) vec_push(flattener->arena, &flattener->choices, choice);
    return is_new;
}

// The subobject at the cursor. Choosing another member of a union discards what the last one was given.
static InitialPart current_part(Flattener *flattener) {
    const Level *level = &vec_last(flattener->levels);
    CType *type = level->type;
    if (has_elements(type))
        return (InitialPart){.offset = level->offset + level->index * size_of(type->base), .type = type->base};
    if (type->kind == C_UNION && choose_member(flattener, (UnionChoice){level->offset, level->index, type->record->id}))
        clear_if_set(flattener, type, level->offset);
    const Member *member = &type->record->members.items[level->index];
    return (InitialPart){level->offset + member->offset, member->type, member->is_bit_field ? member : NULL, NULL};
}

static void enter(Flattener *flattener, InitialPart part) {
    vec_push(flattener->arena, &flattener->levels, (Level){.type = part.type, .offset = part.offset});
}

// Moves the cursor to the last element that `[low]` or `[low ... high]` names.
static bool designate_element(Flattener *flattener, const Designator *designator) {
    Checker *checker = flattener->checker;
    Level *level = &vec_last(flattener->levels);
    Location at = designator->low->at;
    int64_t low, high;
    if (!integer_constant(checker, designator->low, "an array designator", &low) ||
        !integer_constant(checker, designator->high ? designator->high : designator->low, "an array designator", &high))
        return false;
    if (!has_elements(level->type))
        return reject_at(checker, at, "an array designator cannot initialize '%s'", show(checker, level->type));
    if (low < 0 || (level->type->length >= 0 && high >= level->type->length))
        return reject_at(checker, at, "the designator [%" PRId64 "] is outside the bounds of '%s'",
                         low < 0 ? low : high, show(checker, level->type));
    if (low > high) return reject_at(checker, at, "the range of the designator is empty");
    if ((uint64_t)high > MAX_OBJECT_BYTES / MAX(size_of(level->type->base), 1))
        return reject_at(checker, at, "the array would exceed the limit of %d bytes", MAX_OBJECT_BYTES);
    level->index = (uint64_t)high;
    level->repeats = (uint64_t)(high - low);
    flattener->range_overlaps |=
        designator->high && level->offset + (uint64_t)low * size_of(level->type->base) < flattener->result.end;
    return true;
}

static bool designate_member(Flattener *flattener, const Token *name) {
    for (;; enter(flattener, current_part(flattener))) {
        Level *level = &vec_last(flattener->levels);
        if (!is_record(level->type))
            return reject_at(flattener->checker, name->at, "the designator '.%s' cannot initialize '%s'",
                             name->name->text, show(flattener->checker, level->type));
        const Member *member = find_member(flattener->checker, level->type, name);
        if (member) level->index = (uint64_t)(member - level->type->record->members.items);
        if (!member || member->name) return member;
    }
}

void designate(Flattener *flattener, Designator designator) {
    List *list = &vec_last(flattener->lists);
    if (is_error(list->target.type)) return;
    bool is_valid = !list->takes_one_item;
    if (!is_valid) {
        error_at(flattener->checker, designator.low ? designator.low->at : designator.member.at,
                 "a designator cannot initialize '%s'", show(flattener->checker, list->target.type));
    } else if (list->is_designated) {
        enter(flattener, current_part(flattener));
    } else {
        flattener->levels.count = list->base + 1;
        list->first_part = flattener->result.parts.count;
        list->first_choice = flattener->choices.count;
    }
    is_valid =
        is_valid && !is_error(vec_last(flattener->levels).type) &&
        (designator.low ? designate_element(flattener, &designator) : designate_member(flattener, &designator.member));
    if (!is_valid) list->target.type = flattener->checker->basic[C_ERROR];
    list->is_designated = true;
    flattener->open_ranges += designator.high && !list->has_range;
    list->has_range |= designator.high != NULL;
}

static void count_repeats(Flattener *flattener, const Level *level, Location at) {
    flattener->repeated_parts += level->repeats;
    check_limit(flattener->checker, flattener->repeated_parts, MAX_RANGE_ELEMENTS,
                "the number of elements in range designators", at);
}

// Copies a part to the other elements of a range. In `[0 ... 9] = f()`, f is called once and its value is shared.
static void repeat_part(Flattener *flattener, const Level *level, uint32_t index, Location at) {
    Initializer *result = &flattener->result;
    InitialPart part = result->parts.items[index];
    if (!flattener->is_static && part.value && !is_array(part.type)) {
        Expr *setup = NULL;
        part.value = share_value(flattener->checker, part.value, &setup);
        result->parts.items[index].value = make_comma(flattener->checker, setup, part.value, at);
    }
    count_repeats(flattener, level, at);
    vec_reserve(flattener->arena, &result->parts, level->repeats);
    for (uint64_t n = 0; n < level->repeats; n++) {
        part.offset -= size_of(level->type->base);
        add_part(flattener, part);
    }
}

static void repeat_choice(Flattener *flattener, const Level *level, UnionChoice choice, Location at) {
    count_repeats(flattener, level, at);
    for (uint64_t n = 0; n < level->repeats; n++) {
        choice.offset -= size_of(level->type->base);
        choose_member(flattener, choice);
    }
}

// The item has gone to the last element of each range designator. This copies it to the others.
static void repeat_item(Flattener *flattener, const List *list) {
    for (uint32_t depth = flattener->levels.count; depth-- > list->base;) {
        Level *level = &flattener->levels.items[depth];
        if (!level->repeats) continue;
        uint64_t start = level->offset + level->index * size_of(level->type->base);
        for (uint32_t i = list->first_part, end = flattener->result.parts.count; i < end; i++)
            if (flattener->result.parts.items[i].offset >= start) repeat_part(flattener, level, i, list->at);
        for (uint32_t i = list->first_choice, end = flattener->choices.count; i < end; i++)
            if (flattener->choices.items[i].offset >= start)
                repeat_choice(flattener, level, flattener->choices.items[i], list->at);
        level->repeats = 0;
    }
}

// Whether the value initializes the whole subobject, and not just its first part. A list, which is null, always does.
static bool fills(const CType *type, const Expr *value) {
    if (!value || (!has_elements(type) && !is_record(type)) || has_failed(value)) return true;
    if (is_vector(type)) return is_vector(value->type);
    return is_array(type) ? is_string_for(type, value) : are_compatible_unqualified(type, value->type);
}

static bool is_misplaced_flexible_array(const Flattener *flattener, const CType *type) {
    return is_unsized_array(type) && flattener->levels.count && !(flattener->is_static && flattener->levels.count == 1);
}

static InitialPart no_target(const Flattener *flattener) {
    return (InitialPart){.type = flattener->checker->basic[C_ERROR]};
}

static InitialPart refuse_flexible_array(Flattener *flattener, Location at) {
    error_at(flattener->checker, at,
             "a flexible array member may be initialized only in a static variable, at the top level");
    return no_target(flattener);
}

static InitialPart warn_of_excess(Flattener *flattener, List *list, Location at) {
    if (!list->has_warned)
        warn_at(flattener->checker, WARN_EXCESS_INITIALIZERS, at, "too many initializers for '%s'",
                show(flattener->checker, list->target.type));
    list->has_warned = true;
    return no_target(flattener);
}

// Leaves the aggregates that are full, and enters subobjects until the item fills one.
static InitialPart move_cursor(Flattener *flattener, List *list, const Expr *value, Location at) {
    while (flattener->levels.count > list->base + 1 && !has_room(&vec_last(flattener->levels))) {
        flattener->levels.count--;
        advance(&vec_last(flattener->levels));
    }
    while (has_room(&vec_last(flattener->levels))) {
        InitialPart part = current_part(flattener);
        if (value && is_misplaced_flexible_array(flattener, part.type)) return refuse_flexible_array(flattener, at);
        if (fills(part.type, value)) return part;
        enter(flattener, part);
    }
    return warn_of_excess(flattener, list, at);
}

// The subobject that the next item initializes. `value` is null for a list.
static InitialPart begin_item(Flattener *flattener, const Expr *value, Location at) {
    if (has_variable_size(flattener->entity->type) && (value || flattener->lists.count)) {
        flattener->entity->type =
            fail_type_at(flattener->checker, at, "a variable-length array can have only the initializer {}");
        if (flattener->lists.count) vec_last(flattener->lists).target = no_target(flattener);
    }
    if (!flattener->lists.count) return (InitialPart){.type = flattener->entity->type};
    List *list = &vec_last(flattener->lists);
    bool is_first = !list->has_items;
    list->has_items = true;
    if (list->must_be_empty && is_first) list->target = refuse_flexible_array(flattener, list->at);
    if (is_error(list->target.type)) return list->target;
    list->takes_one_item |=
        is_first && value && !list->is_designated &&
        (is_string_for(list->target.type, value) || (is_vector(list->target.type) && is_vector(value->type)));
    if (list->takes_one_item) return is_first ? list->target : warn_of_excess(flattener, list, at);
    return move_cursor(flattener, list, value, at);
}

// If all that the item gave has gone into the image, and it declared nothing, its tree is needed no more.
static void free_constants(Flattener *flattener) {
    Checker *checker = flattener->checker;
    bool is_garbage = absorb_parts(flattener->arena, &flattener->image, &flattener->result) &&
                      checker->binding_count == flattener->bindings_before;
    if (is_garbage) arena_rewind(&checker->scratch, &flattener->scratch_before);
    flattener->scratch_before = checker->scratch;
    flattener->bindings_before = checker->binding_count;
}

// `length` is the number of elements that the item gave to an array.
static void end_item(Flattener *flattener, uint64_t length) {
    if (!flattener->lists.count) {
        flattener->length = length;
        return;
    }
    List *list = &vec_last(flattener->lists);
    if (list->takes_one_item || is_error(list->target.type)) {
        list->length = MAX(list->length, length);
    } else {
        if (list->has_range) repeat_item(flattener, list);
        list->length = MAX(list->length, flattener->levels.items[list->base].index + 1);
        advance(&vec_last(flattener->levels));
    }
    flattener->open_ranges -= list->has_range;
    list->is_designated = list->has_range = false;
    if (flattener->open_ranges) return;
    flattener->range_overlaps = false;
    flattener->choices.count = 0;
    if (flattener->image.bytes.count || flattener->result.parts.count >= FEWEST_PARTS_FOR_IMAGE)
        free_constants(flattener);
}

void add_item(Flattener *flattener, Expr *value) {
    InitialPart target = begin_item(flattener, value, value->at);
    uint64_t length = 1;
    if (is_string_for(target.type, value)) {
        length = add_string(flattener, target, value);
    } else if (is_array(target.type) && flattener->is_static && value->kind == EXPR_LITERAL &&
               are_compatible_unqualified(target.type, value->type)) {
        add_list(flattener, target, value->entity->initializer);
        length = (uint64_t)value->type->length;
    } else if (is_array(target.type) && !has_failed(value)) {
        error_at(flattener->checker, value->at,
                 "an array must be initialized with a list in braces or a string literal");
    } else if (!is_error(target.type) && !has_failed(value)) {
        add_value(flattener, target, value);
    }
    end_item(flattener, length);
}

Flattener *open_list(Flattener *flattener, Location at) {
    check_limit(flattener->checker, flattener->lists.count + 1, MAX_TYPE_NESTING, "the nesting of an initializer", at);
    InitialPart target = begin_item(flattener, NULL, at);
    List list = {.target = target,
                 .at = at,
                 .base = flattener->levels.count,
                 .takes_one_item = !has_elements(target.type) && !is_record(target.type),
                 .must_be_empty = is_misplaced_flexible_array(flattener, target.type)};
    vec_push(flattener->arena, &flattener->lists, list);
    if (list.takes_one_item) return flattener;
    clear_if_set(flattener, target.type, target.offset);
    enter(flattener, target);
    return flattener;
}

void close_list(Flattener *flattener) {
    Checker *checker = flattener->checker;
    List list = vec_pop(&flattener->lists);
    if (!list.has_items && !is_error(list.target.type)) {
        if (!is_c23(checker))
            warn_at(checker, WARN_PEDANTIC, list.at, "an empty initializer is an extension before C23");
        if (list.takes_one_item) add_value(flattener, list.target, make_int(checker, 0, list.at));
    }
    flattener->levels.count = list.base;
    end_item(flattener, list.length);
}

static Expr *copy_constant(Arena *arena, const Expr *expr) {
    Expr *copy = arena_copy(arena, expr, sizeof *expr);
    if (expr->left) copy->left = copy_constant(arena, expr->left);
    if (expr->kind == EXPR_BINARY) copy->right = copy_constant(arena, expr->right);
    return copy;
}

static Initializer *copy_contents(Arena *arena, const Initializer *initializer) {
    Initializer *copy = arena_new(arena, Initializer);
    for_each(part, initializer->parts) {
        vec_push(arena, &copy->parts, *part);
        if (part->value) vec_last(copy->parts).value = copy_constant(arena, part->value);
    }
    return copy;
}

Flattener *begin_initializer(Checker *checker, Entity *entity, Location at) {
    Flattener *flattener = arena_take(&checker->flattening, sizeof(Flattener));
    if (!entity) entity = new_entity(checker, ENTITY_AUTOMATIC, NULL, checker->basic[C_ERROR], at);
    *flattener = (Flattener){checker, &checker->flattening, entity,
                             .is_static = entity->kind == ENTITY_STATIC || entity->is_constexpr,
                             .was_in_static_initializer = checker->in_static_initializer};
    checker->in_static_initializer |= flattener->is_static;
    if ((has_variable_size(entity->type) && !entity->name) ||
        (is_unsized_array(entity->type) && has_variable_size(entity->type->base)))
        entity->type = fail_type_at(checker, at, "a variable-length array cannot have an initializer");
    if (!is_unsized_array(entity->type)) check_object_type(checker, entity);
    return flattener;
}

Entity *end_initializer(Flattener *flattener) {
    Checker *checker = flattener->checker;
    Entity *entity = flattener->entity;
    entity->initializer = finish_parts(checker, &flattener->image, &flattener->result, entity->at);
    entity->is_assigned = true;
    if (is_unsized_array(entity->type))
        entity->type = checked_array(checker, entity->type->base, flattener->length, entity->at);
    checker->in_static_initializer = flattener->was_in_static_initializer;
    if (entity->is_constexpr && !is_simple(entity->type)) {
        if (!checker->diagnostics->error_count) entity->contents = copy_contents(checker->arena, entity->initializer);
    } else if (entity->type->qualifiers == QUALIFIER_CONST && flattener->result.parts.count == 1 &&
               is_scalar(entity->type)) {
        const Expr *value = flattener->result.parts.items[0].value;
        ConstantAddress address;
        if (is_number(value) || evaluate_address(value, &address))
            entity->constant = copy_constant(flattener->is_static ? checker->arena : &checker->scratch, value);
    }
    return entity;
}
