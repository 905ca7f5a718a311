// The switches of gcc that minicc obeys, and the macros by which a source can tell which flags were given.
#pragma once

#include "driver/options.h"

// Notes -fNAME, -fno-NAME, -mNAME, -mno-NAME or -march=. Returns false if the flag is no switch that minicc acts on.
bool note_switch(CompileOptions *options, const char *flag);
// Sets the members of the options that the noted switches ask for.
void obey_switches(CompileOptions *options);

// "NAME VALUE" for each macro, in the options' arena.
StringVec macros_for_flags(const CompileOptions *options, bool is_shared);
