// Type encodings as the declarations that a programmer would have written.
#pragma once

#include "types/encoding.h"

// "NSString *title", "int grid[3][2]". A `name` of "" gives the bare type. NULL if the encoding is
// NULL, empty or malformed.
const char *ol_declare(ol_arena *arena, const char *encoding, const char *name);
// The same for an encoding that has been parsed. Never NULL.
const char *ol_declare_type(ol_arena *arena, const ol_type *type, const char *name);

// "(int)usageOverHours:(int)". NULL if `types` is malformed or does not fit the selector.
const char *ol_declare_method(ol_arena *arena, const char *selector, const char *types);
