// Attributes, GNU's and C23's. Each is one of three things: understood, harmless to ignore, or refused because ignoring
// it would change what the program means. The parser never sees the last two kinds.
#include "frontend/check/expressions.h"
#include "frontend/check/known_names.h"

typedef enum {
    SETS_FLAG,
    SETS_SYMBOL_FLAG,
    ALIGNED,
    VECTOR_SIZE,
    PRIORITY,
    SECTION,
    ALIAS,
    VISIBILITY,
    THREAD_MODEL,
    CLEANUP,
    COPY,
    MODE,
    FORMAT,
    FORMAT_ARGUMENT,
    CALL_ERROR,
    CALL_WARNING,
    SIZE_ARGUMENTS,
    OPTIMIZE,
    TARGET,
    MITIGATION,
} AttributeAction;

static const struct {
    const char *name;
    AttributeAction action;
    uint32_t flag;
} attribute_table[] = {
    {"aligned", ALIGNED, 0},
    {"mode", MODE, 0},
    {"vector_size", VECTOR_SIZE, 0},
    {"section", SECTION, 0},
    {"alias", ALIAS, 0},
    {"weakref", ALIAS, ATTRIBUTE_WEAK_REFERENCE},
    {"error", CALL_ERROR, 0},
    {"warning", CALL_WARNING, 0},
    {"alloc_size", SIZE_ARGUMENTS, 0},
    {"optimize", OPTIMIZE, 0},
    {"target", TARGET, 0},
    {"zero_call_used_regs", MITIGATION, 0},
    {"indirect_branch", MITIGATION, 0},
    {"function_return", MITIGATION, 0},
    {"visibility", VISIBILITY, 0},
    {"tls_model", THREAD_MODEL, 0},
    {"cleanup", CLEANUP, 0},
    {"copy", COPY, 0},
    {"format", FORMAT, 0},
    {"format_arg", FORMAT_ARGUMENT, 0},
    {"constructor", PRIORITY, SYMBOL_CONSTRUCTOR},
    {"destructor", PRIORITY, SYMBOL_DESTRUCTOR},
    {"packed", SETS_FLAG, ATTRIBUTE_PACKED},
    {"may_alias", SETS_FLAG, ATTRIBUTE_MAY_ALIAS},
    {"unused", SETS_FLAG, ATTRIBUTE_UNUSED},
    {"deprecated", SETS_FLAG, ATTRIBUTE_DEPRECATED},
    {"gnu_inline", SETS_FLAG, ATTRIBUTE_GNU_INLINE},
    {"transparent_union", SETS_FLAG, ATTRIBUTE_TRANSPARENT},
    {"nocommon", SETS_FLAG, ATTRIBUTE_NEVER_COMMON},
    {"warn_unused_result", SETS_FLAG, ATTRIBUTE_WANTED_RESULT},
    {"nodiscard", SETS_FLAG, ATTRIBUTE_WANTED_RESULT | ATTRIBUTE_EXCUSABLE_RESULT},
    {"weak", SETS_SYMBOL_FLAG, SYMBOL_WEAK},
    {"used", SETS_SYMBOL_FLAG, SYMBOL_USED},
    {"retain", SETS_SYMBOL_FLAG, SYMBOL_USED | SYMBOL_RETAINED},
    {"no_reorder", SETS_SYMBOL_FLAG, SYMBOL_USED}, // symbols keep the order of their first use or definition anyway
    {"common", SETS_SYMBOL_FLAG, SYMBOL_COMMON},
    {"noreturn", SETS_SYMBOL_FLAG, SYMBOL_NO_RETURN},
    {"volatile", SETS_SYMBOL_FLAG, SYMBOL_NO_RETURN},
    {"returns_twice", SETS_SYMBOL_FLAG, SYMBOL_RETURNS_TWICE},
    {"always_inline", SETS_SYMBOL_FLAG, SYMBOL_ALWAYS_INLINE},
    {"noinline", SETS_SYMBOL_FLAG, SYMBOL_NO_INLINE},
    {"noipa", SETS_SYMBOL_FLAG, SYMBOL_NO_INLINE | SYMBOL_USED},
    {"const", SETS_SYMBOL_FLAG, SYMBOL_NO_READ | SYMBOL_NO_WRITE},
    {"pure", SETS_SYMBOL_FLAG, SYMBOL_NO_WRITE},
    {"malloc", SETS_SYMBOL_FLAG, SYMBOL_MALLOC},
    {"cold", SETS_SYMBOL_FLAG, SYMBOL_COLD},
    {"optnone", SETS_SYMBOL_FLAG, SYMBOL_UNOPTIMIZED},
    {"naked", SETS_SYMBOL_FLAG, SYMBOL_NAKED | SYMBOL_NO_INLINE | SYMBOL_USED | SYMBOL_UNGUARDED},
    {"stack_protect", SETS_SYMBOL_FLAG, SYMBOL_GUARDED},
    {"no_stack_protector", SETS_SYMBOL_FLAG, SYMBOL_UNGUARDED},
};

