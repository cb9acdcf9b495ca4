#include "base/vector.h"

#include <string.h>

void *ol_vector_reserve(ol_arena *arena, void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    size_t grown = needed > *capacity * 2 + 1 ? needed : *capacity * 2 + 1;
    void *copy = ol_alloc(arena, grown, size);
    if (items)
        memcpy(copy, items, *capacity * size);
    *capacity = grown;
    return copy;
}

const char *ol_join(ol_arena *arena, ol_strings parts, const char *separator)
{
    size_t size = 1;
    OL_EACH (part, parts)
        size += strlen(part) + strlen(separator);
    char *joined = ol_alloc(arena, size, 1), *end = joined;
    for (size_t i = 0; i < parts.count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), parts.items[i]);
    return joined;
}
