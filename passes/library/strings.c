// Standard functions on memory and text, where a constant size or string makes a cheaper way possible.
//
//     memcmp(p, q, 6) == 0       =>   two overlapping loads from each side
//     strcmp(p, "-") == 0        =>   p[0] == '-' && p[1] == 0
//     printf("%s\n", text);      =>   puts(text);
#include "passes/library/builtins.h"

#include "ir/fold.h"

const char *constant_string(Function *fn, const Inst *address) {
    if (address->op != OP_GLOBAL || !fold_load(fn, IR_I8, address) || address->symbol->data->addresses.count)
        return NULL;
    const Data *data = address->symbol->data;
    uint64_t start = (uint64_t)address->offset;
    if (start >= data->byte_count) return "";
    const char *text = (const char *)data->bytes + start;
    size_t length = strnlen(text, data->byte_count - start);
    if (start + length < data->byte_count) return text;
    return start + length < address->symbol->size ? arena_string(&fn->additions.arena, text, length) : NULL;
}

// ---- Memory

Inst *expand_memcpy(Builder *builder, Inst *call) {
    build_inst(builder, OP_MEMCPY, IR_VOID, 3, call->args + 1);
    return arg(call, 1);
}

Inst *expand_memset(Builder *builder, Inst *call) {
    build_inst(builder, OP_MEMSET, IR_VOID, 3, call->args + 1);
    return arg(call, 1);
}

// The widest load of which at most two cover a constant size; void if there is none.
static IrType covering_type(const Inst *size) {
    if (size->op != OP_CONST || size->integer <= 0 || size->integer > 16) return IR_VOID;
    return ir_integer_type(MIN((uint64_t)size->integer, 8));
}

// The first and the last part of what an argument points to. They may overlap, or be the same.
typedef struct {
    Inst *first, *last;
} Ends;

static int64_t last_offset(const Inst *size) { return size->integer - ir_size(covering_type(size)); }

static Ends load_ends(Builder *builder, Inst *address, const Inst *size) {
    Inst *first = build_load(builder, covering_type(size), address, (AliasTag){0});
    if (!last_offset(size)) return (Ends){first, first};
    return (Ends){first,
                  build_load(builder, first->type, build_offset(builder, address, last_offset(size)), (AliasTag){0})};
}

Inst *expand_memmove(Builder *builder, Inst *call) {
    Inst *to = arg(call, 1), *size = arg(call, 3);
    if (!covering_type(size)) return NULL;
    Ends ends = load_ends(builder, arg(call, 2), size);
    build_store(builder, to, ends.first, (AliasTag){0});
    if (last_offset(size)) build_store(builder, build_offset(builder, to, last_offset(size)), ends.last, (AliasTag){0});
    return to;
}

// ---- Comparing

// Whether the next instruction asks if the result is zero, and nothing else uses it.
static bool is_only_tested(const Inst *call) {
    const Inst *test = call->next;
    bool tests_zero = test->op == OP_BR || (is_equality(test->op) && is_constant(arg(test, 1), 0));
    return call->use_count == 1 && tests_zero && arg(test, 0) == call;
}

// A byte of argument 1 or 2. Those of a literal will be folded.
static Inst *load_character(Builder *builder, const Inst *call, uint32_t argument, int64_t index) {
    Inst *byte = build_load(builder, IR_I8, build_offset(builder, arg(call, argument), index), (AliasTag){0});
    return build_resize(builder, IR_I32, byte, false);
}

// Compares at most `limit` bytes, one by one, and reads none past the first that differs. So few tests are no longer
// than the call. With a size, as for memcmp, a zero is a byte like any other.
static Inst *compare_bytes(Builder *builder, Inst *call, uint64_t limit, bool has_size) {
    enum { MOST_FOR_ORDER = 3, MOST_FOR_EQUALITY = 4 };
    const float differs = 0.7F;
    Function *fn = builder->fn;
    const char *text = constant_string(fn, arg(call, 2));
    if (!text) text = constant_string(fn, arg(call, 1));
    uint64_t count = text && !has_size ? MIN(limit, strlen(text) + 1) : limit;
    bool is_test = is_only_tested(call);
    if (count > (!text ? 1 : is_test ? MOST_FOR_EQUALITY : MOST_FOR_ORDER)) return NULL;
    if (!count) return int_constant(fn, IR_I32, 0);

    Builder step = builder_at_end(fn, call->block, call->position);
    Block *join = split_block(fn, call);
    Inst *result = new_phi(fn, join, IR_I32);
    for (uint32_t i = 0; i < count; i++) {
        Inst *left = load_character(&step, call, 1, i);
        Inst *difference = build_binary(&step, is_test ? OP_NE : OP_SUB, left, load_character(&step, call, 2, i));
        if (i + 1 < count) {
            build_branch(&step, difference, join, new_block(fn));
            set_chance(step.block, 0, differs);
            step.block = succ(step.block, 1);
        } else {
            build_jump(&step, join);
        }
        set_arg(result, i, is_test && i + 1 < count ? int_constant(fn, IR_I32, 1) : difference);
    }
    return result;
}

