#include "list_array.h"

#include "shared_cache.h"

enum { IS_ARRAY = 1, IS_LIST_OF_LISTS = 2, RO_IS_LIST_OF_LISTS = 1 };

struct lists {
    uint32_t count;
    uintptr_t lists[];
};

struct list_of_lists {
    struct list_header header;
    struct {
        uint64_t image_index : 16;
        int64_t offset : 48; // from this entry
    } entries[];
};

list_array list_array_in_ro(uintptr_t field)
{
    return (list_array){field & RO_IS_LIST_OF_LISTS ? field - RO_IS_LIST_OF_LISTS + IS_LIST_OF_LISTS
                                                    : field};
}

bool list_array_is_list_of_lists(list_array array)
{
    return array.bits & IS_LIST_OF_LISTS;
}

// Zero if fewer lists than that are in effect.
static uintptr_t loaded_list(list_array array, uint32_t index)
{
    const struct list_of_lists *all = (const void *)(array.bits - IS_LIST_OF_LISTS);
    uint32_t count = all->header.count;
    for (uint32_t i = preattached_categories_are_disabled() ? count - 1 : 0; i < count; i++)
        if (preoptimized_image_is_loaded(all->entries[i].image_index) && index-- == 0)
            return (uintptr_t)&all->entries[i] + all->entries[i].offset;
    return 0;
}

static struct lists *as_array(list_array array)
{
    return array.bits & IS_ARRAY ? (struct lists *)(array.bits - IS_ARRAY) : NULL;
}

uint32_t list_array_count(list_array array)
{
    if (list_array_is_list_of_lists(array)) {
        uint32_t count = 0;
        while (loaded_list(array, count))
            count++;
        return count;
    }
    return as_array(array) ? as_array(array)->count : array.bits != 0;
}

static uintptr_t stored_at(list_array array, uint32_t index)
{
    if (list_array_is_list_of_lists(array))
        return loaded_list(array, index);
    return as_array(array) ? as_array(array)->lists[index] : array.bits;
}

void *list_array_at(list_array array, uint32_t index)
{
    return strip((signed_ptr){stored_at(array, index)});
}

void *list_array_own(list_array array)
{
    uint32_t count = list_array_count(array);
    return count ? list_array_at(array, count - 1) : NULL;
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

void list_array_prepend_all(list_array *array, list_array lists)
{
    for (uint32_t i = list_array_count(lists); i-- > 0;)
        list_array_prepend(array, stored_at(lists, i));
}

void list_array_free(list_array array)
{
    free(as_array(array));
}
