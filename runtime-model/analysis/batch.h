// The batch: the array of +load methods that the runtime is calling. It takes the array out of its
// global before the first call, so only a frame of libobjc knows where the array is and how far it
// has got. Which registers hold that differs from build to build; they are told by their values.
#pragma once

#include "analysis/queues.h"

typedef struct {
    bool in_call;           // the frames are waiting for a call through a pointer
    ol_load *running;       // NULL if none is, or it cannot be told which
    ol_load_list unsure;    // between calls: those that may or may not have been called
    ol_load_list lead;      // the part of the run that ends with the running or last unsure one
    ol_load_list remainder; // a run of those that follow
} ol_batch;

// `entry` is the frame of libobjc that dyld called.
ol_batch ol_find_batch(ol_model *model, const ol_loads *loads, const ol_thread *thread,
                       const ol_frame *entry);

static inline bool ol_batch_found(const ol_batch *batch)
{
    return batch->running || batch->unsure.count;
}
