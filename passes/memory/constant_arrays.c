// A local array that is filled with constants, and then only read, need not be filled on each call:
//
//     int days[] = {31, 28, 31, 30};  return days[month];      =>      static const int days[] = ...
//
// All its writes must be in one block, before any read. Whatever reads it without having passed them reads an
// indeterminate value, for which the constants will do as well as any.
#include "passes/memory/memory.h"

#include "ir/fold.h"

// Long runs of zeros are cheaper to write than to keep.
enum { FREE_BYTES = 64, MOST_BYTES_PER_WRITE = 32, LARGEST_ARRAY = 1 << 14 };

typedef struct {
    InstVec writes, markers;
    bool is_read, is_refused;
} Array;

// A copy of read-only data that fills the whole slot.
static bool copies_constant(Function *fn, const Inst *write, const Inst *slot) {
    return write->op == OP_MEMCPY && arg(write, 0) == slot && is_constant(arg(write, 2), slot->size) &&
           arg(write, 1)->op == OP_GLOBAL && symbol_has(arg(write, 1)->symbol, SYMBOL_READ_ONLY) &&
           !symbol_has(arg(write, 1)->symbol, SYMBOL_THREAD) && is_final_definition(fn->module, arg(write, 1)->symbol);
}

static bool writes_constant(const Inst *write, const Inst *slot) {
    const Inst *value = arg(write, 1);
    Location location = location_of(NULL, write);
    bool is_label = value->op == OP_GLOBAL && value->symbol->kind == SYMBOL_LABEL;
    return write->op != OP_MEMCPY && is_fixed(value) && !is_label && (write->op == OP_STORE || value->op == OP_CONST) &&
           location.base == slot && is_always_readable(&location);
}

static void note_use(Function *fn, Array *array, const Inst *slot, Use use, Arena *arena) {
    Inst *user = use.user;
    if (user->op == OP_OFFSET && use.index == 0) {
        array->is_refused |= without_offsets(user) != slot;
    } else if (is_slot_marker(user)) {
        vec_push(arena, &array->markers, user);
    } else if (is_plain(user, OP_LOAD) || (is_plain(user, OP_MEMCPY) && use.index == 1)) {
        array->is_read = true;
    } else {
        array->is_refused |= !writes_at_address(user) || use.index != 0 || user->flags & INST_VOLATILE ||
                             array->is_read || (array->writes.count && array->writes.items[0]->block != user->block) ||
                             !(writes_constant(user, slot) || copies_constant(fn, user, slot));
        if (!array->is_refused) vec_push(arena, &array->writes, user);
    }
}

// Returns false if the writes are too tangled: nothing may be written over an address, and addresses must be in order.
static bool fill_data(Function *fn, const Array *array, uint32_t size, Data *data) {
    uint8_t *bytes = arena_array(&fn->additions.arena, uint8_t, size);
    *data = (Data){.bytes = bytes, .byte_count = size};
    uint64_t addresses_end = 0;
    for_each_pointer(write, array->writes) {
        Location location = location_of(NULL, write);
        const Inst *value = arg(write, 1);
        if (write->op == OP_MEMCPY || (uint64_t)location.offset < addresses_end) return false;
        if (write->op == OP_STORE && value->op == OP_CONST)
            memcpy(bytes + location.offset, &value->integer, location.size);
        else
            memset(bytes + location.offset, value->op == OP_CONST ? (uint8_t)value->integer : 0, location.size);
        if (value->op == OP_CONST) continue;
        vec_push(&fn->additions.arena, &data->addresses,
                 (DataAddress){(uint64_t)location.offset, value->symbol, value->offset});
        addresses_end = (uint64_t)location.offset + location.size;
    }
    return true;
}

// The address of data that can stand for the slot; or null.
static Inst *constant_twin(Function *fn, const Array *array, const Inst *slot) {
    if (array->is_refused || !array->is_read || !array->writes.count) return NULL;
    if (array->writes.count == 1 && array->writes.items[0]->op == OP_MEMCPY) return arg(array->writes.items[0], 1);
    Data data;
    if (slot->size > MIN(FREE_BYTES + MOST_BYTES_PER_WRITE * array->writes.count, LARGEST_ARRAY) ||
        !fill_data(fn, array, slot->size, &data))
        return NULL;
    return global_address(fn, add_constant(fn, unused_table_name(fn), data, slot->size, slot->align), 0);
}

bool share_constant_arrays(Function *fn, Arena *arena) {
    if (!uses_slots(fn)) return false;
    Array **arrays = arena_array(arena, Array *, fn->id_count);
    for_each_pointer(slot, fn->slots) arrays[slot->id] = arena_new(arena, Array);
    for_each_inst_in(inst, fn) {
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            const Inst *slot = without_offsets(arg(inst, i));
            if (slot->op == OP_SLOT && !arrays[slot->id]->is_refused)
                note_use(fn, arrays[slot->id], slot, (Use){inst, i}, arena);
        }
    }
    uint32_t count = fn->slots.count;
    fn->slots.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Inst *slot = fn->slots.items[i], *twin = constant_twin(fn, arrays[slot->id], slot);
        if (!twin) {
            fn->slots.items[fn->slots.count++] = slot;
            continue;
        }
        for_each_pointer(inst, arrays[slot->id]->writes) remove_inst(inst);
        for_each_pointer(inst, arrays[slot->id]->markers) remove_inst(inst);
        replace_inst(slot, twin);
    }
    return fn->slots.count < count;
}
