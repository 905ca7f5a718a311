// Features of a run. The interpreter runs the program once, in a child process, on the same IR that the static
// features describe, and leaves a row of counts for each function and one for the whole in shared memory.
// Hardware counters come from the kernel, for a run of the real executable.
#include "workbench/search/subject.h"

#include "driver/interpret.h"
#include "support/fatal.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/mman.h>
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
    Workshop *workshop;
    Arena arena;
    double *rows;  // the first is the program's; then one for each routine, unit after unit
    char *failure; // shared too
    Map row_by_function, touched, last_address;
    const Function *fn; // that is running,
    uint64_t row;       // and its row; 0 for a function of a library
    const Block *jumped_from;
} Tracer;

static void add(Tracer *watch, uint32_t column, double amount) {
    watch->rows[column] += amount;
    watch->rows[watch->row * ROW_WIDTH + column] += amount;
}

static bool is_watched(Tracer *watch, const Function *fn) {
    if (fn != watch->fn) watch->row = map_get(&watch->row_by_function, key_of(watch->fn = fn));
    return watch->row;
}

static void see_instruction(const Function *fn, const Inst *inst, void *context) {
    Tracer *watch = context;
    if (is_slot_marker(inst) || !is_watched(watch, fn)) return;
    add(watch, category_of(inst->op), 1);
    if (inst->op == OP_CALL) add(watch, direct_callee(inst) ? DIRECT_CALLS : INDIRECT_CALLS, 1);
    if (watch->jumped_from && inst->block->id <= watch->jumped_from->id) add(watch, BACKWARD_JUMPS, 1);
    watch->jumped_from = inst == inst->block->last && inst->block->succs.count ? inst->block : NULL;
}

// The program's working set is not the sum of its functions'.
static void touch(Tracer *watch, uint32_t column, uint64_t piece) {
    uint64_t rows[] = {watch->row, 0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if ((*map_place(&watch->arena, &watch->touched, hash_mix(hash_mix(column, rows[i]), piece) >> 1))++) return;
        watch->rows[rows[i] * ROW_WIDTH + column]++;
    }
}

// A stride is the distance from the last address of the same instruction.
static void note_stride(Tracer *watch, const MemoryAccess *access) {
    uint64_t *last = map_place(&watch->arena, &watch->last_address, (uintptr_t)access->inst + !access->new_bytes);
    uint64_t stride = MAX(*last, access->address) - MIN(*last, access->address);
    uint32_t column = !stride                  ? MEMORY_zero_strides
                      : stride == access->size ? MEMORY_unit_strides
                      : !(stride >> LINE_BITS) ? MEMORY_short_strides
                      : !(stride >> PAGE_BITS) ? MEMORY_page_strides
                                               : MEMORY_far_strides;
    if (*last) add(watch, column, 1);
    *last = access->address;
}

static void see_access(const MemoryAccess *access, void *context) {
    Tracer *watch = context;
    if (!is_watched(watch, access->fn) || !access->size) return;
    bool is_write = access->new_bytes;
    Op base = without_offsets(arg(access->inst, access->inst->op == OP_MEMCPY && !is_write))->op;
    add(watch,
        (is_write ? MEMORY_stack_writes : MEMORY_stack_reads) + (base == OP_SLOT     ? 0
                                                                 : base == OP_GLOBAL ? 1
                                                                                     : 2),
        1);
    add(watch, is_write ? MEMORY_bytes_written : MEMORY_bytes_read, (double)access->size);
    uint64_t end = access->address + access->size - 1;
    for (uint64_t line = access->address >> LINE_BITS; line <= end >> LINE_BITS; line++) {
        touch(watch, MEMORY_lines, line);
        touch(watch, MEMORY_pages, line >> (PAGE_BITS - LINE_BITS));
    }
    note_stride(watch, access);
}

static void interpret_watched(void *context) {
    Tracer *watch = context;
    Workshop *workshop = watch->workshop;
    const Program *program = workshop->program;
    Interpretation request = {.instruction_limit = MOST_INTERPRETED, .observer = {see_instruction, see_access, watch}};
    vec_push(&watch->arena, &request.arguments, program->name);
    for_each(argument, program->arguments) vec_push(&watch->arena, &request.arguments, *argument);
    direct(&workshop->director, workshop->compiler->decider, workshop->plan);
    workshop->director.skips_orders = true;
    if (!load_for_interpreter(workshop->compiler, &request)) exit(EXIT_ERROR);
    if (!freopen(program->input ? program->input : "/dev/null", "r", stdin) || chdir(program->folder) != 0 ||
        !freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr))
        fatal("cannot run %s: %s", program->path, strerror(errno));
    RunResult result = interpret_program(&request);
    if (result.failure && !result.is_over_limit) snprintf(watch->failure, LONGEST_FAILURE, "%s", result.failure);
    if (!result.failure && result.exit_status)
        snprintf(watch->failure, LONGEST_FAILURE, "it exited with status %d", result.exit_status);
}

static void watch_program(Workshop *workshop) {
    Tracer watch = {.workshop = workshop};
    uint64_t count = 1;
    for_each(unit, workshop->units)
        for_each(routine, unit->routines) map_put(workshop->arena, &watch.row_by_function, routine->key, count++);
    watch.rows = mmap(NULL, count * ROW_WIDTH * sizeof(double) + LONGEST_FAILURE, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (watch.rows == MAP_FAILED) fatal("out of memory");
    watch.failure = (char *)(watch.rows + count * ROW_WIDTH);
    ProcessResult ending = call_in_child(interpret_watched, &watch, workshop->campaign->time_limit);
    if (!process_succeeded(&ending))
        fatal("interpreting %s %s", workshop->program->path, describe_ending(&ending, workshop->arena));
    if (*watch.failure) fatal("cannot measure a run of %s: %s", workshop->program->path, watch.failure);
    workshop->dynamic.rows = watch.rows;
    workshop->dynamic.row_by_function = watch.row_by_function;
}

// A function that the watched build did not have counts as one that never ran.
static void copy_counts(const Subject *subject, uint32_t first_column, Vector *vector) {
    Workshop *workshop = subject->workshop;
    if (!workshop->dynamic.rows) watch_program(workshop);
    uint64_t row = *subject->name ? map_get(&workshop->dynamic.row_by_function, subject->routines.items[0]->key) : 0;
    for (uint32_t i = 0; i < vector->count && (row || !*subject->name); i++)
        vector->items[i] = (float)workshop->dynamic.rows[row * ROW_WIDTH + first_column + i];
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
    Workshop *workshop = subject->workshop;
    close(open_counter(0));
    if (*subject->name) usage_error("hardware counters are for a whole program; add --scope program");
    const char *executable, *fault = build_and_check(workshop, workshop->plan, &executable);
    for (uint32_t i = 0; i < COUNT_OF(counters) && !fault; i++) {
        int descriptor = open_counter(i);
        uint64_t count = 0;
        fault = run_program(workshop->arena, workshop->program, executable, workshop->campaign->time_limit).fault;
        if (read(descriptor, &count, sizeof count) != sizeof count) fatal("cannot read a counter: %s", strerror(errno));
        close(descriptor);
        vector->items[i] = (float)count;
    }
    if (fault) fatal("%s %s", workshop->program->path, fault);
    remove_temporary(executable);
}
