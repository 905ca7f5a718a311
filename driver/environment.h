// The environment variables of gcc that minicc obeys.
#pragma once

#include "driver/options.h"

// Adds the folders of a variable such as LIBRARY_PATH.
void add_search_path(Arena *arena, StringVec *folders, const char *variable);
// Adds the header folders that CPATH, C_INCLUDE_PATH and -B stand for, after those of the options.
void add_implied_header_folders(const CompileOptions *options, FrontendOptions *frontend);
// Obeys DEPENDENCIES_OUTPUT or SUNPRO_DEPENDENCIES, unless an option asks for a rule.
void read_dependency_variables(CompileOptions *options);
