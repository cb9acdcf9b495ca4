// Which images and names a command shows: --image, --all and GLOB.
#pragma once

#include "command.h"
#include "output/summary.h"
#include "patterns.h"

typedef struct {
    ol_image_list images; // those shown, in dyld's order
    bool *shows;          // by image index
    ol_strings patterns;  // of --image
    bool hides_system;
    const char *glob; // NULL if there is none
} ol_filter;

// Fails if an --image names none.
ol_filter ol_filter_of(ol_request *request, const char *glob);
ol_filter ol_filter_of_model(ol_model *model, ol_strings patterns, bool with_system,
                             const char *glob);

// A NULL image is that of a class made at run time.
static inline bool ol_shows_image(const ol_filter *filter, const ol_image *image)
{
    return image ? filter->shows[image->index] : !filter->patterns.count;
}

// Counts rows that were left out for being in an image that is not shown.
static inline void ol_omit_image_rows(const ol_filter *filter, size_t count, ol_omitted *omitted)
{
    *(filter->hides_system ? &omitted->in_system_images : &omitted->by_filters) += count;
}
