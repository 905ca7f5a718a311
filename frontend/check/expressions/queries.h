// __builtin_constant_p and __builtin_object_size, which ask what the compiler knows.
#pragma once

#include "frontend/check/expressions.h"

Expr *ask_if_constant(Checker *checker, Expr *value, Location at);
// `kind` is made of MEMBER_SIZE, LEAST_SIZE and DYNAMIC_SIZE.
Expr *ask_object_size(Checker *checker, Expr *pointer, unsigned kind, Location at);
// The constant that an expression is if its queries are answered now, with "unknown"; or else the expression.
Expr *without_queries(Checker *checker, Expr *expr);

// What the form of a pointer shows of the bytes after it.
typedef struct {
    uint64_t in_variable, in_member; // at most so many; UNKNOWN_ROOM if there is no telling
    bool is_exact;                   // no index on the way is a variable
} Room;

#define UNKNOWN_ROOM UINT64_MAX

Room room_after(const Expr *pointer);
