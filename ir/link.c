// Linking of modules. Each name is resolved as ld would resolve it, and what nothing outside can see becomes local:
//
//     a.c:  static n;  extern f;  main          n  main  local f  n.2
//     b.c:  static n;  f                  =>
//
// That is all there is to whole-program optimization: the passes already inline, propagate into and drop whatever is
// local. Nothing is copied. Symbols and functions move to the new module, which adopts the arenas that hold them.
#include "ir/link.h"

#include "ir/description.h"

// ---- Resolving names

// Of the symbols that share a name, the first of the strongest is chosen.
typedef enum { DECLARED, DEFINED_INLINE, DEFINED_WEAKLY, DEFINED_TENTATIVELY, DEFINED } Strength;

static Strength strength_of(const Symbol *symbol) {
    if (!is_defined(symbol)) return symbol->function ? DEFINED_INLINE : DECLARED;
    if (symbol_has(symbol, SYMBOL_COMMON)) return DEFINED_TENTATIVELY;
    return symbol_has(symbol, SYMBOL_WEAK) ? DEFINED_WEAKLY : DEFINED;
}

typedef struct {
    Arena scratch;
    Module *whole;
    const Outside *outside;
    Map namesakes; // by the id of a name that is not local: a SymbolVec of the units' symbols
    Map chosen;    // by the same: the Symbol that stands for them all
    Map strings;   // by the id of their bytes, and their size: the first of the literals that are alike
} Linker;

static const Name *resolved_name(Linker *linker, const Symbol *symbol) {
    if (is_defined(symbol) || !map_get(&linker->outside->wrapped, symbol->name->id)) return symbol->name;
    return intern_string(arena_format(&linker->scratch, "__wrap_%s", symbol->name->text));
}

static void add_namesake(Linker *linker, Symbol *symbol) {
    uint64_t *place = map_place(&linker->scratch, &linker->namesakes, resolved_name(linker, symbol)->id);
    if (!*place) *place = (uintptr_t)arena_new(&linker->scratch, SymbolVec);
    vec_push(&linker->scratch, (SymbolVec *)(uintptr_t)*place, symbol);
}

// An inline definition speaks only for its own unit, so it is chosen only if every unit has one. One that must be
// inlined, such as a checking wrapper of memcpy, is never chosen, and stays with its unit.
static Symbol *strongest(SymbolVec namesakes, const Name *name) {
    Symbol *best = namesakes.items[0];
    bool are_all_inline = true;
    for_each_pointer(symbol, namesakes) {
        if (strength_of(symbol) > strength_of(best)) best = symbol;
        are_all_inline &= symbol->function && symbol->name == name && !symbol_has(symbol, SYMBOL_ALWAYS_INLINE);
    }
    return is_defined(best) || are_all_inline ? best : NULL;
}

// A promise that one unit makes about a name does not bind the others, so only those that all make are kept.
static void meet_declaration(Symbol *chosen, const Symbol *other) {
    enum { DEMANDS = SYMBOL_HIDDEN | SYMBOL_PROTECTED | SYMBOL_RETURNS_TWICE };
    chosen->flags |= other->flags & DEMANDS;
    if (symbol_has(chosen, SYMBOL_HIDDEN)) chosen->flags &= ~(uint32_t)SYMBOL_PROTECTED;
    if (is_defined(chosen)) {
        if (chosen->data) chosen->align = MAX(chosen->align, other->align);
        if (symbol_has(chosen, SYMBOL_COMMON) && other->data) chosen->size = MAX(chosen->size, other->size);
        return;
    }
    chosen->flags &= other->flags | DEMANDS;
    if (other->kind == SYMBOL_FUNCTION) chosen->kind = SYMBOL_FUNCTION; // a variable can be reached as a function can
    chosen->align = MIN(chosen->align, other->align);
    chosen->size = MIN(chosen->size, other->size);
    if (memcmp(chosen->size_arguments, other->size_arguments, sizeof chosen->size_arguments) != 0)
        memset(chosen->size_arguments, 0, sizeof chosen->size_arguments);
}

