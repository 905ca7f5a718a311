// For -g: describes types, variables and scopes (see ir/description.h). Only the types that something uses are
// described, and the program's own enums, whose constants are often used without their type.
//
// Instructions do not name their scope, which would make each of them larger. They have positions already, so each
// function gets a map from position to scope.
#include "frontend/lower/lowerer.h"

static Description *describe_type(Lowerer *lowerer, const CType *type);

static Description *add(Lowerer *lowerer, Description *parent, DescriptionKind kind, const Name *name) {
    return add_description(lowerer->module, parent, kind, name ? name->text : NULL);
}

static Description *add_type(Lowerer *lowerer, DescriptionKind kind, const Name *name, Description *base) {
    Description *description = add(lowerer, unit_description(lowerer->module), kind, name);
    description->type = base;
    return description;
}

// What a CType or a Record has been described as, or null.
static Description *recall(const Lowerer *lowerer, const void *subject) {
    uint64_t id = map_get(&lowerer->described, (uintptr_t)subject);
    return id ? lowerer->module->descriptions.items[id] : NULL;
}

static Description *remember(Lowerer *lowerer, const void *subject, Description *description) {
    if (description) map_put(lowerer->checker->arena, &lowerer->described, (uintptr_t)subject, description->id);
    return description;
}

static void add_home(Lowerer *lowerer, Home home) {
    Function *fn = lowerer->builder.fn;
    if (home.address && !lowerer->checker->options->optimize) vec_push(&fn->arena, &fn->homes, home);
}

// ---- Types

static Description *describe_basic_type(Lowerer *lowerer, const CType *type) {
    Description *basic = add_type(lowerer, DESCRIBES_BASIC_TYPE, NULL, NULL);
    CType plain = *type;
    plain.alias = NULL;
    basic->name = type_text(&lowerer->module->arena, &plain);
    basic->size = type->size;
    basic->number = type->kind == C_BOOL ? ENCODED_BOOLEAN
                    : is_complex(type)   ? ENCODED_COMPLEX
                    : is_real(type)      ? ENCODED_FLOAT
                                         : (type->is_signed ? ENCODED_SIGNED : ENCODED_UNSIGNED) + is_character(type);
    return basic;
}

// A struct may be completed later in the file, and may lead back to itself, so its contents wait until the end.
static Description *describe_tag(Lowerer *lowerer, const CType *type) {
    Description *known = recall(lowerer, type->record);
    if (known) return known;
    vec_push(lowerer->checker->arena, &lowerer->described_tags, type);
    DescriptionKind kind = type->kind == C_STRUCT ? DESCRIBES_STRUCT
                           : is_record(type)      ? DESCRIBES_UNION
                                                  : DESCRIBES_ENUM;
    return remember(lowerer, type->record, add_type(lowerer, kind, type->record->tag, NULL));
}

static void describe_contents(Lowerer *lowerer, const CType *type) {
    const Record *record = type->record;
    Description *whole = recall(lowerer, record);
    whole->is_incomplete = !record->is_complete;
    whole->size = size_of(type);
    if (!is_record(type)) whole->type = describe_type(lowerer, lowerer->checker->basic[type->kind]);
    for_each(each, record->enumerators) add(lowerer, whole, DESCRIBES_ENUMERATOR, each->name)->number = each->value;
    for_each(member, record->members) {
        if (member->is_bit_field && !member->name) continue;
        Description *part = add(lowerer, whole, DESCRIBES_MEMBER, member->name);
        part->type = describe_type(lowerer, member->type);
        part->number = (int64_t)(8 * member->offset + member->shift);
        part->width = member->width;
    }
}

static Description *describe_array(Lowerer *lowerer, const CType *type) {
    const CType *element = type->base;
    Description *array = add_type(lowerer, DESCRIBES_ARRAY, NULL, describe_type(lowerer, element));
    Description *dimension = add(lowerer, array, DESCRIBES_DIMENSION, NULL);
    dimension->number = type->length;
    if (type->length != VARIABLE_LENGTH || !type->size_variable) return array;
    Inst *divisor = has_variable_size(element) ? element->size_variable->address
                                               : word_constant(lowerer, (int64_t)MAX(size_of(element), 1));
    if (divisor) add_home(lowerer, (Home){dimension, type->size_variable->address, .divisor = divisor});
    return array;
}

static void describe_signature(Lowerer *lowerer, Description *function, const CType *type) {
    function->type = describe_type(lowerer, type->base);
    function->has_prototype = type->has_prototype;
    if (type->is_variadic) add(lowerer, function, DESCRIBES_ELLIPSIS, NULL);
}

static Description *describe_function_type(Lowerer *lowerer, const CType *type) {
    Description *function = add_type(lowerer, DESCRIBES_FUNCTION_TYPE, NULL, NULL);
    for (uint32_t i = 0; type->has_prototype && i < type->parameter_count; i++)
        add(lowerer, function, DESCRIBES_PARAMETER, NULL)->type = describe_type(lowerer, type->parameters[i]);
    describe_signature(lowerer, function, type);
    return function;
}

// Without its qualifiers and its typedef name.
static Description *describe_bare_type(Lowerer *lowerer, const CType *type) {
    if (type->record) return describe_tag(lowerer, type);
    if (is_array(type) || is_vector(type)) return describe_array(lowerer, type);
    if (is_function(type)) return describe_function_type(lowerer, type);
    if (is_pointer(type)) return add_type(lowerer, DESCRIBES_POINTER, NULL, describe_type(lowerer, type->base));
    if (!is_arithmetic(type)) return NULL;
    if (is_complex(type) || is_bit_precise(type)) return describe_basic_type(lowerer, type);
    const CType *basic = lowerer->checker->basic[type->kind];
    return type == basic ? describe_basic_type(lowerer, type) : describe_type(lowerer, basic);
}

