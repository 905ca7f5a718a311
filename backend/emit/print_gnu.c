// An object with the user's assembly in it, as source for the GNU assembler.
//
// Our own code and data are encoded as always, and go in as bytes with their relocations. But nobody knows yet how long
// the user's part is, so the object is "elastic": whatever depends on a distance in the code is spliced in as text,
// with a label, a "mark", for each place that it names.
//
//     f:  .byte 0x85,0xff          # test edi, edi
//         je .Lat.f.5              a jump
//         cpuid                    the user's
//     .Lat.f.5:
//         .byte 0xc3               # ret
#include "backend/emit/emit.h"

#include "support/file.h"

#include <ctype.h>
#include <inttypes.h>

// ---- Splices and marks

void add_splice(Section *section, uint64_t offset, uint64_t length, const char *text) {
    vec_push(section->arena, &section->splices, (Splice){offset, (uint32_t)length, text});
}

static const Symbol *mark_at(Object *object, const Symbol *start, uint32_t offset) {
    const Placement *origin = placement_of(object, start);
    Symbol *mark =
        private_symbol(object, SYMBOL_LABEL, "at", arena_format(&object->arena, "%s.%u", start->name->text, offset));
    return place_symbol(object, mark, origin->section, origin->offset + offset, 0)->symbol;
}

const char *mark_name(Object *object, const Symbol *start, uint32_t offset) {
    return gnu_name(object, mark_at(object, start, offset));
}

void append_code_address(Object *object, Section *section, uint32_t type, const Symbol *start, uint32_t offset,
                         int64_t addend) {
    append_relocation(section, type, object->is_elastic ? mark_at(object, start, offset) : start,
                      object->is_elastic ? addend : addend + offset, type == R_X86_64_64 ? 8 : 4);
}

void append_code_distance(Object *object, Section *section, const Symbol *start, uint32_t from, uint32_t to) {
    if (object->is_elastic) {
        const char *first = mark_name(object, start, from);
        add_splice(section, section->bytes.count, 4,
                   arena_format(&object->arena, "    .long %s - %s", mark_name(object, start, to), first));
    }
    append_integer(section, to - from, 4);
}

// ---- Text

