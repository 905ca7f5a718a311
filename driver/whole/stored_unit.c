// An object made with -c -flto is an ordinary one, with a section that ld leaves out:
//
//     minicc-unit VERSION | fingerprint of the object | checksum | options, IR text, shapes, descriptions
//
// The unit may stand in for the code only while the two agree. `ld -r` and objcopy change the code or its symbols and
// keep the section, and the fingerprint shows that. What the IR's text does not hold follows it in binary. One set of
// functions both writes and reads that part, so the two cannot drift apart.
#include "driver/whole/stored_unit.h"

#include "driver/command.h"
#include "ir/description.h"
#include "ir/text.h"
#include "passes/branches/profile.h"
#include "support/fatal.h"
#include "support/file.h"

#include <stdlib.h>

static const char SECTION[] = ".minicc.unit", MAGIC[] = "minicc-unit " MINICC_VERSION "\n";

typedef struct {
    char magic[sizeof MAGIC];
    uint8_t fingerprint[sizeof(uint64_t)], checksum[sizeof(uint64_t)];
} Header;

// ---- Numbers and texts

// Each `code_` function writes its argument and returns it, or else returns what it reads.
typedef struct {
    Arena *arena;
    bool is_reading, has_failed;
    ByteVec written;
    Bytes unread;
} Coder;

// Seven bits to a byte, the lowest first. A number that is read is at most `most`.
static uint64_t code_number(Coder *coder, uint64_t number, uint64_t most) {
    enum { MORE = 0x80 };
    if (!coder->is_reading) {
        uint64_t rest = number;
        for (; rest >= MORE; rest >>= 7) vec_push(coder->arena, &coder->written, (uint8_t)(rest | MORE));
        vec_push(coder->arena, &coder->written, (uint8_t)rest);
        return number;
    }
    number = 0;
    for (unsigned shift = 0; coder->unread.size && shift < 64; shift += 7) {
        uint8_t byte = *coder->unread.start++;
        coder->unread.size--;
        number |= (uint64_t)(byte & ~MORE) << shift;
        if (!(byte & MORE) && number <= most) return number;
    }
    coder->has_failed = true;
    return 0;
}

#define CODE(coder, place) ((place) = (__typeof__(place))code_number(coder, (uint64_t)(place), UINT64_MAX))

// Of things that each take a byte or more.
static uint32_t code_count(Coder *coder, uint32_t count) {
    return (uint32_t)code_number(coder, count, coder->unread.size);
}

// It may be null.
static const char *code_text(Coder *coder, const char *text) {
    uint32_t size = code_count(coder, text ? (uint32_t)strlen(text) + 1 : 0);
    if (!coder->is_reading) {
        bytes_append(coder->arena, &coder->written, text, size);
        return text;
    }
    if (!size || size > coder->unread.size) return NULL;
    text = arena_string(coder->arena, (const char *)coder->unread.start, size - 1);
    coder->unread = (Bytes){coder->unread.start + size, coder->unread.size - size};
    return text;
}

static StringVec code_words(Coder *coder, StringVec words) {
    StringVec coded = {0};
    for (uint32_t i = 0, count = code_count(coder, words.count); i < count; i++) {
        const char *word = code_text(coder, i < words.count ? words.items[i] : NULL);
        if (word) vec_push(coder->arena, &coded, word);
    }
    return coded;
}

// ---- What the IR's text does not hold

static void code_shapes(Coder *coder, Module *module) {
    CODE(coder, module->obeys_type_rules);
    for (uint32_t i = 0, count = code_count(coder, module->member_shapes.count); i < count; i++) {
        if (coder->is_reading) vec_push(&module->arena, &module->member_shapes, (MemberShape){0});
        CODE(coder, module->member_shapes.items[i].layout);
        CODE(coder, module->member_shapes.items[i].naming);
    }
}

static Position code_position(Coder *coder, const Module *module, Position position) {
    CODE(coder, position.line);
    CODE(coder, position.column);
    position.file = (uint16_t)code_number(coder, position.file, module->files.count - 1);
    return position;
}

// One of the first `count` descriptions, or null.
static Description *code_reference(Coder *coder, const Module *module, const Description *target, uint32_t count) {
    uint64_t number = code_number(coder, target ? target->id + 1 : 0, count);
    return number ? module->descriptions.items[number - 1] : NULL;
}

static void code_scopes(Coder *coder, Module *module, Description *function) {
    Vec(MapEntry) scopes = {0};
    for_each_entry(entry, function->scope_at)
        vec_push(coder->arena, &scopes, (MapEntry){entry_key(entry), entry->value});
    for (uint32_t i = 0, count = code_count(coder, scopes.count); i < count; i++) {
        MapEntry scope = i < scopes.count ? scopes.items[i] : (MapEntry){0};
        uint64_t key = position_key(code_position(coder, module, position_of_key(scope.key)));
        uint64_t id = code_number(coder, scope.value, module->descriptions.count - 1);
        if (coder->is_reading) map_put(&module->arena, &function->scope_at, key, id);
    }
}

static void code_description(Coder *coder, Module *module, Description *it) {
    CODE(coder, it->kind);
    CODE(coder, it->size);
    CODE(coder, it->number);
    CODE(coder, it->width);
    CODE(coder, it->is_incomplete);
    CODE(coder, it->has_prototype);
    it->name = code_text(coder, it->name);
    it->position = code_position(coder, module, it->position);
    it->type = code_reference(coder, module, it->type, module->descriptions.count);
    uint64_t number = code_number(coder, it->symbol ? it->symbol->id + 1 : 0, module->symbols.count);
    Symbol *symbol = number ? module->symbols.items[number - 1] : NULL;
    it->symbol = symbol;
    if (symbol && it->kind == DESCRIBES_FUNCTION) symbol->description = it;
    code_scopes(coder, module, it);
}

