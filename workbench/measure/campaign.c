// Each program's rows go to a file of their own, and the files are joined at the end, so the result is the same for
// any number of jobs. Under --resume those files stay, named by a hash of everything that went into them.
#include "workbench/measure/campaign.h"

#include "support/fatal.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_JOBS = 256, MOST_SHARDS = 1000000, DEFAULT_TIME_LIMIT = 60, MOST_SECONDS = 1000000 };

// ---- Planning

uint32_t read_job_limit(const CommandLine *line) { return (uint32_t)option_number(line, "-j", 1, 1, MOST_JOBS); }

void read_splitting(Campaign *campaign) {
    const CommandLine *line = campaign->line;
    const char *shard = option_value(line, "--shard") ? option_value(line, "--shard") : "1/1";
    const char *slash = strchr(shard, '/');
    if (!slash) usage_error("--shard takes K/N, as in 1/4, not '%s'", shard);
    campaign->shard_count = (uint32_t)whole_number("--shard", slash + 1, 1, MOST_SHARDS);
    campaign->shard = (uint32_t)whole_number("--shard", arena_string(line->arena, shard, (size_t)(slash - shard)), 1,
                                             campaign->shard_count);
    campaign->job_limit = read_job_limit(line);
    campaign->folder = option_value(line, "--resume");
    if (campaign->folder) make_folder(campaign->folder);
}

void keep_shard(Campaign *campaign) {
    uint64_t count = campaign->programs.count;
    uint32_t first = (uint32_t)((campaign->shard - 1) * count / campaign->shard_count);
    uint32_t end = (uint32_t)(campaign->shard * count / campaign->shard_count);
    campaign->programs = (ProgramVec){campaign->programs.items + first, end - first, end - first};
}

static void protect_files(const Program *program, const char *output) {
    refuse_overwriting(output, program->path);
    for_each(source, program->sources) refuse_overwriting(output, *source);
    if (program->input) refuse_overwriting(output, program->input);
    if (program->expected) refuse_overwriting(output, program->expected);
}

Campaign open_campaign(const CommandLine *line, StringVec outputs) {
    const CompileOptions *options = &line->options;
    if (options->stage != STAGE_LINKED || options->log || options->passes || options->generates_profile ||
        options->uses_profile)
        usage_error("'minicc %s' builds whole programs its own way: it takes no -c, -S, -E, --emit, --log, --passes or "
                    "-fprofile",
                    line->command->name);
    for_each(output, outputs)
        for (const char **other = outputs.items; *output && other < output; other++)
            if (*other && (!strcmp(*output, *other) || is_same_file(*output, *other)))
                usage_error("'%s' is named as two different outputs", *output);
    check_files(line);
    ProgramVec programs = {0};
    for_each(path, line->operands) {
        Program program = load_program(line->arena, *path);
        const char *missing = find_missing_file(&program);
        if (missing) fatal("%s needs '%s', which is not there", *path, missing);
        for_each(output, outputs) protect_files(&program, *output);
        for_each(other, programs)
            if (!strcmp(program_label(line->arena, other), program_label(line->arena, &program)))
                usage_error("%s and %s have the same name and code base, so their rows could not be told apart",
                            other->path, *path);
        vec_push(line->arena, &programs, program);
    }
    return (Campaign){line, programs,
                      .time_limit = (uint32_t)option_number(line, "--time-limit", DEFAULT_TIME_LIMIT, 1, MOST_SECONDS)};
}

void require_learned_decisions(const CommandLine *line) {
    if (line->options.level < LEVEL_O2) usage_error("-O0 and -O1 take no learned decisions; use -O2, -O3 or -Os");
}

Campaign plan_campaign(const CommandLine *line, StringVec outputs) {
    require_learned_decisions(line);
    Campaign campaign = open_campaign(line, outputs);
    read_splitting(&campaign);
    keep_shard(&campaign);
    return campaign;
}

// What `search` finds is replayed by `compile`, so it has the same default. The other commands keep files apart.
CompileOptions options_for_program(const Campaign *campaign, const Program *program) {
    CompileOptions options = options_for_sources(&campaign->line->options, program->sources, program->flags);
    options.output = NULL;
    if (options.whole_program == WHOLE_BY_DEFAULT && strcmp(campaign->line->command->name, "search") != 0)
        options.whole_program = WHOLE_NEVER;
    vec_push(options.arena, &options.frontend.warning_options, "-w");
    return options;
}

