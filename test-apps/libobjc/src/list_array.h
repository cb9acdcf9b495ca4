// The word in a class_rw_ext_t that holds its method, property or protocol lists: null, one list,
// (with bit 0 set) an array of lists, the most recently attached first, or (with bit 1 set) a list
// of lists from the shared cache, of which only those in loaded images count.
#pragma once

#include "signing.h"

typedef struct {
    uintptr_t bits;
} list_array;

// An ro marks a list of lists with bit 0, and never has an array.
list_array list_array_in_ro(uintptr_t field);
bool list_array_is_list_of_lists(list_array array);

// The last list, which of an ro's is the class's own. Null if there is none.
void *list_array_own(list_array array);

uint32_t list_array_count(list_array array);
void *list_array_at(list_array array, uint32_t index);

// Null is ignored. The pointer is stored as given, so sign it first if it is a method list's.
void list_array_prepend(list_array *array, uintptr_t list);
void list_array_prepend_all(list_array *array, list_array lists);

void list_array_free(list_array array);
