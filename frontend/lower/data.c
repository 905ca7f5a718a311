// The contents of static variables. Bytes are kept only up to the last part that is not zero, so a large empty array
// takes no memory in the compiler.
#include "frontend/check/declarations.h"
#include "frontend/lower/lowerer.h"

#include <math.h>

Symbol *string_symbol(Lowerer *lowerer, const Expr *string) {
    uint32_t unit = (uint32_t)string->type->base->size;
    uint64_t *number = map_place(lowerer->checker->arena, &lowerer->strings, pair_key(string->bytes->id, unit));
    if (!*number) {
        Symbol *symbol = new_local_symbol(lowerer->module, ".Lstring", SYMBOL_DATA);
        symbol->flags |= SYMBOL_READ_ONLY;
        symbol->size = string->type->size;
        symbol->align = unit;
        symbol->data = arena_new(&lowerer->module->arena, Data);
        *symbol->data = (Data){.bytes = (const uint8_t *)string->bytes->text, .byte_count = string->bytes->length};
        *number = symbol->id + 1;
    }
    return lowerer->module->symbols.items[*number - 1];
}

Symbol *label_symbol(Lowerer *lowerer, Label *label) {
    if (!label->symbol) {
        label->symbol = new_local_symbol(lowerer->module, ".Llabel", SYMBOL_LABEL);
        vec_push(&lowerer->builder.fn->arena, &lowerer->builder.fn->labels, label->symbol);
    }
    return label->symbol;
}

static Symbol *base_symbol(Lowerer *lowerer, const Expr *base) {
    return base->kind == EXPR_STRING  ? string_symbol(lowerer, base)
           : base->kind == EXPR_LABEL ? label_symbol(lowerer, base->label)
                                      : symbol_of(lowerer, base->entity);
}

static uint64_t significant_end(const Initializer *initializer) {
    uint64_t end = 0;
    for_each(part, initializer->parts) {
        const Expr *value = part->value;
        if (!value || (value->kind == EXPR_INTEGER && !is_true(value)) ||
            (value->kind == EXPR_REAL && !is_true(value) && !signbit(real_value(value))))
            continue;
        end = MAX(end, part->offset + (value->kind == EXPR_STRING ? MIN(part->type->size, value->bytes->length)
                                                                  : part_size(part)));
    }
    return end;
}

static int compare_addresses(const void *a, const void *b) {
    const DataAddress *x = a, *y = b;
    return THREE_WAY(x->offset, y->offset);
}

// Keeps only the last address at each offset, and only if `is_address` says that nothing overwrote it. Of
// `{[0] = &a, [0] = &b, [1] = &c, [1] = 0}`, only &b stays.
static void drop_overwritten(Data *data, bool *is_address) {
    uint32_t first_kept = data->addresses.count;
    for (uint32_t i = first_kept; i-- > 0;) {
        DataAddress address = data->addresses.items[i];
        if (is_address[address.offset]) data->addresses.items[--first_kept] = address;
        is_address[address.offset] = false;
    }
    data->addresses.items += first_kept;
    data->addresses.capacity = data->addresses.count -= first_kept;
    vec_sort(data->addresses, compare_addresses);
}

static void fill_data(Lowerer *lowerer, const Symbol *symbol, const Initializer *initializer, Location at) {
    Data *data = symbol->data;
    uint64_t end = significant_end(initializer);
    // Unless it is all zero, the whole variable goes into the object file.
    if (end && symbol->size > MAX_DATA_BYTES)
        report_limit(lowerer->checker->diagnostics, at, "the size of an initialized variable in bytes", MAX_DATA_BYTES);
    Arena scratch = {0};
    uint8_t *bytes = arena_alloc(&lowerer->module->arena, end);
    bool *is_address = initializer->has_overlaps ? arena_array(&scratch, bool, end) : NULL;
    for_each(part, initializer->parts) {
        ConstantAddress address = {0};
        if (part->offset >= end) continue;
        if (part->value && is_simple(part->type)) evaluate_address(part->value, &address);
        write_part(bytes + part->offset, end - part->offset, part, address.base ? 0 : address.offset);
        if (is_address) memset(is_address + part->offset, false, MIN(part_size(part), end - part->offset));
        if (!address.base) continue;
        if (is_address) is_address[part->offset] = true;
        vec_push(&lowerer->module->arena, &data->addresses,
                 (DataAddress){part->offset, base_symbol(lowerer, address.base), address.offset});
    }
    if (is_address && data->addresses.count) drop_overwritten(data, is_address);
    data->bytes = bytes;
    data->byte_count = end;
    arena_release(&scratch);
}

static void define_symbol(Lowerer *lowerer, Symbol *symbol, const Initializer *initializer, const CType *type,
                          Location at) {
    // A flexible array member makes an object larger than its type. The ABI aligns large arrays to 16.
    symbol->size = MAX(size_of(type), initializer ? initializer->end : 0);
    symbol->align =
        MAX(alignment_of(type), is_array(type) && symbol->size >= LARGEST_ALIGNMENT ? LARGEST_ALIGNMENT : 1);
    symbol->data = arena_new(&lowerer->module->arena, Data);
    if (initializer) fill_data(lowerer, symbol, initializer, at);
}

// The IR's data cannot hold the distance between two labels, so their function stores it each time it is entered.
static void store_label_differences(Lowerer *lowerer, Entity *entity) {
    Builder outer = lowerer->builder;
    for_each(part, entity->initializer->parts) {
        if (!part->value || !is_label_difference(part->value)) continue;
        lowerer->builder = (Builder){outer.fn, entry_block(outer.fn), entry_block(outer.fn)->first, outer.position};
        Object object = {
            global_address(outer.fn, entity->symbol, (int64_t)part->offset), part->type, part->bit_field, {0}};
        store(lowerer, &object, lower_value(lowerer, part->value));
        entity->is_set_on_entry = true;
    }
    lowerer->builder = outer;
}

void define_data(Lowerer *lowerer, Entity *entity) {
    define_symbol(lowerer, entity->symbol, entity->initializer, entity->type, entity->at);
    if (entity->initializer && !entity->linkage) store_label_differences(lowerer, entity);
}

Symbol *constant_data(Lowerer *lowerer, const Initializer *initializer, const CType *type) {
    Symbol *symbol = new_local_symbol(lowerer->module, ".Lconstant", SYMBOL_DATA);
    symbol->flags |= SYMBOL_READ_ONLY;
    define_symbol(lowerer, symbol, initializer, type, 0);
    return symbol;
}
