// What __has_attribute and __has_builtin ask.
#pragma once

#include "support/name.h"

bool is_known_attribute(const Name *name);
bool is_known_builtin(const Name *name);
