// What ld and the loader do, in small. Each definition gets memory. Each name then stands for its strongest
// definition in any module, or else for what this process has under that name.
#include "ir/interpreter/machine.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/mman.h>

typedef struct {
    const Symbol *symbol;
    uint64_t address;
    uint32_t priority; // in the list of constructors, or of destructors
} Definition;

typedef struct {
    const Name *name; // null for ordinary data
    uint64_t start, size, align;
} Section;

typedef struct {
    Machine *machine;
    Vec(Section) sections;
    uint64_t **addresses; // by module and symbol
    Map exported;         // from a name to its Definition
    Vec(Definition) constructors, destructors;
} Linker;

void *map_memory(Machine *machine, uint64_t size) {
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) stop(machine, "there is no room for %llu bytes of the program", (unsigned long long)size);
    return memory;
}

static uint64_t add_code(Machine *machine, Code code) {
    Code *place = &machine->codes[machine->code_count++];
    *place = code;
    place->machine = machine;
    write_stub(place);
    return (uintptr_t)place;
}

static Section *find_section(Linker *linker, const Name *name) {
    for_each(section, linker->sections)
        if (section->name == name) return section;
    vec_push(&linker->machine->arena, &linker->sections, (Section){.name = name, .align = 1});
    return &vec_last(linker->sections);
}

// For now, the address of data is its offset in its section.
static void lay_out_data(Linker *linker, const Module *module, uint64_t *addresses) {
    for_each_pointer(symbol, module->symbols) {
        if (!symbol->data) continue;
        Section *section = find_section(linker, symbol->section);
        uint64_t align = symbol->align ? symbol->align : sizeof(IrValue);
        addresses[symbol->id] = align_up(section->size, align);
        section->size = addresses[symbol->id] + symbol->size;
        section->align = MAX(section->align, align);
    }
}

static void place_definitions(Linker *linker, const Module *module, uint64_t *addresses) {
    Machine *machine = linker->machine;
    for_each_pointer(symbol, module->symbols) {
        if (symbol->data) {
            addresses[symbol->id] += find_section(linker, symbol->section)->start;
        } else if (symbol->function && is_defined(symbol)) {
            addresses[symbol->id] = add_code(
                machine,
                (Code){.fn = symbol->function, .has_vectors = has_vectors(symbol->function), .addresses = addresses});
            for_each_block(block, symbol->function)
                if (block->label) addresses[block->label->id] = add_code(machine, (Code){.block = block});
        }
    }
    for_each(symbol, module->symbols) {
        if ((*symbol)->alias_of) addresses[(*symbol)->id] = addresses[(*symbol)->alias_of->id];
        if ((*symbol)->kind == SYMBOL_LABEL && !addresses[(*symbol)->id]) // its block is gone
            addresses[(*symbol)->id] = add_code(machine, (Code){0});
    }
}

// A common definition beats a weak one and any smaller common one. An ordinary one beats them all.
static uint64_t strength(const Symbol *symbol) {
    return symbol_has(symbol, SYMBOL_WEAK) ? 0 : symbol_has(symbol, SYMBOL_COMMON) ? 1 + symbol->size : UINT64_MAX;
}

static void offer_definition(Linker *linker, Definition definition) {
    Arena *arena = &linker->machine->arena;
    const Symbol *symbol = definition.symbol;
    if (symbol_has(symbol, SYMBOL_CONSTRUCTOR))
        vec_push(arena, &linker->constructors, (Definition){symbol, definition.address, symbol->priority});
    if (symbol_has(symbol, SYMBOL_DESTRUCTOR))
        vec_push(arena, &linker->destructors, (Definition){symbol, definition.address, symbol->exit_priority});
    if (symbol_has(symbol, SYMBOL_LOCAL)) return;
    const Definition *rival = as_pointer(map_get(&linker->exported, symbol->name->id));
    if (rival && MIN(strength(rival->symbol), strength(symbol)) == UINT64_MAX)
        stop(linker->machine, "'%s' is defined twice", symbol->name->text);
    if (!rival || strength(symbol) > strength(rival->symbol))
        map_put(arena, &linker->exported, symbol->name->id,
                (uintptr_t)arena_copy(arena, &definition, sizeof definition));
}

static uint64_t exported_address(const Linker *linker, const Name *name) {
    const Definition *definition = as_pointer(map_get(&linker->exported, name->id));
    return definition ? definition->address : 0;
}

// ld gives the two ends of a named section the names __start_NAME and __stop_NAME.
static uint64_t section_end(Linker *linker, const char *name) {
    Arena *arena = &linker->machine->arena;
    for_each(section, linker->sections) {
        if (!section->name) continue;
        if (!strcmp(name, arena_format(arena, "__start_%s", section->name->text))) return section->start;
        if (!strcmp(name, arena_format(arena, "__stop_%s", section->name->text))) return section->start + section->size;
    }
    return 0;
}

