// The back end. Each function goes through the table of stages below, and comes out as a piece of code. The pieces
// are then joined, and the variables placed after them:
//
//     f:  IR -> compile_function -> piece --+
//     g:  IR -> compile_function -> piece --+-> join_piece -> object -> place_data -> write_elf
//
// Compiling a function changes nothing but that function, so to measure one is to compile a copy and drop the piece.
// Callees go first, so that a caller can be told which registers they leave alone. Pieces that are compiled for size
// wait before they are joined, so that what recurs in them can be outlined.
//
// Every stage that could take more than linear time has a bound, which is a named constant in its file. Past it, this
// happens:
//
//     liveness            regalloc/liveness.c         the remaining long-lived values stay in memory
//     coalescing          regalloc/coalesce.c         costly copies stay
//     graph colouring     regalloc/allocate.c         linear scan takes its place
//     linear scan         regalloc/linear_scan.c      a register is lent for a short stretch at a time
//     sharing the stack   frame/lives.c, ranges.c     a value gets memory of its own
//     scheduling          schedule/schedule.h         the block is done in parts
//     outlining           this file, outline.c        the next functions share only among themselves
//     sizes of jumps      emit/assemble.c             all the function's jumps take the long form
#include "backend/outline.h"
#include "ir/assembly.h"
#include "ir/clone.h"
#include "support/fatal.h"
#include "support/jobs.h"

#include <stdlib.h>

static bool is_optimized(const MFunction *mf) { return mf->options->optimize; }
static bool is_for_size(const MFunction *mf) { return mf->options->optimize && mf->options->for_size; }
static bool has_canary(const MFunction *mf) { return mf->canary; }

// All but the last make up compile_function. The last is join_piece.
const BackendStage backend_stages[] = {
    {"lives", "find which stack slots are in use at the same time", find_slot_lives, NULL},
    {"legalize", "rewrite the IR that x86-64 has no instruction for", legalize, NULL},
    {"select", "turn IR into machine instructions over virtual registers", select_instructions, NULL},
    {"schedule", "reorder the instructions of hot blocks", schedule_instructions, is_optimized},
    {"allocate", "turn virtual registers into physical ones and stack slots", allocate_registers, NULL},
    {"peephole", "tidy what allocation left", improve_allocated_code, is_optimized},
    {"guard", "set a canary, and check it", guard_stack, has_canary},
    {"frame", "lay out the stack frame, and add the prologue and epilogues", build_frame, NULL},
    {"merge tails", "share the like endings of blocks", merge_tails, is_optimized},
    {"layout", "order the blocks, and choose the jumps between them", lay_out_blocks, NULL},
    {"relay", "send long jumps by way of their neighbours", relay_jumps, is_for_size},
    {"encode", "turn the instructions into bytes, and size the jumps", encode_function, NULL},
    {"assemble", "give the code its address in the object, and its final jumps", assemble_function, NULL},
};
const uint32_t backend_stage_count = COUNT_OF(backend_stages);

// A target that lacks a feature must have had its instructions legalized away.
static void check_features(const MFunction *mf) {
    for_each_machine_inst(inst, mf) {
        if (!has_feature(mf, features_needed(inst)))
            internal_error("the target lacks `%s`", x86_info[inst->op].mnemonic);
    }
}

static void run_stage(MFunction *mf, const BackendStage *stage) {
    const BackendOptions *options = mf->options;
    notify(options->observer, EVENT_BEFORE_STEP, stage->name, mf->source, .machine = mf);
    timer_enter(options->timer, stage->name);
    stage->run(mf);
    timer_leave(options->timer);
    if (options->verify) check_features(mf);
    notify(options->observer, EVENT_AFTER_STEP, stage->name, mf->source, .machine = mf);
}

// So much code is taken to change every register that it may. Then its callers need not wait until it is compiled.
static bool changes_all_registers(const Function *fn) {
    enum { LARGE = 2000 };
    return fn->id_count > LARGE && count_insts(fn) > LARGE;
}

void compile_function(CodePiece *piece, Function *fn, const BackendOptions *options) {
    *piece = (CodePiece){.object = {.symbol_arena = &fn->arena, .module = fn->module}};
    BackendOptions *own = arena_copy(&piece->object.arena, options, sizeof *options);
    own->for_size |= own->optimize && symbol_has(fn->symbol, SYMBOL_COLD);
    if (symbol_has(fn->symbol, SYMBOL_UNOPTIMIZED)) own->optimize = own->for_size = false;
    piece->machine = (MFunction){&piece->object.arena, fn, own, .object = &piece->object, .given_ids = fn->id_count};
    bool changes_all = changes_all_registers(fn);
    for (const BackendStage *stage = backend_stages; stage->run != assemble_function; stage++) {
        if (options->output == OUTPUT_MIR && stage->run == allocate_registers) break;
        if (!stage->applies || stage->applies(&piece->machine)) run_stage(&piece->machine, stage);
        if (options->add_probes && stage->run == lay_out_blocks)
            options->add_probes(&piece->machine, options->probe_context);
    }
    if (changes_all) piece->machine.clobbered = CALLER_SAVED;
}

