#include "base/vector.h"

#include <string.h>

void *ol_vector_reserve(ol_arena *arena, void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    size_t grown = needed > *capacity * 2 + 4 ? needed : *capacity * 2 + 4;
    void *copy = ol_alloc(arena, grown, size);
    if (items)
        memcpy(copy, items, *capacity * size);
    *capacity = grown;
    return copy;
}
