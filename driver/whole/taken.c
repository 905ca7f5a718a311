// To know who else uses a symbol is to know which files take part in the link. With archives, search paths and scripts
// that is ld's business, so it is asked. A trial link with `--trace` lists them, in ld's own order:
//
//     main.o
//     (./libutil.a)list.o
//     /lib/x86_64-linux-gnu/libc.so.6
//
// A source has no object yet, and one with its symbols alone stands in. The commonest line names only sources, objects
// and libc. There the answer is plain, and the trial, which takes as long as compiling 5,000 lines, is spared.
#include "driver/whole/taken.h"

#include "backend/emit/emit.h"
#include "driver/link.h"
#include "driver/whole/stored_unit.h"
#include "passes/passes.h"
#include "support/file.h"

#include <sys/stat.h>

// ---- Opening files

// One file may go by many paths. The place of a missing one is never filled.
static LinkFile **place_of(LinkFiles *files, const char *path) {
    struct stat status = {0};
    uint64_t identity = stat(path, &status) == 0 ? hash_mix(hash_mix(1, status.st_dev), status.st_ino) >> 1 : 0;
    return (LinkFile **)map_place(files->line.arena, &files->file_by_identity, identity);
}

static LinkFile *new_file(LinkFiles *files) {
    vec_push(files->line.arena, &files->files, arena_new(files->line.arena, LinkFile));
    return vec_last(files->files);
}

static Piece *add_piece(LinkFiles *files, LinkFile *file, const char *name, Bytes bytes) {
    Piece piece = {.file = file, .name = name, .bytes = bytes};
    vec_push(files->line.arena, &file->pieces, arena_copy(files->line.arena, &piece, sizeof piece));
    return vec_last(file->pieces);
}

static Bytes map_until_closed(LinkFiles *files, const char *path) {
    vec_push(files->line.arena, &files->mappings, map_file(path));
    return vec_last(files->mappings);
}

// ld lists a member of a thin archive like any other file, so such a member is one too, which shares the piece.
static void open_thin_member(LinkFiles *files, Piece *piece, const char *archive, const char *name) {
    Arena *arena = files->line.arena;
    const char *path =
        *name == '/' ? name : arena_format(arena, "%.*s%s", (int)(file_name(archive) - archive), archive, name);
    piece->bytes = map_until_closed(files, path);
    LinkFile **place = place_of(files, path);
    if (!piece->bytes.size) return;
    if (*place) {
        piece->file->is_fixed = vec_last((*place)->pieces)->file->is_fixed = true;
        return;
    }
    *place = new_file(files);
    vec_push(arena, &(*place)->pieces, piece);
}

// ld's list does not tell members of one name apart.
static void open_members(LinkFiles *files, LinkFile *file, const char *path, Bytes bytes) {
    Arena *arena = files->line.arena;
    Archive archive = read_archive(bytes, arena);
    file->index = archive.index;
    for_each(member, archive.members) {
        Piece *piece = add_piece(files, file, arena_format(arena, "%s(%s)", path, member->name), member->bytes);
        uint64_t *place = map_place(arena, &file->piece_by_name, intern_string(member->name)->id);
        piece->namesake = (Piece *)(uintptr_t)*place;
        file->is_fixed |= piece->namesake != NULL;
        *place = (uintptr_t)piece;
        if (archive.is_thin) open_thin_member(files, piece, path, member->name);
    }
}

// Null if it cannot be read.
static LinkFile *open_file(LinkFiles *files, const char *path) {
    if (*place_of(files, path)) return *place_of(files, path);
    Bytes bytes = map_until_closed(files, path);
    if (!bytes.size) return NULL;
    LinkFile *file = new_file(files);
    file->is_archive = is_archive(bytes);
    if (file->is_archive)
        open_members(files, file, path, bytes);
    else
        add_piece(files, file, path, bytes);
    if (file->pieces.count) *place_of(files, path) = file;
    return file;
}

static void open_named_file(LinkFiles *files, NamedFile named) {
    LinkFile *file = open_file(files, named.path);
    Bytes first = file && !file->is_archive ? file->pieces.items[0]->bytes : (Bytes){0};
    files->line.needs_linker |= !is_elf(first) || is_shared_library(first);
    files->line.keeps_units |= !file;
    if (!file) return;
    bool is_repeated = !file->is_archive && (file->mentions.count || file->pieces.items[0]->file != file);
    if (named.is_doubtful || is_repeated) (file->is_archive ? file : file->pieces.items[0]->file)->is_fixed = true;
    vec_push(files->line.arena, &file->mentions, named);
}

LinkFiles open_link_files(const CompileOptions *options) {
    LinkFiles files = {options, .line = read_link_line(options)};
    for_each(named, files.line.files) open_named_file(&files, *named);
    return files;
}

void close_link_files(LinkFiles *files) {
    for_each(mapping, files->mappings) unmap_file(*mapping);
}

bool holds_any_unit(const LinkFiles *files) {
    for_each_pointer(file, files->files)
        for_each(piece, file->pieces)
            if (holds_unit((*piece)->bytes)) return true;
    return false;
}

void add_object(LinkFiles *files, const char *path, uint32_t word) {
    open_named_file(files, (NamedFile){path, word, 1, false});
}

void add_source(LinkFiles *files, Module *module, uint32_t word) {
    LinkFile *file = new_file(files);
    vec_push(files->line.arena, &file->mentions, (NamedFile){module->name, word, 1, false});
    Piece *piece = add_piece(files, file, module->name, (Bytes){0});
    piece->module = module;
    piece->options = files->options;
}

