#include "drive/rules.h"
#include "filter.h"
#include "rows.h"
#include "suggest.h"

static ol_moment parse_moment(ol_request *request)
{
    const char *word = ol_operand(request, 0);
    ol_strings names = {0};
    for (ol_moment moment = 0; moment < OL_MOMENT_COUNT; moment++) {
        if (strcmp(word, ol_moments[moment].name) == 0)
            return moment;
        OL_PUSH(request->arena, names, ol_moments[moment].name);
    }
    const char *hint = ol_did_you_mean(request->arena, word, names);
    ol_fail(request->arena, "'%s' is not a moment to stop at%s", word,
            *hint
                ? hint
                : ol_format(request->arena, "; they are %s", ol_join(request->arena, names, ", ")));
}

static void *answer(ol_request *request)
{
    ol_require_runnable(request);
    ol_rule_made *made = OL_NEW(request->arena, ol_rule_made);
    *made = ol_make_rule(request, parse_moment(request), ol_operand(request, 1));
    return made;
}

static void print_loads(ol_request *request, const ol_rule_made *made, ol_text *out)
{
    ol_arena *arena = request->arena;
    ol_grid grid = {.indent = 2};
    OL_EACH (placed, made->loads)
        OL_ROW(arena, grid, {ol_format(arena, "breakpoint %d", placed.breakpoint), OL_PLAIN},
               {placed.load->name, OL_PLAIN}, {placed.load->image->name, OL_DIM},
               {placed.load->state == OL_LOAD_DONE || placed.load->state == OL_LOAD_RUNNING
                    ? "already called in this launch"
                    : NULL,
                OL_YELLOW});
    ol_print_grid(out, &grid);
    ol_paragraph(out, OL_PLAIN, 0, "%sBreakpoint %d adds %s as images arrive%s.",
                 made->knows_images && !made->loads.count ? "None is known so far. " : "",
                 made->rule->breakpoint, made->loads.count ? "more" : "them",
                 made->in_system_images ? ol_format(arena, "; system images have %s more (--all)",
                                                    ol_number_text(arena, made->in_system_images))
                                        : "");
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    const ol_rule_made *made = answer;
    const ol_rule *rule = made->rule;
    if (rule->moment == OL_MOMENT_LOAD) {
        ol_paragraph(out, OL_PLAIN, 0, "The breakpoints named %s %sstop %s.",
                     rule->breakpoints.name, made->existed ? "already " : "", rule->description);
        print_loads(request, made, out);
    } else {
        ol_paragraph(out, OL_PLAIN, 0, "Breakpoint %d, named %s, %sstops %s.", rule->breakpoint,
                     rule->breakpoints.name, made->existed ? "already " : "", rule->description);
    }
    OL_EACH (note, made->notes)
        ol_paragraph(out, OL_DIM, 0, "note: %s", note);
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const ol_rule_made *made = answer;
    ol_json_string(json, "moment", ol_moments[made->rule->moment].name);
    ol_json_string(json, "glob", made->rule->scope.glob);
    ol_json_string(json, "name", made->rule->breakpoints.name);
    ol_json_count(json, "breakpoint", (uint64_t)made->rule->breakpoint);
    ol_json_begin_array(json, "loads");
    OL_EACH (placed, made->loads) {
        ol_json_begin_object(json, NULL);
        ol_json_load_members(request, placed.load, json);
        ol_json_count(json, "breakpoint", (uint64_t)placed.breakpoint);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
    ol_json_strings(json, "notes", made->notes);
    ol_json_omitted(json, "loads", (ol_omitted){.in_system_images = made->in_system_images});
}

const ol_command ol_break_command = {
    .name = "break",
    .summary = "Stop when a class is loaded, read, realized, given a category or initialized.",
    .syntax =
        "objcload break load|read|realize|attach|initialize|used-before-load [OPTIONS] [GLOB]",
    .details =
        (const char *const[]){
            "GLOB is a class's name; for load and attach it may also be Foo(Bar). used-before-load "
            "stops at the first message to a class whose own +load has not run.",
            "It can be given before there is a target, lasts across launches, and covers images "
            "that are opened later. The breakpoints are ordinary ones: 'breakpoint delete "
            "objcload' removes them all.",
            NULL},
    .examples = (const char *const[]){"objcload break load 'AB*'", "objcload break realize Drawer",
                                      "objcload break used-before-load", NULL},
    .least_operands = 1,
    .most_operands = 2,
    .has_image_filter = true,
    .needs_debugger = true,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
