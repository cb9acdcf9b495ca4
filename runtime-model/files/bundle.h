// Bundles: .app, .framework, .xctest, .appex and the like, in the layouts of macOS and iOS.
#pragma once

#include "base/arena.h"

// The real path of the file that `path` is, or of its executable if it is a bundle. Fails if there
// is none.
const char *ol_find_binary(ol_arena *arena, const char *path);

// The directory of the executable of the innermost .app that holds this real path, or NULL.
const char *ol_enclosing_app_directory(ol_arena *arena, const char *path);
