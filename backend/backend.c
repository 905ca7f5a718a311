// The back end, one function at a time:
//
//     lives      find which stack slots are in use at the same time
//     legalize   rewrite the IR that x86-64 has no instruction for
//     select     IR to machine instructions over virtual registers
//     schedule   reorder the instructions of hot blocks
//     allocate   virtual registers to physical ones and stack slots
//     peephole   tidy what allocation left
//     guard      under -fstack-protector, set a canary and check it
//     merge      at -Os, share the like endings of blocks
//     frame      lay out the stack frame; add prologue and epilogues
//     layout     order the blocks, and choose the jumps between them
//     relay      at -Os, send long jumps by way of their neighbours
//     assemble   size the jumps, then encode or print
//
// Callees go first, so that a caller knows which registers they leave alone.
#include "backend/emit/emit.h"
#include "ir/clone.h"

#include <elf.h>
#include <stdlib.h>

static void run_stage(MFunction *mf, const char *name, void (*stage)(MFunction *)) {
    notify(mf->options->observer, (Event){EVENT_BEFORE_STEP, name, mf->source, .machine = mf});
    timer_enter(mf->options->timer, name);
    stage(mf);
    timer_leave(mf->options->timer);
    notify(mf->options->observer, (Event){EVENT_AFTER_STEP, name, mf->source, .machine = mf});
}

static void make_machine_code(MFunction *mf) {
    run_stage(mf, "lives", find_slot_lives);
    run_stage(mf, "legalize", legalize);
    run_stage(mf, "select", select_instructions);
    if (mf->options->optimize) run_stage(mf, "schedule", schedule_instructions);
}

static void finish_machine_code(MFunction *mf) {
    run_stage(mf, "allocate", allocate_registers);
    if (mf->options->optimize) run_stage(mf, "peephole", improve_allocated_code);
    if (mf->canary) run_stage(mf, "guard", guard_stack);
    if (mf->options->optimize && mf->options->for_size) run_stage(mf, "merge tails", merge_tails);
    run_stage(mf, "frame", build_frame);
    run_stage(mf, "layout", lay_out_blocks);
    if (mf->options->optimize && mf->options->for_size) run_stage(mf, "relay", relay_jumps);
}

static void compile_function(Function *fn, const BackendOptions *options, OutputKind kind, Printer *printer) {
    Arena arena = {0};
    BackendOptions plain = *options;
    plain.optimize = plain.for_size = false;
    if (symbol_has(fn->symbol, SYMBOL_UNOPTIMIZED)) options = &plain;
    MFunction mf = {.arena = &arena, .source = fn, .options = options, .object = printer->object};
    make_machine_code(&mf);
    if (kind == OUTPUT_MIR) {
        print_mir(printer, &mf);
    } else {
        finish_machine_code(&mf);
        run_stage(&mf, "assemble", assemble_function);
        if (kind == OUTPUT_ASSEMBLY) print_assembly(printer, &mf);
    }
    arena_release(&arena);
}

static void compile_functions(Module *module, const BackendOptions *options, OutputKind kind, Printer *printer) {
    SymbolVec order = bottom_up_functions(module, &printer->object->arena);
    for_each(symbol, order)
        if (is_defined(*symbol)) compile_function((*symbol)->function, options, kind, printer);
}

// NASM wants declarations first, but they are known last, so the code waits in memory.
static void emit_assembly(Module *module, const BackendOptions *options, Object *object, FILE *out) {
    char *code = NULL;
    size_t size = 0;
    Printer printer = {.object = object, .out = open_memstream(&code, &size)};
    compile_functions(module, options, OUTPUT_ASSEMBLY, &printer);
    fclose(printer.out);
    printer.out = out;
    place_data(object);
    print_assembly_header(&printer);
    fwrite(code, 1, size, out);
    print_assembly_data(&printer, hash_bytes(code, size));
    free(code);
}

void emit_module(Module *module, const BackendOptions *options, OutputKind kind, FILE *out) {
    Object object = {.module = module,
                     .code = options->code,
                     .is_for_nasm = kind == OUTPUT_ASSEMBLY,
                     .prefix_maps = options->prefix_maps};
    if (kind == OUTPUT_ASSEMBLY)
        emit_assembly(module, options, &object, out);
    else
        compile_functions(module, options, kind, &(Printer){.object = &object, .out = out});
    if (kind == OUTPUT_OBJECT) {
        timer_enter(options->timer, "write object");
        place_data(&object);
        write_elf(&object, out);
        timer_leave(options->timer);
    }
    arena_release(&object.arena);
}

ObjectSize measure_object(Module *module, const BackendOptions *options) {
    Object object = {.module = module};
    compile_functions(module, options, OUTPUT_OBJECT, &(Printer){.object = &object});
    place_data(&object);
    ObjectSize size = {0};
    for_each(each, object.sections) {
        const Section *section = *each;
        if (!(section->flags & SHF_ALLOC) || section->flags & SHF_WRITE) continue;
        uint64_t *data = strcmp(section->name->text, ".eh_frame") ? &size.constants : &size.unwinding;
        *(section->flags & SHF_EXECINSTR ? &size.code : data) += section_size(section);
    }
    arena_release(&object.arena);
    return size;
}

// ---- Estimates

// An out-of-order core overlaps most latency, so an instruction is charged its issue slots and a share of the rest.
static double cycles_of(const MInst *inst) {
    const double latency_share = 0.2;
    double slots = 1 + (reads_memory(inst) && inst->op != M_MOV ? 0.5 : 0) + (writes_memory(inst) ? 0.5 : 0);
    return slots / ISSUE_WIDTH + latency_share * (MAX(latency_of(inst), 1) - 1);
}

static double cycles_of_block(const MBlock *block) {
    const double taken_jump = 0.75, misprediction = 6; // the latter as if prediction removed half of the static misses
    double cycles = 0, likeliest = 0;
    for_each(inst, block->insts) cycles += cycles_of(inst);
    for_each(edge, block->succs) {
        if (edge->block->id != block->id + 1) cycles += taken_jump * edge->probability;
        likeliest = MAX(likeliest, edge->probability);
    }
    return block->succs.count > 1 ? cycles + misprediction * (1 - likeliest) : cycles;
}

FunctionCost measure_function(const Function *fn, const BackendOptions *options) {
    Arena arena = {0};
    Object object = {.module = fn->module};
    MFunction mf = {.arena = &arena, .source = clone_function(fn), .options = options, .object = &object};
    for_each(address, mf.source->addresses)
        if (options->preserved && (*address)->symbol->function)
            placement_of(&object, (*address)->symbol)->preserved = options->preserved[(*address)->symbol->id];
    make_machine_code(&mf);
    finish_machine_code(&mf);
    FunctionCost cost = {
        .bytes = size_function(&mf, 0), .spill_cycles = mf.spill_cycles, .allocator_work = mf.allocator_work};
    cost.preserved = CALLER_SAVED & ~mf.clobbered;
    for_each(table, mf.tables) cost.bytes += 4 * (uint64_t)table->entries.count;
    for_each(block, mf.blocks) cost.cycles += (*block)->frequency * cycles_of_block(*block);
    function_free(mf.source);
    arena_release(&object.arena);
    arena_release(&arena);
    return cost;
}
