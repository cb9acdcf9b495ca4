// ivar_list_t.
#pragma once

#include "objc/class.h"

typedef struct {
    const char *name;     // "?" if it cannot be read
    const char *encoding; // "" if there is none, as for most of Swift's, or it cannot be read
    uint32_t offset;      // the present one: realization may slide it
    uint32_t size;
} ol_ivar;

typedef OL_VECTOR(ol_ivar) ol_ivar_list;

// The class's own, in order. What cannot be read is reported; an ivar with no offset is left out.
ol_ivar_list ol_read_ivars(ol_model *model, const ol_class *cls);
// Starts to fetch them for several classes at once.
void ol_want_ivars(ol_model *model, ol_class_list classes);
