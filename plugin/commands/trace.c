#include "commands/trace_report.h"
#include "drive/driver.h"
#include "drive/tracer.h"
#include "suggest.h"

enum { RANKS_SHOWN = 10 };

static bool is_named(const char *glob, const ol_event *event)
{
    for (; event; event = event->parent)
        if (ol_name_matches(glob, event->name) || ol_name_matches(glob, event->class_name))
            return true;
    return false;
}

static void select_events(ol_request *request, ol_trace_report *report)
{
    ol_scope scope = ol_scope_of(request, request->arena, NULL);
    if (!scope.has_system && !scope.images.count)
        scope = *ol_trace_scope(request);
    OL_EACH (event, report->recording->events) {
        bool is_shown = ol_scope_has_image(&scope, request->arena, event->origin);
        for (const ol_event *call = event->parent; call && scope.images.count; call = call->parent)
            is_shown |= ol_scope_has_image(&scope, request->arena, call->origin) &&
                        (!event->origin || !event->origin->is_system || scope.has_system);
        if (is_shown && is_named(ol_operand(request, 1), event))
            OL_PUSH(request->arena, report->events, event);
        else if (!is_shown && !scope.images.count)
            report->omitted.in_system_images++;
        else
            report->omitted.by_filters++;
    }
}

static int compare_ranks(const void *a, const void *b)
{
    const ol_trace_rank *first = a, *second = b;
    int order = OL_COMPARE(ol_significant_time(second->call), ol_significant_time(first->call));
    if (!order)
        order = OL_COMPARE(second->counts[OL_EVENT_REALIZE], first->counts[OL_EVENT_REALIZE]);
    return order ? order : OL_COMPARE(first->call->first_lap, second->call->first_lap);
}

static void rank_calls(ol_arena *arena, ol_trace_report *report)
{
    ol_map ranks = {0};
    OL_VECTOR(ol_trace_rank *) all = {0};
    OL_EACH (event, report->events)
        if (ol_event_is_call(event) && !event->is_repeated) {
            ol_trace_rank *rank = OL_NEW(arena, ol_trace_rank);
            rank->call = event;
            *ol_map_slot(arena, &ranks, (uintptr_t)event) = rank;
            OL_PUSH(arena, all, rank);
        }
    OL_EACH (event, report->recording->events)
        for (const ol_event *call = event->parent; call; call = call->parent) {
            ol_trace_rank *rank = ol_map_get(&ranks, (uintptr_t)call);
            if (rank)
                rank->counts[event->kind]++;
        }
    const ol_trace_rank *most_realizing = NULL;
    OL_EACH (rank, all) {
        size_t realized = rank->counts[OL_EVENT_REALIZE];
        if (ol_significant_time(rank->call) || realized)
            OL_PUSH(arena, report->ranking, *rank);
        if (realized > (most_realizing ? most_realizing->counts[OL_EVENT_REALIZE] : 0))
            most_realizing = rank;
    }
    OL_SORT(report->ranking, compare_ranks);
    if (report->ranking.count <= RANKS_SHOWN)
        return;
    // A count is exact, and must not be crowded out by the debugger's hiccups.
    report->ranking.count = RANKS_SHOWN;
    ol_trace_rank *last = &report->ranking.items[RANKS_SHOWN - 1];
    if (most_realizing && compare_ranks(most_realizing, last) > 0)
        *last = *most_realizing;
}

static void start(ol_request *request, ol_trace_report *report)
{
    if (request->host->state == OL_HOST_NO_TARGET)
        ol_fail(request->arena, "there is no target to trace; make one with 'target create'");
    report->message = ol_start_trace(request)
                          ? "Tracing. Run the process, then see 'objcload trace report'."
                          : "This process is being traced already.";
    report->recording = ol_recording_of(request);
}

static void stop(ol_request *request, ol_trace_report *report)
{
    report->message = ol_stop_trace(request)
                          ? "The trace has stopped. 'objcload trace report' still shows it."
                          : "No trace is running.";
}

static void make_report(ol_request *request, ol_trace_report *report)
{
    report->recording = ol_recording_of(request);
    if (!report->recording)
        ol_fail(request->arena, "this process has not been traced; give 'objcload trace start' "
                                "before the launch, or at its first stop");
    select_events(request, report);
    rank_calls(request->arena, report);
    report->chrome_path = ol_value(request, "chrome");
    if (report->chrome_path)
        ol_save_timeline(request, report);
}

static void *answer(ol_request *request)
{
    const char *names[] = {"report", "start", "stop"};
    void (*const actions[])(ol_request *, ol_trace_report *) = {make_report, start, stop};
    const char *word = ol_operand(request, 0);
    size_t index = 0;
    while (index < OL_COUNT(names) && strcmp(word, names[index]) != 0)
        index++;
    if (index == OL_COUNT(names))
        ol_fail(request->arena, "trace takes start, report or stop, not '%s'%s", word,
                ol_did_you_mean(request->arena, word, (ol_strings){names, OL_COUNT(names), 0}));
    if (index && (ol_operand(request, 1) || ol_given(request, "chrome")))
        ol_fail(request->arena, "GLOB and --chrome are for 'trace report'");
    ol_require_runnable(request);
    ol_trace_report *report = OL_NEW(request->arena, ol_trace_report);
    actions[index](request, report);
    return report;
}

const ol_command ol_trace_command = {
    .name = "trace",
    .summary = "Record what each +load sets off, and rank them by cost.",
    .syntax = "objcload trace start|report|stop [OPTIONS] [GLOB]",
    .details =
        (const char *const[]){
            "It records +load methods, constructors, realizations, category attachments, "
            "+initialize, dlopen and swizzles, until 'trace stop'. Each launch is recorded afresh.",
            "The +load methods of system images are followed only if 'trace start' is given --all, "
            "or an --image that names them. GLOB keeps the events whose name or class matches, and "
            "all that those set off.",
            "Times are measured from outside, less the cost of the breakpoints. Those too short to "
            "tell from that cost are shown as below noise.",
            NULL},
    .examples = (const char *const[]){"objcload trace start", "objcload trace report 'Ad*'",
                                      "objcload trace report --chrome ~/launch.json", NULL},
    .options =
        (const ol_option[]){{"chrome", "FILE", "Also write a timeline that Perfetto opens."}, {0}},
    .least_operands = 1,
    .most_operands = 2,
    .has_image_filter = true,
    .needs_debugger = true,
    .answer = answer,
    .print_text = ol_print_trace,
    .print_json = ol_print_trace_json,
};
