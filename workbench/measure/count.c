// The back end frees each function's code as soon as it has joined the object, long before the program can run. So the
// code is copied on its way past, and priced afterwards.
#include "workbench/measure/count.h"

#include "backend/emit/emit.h"
#include "driver/whole/whole.h"
#include "support/fatal.h"
#include "workbench/measure/probes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    CountedRun run;
    uint32_t counter_count;
    Map symbols; // by the id of a name: a Symbol that outlives the modules
} Counting;

static CountedFunction *add_function(CountedRun *run, const Function *fn, FunctionCost cost) {
    vec_push(&run->arena, &run->functions,
             (CountedFunction){key_of(fn), .expected_calls = fn->entry_count, .cost = cost});
    map_put(&run->arena, &run->by_key, key_of(fn), run->functions.count);
    return &vec_last(run->functions);
}

// ---- Building

// The cost model asks of a symbol only its name, and whether the program defines it.
static Symbol *lasting_symbol(Counting *counting, const Symbol *symbol) {
    uint64_t *place = map_place(&counting->run.arena, &counting->symbols, symbol->name->id);
    if (!*place) *place = (uintptr_t)arena_copy(&counting->run.arena, &(Symbol){.name = symbol->name}, sizeof *symbol);
    Symbol *lasting = (Symbol *)(uintptr_t)*place;
    if (is_defined(symbol)) lasting->alias_of = lasting;
    return lasting;
}

static MFunction copy_code(Counting *counting, const MFunction *mf) {
    Arena *arena = &counting->run.arena;
    MFunction code = {0};
    for_each_pointer(block, mf->blocks) vec_push(arena, &code.blocks, arena_copy(arena, block, sizeof *block));
    for_each_pointer(block, code.blocks) {
        block->insts.items = arena_copy(arena, block->insts.items, block->insts.count * sizeof(MInst));
        block->succs.items = arena_copy(arena, block->succs.items, block->succs.count * sizeof(MEdge));
        for_each(edge, block->succs) edge->block = code.blocks.items[edge->block->id];
        for_each(inst, block->insts)
            if (inst->form == FORM_SYMBOL || inst->address.kind == AT_SYMBOL || inst->address.kind == AT_GOT)
                inst->address.symbol = lasting_symbol(counting, inst->address.symbol);
    }
    return code;
}

static void keep_and_probe(MFunction *mf, void *context) {
    Counting *counting = context;
    encode_function(mf);
    lasting_symbol(counting, mf->source->symbol);
    CountedFunction *function = add_function(&counting->run, mf->source, price_code(mf));
    function->code = copy_code(counting, mf);
    function->first_counter = counting->counter_count;
    counting->counter_count += add_probes(mf, counting->counter_count);
    if (counting->counter_count > MOST_PROBES) fatal("a program may have at most %d edges to count", MOST_PROBES);
}

// The runtime joins the compiler's inputs for the length of this one build.
static bool build_with_probes(Counting *counting, Compiler *compiler, const char *executable, const char *counts) {
    const char *runtime = temporary_file(".o");
    Output object = output_open(runtime);
    write_probe_runtime(counts, object.stream);
    output_commit(&object);
    CompileOptions options = *compiler->options;
    options.inputs.capacity = options.inputs.count;
    vec_push(&counting->run.arena, &options.inputs, (Input){runtime, LANGUAGE_BY_EXTENSION});
    Compiler probing = *compiler;
    probing.options = probing.code_options = &options;
    probing.backend.weights = NULL;
    probing.backend.add_probes = keep_and_probe;
    probing.backend.probe_context = counting;
    decider_restart(compiler->decider);
    bool is_built = build_executable(&probing, executable);
    remove_temporary(runtime);
    return is_built;
}

// ---- Running

// Of the executable, but for the name of its counts, and of what it is run on.
static uint64_t hash_run(const Program *program, const char *executable, const char *counts) {
    Arena scratch = {0};
    FileText file = read_file(&scratch, executable);
    char *name = memmem(file.text, file.length, counts, strlen(counts));
    if (name) memset(name, 0, strlen(counts));
    uint64_t hash = mix_file_date(mix_file_date(hash_bytes(file.text, file.length), program->path), program->input);
    arena_release(&scratch);
    return hash;
}

// Null after a fault. What --resume keeps has one more counter, which holds the hash of the output.
static const EdgeCounter *run_and_read(Counting *counting, const Campaign *campaign, const Program *program,
                                       const char *executable, const char *counts, Arena *arena) {
    const char *kept = campaign->folder ? arena_format(arena, "%s/%.100s-%016" PRIx64 ".counts", campaign->folder,
                                                       program->name, hash_run(program, executable, counts))
                                        : NULL;
    size_t size = (counting->counter_count + 1) * sizeof(EdgeCounter);
    FileText file = kept ? try_read_file(arena, kept) : (FileText){0};
    EdgeCounter *counters = (void *)file.text;
    if (file.length == size) {
        counting->run.output_hash = counters[counting->counter_count].runs;
        return counters;
    }
    if (truncate(counts, (off_t)size) != 0) fatal("cannot write '%s'", counts);
    ProgramRun run = run_repeatably(campaign->line->arena, program, executable, campaign->time_limit);
    if ((counting->run.fault = run.fault)) return NULL;
    counters = (void *)read_file(arena, counts).text;
    counting->run.output_hash = counters[counting->counter_count].runs = run.output_hash;
    if (!kept) return counters;
    Output output = output_open(kept);
    fwrite(counters, 1, size, output.stream);
    output_commit(&output);
    return counters;
}

// ---- Pricing

static void price(CountedRun *run, CountedFunction *function, const EdgeCounter *counters, const CostTerms *weights) {
    const MFunction *code = &function->code;
    function->calls = (double)counters->runs;
    function->flow = counted_flow(code, counters, &run->arena);
    CostTerms terms = count_terms(code, function->flow);
    set_cycles(&function->cost, &terms, weights);
    function->cost.spill_cycles = 0;
    for_each_pointer(block, code->blocks)
        function->cost.spill_cycles += function->flow[block->id].runs * block->spill_cycles;
    add_terms(&run->terms, &terms);
    add_cost(&run->total, function->cost);
}

CountedRun count_run(const Campaign *campaign, const Program *program, Compiler *compiler) {
    Counting counting = {0};
    Arena scratch = {0};
    const char *executable = temporary_file(""), *counts = temporary_file(".counts");
    const char *absolute = resolve_profile_path(&scratch, counts);
    const EdgeCounter *counters = NULL;
    if (build_with_probes(&counting, compiler, executable, absolute))
        counters = run_and_read(&counting, campaign, program, executable, absolute, &scratch);
    else
        counting.run.fault = "did not build";
    for_each(function, counting.run.functions)
        if (counters) price(&counting.run, function, counters + function->first_counter, compiler->backend.weights);
    remove_temporary(executable);
    remove_temporary(counts);
    arena_release(&scratch);
    return counting.run;
}

CountedRun count_bytes(const Program *program, Compiler *compiler) {
    CountedRun run = {0};
    OptimizedProgram optimized = optimize_program(compiler, own_sources(program));
    BackendOptions backend = compiler->backend;
    backend.weights = NULL;
    for_each(fn, optimized.functions)
        add_cost(&run.total, add_function(&run, *fn, measure_function(*fn, &backend))->cost);
    free_program(&optimized);
    return run;
}

const CountedFunction *find_counted(const CountedRun *run, uint64_t key) {
    uint64_t index = map_get(&run->by_key, key);
    return index ? &run->functions.items[index - 1] : NULL;
}
