#include "commands/trace_report.h"

enum { NAMES_SHOWN = 4, DEPTH_SHOWN = 16 };

static const char *milliseconds(ol_arena *arena, uint64_t nanoseconds)
{
    uint64_t tenths = (nanoseconds + 50000) / 100000;
    return ol_format(arena, "%s.%u ms", ol_number_text(arena, tenths / 10),
                     (unsigned)(tenths % 10));
}

static const char *time_text(ol_arena *arena, const ol_event *call)
{
    if (!ol_significant_time(call))
        return call->is_open ? "running" : call->is_partly_timed ? "not timed" : "below noise";
    return ol_format(arena, "%s%s%s", call->is_partly_timed ? "over " : "",
                     milliseconds(arena, call->duration), call->is_open ? ", running" : "");
}

static const char *remark(ol_arena *arena, const ol_event *event)
{
    if (event->is_repeated)
        return "not called by the runtime";
    if (event->deferred_by)
        return ol_format(arena, "opened inside %s", event->deferred_by->name);
    if (event->is_before_load)
        return "before its own +load";
    if (!event->swizzle)
        return NULL;
    return event->swizzle->method_count == 2
               ? ol_format(arena, "exchanged with %s", event->swizzle->methods[1].name)
               : event->swizzle->function;
}

static bool may_share_line(const ol_event *first, const ol_event *next)
{
    return first->kind == next->kind && first->parent == next->parent && !first->is_before_load &&
           !next->is_before_load &&
           (first->kind == OL_EVENT_REALIZE || first->kind == OL_EVENT_ATTACH ||
            first->kind == OL_EVENT_INITIALIZE);
}

static const char *list_names(ol_arena *arena, ol_event *const *events, size_t count)
{
    ol_strings names = {0};
    while (names.count < count && names.count < NAMES_SHOWN)
        OL_PUSH(arena, names, events[names.count]->name);
    const char *shown = ol_join(arena, names, ", ");
    return count == names.count ? shown
                                : ol_format(arena, "%s and %s more", shown,
                                            ol_number_text(arena, count - names.count));
}

static void print_line(ol_arena *arena, ol_event *const *events, size_t count, size_t depth,
                       ol_text *out)
{
    const ol_event *event = *events;
    ol_pad_to(out, 2 * (depth < DEPTH_SHOWN ? depth : DEPTH_SHOWN));
    size_t indent = out->column + 2;
    if (event->kind != OL_EVENT_LOAD)
        ol_print(out, OL_DIM, "%s ", ol_event_kind_names[event->kind]);
    ol_print_wrapped(out, ol_event_is_call(event) ? OL_BOLD : OL_PLAIN, indent, "%s",
                     list_names(arena, events, count));
    if (ol_event_is_call(event))
        ol_print_wrapped(out, OL_PLAIN, indent, " (%s, %s)", event->image, time_text(arena, event));
    if (remark(arena, event))
        ol_print_wrapped(out, event->swizzle ? OL_PLAIN : OL_YELLOW, indent, ": %s",
                         remark(arena, event));
    ol_end_line(out);
}

static void print_tree(ol_arena *arena, ol_event_list events, ol_text *out)
{
    ol_map shown = {0};
    for (size_t first = 0, end; first < events.count; first = end) {
        const ol_event *event = events.items[first];
        for (end = first + 1; end < events.count && may_share_line(event, events.items[end]);)
            end++;
        size_t depth = 0;
        for (const ol_event *call = event->parent; call; call = call->parent)
            depth += ol_map_get(&shown, (uintptr_t)call) != NULL;
        if (ol_event_is_call(event))
            ol_map_add(arena, &shown, (uintptr_t)event);
        print_line(arena, events.items + first, end - first, depth, out);
        if (event->parent && !ol_map_get(&shown, (uintptr_t)event->parent))
            ol_paragraph(out, OL_DIM, 2 * depth + 2, "inside %s", event->parent->name);
    }
}

static const char *describe_work(ol_arena *arena, const size_t *counts)
{
    static const struct {
        ol_event_kind kind;
        const char *verb, *one, *many;
    } WORK[] = {{OL_EVENT_REALIZE, "realized", "class", "classes"},
                {OL_EVENT_INITIALIZE, "initialized", "class", "classes"},
                {OL_EVENT_SWIZZLE, "made", "swizzle", "swizzles"},
                {OL_EVENT_DLOPEN, "called dlopen", "time", "times"}};
    ol_strings parts = {0};
    for (size_t i = 0; i < OL_COUNT(WORK); i++)
        if (counts[WORK[i].kind])
            OL_PUSH(arena, parts,
                    ol_format(arena, " %s %s", WORK[i].verb,
                              ol_counted(arena, counts[WORK[i].kind], WORK[i].one, WORK[i].many)));
    return ol_join(arena, parts, ",");
}

static void print_ranking(ol_arena *arena, const ol_trace_report *report, ol_text *out)
{
    if (!report->ranking.count)
        return;
    ol_end_line(out);
    ol_paragraph(out, OL_BOLD, 0, "costliest, less %s for each breakpoint",
                 milliseconds(arena, report->recording->breakpoint_cost));
    ol_grid grid = {.indent = 2};
    OL_EACH (rank, report->ranking)
        OL_ROW(arena, grid, {time_text(arena, rank.call), OL_PLAIN},
               {ol_format(arena, "%s%s", rank.call->name, describe_work(arena, rank.counts)),
                OL_PLAIN});
    ol_print_grid(out, &grid);
}

static void print_report(ol_arena *arena, const ol_trace_report *report, ol_text *out)
{
    size_t counts[OL_EVENT_KIND_COUNT] = {0};
    OL_EACH (event, report->events)
        counts[event->kind]++;
    ol_print_summary(out, report->recording->is_active ? "events so far" : "events", counts,
                     ol_event_kind_names, OL_EVENT_KIND_COUNT, report->omitted);
    if (report->events.count)
        ol_end_line(out);
    print_tree(arena, report->events, out);
    print_ranking(arena, report, out);
    if (report->chrome_path)
        ol_paragraph(out, OL_PLAIN, 0, "The timeline is in %s; open it at ui.perfetto.dev.",
                     report->chrome_path);
}

void ol_print_trace(ol_request *request, const void *answer, ol_text *out)
{
    const ol_trace_report *report = answer;
    if (report->message)
        ol_paragraph(out, OL_PLAIN, 0, "%s", report->message);
    else
        print_report(request->arena, report, out);
    if (!report->recording)
        return;
    if (!report->recording->is_from_start)
        ol_paragraph(out, OL_YELLOW, 0, "note: some +load methods ran before the trace began");
    OL_EACH (note, report->recording->notes)
        ol_paragraph(out, OL_YELLOW, 0, "note: %s", note);
}
