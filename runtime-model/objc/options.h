// The OBJC_* options.
#pragma once

#include "objc/runtime.h"

typedef enum {
    OL_OPTIONS_UNKNOWN,
    OL_OPTIONS_FROM_RUNTIME,
    OL_OPTIONS_FROM_ENVIRONMENT
} ol_options_source;

// The names of those that are on. The runtime's own variables say so where it has local symbols;
// otherwise the process's environment does, which the program may have changed since.
ol_options_source ol_read_options(ol_model *model, ol_strings *out);
