// The binary form of a module that has not been inlined in. It is for one version of minicc to hand a module to itself,
// many times as fast as by text, and with what the text leaves out: descriptions, and the shapes of members.
#pragma once

#include "ir/ir.h"

// Each `code_` function writes its argument and returns it, or else returns what it reads. So one set of functions does
// both, and the two cannot drift apart. A zeroed Coder with an arena writes.
typedef struct {
    Arena *arena; // for what is written, and for lists that are read
    ByteVec written;
    const uint8_t *next, *end; // of what is to be read; null when writing
    bool has_failed;           // from then on every number reads as 0
} Coder;

static inline bool is_reading(const Coder *coder) { return coder->end; }

// A number that is read is at most `most`.
uint64_t code_number(Coder *coder, uint64_t number, uint64_t most);
// For a variable or a member of any integer type.
#define CODE(coder, place) ((place) = (__typeof__(place))code_number(coder, (uint64_t)(place), UINT64_MAX))
// The length of a list whose items each take a byte or more.
uint32_t code_count(Coder *coder, uint32_t count);
// Returns where they are, which for a reader is in its input.
const void *code_bytes(Coder *coder, const void *bytes, uint64_t *size);
// Both may be null. What is read is interned.
const Name *code_name(Coder *coder, const Name *name);
const char *code_text(Coder *coder, const char *text);

// A reader passes null for the module, and must free the result even if the coder has failed.
Module *code_module(Coder *coder, Module *module);
// It differs between builds of minicc that number operations, types or flags differently.
uint64_t binary_form_version(void);

// ---- Within ir/binary/

Position code_position(Coder *coder, const Module *module, Position position);
// These may be null.
Symbol *code_symbol_reference(Coder *coder, const Module *module, const Symbol *symbol);
Description *code_description_reference(Coder *coder, const Module *module, const Description *description);
void code_function(Coder *coder, Module *module, Symbol *symbol);
