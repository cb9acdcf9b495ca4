// How a class keeps several lists of methods, properties or protocols: as an array of lists in its
// rw_ext, or as a list of lists that the shared cache's builder made.
#pragma once

#include "objc/class.h"

typedef enum { OL_METHODS, OL_PROPERTIES, OL_PROTOCOLS } ol_list_kind;

// The lists that a lookup goes through now, in that order. False if some cannot be read.
bool ol_lists_in_use(ol_model *model, const ol_class *cls, ol_list_kind kind, ol_addresses *out);

// Fetches in a few reads what that will need for these classes and their metaclasses.
void ol_want_lists_in_use(ol_model *model, ol_class_list classes);

// The list that the class was compiled with, or 0. Call the other first when asking about many.
ol_addr ol_own_list(ol_model *model, const ol_class *cls, ol_list_kind kind);
void ol_want_own_list(ol_model *model, const ol_class *cls, ol_list_kind kind);

// A list that begins with an entry size and a count.
typedef struct {
    ol_addr first; // entry
    const uint8_t *bytes;
    uint32_t flags, entry_size, count;
} ol_entries;

// False if it cannot be read, or its entries are smaller than `least_size`. Address 0 is empty.
bool ol_read_entries(ol_model *model, ol_addr list, size_t least_size, ol_entries *out);
// Starts to fetch the entries. It reads the list's header, so want all the headers first.
void ol_want_entries(ol_model *model, ol_addr list);

enum { OL_LIST_HEADER_SIZE = 8, OL_LIST_LIMIT = 1 << 20 };
