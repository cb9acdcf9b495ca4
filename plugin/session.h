// What lasts from one command to the next in one debugger.
#pragma once

#include "host.h"
#include "model.h"

struct ol_session {
    // What the last `list` saw, for `diff` to compare with. It lives in its own arena.
    const struct ol_snapshot *baseline;
    ol_arena *baseline_arena;
    struct ol_memo *memo;
    // What `break`, `next` and `trace` keep. These lists are never shortened: hooks point into
    // them.
    struct ol_driver *drivers;
    struct ol_rule *rules;
};

// A new model of the host's stopped process, whose reader has the session's memo.
ol_model *ol_model_of_host(ol_arena *arena, ol_host *host);
