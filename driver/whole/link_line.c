// A linker option may make a symbol matter that no file refers to:
//
//     -u f   -e f   --defsym g=f   --wrap f   -rdynamic   -T script
//
// So each option is looked up in a table of those whose effect is known, and any other keeps all symbols visible. A
// script is not parsed: every name in it is taken for a symbol, and one before `=` for a symbol that it replaces.
#include "driver/whole/link_line.h"

#include "driver/compiler.h"
#include "driver/link.h"
#include "support/file.h"

#include <ctype.h>

// ---- Scripts

static bool is_name_letter(int letter) { return isalnum(letter) || (letter && strchr("_.$", letter)); }

// The start files are the only ones that ld's own script names.
static bool names_object_file(const char *word) {
    return (!strcmp(file_extension(word), ".o") || !strcmp(file_extension(word), ".a")) && strncmp(word, "crt", 3) != 0;
}

// ld's own script has `*crtbegin?.o`, so `?` counts as a letter.
void read_script(LinkLine *line, Bytes script) {
    const char *text = arena_string(line->arena, script.size ? (const char *)script.start : "", script.size);
    bool places_sections = strstr(text, "SECTIONS");
    while (*text) {
        size_t length = 0;
        while (is_name_letter((unsigned char)text[length]) || text[length] == '?') length++;
        const Name *name = intern(text, length);
        text += length + !length;
        if (!length) continue;
        add_name(line->arena, &line->outside.named, name);
        if (text[strspn(text, " \t\r\n\"+-*/&|<>")] == '=') add_name(line->arena, &line->assigned, name);
        line->keeps_objects |= places_sections && names_object_file(name->text);
        line->keeps_units |= !strcmp(name->text, "INCLUDE");
    }
}

// ---- Options

typedef enum {
    IS_HARMLESS,
    NAMES_SYMBOLS,
    EXPORTS,
    WRAPS,
    NAMES_SCRIPT,
    NAMES_FOLDER,
    NAMES_LIBRARY,
    NAMES_KEYWORD,
    GOES_BY_FILES,
    GOES_BY_ORDER,
    IS_UNKNOWN,
} Effect;

typedef struct {
    const char *pattern; // without the dashes
    bool takes_argument;
    Effect effect;
} LinkerOption;

// clang-format off
static const LinkerOption linker_options[] = {
    {"?(no-)@(gc-sections|as-needed|whole-archive|relax|fatal-warnings|warn-execstack|eh-frame-hdr)", false, IS_HARMLESS},
    {"@(start-group|end-group|[()]|push-state|pop-state|Bstatic|Bdynamic|static|dn|dy|Bsymbolic?(-functions))", false, IS_HARMLESS},
    {"@([sSxX]|O[0-9]|strip-all|strip-debug|build-id|no-undefined|warn-common|sort-common|print-gc-sections)", false, IS_HARMLESS},
    {"@(@(en|dis)able-new-dtags|no-export-dynamic|?(no-)allow-shlib-undefined)", false, IS_HARMLESS},
    {"@(rpath?(-link)|soname|h|O|Map|hash-style|dynamic-linker|compress-debug-sections|T@(text|data|bss|text-segment))", true, IS_HARMLESS},
    {"@(u|undefined|e|entry|init|fini|require-defined|def?(s|sy|sym))", true, NAMES_SYMBOLS},
    {"@(E|export-dynamic)", false, EXPORTS},
    {"@(version-script|dynamic-list|export-dynamic-symbol?(-list))", true, EXPORTS},
    {"wr?(a|ap)", true, WRAPS},
    {"@(T|dT|script|default-script)", true, NAMES_SCRIPT},
    {"@(L|library-path)", true, NAMES_FOLDER},
    {"@(l|library)", true, NAMES_LIBRARY},
    {"z", true, NAMES_KEYWORD},
    {"exclude-libs", true, GOES_BY_FILES},
    {"allow-multiple-definition", false, GOES_BY_ORDER},
};
// clang-format on

typedef struct {
    Effect effect;
    const char *argument;
    uint32_t word_count;
} Use;

static const LinkerOption *find_option(const char *name) {
    for (size_t i = 0; i < COUNT_OF(linker_options); i++)
        if (matches_any((Words){&linker_options[i].pattern, 1}, name)) return &linker_options[i];
    return NULL;
}

// ld takes one dash or two, and an argument after `=`, as the next word, or joined to a single letter. Long options
// begin with `e` and `u` too, so those two count as unknown when they are joined.
static Use read_option(Arena *arena, const char *word, const char *next) {
    const char *name = word + strspn(word, "-"), *rest = name + strcspn(name, "=");
    const LinkerOption *option = find_option(arena_string(arena, name, (size_t)(rest - name)));
    if (option && option->takes_argument)
        return *rest ? (Use){option->effect, rest + 1, 1} : (Use){option->effect, next ? next : "", next ? 2 : 1};
    if (option) return (Use){option->effect, "", 1};
    if (word[1] && strchr("lLzT", word[1]))
        return (Use){find_option(arena_string(arena, name, 1))->effect, name + 1, 1};
    return (Use){IS_UNKNOWN, "", 1};
}

