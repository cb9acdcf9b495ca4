#include "list_array.h"

enum { IS_ARRAY = 1 };

struct lists {
    uint32_t count;
    uintptr_t lists[];
};

static struct lists *as_array(list_array array)
{
    return array.bits & IS_ARRAY ? (struct lists *)(array.bits - IS_ARRAY) : NULL;
}

uint32_t list_array_count(list_array array)
{
    return as_array(array) ? as_array(array)->count : array.bits != 0;
}

static uintptr_t stored_at(list_array array, uint32_t index)
{
    return as_array(array) ? as_array(array)->lists[index] : array.bits;
}

void *list_array_at(list_array array, uint32_t index)
{
    return strip((signed_ptr){stored_at(array, index)});
}

void list_array_prepend(list_array *array, uintptr_t list)
{
    if (!list)
        return;
    list_array old = *array;
    uint32_t old_count = list_array_count(old);
    if (!old_count) {
        array->bits = list;
        return;
    }
    struct lists *grown = malloc(sizeof *grown + (old_count + 1) * sizeof *grown->lists);
    grown->count = old_count + 1;
    grown->lists[0] = list;
    for (uint32_t i = 0; i < old_count; i++)
        grown->lists[i + 1] = stored_at(old, i);
    array->bits = (uintptr_t)grown | IS_ARRAY;
    list_array_free(old);
}

void list_array_free(list_array array)
{
    free(as_array(array));
}
