// Reading what `list --json` wrote.
#pragma once

#include "diff/snapshot.h"

// NULL if `path` is a directory or a Mach-O file, and so a build and not saved output. Fails
// if it is anything else.
ol_snapshot *ol_read_saved(ol_arena *arena, const char *path);
