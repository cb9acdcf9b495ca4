// The order in which dyld initializes the images, and how far it has got.
//
// dyld keeps no public record of this, so its walk is replayed: depth first from the launch's roots
// up to the image that the stack shows, then each dlopen() from there, then what is left.
#pragma once

#include "analysis/activations.h"
#include "analysis/marks.h"

typedef enum {
    OL_PROGRESS_FINISHED, // by dyld; its +loads may still be queued behind a running one
    OL_PROGRESS_CURRENT,
    OL_PROGRESS_PENDING,
    OL_PROGRESS_DELAYED, // a delay-init library that nothing has asked for yet
    OL_PROGRESS_UNSURE,
} ol_image_progress;

typedef struct {
    ol_image *image;
    ol_image_progress progress;
    size_t position;      // in the order
    size_t resumes_after; // the last position that comes before the rest of its constructors
    const ol_activation *activation; // for a current image
    const ol_activation *opened_in;  // the call from which an unfinished dlopen() reaches it
    const ol_image *reached_from;    // the image whose link dyld followed to it; NULL for a root
    bool is_opened;                  // reached by a dlopen(), not by the launch
    bool is_approximate;             // a finished dlopen() may have initialized it at another point
    bool follows_code;               // code that could call dlopen() runs before it
    bool entered_after_code;         // and even before dyld starts on its links
} ol_step;

typedef struct {
    OL_VECTOR(ol_step *) steps; // in order of initialization; dyld itself is not among them
    ol_step **step_of;          // by image index; NULL for dyld
} ol_progress;

typedef enum { OL_LAUNCH_NOT_BEGUN, OL_LAUNCH_UNDER_WAY, OL_LAUNCH_OVER } ol_launch_stage;

ol_progress ol_find_progress(ol_model *model, ol_launch_stage stage, ol_activations activations,
                             const ol_mark *marks);