// What stands for the row of an attribute that is not in the table.
enum { HARMLESS_ROW = COUNT_OF(attribute_table), REFUSED_ROW, UNKNOWN_ROW };

// With the table, these are all the attributes that gcc 12's manual gives for C on x86-64, and a few of clang's.
static const char harmless[] =
    // Permissions and advice
    " artificial assume_aligned alloc_align flatten hot leaf noclone no_icf nonnull noplt nothrow returns_nonnull"
    " simd target_clones"
    // For warnings that minicc does not give
    " access designated_init fallthrough nonstring sentinel tainted_args warn_if_not_aligned warn_unused"
    // Exemptions from what minicc does not do, and details of it
    " cf_check externally_visible fentry_name fentry_section indirect_return no_address_safety_analysis"
    " no_instrument_function no_profile_instrument_function no_sanitize no_sanitize_address no_sanitize_coverage"
    " no_sanitize_thread no_sanitize_undefined no_split_stack no_stack_limit nocf_check uninitialized"
    // The default, or only for 32-bit code
    " callee_pop_aggregate_return cdecl fastcall gcc_struct regparm sseregparm stdcall sysv_abi thiscall ";
static const char refused[] =
    " address_space ext_vector_type force_align_arg_pointer ifunc interrupt ms_abi ms_hook_prologue ms_struct"
    " no_caller_saved_registers nodirect_extern_access noinit overloadable patchable_function_entry persistent"
    " scalar_storage_order symver unavailable ";

// `__packed__` is `packed`.
static const Name *without_underscores(const Name *name) {
    bool is_wrapped = name->length > 4 && !strncmp(name->text, "__", 2) && !strcmp(name->text + name->length - 2, "__");
    return is_wrapped ? intern(name->text + 2, name->length - 4) : name;
}

static unsigned find_row(const Name *name) {
    name = without_underscores(name);
    for (unsigned row = 0; row < HARMLESS_ROW; row++)
        if (*attribute_table[row].name == *name->text && !strcmp(attribute_table[row].name, name->text)) return row;
    return lists_word(harmless, name) ? HARMLESS_ROW : lists_word(refused, name) ? REFUSED_ROW : UNKNOWN_ROW;
}

bool is_known_attribute(const Name *name) {
    unsigned row = find_row(name);
    if (row >= HARMLESS_ROW) return row == HARMLESS_ROW;
    return attribute_table[row].action != MITIGATION;
}

// What C23's own attributes are called here, and the values that __has_c_attribute gives for them (6.10.2).
static const struct {
    const char *name, *meaning;
    uint32_t date;
} standard_attributes[] = {
    {"deprecated", "deprecated", 201904}, {"fallthrough", "fallthrough", 201910}, {"maybe_unused", "unused", 202106},
    {"nodiscard", "nodiscard", 202003},   {"noreturn", "noreturn", 202202},       {"_Noreturn", "noreturn", 202202},
    {"unsequenced", "leaf", 202207},      {"reproducible", "leaf", 202207}, // promises, which need not be used
};