static Description *describe_type(Lowerer *lowerer, const CType *type) {
    Description *result = recall(lowerer, type);
    if (result) return result;
    const CType *unqualified = type->unqualified;
    unsigned qualifiers = type == unqualified ? 0 : type->qualifiers;
    result = type == unqualified ? describe_bare_type(lowerer, type) : describe_type(lowerer, unqualified);
    if (qualifiers & QUALIFIER_RESTRICT) result = add_type(lowerer, DESCRIBES_RESTRICT, NULL, result);
    if (qualifiers & QUALIFIER_VOLATILE) result = add_type(lowerer, DESCRIBES_VOLATILE, NULL, result);
    if (qualifiers & QUALIFIER_CONST) result = add_type(lowerer, DESCRIBES_CONST, NULL, result);
    if (type->alias && (type == unqualified || type->alias != unqualified->alias))
        result = add_type(lowerer, DESCRIBES_TYPEDEF, type->alias, result);
    return remember(lowerer, type, result);
}

// ---- Variables and scopes

static void describe_variable(Lowerer *lowerer, Description *scope, const Entity *variable) {
    Description *description =
        add(lowerer, scope, variable->is_parameter ? DESCRIBES_PARAMETER : DESCRIBES_VARIABLE, variable->name);
    description->position = position_of(lowerer, variable->at);
    description->type = describe_type(lowerer, variable->type);
    if (variable->kind == ENTITY_STATIC)
        description->symbol = variable->symbol;
    else
        add_home(lowerer, (Home){description, variable->address, .is_indirect = has_variable_size(variable->type)});
}

// After the block has been lowered, when its variables have their addresses.
static void describe_locals(Lowerer *lowerer, const Stmt *block) {
    for (const Stmt *stmt = block->body; stmt; stmt = stmt->next)
        if (stmt->kind == STMT_DECLARE) describe_variable(lowerer, lowerer->scope, stmt->entity);
}

static bool declares(const Stmt *block) {
    const Stmt *stmt = block->body;
    while (stmt && stmt->kind != STMT_DECLARE) stmt = stmt->next;
    return stmt;
}

static uint64_t *scope_id_at(Lowerer *lowerer, Position position) {
    return map_place(&lowerer->module->arena, &lowerer->function->symbol->description->scope_at,
                     position_key(position));
}

// All of a macro's expansion has one position, and a position has one scope. So each block of an expansion is put
// inside the one before it and takes the position over, and the variables of all of them are seen throughout.
void enter_scope(Lowerer *lowerer, const Stmt *block) {
    Description *outer = lowerer->scope;
    if (!outer || block == lowerer->function->definition->body || !declares(block)) return;
    uint64_t *id = scope_id_at(lowerer, position_of(lowerer, block->at));
    Description *parent = *id > outer->id ? lowerer->module->descriptions.items[*id] : outer;
    lowerer->scope = add(lowerer, parent, DESCRIBES_SCOPE, NULL);
    lowerer->scope->outer = outer;
    *id = lowerer->scope->id;
}

// A debugger may read or set a variable that the program never uses. It gets a slot without -g too, which must not
// change the code.
static void allocate_unused_variables(Lowerer *lowerer, const Stmt *block) {
    for (const Stmt *stmt = block->body; stmt; stmt = stmt->next)
        if (stmt->kind == STMT_DECLARE && stmt->entity->kind != ENTITY_STATIC) variable_address(lowerer, stmt->entity);
}

void leave_scope(Lowerer *lowerer, const Stmt *block) {
    if (!lowerer->checker->options->optimize) allocate_unused_variables(lowerer, block);
    if (!lowerer->scope || block == lowerer->function->definition->body || !declares(block)) return;
    describe_locals(lowerer, block);
    lowerer->scope = lowerer->scope->outer;
}

void note_scope(Lowerer *lowerer) {
    uint64_t *id = scope_id_at(lowerer, lowerer->builder.position);
    if (!*id) *id = lowerer->scope->id;
}

void begin_function_description(Lowerer *lowerer, const Entity *function) {
    lowerer->scope = add(lowerer, unit_description(lowerer->module), DESCRIBES_FUNCTION, function->name);
    lowerer->scope->position = position_of(lowerer, function->at);
    lowerer->scope->symbol = function->symbol;
    function->symbol->description = lowerer->scope;
}

void end_function_description(Lowerer *lowerer, const Entity *function) {
    for_each(parameter, function->definition->parameters) describe_variable(lowerer, lowerer->scope, *parameter);
    describe_signature(lowerer, lowerer->scope, function->type);
    describe_locals(lowerer, function->definition->body);
    lowerer->scope = NULL;
}

void describe_globals(Lowerer *lowerer) {
    for_each(entity, lowerer->checker->linked)
        if ((*entity)->kind == ENTITY_STATIC && (*entity)->is_defined)
            describe_variable(lowerer, unit_description(lowerer->module), *entity);
    for_each(type, lowerer->checker->own_enums) describe_type(lowerer, *type);
    while (lowerer->described_tags.count) describe_contents(lowerer, vec_pop(&lowerer->described_tags));
}
