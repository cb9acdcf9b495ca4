// Properties and protocols.
#pragma once

#include "objc/lists.h"

typedef struct {
    const char *name, *attributes;
} ol_property;

typedef OL_VECTOR(ol_property) ol_property_list;

// These append what one list holds, and return false if some of it cannot be read.
bool ol_read_properties(ol_model *model, ol_addr list, ol_property_list *out);
bool ol_read_protocol_names(ol_model *model, ol_addr list, ol_strings *out);
