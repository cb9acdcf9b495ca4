// The threads' stacks, and the values that a frame holds in its registers and stack slots.
#pragma once

#include "objc/runtime.h"

typedef struct {
    ol_frame_extent extent;
    size_t thread, depth; // depth 0 is innermost
    ol_image *image;      // NULL for code in none
} ol_frame;

typedef struct {
    ol_thread_identity identity;
    OL_VECTOR(ol_frame) frames; // innermost first
} ol_thread;

typedef struct ol_stacks {
    OL_VECTOR(ol_thread) threads;
} ol_stacks;

ol_stacks *ol_stacks_of(ol_model *model);

ol_location ol_frame_function(ol_model *model, const ol_frame *frame);
bool ol_frame_is(ol_model *model, const ol_frame *frame, const char *symbol);
bool ol_frame_name_has(ol_model *model, const ol_frame *frame, const char *part);

// The callee-saved registers, always in the same order, with 0 for any that cannot be recovered.
ol_addresses ol_frame_saved_registers(ol_model *model, const ol_frame *frame);
// Those, and in an innermost frame the scratch registers too.
ol_addresses ol_frame_registers(ol_model *model, const ol_frame *frame);
// From the lowest address up, which puts its locals before what it saved for its caller.
ol_addresses ol_frame_slots(ol_model *model, const ol_frame *frame);

// The class that a function of the runtime is working on, or 0. `fits` is given its rw's flags and
// its metaclass's, which are 0 if it is one itself.
ol_addr ol_frame_class(ol_model *model, const ol_frame *frame,
                       bool (*fits)(uint32_t own, uint32_t meta));

// Whether the frame is waiting for a call that it made through a pointer.
bool ol_frame_in_indirect_call(ol_model *model, const ol_frame *frame);
