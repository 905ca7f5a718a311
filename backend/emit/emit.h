// From finished machine code and variables to the bytes of an object, and from that to ELF or to NASM source.
#ifndef BACKEND_EMIT_EMIT_H
#define BACKEND_EMIT_EMIT_H

#include "backend/object.h"

// Places the module's variables, aliases, constructors and destructors. Functions have been placed.
void place_data(Object *object);

// ---- Code

// Appends one instruction. A jump within the function needs its `length`, and the distance from its end to its target.
void encode_inst(Object *object, Section *section, const MInst *inst, int32_t jump_distance);
enum { SHORT_JUMP_LENGTH = 2 };
// Chooses short or near for each jump, and sets lengths and offsets. Returns the function's size.
uint32_t size_function(MFunction *mf, uint32_t start);
// Appends a function to its section, with its jump tables and its unwind record.
void assemble_function(MFunction *mf);
uint32_t function_alignment(const MFunction *mf);
void record_unwinding(const MFunction *mf, uint32_t size);

// ---- Debugging information, for -g

enum { DWARF_VERSION = 4 };
// Returns a new section, and a symbol for its start.
Section *start_debug_section(Object *object, const char *name, const Symbol **start);
// The start of the table of lines, which the first call makes.
const Symbol *line_table(Object *object);
// For each assembled function: its lines, and where its scopes and variables are.
void record_lines(const MFunction *mf, uint32_t size);
void record_places(const MFunction *mf, uint32_t size);
// After the last function. Does nothing if the module has no descriptions.
void write_descriptions(Object *object);

// ---- Output

void write_elf(Object *object, FILE *out);

// Prints assembly. A zeroed Printer with `object` and `out` set is ready for use.
typedef struct {
    Object *object;
    FILE *out;
    Vec(StringVec) files; // the lines of the source files that comments have quoted
    Map lines_by_file, pointer_by_function;
    uint32_t function_count;
} Printer;

// One instruction, without indent or newline. Virtual registers print too.
void print_inst(Printer *printer, const MInst *inst);
void print_register(FILE *out, Reg reg, unsigned size);
void print_symbol_name(FILE *out, const Symbol *symbol);
// A function before allocation, for --emit mir.
void print_mir(Printer *printer, const MFunction *mf);
// An assembled function, as NASM source.
void print_assembly(Printer *printer, const MFunction *mf);
// What goes before the functions (declarations) and after them (all that is not a function).
// `code_hash` tells this file's code from any other's.
void print_assembly_header(Printer *printer);
void print_assembly_data(Printer *printer, uint64_t code_hash);

#endif
