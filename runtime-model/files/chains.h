// Chained fixups (LC_DYLD_CHAINED_FIXUPS): each pointer holds its own target and the way to the
// next.
#pragma once

#include "files/fixups.h"

const char *ol_walk_chains(const ol_fixup_walk *walk);

// For the chains that bind opcodes start in early arm64e files. `budget` counts fixups down.
const char *ol_walk_threaded_chain(const ol_fixup_walk *walk, uint64_t offset, ol_import *imports,
                                   size_t import_count, size_t *budget);

// The link-time target of one rebase, without walking to it. 0 for a bind or an unknown format.
ol_addr ol_chained_target(ol_binary *binary, uint64_t raw);
