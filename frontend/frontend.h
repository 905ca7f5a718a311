// The front end as the driver sees it: C source in, IR out.
#pragma once

#include "ir/ir.h"
#include "support/timer.h"

#include <stdio.h>

typedef enum {
    FRONTEND_PREPROCESS, // -E
    FRONTEND_MACROS,     // -E -dM
    FRONTEND_TOKENS,     // --emit tokens
    FRONTEND_AST,        // --emit ast
    FRONTEND_IR,
} FrontendStage;

// Where the files that are compiled into minicc seem to be.
#define BUILTIN_FOLDER "<minicc>"

// -D or -U, in command-line order.
typedef struct {
    const char *text; // NAME, NAME=VALUE or NAME(PARAMETERS)=VALUE
    bool is_undefine;
} MacroOption;

// A zeroed FrontendOptions gives the defaults.
typedef struct {
    StringVec flag_macros; // "NAME VALUE" for each macro that reports a flag, such as __OPTIMIZE__
    Vec(MacroOption) macros;
    StringVec quote_folders, include_folders, system_folders; // -iquote, -I, -isystem
    StringVec last_folders;                                   // -idirafter
    StringVec prefix_maps;                                    // -fmacro-prefix-map
    StringVec forced_includes;                                // -include
    StringVec macro_files;                                    // -imacros
    const char *standard;                                     // what follows -std=, or null
    const char *visibility;                                   // what follows -fvisibility=, or null
    const char *system_root;                                  // --sysroot, or null
    bool trigraphs;                                           // -trigraphs
    bool no_standard_includes;                                // -nostdinc
    bool no_line_markers;                                     // -P
    bool keeps_comments;                                      // -C
    bool keeps_definitions;                                   // -dD
    bool lists_headers;                                       // -H
    bool is_assembly;                                         // a .S file
    bool is_preprocessed;                                     // a .i file
    bool is_builtin;                                          // the file is one of BUILTIN_FOLDER
    bool is_for_debugging;                                    // -Og: headers take it for an optimizing level
    bool optimize;                                            // the level is above -O0
    bool is_shared;                                           // -fPIC
    bool debug;                                               // -g
    bool initial_exec;                                        // -ftls-model
    bool wrapv, no_strict_aliasing, common, no_builtins, unsigned_char, gnu_inline, exceptions, ms_extensions;
    Target target;             // -march=, -mNAME, -ffast-math and its parts
    bool no_trapping_math;     // also by -ffast-math
    bool keeps_loops;          // -fno-tree-loop-distribute-patterns
    StringVec warning_options; // -w, -W..., -pedantic and -pedantic-errors, as typed
    // If set, it is told of each file that is read, once. For -M.
    void (*note_file)(const char *path, bool is_system, void *context);
    void *note_context;
    Timer *timer; // or null
} FrontendOptions;

// Translates one file; "-" is standard input. Diagnostics go to standard error, and the result is false after an error.
// FRONTEND_IR sets *module, which the caller frees; the other stages print to `out`.
bool translate_file(const char *path, const FrontendOptions *options, FrontendStage stage, FILE *out, Module **module);
