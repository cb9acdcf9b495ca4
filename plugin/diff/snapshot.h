// One side of a `diff`: the rows of a `list`, without addresses.
#pragma once

#include "filter.h"
#include "objc/class.h"

typedef struct {
    const char *name, *image; // `image` is NULL for a class made at run time
    const char *state;
    bool is_system, is_lazy, is_approximate;
} ol_snapshot_row;

typedef struct {
    bool is_present;
    bool lacks_some; // a filter by name or state left out rows, and there is no telling which
    OL_VECTOR(ol_snapshot_row) rows;
} ol_snapshot_table;

typedef struct ol_snapshot {
    const char *source; // for messages
    const char *phase;
    // Which images it covers.
    ol_strings image_patterns;
    bool has_system_images;
    const char *glob;    // that all its rows match, or NULL
    ol_strings problems; // what could not be read when it was taken
    ol_snapshot_table loads, classes;
} ol_snapshot;

// `classes` are those of the filter's images, or NULL if they were not read.
ol_snapshot *ol_take_snapshot(ol_arena *arena, ol_request *request, ol_model *model,
                              const ol_filter *filter, const ol_class_list *classes);
// Keeps one of the request's model in the session, if there is a session.
void ol_keep_baseline(ol_request *request, const ol_filter *filter, const ol_class_list *classes);
