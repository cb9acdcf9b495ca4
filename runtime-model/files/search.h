// Where dyld looks for the library that a load command names.
#pragma once

#include "files/launch.h"

// The paths to try, in order, for `name` as `from` links it.
ol_strings ol_library_paths(ol_arena *arena, const char *name, const ol_file *from);
