// Method lists, with pointers or with relative offsets.
#pragma once

#include "objc/lists.h"

typedef struct {
    ol_addr entry;
    ol_addr selector; // the address of its name
    ol_addr types;
    ol_addr imp; // as the list has it: swizzling does not change a relative list
} ol_method;

typedef struct {
    ol_addr address;
    bool is_readable;
    bool is_relative;
    bool is_uniqued; // by the shared cache's builder: equal names have equal addresses
    OL_VECTOR(ol_method) methods;
} ol_method_list;

// Reads the lists together, and returns one for each address. Address 0 gives an empty list.
ol_method_list *ol_read_method_lists(ol_model *model, ol_addresses addresses);

// For each list, its first method of this name, or NULL. A list with a name that cannot be read,
// and no match, is no longer `is_readable`.
const ol_method **ol_find_methods(ol_model *model, ol_method_list *lists, size_t count,
                                  const char *name);

// What a call reaches now. Swizzled relative methods are in a side table, which can be found only
// by a local symbol: without it this is the list's IMP, and ol_swizzles_known() is false.
ol_addr ol_present_imp(ol_model *model, const ol_method_list *list, const ol_method *method);
bool ol_swizzles_known(ol_model *model);
