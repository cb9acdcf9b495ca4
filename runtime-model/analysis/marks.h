// What memory shows of whether load_images has been called for an image.
#pragma once

#include "analysis/loads.h"

typedef enum {
    OL_MARK_NONE, // as for an image with only category +loads, none of them in a list
    OL_MARK_REACHED,
    OL_MARK_NOT_REACHED,
} ol_mark;

// One for each image, by its index. `listed` has every load that was seen in one of the runtime's
// arrays, stale ones included: they too were scheduled once.
ol_mark *ol_find_marks(ol_model *model, const ol_loads *loads, ol_load_list listed);
