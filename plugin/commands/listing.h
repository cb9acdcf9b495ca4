// The answer of `list`: the rows that pass its filters, and counts of the rest.
#pragma once

#include "rows.h"

typedef struct {
    size_t in_system_images, by_filters;
} ol_omitted;

typedef struct {
    bool has_loads, has_classes;
    bool is_overview; // nothing narrows it, so its text may be cut short
    ol_load_list loads;
    ol_class_list classes;
    ol_omitted omitted_loads, omitted_classes;
} ol_listing;

void ol_print_listing(ol_request *request, const void *answer, ol_text *out);
