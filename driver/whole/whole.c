// From the inputs of a command to an executable. Without units to merge, each source becomes an object, and ld gets
// them all. With them there are four steps more:
//
//  1. Sources stop at IR, and ld says which objects and members of archives it takes (taken.c).
//  2. Those that were made with -flto give up their units (stored_unit.c).
//  3. The units are merged, as a rule into one part, and what no other file sees becomes local (parts.c, ir/link.c).
//  4. Each part is compiled, and takes the place of its units on ld's line.
#include "driver/whole/whole.h"

#include "driver/drafts.h"
#include "driver/link.h"
#include "driver/whole/parts.h"
#include "driver/whole/stored_unit.h"
#include "ir/assembly.h"
#include "support/fatal.h"

#include <stdlib.h>

// ---- -c -flto

// The object's own code is only for linkers that do not know its unit, and making it in full would double the time of
// a build. Options that watch or steer the decisions of this very command need it in full, and so does a call that
// is an error unless the optimizer removes it.
static bool has_quick_code(const CompileOptions *options, const Module *module) {
    for_each_function(fn, module)
        for_each_pointer(address, fn->addresses)
            if (address->use_count && (address->symbol->call_error || address->symbol->call_warning)) return false;
    return !options->has_fat_objects && !options->log && !options->reward && !options->replay &&
           !options->overrides.count && !wants_views(&options->views);
}

bool compile_with_unit(Compiler *compiler, Module *module, FILE *out) {
    Arena scratch = {0};
    prepare_unit(compiler, module);
    timer_enter(compiler->timer, "store unit");
    Bytes packed = pack_unit(module, compiler->options, &scratch);
    timer_leave(compiler->timer);
    Compiler quick = *compiler;
    if (has_quick_code(compiler->options, module)) quick.pipeline.level = LEVEL_O1;
    char *object = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&object, &size);
    bool is_compiled = compile_module(&quick, module, STAGE_OBJECT, stream);
    fclose(stream);
    if (is_compiled) write_object_with_unit((Bytes){(const uint8_t *)object, size}, packed, out);
    free(object);
    arena_release(&scratch);
    return is_compiled;
}

// ---- Loading

typedef struct {
    Compiler *compiler;
    LinkFiles files;
    StringVec words; // for ld, one for each input; null for one that has been merged
    StringVec temporaries;
    PartVec parts;
    SourceVec sources;
    IndexVec source_words; // the place of each among the inputs
    bool makes_objects, may_merge, is_loaded;
} Build;

static bool is_c(Input input) {
    return source_language(input) == LANGUAGE_C || source_language(input) == LANGUAGE_PREPROCESSED;
}

static bool merges_by_default(const CompileOptions *options) {
    return options->whole_program == WHOLE_BY_DEFAULT && options->level >= LEVEL_O2 && !options->passes &&
           !options->reports_stack;
}

bool merges_sources(const CompileOptions *options) {
    uint32_t count = 0;
    for_each(input, options->inputs) count += is_c(*input);
    return stores_units(options) || (merges_by_default(options) && count > 1);
}

// The object's name ends like the source's, for the sake of ld's messages.
static Output open_temporary(Build *build, const char *source) {
    Arena *arena = build->compiler->options->arena;
    const char *path = temporary_file(arena_format(arena, "-%.40s.o", with_extension(arena, file_name(source), "")));
    vec_push(arena, &build->temporaries, path);
    FILE *stream = fopen(path, "we");
    if (!stream) fatal("cannot write '%s'", path);
    return (Output){.stream = stream, .path = path};
}

static const char *close_temporary(Output output) {
    const char *path = output.path;
    output_commit(&output);
    return path;
}

static bool compile_apart(Build *build, Input input, uint32_t word) {
    Output object = open_temporary(build, input.text);
    bool is_compiled = compile_source(build->compiler, input, STAGE_OBJECT, object.stream);
    build->words.items[word] = close_temporary(object);
    return is_compiled;
}

// A unit whose assembly may define or use symbols is as foreign as an object from another compiler.
static bool load_source(Build *build, Input input, uint32_t word) {
    Module *module = load_module(build->compiler, input);
    if (!module) return false;
    if (!build->makes_objects || !has_hidden_symbols(module)) {
        prepare_unit(build->compiler, module);
        add_source(&build->files, module, word);
        return true;
    }
    Output object = open_temporary(build, input.text);
    bool is_compiled = compile_module(build->compiler, module, STAGE_OBJECT, object.stream);
    module_free(module);
    add_object(&build->files, build->words.items[word] = close_temporary(object), word);
    return is_compiled;
}

static void load_stored_units(Build *build) {
    timer_enter(build->compiler->timer, "read units");
    for_each_pointer(piece, build->files.taken) {
        if (piece->module || piece->file->is_fixed || !piece->file->mentions.count) continue;
        CompileOptions *options = NULL;
        piece->module = unpack_unit(piece->bytes, piece->name, build->compiler->options, &options);
        piece->options = options;
    }
    timer_leave(build->compiler->timer);
}

static void take_source(uint32_t index, void *context) {
    Build *build = context;
    const Source *source = &build->sources.items[index];
    uint32_t word = build->source_words.items[index];
    build->is_loaded &= (source->stays_ir ? load_source : compile_apart)(build, source->input, word);
    if (!source->stays_ir && build->may_merge) add_object(&build->files, build->words.items[word], word);
}

