// The back end as the driver sees it: IR in, x86-64 out.
#pragma once

#include "backend/cost/cost.h"
#include "ir/ir.h"
#include "ml/decision.h"
#include "support/timer.h"

#include <stdio.h>

// An instruction may name a base, an index and one more register, so fewer cannot be allocated.
enum { FEWEST_REGISTERS = 3, MOST_REGISTERS = 15 };

// Which functions get a canary: -fstack-protector-explicit, -fstack-protector, and its -strong and -all.
typedef enum { GUARD_NONE, GUARD_EXPLICIT, GUARD_BUFFERS, GUARD_STRONG, GUARD_ALL } StackGuard;

// What gcc's flags ask of the code. A zeroed one gives the defaults.
typedef struct {
    StackGuard stack_guard;
    uint32_t smallest_guarded_buffer; // --param ssp-buffer-size; 0 for the default
    uint32_t function_alignment;      // -falign-functions=N; 0 for the default
    bool function_sections, data_sections;
    bool no_tail_calls; // -fno-optimize-sibling-calls
    bool no_jump_tables;
    bool no_red_zone;
    bool no_unwind_tables;
    bool no_plt;                // calls of other libraries go through the global offset table
    bool no_bss;                // -fno-zero-initialized-in-bss
    bool keeps_functions_whole; // -fno-reorder-blocks-and-partition: no part is split off
    bool distrusts_callees;     // -fno-ipa-ra: any call may change every caller-saved register
} CodeOptions;

typedef enum {
    OUTPUT_OBJECT,   // an ELF object file
    OUTPUT_ASSEMBLY, // NASM source
    OUTPUT_MIR,      // machine instructions before register allocation
} OutputKind;

typedef struct {
    CodeOptions code;
    bool optimize; // false at -O0: no decisions, and the cheapest way through each stage
    bool for_size;
    bool verify;              // prove each register allocation, and that the target has each instruction
    bool debug;               // -g
    StringVec prefix_maps;    // -fdebug-prefix-map
    bool keep_frame_pointer;  // -fno-omit-frame-pointer
    uint32_t registers;       // --registers: how many of each class may be allocated; 0 for all
    const Observer *observer; // or null
    Decider *decider;
    Timer *timer;             // or null
    FILE *stack_usage;        // or null; it gets a line for each function
    const CostTerms *weights; // of the cost model; null if nobody needs a function's cycles
    // Or null. It may change each function once its blocks are laid out, to make it count what it does.
    void (*add_probes)(struct MFunction *mf, void *context);
    void *probe_context;
    // emit_module sets these two itself.
    OutputKind output;
    const uint32_t *preserved; // by symbol id, the FunctionCost.preserved of the functions compiled before; or null
    const uint32_t *places;    // by symbol id, the order of compiling; null if `preserved` is 0 for all later functions
} BackendOptions;

// Compiles every definition. The functions are rewritten on the way, so the module is then good only to be freed.
// Of a module that `needs_assembler`, the object and the assembly are both source for the GNU assembler.
void emit_module(Module *module, const BackendOptions *options, OutputKind kind, FILE *out);

// The bytes of an object file's sections that are loaded and never written.
typedef struct {
    uint64_t code, constants, unwinding;
} ObjectSize;

// Like emit_module, but the object is only measured.
ObjectSize measure_object(Module *module, const BackendOptions *options);

// The price of a function's machine code. Cycles are estimates for one call, weighted by block frequencies.
typedef struct {
    uint64_t bytes;
    double cycles;
    double instructions;     // that it executes
    double spill_cycles;     // the part of them spent on spills, reloads and moves
    uint64_t allocator_work; // the steps that the register allocator took
    uint32_t preserved;      // the registers that its callers need not save
} FunctionCost;

// Compiles a copy of the function and throws the piece away, which leaves no trace.
FunctionCost measure_function(const Function *fn, const BackendOptions *options);
// The same for a function that has been through the stage `encode`.
FunctionCost price_code(const struct MFunction *mf);

// Sets the cycles and the instructions.
void set_cycles(FunctionCost *cost, const CostTerms *terms, const CostTerms *weights);

// One step on the way from IR to machine code.
typedef struct {
    const char *name, *summary;
    void (*run)(struct MFunction *mf);
    bool (*applies)(const struct MFunction *mf); // null if it always does
} BackendStage;

// In the order in which they run.
extern const BackendStage backend_stages[];
extern const uint32_t backend_stage_count;
