// For -g: adds to a function's description where its scopes and its variables ended up.
//
// The code of a scope need not be in one piece, so a scope has a list of extents. An inlined call is a scope too, which
// a debugger shows as a frame of its own. A variable's address is a program for DWARF's stack machine (section 2.5).
#include "backend/emit/emit.h"
#include "backend/select/select.h"
#include "ir/description.h"

// ---- Scopes

typedef struct {
    const MFunction *mf;
    Module *module;
    Description *function;
    Map copies; // by an inlined call and the id of a description in its function: the id of that call's copy
} Scopes;

static Description *scope_at(Scopes *scopes, Position position);

// What a function, or a scope or a variable in it, has become in an inlined call. Call 0 is the function's own code.
static Description *as_inlined(Scopes *scopes, uint32_t call, Description *original) {
    if (!call) return original;
    Module *module = scopes->module;
    uint64_t key = pair_key(call, original->id), id = map_get(&scopes->copies, key);
    if (id) return module->descriptions.items[id];
    bool is_whole = original->kind == DESCRIBES_FUNCTION;
    Position site = module->inlined_calls.items[call];
    Description *copy =
        is_whole ? add_description(module, scope_at(scopes, site), DESCRIBES_INLINED_CALL, NULL)
                 : add_description(module, as_inlined(scopes, call, original->parent), original->kind, original->name);
    copy->position = is_whole ? site : original->position;
    copy->type = is_whole ? original : original->type;
    copy->symbol = is_whole ? NULL : original->symbol;
    map_put(scopes->mf->arena, &scopes->copies, key, copy->id);
    for_each(child, original->children)
        if ((*child)->symbol && !scopes->mf->options->optimize) as_inlined(scopes, call, *child); // a static variable
    return copy;
}

// Optimized code has no variables to show, so its inlined calls do without their inner scopes.
static Description *scope_at(Scopes *scopes, Position position) {
    Module *module = scopes->module;
    uint32_t call = position.inlined_at;
    uint64_t callee = call ? map_get(&module->inlined_callees, call) : 0;
    if (call && !callee) return scopes->function;
    Description *function = call ? module->descriptions.items[callee] : scopes->function;
    uint64_t id = call && scopes->mf->options->optimize ? 0 : map_get(&function->scope_at, position_key(position));
    return as_inlined(scopes, call, id ? module->descriptions.items[id] : function);
}

// The bytes belong to the scope, and to all that enclose it.
static void extend(Module *module, Description *scope, Extent extent) {
    for (; scope && extent.start < extent.end; scope = scope->parent) {
        Extent *last = scope->extents.count ? &vec_last(scope->extents) : NULL;
        if (last && last->function == extent.function && last->end == extent.start)
            last->end = extent.end;
        else
            vec_push(&module->arena, &scope->extents, extent);
    }
}

static void place_scopes(Scopes *scopes, uint32_t size) {
    const MFunction *mf = scopes->mf;
    Description *current = scopes->function;
    uint32_t start = 0;
    for_each_pointer(block, mf->blocks) {
        uint32_t offset = block->offset;
        for_each(inst, block->insts) {
            Description *scope = inst->position.line ? scope_at(scopes, inst->position) : current;
            if (scope != current) {
                extend(scopes->module, current, (Extent){mf->start, start, offset});
                current = scope;
                start = offset;
            }
            offset += inst->length;
        }
    }
    extend(scopes->module, current, (Extent){mf->start, start, size});
}

// ---- Variables

enum { READ_MEMORY = 0x06, PUSH_SIGNED = 0x11, BITWISE_AND = 0x1a, DIVIDE = 0x1b, PUSH_FRAME_OFFSET = 0x91 };

typedef struct {
    const MFunction *mf;
    Section code;
    Map frame_object_by_slot; // one more than its index
    ArgumentLayout arguments;
} Locator;

static void put_operation(Locator *locator, unsigned operation, int64_t operand) {
    append_byte(&locator->code, operation);
    append_leb128(&locator->code, operand);
}

// Returns false if the object has no memory.
static bool push_address(Locator *locator, const Inst *address) {
    if (address->op == OP_PARAM) {
        put_operation(locator, PUSH_FRAME_OFFSET, locator->arguments.places[address->index].offset);
        return true;
    }
    const Inst *slot = without_offsets(address);
    uint64_t number = map_get(&locator->frame_object_by_slot, slot->id);
    if (!number) return false;
    int64_t slack = slot == address ? 0 : arg(arg(address, 1), 1)->integer; // the alignment, less one
    put_operation(locator, PUSH_FRAME_OFFSET, locator->mf->frame.items[number - 1].offset + slack);
    if (!slack) return true;
    put_operation(locator, PUSH_SIGNED, ~slack);
    append_byte(&locator->code, BITWISE_AND);
    return true;
}

static bool push_value(Locator *locator, const Inst *source) {
    if (source->op == OP_CONST)
        put_operation(locator, PUSH_SIGNED, source->integer);
    else if (push_address(locator, source))
        append_byte(&locator->code, READ_MEMORY);
    else
        return false;
    return true;
}

static bool locate(Locator *locator, const Home *home) {
    if (!home->divisor) return (home->is_indirect ? push_value : push_address)(locator, home->address);
    if (!push_value(locator, home->address) || !push_value(locator, home->divisor)) return false;
    append_byte(&locator->code, DIVIDE);
    return true;
}

static void place_variables(Scopes *scopes) {
    const MFunction *mf = scopes->mf;
    Locator locator = {mf, {.arena = &mf->object->arena}, {0}, lay_out_arguments(mf->arena, mf->source->signature)};
    for (uint32_t i = 0; i < mf->frame.count; i++)
        if (mf->frame.items[i].value)
            map_put(mf->arena, &locator.frame_object_by_slot, mf->frame.items[i].value->id, i + 1);
    for_each(home, mf->source->homes) {
        locator.code.bytes = (ByteVec){0};
        if (locate(&locator, home))
            as_inlined(scopes, home->inlined_at, home->description)->expression = locator.code.bytes;
    }
}

// A module that was read from IR has no descriptions, but its functions still need entries.
Description *description_of(const Function *fn) {
    Module *module = fn->module;
    if (fn->symbol->description) return fn->symbol->description;
    if (!module->descriptions.count) add_description(module, NULL, DESCRIBES_UNIT, NULL);
    Description *function =
        add_description(module, unit_description(module), DESCRIBES_FUNCTION, fn->symbol->name->text);
    function->symbol = fn->symbol;
    return fn->symbol->description = function;
}

void record_places(const MFunction *mf, uint32_t size) {
    Description *function = description_of(mf->source);
    function->has_own_convention = mf->options->optimize && symbol_has(mf->source->symbol, SYMBOL_LOCAL);
    Scopes scopes = {mf, mf->source->module, function, {0}};
    place_scopes(&scopes, size);
    place_variables(&scopes);
}
