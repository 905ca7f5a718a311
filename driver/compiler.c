// The only file that knows every stage. A source goes front end, optimizer, back end, and each stage
// hands a Module to the next, so `--emit ir` and a `.ir` input can leave and join at the same place.
#include "driver/compiler.h"

#include "driver/dependencies.h"
#include "driver/drafts.h"
#include "driver/environment.h"
#include "driver/idle_policies.h"
#include "driver/link.h"
#include "driver/runtime.h"
#include "driver/side_files.h"
#include "driver/switches.h"
#include "driver/watch.h"
#include "driver/whole/whole.h"
#include "ir/assembly.h"
#include "ir/text.h"
#include "ml/agent.h"
#include "ml/policy.h"
#include "passes/branches/profile.h"
#include "support/fatal.h"

// Every kind of decision. X(NAME) stands for NAME_decision, which is defined beside the code that asks. A new row goes
// last, since a kind's place in the table seeds its random answers.
#define DECISION_KINDS(X) \
    X(order)              \
    X(regalloc)           \
    X(branch)             \
    X(schedule)           \
    X(inline)             \
    X(unroll)             \
    X(switch)             \
    X(select)             \
    X(vectorize)

#define DECLARE_KIND(name) extern const DecisionKind name##_decision;
#define POINT_TO_KIND(name) &name##_decision,
DECISION_KINDS(DECLARE_KIND)
const DecisionKind *const decision_kinds[] = {DECISION_KINDS(POINT_TO_KIND)};
const uint32_t decision_kind_count = COUNT_OF(decision_kinds);

// ---- One run

static double measure_candidate(const Function *fn, void *context) {
    BackendOptions backend = *(const BackendOptions *)context;
    backend.observer = NULL;
    backend.weights = NULL;
    return (double)measure_function(fn, &backend).bytes;
}

static void note_header(const char *path, bool is_system, void *context) {
    Compiler *compiler = context;
    const CompileOptions *options = compiler->options;
    if (!is_system) refuse_overwriting(compiler->output, path);
    if (!is_system) refuse_overwriting(options->reward, path);
    if (options->dependencies.is_wanted && !(is_system && options->dependencies.skips_system_headers))
        vec_push(compiler->arena, &compiler->headers, intern_string(path)->text);
}

static void set_up_profile(PipelineOptions *pipeline, const CompileOptions *options) {
    if (options->passes)
        usage_error("profiles belong to the optimizer's own pipeline, so they do not go with --passes");
    const char *path = resolve_profile_path(options->arena, options->profile_path);
    if (options->generates_profile) pipeline->profile_output = path;
    if (!options->uses_profile) return;
    refuse_overwriting(options->output, path);
    refuse_overwriting(options->log, path);
    refuse_overwriting(options->reward, path);
    pipeline->profile = read_profile(options->arena, path);
    pipeline->measured = profile_totals(pipeline->profile);
}

DeciderOptions decider_options(const CompileOptions *options) {
    return (DeciderOptions){.kinds = decision_kinds,
                            .kind_count = decision_kind_count,
                            .policies = options->policies,
                            .seed = options->seed,
                            .for_size = options->level == LEVEL_OS,
                            .replay_path = options->replay,
                            .overrides = options->overrides,
                            .first_by_hand = options->views.first_decision_by_hand};
}

// A link asks only if its objects hold units, and then its first question starts the agent.
static bool may_decide(const CompileOptions *options) {
    bool only_links = options->inputs.count;
    for_each(input, options->inputs)
        only_links &= input->language == LANGUAGE_LINKER_OPTION || is_object_or_library(input->text);
    return options->stage > STAGE_CHECKED && !options->is_dry_run && !only_links;
}

void start_agents(const CompileOptions *options) {
    set_agent_time_limit(options->agent_seconds);
    DeciderOptions request = decider_options(options);
    StringVec settings = split_settings(&request, options->arena);
    bool names_agent = false;
    for_each(setting, settings) names_agent |= strchr(*setting, '=') && asked_command(strchr(*setting, '=') + 1);
    if (!names_agent || !may_decide(options)) return;
    const Policy *policies = choose_policies(&request, options->arena);
    for (uint32_t i = 0; i < decision_kind_count; i++)
        if (policies[i].command) start_agent(policies[i].command);
}

// Each becomes a line `#include "PATH"`.
static void check_included_names(const char *option, StringVec paths) {
    for_each(path, paths)
        if (strpbrk(*path, "\"\n"))
            usage_error("%s cannot take a name with a double quote or a line end: '%s'", option, *path);
}