// Only a symbol that something refers to has to exist.
static uint64_t resolve(Linker *linker, const Symbol *symbol, uint64_t *addresses) {
    if (addresses[symbol->id]) return addresses[symbol->id];
    Service *service = find_service(linker->machine, symbol->name->text);
    uint64_t address = service ? add_code(linker->machine, (Code){.service = service})
                               : (uintptr_t)dlsym(RTLD_DEFAULT, symbol->name->text);
    if (!address) address = (uintptr_t)dlsym(dlopen(LIBGCC_S_SO, RTLD_NOW), symbol->name->text);
    if (!address && is_vector_function(symbol->name->text)) address = add_code(linker->machine, (Code){0});
    if (!address) address = section_end(linker, symbol->name->text);
    if (!address && !symbol_has(symbol, SYMBOL_WEAK))
        stop(linker->machine, "'%s' is defined neither in the program nor in its libraries", symbol->name->text);
    return addresses[symbol->id] = address;
}

static void fill_data(Linker *linker, const Data *data, char *memory, uint64_t *addresses) {
    if (data->byte_count) memcpy(memory, data->bytes, data->byte_count);
    for_each(pointer, data->addresses) {
        uint64_t address = resolve(linker, pointer->target, addresses) + (uint64_t)pointer->addend;
        memcpy(memory + pointer->offset, &address, sizeof address);
    }
}

static void resolve_references(Linker *linker, const Module *module, uint64_t *addresses) {
    const uint64_t *own = arena_copy(&linker->machine->arena, addresses, module->symbols.count * sizeof *addresses);
    for_each(symbol, module->symbols)
        if (!symbol_has(*symbol, SYMBOL_LOCAL) && (*symbol)->kind != SYMBOL_LABEL)
            addresses[(*symbol)->id] = exported_address(linker, (*symbol)->name);
    for_each_pointer(symbol, module->symbols) {
        if (symbol->data) fill_data(linker, symbol->data, as_pointer(own[symbol->id]), addresses);
        if (!symbol->function || !is_defined(symbol)) continue;
        for_each(global, symbol->function->addresses)
            if ((*global)->use_count) resolve(linker, (*global)->symbol, addresses);
    }
}

// Those without a priority come last. Addresses rise in the order of definition.
static int compare_priorities(const void *a, const void *b) {
    const Definition *first = a, *second = b;
    uint32_t x = first->priority - 1, y = second->priority - 1;
    return x != y ? THREE_WAY(x, y) : THREE_WAY(first->address, second->address);
}

void link_modules(Machine *machine) {
    const Interpretation *request = machine->request;
    Arena *arena = &machine->arena;
    Linker linker = {.machine = machine, .addresses = arena_array(arena, uint64_t *, request->module_count)};
    uint64_t code_bytes = 0;
    for (uint32_t i = 0; i < request->module_count; i++) {
        const Module *module = request->modules[i];
        linker.addresses[i] = arena_array(arena, uint64_t, module->symbols.count);
        lay_out_data(&linker, module, linker.addresses[i]);
        code_bytes += module->symbols.count * sizeof(Code);
    }
    machine->codes = map_memory(machine, code_bytes);
    for_each(section, linker.sections)
        section->start = align_up((uintptr_t)map_memory(machine, section->size + section->align), section->align);

    for (uint32_t i = 0; i < request->module_count; i++) {
        const Module *module = request->modules[i];
        uint64_t *addresses = linker.addresses[i];
        place_definitions(&linker, module, addresses);
        for_each(symbol, module->symbols)
            if (is_defined(*symbol) && (*symbol)->kind != SYMBOL_LABEL)
                offer_definition(&linker, (Definition){.symbol = *symbol, .address = addresses[(*symbol)->id]});
    }
    for (uint32_t i = 0; i < request->module_count; i++)
        resolve_references(&linker, request->modules[i], linker.addresses[i]);
    if (mprotect(machine->codes, code_bytes, PROT_READ | PROT_EXEC) != 0)
        stop(machine, "this system does not let the interpreter make memory executable");

    machine->main = exported_address(&linker, intern_string("main"));
    if (!machine->main) stop(machine, "the program has no 'main'");
    vec_sort(linker.constructors, compare_priorities);
    vec_sort(linker.destructors, compare_priorities);
    for_each(each, linker.constructors) vec_push(arena, &machine->constructors, each->address);
    for_each(each, linker.destructors) vec_push(arena, &machine->exit_handlers, each->address);
}