// A call of a function with the attribute `error` or `warning` is reported if all who only declare it ask for that.
static void meet_reports(Symbol *chosen, SymbolVec namesakes) {
    bool is_first = true;
    for_each_pointer(other, namesakes) {
        if (is_defined(other)) continue;
        chosen->call_error = is_first || chosen->call_error ? other->call_error : NULL;
        chosen->call_warning = is_first || chosen->call_warning ? other->call_warning : NULL;
        is_first = false;
    }
    if (is_defined(chosen) && (chosen->call_error || chosen->call_warning)) chosen->flags |= SYMBOL_NO_INLINE;
}

static Symbol *new_declaration(Linker *linker, const Symbol *model, const Name *name) {
    enum { OF_A_BODY = SYMBOL_INLINE_ONLY | SYMBOL_ALWAYS_INLINE | SYMBOL_FORWARDING };
    Symbol *symbol = arena_copy(&linker->whole->arena, model, sizeof *model);
    symbol->name = name;
    symbol->flags &= ~(uint32_t)OF_A_BODY;
    symbol->function = NULL;
    symbol->description = NULL;
    return symbol;
}

// A wide literal may have the bytes of a narrow one, and needs its own alignment.
static Symbol *first_like_string(Linker *linker, Symbol *string) {
    const Name *bytes = intern((const char *)string->data->bytes, string->data->byte_count);
    uint64_t *first = map_place(&linker->scratch, &linker->strings, pair_key(bytes->id, (uint32_t)string->size));
    if (!*first) *first = (uintptr_t)string;
    return ((Symbol *)(uintptr_t)*first)->align == string->align ? (Symbol *)(uintptr_t)*first : string;
}

static bool is_string_literal(const Symbol *symbol) {
    return symbol->data && symbol->data->bytes && !symbol->data->addresses.count && symbol->size <= UINT32_MAX &&
           symbol->flags == (SYMBOL_LOCAL | SYMBOL_READ_ONLY) &&
           strncmp(symbol->name->text, ".Lstring", strlen(".Lstring")) == 0;
}

// The symbol that references to this one are to lead to.
static Symbol *resolve(Linker *linker, Symbol *symbol) {
    if (symbol_has(symbol, SYMBOL_LOCAL)) return is_string_literal(symbol) ? first_like_string(linker, symbol) : symbol;
    const Name *name = resolved_name(linker, symbol);
    Symbol *chosen = (Symbol *)(uintptr_t)map_get(&linker->chosen, name->id);
    if (chosen) return chosen;
    SymbolVec namesakes = *(SymbolVec *)(uintptr_t)map_get(&linker->namesakes, name->id);
    chosen = strongest(namesakes, name);
    if (!chosen) chosen = new_declaration(linker, symbol, name);
    for_each(other, namesakes) meet_declaration(chosen, *other);
    meet_reports(chosen, namesakes);
    map_put(&linker->scratch, &linker->chosen, name->id, (uintptr_t)chosen);
    return chosen;
}

const char *find_link_fault(ModuleVec units, Arena *arena) {
    Map definers = {0}, first_users = {0}; // by the id of a name: an index into `units`, plus one
    for (uint32_t i = 0; i < units.count; i++) {
        const char *unit = units.items[i]->name;
        for_each_pointer(symbol, units.items[i]->symbols) {
            if (symbol_has(symbol, SYMBOL_LOCAL)) continue;
            uint64_t *user = map_place(arena, &first_users, symbol->name->id);
            if (!*user) *user = i + 1;
            const Module *first = units.items[*user - 1];
            if ((find_symbol(first, symbol->name)->flags ^ symbol->flags) & SYMBOL_THREAD)
                return arena_format(arena, "'%s' is thread-local in only one of %s and %s", symbol->name->text,
                                    first->name, unit);
            if (strength_of(symbol) != DEFINED) continue;
            uint64_t *definer = map_place(arena, &definers, symbol->name->id);
            if (*definer)
                return arena_format(arena, "%s: multiple definition of '%s', first defined in %s", unit,
                                    symbol->name->text, units.items[*definer - 1]->name);
            *definer = i + 1;
        }
    }
    return NULL;
}

