// The sources of one command, side by side. Threads take each as far as they can without touching a file, and leave a
// draft. The command then goes through its sources in order, as if alone, and finds most of the work done:
//
//     threads:   a.c -> object in memory     b.c -> IR for the link      c.c -> IR, since it needs the assembler
//     command:   compile_source(a.c)         load_module(b.c)            compile_source(c.c)
#include "driver/drafts.h"

#include "driver/dependencies.h"
#include "ir/assembly.h"
#include "passes/sweep.h"
#include "support/jobs.h"

#include <stdlib.h>

struct Draft {
    Arena arena;
    StringVec headers;
    bool is_made, is_translated, is_compiled;
    Module *module; // null once it has become an object
    char *object;
    size_t size;
};

typedef struct {
    Compiler *compiler;
    const Compiler model; // of the threads' compilers
    const Source *sources;
    Draft *drafts;
    void (*take)(uint32_t index, void *context);
    void *context;
} Drafter;

static void make_draft(uint32_t index, void *context) {
    const Drafter *drafter = context;
    const Source *source = &drafter->sources[index];
    Draft *draft = &drafter->drafts[index];
    if (source->input.language != LANGUAGE_C && source->input.language != LANGUAGE_PREPROCESSED) return;
    Compiler own = drafter->model;
    own.frontend.note_context = &own;
    own.output = source->output;
    own.arena = &draft->arena;
    own.headers = (StringVec){0};
    Module *module = draft->module = translate_source(&own, source->input);
    draft->headers = own.headers;
    draft->is_made = true;
    draft->is_translated = module;
    if (!module || needs_assembler(module) || has_hidden_symbols(module)) return;
    if (source->stays_ir) {
        prepare_unit(&own, module);
        return;
    }
    FILE *stream = open_memstream(&draft->object, &draft->size);
    draft->is_compiled = compile_and_free(&own, module, STAGE_OBJECT, stream);
    draft->module = NULL;
    fclose(stream);
}

static void take_source(uint32_t index, void *context) {
    const Drafter *drafter = context;
    Draft *draft = &drafter->drafts[index];
    drafter->compiler->draft = draft->is_made ? draft : NULL;
    drafter->take(index, drafter->context);
    drafter->compiler->draft = NULL;
    free(draft->object);
    arena_release(&draft->arena);
}

// What is left out writes other files as it goes, or keeps a record.
static bool may_draft(const Compiler *compiler) {
    const CompileOptions *options = compiler->options;
    return options->stage >= STAGE_OBJECT && !options->is_dry_run && !options->use_nasm && !options->reports_stack &&
           !has_profile(options) && !compiler->after_optimizer && is_unwatched(&compiler->pipeline);
}

void for_each_source(Compiler *compiler, SourceVec sources, void (*take)(uint32_t index, void *context),
                     void *context) {
    enum { USUAL_EFFORT = 3000, LEAD = 16 };
    if (sources.count < 2 || !may_draft(compiler)) {
        for (uint32_t i = 0; i < sources.count; i++) take(i, context);
        return;
    }
    check_policies(compiler);
    Drafter drafter = {compiler, *compiler, sources.items, arena_array(compiler->arena, Draft, sources.count),
                       take,     context};
    run_jobs(&(Jobs){sources.count, make_draft, take_source, &drafter, (uint64_t)sources.count * USUAL_EFFORT,
                     .lead = LEAD});
}

Module *drafted_module(const Compiler *compiler, Input input) {
    const Draft *draft = compiler->draft;
    if (draft->is_translated && compiler->options->dependencies.is_wanted)
        write_dependencies(compiler->options, input.text, draft->headers);
    return draft->module;
}

bool write_drafted_object(const Draft *draft, FILE *out) {
    if (draft->is_compiled) fwrite(draft->object, 1, draft->size, out);
    return draft->is_compiled;
}
