// For -g: writes the tree of descriptions as DWARF 4's .debug_info (sections 2 to 5, and 7.5).
//
// An entry holds only the values of its attributes. Their names and forms are in an "abbreviation", which all entries
// of one shape share. We note an entry's shape while we write it, and make an abbreviation for each new one.
#include "backend/emit/emit.h"
#include "ir/description.h"
#include "support/file.h"

#include <assert.h>

// clang-format off
typedef enum {
    ITS_LOCATION = 0x02, ITS_NAME, ITS_BYTE_SIZE = 0x0b, ITS_BIT_SIZE = 0x0d, ITS_LINE_TABLE = 0x10, ITS_START, ITS_LENGTH,
    ITS_LANGUAGE, ITS_FOLDER = 0x1b, ITS_VALUE, ITS_INLINING = 0x20, ITS_PRODUCER = 0x25, ITS_PROTOTYPE = 0x27,
    ITS_ORIGIN = 0x31, ITS_CONVENTION = 0x36, ITS_COUNT, ITS_OFFSET, ITS_FILE = 0x3a, ITS_LINE, ITS_INCOMPLETENESS,
    ITS_ENCODING = 0x3e, ITS_EXTERNAL_LINKAGE, ITS_FRAME_BASE, ITS_TYPE = 0x49, ITS_RANGES = 0x55, ITS_CALL_FILE = 0x58,
    ITS_CALL_LINE, ITS_BIT_OFFSET = 0x6b,
} Attribute;

typedef enum {
    AS_ADDRESS = 0x01, AS_FOUR_BYTES = 0x06, AS_STRING = 0x08, AS_BYTE = 0x0b, AS_FLAG, AS_SIGNED, AS_UNSIGNED = 0x0f, AS_FAR_REFERENCE, AS_REFERENCE = 0x13,
    AS_SECTION_OFFSET = 0x17, AS_EXPRESSION,
} AttributeForm;
// clang-format on

enum { LANGUAGE_C99 = 0x0c, WAS_INLINED = 1, CALLABLE = 1, NOT_CALLABLE = 3, ADDRESS_SIZE = 8 };
enum { PUSH_ADDRESS = 0x03, PUSH_WORD = 0x0e, PUSH_FRAME_ADDRESS = 0x9c, ADD_THREAD_BASE = 0xe0 };

// Four bytes that will hold the offset of an entry.
typedef struct {
    uint32_t offset;
    const Description *target;
    uint32_t relocation; // for a target in another unit: an index into the section's relocations, plus one
} Reference;

typedef struct {
    Object *object;
    Section *entries, *abbreviations, *ranges;
    ByteVec shape; // of the entry that is being written
    uint32_t entry_start;
    const Description *unit; // that is being written
    uint32_t unit_start;     // what its entries' offsets count from
    Map code_by_shape;
    Map origin_by_function; // a description's id to the offset of the entry that this unit's inlined calls refer to
    Vec(Reference) references;
} Writer;

// ---- Entries and attributes

static void extend_shape(Writer *writer, unsigned first, unsigned second) {
    bytes_append(&writer->object->arena, &writer->shape, (uint8_t[]){(uint8_t)first, (uint8_t)second}, 2);
}

static uint32_t begin_entry(Writer *writer, DescriptionKind kind, bool has_children) {
    writer->shape.count = 0;
    extend_shape(writer, kind, has_children);
    writer->entry_start = writer->entries->bytes.count;
    append_byte(writer->entries, 0);
    return writer->entry_start;
}

static void end_entry(Writer *writer) {
    extend_shape(writer, 0, 0);
    const Name *shape = intern((const char *)writer->shape.items, writer->shape.count);
    uint64_t *code = map_place(&writer->object->arena, &writer->code_by_shape, shape->id);
    if (!*code) {
        *code = writer->code_by_shape.count;
        assert(*code <= INT8_MAX); // this file can make far fewer shapes
        append_byte(writer->abbreviations, (unsigned)*code);
        append_bytes(writer->abbreviations, shape->text, shape->length);
    }
    writer->entries->bytes.items[writer->entry_start] = (uint8_t)*code;
}

// Also for a byte or a flag, if the value is small.
static void put_number(Writer *writer, Attribute attribute, AttributeForm form, int64_t value) {
    extend_shape(writer, attribute, form);
    append_leb128(writer->entries, value);
}

static void put_text(Writer *writer, Attribute attribute, const char *text) {
    extend_shape(writer, attribute, AS_STRING);
    append_text(writer->entries, text);
}

static void put_section_offset(Writer *writer, Attribute attribute, const Symbol *start, int64_t offset) {
    extend_shape(writer, attribute, AS_SECTION_OFFSET);
    append_relocation(writer->entries, R_X86_64_32, start, offset, 4);
}

static void put_reference(Writer *writer, Attribute attribute, uint64_t offset) {
    extend_shape(writer, attribute, AS_REFERENCE);
    append_integer(writer->entries, offset, 4);
}

