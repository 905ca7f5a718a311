// The rest of a NASM file: declarations, and all that is not a function. This is printed
// from the same bytes and relocations that go into an object file.
//
//     char *greeting = "hello";     =>     ..@S.Lstring.1:  db "hello", 0
//                                          $greeting:       dq ..@S.Lstring.1
#include "backend/emit/emit.h"

#include "support/fatal.h"

#include <inttypes.h>

static bool is_nasm_word(const char *text) {
    for (const char *at = text; *at; at++) {
        bool is_letter = (*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') || *at == '_' || *at < 0;
        if (!is_letter && !(*at >= '0' && *at <= '9') && !strchr("$#@~.?", *at)) return false;
    }
    return *text;
}

// A dollar sign tells NASM that a word is a name, even `rax` or `byte`. A name that starts with
// a dot would belong to the label before it, unless it starts with `..@`.
void print_symbol_name(FILE *out, const Symbol *symbol) {
    const char *name = symbol->name->text;
    bool starts_well = !strchr("0123456789$#@~.", name[0]);
    if (!is_nasm_word(name) || (!starts_well && !symbol_has(symbol, SYMBOL_LOCAL)))
        fatal("the symbol '%s' cannot be written in NASM syntax", name);
    fprintf(out, starts_well ? "$%s" : "..@S%s", name);
}

static void declare_section(FILE *out, const Section *section) {
    if (!is_nasm_word(section->name->text))
        fatal("the section '%s' cannot be written in NASM syntax", section->name->text);
    const char *type = section->type == SHT_NOBITS          ? "nobits"
                       : section->type == SHT_NOTE          ? "note"
                       : section->type == SHT_INIT_ARRAY    ? "init_array"
                       : section->type == SHT_FINI_ARRAY    ? "fini_array"
                       : section->type == SHT_PREINIT_ARRAY ? "preinit_array"
                                                            : "progbits";
    fprintf(out, "section %s %s %salloc %sexec %swrite%s align=%u\n", section->name->text, type,
            section->flags & SHF_ALLOC ? "" : "no", section->flags & SHF_EXECINSTR ? "" : "no",
            section->flags & SHF_WRITE ? "" : "no", section->flags & SHF_TLS ? " tls" : "", section->align);
}

// Makes NASM stop at what it would get wrong. The text is still good for reading.
static void print_refusal(FILE *out, const Symbol *symbol, const char *reason) {
    fprintf(out, "%%error \"NASM cannot refer to '%s', which %s\"\n", symbol->name->text, reason);
}

static void declare_symbol_to_nasm(FILE *out, const Placement *placement) {
    const Symbol *symbol = placement->symbol;
    if (is_local(placement)) return;
    bool is_common = symbol->data && symbol_has(symbol, SYMBOL_COMMON);
    const char *binding = symbol_has(symbol, SYMBOL_WEAK) ? " weak" : "";
    const char *visibility = symbol_has(symbol, SYMBOL_HIDDEN)      ? " hidden"
                             : symbol_has(symbol, SYMBOL_PROTECTED) ? " protected"
                                                                    : "";
    fputs(is_common ? "common " : placement->section ? "global " : "extern ", out);
    print_symbol_name(out, symbol);
    if (is_common)
        fprintf(out, " %" PRIu64 ":%u%s", placement->size, MAX(symbol->align, 1), visibility);
    else if (placement->section)
        fprintf(out, ":%s%s%s %" PRIu64, symbol->kind == SYMBOL_DATA ? "data" : "function", binding, visibility,
                placement->size);
    else if (*binding || *visibility)
        fprintf(out, ":notype%s%s", binding, visibility);
    fputc('\n', out);
    if (!placement->section && symbol_has(symbol, SYMBOL_THREAD))
        print_refusal(out, symbol, "is thread-local and defined in another file");
}

static uint64_t place_key(const Placement *placement) {
    return pair_key(placement->section->index, (uint32_t)placement->offset);
}

// Whether the linker, and not this file, says which definition a mention of one of our symbols means.
static bool is_bound_by_name(Object *object, const Symbol *symbol) {
    return !is_near(object->module, symbol) && placement_of(object, symbol)->section;
}

// NASM finds such a symbol by its address, and may take any other that is there.
static void refuse_ambiguous_names(Printer *printer) {
    Object *object = printer->object;
    Map names_at = {0};
    for_each(placement, object->placements)
        if ((*placement)->section && !symbol_has((*placement)->symbol, SYMBOL_LOCAL))
            ++*map_place(&object->arena, &names_at, place_key(*placement));
    for_each_pointer(section, object->sections) {
        for_each(relocation, section->relocations) {
            const Symbol *target = relocation->target;
            if (!is_bound_by_name(object, target) || map_get(&names_at, place_key(placement_of(object, target))) < 2)
                continue;
            print_refusal(printer->out, target, "shares its address with another global name");
            return;
        }
    }
}

// NASM cannot mark a section as retained. But the linker keeps every note, and so all that a note refers to.
static void note_retained_symbols(Object *object) {
    static const struct {
        Elf64_Nhdr header;
        char owner[8];
    } note = {{.n_namesz = sizeof "minicc", .n_descsz = 4}, "minicc"};
    for_each_pointer(placement, object->placements) {
        if (!placement->section || !symbol_has(placement->symbol, SYMBOL_RETAINED)) continue;
        Section *section = loaded_section(object, ".note.retained", 0);
        align_section(section, 4);
        append_bytes(section, &note, sizeof note);
        append_relocation(section, R_X86_64_PC32, placement->symbol, 0, 4);
    }
}

static void print_declarations(Printer *printer) {
    FILE *out = printer->out;
    note_retained_symbols(printer->object);
    fputs("bits 64\ndefault rel\n%use smartalign\nalignmode p6, nojmp\n\n", out);
    fputs("section .note.GNU-stack noalloc noexec nowrite progbits\n", out);
    for_each(section, printer->object->sections) declare_section(out, *section);
    fputc('\n', out);
    for_each(placement, printer->object->placements) declare_symbol_to_nasm(out, *placement);
    refuse_ambiguous_names(printer);
}

// ---- Contents

enum { BYTES_IN_A_LINE = 24, SHORTEST_RUN = 16, SHORTEST_TEXT = 3 };

static bool is_quotable(uint8_t byte) { return byte >= ' ' && byte <= '~' && byte != '"'; }

static uint64_t span(const uint8_t *bytes, uint64_t count, bool (*matches)(uint8_t)) {
    uint64_t length = 0;
    while (length < count && matches(bytes[length])) length++;
    return length;
}

static bool is_zero(uint8_t byte) { return byte == 0; }

static void print_bytes(FILE *out, const uint8_t *bytes, uint64_t count) {
    for (uint64_t done = 0; done < count; fputc('\n', out)) {
        uint64_t zeros = span(bytes + done, count - done, is_zero);
        if (zeros >= SHORTEST_RUN) {
            fprintf(out, "    times %" PRIu64 " db 0", zeros);
            done += zeros;
            continue;
        }
        for (uint64_t start = done; done < count && done - start < BYTES_IN_A_LINE;) {
            uint64_t text = span(bytes + done, MIN(count - done, (uint64_t)3 * BYTES_IN_A_LINE), is_quotable);
            fputs(done == start ? "    db " : ", ", out);
            if (text >= SHORTEST_TEXT)
                fprintf(out, "\"%.*s\"", (int)text, (const char *)bytes + done);
            else
                fprintf(out, "%u", bytes[done]);
            done += text >= SHORTEST_TEXT ? text : 1;
        }
    }
}

// Returns the size of the field. Without `wrt ..sym` NASM would bind a global symbol to our own definition.
static unsigned print_relocation(Printer *printer, const Relocation *relocation) {
    bool is_distance = relocation->type == R_X86_64_PC32;
    unsigned size = relocation->type == R_X86_64_64 ? 8 : 4;
    bool by_name = is_bound_by_name(printer->object, relocation->target);
    fputs(size == 4 ? "    dd " : "    dq ", printer->out);
    print_symbol_name(printer->out, relocation->target);
    if (relocation->addend) fprintf(printer->out, "%+" PRId64, relocation->addend);
    fputs(is_distance ? "-$\n" : by_name ? " wrt ..sym\n" : "\n", printer->out);
    return size;
}

typedef struct {
    const Section *section;
    uint64_t offset;
    uint32_t relocation;
} Cursor;

static void print_up_to(Printer *printer, Cursor *cursor, uint64_t end) {
    const Section *section = cursor->section;
    if (section->type == SHT_NOBITS) {
        if (end > cursor->offset) fprintf(printer->out, "    resb %" PRIu64 "\n", end - cursor->offset);
        cursor->offset = end;
    }
    while (cursor->offset < end) {
        const Relocation *next =
            cursor->relocation < section->relocations.count ? &section->relocations.items[cursor->relocation] : NULL;
        uint64_t stop = next ? MIN(next->offset, end) : end;
        print_bytes(printer->out, section->bytes.items + cursor->offset, stop - cursor->offset);
        cursor->offset = stop;
        if (stop == end) break;
        cursor->offset += print_relocation(printer, next);
        cursor->relocation++;
    }
}

int compare_placements(const void *a, const void *b) {
    const Placement *x = *(Placement *const *)a, *y = *(Placement *const *)b;
    int order =
        x->section != y->section ? THREE_WAY(x->section->index, y->section->index) : THREE_WAY(x->offset, y->offset);
    return order ? order : strcmp(x->symbol->name->text, y->symbol->name->text);
}

// NASM reaches a thread-local variable only through a global symbol, so a static one gets a hidden second name.
static void print_global_twin(FILE *out, uint64_t unique) {
    fprintf(out, "global thread.%" PRIx64 ":data hidden\nthread.%" PRIx64 ":\n", unique, unique);
}

void print_assembly_file(Printer *printer, const char *code, size_t size) {
    print_declarations(printer);
    fwrite(code, 1, size, printer->out);
    uint64_t code_hash = hash_bytes(code, size); // tells this file from any other
    Object *object = printer->object;
    Vec(Placement *) placed = {0};
    for_each_pointer(placement, object->placements) {
        const Symbol *symbol = placement->symbol;
        if (placement->section && (symbol->kind == SYMBOL_DATA || symbol->alias_of))
            vec_push(&object->arena, &placed, placement);
    }
    vec_sort(placed, compare_placements);

    uint32_t next = 0;
    for_each_pointer(section, object->sections) {
        Cursor cursor = {section, section->code_size, 0}; // the functions have been printed, with their relocations
        while (cursor.relocation < section->relocations.count &&
               section->relocations.items[cursor.relocation].offset < cursor.offset)
            cursor.relocation++;
        fprintf(printer->out, "\nsection %s\n", section->name->text);
        for (; next < placed.count && placed.items[next]->section == section; next++) {
            print_up_to(printer, &cursor, placed.items[next]->offset);
            const Symbol *symbol = placed.items[next]->symbol;
            if (symbol_has(symbol, SYMBOL_THREAD) && symbol_has(symbol, SYMBOL_LOCAL))
                print_global_twin(printer->out, hash_mix(mix_text(code_hash, object->module->name), next));
            print_symbol_name(printer->out, symbol);
            if (placed.items[next]->offset < cursor.offset)
                fprintf(printer->out, " equ $$+%" PRIu64 "\n", placed.items[next]->offset);
            else
                fputs(":\n", printer->out);
        }
        print_up_to(printer, &cursor, section_size(section));
    }
}