Inst *expand_strcmp(Builder *builder, Inst *call) { return compare_bytes(builder, call, UINT64_MAX, false); }

Inst *expand_strncmp(Builder *builder, Inst *call) {
    return arg(call, 3)->op == OP_CONST ? compare_bytes(builder, call, unsigned_value(arg(call, 3)), false) : NULL;
}

Inst *expand_memcmp(Builder *builder, Inst *call) {
    const Inst *size = arg(call, 3);
    if (size->op != OP_CONST) return NULL;
    if (!covering_type(size) || !is_only_tested(call)) return compare_bytes(builder, call, unsigned_value(size), true);
    Ends left = load_ends(builder, arg(call, 1), size), right = load_ends(builder, arg(call, 2), size);
    if (!last_offset(size)) return build_binary(builder, OP_NE, left.first, right.first);
    Inst *first = build_binary(builder, OP_XOR, left.first, right.first);
    Inst *last = build_binary(builder, OP_XOR, left.last, right.last);
    return build_immediate(builder, OP_NE, build_binary(builder, OP_OR, first, last), 0);
}

// ---- Strings

Inst *expand_strlen(Builder *builder, Inst *call) {
    return is_only_tested(call) ? build_resize(builder, IR_I64, load_character(builder, call, 1, 0), false) : NULL;
}

Inst *expand_strcpy(Builder *builder, Inst *call) {
    const char *text = constant_string(builder->fn, arg(call, 2));
    if (!text) return NULL;
    build_memcpy(builder, arg(call, 1), arg(call, 2), strlen(text) + 1);
    return arg(call, 1);
}

// ---- Output. These calls return other numbers than printf does, so its result must be unused.

// The one argument after the format, if the format is this one and the argument has its type; or null.
static Inst *sole_argument(const Inst *call, uint32_t format_index, const char *format, const char *wanted) {
    if (call->arg_count != format_index + 2 || strcmp(format, wanted) != 0) return NULL;
    Inst *value = arg(call, format_index + 1);
    return value->type == (wanted[1] == 'c' ? IR_I32 : IR_I64) ? value : NULL;
}

// A plain format of one character is as good as "%c".
static Inst *sole_character(Function *fn, const Inst *call, uint32_t format_index, const char *format) {
    if (strlen(format) == 1 && *format != '%') return int_constant(fn, IR_I32, (unsigned char)*format);
    return sole_argument(call, format_index, format, "%c");
}

// The same text without its last character. The symbol is named after the original, so that it is made only once.
static Inst *shortened(Function *fn, const Inst *address, const char *text) {
    const char *name = arena_format(&fn->arena, ".Lline.%u.%ld", address->symbol->id, (long)address->offset);
    Data data = {.bytes = (const uint8_t *)text, .byte_count = strlen(text) - 1};
    return global_address(fn, add_constant(fn, intern_string(name), data, strlen(text), 1), 0);
}

// The checking forms, whose names begin with `__`, have a flag before the format. None of these formats needs a check.
static uint32_t flags_before_format(const Inst *call) { return direct_callee(call)->name->text[0] == '_'; }

Inst *expand_printf(Builder *builder, Inst *call) {
    uint32_t index = 1 + flags_before_format(call);
    const char *format = constant_string(builder->fn, arg(call, index));
    if (!format || !*format || call->use_count) return NULL;
    Inst *character = sole_character(builder->fn, call, index, format),
         *line = sole_argument(call, index, format, "%s\n");
    if (character) return call_library(builder, "putchar", IR_I32, 1, &character);
    if (format[strlen(format) - 1] == '\n' && !strchr(format, '%'))
        line = shortened(builder->fn, arg(call, index), format);
    return line ? call_library(builder, "puts", IR_I32, 1, &line) : NULL;
}

Inst *expand_fprintf(Builder *builder, Inst *call) {
    uint32_t index = 2 + flags_before_format(call);
    const char *format = constant_string(builder->fn, arg(call, index));
    if (!format || call->use_count) return NULL;
    Inst *character = sole_character(builder->fn, call, index, format);
    if (character) return call_library(builder, "fputc", IR_I32, 2, (Inst *[]){character, arg(call, 1)});
    Inst *text = strchr(format, '%') ? sole_argument(call, index, format, "%s") : arg(call, index);
    return text ? call_library(builder, "fputs", IR_I32, 2, (Inst *[]){text, arg(call, 1)}) : NULL;
}
