// Rebase and bind opcodes (LC_DYLD_INFO), which linkers write for systems before macOS 12 and
// iOS 15.
#pragma once

#include "files/fixups.h"

const char *ol_walk_opcodes(const ol_fixup_walk *walk);
