// Whole programs: the units of a link are merged, and optimized as one (docs/whole-programs.md).
#pragma once

#include "driver/compiler.h"

// Units that have become one module.
typedef struct {
    Module *module;                // which the caller frees
    const CompileOptions *options; // of its units
    bool debug;                    // some of them have -g
    uint32_t word;                 // the place of its first unit among the inputs
} Part;

typedef Vec(Part) PartVec;

// Whether build_executable merges the sources that these options name, even if no object brings a unit.
bool merges_sources(const CompileOptions *options);
// The modules that build_executable would optimize, in the options' arena. False after errors.
bool load_parts(Compiler *compiler, PartVec *parts);
// The same for a command that shows one module. It is fatal if there are more; after errors there is none.
Part load_whole_program(Compiler *compiler);
// Like compile_module, with the part's own options.
bool compile_part(Compiler *compiler, Part part, Stage stage, FILE *out);

// For -c -flto: writes an object that also holds the module. False after errors.
bool compile_with_unit(Compiler *compiler, Module *module, FILE *out);