const char *program_label(Arena *arena, const Program *program) {
    return strcmp(program->codebase, program->name) ? arena_format(arena, "%s/%s", program->codebase, program->name)
                                                    : program->name;
}

// ---- What --resume keeps

uint64_t mix_file_date(uint64_t hash, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return hash;
    return hash_mix(hash_mix(hash, (uint64_t)status.st_mtim.tv_sec), (uint64_t)status.st_mtim.tv_nsec);
}

// A word may name model files.
static uint64_t mix_setting(uint64_t hash, const char *word, Arena *arena) {
    for (char *rest = arena_format(arena, "%s", word); rest;) hash = mix_file_date(hash, strsep(&rest, ",="));
    return mix_text(hash, word);
}

// Of minicc itself, of the preprocessed sources, and of what the program is run on.
static uint64_t hash_program(const Campaign *campaign, const Program *program) {
    CompileOptions options = options_for_program(campaign, program);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    Compiler *compiler = compiler_new(&options);
    for_each(source, program->sources)
        if (!compile_source(compiler, (Input){.text = *source}, STAGE_PREPROCESSED, stream)) exit(EXIT_ERROR);
    compiler_finish(compiler, false);
    fclose(stream);
    uint64_t hash = mix_text(mix_text(hash_bytes(text, size), program->path), program->name);
    free(text);
    const char *files[] = {"/proc/self/exe", program->path, program->input, program->expected};
    for (size_t i = 0; i < COUNT_OF(files); i++) hash = mix_file_date(hash, files[i]);
    return hash;
}

// Of the words that can change a program's rows.
static uint64_t hash_request(const CommandLine *line) {
    static const char *const ignored[] = {"-j", "-o", "--shard", "--csv", "--html"};
    static const char *const switches[] = {"--each", "--brief"}; // also ignored, and they take no value
    uint64_t hash = mix_text(0, line->command->name);
    for (const char **word = line->words.items, **end = word + line->words.count; word < end; word++) {
        const char *option =
            arena_string(line->arena, *word, strncmp(*word, "--", 2) ? strnlen(*word, 2) : strcspn(*word, "="));
        if (has_word(WORDS_IN(ignored), option)) {
            word += !strcmp(*word, option);
        } else if (!has_word(WORDS_IN(switches), *word) && !has_word(WORDS_OF(line->operands), *word)) {
            hash = mix_setting(hash, *word, line->arena);
        }
    }
    return hash;
}

static const char *kept_path(const Campaign *campaign, const Program *program, uint64_t hash, const char *extension) {
    return arena_format(campaign->line->arena, "%s/%.100s-%016" PRIx64 "%s", campaign->folder, program->name,
                        hash_mix(hash, hash_program(campaign, program)), extension);
}

// Returns whether it held anything.
static bool copy_file(const char *path, FILE *out) {
    Arena scratch = {0};
    FileText file = read_file(&scratch, path);
    fwrite(file.text, 1, file.length, out);
    arena_release(&scratch);
    return file.length;
}

static void keep_file(const char *path, const char *kept) {
    Output output = output_open(kept);
    copy_file(path, output.stream);
    output_commit(&output);
}

// ---- Profiles

// No policy changes these counts, so all the campaigns that share a folder share them.
const char *profile_program(const Campaign *campaign, const Program *program) {
    CompileOptions options = options_for_program(campaign, program);
    const char *kept = campaign->folder ? kept_path(campaign, program, options.level, ".profile") : NULL;
    if (kept && access(kept, F_OK) == 0) return kept;
    const char *by_hand = "all=hand", *executable = temporary_file("");
    const char *counts = options.profile_path = temporary_file(".profile");
    options.policies = (StringVec){&by_hand, 1, 1};
    options.generates_profile = true;
    options.replay = NULL;
    Compiler *compiler = first_choice_compiler(&options);
    if (!build_executable(compiler, executable)) fatal("cannot build %s", program->path);
    compiler_finish(compiler, false);
    const char *fault = run_repeatably(options.arena, program, executable, campaign->time_limit).fault;
    if (fault) fatal("%s %s", program->path, fault);
    if (!read_file(options.arena, counts).length)
        fatal("%s wrote no profile; it must end through exit or by returning from main", program->path);
    remove_temporary(executable);
    if (kept) keep_file(counts, kept);
    return counts;
}

// ---- Running

// The child ends with its parent, and leaves the parent's files alone.
static pid_t start_child(void) {
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) fatal("cannot start a process: %s", strerror(errno));
    if (!child) prctl(PR_SET_PDEATHSIG, SIGTERM);
    return child;
}

