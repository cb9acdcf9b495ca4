// What the model assumes about the runtime's private layout, tried on the target. Each reader
// validates what it uses; this gathers their verdicts for a bug report.
#pragma once

#include "objc/runtime.h"

typedef enum {
    OL_ASSUMPTION_HOLDS,
    OL_ASSUMPTION_FAILS,
    OL_ASSUMPTION_UNTESTED
} ol_assumption_state;

extern const char *const ol_assumption_state_names[];

typedef struct {
    const char *name;
    ol_assumption_state state;
    const char *detail; // what follows from it, or NULL
} ol_assumption;

typedef OL_VECTOR(ol_assumption) ol_assumptions;

ol_assumptions ol_test_assumptions(ol_model *model);
