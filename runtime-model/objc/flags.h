// The flags of class_ro_t and class_rw_t, by objc4's names and with what they really mean.
#pragma once

#include "base/bytes.h"

typedef struct {
    uint32_t bit;
    const char *name;
    const char *meaning; // NULL where the name says it
} ol_flag;

typedef OL_VECTOR(ol_flag) ol_flags;

// A bit that has no name is given as its value.
ol_flags ol_ro_flags(ol_arena *arena, uint32_t flags);
ol_flags ol_rw_flags(ol_arena *arena, uint32_t flags);
