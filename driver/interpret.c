// The interpreter's side of the command line. It takes the place of the back end and of ld: sources stop at
// optimized IR, and libraries are loaded into this process, where the interpreter looks for undefined names.
#include "driver/interpret.h"

#include "driver/link.h"
#include "driver/whole/whole.h"
#include "support/fatal.h"

#include <dlfcn.h>
#include <unistd.h>

static void load_library(const char *path) {
    if (!dlopen(path, RTLD_NOW | RTLD_GLOBAL)) fatal("the interpreter needs a shared library: %s", dlerror());
}

static void load_named_library(Arena *arena, const char *name, StringVec folders) {
    if (is_part_of_libc(name)) return;
    // libatomic.so is in a folder of gcc's, where the loader does not look.
    const char *file = !strcmp(name, "atomic") ? "libatomic.so.1" : arena_format(arena, "lib%s.so", name);
    for_each(folder, folders) {
        const char *path = arena_format(arena, "%s/%s", *folder, file);
        if (!strchr(file, '/') && access(path, F_OK) == 0) file = path;
    }
    load_library(file);
}

// The arguments of one linker option. Any option but -l and -L is refused.
static StringVec linker_arguments(const CompileOptions *options, const char *wanted) {
    StringVec arguments = {0};
    for (uint32_t i = 0; i < options->inputs.count; i++) {
        const char *word = options->inputs.items[i].text;
        if (options->inputs.items[i].language != LANGUAGE_LINKER_OPTION) continue;
        if (strncmp(word, "-l", 2) != 0 && strncmp(word, "-L", 2) != 0)
            usage_error("the interpreter does not run the linker, and so cannot take '%s'", word);
        const char *argument = !word[2] && i + 1 < options->inputs.count ? options->inputs.items[++i].text : word + 2;
        if (word[1] == wanted[1]) vec_push(options->arena, &arguments, argument);
    }
    return arguments;
}

bool load_for_interpreter(Compiler *compiler, Interpretation *request) {
    const CompileOptions *options = compiler->options;
    Arena *arena = options->arena;
    StringVec libraries = linker_arguments(options, "-l"), folders = linker_arguments(options, "-L");
    for_each(name, libraries) load_named_library(arena, *name, folders);
    Module **modules = arena_array(arena, Module *, options->inputs.count);
    request->modules = modules;
    request->module_count = 0;
    bool are_loaded = true;
    for_each(input, options->inputs) {
        Language language = source_language(*input);
        if (language == LANGUAGE_LINKER_OPTION) continue;
        if (!language && strcmp(file_extension(input->text), ".so") == 0) {
            load_library(arena_format(arena, "%s%s", strchr(input->text, '/') ? "" : "./", input->text));
            continue;
        }
        if (!language || language == LANGUAGE_NASM)
            usage_error("cannot interpret '%s': the interpreter takes C, IR and shared libraries", input->text);
        if (stores_units(options)) continue;
        Module *module = modules[request->module_count++] = load_module(compiler, *input);
        if (!module && !input->language && strcmp(input->text, "-") == 0)
            warning("standard input was read as C; for IR, write '-x ir -'");
        are_loaded &= module != NULL;
    }
    PartVec parts = {0};
    if (stores_units(options)) are_loaded = load_parts(compiler, &parts);
    for (uint32_t i = 0; i < parts.count && i < options->inputs.count; i++)
        modules[request->module_count++] = parts.items[i].module;
    for (uint32_t i = 0; i < request->module_count && are_loaded; i++) {
        run_optimizer(compiler, modules[i]);
        are_loaded = check_remaining_calls(modules[i]);
    }
    return are_loaded;
}