// An error in one source does not keep the others from being read.
static bool load(Build *build, Compiler *compiler, bool makes_objects) {
    const CompileOptions *options = compiler->options;
    *build = (Build){.compiler = compiler, .makes_objects = makes_objects, .is_loaded = true};
    for_each(input, options->inputs) vec_push(options->arena, &build->words, input->text);
    bool is_allowed = options->whole_program != WHOLE_NEVER && !options->is_dry_run;
    if (is_allowed) build->files = open_link_files(options);
    bool has_stored = is_allowed && holds_any_unit(&build->files);
    bool has_sources = is_allowed && (merges_sources(options) || (has_stored && merges_by_default(options)));
    build->may_merge = has_stored || has_sources;
    for (uint32_t word = 0; word < options->inputs.count; word++) {
        Input input = {options->inputs.items[word].text, source_language(options->inputs.items[word])};
        if (!input.language || input.language == LANGUAGE_LINKER_OPTION) continue;
        bool is_unit = has_sources && (is_c(input) || (input.language == LANGUAGE_IR && stores_units(options)));
        vec_push(options->arena, &build->sources, (Source){input, compiler->output, is_unit});
        vec_push(options->arena, &build->source_words, word);
    }
    for_each_source(compiler, build->sources, take_source, build);
    if (!build->is_loaded || !build->may_merge) return build->is_loaded;
    timer_enter(compiler->timer, "link");
    find_taken(&build->files, build->words);
    timer_leave(compiler->timer);
    if (!build->files.line.keeps_objects) load_stored_units(build);
    build->parts = merge_units(compiler, &build->files);
    return true;
}

// Modules are left only if loading has failed.
static void finish(Build *build) {
    for_each_pointer(file, build->files.files)
        if (!build->parts.count && file->pieces.count && file->pieces.items[0]->module)
            module_free(file->pieces.items[0]->module);
    close_link_files(&build->files);
    while (build->temporaries.count) remove_temporary(vec_pop(&build->temporaries));
}

bool load_parts(Compiler *compiler, PartVec *parts) {
    Build build;
    bool is_loaded = load(&build, compiler, false);
    finish(&build);
    *parts = build.parts;
    return is_loaded;
}

Part load_whole_program(Compiler *compiler) {
    PartVec parts;
    if (!load_parts(compiler, &parts)) return (Part){0};
    if (!parts.count) fatal("no input is a source, or an object that was made with -flto");
    if (parts.count > 1) fatal("the units cannot all be merged, so the program is %u modules and not one", parts.count);
    return parts.items[0];
}

bool compile_part(Compiler *compiler, Part part, Stage stage, FILE *out) {
    use_code_options(compiler, part.options);
    compiler->backend.debug = part.debug;
    return compile_module(compiler, part.module, stage, out);
}

// ---- Linking

// What the optimizer finds unused has still made ld take a member of an archive, whose constructor may be wanted. So a
// second object keeps asking for all that the units did.
static bool add_part(Build *build, Part part, StringVec *objects) {
    Arena *arena = build->compiler->options->arena;
    const char *needs = build->files.line.needs_linker ? write_symbols(part.module, false) : NULL;
    Output object = open_temporary(build, part.module->name);
    bool is_compiled = compile_part(build->compiler, part, STAGE_OBJECT, object.stream);
    module_free(part.module);
    vec_push(arena, objects, close_temporary(object));
    if (needs) vec_push(arena, objects, needs);
    if (needs) vec_push(arena, &build->temporaries, needs);
    return is_compiled;
}

// An archive stays on the line, where ld has no more need of its merged members. But --whole-archive would take them
// all the same, so one that has been taken whole gives way to copies of its other members.
static void withdraw_merged(Build *build, const LinkFile *file, StringVec *inserted) {
    bool has_merged = false, is_all_taken = file->mentions.count;
    for_each_pointer(piece, file->pieces) {
        has_merged |= piece->module != NULL;
        is_all_taken &= piece->is_taken;
    }
    if (!has_merged || !is_all_taken) return;
    for_each(named, file->mentions)
        for (uint32_t i = 0; i < named->word_count; i++) build->words.items[named->first_word + i] = NULL;
    for_each_pointer(piece, file->pieces) {
        if (piece->module) continue;
        Output copy = open_temporary(build, piece->name);
        fwrite(piece->bytes.start, 1, piece->bytes.size, copy.stream);
        vec_push(build->compiler->options->arena, &inserted[word_of(piece)], close_temporary(copy));
    }
}

bool build_executable(Compiler *compiler, const char *output) {
    Arena *arena = compiler->options->arena;
    Build build;
    compiler->output = output;
    bool is_built = load(&build, compiler, true);
    StringVec *inserted = arena_array(arena, StringVec, build.words.count), words = {0}; // before each word
    for_each(part, build.parts) is_built &= add_part(&build, *part, &inserted[part->word]);
    for_each(file, build.files.files) withdraw_merged(&build, *file, inserted);
    for (uint32_t word = 0; word < build.words.count; word++) {
        for_each(object, inserted[word]) vec_push(arena, &words, *object);
        if (build.words.items[word]) vec_push(arena, &words, build.words.items[word]);
    }
    timer_enter(compiler->timer, "link");
    is_built = is_built && link_program(compiler->options, words, output);
    timer_leave(compiler->timer);
    finish(&build);
    return is_built;
}
