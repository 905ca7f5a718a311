// From finished machine code and variables to the bytes of an object, and from that to ELF or to NASM source.
#pragma once

#include "backend/object.h"

// A compiled function. Making one only reads the module, and depends on no other piece but through
// BackendOptions.preserved, so pieces may be made in any order, or thrown away. It must not be moved, and
// `arena_release(&piece->object.arena)` frees it.
typedef struct {
    // Its bytes and relocations, in the one section, and the constants and callees that it names.
    Object object;
    // Its blocks, jumps and jump tables, the registers that it clobbers, and the positions and frame steps from which
    // its debugging and unwinding rows are written. These wait for an address, as the padding before a loop does.
    MFunction machine;
} CodePiece;

// Rewrites the function's own IR on the way.
void compile_function(CodePiece *piece, Function *fn, const BackendOptions *options);
// Appends a piece to the module's object, with its constants, jump tables, unwind record and debugging information.
void join_piece(Object *object, CodePiece *piece);

void place_variable(Object *object, const Symbol *symbol);
// Places the module's variables, aliases, constructors and destructors. Functions have been placed.
void place_data(Object *object);

// ---- Code

// Appends one instruction. A jump within the function needs its `length`, and the distance from its end to its target.
void encode_inst(Object *object, Section *section, const MInst *inst, int32_t jump_distance);
enum { SHORT_JUMP_LENGTH = 2, FETCH_LINE = 64 };
// Chooses short or near for each jump, and sets the offsets, for this place in a section. Returns the function's size.
uint32_t fit_jumps(MFunction *mf, uint32_t start);
uint32_t function_alignment(const MFunction *mf);
void record_unwinding(const MFunction *mf, uint32_t size);

// ---- The user's assembly: templates.c and print_gnu.c

// The bytes of an asm if they are known, and else one that stands for them.
void encode_assembly(const MFunction *mf, Section *section, const MInst *inst);
// The template with its operands filled in. An asm whose constraints could not be met is fatal.
const char *assembly_text(const MFunction *mf, const MInst *inst);
// The text between lines that tell the assembler where it is from.
const char *with_origin(Object *object, const char *text, Position position);
// These live in the object's arena.
const char *gnu_name(Object *object, const Symbol *symbol);
const char *mark_name(Object *object, const Symbol *start, uint32_t offset);

// In an elastic object, lets the text stand for these bytes. Splices are made in the order of their offsets.
void add_splice(Section *section, uint64_t offset, uint64_t length, const char *text);
// Appends a field for the place that is `offset` bytes into the code at `start`, plus `addend`.
void append_code_address(Object *object, Section *section, uint32_t type, const Symbol *start, uint32_t offset,
                         int64_t addend);
// Appends the distance between two such places, in four bytes.
void append_code_distance(Object *object, Section *section, const Symbol *start, uint32_t from, uint32_t to);

// ---- Debugging information, for -g

enum { DWARF_VERSION = 4 };
// Finds or adds a section that has a symbol for its start.
Section *debug_section(Object *object, const char *name);
// Finds or adds a function's description.
Description *description_of(const Function *fn);
// What a unit's table of lines calls a file of the module. The table is written once it has been asked about all.
uint32_t file_number(Object *object, const Description *unit, uint16_t file);
void write_line_table(Object *object, const Description *unit);
// For each assembled function: its lines, and where its scopes and variables are.
void record_lines(const MFunction *mf, uint32_t size);
void record_places(const MFunction *mf, uint32_t size);
// After the last function. Does nothing if the module has no descriptions.
void write_descriptions(Object *object);

// ---- Output

void write_elf(Object *object, FILE *out);
// Whether a relocation must leave it to the linker which definition a global name stands for.
bool is_bound_late(const Relocation *relocation, const Placement *target);
// An elastic object, as source for the GNU assembler.
void print_gnu_source(Object *object, FILE *out);

// For qsort, of pointers to placements that have sections: by section, offset and name.
int compare_placements(const void *a, const void *b);

// Prints assembly. A zeroed Printer with `object` and `out` set is ready for use.
typedef struct {
    Object *object;
    FILE *out;
    Arena arena;      // for `files`: whoever has printed a whole function releases it
    StringVec *files; // by Position.file: the lines of those that comments have quoted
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
// The whole file: declarations, the text of the functions, and all that is not a function.
void print_assembly_file(Printer *printer, const char *code, size_t size);
