// Where dyld looks for the library that a load command names.
#pragma once

#include "files/launch.h"

// The paths to try, in order, for `name` as `from` links it.
ol_strings ol_library_paths(ol_arena *arena, const char *name, const ol_file *from);

// What the host has under /usr/lib and /System is not what the app will run against.
bool ol_is_system_location(const char *path);
