// Reading what `list --json` wrote.
#pragma once

#include "diff/snapshot.h"

// `source` names it in errors. Fails if it is not such output.
ol_snapshot *ol_parse_saved(ol_arena *arena, const char *source, const char *bytes, size_t size);

// NULL if `path` is a directory or a Mach-O file, and so a build and not saved output.
ol_snapshot *ol_read_saved(ol_arena *arena, const char *path);