// Only the linker can tell where an entry of another unit will be.
static void put_type(Writer *writer, const Description *type) {
    Reference reference = {writer->entries->bytes.count, type, 0};
    if (root_of_description(type) == writer->unit) {
        put_reference(writer, ITS_TYPE, 0);
    } else {
        extend_shape(writer, ITS_TYPE, AS_FAR_REFERENCE);
        append_relocation(writer->entries, R_X86_64_32, writer->entries->start, 0, 4);
        reference.relocation = writer->entries->relocations.count;
    }
    vec_push(&writer->object->arena, &writer->references, reference);
}

static void put_expression(Writer *writer, Attribute attribute, const uint8_t *code, uint32_t length) {
    put_number(writer, attribute, AS_EXPRESSION, length);
    append_bytes(writer->entries, code, length);
}

// In a list of ranges, a pair that starts with all ones gives the address that the following pairs count from. Ours
// count from 0, so that the linker writes both ends, and can make a range empty when it drops the function.
static void put_ranges(Writer *writer, const Description *scope) {
    put_section_offset(writer, ITS_RANGES, writer->ranges->start, writer->ranges->bytes.count);
    append_integer(writer->ranges, UINT64_MAX, ADDRESS_SIZE);
    append_integer(writer->ranges, 0, ADDRESS_SIZE);
    for_each(extent, scope->extents) {
        append_code_address(writer->object, writer->ranges, R_X86_64_64, extent->function, extent->start, 0);
        append_code_address(writer->object, writer->ranges, R_X86_64_64, extent->function, extent->end, 0);
    }
    for (int i = 0; i < 2; i++) append_integer(writer->ranges, 0, ADDRESS_SIZE);
}

static void put_extent(Writer *writer, const Extent *extent) {
    extend_shape(writer, ITS_START, AS_ADDRESS);
    append_code_address(writer->object, writer->entries, R_X86_64_64, extent->function, extent->start, 0);
    extend_shape(writer, ITS_LENGTH, AS_FOUR_BYTES);
    append_code_distance(writer->object, writer->entries, extent->function, extent->start, extent->end);
}

// The optimizer may have removed the variable, and NASM has no way to write where a thread-local one is.
static void put_static_location(Writer *writer, const Symbol *symbol) {
    bool is_thread = symbol_has(symbol, SYMBOL_THREAD);
    if (!symbol->data || (is_thread && writer->object->options->output == OUTPUT_ASSEMBLY)) return;
    put_number(writer, ITS_LOCATION, AS_EXPRESSION, 1 + ADDRESS_SIZE + is_thread);
    append_byte(writer->entries, is_thread ? PUSH_WORD : PUSH_ADDRESS);
    append_relocation(writer->entries, is_thread ? R_X86_64_DTPOFF64 : R_X86_64_64, symbol, 0, ADDRESS_SIZE);
    if (is_thread) append_byte(writer->entries, ADD_THREAD_BASE);
}

// ---- Descriptions

static void put_unit_attributes(Writer *writer, const Description *unit) {
    Object *object = writer->object;
    StringVec maps = object->options->prefix_maps;
    const Section *lines = debug_section(object, ".debug_line");
    put_text(writer, ITS_NAME, map_prefix(&object->arena, maps, unit->name ? unit->name : object->module->name));
    put_text(writer, ITS_PRODUCER, "minicc");
    put_number(writer, ITS_LANGUAGE, AS_BYTE, LANGUAGE_C99);
    put_text(writer, ITS_FOLDER, unit->folder ? unit->folder : current_folder(&object->arena, maps));
    put_section_offset(writer, ITS_LINE_TABLE, lines->start, lines->bytes.count);
}

static void put_common_attributes(Writer *writer, const Description *it) {
    bool is_call = it->kind == DESCRIBES_INLINED_CALL;
    if (it->name && it->parent) put_text(writer, ITS_NAME, it->name);
    if (it->position.line) {
        put_number(writer, is_call ? ITS_CALL_FILE : ITS_FILE, AS_UNSIGNED,
                   file_number(writer->object, writer->unit, it->position.file));
        put_number(writer, is_call ? ITS_CALL_LINE : ITS_LINE, AS_UNSIGNED, it->position.line);
    }
    if (is_call) {
        put_reference(writer, ITS_ORIGIN, map_get(&writer->origin_by_function, it->type->id) - writer->unit_start);
    } else if (it->type) {
        put_type(writer, it->type);
    }
    if (it->symbol)
        put_number(writer, ITS_EXTERNAL_LINKAGE, AS_FLAG, it->was_global || !symbol_has(it->symbol, SYMBOL_LOCAL));
    if (it->extents.count == 1) put_extent(writer, it->extents.items);
    if (it->extents.count > 1) put_ranges(writer, it);
    if (it->expression.count)
        put_expression(writer, it->kind == DESCRIBES_DIMENSION ? ITS_COUNT : ITS_LOCATION, it->expression.items,
                       it->expression.count);
}

