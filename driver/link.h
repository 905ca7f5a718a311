// The programs that minicc runs: ld, and the two assemblers. Each reports its own errors, and the result is then false.
#pragma once

#include "driver/options.h"

// Links the words, which are files and linker options in order, with the start files and standard libraries.
bool link_program(const CompileOptions *options, StringVec words, const char *output);
// Links them in silence, keeps nothing, and returns ld's list of the files that it took; null if it failed.
char *trace_link(const CompileOptions *options, StringVec words);

// Assembles a source, with NASM or else with the GNU assembler, and writes the object file to `out`.
// A source without a language is minicc's own text for the second.
bool assemble(const CompileOptions *options, Input source, bool is_temporary, FILE *out);

// The path of a start file or a library; the name itself if there is none.
const char *find_toolchain_file(const CompileOptions *options, const char *name);
// The same, but these folders come first.
const char *find_library(const CompileOptions *options, StringVec folders, const char *name);
// Whether -lNAME adds nothing to the default libraries, and whether a file is the system's own.
bool is_part_of_libc(const char *name);
bool is_in_libc_folder(const char *path);
// The ELF files that an ordinary dynamic link adds to the user's; none for any other link.
StringVec standard_files(const CompileOptions *options);
// The path of a program in the folders of -B and COMPILER_PATH; else its name, for PATH. "ld" follows -fuse-ld=.
const char *find_tool(const CompileOptions *options, const char *name);
// The answer to -print-search-dirs, in which libtool looks for the folders of libraries.
const char *describe_search_folders(const CompileOptions *options);