static ProcessResult ending_of(int status) {
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return (ProcessResult){
        .exit_status = signal ? 0 : WEXITSTATUS(status), .signal = signal, .timed_out = signal == SIGALRM};
}

ProcessResult call_in_child(void (*function)(void *context), void *context, uint32_t seconds) {
    pid_t child = start_child();
    if (!child) {
        alarm(seconds);
        function(context);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return ending_of(status);
}

void *shared_memory(size_t size) {
    void *memory = mmap(NULL, MAX(size, 1), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) fatal("out of memory");
    return memory;
}

// Returns which task it was. After a failure the others are stopped and waited for, so that they have removed their
// files. A task's process is 0 unless it is running.
static uint32_t finish_one_task(const Campaign *campaign, pid_t *processes, uint32_t count, const char *const *names) {
    int status = 0;
    pid_t child = wait(&status);
    uint32_t index = 0;
    while (index + 1 < count && processes[index] != child) index++;
    processes[index] = 0;
    ProcessResult ending = ending_of(status);
    if (process_succeeded(&ending)) return index;
    for (uint32_t i = 0; i < count; i++)
        if (processes[i] && kill(processes[i], SIGTERM) == 0) waitpid(processes[i], NULL, 0);
    if (!ending.signal) exit(ending.exit_status);
    fatal("measuring %s %s", names ? names[index] : "a candidate", describe_ending(&ending, campaign->line->arena));
}

// Deals the cores that this process may use to the slots, like cards, and keeps those of one slot.
static void keep_to_cores_of(uint32_t slot, uint32_t slot_count) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) return;
    uint32_t hands = MIN(slot_count, (uint32_t)CPU_COUNT(&cores)), dealt = 0;
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && dealt++ % hands != slot % hands) CPU_CLR(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

// A task runs in one of `job_limit` slots: a new one at first, and later that of the task that has just finished.
void run_tasks(const Campaign *campaign, uint32_t count, void (*task)(uint32_t index, void *context), void *context,
               const char *const *names) {
    pid_t *processes = arena_array(campaign->line->arena, pid_t, count);
    uint32_t *slots = arena_array(campaign->line->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) slots[i] = i;
    for (uint32_t started = 0, finished = 0; finished < count;) {
        if (started == count || started - finished == campaign->job_limit) {
            uint32_t index = finish_one_task(campaign, processes, count, names);
            if (started < count) slots[started] = slots[index];
            finished++;
            if (names)
                fprintf(stderr, "%s: [%u/%u] %s\n", campaign->line->command->name, finished, count, names[index]);
        } else if ((processes[started] = start_child())) {
            started++;
        } else {
            if (campaign->shares_out_cores) keep_to_cores_of(slots[started], campaign->job_limit);
            task(started, context);
            exit(EXIT_SUCCESS);
        }
    }
}

typedef struct {
    const Campaign *campaign;
    Job *job;
    void *context;
    StringVec paths; // for each program's rows
} Jobs;

static void do_job(uint32_t index, void *context) {
    const Jobs *jobs = context;
    const Campaign *campaign = jobs->campaign;
    const Program *program = &campaign->programs.items[index];
    const char *path = jobs->paths.items[index];
    const char *kept = campaign->folder ? kept_path(campaign, program, hash_request(campaign->line), ".csv") : NULL;
    bool is_done = kept && access(kept, F_OK) == 0;
    Output rows = {.stream = fopen(path, "we"), .path = path};
    if (!rows.stream) fatal("cannot write '%s': %s", path, strerror(errno));
    if (is_done)
        copy_file(kept, rows.stream);
    else
        jobs->job(campaign, program, rows.stream, jobs->context);
    output_commit(&rows);
    if (kept && !is_done && !(campaign->stop && *campaign->stop)) keep_file(path, kept);
}

bool run_campaign(const Campaign *campaign, Job *job, void *context, FILE *out) {
    Jobs jobs = {campaign, job, context, {0}};
    StringVec names = {0};
    for_each(program, campaign->programs) {
        vec_push(campaign->line->arena, &jobs.paths, temporary_file(".csv"));
        vec_push(campaign->line->arena, &names, program->name);
    }
    run_tasks(campaign, names.count, do_job, &jobs, names.items);
    bool has_rows = false;
    for_each(path, jobs.paths) {
        has_rows |= copy_file(*path, out);
        remove_temporary(*path);
    }
    return has_rows;
}
