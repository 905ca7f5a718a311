// The stages, joined: source to module, module to code, and sources to an executable.
#pragma once

#include "backend/backend.h"
#include "driver/options.h"
#include "driver/reward.h"
#include "ml/decider.h"
#include "support/file.h"

// Every kind of decision that the compiler takes.
extern const DecisionKind *const decision_kinds[];
extern const uint32_t decision_kind_count;

typedef struct Draft Draft;
typedef struct Watch Watch;

// One run of the compiler, over any number of files.
typedef struct {
    const CompileOptions *options;
    const CompileOptions *code_options; // that `pipeline` and `backend` follow: the same, or those of a stored unit
    Decider *decider;
    FrontendOptions frontend;
    PipelineOptions pipeline;
    BackendOptions backend;
    Timer *timer;      // null without --time
    Observer observer; // of the optimizer, the back end and the decisions; it may be set at any time
    Watch *watch;      // null unless an option asks to look inside
    Output log, reward_file;
    Reward *reward; // null without --reward
    bool has_checked_policies;
    const char *output; // the file being written, which must not be read as a header; or null
    StringVec headers;  // of the last file read, for -M
    Arena *arena;       // holds those
    const Draft *draft; // what a thread has made of the source in hand; or null
    void (*after_optimizer)(Module *module, void *context); // or null
    void *hook_context;
} Compiler;

// The options' policies, seed and replay file, without their log.
DeciderOptions decider_options(const CompileOptions *options);

// Starts the commands that the options' policies ask, unless no decision is in sight.
void start_agents(const CompileOptions *options);

// The options must outlive the compiler, which lives in their arena.
Compiler *compiler_new(const CompileOptions *options);
// The same, but it takes a policy's first choice at the levels that try several. Labels are about that choice.
Compiler *first_choice_compiler(const CompileOptions *options);
// From here on, makes code as a unit's options say. A profile or a policy that the compiler's own options name wins.
void use_code_options(Compiler *compiler, const CompileOptions *code);
// After success, puts the log and the reward in place, and reports unused replayed rows and times.
void compiler_finish(Compiler *compiler, bool has_succeeded);

// The input's language; LANGUAGE_BY_EXTENSION for a file that is left to the linker.
// A source in a language that minicc lacks is fatal.
Language source_language(Input input);

// Warns of the policies that cannot act, the first time.
void check_policies(Compiler *compiler);
// The unoptimized IR of a C or IR file, which the caller frees; null after errors, which have been reported.
Module *load_module(Compiler *compiler, Input input);
// The same for C, but it writes no file.
Module *translate_source(Compiler *compiler, Input input);
// The optimizer's first steps, which a unit takes before it is stored or merged.
void prepare_unit(Compiler *compiler, Module *module);
// With the code that its counters need, if it has any.
void run_optimizer(Compiler *compiler, Module *module);
// Writes the object file for a module as it stands, by the encoder or through an assembler.
bool write_object(Compiler *compiler, Module *module, FILE *out);
// Takes a module as far as `stage`, at most STAGE_OBJECT, and writes the result. False after errors.
bool compile_module(Compiler *compiler, Module *module, Stage stage, FILE *out);
// The same, but under -flto an object keeps the module too.
bool compile_and_free(Compiler *compiler, Module *module, Stage stage, FILE *out);
// Takes one source as far as `stage`, at most STAGE_OBJECT, and writes the result. False after errors.
bool compile_source(Compiler *compiler, Input input, Stage stage, FILE *out);

// Compiles and links all the inputs of the options (whole/whole.c).
bool build_executable(Compiler *compiler, const char *output);