static void set_up_frontend(Compiler *compiler) {
    const CompileOptions *options = compiler->options;
    FrontendOptions *frontend = &compiler->frontend;
    *frontend = options->frontend;
    check_included_names("-include", frontend->forced_includes);
    check_included_names("-imacros", frontend->macro_files);
    frontend->optimize = options->level != LEVEL_O0;
    frontend->is_for_debugging = has_level_flag(options, "-Og");
    frontend->debug = options->debug;
    frontend->is_shared |= options->link == LINK_SHARED;
    frontend->flag_macros = macros_for_flags(options, frontend->is_shared);
    add_implied_header_folders(options, frontend);
    frontend->note_file = note_header;
    frontend->note_context = compiler;
    frontend->timer = compiler->timer;
}

// `code` says what code to make, and the compiler's own options say how the run is watched.
static void set_up_stages(Compiler *compiler, const CompileOptions *code) {
    const CompileOptions *options = compiler->options;
    PipelineOptions *pipeline = &compiler->pipeline;
    compiler->code_options = code;
    *pipeline = code->pipeline;
    pipeline->level = code->level;
    pipeline->passes = code->passes;
    pipeline->verify = options->verify;
    pipeline->decider = compiler->decider;
    pipeline->observer = &compiler->observer;
    pipeline->timer = compiler->timer;
    pipeline->measure = measure_candidate;
    pipeline->measure_context = &compiler->backend;
    if (has_profile(options) || has_profile(code)) set_up_profile(pipeline, has_profile(options) ? options : code);
    compiler->backend = (BackendOptions){
        .optimize = code->level != LEVEL_O0,
        .for_size = code->level == LEVEL_OS,
        .verify = options->verify,
        .code = code->code,
        .debug = code->debug,
        .prefix_maps = options->debug_prefix_maps,
        .keep_frame_pointer = code->keep_frame_pointer,
        .registers = code->registers,
        .decider = compiler->decider,
        .observer = &compiler->observer,
        .timer = compiler->timer,
        .weights = options->cost_model ? read_weights(options->arena, options->cost_model) : &embedded_weights};
}

Compiler *compiler_new(const CompileOptions *options) {
    Compiler *compiler = arena_new(options->arena, Compiler);
    Timer *timer = options->time ? arena_new(options->arena, Timer) : NULL;
    Output log = open_if_named(options->is_dry_run ? NULL : options->log);
    DeciderOptions request = decider_options(options);
    request.log = log.stream;
    request.logs_features = options->logs_features;
    request.observer = &compiler->observer;
    Decider *decider = decider_new(&request);
    *compiler = (Compiler){.options = options, .decider = decider, .timer = timer, .log = log, .arena = options->arena};
    set_up_frontend(compiler);
    set_up_stages(compiler, options);
    if (options->reward && !options->is_dry_run) {
        compiler->reward_file = output_open(options->reward);
        compiler->reward = reward_new(options->arena);
        compiler->observer = reward_observer(compiler->reward);
    }
    if (wants_views(&options->views)) attach_watch(compiler, compiler->observer);
    return compiler;
}

void use_code_options(Compiler *compiler, const CompileOptions *code) {
    if (code == compiler->code_options) return;
    uint64_t *passes_left = compiler->pipeline.passes_left;
    set_up_stages(compiler, code);
    compiler->pipeline.passes_left = passes_left;
    DeciderOptions request = decider_options(compiler->options->policies.count ? compiler->options : code);
    request.are_policies_stored = !compiler->options->policies.count;
    request.for_size = code->level == LEVEL_OS;
    decider_change_policies(compiler->decider, &request);
    warn_of_idle_policies(compiler);
}

Compiler *first_choice_compiler(const CompileOptions *options) {
    Compiler *compiler = compiler_new(options);
    compiler->pipeline.measure = NULL;
    return compiler;
}

void compiler_finish(Compiler *compiler, bool has_succeeded) {
    if (has_succeeded) decider_report_unused(compiler->decider);
    if (has_succeeded && compiler->watch) report_missing_function(compiler->watch);
    decider_free(compiler->decider);
    if (compiler->log.stream) output_finish(&compiler->log, has_succeeded);
    if (has_succeeded && compiler->reward) write_reward(compiler->reward, compiler->reward_file.stream);
    if (compiler->reward) output_finish(&compiler->reward_file, has_succeeded);
    if (has_succeeded && compiler->timer) timer_print(compiler->timer, stderr);
}

// ---- Languages

// -S writes NAME.s, as gcc does, but as a rule in NASM's syntax. Its first line tells it from the GNU assembler's.
static bool is_nasm_source(const char *path) {
    Arena scratch = {0};
    bool is_nasm = strncmp(read_file(&scratch, path).text, "bits 64", strlen("bits 64")) == 0;
    arena_release(&scratch);
    return is_nasm;
}

