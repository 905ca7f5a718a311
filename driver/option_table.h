// The table of the options that `compile` obeys.
#pragma once

#include "driver/options.h"

typedef struct Option Option;

// One use of an option on a command line.
typedef struct {
    const Option *option;
    const char *argument; // or null
    int setting;          // the option's own, or the meaning of the word that was chosen
} OptionUse;

// A word that an argument may be.
typedef struct {
    const char *word;
    int meaning;
} Choice;

struct Option {
    const char *name;                                      // null for a heading
    const char *argument;                                  // its name in the help; null if the option takes none
    void (*apply)(CompileOptions *options, OptionUse use); // null for a switch
    size_t member;                                         // the offset of what it sets
    int setting;
    const char *help;          // null to keep a rare spelling out of the help
    const Choice *choices;     // ends with a zeroed one; null if any argument will do
    const char *stands_for[2]; // the options that a shorthand means
};

extern const Option option_table[];
extern const uint32_t option_count;

#define for_each_option(option) \
    for (const Option *option = option_table; option != option_table + option_count; option++)
