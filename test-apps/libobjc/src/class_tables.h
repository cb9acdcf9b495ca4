// The tables that lead to a class, realized or not. All of this needs the runtime lock.
#pragma once

#include "abi.h"

void class_tables_init(uint32_t expected_count);

// Finds a Swift class by either of its names.
Class named_class(const char *name);

// The first class to take a name keeps it, unless that class is `replacing`.
void add_named_class(Class cls, const char *name, Class replacing);

// Takes a class out of the named and allocated tables.
void forget_class(Class cls);

// Records the class if it lies outside every image.
void add_allocated_class(Class cls);

// The class that a metaclass belongs to. `hint` is that class, a subclass, or null.
Class nonmeta_class(Class meta, Class hint);

// Where a class has moved to: the class itself if it has not, and null if it is disabled.
Class remap_class(Class cls);
void add_remapped_class(Class old, Class replacement);
bool any_class_is_remapped(void);

// A future class reserves an address for a class whose image is not mapped yet.
Class reserve_future_class(const char *name);
Class take_future_class(const char *name);
