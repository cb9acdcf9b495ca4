// What the user may have meant to type.
#pragma once

#include "base/vector.h"

// "; did you mean X?" for the nearest of `names`, or "" if none is near.
const char *ol_did_you_mean(ol_arena *arena, const char *typed, ol_strings names);
