// Function calls (C17 6.5.2.2), and what is known of some library functions whose headers do not say it.
//
// An argument is converted as if it were assigned to its parameter. Where no prototype gives one, it is only promoted:
//
//     sqrt(2)  =>  sqrt((double)2)            printf("%c %f", c, 1.5f)  =>  printf("%c %f", (int)c, (double)1.5f)
#include "frontend/check/expressions.h"

static const struct {
    const char *names; // with commas between them
    uint32_t symbol_flags;
    FormatInfo format;
} well_known[] = {
    {"printf", 0, {.format = 1, .first_value = 2}},
    {"fprintf,sprintf,__printf_chk", 0, {.format = 2, .first_value = 3}},
    {"snprintf,__fprintf_chk", 0, {.format = 3, .first_value = 4}},
    {"__sprintf_chk", 0, {.format = 4, .first_value = 5}},
    {"__snprintf_chk", 0, {.format = 5, .first_value = 6}},
    {"scanf", 0, {.format = 1, .first_value = 2, .is_scanf = true}},
    {"fscanf,sscanf", 0, {.format = 2, .first_value = 3, .is_scanf = true}},
    {"gettext", 0, {.translated = 1}},
    {"dgettext,dcgettext", 0, {.translated = 2}},
    {"setjmp,_setjmp,sigsetjmp,__sigsetjmp,vfork,getcontext,swapcontext", SYMBOL_RETURNS_TWICE, {0}},
    {"exit,abort", SYMBOL_NO_RETURN, {0}},
    {"creal,crealf,creall,cimag,cimagf,cimagl,conj,conjf,conjl", 0, {0}},
};
enum { BUILT_IN_ROW = COUNT_OF(well_known) }; // the last, counted from 1: calls of these go to their builtins

void mark_well_known_functions(Checker *checker) {
    for (size_t i = 0; i < COUNT_OF(well_known); i++) {
        StringVec names = split_at_commas(checker->arena, well_known[i].names);
        for_each(name, names) name_info(checker, intern_string(*name))->library = (uint8_t)(i + 1);
    }
}

void apply_well_known_facts(Checker *checker, Entity *function) {
    unsigned number = name_info(checker, function->name)->library;
    if (!number) return;
    function->symbol_flags |=
        well_known[number - 1].symbol_flags & (checker->options->no_builtins ? SYMBOL_RETURNS_TWICE : UINT32_MAX);
    function->format = well_known[number - 1].format;
}

ExprVec add_argument(Checker *checker, ExprVec arguments, Expr *argument) {
    check_limit(checker, arguments.count + 1, MAX_PARAMETERS, "the number of arguments", argument->at);
    vec_push(&checker->scratch, &arguments, argument);
    return arguments;
}

ExprVec copy_expr_list(Checker *checker, Expr *const *items, size_t count) {
    return (ExprVec){arena_copy(&checker->scratch, items, count * sizeof(Expr *)), (uint32_t)count, (uint32_t)count};
}

static Expr *convert_argument(Checker *checker, Expr *argument, CType *type) {
    if (type->kind == C_UNION && type->record->is_transparent && !is_record(argument->type)) {
        argument = use_value(checker, argument);
        for_each(member, type->record->members)
            if (is_assignable(argument, member->type)) return convert(checker, argument, member->type);
    }
    if (!is_complete(type))
        return fail_at(checker, argument->at, "the parameter has the incomplete type '%s'", show(checker, type));
    return convert_as_assignment(checker, argument, type, "in an argument");
}

bool check_argument_count(Checker *checker, const CType *type, const Entity *function, uint32_t count, Location at) {
    uint32_t wanted = type->parameter_count;
    if (!type->has_prototype || count == wanted || (count > wanted && type->is_variadic)) return true;
    const char *callee = function ? arena_format(&checker->scratch, "'%s'", function->name->text) : "the function";
    error_at(checker, at, "too %s arguments to %s: it takes %s%u, not %u", count < wanted ? "few" : "many", callee,
             type->is_variadic ? "at least " : "", wanted, count);
    if (function) note_at(checker, function->at, "'%s' is declared here", function->name->text);
    return false;
}

// Converts them in place: to the type of their parameter, or by the default promotions where there is none.
static bool convert_arguments(Checker *checker, const CType *type, ExprVec arguments) {
    bool is_valid = true;
    for (uint32_t i = 0; i < arguments.count; i++) {
        Expr **argument = &arguments.items[i];
        if (type->has_prototype && i < type->parameter_count) {
            *argument = convert_argument(checker, *argument, type->parameters[i]);
        } else {
            *argument = use_value(checker, *argument);
            *argument = convert(checker, *argument, argument_type(checker, promoted_type(checker, *argument)));
        }
        is_valid &= !has_failed(*argument);
    }
    return is_valid;
}

Expr *make_call(Checker *checker, Expr *callee, ExprVec arguments, Location at) {
    if (callee->kind == EXPR_ENTITY) {
        const Entity *named = callee->entity;
        at = callee->at;
        if (named->kind == ENTITY_BUILTIN) return call_builtin(checker, named, arguments, at);
        if (named->linkage == LINKAGE_EXTERNAL && name_info(checker, named->name)->library == BUILT_IN_ROW &&
            !named->is_defined && !checker->options->no_builtins && named->type->has_prototype) {
            Token builtin = {.name = intern_string(arena_format(&checker->scratch, "__builtin_%s", named->name->text)),
                             .at = at};
            return make_call(checker, make_name(checker, &builtin, true), arguments, at);
        }
        if (named->details && named->details->inline_body) callee->entity = named->details->inline_body;
    }
    callee = use_value(checker, callee);
    if (has_failed(callee)) return callee;
    if (!is_pointer(callee->type) || !is_function(callee->type->base))
        return fail_at(checker, at, "the called object has the type '%s', which is not a function or a pointer to one",
                       show(checker, callee->type));
    const CType *type = callee->type->base;
    Expr *call = new_expr(checker, EXPR_CALL, type->base, at, callee, NULL);
    const Entity *function = called_function(call);
    if (!is_void(type->base) && !is_complete(type->base))
        return fail_at(checker, at, "the function returns the incomplete type '%s'", show(checker, type->base));
    if (!check_argument_count(checker, type, function, arguments.count, at) ||
        !convert_arguments(checker, type, arguments))
        return failed_expr(checker, at);
    const Expr *text = arguments.count == 1 ? decayed_string(arguments.items[0]) : NULL;
    if (checker->in_static_initializer && function && text && is_integer(type->base) &&
        !strcmp(function->name->text, "strlen"))
        return make_integer(checker, type->base, (int64_t)strlen(text->bytes->text), at);
    if (function && function->format.format) check_format(checker, function->format, arguments);
    call->arguments = arguments.items;
    call->argument_count = arguments.count;
    for_each(argument, arguments) adopt(checker, call, *argument);
    call->depth += CALL_NESTING - 1;
    return call;
}
