// One `objcload next`, from setting its breakpoints to saying where it has ended.
#pragma once

#include "analysis/loads.h"
#include "command.h"

typedef enum {
    OL_NEXT_AT_LOAD,
    OL_NEXT_NONE_LEFT,
    OL_NEXT_ELSEWHERE, // something else stopped the process first
    OL_NEXT_EXITED,
    OL_NEXT_RUNNING,
    OL_NEXT_OUTCOME_COUNT
} ol_next_outcome;

typedef struct {
    ol_next_outcome outcome;
    const ol_load *load; // that it is at
    const char *caller;  // of the load, if that is not the runtime
    const char *reason;  // for a stop elsewhere
    const ol_load *following;
    size_t left, left_out; // the loads to come, in scope and not
    bool has_run;
    const char *warning;
} ol_next_result;

// Where the debugger does not wait for the process, this returns at once, unless `must_wait`, and
// has `next --report` run at the stop.
ol_next_result ol_run_errand(ol_request *request, const char *glob, bool must_wait);
// Deletes what the last errand left, and says where the process is.
ol_next_result ol_end_errand(ol_request *request);
