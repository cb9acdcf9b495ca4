// What dyld is in the middle of. Each stretch of dyld's frames on a stack is the launch or a
// dlopen() that has not returned; an activation says what that stretch has called, and for which
// image.
#pragma once

#include "analysis/batch.h"

typedef enum {
    OL_IN_DYLD,         // its own work, or a call that cannot be told
    OL_IN_OBJC_INIT,    // libobjc is starting up
    OL_IN_ANNOUNCEMENT, // telling the debugger about new images
    OL_IN_MAP_IMAGES,
    OL_IN_LOAD_IMAGES,
    OL_IN_CONSTRUCTOR,
    OL_IN_MAIN, // or past it
} ol_activity;

typedef struct {
    ol_activity activity;
    bool is_launch;
    const ol_thread *thread;
    const ol_frame *callee; // NULL if dyld is innermost
    ol_image *image;        // of load_images or the constructor; NULL if it cannot be told
    ol_addr constructor;
    ol_batch batch; // of load_images
} ol_activation;

typedef OL_VECTOR(ol_activation) ol_activations;

// The launch first, if it is on a stack; then each thread's, outermost first.
ol_activations ol_find_activations(ol_model *model, const ol_loads *loads);

// NULL if it is on no stack.
static inline const ol_activation *ol_launch_among(ol_activations activations)
{
    return activations.count && activations.items->is_launch ? activations.items : NULL;
}

// Whether the main thread has left by dispatch_main() or pthread_exit().
bool ol_only_secondary_threads_remain(ol_model *model);
