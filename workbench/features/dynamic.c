// Features of a run. The interpreter runs the program once, in a child process, on the same IR that the static
// features describe, and leaves a row of counts for each function and one for the whole in shared memory.
// Hardware counters come from the kernel, for a run of the real executable.
#include "workbench/search/subject.h"

#include "driver/interpret.h"
#include "support/fatal.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

// A longer run is described by its beginning.
enum { MOST_INTERPRETED = 20000000 };
enum { LINE_BITS = 6, PAGE_BITS = 12, LONGEST_FAILURE = 512 };

// X(name)
// clang-format off
#define MEMORY_COLUMNS(X) \
    X(stack_reads) X(global_reads) X(pointer_reads) X(stack_writes) X(global_writes) X(pointer_writes) X(bytes_read) \
    X(bytes_written) X(lines) X(pages) X(zero_strides) X(unit_strides) X(short_strides) X(page_strides) X(far_strides)
// clang-format on

// The columns of both sets: the categories first.
enum {
    DIRECT_CALLS = CATEGORY_COUNT,
    INDIRECT_CALLS,
    BACKWARD_JUMPS,
    EXECUTED_WIDTH,
    BEFORE_MEMORY = EXECUTED_WIDTH - 1,
#define X(name) MEMORY_##name,
    MEMORY_COLUMNS(X)
#undef X
        ROW_WIDTH
};

void name_executed(StringVec *names, Arena *arena) {
#define X(name, letter) #name ","
    *names = split_at_commas(arena, CATEGORIES(X) "direct_calls,indirect_calls,backward_jumps");
#undef X
}

void name_memory(StringVec *names, Arena *arena) {
    *names = split_at_commas(arena, MEMORY_COLUMNS(COLUMN_NAME));
    names->count--;
}

// ---- Watching the interpreter

typedef struct {
    Experiment *experiment;
    Arena arena;
    double *rows;  // the first is the program's; then one for each snapshot, unit after unit
    char *failure; // shared too
    Map row_by_function, touched, last_address;
    const Function *fn; // that is running,
    uint64_t row;       // and its row; 0 for a function of a library
    const Block *jumped_from;
} Tracer;

static void add(Tracer *tracer, uint32_t column, double amount) {
    tracer->rows[column] += amount;
    tracer->rows[tracer->row * ROW_WIDTH + column] += amount;
}

static bool is_watched(Tracer *tracer, const Function *fn) {
    if (fn != tracer->fn) tracer->row = map_get(&tracer->row_by_function, key_of(tracer->fn = fn));
    return tracer->row;
}

static void see_instruction(const Function *fn, const Inst *inst, void *context) {
    Tracer *tracer = context;
    if (is_slot_marker(inst) || !is_watched(tracer, fn)) return;
    add(tracer, category_of(inst->op), 1);
    if (inst->op == OP_CALL) add(tracer, direct_callee(inst) ? DIRECT_CALLS : INDIRECT_CALLS, 1);
    if (tracer->jumped_from && inst->block->id <= tracer->jumped_from->id) add(tracer, BACKWARD_JUMPS, 1);
    tracer->jumped_from = inst == inst->block->last && inst->block->succs.count ? inst->block : NULL;
}

// The program's working set is not the sum of its functions'.
static void touch(Tracer *tracer, uint32_t column, uint64_t piece) {
    uint64_t rows[] = {tracer->row, 0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if ((*map_place(&tracer->arena, &tracer->touched, hash_mix(hash_mix(column, rows[i]), piece) >> 1))++) return;
        tracer->rows[rows[i] * ROW_WIDTH + column]++;
    }
}

// A stride is the distance from the last address of the same instruction.
static void note_stride(Tracer *tracer, const MemoryAccess *access) {
    uint64_t *last = map_place(&tracer->arena, &tracer->last_address, (uintptr_t)access->inst + !access->new_bytes);
    uint64_t stride = MAX(*last, access->address) - MIN(*last, access->address);
    uint32_t column = !stride                  ? MEMORY_zero_strides
                      : stride == access->size ? MEMORY_unit_strides
                      : !(stride >> LINE_BITS) ? MEMORY_short_strides
                      : !(stride >> PAGE_BITS) ? MEMORY_page_strides
                                               : MEMORY_far_strides;
    if (*last) add(tracer, column, 1);
    *last = access->address;
}

static void see_access(const MemoryAccess *access, void *context) {
    Tracer *tracer = context;
    if (!is_watched(tracer, access->fn)) return;
    bool is_write = access->new_bytes;
    Op base = without_offsets(arg(access->inst, access->inst->op == OP_MEMCPY && !is_write))->op;
    uint32_t place = base == OP_SLOT ? 0 : base == OP_GLOBAL ? 1 : 2; // the stack, a global, or through a pointer
    add(tracer, (is_write ? MEMORY_stack_writes : MEMORY_stack_reads) + place, 1);
    add(tracer, is_write ? MEMORY_bytes_written : MEMORY_bytes_read, (double)access->size);
    uint64_t end = access->address + access->size - 1;
    for (uint64_t line = access->address >> LINE_BITS; line <= end >> LINE_BITS; line++) {
        touch(tracer, MEMORY_lines, line);
        touch(tracer, MEMORY_pages, line >> (PAGE_BITS - LINE_BITS));
    }
    note_stride(tracer, access);
}

