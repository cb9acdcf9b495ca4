// One slice of one file that dyld could load, checked so that its segments and tables can be used.
#pragma once

#include "base/map.h"
#include "dyld/macho.h"
#include "files/slices.h"

enum { OL_FILE_PAGE = 4096 };

typedef struct {
    const char *path;
    ol_span contents;
    ol_macho macho;
    uint64_t extent; // in memory, from the header to the end of the last segment

    // Made when first needed.
    unsigned pointer_format;
    struct ol_import *chained_imports;
    struct ol_symbol_index *symbols;
} ol_binary;

// These return NULL, or what is wrong as a predicate: "is encrypted".
const char *ol_open_binary(ol_arena *arena, const char *path, ol_architecture architecture,
                           ol_binary *out);
const char *ol_parse_binary(ol_arena *arena, const char *path, ol_span file,
                            ol_architecture architecture, ol_binary *out);

// Where the segment is at link time, in whole pages. Empty for __PAGEZERO.
ol_range ol_mapped_range(const ol_binary *binary, const ol_segment *segment);
ol_architecture ol_architecture_like(const ol_macho *macho);