// Returns the end of what it writes, which is at most four characters.
static char *escape(char *out, uint8_t byte) {
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') return *out = (char)byte, out + 1;
    return mempcpy(out, (char[]){'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8), (char)('0' + byte % 8)}, 4);
}

static const char *quoted(Object *object, const char *text) {
    char *start = arena_alloc(&object->arena, 4 * strlen(text) + sizeof "\"\""), *end = start;
    for (*end++ = '"'; *text; text++) end = escape(end, (uint8_t)*text);
    *end = '"';
    return start;
}

const char *gnu_name(Object *object, const Symbol *symbol) {
    const char *name = symbol->name->text, *end = name;
    while (isalnum((unsigned char)*end) || *end < 0 || *end == '_' || *end == '.' || (*end == '$' && end > name)) end++;
    return *end || isdigit((unsigned char)*name) ? quoted(object, name) : name;
}

const char *with_origin(Object *object, const char *text, Position position) {
    return arena_format(&object->arena, "# %u %s 1\n    %s\n# 0 \"\" 2", MAX(position.line, 1),
                        quoted(object, object->module->files.items[position.file]->text), text);
}

static void print_bytes(FILE *out, const Section *section, uint64_t from, uint64_t to) {
    enum { FEWEST_AS_TEXT = 16, LINE = 256 };
    for (uint64_t count; from < to; from += count) {
        const uint8_t *bytes = section->type == SHT_NOBITS ? NULL : section->bytes.items + from;
        for (count = bytes ? 0 : to - from; count < to - from && !bytes[count];) count++;
        if (!bytes || count >= LINE) {
            fprintf(out, "\n    .zero %" PRIu64, count);
        } else if ((count = MIN(to - from, LINE)) < FEWEST_AS_TEXT) {
            for (uint64_t i = 0; i < count; i++) fprintf(out, "%s0x%02x", i ? "," : "\n    .byte ", bytes[i]);
        } else {
            char line[4 * LINE], *end = line;
            for (uint64_t i = 0; i < count; i++) end = escape(end, bytes[i]);
            fprintf(out, "\n    .ascii \"%.*s\"", (int)(end - line), line);
        }
    }
}

// ---- The file

static void declare(Object *object, FILE *out, const Placement *placement) {
    const Symbol *symbol = placement->symbol;
    const char *name = gnu_name(object, symbol);
    if (symbol->kind == SYMBOL_LABEL) return;
    if (symbol->data && symbol_has(symbol, SYMBOL_COMMON))
        fprintf(out, ".comm %s, %" PRIu64 ", %u\n", name, placement->size, MAX(symbol->align, 1));
    else if (symbol_has(symbol, SYMBOL_WEAK) || (placement->section && !is_local(placement)))
        fprintf(out, ".%s %s\n", symbol_has(symbol, SYMBOL_WEAK) ? "weak" : "globl", name);
    if (symbol_has(symbol, SYMBOL_HIDDEN | SYMBOL_PROTECTED))
        fprintf(out, ".%s %s\n", symbol_has(symbol, SYMBOL_HIDDEN) ? "hidden" : "protected", name);
    if (placement->section || symbol_has(symbol, SYMBOL_THREAD))
        fprintf(out, ".type %s, @%s\n", name,
                symbol_has(symbol, SYMBOL_THREAD) ? "tls_object"
                : symbol->kind == SYMBOL_DATA     ? "object"
                                                  : "function");
    if (!placement->section || !placement->size) return;
    if (symbol->kind == SYMBOL_DATA)
        fprintf(out, ".size %s, %" PRIu64 "\n", name, placement->size);
    else
        fprintf(out, ".size %s, %s - %s\n", name, mark_name(object, symbol, (uint32_t)placement->size), name);
}

static void open_section(Object *object, FILE *out, const Section *section) {
    static const char *const types[] = {
        [SHT_PROGBITS] = "progbits",     [SHT_NOBITS] = "nobits",         [SHT_NOTE] = "note",
        [SHT_INIT_ARRAY] = "init_array", [SHT_FINI_ARRAY] = "fini_array", [SHT_PREINIT_ARRAY] = "preinit_array"};
    static const struct {
        uint32_t flag;
        char letter;
    } letters[] = {{SHF_ALLOC, 'a'}, {SHF_WRITE, 'w'},      {SHF_EXECINSTR, 'x'},
                   {SHF_TLS, 'T'},   {SHF_GNU_RETAIN, 'R'}, {SHF_LARGE, 'l'}};
    fprintf(out, "\n\n.section %s, \"", quoted(object, section->name->text));
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (section->flags & letters[i].flag) fputc(letters[i].letter, out);
    fprintf(out, "\", @%s\n.balign %u", types[section->type], section->align);
}

static void print_relocation(Object *object, FILE *out, const Relocation *relocation) {
#define X(name) [R_X86_64_##name] = #name
    static const char *const types[] = {X(64),        X(32),       X(PC32),  X(PLT32),   X(GOTPCREL),
                                        X(GOTPCRELX), X(GOTTPOFF), X(TLSGD), X(DTPOFF64)};
#undef X
    fprintf(out, "\n    .reloc ., R_X86_64_%s, %s%+" PRId64, types[relocation->type],
            gnu_name(object, relocation->target), relocation->addend);
}

// `labels` are sorted, and those of this section come first. Returns the rest.
static Placement **print_section(Object *object, FILE *out, const Section *section, Placement **labels) {
    uint32_t splice = 0, relocation = 0;
    open_section(object, out, section);
    for (uint64_t at = 0, end = section_size(section);;) {
        uint64_t to_splice = splice < section->splices.count ? section->splices.items[splice].offset : UINT64_MAX;
        uint64_t to_label = *labels && (*labels)->section == section ? (*labels)->offset : UINT64_MAX;
        uint64_t to_relocation =
            relocation < section->relocations.count ? section->relocations.items[relocation].offset : UINT64_MAX;
        uint64_t next = MIN(MIN(to_splice, to_label), MIN(to_relocation, end));
        print_bytes(out, section, at, next);
        at = next;
        if (to_label == at && (to_splice > at || section->splices.items[splice].length)) {
            fprintf(out, "\n%s:", gnu_name(object, (*labels++)->symbol));
        } else if (to_splice == at) {
            const char *text = section->splices.items[splice].text;
            fprintf(out, "%s%s", *text == '\t' ? "" : "\n", text);
            at += section->splices.items[splice++].length;
        } else if (to_relocation == at) {
            print_relocation(object, out, &section->relocations.items[relocation++]);
        } else {
            return labels;
        }
    }
}

void print_gnu_source(Object *object, FILE *out) {
    fprintf(out, ".file %s\n.section .note.GNU-stack, \"\", @progbits\n.text\n",
            quoted(object, map_prefix(&object->arena, object->options->prefix_maps, object->module->name)));
    for_each(piece, object->module->assembly)
        fprintf(out, "%s\n", with_origin(object, piece->text->text, piece->position));
    for (uint32_t i = 0; i < object->placements.count; i++) declare(object, out, object->placements.items[i]);
    for_each_pointer(section, object->sections) {
        for_each(relocation, section->relocations) {
            const Placement *target = placement_of(object, relocation->target);
            if (!is_local(target) && !is_bound_late(relocation, target))
                relocation->target = mark_at(object, target->symbol, 0);
        }
    }
    Vec(Placement *) labels = {0};
    for_each_pointer(placement, object->placements)
        if (placement->section) vec_push(&object->arena, &labels, placement);
    vec_sort(labels, compare_placements);
    vec_push(&object->arena, &labels, NULL);
    Placement **next = labels.items;
    // The assembler would rewrite what it takes for a record of its own: one that names a label yet to come.
    const Section *unwinding = NULL;
    for_each_pointer(section, object->sections) {
        if (strcmp(section->name->text, ".eh_frame") != 0 || (*next && (*next)->section == section))
            next = print_section(object, out, section, next);
        else
            unwinding = section;
    }
    if (unwinding) print_section(object, out, unwinding, next);
    fputc('\n', out);
}
