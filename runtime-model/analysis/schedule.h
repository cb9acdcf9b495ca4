// The +load schedule: every +load with its state, in the order of execution.
#pragma once

#include "analysis/progress.h"

typedef enum {
    OL_PHASE_NOT_LAUNCHED,
    OL_PHASE_BEFORE_OBJC,
    OL_PHASE_MAPPING,
    OL_PHASE_LOADING,
    OL_PHASE_INITIALIZERS,
    OL_PHASE_LAUNCHED,
    OL_PHASE_UNKNOWN,
    OL_PHASE_COUNT
} ol_phase;

extern const char *const ol_phase_names[OL_PHASE_COUNT];

typedef struct ol_schedule {
    ol_phase phase;
    ol_load_list order;
    const ol_loads *loads;
    ol_progress progress;
    ol_activations activations;
    const ol_activation *drain;   // the load_images that is calling +load methods, or NULL
    const ol_activation *current; // the one that decides the phase, or NULL
} ol_schedule;

const ol_schedule *ol_schedule_of(ol_model *model);

// Lets the schedule leave out system images' loads, unless they are running or queued, or their
// image is set in `images`, which goes by image index. NULL, the default, asks for them all.
void ol_focus_schedule(ol_model *model, const bool *images);
// The same, with none set.
void ol_focus_on_app(ol_model *model);

// Whether the call was made by a +load that is still running, or is the one that runs it.
static inline bool ol_is_inside_drain(const ol_schedule *schedule, const ol_activation *call)
{
    return schedule->drain && call && call->thread == schedule->drain->thread &&
           call >= schedule->drain;
}

static inline bool ol_load_is_pending(const ol_load *load)
{
    return load->state != OL_LOAD_DONE && load->state != OL_LOAD_SKIPPED;
}

static inline bool ol_load_is_to_come(const ol_load *load)
{
    return load->state == OL_LOAD_QUEUED || load->state == OL_LOAD_UPCOMING;
}
