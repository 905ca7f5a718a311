// What __has_attribute, __has_c_attribute and __has_builtin ask.
#pragma once

#include "support/name.h"

bool is_known_attribute(const Name *name);
bool is_known_builtin(const Name *name);
// 0 unless C23 has an attribute of this name.
uint32_t date_of_attribute(const Name *name);