static size_t find_standard_row(const Name *name) {
    size_t row = 0;
    while (row < COUNT_OF(standard_attributes) &&
           strcmp(standard_attributes[row].name, without_underscores(name)->text) != 0)
        row++;
    return row;
}

uint32_t date_of_attribute(const Name *name) {
    size_t row = find_standard_row(name);
    return row < COUNT_OF(standard_attributes) ? standard_attributes[row].date : 0;
}

const Name *standard_attribute(Checker *checker, const Name *vendor, const Token *name) {
    if (vendor && !strcmp(without_underscores(vendor)->text, "gnu")) return name->name;
    if (!vendor && date_of_attribute(name->name))
        return intern_string(standard_attributes[find_standard_row(name->name)].meaning);
    warn_at(checker, WARN_ATTRIBUTES, name->at, "unknown attribute '%s%s%s' is ignored", vendor ? vendor->text : "",
            vendor ? "::" : "", name->name->text);
    return NULL;
}

static unsigned row_of(Checker *checker, const Name *name) {
    if (!name_info(checker, name)->attribute) name_info(checker, name)->attribute = (uint8_t)(find_row(name) + 1);
    return name_info(checker, name)->attribute - 1U;
}

static void refuse_attribute(Checker *checker, const Token *name) {
    error_at(checker, name->at, "the attribute '%s' is not supported", name->name->text);
}

AttributeSyntax attribute_syntax(Checker *checker, const Token *name) {
    unsigned row = row_of(checker, name->name);
    if (row == REFUSED_ROW) refuse_attribute(checker, name);
    if (row == HARMLESS_ROW && strstr(name->name->text, "fallthrough")) checker->function.may_fall_through = true;
    if (row == UNKNOWN_ROW) {
        Suggestion suggestion = {.typed = without_underscores(name->name)->text};
        for (unsigned i = 0; i < HARMLESS_ROW; i++) suggest(&suggestion, attribute_table[i].name);
        warn_at(checker, WARN_ATTRIBUTES, name->at, "unknown attribute '%s' is ignored%s", name->name->text,
                did_you_mean(&suggestion));
    }
    if (row >= HARMLESS_ROW) return ARGUMENTS_SKIPPED;
    AttributeAction action = attribute_table[row].action;
    return action == MODE || action == FORMAT ? ARGUMENTS_AFTER_WORD : ARGUMENTS_PARSED;
}

uint32_t alignment_value(Checker *checker, Expr *expr) {
    int64_t value = 0;
    if (!integer_constant(checker, expr, "an alignment", &value) || value == 0) return 0;
    if (!is_power_of_two((uint64_t)value) || value < 0)
        error_at(checker, expr->at, "an alignment must be a positive power of two");
    else if (value > MAX_ALIGNMENT)
        error_at(checker, expr->at, "the alignment exceeds the limit of %d", MAX_ALIGNMENT);
    else
        return (uint32_t)value;
    return 0;
}

uint32_t visibility_flags(Checker *checker, const char *name, Location at) {
    if (!strcmp(name, "hidden") || !strcmp(name, "internal")) return SYMBOL_HIDDEN;
    if (!strcmp(name, "protected")) return SYMBOL_PROTECTED;
    if (strcmp(name, "default") != 0)
        error_at(checker, at, "visibility must be default, hidden, protected or internal");
    return 0;
}

static const Name *string_argument(Checker *checker, const Expr *expr, Location at) {
    if (expr && expr->kind == EXPR_STRING && is_character(expr->type->base)) return expr->bytes;
    error_at(checker, at, "expected a plain string literal");
    return intern_string("?");
}

