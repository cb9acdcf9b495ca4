#include "commands/trace_report.h"
#include "output/file.h"

enum { NANOSECONDS_PER_MICROSECOND = 1000 };

static void print_time(ol_json *json, const char *key, uint64_t nanoseconds)
{
    ol_json_count(json, key, nanoseconds / NANOSECONDS_PER_MICROSECOND);
}

static const char *name_of(const ol_event *event)
{
    return event ? event->name : NULL;
}

static void print_duration(const ol_event *call, ol_json *json)
{
    if (ol_significant_time(call))
        print_time(json, "duration_us", call->duration);
    else
        ol_json_null(json, "duration_us");
    print_time(json, "noise_us", call->noise);
    if (call->is_partly_timed)
        ol_json_bool(json, "partly_timed", true);
    if (call->is_open)
        ol_json_bool(json, "running", true);
}

static void print_swizzle(const ol_swizzle_call *call, ol_json *json)
{
    ol_json_string(json, "function", call->function);
    ol_json_begin_array(json, "methods");
    for (size_t i = 0; i < call->method_count; i++) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "name", call->methods[i].name);
        ol_json_address(json, "entry", call->methods[i].entry);
        ol_json_address(json, "imp_before", call->methods[i].imp_before);
        ol_json_address(json, "imp_after", call->methods[i].imp_after);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
}

static void print_details(const ol_event *event, ol_json *json)
{
    ol_json_string(json, "during", name_of(event->during));
    ol_json_string(json, "image", event->image);
    if (event->parent != event->during)
        ol_json_string(json, "inside", name_of(event->parent));
    if (event->thread)
        ol_json_count(json, "thread", event->thread);
    if (ol_event_is_call(event))
        print_duration(event, json);
    if (event->is_repeated)
        ol_json_bool(json, "repeated", true);
    if (event->deferred_by)
        ol_json_string(json, "deferred_by", event->deferred_by->name);
    if (event->is_before_load)
        ol_json_bool(json, "before_load", true);
    if (event->swizzle)
        print_swizzle(event->swizzle, json);
}

static void print_report(const ol_trace_report *report, ol_json *json)
{
    print_time(json, "breakpoint_cost_us", report->recording->breakpoint_cost);
    ol_json_begin_array(json, "events");
    OL_EACH (event, report->events) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "kind", ol_event_kind_names[event->kind]);
        ol_json_string(json, "name", event->name);
        print_details(event, json);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
    ol_json_begin_array(json, "ranking");
    OL_EACH (rank, report->ranking) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "name", rank.call->name);
        ol_json_string(json, "image", rank.call->image);
        print_duration(rank.call, json);
        ol_json_count(json, "realized", rank.counts[OL_EVENT_REALIZE]);
        ol_json_count(json, "initialized", rank.counts[OL_EVENT_INITIALIZE]);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
    ol_json_omitted(json, "events", report->omitted);
}

void ol_print_trace_json(ol_request *request, const void *answer, ol_json *json)
{
    (void)request;
    const ol_trace_report *report = answer;
    const ol_recording *recording = report->recording;
    ol_json_bool(json, "recording", recording && recording->is_active);
    if (recording) {
        ol_json_bool(json, "from_start", recording->is_from_start);
        ol_json_strings(json, "notes", recording->notes);
    }
    if (recording && !report->message)
        print_report(report, json);
}

// What was found by looking has no thread of its own.
static unsigned track_of(const ol_event *event)
{
    return event->thread ? event->thread : event->parent ? event->parent->thread : 1;
}

void ol_save_timeline(ol_request *request, const ol_trace_report *report)
{
    ol_buffer buffer = {.arena = request->arena};
    ol_json json = {.buffer = &buffer};
    ol_json_begin_object(&json, NULL);
    ol_json_string(&json, "displayTimeUnit", "ms");
    ol_json_begin_array(&json, "traceEvents");
    OL_EACH (event, report->events) {
        uint64_t start = event->start - event->start % NANOSECONDS_PER_MICROSECOND;
        ol_json_begin_object(&json, NULL);
        ol_json_string(&json, "name", event->name);
        ol_json_string(&json, "cat", ol_event_kind_names[event->kind]);
        ol_json_string(&json, "ph", ol_event_is_call(event) ? "X" : "i");
        print_time(&json, "ts", start);
        if (ol_event_is_call(event)) // rounded so that a call never outlasts its caller
            print_time(&json, "dur", event->start + event->duration - start);
        else
            ol_json_string(&json, "s", "t");
        ol_json_count(&json, "pid", 1);
        ol_json_count(&json, "tid", track_of(event));
        ol_json_begin_object(&json, "args");
        print_details(event, &json);
        ol_json_end_object(&json);
        ol_json_end_object(&json);
    }
    ol_json_end_array(&json);
    ol_json_end_object(&json);
    ol_save(&buffer, report->chrome_path);
}
