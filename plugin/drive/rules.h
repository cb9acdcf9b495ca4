// What one `objcload break` asked for. A rule belongs to no target, since it may be made before
// there is one.
#pragma once

#include "drive/moments.h"
#include "drive/scope.h"

typedef struct ol_rule {
    struct ol_rule *next;
    ol_moment moment;
    ol_scope scope;
    const char *description;    // "at each +load matching 'AB*'"
    ol_breakpoints breakpoints; // its arena holds the rule too
    unsigned target;            // in which it was made
    int breakpoint;             // on the moment's function or, for +load, on arrivals
    ol_hook hook;
    uint64_t stamp;
} ol_rule;

typedef struct {
    const ol_load *load;
    int breakpoint;
} ol_load_breakpoint;

typedef struct {
    const ol_rule *rule;
    bool existed;
    bool knows_images;
    OL_VECTOR(ol_load_breakpoint) loads;
    size_t in_system_images; // loads left out for that reason alone
    ol_strings notes;
} ol_rule_made;

// Takes the images from the request's options.
ol_rule_made ol_make_rule(ol_request *request, ol_moment moment, const char *glob);
void ol_destroy_rules(ol_rule *first);