// These names go into assembly and object files, so they are held to the characters that are safe there.
static const Name *symbol_text(Checker *checker, const Expr *expr, Location at) {
    const Name *text = string_argument(checker, expr, at);
    bool is_plain = text->length > 0;
    for (uint32_t i = 0; i < text->length; i++) {
        unsigned char byte = (unsigned char)text->text[i];
        is_plain &= byte > ' ' && !strchr("\"'`\\;,#%[]()*+:", byte);
    }
    if (!is_plain) error_at(checker, at, "'%s' is not supported as the name of a symbol or section", text->text);
    return is_plain ? text : NULL;
}

static uint16_t small_argument(Checker *checker, ExprVec arguments, uint32_t index) {
    int64_t value = 0;
    if (index >= arguments.count ||
        !integer_constant(checker, arguments.items[index], "the argument of an attribute", &value))
        return 0;
    if (value < 0 || value > UINT16_MAX)
        error_at(checker, arguments.items[index]->at, "the argument must be from 0 to %d", UINT16_MAX);
    return (uint16_t)value;
}

// In a symbol, 0 means that there is no priority. So a written 0 becomes 1: both are reserved for the implementation.
static uint16_t priority_argument(Checker *checker, ExprVec arguments) {
    uint16_t priority = small_argument(checker, arguments, 0);
    return !arguments.count || priority == UINT16_MAX ? 0 : MAX(priority, 1);
}

static OptionChange optimize_arguments(Checker *checker, ExprVec arguments) {
    OptionChange change = {0};
    for_each_pointer(argument, arguments) {
        const char *list = argument->kind == EXPR_INTEGER ? argument->integer ? "O1" : "O0"
                                                          : string_argument(checker, argument, argument->at)->text;
        change = follow_change(change, read_optimizations(checker, list, argument->at));
    }
    return change;
}

// As in gcc, linkage, visibility and inlining are not copied. Only functions are taken.
static void copy_attributes(Checker *checker, Attributes *result, const Expr *model, const Token *name) {
    enum {
        COPIED =
            SYMBOL_NO_RETURN | SYMBOL_RETURNS_TWICE | SYMBOL_NO_READ | SYMBOL_NO_WRITE | SYMBOL_MALLOC | SYMBOL_COLD
    };
    if (!model || model->kind != EXPR_ENTITY || !is_function(model->type) ||
        model->entity->symbol_flags & (SYMBOL_CONSTRUCTOR | SYMBOL_DESTRUCTOR | SYMBOL_NAKED)) {
        refuse_attribute(checker, name);
        return;
    }
    result->symbol_flags = model->entity->symbol_flags & COPIED;
    result->format = model->entity->format;
    result->alignment = model->entity->alignment;
    if (model->entity->details) result->details.section = model->entity->details->section;
}

