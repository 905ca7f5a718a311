// The four benchmarks, and what they share.
#pragma once

#include "support/csv.h"
#include "workbench/measure/program.h"

typedef struct {
    Arena arena;
    const char *minicc;
    StringVec minicc_flags;
    const char *cache;   // a folder for the peers' builds
    const char *contest; // of `make bench`
    uint32_t rounds;
    bool counts_instructions;
    StringVec operands;
    CsvWriter csv;
    uint32_t failure_count;
} Bench;

// Run time, compile time and size of each program, beside gcc and clang.
void bench_code(Bench *bench);
// Time and memory of compiling at each level, beside gcc, clang and tcc.
void bench_compile(Bench *bench);
// How minicc's time and memory grow with generated inputs.
void bench_growth(Bench *bench);
// The stack frame of each function, beside gcc's.
void bench_frames(Bench *bench);

// ---- Compiling

typedef struct {
    const char *command; // null for minicc
    const char *flags;   // with commas between them
} Toolchain;

// Such as "gcc -O2".
const char *toolchain_name(Bench *bench, Toolchain toolchain);
// What the compiler says of its version; null if it is not installed.
const char *toolchain_version(Bench *bench, Toolchain toolchain);

// Runs the compiler on the words, with the program's flags after them if there is a program.
ProcessResult run_compiler(Bench *bench, Toolchain toolchain, const Program *program, StringVec words);
// A key for the cache. It is of the preprocessed sources, so that a change in a header counts too.
uint64_t hash_program(Bench *bench, const Program *program);

typedef struct {
    double seconds, megabytes; // CPU time in all, and the most memory at once
    double code_bytes;         // instructions and read-only data
    const char *fault;         // or null
} BuildCost;

// Compiles each source to an object file, which is what is measured, and links unless `executable` is null.
BuildCost build_program(Bench *bench, Toolchain toolchain, const Program *program, const char *executable);
// Compiles and links with one command, all of which is measured.
BuildCost build_whole_program(Bench *bench, Toolchain toolchain, const Program *program, const char *executable);

// ---- Reporting

// The operands as programs, less those whose sources have not been fetched.
ProgramVec load_programs(Bench *bench);
void report_failure(Bench *bench, const char *subject, const char *build, const char *fault);

// A geometric mean, which leaves out what was not measured (NaN). A zeroed Mean is empty.
typedef struct {
    double log_sum;
    uint32_t count;
} Mean;

void mean_add(Mean *mean, double value);
double mean_value(Mean mean);

// A cell of a table: a blank, then the number or a dash for NaN.
void print_cell(int width, int decimals, double value);
