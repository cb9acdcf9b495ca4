// How a type lies in the target's memory, if it was compiled with no packing or alignment
// attribute. Encodings record neither, so compare `size` with what the compiler recorded.
#pragma once

#include "types/encoding.h"

typedef struct ol_shape ol_shape;

struct ol_shape {
    const ol_type *type;
    const char *fault; // why the encoding does not determine the rest, or NULL
    uint32_t size, alignment;
    uint32_t offset; // in the enclosing struct
    ol_shape *parts; // one for each member, or one for all the elements
};

ol_shape ol_shape_of(ol_arena *arena, const ol_type *type, uint32_t cpu_type);
