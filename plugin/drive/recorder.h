// Records one process for `trace`: what each of the tracer's breakpoints adds to the journal.
#pragma once

#include "drive/calls.h"
#include "drive/swizzles.h"

#define OL_TRACE_BREAKPOINTS "objcload_trace"

typedef enum {
    OL_ON_ARRIVAL,
    OL_ON_ANNOUNCEMENT,
    OL_ON_ENTRY,
    OL_ON_RETURN,
    OL_ON_ATTACH,
    OL_ON_INITIALIZE,
    OL_ON_DLOPEN,
    OL_ON_EXIT,
    OL_ON_SWIZZLE, // one for each function
    OL_TRIGGER_COUNT = OL_ON_SWIZZLE + OL_SWIZZLE_FUNCTION_COUNT
} ol_trigger;

// What stays the same from one launch to the next.
typedef struct {
    ol_scope scope;
    ol_hook hooks[OL_TRIGGER_COUNT];
    int initialize_breakpoint;
} ol_trace_setup;

typedef struct {
    ol_trace_setup *setup;
    ol_journal journal; // its arena holds all of this
    ol_call_watch calls;
    ol_swizzle_history swizzles;
    ol_map attached;
    unsigned process;
    bool has_begun;      // libobjc has been seen
    uint64_t stamp;      // of the images whose loads are watched
    bool may_lack_loads; // one of those was not bound yet
    bool saw_exit;
    // As the last hook left things.
    uint64_t resumed_at, reported_at;
    unsigned stop;
    bool was_shared, ended_load;
} ol_recorder;

// Forgets what it has recorded, if anything, and turns to the host's process.
void ol_restart_recorder(ol_request *request, ol_recorder *recorder, ol_trace_setup *setup);
void ol_record(const ol_hit *hit, ol_recorder *recorder, ol_trigger trigger);
// For a command, which may come between any two hits.
void ol_update_recorder(ol_request *request, ol_recorder *recorder);
