// What a pointer that ought to be an object really points at.
#pragma once

#include "objc/class.h"
#include "objc/isa.h"
#include "objc/tagged_pointer.h"

typedef enum {
    OL_IS_NIL,
    OL_IS_INSTANCE,
    OL_IS_TAGGED,
    OL_IS_CLASS,
    OL_IS_METACLASS,
    OL_IS_UNREGISTERED_TAG,
    OL_IS_MISALIGNED,
    OL_IS_UNREADABLE,
    OL_IS_NO_OBJECT,
} ol_identity_kind;

typedef struct {
    ol_identity_kind kind;
    ol_addr address;
    ol_class *cls;            // an instance's or a tagged pointer's; for OL_IS_CLASS, itself
    ol_isa isa;               // if it is in memory
    ol_tagged_pointer tagged; // if it is not
} ol_identity;

// One for each pointer, read together. A dangling pointer is a finding here, not a problem.
ol_identity *ol_identify(ol_model *model, ol_addresses pointers);

// Removes the signature on arm64e. Elsewhere high bits are part of the value, as in (void *)-1.
ol_addr ol_without_signature(ol_model *model, uint64_t pointer);
