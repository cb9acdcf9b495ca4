// The names under which Swift registers classes and protocols with the runtime.
#pragma once

#include "base/arena.h"

// "_TtC5MyApp4View" gives "MyApp.View". Any other name, generic ones included, is returned as it
// is.
const char *ol_swift_readable_name(ol_arena *arena, const char *name);
