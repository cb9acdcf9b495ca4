// Categories that wait for their class to be realized. A class and its metaclass are separate
// keys. All of this needs the runtime lock.
#pragma once

#include "images.h"

struct located_category {
    signed_ptr category;
    const struct header_info *image;
};

// Oldest first. Valid until the table next changes.
struct waiting_categories {
    struct located_category *entries;
    uint32_t count;
};

struct waiting_categories unattached_for(Class cls);
void unattached_add(Class cls, struct located_category entry);
void unattached_remove(Class cls, const struct category *category);
void unattached_clear(Class cls);