static void interpret_watched(void *context) {
    Tracer *tracer = context;
    Experiment *experiment = tracer->experiment;
    const Program *program = experiment->program;
    Interpretation request = {.instruction_limit = MOST_INTERPRETED, .observer = {see_instruction, see_access, tracer}};
    vec_push(&tracer->arena, &request.arguments, program->name);
    for_each(argument, program->arguments) vec_push(&tracer->arena, &request.arguments, *argument);
    follow_up_to_orders(experiment, experiment->current.answers);
    if (!load_for_interpreter(experiment->compiler, &request)) exit(EXIT_ERROR);
    if (!freopen(program->input ? program->input : "/dev/null", "r", stdin) || chdir(program->folder) != 0 ||
        !freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr))
        fatal("cannot run %s: %s", program->path, strerror(errno));
    RunResult result = interpret_program(&request);
    if (result.failure && !result.is_over_limit) snprintf(tracer->failure, LONGEST_FAILURE, "%s", result.failure);
    if (!result.failure && result.exit_status)
        snprintf(tracer->failure, LONGEST_FAILURE, "it exited with status %d", result.exit_status);
}

static void watch_program(Experiment *experiment) {
    Tracer tracer = {.experiment = experiment};
    uint64_t count = 1;
    for_each(unit, experiment->units)
        for_each(snapshot, unit->snapshots) map_put(experiment->arena, &tracer.row_by_function, snapshot->key, count++);
    tracer.rows = shared_memory(count * ROW_WIDTH * sizeof(double) + LONGEST_FAILURE);
    tracer.failure = (char *)(tracer.rows + count * ROW_WIDTH);
    ProcessResult ending = call_in_child(interpret_watched, &tracer, experiment->campaign->time_limit);
    if (!process_succeeded(&ending))
        fatal("interpreting %s %s", experiment->program->path, describe_ending(&ending, experiment->arena));
    if (*tracer.failure) fatal("cannot measure a run of %s: %s", experiment->program->path, tracer.failure);
    experiment->dynamic.rows = tracer.rows;
    experiment->dynamic.row_by_function = tracer.row_by_function;
}

// A function that the watched build did not have counts as one that never ran.
static void copy_counts(const Subject *subject, uint32_t first_column, Vector *vector) {
    Experiment *experiment = subject->experiment;
    if (!experiment->dynamic.rows) watch_program(experiment);
    uint64_t row = *subject->name ? map_get(&experiment->dynamic.row_by_function, subject->snapshots.items[0]->key) : 0;
    for (uint32_t i = 0; i < vector->count && (row || !*subject->name); i++)
        vector->items[i] = (float)experiment->dynamic.rows[row * ROW_WIDTH + first_column + i];
}

void measure_executed(const Subject *subject, Vector *vector) { copy_counts(subject, 0, vector); }
void measure_memory(const Subject *subject, Vector *vector) { copy_counts(subject, EXECUTED_WIDTH, vector); }

// ---- Hardware counters

static const struct {
    const char *name;
    uint64_t event;
} counters[] = {
    {"cycles", PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_COUNT_HW_INSTRUCTIONS},
    {"branches", PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch_misses", PERF_COUNT_HW_BRANCH_MISSES},
    {"cache_references", PERF_COUNT_HW_CACHE_REFERENCES},
    {"cache_misses", PERF_COUNT_HW_CACHE_MISSES},
};

void name_counters(StringVec *names, Arena *arena) {
    for (size_t i = 0; i < COUNT_OF(counters); i++) vec_push(arena, names, counters[i].name);
}

// It counts in the children of this process, from when they start their programs.
static int open_counter(uint32_t index) {
    struct perf_event_attr request = {.type = PERF_TYPE_HARDWARE,
                                      .size = sizeof request,
                                      .config = counters[index].event,
                                      .disabled = 1,
                                      .inherit = 1,
                                      .enable_on_exec = 1,
                                      .exclude_kernel = 1,
                                      .exclude_hv = 1};
    int descriptor = (int)syscall(SYS_perf_event_open, &request, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0)
        fatal("this machine offers no hardware counters (perf_event_open for %s: %s); the sets executed and memory "
              "need none",
              counters[index].name, strerror(errno));
    return descriptor;
}

// A run for each counter, since a processor has only a few, and would otherwise count each for part of the time.
void measure_counters(const Subject *subject, Vector *vector) {
    Experiment *experiment = subject->experiment;
    close(open_counter(0));
    if (*subject->name) usage_error("hardware counters are for a whole program; add --scope program");
    const char *executable, *fault = build_and_check(experiment, experiment->current.answers, &executable);
    for (uint32_t i = 0; i < COUNT_OF(counters) && !fault; i++) {
        int descriptor = open_counter(i);
        uint64_t count = 0;
        fault = run_build(experiment, executable).fault;
        if (read(descriptor, &count, sizeof count) != sizeof count) fatal("cannot read a counter: %s", strerror(errno));
        close(descriptor);
        vector->items[i] = (float)count;
    }
    if (fault) fatal("%s %s", experiment->program->path, fault);
    remove_temporary(executable);
}