static void read_script_file(LinkLine *line, const char *path) {
    Bytes script = map_file(path);
    read_script(line, script);
    line->keeps_units |= !script.size;
    unmap_file(script);
}

static void note_wrapping(LinkLine *line, const char *name) {
    add_name(line->arena, &line->outside.wrapped, intern_string(name));
    add_name(line->arena, &line->outside.named, intern_string(name));
    add_name(line->arena, &line->outside.named, intern_string(arena_format(line->arena, "__wrap_%s", name)));
}

static void obey(LinkLine *line, Use use) {
    switch (use.effect) {
    case NAMES_SYMBOLS: read_script(line, (Bytes){(const uint8_t *)use.argument, strlen(use.argument)}); break;
    case EXPORTS: line->outside.sight = MAX(line->outside.sight, SEES_EXPORTED); break;
    case WRAPS: note_wrapping(line, use.argument); break;
    case NAMES_SCRIPT: read_script_file(line, use.argument); break;
    case NAMES_KEYWORD: line->keeps_units |= !strcmp(use.argument, "muldefs"); break;
    case GOES_BY_FILES: line->keeps_objects = true; break;
    case GOES_BY_ORDER: line->keeps_units = true; break;
    default: break;
    }
    if (use.effect == NAMES_SCRIPT || use.effect == IS_UNKNOWN) line->outside.sight = SEES_ALL;
    line->needs_linker |= use.effect == NAMES_SCRIPT || use.effect == NAMES_FOLDER || use.effect == IS_UNKNOWN;
}

// ---- The line

// The back end and the passes call these where the source does not, and the entry points are ld's defaults.
static const char *const implied_names[] = {
    "memcpy", "memmove", "memset",  "memcmp",           "strlen",         "puts",   "putchar", "fputs",
    "fputc",  "sincos",  "sincosf", "__stack_chk_fail", "__tls_get_addr", "_start", "_init",   "_fini"};

// Every -L counts for every -l, wherever the two stand.
static void find_libraries(LinkLine *line, const CompileOptions *options, NamedFile *libraries, uint32_t count,
                           StringVec folders) {
    for (NamedFile *library = libraries; library != libraries + count; library++) {
        const char *name = library->path;
        library->path =
            find_library(options, folders, *name == ':' ? name + 1 : arena_format(line->arena, "lib%s.a", name));
        if (is_part_of_libc(name) && is_in_libc_folder(library->path)) continue;
        line->needs_linker = true;
        if (strchr(library->path, '/')) vec_push(line->arena, &line->files, *library);
    }
}

// A trial link would use up what such a file holds.
static bool may_be_pipe(const char *word) { return strstr(word, "/dev/std") || strstr(word, "/fd/"); }

LinkLine read_link_line(const CompileOptions *options) {
    LinkLine line = {.arena = options->arena};
    line.outside.sight = options->link == LINK_RELOCATABLE ? SEES_ALL
                         : options->link == LINK_SHARED    ? SEES_EXPORTED
                                                           : SEES_NAMED;
    for (size_t i = 0; i < COUNT_OF(implied_names); i++) {
        add_name(line.arena, &line.implied, intern_string(implied_names[i]));
        add_name(line.arena, &line.outside.named, intern_string(implied_names[i]));
    }
    Vec(NamedFile) libraries = {0};
    StringVec folders = {0};
    Use use = {IS_HARMLESS, "", 1};
    for (uint32_t i = 0; i < options->inputs.count; i += use.word_count) {
        Input input = options->inputs.items[i];
        bool is_option = input.language == LANGUAGE_LINKER_OPTION, follows_unknown = use.effect == IS_UNKNOWN;
        const char *next = i + 1 < options->inputs.count ? options->inputs.items[i + 1].text : NULL;
        use = is_option && *input.text == '-' ? read_option(line.arena, input.text, next) : (Use){IS_HARMLESS, "", 1};
        obey(&line, use);
        line.keeps_units |= is_option && (*input.text == '@' || may_be_pipe(input.text) || may_be_pipe(use.argument));
        if (use.effect == NAMES_FOLDER) vec_push(line.arena, &folders, use.argument);
        if (use.effect == NAMES_LIBRARY)
            vec_push(line.arena, &libraries, (NamedFile){use.argument, i, use.word_count, false});
        if (is_option ? *input.text != '-' : !source_language(input))
            vec_push(line.arena, &line.files, (NamedFile){input.text, i, 1, is_option && follows_unknown});
    }
    find_libraries(&line, options, libraries.items, libraries.count, folders);
    return line;
}