// In the form of gcc's -fstack-usage.
static void report_stack_usage(const MFunction *mf, FILE *out) {
    const Function *fn = mf->source;
    if (!fn->blocks.count) return; // it holds what has been outlined
    fprintf(out, "%s:%u:%u:%s\t%u\t%s\n", fn->module->files.items[fn->position.file]->text, fn->position.line,
            fn->position.column, fn->symbol->name->text, mf->stack_bytes, mf->has_dynamic_stack ? "dynamic" : "static");
}

void join_piece(Object *object, CodePiece *piece) {
    if (object->options->stack_usage) report_stack_usage(&piece->machine, object->options->stack_usage);
    piece->machine.destination = object;
    run_stage(&piece->machine, &backend_stages[backend_stage_count - 1]);
    notify(object->options->observer, EVENT_PLACED, .machine = &piece->machine);
}

// Finished pieces on their way into the object.
typedef struct {
    Printer printer;
    PieceVec waiting;
    uint32_t waiting_bytes;
    SymbolVec order;     // of the defined functions
    CodePiece **pieces;  // in that order
    uint32_t *preserved; // see BackendOptions
} Joiner;

static void join_and_free(Joiner *joiner, CodePiece *piece) {
    join_piece(joiner->printer.object, piece);
    if (piece->machine.options->output == OUTPUT_ASSEMBLY && !joiner->printer.object->is_elastic)
        print_assembly(&joiner->printer, &piece->machine);
    arena_release(&piece->object.arena);
}

static void join_waiting(Joiner *joiner) {
    if (!joiner->waiting.count) return;
    CodePiece shared;
    Timer *timer = joiner->printer.object->options->timer;
    timer_enter(timer, "outline");
    bool has_shared = outline_repeats(joiner->waiting, &shared);
    timer_leave(timer);
    for_each(piece, joiner->waiting) join_and_free(joiner, *piece);
    if (has_shared) join_and_free(joiner, &shared);
    joiner->waiting.count = joiner->waiting_bytes = 0;
}

// Only so much code waits, which bounds the memory. Functions that the linker may drop one by one share nothing.
static void join_or_hold(Joiner *joiner, CodePiece *piece) {
    enum { MOST_WAITING_BYTES = 64 << 10 };
    const MFunction *mf = &piece->machine;
    if (!may_be_outlined(mf) || mf->size > MOST_WAITING_BYTES) {
        join_and_free(joiner, piece);
        return;
    }
    vec_push(&joiner->printer.object->arena, &joiner->waiting, piece);
    joiner->waiting_bytes += mf->size;
    if (joiner->waiting_bytes > MOST_WAITING_BYTES || mf->options->code.function_sections) join_waiting(joiner);
}

static void make_piece(uint32_t index, void *context) {
    Joiner *joiner = context;
    Symbol *symbol = joiner->order.items[index];
    CodePiece *piece = joiner->pieces[index] = arena_new(&symbol->function->arena, CodePiece);
    compile_function(piece, symbol->function, joiner->printer.object->options);
    // Not even a zero is written for one that changes all registers, since its callers may be reading that entry now.
    RegSet preserved = CALLER_SAVED & ~piece->machine.clobbered;
    if (preserved && piece->machine.options->output != OUTPUT_MIR) joiner->preserved[symbol->id] = preserved;
}

static void take_piece(uint32_t index, void *context) {
    Joiner *joiner = context;
    CodePiece *piece = joiner->pieces[index];
    if (piece->machine.options->output != OUTPUT_MIR) {
        join_or_hold(joiner, piece);
        return;
    }
    print_mir(&joiner->printer, &piece->machine);
    arena_release(&piece->object.arena);
}

// A caller reads what its earlier callees preserve, so it waits for them.
static IndexVec *find_awaited(SymbolVec order, const uint32_t *places, Arena *arena) {
    IndexVec *awaited = arena_array(arena, IndexVec, order.count);
    bool *is_read = arena_array(arena, bool, order.count);
    for (uint32_t i = 0; i < order.count; i++) {
        for_each_pointer(address, order.items[i]->function->addresses) {
            uint32_t place = address->use_count ? places[address->symbol->id] : 0;
            if (place && is_read[place - 1]) vec_push(arena, &awaited[i], place - 1);
        }
        is_read[i] = !changes_all_registers(order.items[i]->function);
    }
    return awaited;
}

