// The word in a class_rw_ext_t that holds its method, property or protocol lists: null, one list,
// or (with bit 0 set) an array of lists, the most recently attached first.
#pragma once

#include "signing.h"

typedef struct {
    uintptr_t bits;
} list_array;

uint32_t list_array_count(list_array array);
void *list_array_at(list_array array, uint32_t index);

// Null is ignored. The pointer is stored as given, so sign it first if it is a method list's.
void list_array_prepend(list_array *array, uintptr_t list);

void list_array_free(list_array array);
