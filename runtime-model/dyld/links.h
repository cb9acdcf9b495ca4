// The graph of images: which mapped image each load command names, and what dyld started from.
#pragma once

#include "dyld/images.h"

// Fills in each image's `links` and `is_inserted`, and calls the next.
void ol_resolve_links(ol_arena *arena, ol_images *images);
// From those, fills in each image's `batch` and the lists of roots.
void ol_find_batches(ol_arena *arena, ol_images *images);

typedef enum {
    OL_LINKS_ALL,      // what dyld maps with an image
    OL_LINKS_PROMPT,   // what it initializes with it: no delay-init links
    OL_LINKS_DOWNWARD, // what it initializes before it: no upward links either
} ol_link_kinds;

// Sets reached[index] for `from` and all that it links, directly or not. It does not go through
// images that are already set.
void ol_mark_linked(ol_arena *arena, ol_image *from, ol_link_kinds kinds, bool *reached);
