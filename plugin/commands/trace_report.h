// What `trace` has chosen to show, and its renderings.
#pragma once

#include "drive/recording.h"
#include "filter.h"

typedef struct {
    const ol_event *call;               // a +load or a constructor
    size_t counts[OL_EVENT_KIND_COUNT]; // of all that it set off, in system images too
} ol_trace_rank;

typedef struct {
    const char *message; // in place of a report, for `start` and `stop`
    const ol_recording *recording;
    ol_event_list events;
    ol_omitted omitted;
    OL_VECTOR(ol_trace_rank) ranking; // the costliest first
    const char *chrome_path;
} ol_trace_report;

static inline bool ol_event_is_call(const ol_event *event)
{
    return event->kind == OL_EVENT_LOAD || event->kind == OL_EVENT_CONSTRUCTOR;
}

// 0 if it is below the noise.
static inline uint64_t ol_significant_time(const ol_event *event)
{
    return event->duration > event->noise ? event->duration : 0;
}

void ol_print_trace(ol_request *request, const void *report, ol_text *out);
void ol_print_trace_json(ol_request *request, const void *report, ol_json *json);
// In the Trace Event format, which Perfetto and chrome://tracing open.
void ol_save_timeline(ol_request *request, const ol_trace_report *report);
