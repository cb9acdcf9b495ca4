// Where each constructor falls among the +load methods. It follows its own image's, but comes
// before those of every later image.
#pragma once

#include "analysis/schedule.h"

typedef struct {
    ol_image *image;
    ol_addr function;
    ol_load_state state; // done, running, upcoming or unknown
    size_t before_load;  // the index in the schedule's order of the first load after it
    bool is_approximate;
    size_t tie; // orders those with no load between them
} ol_constructor;

typedef OL_VECTOR(ol_constructor) ol_constructor_list;

// Those of `images`, in order of execution.
ol_constructor_list ol_order_constructors(ol_model *model, ol_image_list images);
