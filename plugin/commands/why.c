#include "commands/why_wording.h"
#include "operands.h"
#include "rows.h"

typedef struct {
    const ol_load *load;    // NULL when two were given
    size_t position, total; // among the loads of images like its own: the app's, or all
    // With two loads, only `after` is used.
    ol_ordering after, before;
} explanation;

static const ol_load *running_operand(ol_request *request, size_t index)
{
    const ol_load *load = ol_load_operand(request, ol_operand(request, index));
    if (load->state == OL_LOAD_SKIPPED)
        ol_fail(request->arena, "%s never runs, so it has no place in the order: %s", load->name,
                load->reason);
    return load;
}

static void find_neighbours(ol_model *model, explanation *found)
{
    const ol_load *previous = NULL;
    OL_EACH (load, ol_schedule_of(model)->order) {
        if (load->state == OL_LOAD_SKIPPED ||
            (load->image->is_system && !found->load->image->is_system))
            continue;
        found->total++;
        if (load == found->load)
            found->position = found->total;
        if (previous && (load == found->load || previous == found->load))
            *(load == found->load ? &found->after : &found->before) =
                ol_explain_order(model, previous, load);
        previous = load;
    }
}

static void *answer(ol_request *request)
{
    explanation *found = OL_NEW(request->arena, explanation);
    if (request->operands.count == 1) {
        found->load = ol_load_operand(request, ol_operand(request, 0));
        find_neighbours(request->model, found);
        return found;
    }
    running_operand(request, 1); // first, since finding a system +load makes the schedule anew
    const ol_load *one = running_operand(request, 0), *other = running_operand(request, 1);
    if (one == other)
        ol_fail(request->arena, "both arguments name %s", one->name);
    found->after = ol_explain_order(request->model, one, other);
    return found;
}

static const char *distinct_name(ol_arena *arena, const ol_load *load, const ol_load *other)
{
    return strcmp(load->name, other->name) == 0
               ? ol_format(arena, "%s@%s", load->name, load->image->name)
               : load->name;
}

static void print_ordering(ol_request *request, ol_ordering ordering, ol_text *out)
{
    ol_arena *arena = request->arena;
    ol_wording wording = ol_word_ordering(request->model, ordering);
    ol_paragraph(out, OL_BOLD, 0, "%s %s before %s",
                 distinct_name(arena, ordering.first, ordering.second),
                 ordering.is_approximate              ? "probably ran"
                 : ol_load_is_pending(ordering.first) ? "runs"
                                                      : "ran",
                 distinct_name(arena, ordering.second, ordering.first));
    ol_grid grid = {.indent = 2};
    OL_ROW(arena, grid, {"rule", OL_DIM},
           {ol_format(arena, "%s: %s", ol_rule_names[ordering.rule],
                      ordering.is_guaranteed ? "guaranteed" : "not guaranteed"),
            ordering.is_guaranteed ? OL_GREEN : OL_YELLOW});
    OL_ROW(arena, grid, {"because", OL_DIM}, {wording.cause, OL_PLAIN});
    OL_ROW(arena, grid, {"to reverse", OL_DIM}, {wording.to_reverse, OL_PLAIN});
    if (ordering.is_approximate)
        OL_ROW(arena, grid, {"caution", OL_DIM},
               {"Memory does not record when a finished dlopen happened; 'objcload trace' does.",
                OL_YELLOW});
    ol_print_grid(out, &grid);
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    const explanation *found = answer;
    const ol_load *load = found->load;
    if (load && load->state == OL_LOAD_SKIPPED)
        ol_paragraph(out, OL_BOLD, 0, "%s in %s never runs: %s", load->name, load->image->name,
                     load->reason);
    else if (load)
        ol_paragraph(out, OL_BOLD, 0, "%s in %s is %s, number %zu of %zu%s", load->name,
                     load->image->name, ol_load_state_names[load->state], found->position,
                     found->total, load->image->is_system ? "" : " outside the system's images");
    ol_ordering orderings[] = {found->after, found->before};
    for (size_t i = 0; i < OL_COUNT(orderings); i++) {
        if (orderings[i].first && load)
            ol_end_line(out);
        if (orderings[i].first)
            print_ordering(request, orderings[i], out);
    }
}

static void print_ordering_members(ol_model *model, ol_ordering ordering, ol_json *json)
{
    ol_wording wording = ol_word_ordering(model, ordering);
    ol_json_string(json, "first", ordering.first->name);
    ol_json_string(json, "first_image", ordering.first->image->name);
    ol_json_string(json, "second", ordering.second->name);
    ol_json_string(json, "second_image", ordering.second->image->name);
    ol_json_string(json, "rule", ol_rule_names[ordering.rule]);
    ol_json_bool(json, "guaranteed", ordering.is_guaranteed);
    if (ordering.is_approximate)
        ol_json_bool(json, "approximate_position", true);
    ol_json_string(json, "cause", wording.cause);
    ol_json_string(json, "to_reverse", wording.to_reverse);
}

static void print_neighbour(ol_model *model, const char *key, ol_ordering ordering, ol_json *json)
{
    if (!ordering.first) {
        ol_json_null(json, key);
        return;
    }
    ol_json_begin_object(json, key);
    print_ordering_members(model, ordering, json);
    ol_json_end_object(json);
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const explanation *found = answer;
    if (!found->load) {
        print_ordering_members(request->model, found->after, json);
        return;
    }
    ol_json_load(request, "load", found->load, json);
    print_neighbour(request->model, "previous", found->after, json);
    print_neighbour(request->model, "next", found->before, json);
}

const ol_command ol_why_command = {
    .name = "why",
    .summary = "Explain why a +load runs where it does, or before another.",
    .syntax = "objcload why [OPTIONS] LOAD [LOAD]",
    .details = (const char *const[]){"It gives the rule, whether the runtime guarantees the order "
                                     "or link order only happens to give it, and what to change to "
                                     "reverse it. One LOAD is compared with its neighbours.",
                                     "LOAD is Foo, Foo(Bar) or +[Foo(Bar) load]. "
                                     "Foo@libNorth.dylib picks one of two of the same name.",
                                     NULL},
    .examples = (const char *const[]){"objcload why Analytics",
                                      "objcload why Guest 'Roster(Setup)' --file MyApp.app", NULL},
    .least_operands = 1,
    .most_operands = 2,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
