// What a binary exports, and its symbol table. Names here keep Mach-O's first underscore.
#pragma once

#include "files/binary.h"

typedef struct {
    enum { OL_NOT_EXPORTED, OL_EXPORTED, OL_EXPORTED_ABSOLUTE, OL_REEXPORTED } kind;
    uint64_t value;     // a link-time address or, for a re-export, a library ordinal
    const char *symbol; // a re-export's name in that library
} ol_export;

// From the export trie or, in a binary that has none, the symbol table.
ol_export ol_find_export(ol_arena *arena, ol_binary *binary, const char *symbol);

// These know local symbols too. Addresses are the link-time ones.
bool ol_find_defined_symbol(ol_arena *arena, ol_binary *binary, const char *symbol, ol_addr *out);
// NULL unless one starts exactly there: in a stripped file, the nearest may be unrelated.
const char *ol_symbol_at(ol_arena *arena, ol_binary *binary, ol_addr address);