Attributes *make_attribute(Checker *checker, const Token *name, const Name *word, ExprVec arguments) {
    unsigned row = row_of(checker, name->name);
    Attributes *result = scratch_new(checker, Attributes, .at = name->at);
    Expr *first = arguments.count ? arguments.items[0] : NULL;
    const char *kind = word ? without_underscores(word)->text : "";
    switch (attribute_table[row].action) {
    case SETS_FLAG: result->flags = attribute_table[row].flag; break;
    // malloc with arguments names a deallocator, and promises nothing.
    case SETS_SYMBOL_FLAG: result->symbol_flags = first ? 0 : attribute_table[row].flag; break;
    case ALIGNED: result->alignment = first ? alignment_value(checker, first) : LARGEST_ALIGNMENT; break;
    case VECTOR_SIZE: result->vector_size = small_argument(checker, arguments, 0); break;
    case MODE: result->mode = mode_named(checker, kind, name->at); break;
    case SECTION: result->details.section = symbol_text(checker, first, name->at); break;
    case ALIAS:
        result->flags = attribute_table[row].flag;
        if (first || !result->flags) result->details.alias_of = symbol_text(checker, first, name->at);
        break;
    case CALL_ERROR: result->details.call_error = string_argument(checker, first, name->at); break;
    case CALL_WARNING: result->details.call_warning = string_argument(checker, first, name->at); break;
    case SIZE_ARGUMENTS:
        for (uint32_t i = 0; i < COUNT_OF(result->details.size_arguments); i++)
            result->details.size_arguments[i] = small_argument(checker, arguments, i);
        break;
    case OPTIMIZE: result->options = optimize_arguments(checker, arguments); break;
    case TARGET:
        for_each(each, arguments)
            result->options = follow_change(
                result->options, read_targets(checker, string_argument(checker, *each, name->at)->text, (*each)->at));
        break;
    case MITIGATION: // may be turned off, since it is never on
        if (!lists_word(" skip keep ", string_argument(checker, first, name->at))) refuse_attribute(checker, name);
        break;
    case PRIORITY:
        result->symbol_flags = attribute_table[row].flag;
        *(result->symbol_flags == SYMBOL_CONSTRUCTOR ? &result->details.priority : &result->details.exit_priority) =
            priority_argument(checker, arguments);
        break;
    case VISIBILITY:
        result->flags = ATTRIBUTE_VISIBILITY;
        result->symbol_flags =
            visibility_flags(checker, first && first->kind == EXPR_STRING ? first->bytes->text : "", name->at);
        break;
    case THREAD_MODEL:
        if (first && first->kind == EXPR_STRING && strstr(first->bytes->text, "-exec"))
            result->symbol_flags = SYMBOL_INITIAL_EXEC;
        break;
    case CLEANUP:
        if (first && is_function(first->type))
            result->cleanup = first;
        else if (!first || !has_failed(first))
            error_at(checker, name->at, "the argument of 'cleanup' must be a function");
        break;
    case COPY: copy_attributes(checker, result, first, name); break;
    case FORMAT:
        if (strstr(kind, "printf") || strstr(kind, "scanf"))
            result->format =
                (FormatInfo){(uint8_t)small_argument(checker, arguments, 0),
                             (uint8_t)small_argument(checker, arguments, 1), strstr(kind, "scanf") != NULL, 0};
        break;
    case FORMAT_ARGUMENT: result->format.translated = (uint8_t)small_argument(checker, arguments, 0); break;
    }
    return result;
}

Attributes *make_assembly_name(Checker *checker, const Expr *string) {
    bool is_register = string->kind == EXPR_STRING && string->bytes->text[0] == '%';
    const Name *name = is_register ? string->bytes : symbol_text(checker, string, string->at);
    return scratch_new(checker, Attributes, .at = string->at, .details.assembly_name = name);
}

static void merge_details(LinkDetails *into, const LinkDetails *from) {
    if (from->assembly_name) into->assembly_name = from->assembly_name;
    if (from->section) into->section = from->section;
    if (from->alias_of) into->alias_of = from->alias_of;
    if (from->priority) into->priority = from->priority;
    if (from->exit_priority) into->exit_priority = from->exit_priority;
    if (from->call_error) into->call_error = from->call_error;
    if (from->call_warning) into->call_warning = from->call_warning;
    if (from->size_arguments[0]) memcpy(into->size_arguments, from->size_arguments, sizeof into->size_arguments);
}

Attributes *merge_attributes(Checker *checker, Attributes *a, Attributes *b) {
    if (!a || !b) return a ? a : b;
    Attributes *both = arena_copy(&checker->scratch, a, sizeof *a);
    both->flags |= b->flags;
    both->symbol_flags |= b->symbol_flags;
    both->alignment = MAX(a->alignment, b->alignment);
    if (b->mode.kind) both->mode = b->mode;
    if (b->vector_size) both->vector_size = b->vector_size;
    if (b->format.format || b->format.translated) both->format = b->format;
    if (b->cleanup) both->cleanup = b->cleanup;
    both->options = follow_change(a->options, b->options);
    merge_details(&both->details, &b->details);
    return both;
}

