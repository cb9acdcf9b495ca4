// How far the runtime has taken a class.
#pragma once

#include "objc/class.h"

typedef enum {
    OL_CLASS_UNREALIZED,
    OL_CLASS_REALIZING,
    OL_CLASS_REALIZED,
    OL_CLASS_INITIALIZING,
    OL_CLASS_INITIALIZED,
    OL_CLASS_DISABLED,
    OL_CLASS_UNKNOWN,
    OL_CLASS_STATE_COUNT
} ol_class_state;

extern const char *const ol_class_state_names[OL_CLASS_STATE_COUNT];

ol_class_state ol_state_of_class(ol_model *model, const ol_class *cls);
const char *ol_why_class_is_unknown(const ol_class *cls);
