// Scopes. Each name points straight at its innermost binding, so a look-up is one array access; closing a scope
// walks that scope's bindings and uncovers the ones they hid.
//
//     int x; void f(char x) { { long x; ...        x  ->  long (depth 2)  ->  char (depth 1)  ->  int (depth 0)
#include "frontend/check/expressions.h"

void add_name_page(Checker *checker, uint32_t page) {
    while (checker->name_pages.count <= page) vec_push(checker->arena, &checker->name_pages, NULL);
    checker->name_pages.items[page] = arena_array(checker->arena, NameInfo, NAMES_IN_A_PAGE);
}

Binding *find_local_binding(Checker *checker, NameSpace space, const Name *name) {
    Binding *binding = find_binding(checker, space, name);
    return binding && binding->depth == checker->scope->depth ? binding : NULL;
}

static void expose(Checker *checker, Binding *binding) {
    Binding **innermost = &name_info(checker, binding->name)->bindings[binding->space];
    binding->shadowed = *innermost;
    *innermost = binding;
}

Binding *bind_name(Checker *checker, Scope *scope, NameSpace space, const Name *name) {
    Binding *binding = arena_take(scope->depth ? &checker->scratch : checker->arena, sizeof(Binding));
    *binding = (Binding){.name = name, .next = scope->bindings, .depth = scope->depth, .space = space};
    scope->bindings = binding;
    checker->binding_count++;
    expose(checker, binding);
    return binding;
}

void bind_entity(Checker *checker, Entity *entity) {
    NameSpace space = entity->kind == ENTITY_TAG ? SPACE_TAG : SPACE_ORDINARY;
    bind_name(checker, checker->scope, space, entity->name)->entity = entity;
}

Entity *new_entity(Checker *checker, EntityKind kind, const Name *name, CType *type, Location at) {
    bool lasts = kind == ENTITY_STATIC || kind == ENTITY_FUNCTION || checker->scope->depth == 0;
    Entity *entity = arena_take(lasts ? checker->arena : &checker->scratch, sizeof(Entity));
    *entity = (Entity){.name = name, .type = type, .at = at, .kind = kind};
    return entity;
}

Scope *open_scope(Checker *checker, Location at) {
    Scope *outer = checker->scope, *scope = arena_take(&checker->scratch, sizeof(Scope));
    check_limit(checker, outer->depth + 1, MAX_NESTING, "the nesting of statements", at);
    *scope = (Scope){.outer = outer,
                     .depth = outer->depth + 1,
                     .is_dead = outer->is_dead,
                     .at = at,
                     .loop_at = outer->loop_at,
                     .guard = outer->guard,
                     .break_label = outer->break_label,
                     .continue_label = outer->continue_label,
                     .cases = outer->cases};
    checker->binding_count++;
    return checker->scope = scope;
}

// A scope lists its newest binding first. Hiding it reverses the list, so that warnings come in the order of the text.
static Scope *hide_scope(Checker *checker) {
    Scope *scope = checker->scope;
    Binding *reversed = NULL;
    for (Binding *binding = scope->bindings, *next; binding; reversed = binding, binding = next) {
        name_info(checker, binding->name)->bindings[binding->space] = binding->shadowed;
        next = binding->next;
        binding->next = reversed;
    }
    scope->bindings = reversed;
    checker->scope = scope->outer;
    return scope;
}

Scope *close_scope(Checker *checker) {
    Scope *scope = hide_scope(checker);
    if (scope->is_prototype || !is_sound(checker)) return scope;
    for (const Binding *binding = scope->bindings; binding; binding = binding->next)
        if (binding->space == SPACE_ORDINARY && !binding->entity->linkage) check_usage(checker, binding->entity);
    return scope;
}

void reopen_scope(Checker *checker, Scope *scope) {
    Binding *binding = scope->bindings;
    scope->bindings = NULL;
    scope->is_prototype = false;
    for (Binding *next; binding; binding = next) {
        next = binding->next;
        binding->next = scope->bindings;
        scope->bindings = binding;
        expose(checker, binding);
    }
    checker->scope = scope;
}

void return_to_scope(Checker *checker, Scope *scope) {
    while (checker->scope != scope) hide_scope(checker);
    if (scope->depth == 0) checker->function = (CurrentFunction){0};
    checker->unevaluated = checker->skipped = 0;
    checker->in_static_initializer = false;
    checker->literal_storage = NULL;
}