// The tree comes first, since a description may refer to a later one.
static void code_descriptions(Coder *coder, Module *module) {
    for (uint32_t id = 0, count = code_count(coder, module->descriptions.count); id < count; id++) {
        Description *parent = coder->is_reading ? NULL : module->descriptions.items[id]->parent;
        parent = code_reference(coder, module, parent, id);
        if (coder->is_reading) add_description(module, parent, DESCRIBES_UNIT, NULL);
    }
    for_each(description, module->descriptions) code_description(coder, module, *description);
}

// ---- Packing

// Paths are stored as -fdebug-prefix-map has them, so that the object does not depend on where it was built.
static void code_module_text(Coder *coder, const Module *module, StringVec prefix_maps) {
    Module mapped = *module;
    mapped.name = map_prefix(coder->arena, prefix_maps, module->name);
    mapped.files.items = arena_array(coder->arena, const Name *, module->files.count);
    for (uint32_t i = 0; i < module->files.count; i++)
        mapped.files.items[i] = intern_string(map_prefix(coder->arena, prefix_maps, module->files.items[i]->text));
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    print_module(&mapped, stream);
    fclose(stream);
    code_text(coder, text);
    free(text);
}

// The link may run in another folder, so a profile goes by its full path.
static StringVec stored_words(const CompileOptions *options, Arena *arena) {
    StringVec words = options->code_words;
    words.capacity = words.count;
    const char *path = has_profile(options) ? resolve_profile_path(arena, options->profile_path) : NULL;
    if (options->generates_profile) vec_push(arena, &words, arena_format(arena, "-fprofile-generate=%s", path));
    if (options->uses_profile) vec_push(arena, &words, arena_format(arena, "-fprofile-use=%s", path));
    return words;
}

Bytes pack_unit(Module *module, const CompileOptions *options, Arena *arena) {
    Coder coder = {.arena = arena};
    code_words(&coder, stored_words(options, arena));
    code_text(&coder, options->debug ? current_folder(arena, options->debug_prefix_maps) : NULL);
    code_module_text(&coder, module, options->debug_prefix_maps);
    CODE(&coder, module->is_prepared);
    code_shapes(&coder, module);
    code_descriptions(&coder, module);
    return (Bytes){coder.written.items, coder.written.count};
}

static Header header_for(Bytes object, Bytes packed) {
    Header header;
    uint64_t of_object = fingerprint(object), of_unit = hash_bytes(packed.start, packed.size);
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    memcpy(header.fingerprint, &of_object, sizeof of_object);
    memcpy(header.checksum, &of_unit, sizeof of_unit);
    return header;
}

void write_object_with_unit(Bytes object, Bytes packed, FILE *out) {
    Arena scratch = {0};
    ByteVec contents = {0};
    Header header = header_for(object, packed);
    bytes_append(&scratch, &contents, &header, sizeof header);
    bytes_append(&scratch, &contents, packed.start, packed.size);
    write_with_section(object, SECTION, (Bytes){contents.items, contents.count}, out);
    arena_release(&scratch);
}

// ---- Unpacking

bool holds_unit(Bytes object) { return find_section(object, SECTION).size; }

// Code of this unit may be inlined into one that was compiled elsewhere, where its relative paths would lead astray.
static void anchor_files(Module *module, const char *folder) {
    unit_description(module)->folder = intern_string(folder)->text;
    for_each(file, module->files)
        if (*folder == '/' && *(*file)->text != '/')
            *file = intern_string(arena_format(&module->arena, "%s/%s", folder, (*file)->text));
}

static Module *read_unit(Bytes packed, const char *path, const CompileOptions *link, CompileOptions **options) {
    Arena scratch = {0};
    Coder coder = {.arena = link->arena, .is_reading = true, .unread = packed};
    *options = options_from_words(link->arena, code_words(&coder, (StringVec){0}));
    coder.arena = &scratch;
    const char *folder = code_text(&coder, NULL), *text = code_text(&coder, NULL);
    Module *module = text && *options ? parse_module(path, text, strlen(text)) : NULL;
    if (module) {
        coder.arena = &module->arena;
        CODE(&coder, module->is_prepared);
        code_shapes(&coder, module);
        code_descriptions(&coder, module);
        if (folder && module->descriptions.count) anchor_files(module, folder);
    }
    arena_release(&scratch);
    if (!module || !coder.has_failed) return module;
    module_free(module);
    return NULL;
}

Module *unpack_unit(Bytes object, const char *path, const CompileOptions *link, CompileOptions **options) {
    Bytes section = find_section(object, SECTION);
    if (!section.size) return NULL;
    Module *module = NULL;
    const char *fault = "is from another version of minicc";
    if (section.size > sizeof(Header) && memcmp(section.start, MAGIC, sizeof MAGIC) == 0) {
        const Header *stored = (const Header *)section.start;
        Bytes packed = {section.start + sizeof(Header), section.size - sizeof(Header)};
        Header header = header_for(object, packed);
        if (memcmp(header.fingerprint, stored->fingerprint, sizeof header.fingerprint) != 0) return NULL;
        if (memcmp(header.checksum, stored->checksum, sizeof header.checksum) == 0)
            module = read_unit(packed, path, link, options);
        fault = "is damaged";
    }
    if (!module) warning("%s: its unit for -flto %s, so its code is linked as it is", path, fault);
    return module;
}
