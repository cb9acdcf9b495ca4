// The answer of `list`: the rows that pass its filters, and counts of the rest.
#pragma once

#include "analysis/constructor_order.h"
#include "analysis/threads.h"
#include "filter.h"
#include "rows.h"

typedef struct {
    ol_filter filter;
    bool has_loads, has_classes;
    bool is_overview; // nothing narrows it, so its text may be cut short
    ol_load_list loads;
    ol_constructor_list constructors;
    ol_class_list classes;
    ol_thread_works threads;
    ol_omitted omitted_loads, omitted_constructors, omitted_classes;
} ol_listing;

void ol_print_listing_text(ol_request *request, const void *answer, ol_text *out);
void ol_print_listing_json(ol_request *request, const void *answer, ol_json *json);
