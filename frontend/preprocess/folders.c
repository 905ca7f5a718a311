// The folders that are searched for headers, in gcc's order:
//
//     -iquote    -I, CPATH    -isystem, C_INCLUDE_PATH    the standard folders    -idirafter
//                             `------------------- system folders --------------------------'
//
// A folder that is named twice is searched once, or #include_next would find the same header again. If it is a system
// folder it keeps that place, so -I/usr/include does not move glibc's headers ahead of the built-in ones.
#include "frontend/preprocess/preprocessor.h"

static const char *const standard_folders[] = {"/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"};

static const char *under_root(Preprocessor *pp, const char *path) {
    return pp->options->system_root ? arena_format(pp->arena, "%s%s", pp->options->system_root, path) : path;
}

// Those of the paths that exist and are not in `seen`, to which they are added. A leading `=` means the system root.
static StringVec new_folders(Preprocessor *pp, StringVec paths, Map *seen) {
    StringVec folders = {0};
    for_each(written, paths) {
        const char *path = **written == '=' && pp->options->system_root ? under_root(pp, *written + 1) : *written;
        struct stat status;
        if (stat(path, &status) != 0 || map_get(seen, file_identity(&status))) continue;
        map_put(pp->arena, seen, file_identity(&status), true);
        vec_push(pp->arena, &folders, path);
    }
    return folders;
}

static void add_folders(Preprocessor *pp, StringVec paths, bool is_system) {
    for_each(path, paths) vec_push(pp->arena, &pp->folders, (SearchFolder){*path, is_system});
}

void choose_header_folders(Preprocessor *pp) {
    const FrontendOptions *options = pp->options;
    StringVec standard = {0};
    for (size_t i = 0; i < COUNT_OF(standard_folders) && !options->no_standard_includes; i++)
        vec_push(pp->arena, &standard, under_root(pp, standard_folders[i]));
    Map seen = {0}, seen_for_quotes = {0};
    standard = new_folders(pp, standard, &seen);
    StringVec system = new_folders(pp, options->system_folders, &seen);
    StringVec last = new_folders(pp, options->last_folders, &seen);

    add_folders(pp, new_folders(pp, options->quote_folders, &seen_for_quotes), false);
    pp->first_angle_folder = pp->folders.count;
    add_folders(pp, new_folders(pp, options->include_folders, &seen), false);
    add_folders(pp, system, true);
    if (!options->no_standard_includes) vec_push(pp->arena, &pp->folders, (SearchFolder){BUILTIN_FOLDER, true});
    add_folders(pp, standard, true);
    add_folders(pp, last, true);
}
