// Starting and stopping the trace of the selected target. recording.h has what it finds.
#pragma once

#include "drive/recording.h"
#include "drive/scope.h"

// False if it is on already. It stays on across launches, and records each afresh.
bool ol_start_trace(ol_request *request);
// False if it was not on.
bool ol_stop_trace(ol_request *request);

// What `trace start` was given. For use once ol_recording_of() has found a recording.
const ol_scope *ol_trace_scope(ol_request *request);
