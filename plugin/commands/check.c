#include "commands/check_trace.h"
#include "filter.h"
#include "rows.h"
#include "subject.h"

typedef struct {
    ol_finding_kind kind;
    const char *remedy;
} gap;

typedef struct {
    ol_findings findings;
    OL_VECTOR(gap) not_checked;
} check_report;

static const char BY_LAUNCHING[] =
    "files cannot show it: run 'objcload check' in a stopped process";
static const char BY_TRACING[] = "it leaves no mark once it is over: relaunch, run 'objcload trace "
                                 "start' before the first +load, and check again after the last";
static const char BY_WAITING[] = "some +load methods have not run yet: check again after the last";
static const char BY_READING[] = "some memory or file could not be read; see the problems";

static bool needs_process(ol_finding_kind kind)
{
    return kind != OL_METHOD_REPLACED && kind != OL_DUPLICATE_CLASS &&
           kind != OL_DUPLICATE_CATEGORY && kind != OL_SWIFT_CLASS_LOAD;
}

// NULL if the kind has been looked for in full.
static const char *find_gap(ol_request *request, const ol_findings *findings,
                            const ol_recording *recording, ol_finding_kind kind)
{
    bool any_begun = false, any_to_come = false;
    OL_EACH (load, ol_schedule_of(request->model)->order)
        if (ol_concerns(findings, load->image) && load->state != OL_LOAD_SKIPPED) {
            any_begun |= !ol_load_is_to_come(load);
            any_to_come |= load->state != OL_LOAD_DONE;
        }
    bool is_traced =
        recording && recording->is_from_start && (recording->is_active || !any_to_come);
    bool only_when_traced = kind == OL_LOAD_REPEATED || kind == OL_SWIZZLE_UNDONE;
    bool while_pending = kind == OL_USED_BEFORE_LOAD || kind == OL_LOAD_DEFERRED;
    if (ol_is_prediction(request))
        return !needs_process(kind)                ? NULL
               : only_when_traced || while_pending ? BY_TRACING
                                                   : BY_LAUNCHING;
    if (!is_traced && (only_when_traced || (while_pending && any_begun)))
        return BY_TRACING;
    if (any_to_come && needs_process(kind) && kind != OL_LOAD_NEVER_RUNS)
        return BY_WAITING;
    return request->model->problems.count ? BY_READING : NULL;
}

static int compare_findings(const void *first, const void *second)
{
    const ol_finding *a = first, *b = second;
    return a->kind != b->kind ? OL_COMPARE(a->kind, b->kind) : strcmp(a->subject, b->subject);
}

static void *answer(ol_request *request)
{
    ol_filter filter = ol_filter_of(request, NULL);
    check_report *report = OL_NEW(request->arena, check_report);
    ol_findings *findings = &report->findings;
    *findings =
        (ol_findings){.model = request->model, .images = filter.images, .is_wanted = filter.shows};
    const ol_recording *recording = ol_is_prediction(request) ? NULL : ol_recording_of(request);
    ol_check_duplicates(findings);
    // Memory names hooks better, and a trace names who used a class or opened an image.
    ol_check_methods(findings);
    if (recording)
        ol_check_recording(findings, recording);
    ol_check_loads(findings);
    OL_SORT(findings->all, compare_findings);
    for (ol_finding_kind kind = 0; kind < OL_FINDING_KIND_COUNT; kind++) {
        const char *remedy = find_gap(request, findings, recording, kind);
        if (remedy)
            OL_PUSH(request->arena, report->not_checked, {kind, remedy});
    }
    request->status = findings->all.count ? OL_FOUND_SOMETHING : OL_SUCCESS;
    return report;
}

static const char *severity_of(ol_finding finding)
{
    return ol_finding_types[finding.kind].is_error ? "error" : "warning";
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    const check_report *report = answer;
    OL_EACH (finding, report->findings.all) {
        ol_print(out, ol_finding_types[finding.kind].is_error ? OL_RED : OL_YELLOW, "[%s]",
                 severity_of(finding));
        ol_paragraph(out, OL_BOLD, out->column + 1, "%s %s", ol_finding_types[finding.kind].name,
                     finding.subject);
        ol_paragraph(out, OL_PLAIN, 2, "%s", finding.cause);
        ol_pad_to(out, 2);
        ol_put(out, OL_GREEN, "fix:");
        ol_paragraph(out, OL_PLAIN, out->column + 1, "%s", finding.remedy);
        ol_end_line(out);
    }
    size_t count = report->findings.all.count;
    ol_paragraph(out, OL_BOLD, 0, "%s%s",
                 count ? ol_counted(request->arena, count, "finding", "findings") : "no findings",
                 report->not_checked.count ? ", but not everything could be checked:" : "");
    static const char *const remedies[] = {BY_LAUNCHING, BY_TRACING, BY_WAITING, BY_READING};
    for (size_t i = 0; i < OL_COUNT(remedies); i++) {
        ol_strings kinds = {0};
        OL_EACH (each, report->not_checked)
            if (each.remedy == remedies[i])
                OL_PUSH(request->arena, kinds, ol_finding_types[each.kind].name);
        if (kinds.count) {
            ol_paragraph(out, OL_PLAIN, 2, "%s", ol_join(request->arena, kinds, ", "));
            ol_paragraph(out, OL_DIM, 4, "%s", remedies[i]);
        }
    }
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const check_report *report = answer;
    ol_json_begin_array(json, "findings");
    OL_EACH (finding, report->findings.all) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "kind", ol_finding_types[finding.kind].name);
        ol_json_string(json, "severity", severity_of(finding));
        ol_json_string(json, "subject", finding.subject);
        ol_json_string(json, "message",
                       ol_format(request->arena, "%s %s", finding.cause, finding.remedy));
        ol_json_string(json, "remedy", finding.remedy);
        ol_json_strings(json, "images", finding.images);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
    ol_json_begin_array(json, "not_checked");
    OL_EACH (each, report->not_checked) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "kind", ol_finding_types[each.kind].name);
        ol_json_string(json, "remedy", each.remedy);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
}

const ol_command ol_check_command = {
    .name = "check",
    .summary = "Find +load and category bugs, each with its cause and remedy.",
    .syntax = "objcload check [OPTIONS]",
    .details =
        (const char *const[]){
            "It reports what involves the app's own images, and names the kinds of bug that it "
            "could not look for. Some leave no mark in memory: to cover them all, run 'objcload "
            "trace start' before the first +load and check at main. In a shell the exit status is "
            "1 when there are findings.",
            NULL},
    .examples = (const char *const[]){"objcload check", "objcload check --file MyApp.app", NULL},
    .has_image_filter = true,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
