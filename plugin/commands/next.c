#include "drive/driver.h"
#include "drive/errand.h"
#include "filter.h"
#include "rows.h"

static const char *const OUTCOME_NAMES[OL_NEXT_OUTCOME_COUNT] = {"load", "none-left", "elsewhere",
                                                                 "exited", "running"};

static void *answer(ol_request *request)
{
    ol_require_runnable(request);
    ol_next_result *result = OL_NEW(request->arena, ol_next_result);
    if (request->host->state != OL_HOST_STOPPED)
        ol_fail(request->arena, "there is no process; start one with 'process launch "
                                "--stop-at-entry', or use 'objcload break load' and 'run'");
    *result = ol_given(request, "report")
                  ? ol_end_errand(request)
                  : ol_run_errand(request, ol_operand(request, 0),
                                  ol_given(request, "json") || ol_given(request, "output"));
    return result;
}

static const char *describe_rest(ol_arena *arena, const ol_next_result *result)
{
    if (!result->following)
        return "No other is known so far.";
    return ol_format(arena, "Then %s%s.", result->following->name,
                     result->left > 1
                         ? ol_format(arena, " and %s more", ol_number_text(arena, result->left - 1))
                         : "");
}

static void print_load(ol_request *request, const ol_next_result *result, ol_text *out)
{
    ol_arena *arena = request->arena;
    const char *source = ol_source_text(request, result->load->imp);
    ol_put(out, OL_GREEN, result->load->name);
    ol_paragraph(out, OL_PLAIN, out->column + 1, "in %s%s", result->load->image->name,
                 source ? ol_format(arena, " (%s)", source) : "");
    if (result->caller)
        ol_paragraph(out, OL_YELLOW, 0, "This is not the runtime's call: %s.", result->caller);
    ol_paragraph(out, OL_DIM, 0, "%s", describe_rest(arena, result));
}

static void print_none_left(ol_request *request, const ol_next_result *result, ol_text *out)
{
    ol_paragraph(out, OL_PLAIN, 0,
                 "No +load is left%s, %s. 'objcload next --wait' runs on until an image that is "
                 "opened has one.",
                 result->left_out ? ol_format(request->arena,
                                              " but %s left out by the filters or in system images",
                                              ol_number_text(request->arena, result->left_out))
                                  : "",
                 result->has_run ? "now that dyld has finished" : "so the process has not moved");
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    const ol_next_result *result = answer;
    if (result->outcome == OL_NEXT_AT_LOAD)
        print_load(request, result, out);
    else if (result->outcome == OL_NEXT_NONE_LEFT)
        print_none_left(request, result, out);
    else if (result->outcome == OL_NEXT_ELSEWHERE)
        ol_paragraph(out, OL_YELLOW, 0, "Stopped%s before the next +load%s.",
                     result->reason ? ol_format(request->arena, " by %s", result->reason) : "",
                     result->following ? ol_format(request->arena, ", %s", result->following->name)
                                       : "");
    else if (result->outcome == OL_NEXT_EXITED)
        ol_paragraph(out, OL_PLAIN, 0, "The process ended before another +load.");
    if (result->warning)
        ol_paragraph(out, OL_YELLOW, 0, "note: %s", result->warning);
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const ol_next_result *result = answer;
    ol_json_string(json, "stop", OUTCOME_NAMES[result->outcome]);
    if (result->load) {
        ol_json_begin_object(json, "load");
        ol_json_load_members(request, result->load, json);
        ol_json_bool(json, "repeated", result->caller);
        ol_json_end_object(json);
    } else {
        ol_json_null(json, "load");
    }
    if (result->outcome == OL_NEXT_ELSEWHERE)
        ol_json_string(json, "reason", result->reason);
    ol_json_string(json, "following", result->following ? result->following->name : NULL);
    ol_json_count(json, "left", result->left);
    ol_json_strings(json, "notes",
                    (ol_strings){(const char *[]){result->warning}, result->warning != NULL, 1});
    ol_json_omitted(json, "loads", (ol_omitted){.by_filters = result->left_out});
}

const ol_command ol_next_command = {
    .name = "next",
    .summary = "Run to the first instruction of the next +load.",
    .syntax = "objcload next [OPTIONS] [GLOB]",
    .details =
        (const char *const[]){
            "It works from dyld's first instruction on, and stops in images that are opened on the "
            "way. After the last +load it goes no further than main, or the return from the dlopen "
            "that is under way; from there on it does not move the process.",
            "GLOB passes over the +load methods of other classes.", NULL},
    .examples = (const char *const[]){"objcload next", "objcload next --image 'Ad*'",
                                      "objcload next --wait", NULL},
    .options =
        (const ol_option[]){
            {"wait", NULL, "When none is left, run on until an image that is opened has one."},
            {"report", NULL, "Do not run: only say which +load this stop is at."},
            {0}},
    .most_operands = 1,
    .has_image_filter = true,
    .needs_debugger = true,
    .resumes = true,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
