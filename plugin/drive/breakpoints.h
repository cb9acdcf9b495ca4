// The breakpoints that serve one purpose. Each is named "objcload", and by the set's own name.
#pragma once

#include "drive/hit.h"

typedef struct {
    ol_arena *arena;
    const char *name;
    OL_VECTOR(struct ol_breakpoint *) all;
    ol_map by_place;
    ol_map builds; // the UUID last seen, by target and path
} ol_breakpoints;

int ol_break_on_functions(ol_request *request, ol_breakpoints *set, ol_functions functions,
                          ol_hook *hook);

// At code in the model, which may be one of files. A place gets one breakpoint, which is not made
// again if the user deletes it. Returns its number if it is new, else 0.
int ol_break_at(ol_request *request, ol_breakpoints *set, ol_model *model, ol_addr code,
                ol_hook *hook);

void ol_delete_breakpoints(ol_request *request, ol_breakpoints *set);
