// The moments in a class's life, and the functions of libobjc whose first instruction marks each.
#pragma once

#include "drive/breakpoints.h"
#include "objc/category.h"

typedef enum {
    OL_MOMENT_LOAD,
    OL_MOMENT_READ,
    OL_MOMENT_REALIZE,
    OL_MOMENT_ATTACH,
    OL_MOMENT_INITIALIZE,
    OL_MOMENT_USED_BEFORE_LOAD,
    OL_MOMENT_COUNT
} ol_moment;

typedef struct {
    const char *name;
    const char *function;   // as objc4's source has it
    const char *symbols[3]; // one for each signature that it has had, then NULL
    const char *when;       // "when a class is realized"
    const char *happening;  // what is about to become of the class
    const char *caveat;     // or NULL
} ol_moment_facts;

extern const ol_moment_facts ol_moments[OL_MOMENT_COUNT];

// Whether this libobjc names the moment's function.
bool ol_moment_is_visible(ol_model *model, ol_moment moment);

// The class that is the function's first argument, or NULL. It may be a metaclass, of which only
// the name and the flags are then of use.
ol_class *ol_class_argument(const ol_hit *hit);

static inline bool ol_is_meta(const ol_class *cls)
{
    return cls->ro_flags & OL_RO_META;
}

// What attachCategories was given.
ol_category_list ol_attached_categories(const ol_hit *hit, const ol_class *cls);