static void put_own_attributes(Writer *writer, const Description *it) {
    switch (it->kind) {
    case DESCRIBES_UNIT: put_unit_attributes(writer, it); break;
    case DESCRIBES_POINTER: put_number(writer, ITS_BYTE_SIZE, AS_UNSIGNED, ADDRESS_SIZE); break;
    case DESCRIBES_ENUMERATOR: put_number(writer, ITS_VALUE, AS_SIGNED, it->number); break;
    case DESCRIBES_BASIC_TYPE: put_number(writer, ITS_ENCODING, AS_BYTE, it->number); // fall through
    case DESCRIBES_STRUCT:
    case DESCRIBES_UNION:
    case DESCRIBES_ENUM:
        if (it->is_incomplete) put_number(writer, ITS_INCOMPLETENESS, AS_FLAG, true);
        if (!it->is_incomplete) put_number(writer, ITS_BYTE_SIZE, AS_UNSIGNED, (int64_t)it->size);
        break;
    case DESCRIBES_MEMBER:
        put_number(writer, it->width ? ITS_BIT_OFFSET : ITS_OFFSET, AS_UNSIGNED,
                   it->width ? it->number : it->number / 8);
        if (it->width) put_number(writer, ITS_BIT_SIZE, AS_UNSIGNED, it->width);
        break;
    case DESCRIBES_DIMENSION:
        if (it->number >= 0) put_number(writer, ITS_COUNT, AS_UNSIGNED, it->number);
        break;
    case DESCRIBES_FUNCTION:
        put_expression(writer, ITS_FRAME_BASE, (uint8_t[]){PUSH_FRAME_ADDRESS}, 1);
        put_number(writer, ITS_CONVENTION, AS_BYTE, it->has_own_convention ? NOT_CALLABLE : CALLABLE); // fall through
    case DESCRIBES_FUNCTION_TYPE: put_number(writer, ITS_PROTOTYPE, AS_FLAG, it->has_prototype); break;
    case DESCRIBES_VARIABLE:
        if (it->symbol) put_static_location(writer, it->symbol);
        break;
    default: break;
    }
}

// An inlined call does not name its function, but refers to an entry that stands for the function in the abstract.
static void write_origins(Writer *writer, const Description *it) {
    const Description *function = it->type;
    if (it->kind == DESCRIBES_INLINED_CALL &&
        map_get(&writer->origin_by_function, function->id) <= writer->unit_start) {
        map_put(&writer->object->arena, &writer->origin_by_function, function->id,
                begin_entry(writer, DESCRIBES_FUNCTION, false));
        put_text(writer, ITS_NAME, function->name);
        put_number(writer, ITS_INLINING, AS_BYTE, WAS_INLINED);
        end_entry(writer);
    }
    for_each(child, it->children) write_origins(writer, *child);
}

static void write_tree(Writer *writer, Description *it) {
    if ((it->kind == DESCRIBES_FUNCTION || it->kind == DESCRIBES_SCOPE) && !it->extents.count) return;
    it->offset = begin_entry(writer, it->kind, it->children.count);
    put_common_attributes(writer, it);
    put_own_attributes(writer, it);
    end_entry(writer);
    if (it->kind == DESCRIBES_UNIT) write_origins(writer, it);
    for_each(child, it->children) write_tree(writer, *child);
    if (it->children.count) append_byte(writer->entries, 0);
}

static void write_unit(Writer *writer, Description *unit) {
    Section *entries = writer->entries;
    writer->unit = unit;
    writer->unit_start = entries->bytes.count;
    append_integer(entries, 0, 4);
    append_integer(entries, DWARF_VERSION, 2);
    append_relocation(entries, R_X86_64_32, writer->abbreviations->start, 0, 4);
    append_byte(entries, ADDRESS_SIZE);
    write_tree(writer, unit);
    patch_length(entries, writer->unit_start);
    write_line_table(writer->object, unit);
}

void write_descriptions(Object *object) {
    enum { UNIT_HEADER_SIZE = 11 };
    if (!object->module->descriptions.count) return;
    Writer writer = {.object = object, .abbreviations = debug_section(object, ".debug_abbrev")};
    writer.ranges = debug_section(object, ".debug_ranges");
    Section *entries = writer.entries = debug_section(object, ".debug_info");
    for_each_pointer(each, object->module->descriptions)
        if (!each->parent) write_unit(&writer, each);
    append_byte(writer.abbreviations, 0);
    for_each(reference, writer.references) {
        uint32_t in_unit =
            reference->target->offset - (root_of_description(reference->target)->offset - UNIT_HEADER_SIZE);
        if (reference->relocation)
            entries->relocations.items[reference->relocation - 1].addend = reference->target->offset;
        else
            memcpy(entries->bytes.items + reference->offset, &in_unit, sizeof in_unit);
    }
}