// Fills an empty object with the module's code and data. If the output is text, the functions are printed as they come.
static void build_object(Object *object, Module *module, const BackendOptions *given, OutputKind kind, FILE *out) {
    enum { LEAD = 192 };
    BackendOptions *options = arena_copy(&object->arena, given, sizeof *given);
    *object = (Object){object->arena, &object->arena, module, .options = options, .is_elastic = object->is_elastic};
    Arena *arena = &object->arena;
    Joiner joiner = {{object, .out = out}, .preserved = arena_array(arena, uint32_t, module->symbols.count)};
    options->output = kind;
    options->preserved = joiner.preserved;
    uint32_t *places = arena_array(arena, uint32_t, module->symbols.count); // from 1
    options->places = places;
    bool is_watched = options->timer || options->add_probes || (options->observer && options->observer->wants) ||
                      !is_stateless(options->decider);
    Jobs jobs = {.work = make_piece, .finish = take_piece, .context = &joiner, .lead = LEAD};
    SymbolVec functions = bottom_up_functions(module, arena);
    for_each_pointer(symbol, functions) {
        if (!is_defined(symbol)) continue;
        vec_push(arena, &joiner.order, symbol);
        places[symbol->id] = joiner.order.count;
        if (!is_watched) jobs.effort += symbol->function->id_count / (options->optimize ? 1 : 4) + 1;
    }
    jobs.count = joiner.order.count;
    joiner.pieces = arena_array(arena, CodePiece *, jobs.count);
    if (jobs.effort && options->optimize) jobs.awaited = find_awaited(joiner.order, places, arena);
    run_jobs(&jobs);
    join_waiting(&joiner);
    if (kind != OUTPUT_MIR) place_data(object);
    arena_release(&joiner.printer.arena);
}

// NASM wants declarations first, but they are known last, so the code waits in memory.
static void emit_assembly(Object *object, Module *module, const BackendOptions *options, FILE *out) {
    char *code = NULL;
    size_t size = 0;
    FILE *waiting = open_memstream(&code, &size);
    build_object(object, module, options, OUTPUT_ASSEMBLY, waiting);
    fclose(waiting);
    print_assembly_file(&(Printer){object, .out = out}, code, size);
    free(code);
}

void emit_module(Module *module, const BackendOptions *options, OutputKind kind, FILE *out) {
    Object object = {.is_elastic = kind == OUTPUT_OBJECT ? needs_assembler(module)
                                                         : kind == OUTPUT_ASSEMBLY && has_gnu_syntax(module)};
    if (kind == OUTPUT_ASSEMBLY && !object.is_elastic)
        emit_assembly(&object, module, options, out);
    else
        build_object(&object, module, options, kind, out);
    if (kind == OUTPUT_OBJECT || object.is_elastic) {
        timer_enter(options->timer, "write object");
        (object.is_elastic ? print_gnu_source : write_elf)(&object, out);
        timer_leave(options->timer);
    }
    arena_release(&object.arena);
}

ObjectSize measure_object(Module *module, const BackendOptions *options) {
    Object object = {0};
    build_object(&object, module, options, OUTPUT_OBJECT, NULL);
    ObjectSize size = {0};
    for_each_pointer(section, object.sections) {
        if (!(section->flags & SHF_ALLOC) || section->flags & SHF_WRITE) continue;
        uint64_t *data = strcmp(section->name->text, ".eh_frame") ? &size.constants : &size.unwinding;
        *(section->flags & SHF_EXECINSTR ? &size.code : data) += section_size(section);
    }
    arena_release(&object.arena);
    return size;
}

// ---- Estimates

void set_cycles(FunctionCost *cost, const CostTerms *terms, const CostTerms *weights) {
    cost->cycles = weigh_terms(terms, weights);
    cost->instructions = terms->of[TERM_slots] + terms->of[TERM_branches];
}

FunctionCost price_code(const MFunction *mf) {
    FunctionCost cost = {.bytes = mf->size,
                         .spill_cycles = mf->spill_cycles,
                         .allocator_work = mf->allocator_work,
                         .preserved = CALLER_SAVED & ~mf->clobbered};
    for_each(table, mf->tables) cost.bytes += 4 * (uint64_t)table->entries.count;
    if (!mf->options->weights) return cost;
    CostTerms terms = count_terms(mf, expected_flow(mf, mf->arena));
    set_cycles(&cost, &terms, mf->options->weights);
    return cost;
}

FunctionCost measure_function(const Function *fn, const BackendOptions *options) {
    CodePiece piece;
    compile_function(&piece, clone_function(fn), options);
    FunctionCost cost = price_code(&piece.machine);
    function_free(piece.machine.source);
    arena_release(&piece.object.arena);
    return cost;
}