Language source_language(Input input) {
    static const char cplusplus[] = "C++";
    static const struct {
        const char *extension;
        Language language;
        const char *lacking;
    } extensions[] = {
        {".c", LANGUAGE_C, NULL},
        {".h", LANGUAGE_C, NULL},
        {".i", LANGUAGE_PREPROCESSED, NULL},
        {".ir", LANGUAGE_IR, NULL},
        {".asm", LANGUAGE_NASM, NULL},
        {".s", LANGUAGE_GNU_ASSEMBLY, NULL},
        {".S", LANGUAGE_GNU_ASSEMBLY_WITH_MACROS, NULL},
        {".sx", LANGUAGE_GNU_ASSEMBLY_WITH_MACROS, NULL},
        {".cc", 0, cplusplus},
        {".cpp", 0, cplusplus},
        {".cxx", 0, cplusplus},
        {".C", 0, cplusplus},
        {".m", 0, "Objective-C"},
    };
    if (input.language) return input.language;
    if (strcmp(input.text, "-") == 0) return LANGUAGE_C;
    const char *extension = file_extension(input.text);
    if (strcmp(extension, ".s") == 0 && is_nasm_source(input.text)) return LANGUAGE_NASM;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (strcmp(extension, extensions[i].extension) != 0) continue;
        if (extensions[i].lacking) fatal("%s: minicc does not read %s", input.text, extensions[i].lacking);
        return extensions[i].language;
    }
    return LANGUAGE_BY_EXTENSION;
}

// ---- One source

static bool run_frontend(Compiler *compiler, Input input, FrontendStage stage, FILE *out, Module **module) {
    compiler->headers.count = 0;
    compiler->frontend.is_preprocessed = source_language(input) == LANGUAGE_PREPROCESSED;
    compiler->frontend.is_assembly = source_language(input) == LANGUAGE_GNU_ASSEMBLY_WITH_MACROS;
    return translate_file(input.text, &compiler->frontend, stage, out, module);
}

static void list_dependencies(const Compiler *compiler, Input input) {
    if (compiler->options->dependencies.is_wanted) write_dependencies(compiler->options, input.text, compiler->headers);
}

static bool translate(Compiler *compiler, Input input, FrontendStage stage, FILE *out) {
    bool is_translated = run_frontend(compiler, input, stage, out, NULL);
    if (is_translated) list_dependencies(compiler, input);
    return is_translated;
}

static Module *read_ir(const Compiler *compiler, const char *path) {
    Arena scratch = {0};
    timer_enter(compiler->timer, "read IR");
    FileText file = read_file(&scratch, path);
    Module *module = parse_module(strcmp(path, "-") == 0 ? "<stdin>" : path, file.text, file.length);
    if (module) module->is_shared |= compiler->frontend.is_shared;
    if (module) module->target = joint_target(module->target, compiler->frontend.target);
    timer_leave(compiler->timer);
    arena_release(&scratch);
    return module;
}

void check_policies(Compiler *compiler) {
    if (!compiler->has_checked_policies && compiler->options->stage > STAGE_CHECKED) warn_of_idle_policies(compiler);
    compiler->has_checked_policies = true;
}

Module *translate_source(Compiler *compiler, Input input) {
    Module *module = NULL;
    if (!run_frontend(compiler, input, FRONTEND_IR, NULL, &module)) return NULL;
    const char *fault = compiler->options->verify ? verify_module(module, &module->arena) : NULL;
    if (fault) internal_error("the front end made bad IR %s", fault);
    return module;
}

Module *load_module(Compiler *compiler, Input input) {
    check_policies(compiler);
    if (compiler->draft) return drafted_module(compiler, input);
    if (source_language(input) == LANGUAGE_IR) return read_ir(compiler, input.text);
    Module *module = translate_source(compiler, input);
    if (module) list_dependencies(compiler, input);
    return module;
}

// With --passes the pipeline is the user's.
void prepare_unit(Compiler *compiler, Module *module) {
    if (!compiler->pipeline.passes && !module->is_prepared) prepare_module(module, &compiler->pipeline);
}

static bool assemble_timed(const Compiler *compiler, Input source, bool is_temporary, FILE *out) {
    timer_enter(compiler->timer, source.language == LANGUAGE_NASM ? "nasm" : "as");
    bool is_assembled = assemble(compiler->options, source, is_temporary, out);
    timer_leave(compiler->timer);
    return is_assembled;
}

