// Stand-ins for what libraries that are not on disk define. For a class, that is a root class and
// metaclass with the right name and nothing else. Any other symbol has only an address.
#pragma once

#include "base/bytes.h"
#include "base/map.h"

typedef struct {
    const char *symbol;
    const char *class_name; // NULL if it is not a class
    const char *library;
    ol_addr address;
} ol_placeholder;

// A zeroed set is empty.
typedef struct {
    OL_VECTOR(ol_placeholder *) classes, others;
    ol_map by_class_name, by_symbol;
} ol_placeholders;

// The name that the runtime has for the class or metaclass with this symbol; NULL for other
// symbols.
const char *ol_class_name_of_symbol(ol_arena *arena, const char *symbol);

ol_addr ol_placeholder_for(ol_arena *arena, ol_placeholders *set, const char *symbol,
                           const char *library);
// NULL unless the address is one that ol_placeholder_for() gives.
const ol_placeholder *ol_placeholder_at(const ol_placeholders *set, ol_addr address);
// Reads as much as one placeholder has there, and returns how much that is.
size_t ol_read_placeholder(const ol_placeholders *set, ol_addr address, uint8_t *buffer,
                           size_t size);