Suggestion suggest_name(Checker *checker, NameSpace space, const Name *name) {
    static const char *const keywords[] = {"return", "int",      "char",   "void",     "float",  "double",  "long",
                                           "short",  "unsigned", "struct", "const",    "static", "typedef", "while",
                                           "else",   "switch",   "break",  "continue", "sizeof"};
    Suggestion suggestion = {.typed = name->text};
    for (const Scope *scope = checker->scope; scope; scope = scope->outer)
        for (const Binding *binding = scope->bindings; binding; binding = binding->next)
            if (binding->space == space && binding->name != name &&
                (space != SPACE_LABEL || binding->label->is_defined))
                suggest(&suggestion, binding->name->text);
    if (space != SPACE_ORDINARY) return suggestion;
    for (size_t i = 0; i < COUNT_OF(keywords); i++) suggest(&suggestion, keywords[i]);
    for_each(macro, *checker->macros)
        if (*macro && (*macro)->name != name) suggest(&suggestion, (*macro)->name->text);
    return suggestion;
}

// The header for a name that students often use without including it.
static const char *usual_header(const Name *name) {
    static const char *const headers[][2] = {
        {"stddef.h", " NULL size_t ptrdiff_t offsetof "},
        {"stdbool.h", " bool true false "},
        {"stdio.h",
         " FILE EOF stdin stdout stderr printf fprintf sprintf snprintf scanf puts putchar getchar fopen fgets "},
        {"string.h", " strlen strcmp strncmp strcpy strncpy strcat strchr strstr strdup memcpy memmove memset memcmp "},
        {"math.h", " sqrt pow fabs floor ceil round sin cos tan exp log "},
        {"ctype.h", " isalpha isdigit isalnum isspace isupper islower toupper tolower "},
        {"unistd.h", " read write close lseek sleep fork "},
        {"assert.h", " assert static_assert "},
        {"stdint.h", " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t "},
        {"limits.h", " INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN CHAR_BIT "},
        {"stdlib.h",
         " EXIT_SUCCESS EXIT_FAILURE RAND_MAX malloc calloc realloc free exit abort abs atoi rand srand qsort  "},
        {"stdarg.h", " va_list "},
        {"stdalign.h", " alignas alignof "},
        {"threads.h", " thread_local "},
        {"errno.h", " errno "}};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (lists_word(headers[i][1], name)) return headers[i][0];
    return NULL;
}

const char *advice_for_name(Checker *checker, const Name *name) {
    const char *header = usual_header(name);
    const Binding *tag = find_binding(checker, SPACE_TAG, name);
    if (!is_c23(checker) && lists_word(C23_KEYWORDS, name))
        return arena_format(&checker->scratch, "; it needs -std=c23%s%s%s", header ? ", or <" : "",
                            header ? header : "", header ? ">" : "");
    if (header) return arena_format(&checker->scratch, "; it is declared in <%s>", header);
    if (!strncmp(name->text, "_mm512_", strlen("_mm512_")) || !strncmp(name->text, "__m512", strlen("__m512")) ||
        !strncmp(name->text, "__mmask", strlen("__mmask")))
        return "; AVX-512 is not supported";
    if (tag) return arena_format(&checker->scratch, "; did you mean '%s'?", show(checker, tag->entity->type));
    if (strstr(name->text, "\xe2\x80") || strstr(name->text, "\xc2\xa0"))
        return "; it holds a typographic quote, dash or space";
    // A search reads every name, so it is kept for the messages that somebody will read.
    if (checker->suggestion_count++ > MAX_ERRORS) return "";
    Suggestion suggestion = suggest_name(checker, SPACE_ORDINARY, name);
    return arena_format(&checker->scratch, "%s", did_you_mean(&suggestion));
}

void report_unknown_name(Checker *checker, const Token *name, const char *what) {
    if (name_info(checker, name->name)->is_excused) return;
    name_info(checker, name->name)->is_excused = true;
    error_at(checker, name->at, "%s '%s'%s", what, name->name->text, advice_for_name(checker, name->name));
}

void start_checker(Checker *checker) {
    checker->standard = standard_named(checker->options->standard);
    checker->scope = checker->file_scope = arena_new(checker->arena, Scope);
    for (CKind kind = 0; kind < C_COMPLEX; kind++) checker->basic[kind] = new_basic_type(checker->arena, kind);
    checker->basic[C_CHAR]->is_signed = !checker->options->unsigned_char;
    if (checker->options->visibility)
        checker->default_visibility = visibility_flags(checker, checker->options->visibility, 0);
    declare_machine_types(checker);
    mark_well_known_functions(checker);
}
