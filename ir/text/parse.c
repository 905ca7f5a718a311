// Reads a module. A first look at the file declares its symbols, in order, so that any line may name any of them.
#include "ir/text.h"

#include "ir/text/reader.h"
#include "support/file.h"

static void read_header(Reader *reader) {
    Module *module = reader->module;
    if (take_word(reader, "minicc-ir")) {
        uint32_t line = reader->token.line, version = (uint32_t)read_unsigned(reader, UINT32_MAX);
        if (!version || version > IR_TEXT_VERSION)
            reject_line(reader, line, "this is IR version %u, and this minicc reads up to %d", version,
                        IR_TEXT_VERSION);
        end_line(reader);
    }
    if (take_word(reader, "module")) {
        module->files.items[0] = read_name(reader, LEXEME_STRING, "the source file's name in quotes");
        module->name = module->files.items[0]->text;
        module->is_shared = take_word(reader, "shared");
        module->no_builtins = take_word(reader, "no_builtins");
        module->no_trapping_math = take_word(reader, "no_trapping_math");
        for (unsigned i = 0; i < MATH_LIBERTY_COUNT; i++)
            if (take_word(reader, liberty_names[i])) module->target.liberties |= (MathLiberties)(1 << i);
        while (take_feature(reader, &module->target.features)) continue;
        end_line(reader);
    }
}

// The entries of a table are numbered in order.
static void expect_index(Reader *reader, uint32_t index, uint32_t most) {
    uint32_t line = reader->token.line;
    if (read_unsigned(reader, most) != index) reject_line(reader, line, "the next number here is %u", index);
}

static void read_position_tables(Reader *reader) {
    Module *module = reader->module;
    for (; take_word(reader, "file"); end_line(reader)) {
        expect_index(reader, module->files.count, UINT16_MAX);
        vec_push(&module->arena, &module->files, read_name(reader, LEXEME_STRING, "a file's name in quotes"));
    }
    for (; take_word(reader, "inlined"); end_line(reader)) {
        expect_index(reader, module->inlined_calls.count, UINT32_MAX);
        vec_push(&module->arena, &module->inlined_calls, read_position(reader));
    }
}

// Returns the line that declares each symbol.
static IndexVec declare_symbols(Reader ahead) {
    IndexVec lines = {0};
    for (bool is_in_braces = false; ahead.token.kind != LEXEME_END; end_line(&ahead)) {
        uint32_t line = ahead.token.line;
        int kind = is_in_braces ? -1 : take_listed_word(&ahead, symbol_kind_words);
        if (kind >= 0) {
            const Name *name = read_name(&ahead, LEXEME_SYMBOL, "a symbol such as @name");
            if (find_symbol(ahead.module, name)) reject_line(&ahead, line, "@%s is declared twice", name->text);
            declare_symbol(ahead.module, name, (SymbolKind)kind)->flags = kind == SYMBOL_LABEL ? SYMBOL_LOCAL : 0;
            vec_push(ahead.arena, &lines, line);
        }
        for (; ahead.token.kind > LEXEME_NEWLINE; take_lexeme(&ahead))
            is_in_braces = at_word(&ahead, "{") || (is_in_braces && !at_word(&ahead, "}"));
    }
    return lines;
}

// After the opening brace: strings, which follow one another, and addresses with their offsets.
static void read_data(Reader *reader, Symbol *symbol) {
    Arena *arena = &reader->module->arena;
    Data *data = symbol->data = arena_new(arena, Data);
    ByteVec bytes = {0};
    uint64_t end = 0;
    while (!take_word(reader, "}")) {
        if (reader->token.kind == LEXEME_NEWLINE) {
            take_lexeme(reader);
        } else if (reader->token.kind == LEXEME_STRING) {
            Lexeme string = take_lexeme(reader);
            bytes_append(reader->arena, &bytes, string.text, string.length);
        } else {
            if (!at_number(reader)) reject_token(reader, "a string, an offset or '}'");
            DataAddress address = {.offset = read_unsigned(reader, INT64_MAX - sizeof(uint64_t))};
            expect_word(reader, ":");
            address.target = read_symbol(reader, &address.addend);
            vec_push(arena, &data->addresses, address);
            end = address.offset + sizeof(uint64_t);
        }
    }
    data->bytes = arena_copy(arena, bytes.items, bytes.count);
    data->byte_count = bytes.count;
    if (!symbol->size) symbol->size = MAX(end, bytes.count);
}

static void read_definition(Reader *reader) {
    if (take_listed_word(reader, symbol_kind_words) < 0) reject_token(reader, "'function', 'data' or 'label'");
    Symbol *symbol = read_symbol(reader, NULL);
    if (symbol->kind == SYMBOL_FUNCTION && at_word(reader, "(")) {
        read_function(reader, symbol);
        return;
    }
    read_symbol_settings(reader, symbol);
    if (take_word(reader, "="))
        symbol->alias_of = read_symbol(reader, NULL);
    else if (symbol->kind == SYMBOL_DATA && take_word(reader, "{"))
        read_data(reader, symbol);
}

static void read_module(Reader *reader) {
    take_lexeme(reader);
    while (reader->token.kind == LEXEME_NEWLINE) take_lexeme(reader);
    read_header(reader);
    read_position_tables(reader);
    for (; take_word(reader, "asm"); end_line(reader)) {
        const Name *text = read_name(reader, LEXEME_STRING, "assembly in quotes");
        vec_push(&reader->module->arena, &reader->module->assembly, (FreeAssembly){text, read_position(reader)});
    }
    IndexVec lines = declare_symbols(*reader);
    for (; reader->token.kind != LEXEME_END; end_line(reader)) read_definition(reader);
    for_each(symbol, reader->module->symbols) {
        const char *fault = find_symbol_fault(*symbol);
        if (fault) reject_line(reader, lines.items[(*symbol)->id], "%s", fault);
    }
}

static bool try_read_module(Reader *reader) {
    if (setjmp(*reader->on_error)) return false;
    read_module(reader);
    return true;
}

Module *parse_module(const char *path, const char *text, size_t length) {
    Arena arena = {0};
    Map label_owners = {0};
    jmp_buf on_error;
    Reader reader = {.path = path,
                     .next = text + byte_order_mark_length(text, length),
                     .end = text + length,
                     .line = 1,
                     .module = module_new(path),
                     .arena = &arena,
                     .label_owners = &label_owners,
                     .on_error = &on_error};
    bool is_read = try_read_module(&reader);
    arena_release(&arena);
    if (is_read) return reader.module;
    module_free(reader.module);
    return NULL;
}
