// The pointers that dyld fills in: rebases and binds, whichever way the linker wrote them down.
#pragma once

#include "files/binary.h"

// Library ordinals that are not the number, from 1, of a dependency.
enum {
    OL_ORDINAL_SELF = 0,
    OL_ORDINAL_MAIN_EXECUTABLE = -1,
    OL_ORDINAL_FLAT = -2,
    OL_ORDINAL_WEAK_DEFINITION = -3,
};

// Fixups of the same symbol usually share one of these.
typedef struct ol_import {
    const char *symbol;
    int64_t ordinal;
    uint64_t addend;
    bool is_weak;     // may be missing
    bool is_override; // the pointer has a value already, which stays if no image has the symbol

    // For the visitor's use.
    bool is_resolved;
    ol_addr address;
} ol_import;

typedef struct {
    uint64_t offset;   // in the segment; the file holds all 8 bytes
    ol_import *import; // NULL for a rebase
    uint64_t value;    // a rebase's link-time target, or what to add to the import's address
} ol_fixup;

typedef struct {
    ol_arena *arena;
    ol_binary *binary;
    size_t segment;
    ol_range part; // offsets in the segment; fixups outside it may be left out
    void (*visit)(void *context, ol_fixup fixup);
    void *context;
} ol_fixup_walk;

// Visits the fixups of one segment. Returns NULL, or what is wrong with them. Lazy binds are left
// out: they serve only calls.
const char *ol_walk_fixups(const ol_fixup_walk *walk);
