// The interpreter: runs a program's IR as it stands, counts what it executes, and lets an observer watch.
//
// The program lives in this process. Its pointers are real addresses, it calls the real libc and libm, and it shares
// the standard streams. So whoever needs the output apart, several runs, or safety from a wild program forks first.
#pragma once

#include "ir/ir.h"

// A read or a write that is about to happen. A memcpy is one of each; what libc does inside a call is not seen.
typedef struct {
    const Function *fn;
    const Inst *inst; // a load, store, memcpy or memset
    uint64_t address, size;
    const uint8_t *old_bytes; // what is there now
    const uint8_t *new_bytes; // what will be; null for a read
} MemoryAccess;

// Either function may be null.
typedef struct {
    void (*on_instruction)(const Function *fn, const Inst *inst, void *context); // just before it runs
    void (*on_access)(const MemoryAccess *access, void *context);
    void *context;
} RunObserver;

typedef struct {
    Module *const *modules; // linked by name, as ld would; they must last as long as the process
    uint32_t module_count;
    StringVec arguments;        // argv, from the program's name on
    uint64_t instruction_limit; // the run fails after so many; 0 for no limit
    RunObserver observer;
} Interpretation;

typedef struct {
    // Why the program was refused or stopped, with the place if there is one; null if it came to its end.
    const char *failure;
    bool is_over_limit;
    int exit_status;
    uint64_t instructions;    // each phi and terminator counts, and a call into a library is one
    uint64_t by_op[OP_COUNT]; // the same, by operation
} RunResult;

// Runs the constructors, main, and then what exit runs. The program's memory is never freed.
RunResult interpret_program(const Interpretation *request);