// ---- Moving symbols

static bool is_seen_outside(const Outside *outside, const Symbol *symbol) {
    if (outside->sight == SEES_ALL || (outside->sight == SEES_EXPORTED && !symbol_has(symbol, SYMBOL_HIDDEN)))
        return true;
    return symbol_has(symbol, SYMBOL_USED | SYMBOL_RETAINED) || map_get(&outside->named, symbol->name->id);
}

static void make_local(Symbol *symbol) {
    enum { OF_LINKAGE = SYMBOL_WEAK | SYMBOL_COMMON | SYMBOL_HIDDEN | SYMBOL_PROTECTED | SYMBOL_INLINE_ONLY };
    symbol->flags = (symbol->flags & ~(uint32_t)OF_LINKAGE) | SYMBOL_LOCAL;
}

// A name that is known outside is avoided too: a static `memcpy` must not take the calls that other units' copies make.
static const Name *free_name(Linker *linker, const Name *wanted, uint32_t unit_number) {
    const Name *name = wanted;
    while (find_symbol(linker->whole, name) || map_get(&linker->namesakes, name->id) ||
           map_get(&linker->outside->named, name->id))
        name = intern_string(arena_format(&linker->scratch, "%s.%u", name->text, unit_number));
    return name;
}

// A symbol comes with the unit that defines it, so constructors and the contents of sections keep their order.
// A definition that has not been chosen becomes local, since an alias may still lead to it.
static void move_symbol(Linker *linker, Symbol *symbol, Symbol *chosen, const Module *unit, uint32_t unit_number) {
    if (!strength_of(chosen) && !symbol_has(chosen, SYMBOL_LOCAL) && !find_symbol(linker->whole, chosen->name))
        add_symbol_to(linker->whole, chosen);
    if (symbol != chosen && !strength_of(symbol)) return;
    symbol->unit = unit_of(unit, symbol);
    symbol->name_in_unit = name_in_unit(symbol);
    if (symbol != chosen || symbol_has(symbol, SYMBOL_LOCAL)) {
        symbol->name = free_name(linker, symbol->name, unit_number);
        make_local(symbol);
    } else if (is_defined(symbol)) {
        symbol->flags &= ~(uint32_t)SYMBOL_MALLOC; // its `free`, once inlined, may look at the bytes round a block
        if (!is_seen_outside(linker->outside, symbol)) make_local(symbol);
    }
    add_symbol_to(linker->whole, symbol);
}

// ---- Moving code and data

// How the numbers of one unit become those of the whole.
typedef struct {
    Module *unit, *whole;
    Symbol **chosen; // by the ids that the unit's symbols had
    uint16_t *files;
    uint32_t earlier_calls, earlier_descriptions;
} Move;

static Position moved_position(const Move *move, Position position) {
    position.file = move->files[position.file];
    if (position.inlined_at) position.inlined_at += move->earlier_calls;
    return position;
}

