// From the inputs of a command line to a run in the IR interpreter.
#pragma once

#include "driver/compiler.h"
#include "ir/interpret.h"

// Compiles and optimizes every input into request->modules, and loads the shared libraries that the options name.
// False after errors. An input that is machine code already, such as an object file, is a usage error.
bool load_for_interpreter(Compiler *compiler, Interpretation *request);
