// The back end, one function at a time, through the table of stages below.
//
// Callees go first, so that a caller knows which registers they leave alone.
#include "backend/emit/emit.h"
#include "ir/clone.h"
#include "support/fatal.h"

#include <elf.h>
#include <stdlib.h>

static bool is_optimized(const MFunction *mf) { return mf->options->optimize; }
static bool is_for_size(const MFunction *mf) { return mf->options->optimize && mf->options->for_size; }
static bool has_canary(const MFunction *mf) { return mf->canary; }

const BackendStage backend_stages[] = {
    {"lives", "find which stack slots are in use at the same time", find_slot_lives, NULL},
    {"legalize", "rewrite the IR that x86-64 has no instruction for", legalize, NULL},
    {"select", "turn IR into machine instructions over virtual registers", select_instructions, NULL},
    {"schedule", "reorder the instructions of hot blocks", schedule_instructions, is_optimized},
    {"allocate", "turn virtual registers into physical ones and stack slots", allocate_registers, NULL},
    {"peephole", "tidy what allocation left", improve_allocated_code, is_optimized},
    {"guard", "set a canary, and check it", guard_stack, has_canary},
    {"merge tails", "share the like endings of blocks", merge_tails, is_for_size},
    {"frame", "lay out the stack frame, and add the prologue and epilogues", build_frame, NULL},
    {"layout", "order the blocks, and choose the jumps between them", lay_out_blocks, NULL},
    {"relay", "send long jumps by way of their neighbours", relay_jumps, is_for_size},
    {"assemble", "size the jumps, and encode", assemble_function, NULL},
};
const uint32_t backend_stage_count = COUNT_OF(backend_stages);

// A target that lacks a feature must have had its instructions legalized away.
static void check_features(const MFunction *mf) {
    const Target *target = mf->options->target ? mf->options->target : &default_target;
    for_each_machine_inst(inst, mf) {
        if (x86_info[inst->op].needs & ~target->features)
            internal_error("the target lacks `%s`", x86_info[inst->op].mnemonic);
    }
}

// Runs the stages that come before `stop`, or all of them if that is null.
static void run_stages(MFunction *mf, void (*stop)(MFunction *)) {
    const BackendOptions *options = mf->options;
    for (const BackendStage *stage = backend_stages; stage < backend_stages + backend_stage_count; stage++) {
        if (stage->run == stop) return;
        if (stage->applies && !stage->applies(mf)) continue;
        notify(options->observer, (Event){EVENT_BEFORE_STEP, stage->name, mf->source, .machine = mf});
        timer_enter(options->timer, stage->name);
        stage->run(mf);
        timer_leave(options->timer);
        if (options->verify) check_features(mf);
        notify(options->observer, (Event){EVENT_AFTER_STEP, stage->name, mf->source, .machine = mf});
    }
}

static void compile_function(Function *fn, const BackendOptions *options, OutputKind kind, Printer *printer) {
    Arena arena = {0};
    BackendOptions plain = *options;
    plain.optimize = plain.for_size = false;
    if (symbol_has(fn->symbol, SYMBOL_UNOPTIMIZED)) options = &plain;
    MFunction mf = {.arena = &arena, .source = fn, .options = options, .object = printer->object};
    run_stages(&mf, kind == OUTPUT_MIR ? allocate_registers : NULL);
    if (kind == OUTPUT_MIR) print_mir(printer, &mf);
    if (kind == OUTPUT_ASSEMBLY) print_assembly(printer, &mf);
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
    run_stages(&mf, assemble_function);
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
