// What a table says of the rows that it has and of those that it left out.
#pragma once

#include "output/json.h"
#include "output/text.h"

// How many rows the filters left out.
typedef struct {
    size_t in_system_images, by_filters;
    bool is_upper_bound; // some were counted without being read
} ol_omitted;

static inline size_t ol_omitted_count(ol_omitted omitted)
{
    return omitted.in_system_images + omitted.by_filters;
}

// Writes the member "omitted": {key: count}.
void ol_json_omitted(ol_json *json, const char *key, ol_omitted omitted);

// "classes  3 realized, 1 unrealized; 4 more in system images (--all)". `counts` goes with `names`.
void ol_print_summary(ol_text *out, const char *title, const size_t *counts,
                      const char *const *names, size_t kinds, ol_omitted omitted);