// The direct calls of an inline definition that must be inlined stay with it. Its address is the chosen symbol's, and
// so is its own use of its name.
static void redirect_code(const Move *move, Function *fn, Arena *scratch) {
    InstVec kept_calls = {0};
    SymbolVec kept_callees = {0};
    fn->module = move->whole;
    fn->position = moved_position(move, fn->position);
    for_each_inst_in(inst, fn) {
        inst->position = moved_position(move, inst->position);
        Symbol *callee = direct_callee(inst);
        if (!calls_with(inst, SYMBOL_ALWAYS_INLINE) || strength_of(callee) != DEFINED_INLINE || callee == fn->symbol)
            continue;
        vec_push(scratch, &kept_calls, inst);
        vec_push(scratch, &kept_callees, callee);
    }
    for_each_pointer(address, fn->addresses) address->symbol = move->chosen[address->symbol->id];
    rehash_constants(fn);
    for (uint32_t i = 0; i < kept_calls.count; i++)
        set_arg(kept_calls.items[i], 0, global_address(fn, kept_callees.items[i], 0));
}

static void move_description(const Move *move, Description *description) {
    description->id += move->earlier_descriptions;
    description->position = moved_position(move, description->position);
    description->was_global = description->symbol && !symbol_has(description->symbol, SYMBOL_LOCAL);
    if (!description->parent) description->name = move->unit->name;
    if (description->symbol && description->kind == DESCRIBES_VARIABLE)
        description->symbol = move->chosen[description->symbol->id];
    Map scopes = description->scope_at;
    description->scope_at = (Map){0};
    for_each_entry(entry, scopes) {
        Position position = moved_position(move, position_of_key(entry_key(entry)));
        map_put(&move->whole->arena, &description->scope_at, position_key(position),
                entry->value + move->earlier_descriptions);
    }
    vec_push(&move->whole->arena, &move->whole->descriptions, description);
}

static void move_contents(Move *move, Arena *scratch) {
    Module *unit = move->unit, *whole = move->whole;
    move->files = arena_array(scratch, uint16_t, unit->files.count);
    for (uint32_t i = 0; i < unit->files.count; i++) move->files[i] = module_file(whole, unit->files.items[i]);
    move->earlier_calls = whole->inlined_calls.count - 1;
    move->earlier_descriptions = whole->descriptions.count;
    for (uint32_t i = 1; i < unit->inlined_calls.count; i++)
        vec_push(&whole->arena, &whole->inlined_calls, moved_position(move, unit->inlined_calls.items[i]));
    for_each(description, unit->descriptions) move_description(move, *description);
    for_each_pointer(symbol, unit->symbols) {
        if (symbol->function) redirect_code(move, symbol->function, scratch);
        if (symbol->data)
            for_each(address, symbol->data->addresses) address->target = move->chosen[address->target->id];
    }
    for_each(adopted, unit->adopted_arenas) vec_push(&whole->arena, &whole->adopted_arenas, *adopted);
    vec_push(&whole->arena, &whole->adopted_arenas, unit->arena);
}

// Each step needs the names or the ids that the next one changes, and so is done for all the units first.
Module *link_units(ModuleVec units, const Outside *outside) {
    Linker linker = {.whole = module_like(units.items[0]), .outside = outside};
    Move *moves = arena_array(&linker.scratch, Move, units.count);
    linker.whole->is_prepared = units.items[0]->is_prepared;
    unify_alias_tags(units);
    for_each_pointer(unit, units)
        for_each_pointer(symbol, unit->symbols)
            if (!symbol_has(symbol, SYMBOL_LOCAL)) add_namesake(&linker, symbol);
    for (uint32_t i = 0; i < units.count; i++) {
        SymbolVec symbols = units.items[i]->symbols;
        moves[i] =
            (Move){units.items[i], linker.whole, .chosen = arena_array(&linker.scratch, Symbol *, symbols.count)};
        for_each(symbol, symbols) moves[i].chosen[(*symbol)->id] = resolve(&linker, *symbol);
        move_contents(&moves[i], &linker.scratch);
    }
    for (uint32_t i = 0; i < units.count; i++)
        for (uint32_t id = 0; id < units.items[i]->symbols.count; id++)
            move_symbol(&linker, units.items[i]->symbols.items[id], moves[i].chosen[id], units.items[i], i + 1);
    arena_release(&linker.scratch);
    return linker.whole;
}