// ---- Objects that stand in for modules

SymbolVec globals_of(const Module *module, Arena *arena) {
    const uint32_t *references = count_references(module, arena);
    SymbolVec globals = {0};
    for_each_pointer(symbol, module->symbols)
        if (!symbol_has(symbol, SYMBOL_LOCAL) && (is_defined(symbol) || references[symbol->id]))
            vec_push(arena, &globals, symbol);
    return globals;
}

const char *write_symbols(const Module *module, bool with_definitions) {
    const BackendOptions options = {.optimize = false};
    Object object = {.module = module, .options = &options};
    SymbolVec globals = globals_of(module, &object.arena);
    for_each_pointer(symbol, globals) {
        if (is_defined(symbol) && !with_definitions) continue;
        Symbol bare = {symbol->name, .kind = symbol->kind,
                       .flags = symbol->flags & (SYMBOL_WEAK | SYMBOL_THREAD | SYMBOL_COMMON)};
        bare.data = symbol->data;
        Section *section = !is_defined(symbol) || symbol_has(symbol, SYMBOL_COMMON) ? NULL
                           : symbol_has(symbol, SYMBOL_THREAD) ? loaded_section(&object, ".tbss", SHF_WRITE | SHF_TLS)
                                                               : loaded_section(&object, ".bss", SHF_WRITE);
        place_symbol(&object, arena_copy(&object.arena, &bare, sizeof bare), section, 0,
                     symbol->data ? symbol->size : 0);
    }
    const char *path = temporary_file(".o");
    Output output = output_open(path);
    write_elf(&object, output.stream);
    output_commit(&output);
    arena_release(&object.arena);
    return path;
}

// ---- Taking

// A file that is neither ELF nor an archive is a script.
static void take(LinkFiles *files, Piece *piece) {
    if (piece->is_taken) return;
    piece->is_taken = true;
    if (!piece->module && !is_elf(piece->bytes)) read_script(&files->line, piece->bytes);
    vec_push(files->line.arena, &files->taken, piece);
}

static bool take_member(LinkFiles *files, const char *path, size_t path_length, const char *name, size_t name_length) {
    LinkFile *archive = open_file(files, arena_string(files->line.arena, path, path_length));
    Piece *piece = archive ? (Piece *)(uintptr_t)map_get(&archive->piece_by_name, intern(name, name_length)->id) : NULL;
    for (Piece *each = piece; each; each = each->namesake) take(files, each);
    return piece;
}

// A member is `(ARCHIVE)NAME` to GNU ld, and `ARCHIVE(NAME)` to the others. A path may hold parentheses too.
static bool take_listed(LinkFiles *files, const char *text) {
    LinkFile *file = open_file(files, text);
    if (file && !file->is_archive) take(files, file->pieces.items[0]);
    if (file) return true;
    const char *end = text + strlen(text);
    for (const char *mark = text + 1; mark < end; mark++) {
        size_t before = (size_t)(mark - text), after = (size_t)(end - mark) - 1;
        if (*text == '(' && *mark == ')' && take_member(files, text + 1, before - 1, mark + 1, after)) return true;
        if (*mark == '(' && end[-1] == ')' && take_member(files, text, before, mark + 1, after - 1)) return true;
    }
    return false;
}

static bool is_source(const LinkFile *file) { return file->pieces.count && file->pieces.items[0]->module; }

// Says whether the trial has linked, and every line of its list has been understood.
static bool take_traced(LinkFiles *files, StringVec words) {
    Arena *arena = files->line.arena;
    words.items = arena_copy(arena, words.items, words.count * sizeof *words.items);
    for_each_pointer(file, files->files) {
        if (!is_source(file)) continue;
        const char *path = words.items[word_of(file->pieces.items[0])] =
            write_symbols(file->pieces.items[0]->module, true);
        *place_of(files, path) = file;
    }
    char *list = trace_link(files->options, words);
    bool is_understood = list;
    for (const char *text; is_understood && (text = strsep(&list, "\n"));)
        is_understood = !*text || take_listed(files, text);
    for_each_pointer(file, files->files) {
        if (!is_source(file)) continue;
        const char *path = words.items[word_of(file->pieces.items[0])];
        is_understood &= file->pieces.items[0]->is_taken;
        *place_of(files, path) = NULL;
        remove_temporary(path);
    }
    return is_understood;
}

static int compare_words(const void *a, const void *b) {
    return THREE_WAY(word_of(*(Piece *const *)a), word_of(*(Piece *const *)b));
}

static void take_named(LinkFiles *files, bool only_sources) {
    for_each_pointer(file, files->files)
        if (file->mentions.count && (is_source(file) || !only_sources))
            vec_push(files->line.arena, &files->taken, file->pieces.items[0]);
    vec_sort(files->taken, compare_words);
    for_each(piece, files->taken) (*piece)->is_taken = true;
}

void find_taken(LinkFiles *files, StringVec words) {
    LinkLine *line = &files->line;
    StringVec standard = standard_files(files->options);
    bool is_plain = standard.count && !line->needs_linker;
    for_each(path, standard) is_plain = is_plain && open_file(files, *path);
    if (is_plain) {
        take_named(files, false);
        for_each(path, standard) take_listed(files, *path);
    } else if (line->keeps_units || !take_traced(files, words)) {
        files->taken.count = 0;
        take_named(files, true);
        line->keeps_units = true;
    }
    line->keeps_objects |= line->keeps_units;
    if (line->keeps_units) line->outside.sight = SEES_ALL;
}