static void apply_details(Checker *checker, Entity *entity, LinkDetails details, Location at) {
    if (entity->is_weak_reference && details.alias_of) SWAP(details.assembly_name, details.alias_of);
    // gcc promises a local variable its register only as an operand of inline assembly.
    if (entity->is_register && details.assembly_name)
        entity->details = arena_copy(&checker->scratch, &details, sizeof details);
    bool is_renamed = details.assembly_name && !entity->is_register;
    bool is_about_calls = details.call_error || details.call_warning || details.size_arguments[0];
    if (!is_renamed && !details.section && !details.alias_of && !details.priority && !details.exit_priority &&
        !(is_about_calls && entity->kind == ENTITY_FUNCTION))
        return;
    if (is_renamed && details.assembly_name->text[0] == '%') {
        error_at(checker, at, "only a local 'register' variable may name a register");
        return;
    }
    if (entity->kind != ENTITY_STATIC && entity->kind != ENTITY_FUNCTION) {
        error_at(checker, at, "%s is not supported on '%s', which is not a function or a static variable",
                 is_renamed ? "an asm label" : "this attribute", name_text(entity->name));
        return;
    }
    if (details.assembly_name && entity->symbol && entity->symbol->name != details.assembly_name)
        error_at(checker, at, "the asm label of '%s' comes after its first use", entity->name->text);
    if (!entity->details) entity->details = arena_new(checker->arena, LinkDetails);
    merge_details(entity->details, &details);
}

void apply_entity_attributes(Checker *checker, Entity *entity, const Attributes *attributes) {
    enum { FOR_ANY_SYMBOL = SYMBOL_WEAK | SYMBOL_USED | SYMBOL_RETAINED | SYMBOL_HIDDEN | SYMBOL_PROTECTED };
    enum { ONLY_FOR_DATA = SYMBOL_COMMON | SYMBOL_INITIAL_EXEC };
    if (!attributes) return;
    bool is_code = entity->kind == ENTITY_FUNCTION;
    entity->symbol_flags |=
        attributes->symbol_flags & (is_code ? ~(uint32_t)ONLY_FOR_DATA : FOR_ANY_SYMBOL | ONLY_FOR_DATA);
    entity->is_used |= has_attribute(attributes, ATTRIBUTE_UNUSED);
    entity->is_deprecated |= has_attribute(attributes, ATTRIBUTE_DEPRECATED);
    entity->is_gnu_inline |= has_attribute(attributes, ATTRIBUTE_GNU_INLINE);
    entity->has_visibility |= has_attribute(attributes, ATTRIBUTE_VISIBILITY);
    entity->is_never_common |= has_attribute(attributes, ATTRIBUTE_NEVER_COMMON);
    entity->is_weak_reference |= has_attribute(attributes, ATTRIBUTE_WEAK_REFERENCE);
    entity->has_wanted_result |= has_attribute(attributes, ATTRIBUTE_WANTED_RESULT);
    entity->is_result_excusable |= has_attribute(attributes, ATTRIBUTE_EXCUSABLE_RESULT);
    if (attributes->format.format || attributes->format.translated) entity->format = attributes->format;
    if (attributes->symbol_flags & SYMBOL_WEAK && entity->linkage != LINKAGE_EXTERNAL)
        error_at(checker, entity->at, "the weak symbol '%s' must have external linkage", name_text(entity->name));
    if (entity->is_weak_reference && entity->linkage != LINKAGE_INTERNAL)
        error_at(checker, entity->at, "the weak reference '%s' must be static, and outside any function",
                 name_text(entity->name));
    if (is_code && entity->is_defined && !entity->is_gnu_inline && attributes->options.on & ~entity->options)
        error_at(checker, attributes->at, "'optimize' comes after the definition of '%s'", entity->name->text);
    if (is_code) change_options(entity, attributes->options);
    apply_details(checker, entity, attributes->details, attributes->at);
}