// `text` is a temporary file that has just been written, well or not.
static bool assemble_temporary(const Compiler *compiler, Output text, bool is_good, Language language, FILE *out) {
    Input source = {text.path, language};
    output_finish(&text, is_good);
    bool is_assembled = is_good && assemble_timed(compiler, source, true, out);
    remove_temporary(source.text);
    return is_assembled;
}

static void emit_with_side_file(Compiler *compiler, Module *module, OutputKind kind, FILE *out) {
    const CompileOptions *options = compiler->options;
    Output usage = open_if_named(options->reports_stack ? side_file_name(options, module->name, ".su") : NULL);
    BackendOptions backend = compiler->backend;
    backend.stack_usage = usage.stream;
    emit_module(module, &backend, kind, out);
    if (usage.stream) output_commit(&usage);
}

bool write_object(Compiler *compiler, Module *module, FILE *out) {
    bool is_for_gnu = needs_assembler(module);
    if (!is_for_gnu && (!compiler->options->use_nasm || has_gnu_syntax(module))) {
        emit_with_side_file(compiler, module, OUTPUT_OBJECT, out);
        return true;
    }
    Output text = output_open(temporary_file(".s"));
    emit_with_side_file(compiler, module, is_for_gnu ? OUTPUT_OBJECT : OUTPUT_ASSEMBLY, text.stream);
    return assemble_temporary(compiler, text, true, is_for_gnu ? LANGUAGE_BY_EXTENSION : LANGUAGE_NASM, out);
}

void run_optimizer(Compiler *compiler, Module *module) {
    optimize_module(module, &compiler->pipeline);
    if (compiler->pipeline.profile_output) add_profile_runtime(module);
}

bool compile_module(Compiler *compiler, Module *module, Stage stage, FILE *out) {
    if (stage == STAGE_CHECKED) return true;
    run_optimizer(compiler, module);
    if (!check_remaining_calls(module)) return false;
    if (compiler->after_optimizer) compiler->after_optimizer(module, compiler->hook_context);
    if (stage == STAGE_OBJECT) return write_object(compiler, module, out);
    if (stage == STAGE_IR)
        print_module(module, out);
    else
        emit_with_side_file(compiler, module, stage == STAGE_MIR ? OUTPUT_MIR : OUTPUT_ASSEMBLY, out);
    return true;
}

bool compile_and_free(Compiler *compiler, Module *module, Stage stage, FILE *out) {
    bool keeps_unit = stage == STAGE_OBJECT && stores_units(compiler->options) && !has_hidden_symbols(module);
    bool is_compiled =
        keeps_unit ? compile_with_unit(compiler, module, out) : compile_module(compiler, module, stage, out);
    module_free(module);
    return is_compiled;
}

static FrontendStage frontend_stage(const CompileOptions *options, Stage stage) {
    if (stage == STAGE_AST) return FRONTEND_AST;
    if (stage == STAGE_TOKENS) return FRONTEND_TOKENS;
    return options->lists_macros ? FRONTEND_MACROS : FRONTEND_PREPROCESS;
}

// Short of an object, a .S file is only preprocessed.
static bool compile_assembly(Compiler *compiler, Input input, Stage stage, FILE *out) {
    if (input.language != LANGUAGE_GNU_ASSEMBLY_WITH_MACROS) return assemble_timed(compiler, input, false, out);
    if (stage < STAGE_OBJECT)
        return compiler->options->is_dry_run ||
               translate(compiler, input, frontend_stage(compiler->options, STAGE_PREPROCESSED), out);
    Output text = output_open(temporary_file(".s"));
    bool is_preprocessed =
        compiler->options->is_dry_run || translate(compiler, input, FRONTEND_PREPROCESS, text.stream);
    return assemble_temporary(compiler, text, is_preprocessed, input.language, out);
}

bool compile_source(Compiler *compiler, Input input, Stage stage, FILE *out) {
    Language language = input.language = source_language(input);
    bool is_plain_assembly = language == LANGUAGE_NASM || language == LANGUAGE_GNU_ASSEMBLY;
    Stage earliest = is_plain_assembly ? STAGE_OBJECT : language == LANGUAGE_IR ? STAGE_CHECKED : 0;
    if (stage < earliest) usage_error("'%s' is already past the stage that is asked for", input.text);
    if (is_plain_assembly || language == LANGUAGE_GNU_ASSEMBLY_WITH_MACROS)
        return compile_assembly(compiler, input, stage, out);
    if (compiler->options->is_dry_run) return true;
    if (stage < STAGE_CHECKED) return translate(compiler, input, frontend_stage(compiler->options, stage), out);

    Module *module = load_module(compiler, input);
    if (module) return compile_and_free(compiler, module, stage, out);
    return compiler->draft && write_drafted_object(compiler->draft, out);
}
