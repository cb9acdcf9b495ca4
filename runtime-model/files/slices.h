// Finds the 64-bit Mach-O image in a thin or fat file, or says what the file is instead.
#pragma once

#include "files/cursor.h"

typedef struct {
    const char *name; // NULL or "" for the first there is of arm64, arm64e, x86_64 and x86_64h
    bool is_exact;    // otherwise another slice for the same kind of processor will do
} ol_architecture;

// On success `out` holds a whole Mach-O header with its load commands, and this returns NULL.
// Otherwise it returns what is wrong as a predicate: "is truncated".
const char *ol_choose_slice(ol_arena *arena, ol_span file, ol_architecture wanted, ol_span *out);
