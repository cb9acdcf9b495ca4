// What lasts from one command to the next in one debugger.
#pragma once

#include "base/arena.h"
#include "host.h"

struct ol_session {
    // What the last `list` or `diff` saw, for `diff` to compare with. It lives in its own arena.
    const struct ol_snapshot *baseline;
    ol_arena *baseline_arena;
    // What `break`, `next` and `trace` keep. These lists are never shortened: hooks point into
    // them.
    struct ol_driver *drivers;
    struct ol_rule *rules;
};
