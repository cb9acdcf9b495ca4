#include "diff/changes.h"
#include "diff/saved.h"
#include "objc/class_table.h"
#include "session.h"
#include "subject.h"
#include "suggest.h"

enum { PROBLEMS_SHOWN = 10 };

typedef struct {
    const ol_snapshot *old, *new;
    ol_change_list changes;
    ol_strings not_compared, incomplete;
    ol_omitted omitted;
} comparison;

static ol_snapshot *snapshot_of(ol_request *request, ol_model *model, const char *source,
                                bool with_classes, bool with_system)
{
    ol_filter filter = ol_filter_of_model(model, (ol_strings){0}, with_system, NULL);
    ol_class_list classes =
        with_classes ? ol_classes_with_runtime_made(model, filter.images) : (ol_class_list){0};
    ol_snapshot *snapshot =
        ol_take_snapshot(request->arena, request, model, &filter, with_classes ? &classes : NULL);
    snapshot->source = source;
    return snapshot;
}

static const ol_snapshot *read_operand(ol_request *request, const char *path)
{
    const ol_snapshot *saved = ol_read_saved(request->arena, path);
    if (saved)
        return saved;
    ol_model *model = ol_model_of_file(request, path);
    const ol_snapshot *predicted = snapshot_of(request, model, path, true, true);
    if (request->operands.count == 2 && path == ol_operand(request, 1))
        request->model = model; // so that its problems are shown
    return predicted;
}

static const ol_snapshot *find_old(ol_request *request)
{
    if (request->operands.count)
        return read_operand(request, ol_operand(request, 0));
    const ol_session *session = request->host->session;
    if (!session)
        ol_fail(request->arena,
                "diff needs something to compare with: objcload diff OLD.json --file NEW.app");
    if (!session->baseline)
        ol_fail(request->arena, "there is no earlier list to compare with; run 'objcload list' "
                                "first, or name a saved one");
    return session->baseline;
}

static unsigned parse_kinds(ol_request *request)
{
    ol_strings given = ol_values(request, "kind"),
               names = {(const char **)ol_change_kind_names, OL_CHANGE_KIND_COUNT, 0};
    unsigned kept = given.count ? 0 : ~0U;
    OL_EACH (name, given) {
        unsigned bit = ol_bit_of_name(name, names.items, names.count);
        if (!bit)
            ol_fail(request->arena, "'%s' is not a kind of change; the kinds are %s", name,
                    ol_join(request->arena, names, ", "));
        kept |= bit;
    }
    return kept;
}

static void note_gaps(ol_arena *arena, const ol_snapshot *side, comparison *result)
{
    const ol_snapshot_table *tables[] = {&side->loads, &side->classes};
    static const char *const names[] = {"+load methods", "classes"};
    for (size_t i = 0; i < OL_COUNT(tables); i++) {
        if (!tables[i]->is_present)
            OL_PUSH(arena, result->not_compared,
                    ol_format(arena, "%s: %s has none", names[i], side->source));
        else if (tables[i]->lacks_some)
            OL_PUSH(arena, result->not_compared,
                    ol_format(arena, "%s that %s left out by state", names[i], side->source));
    }
}

// What one side could not read shows up as changes. The request's own problems are shown anyway.
static void note_problems(ol_request *request, comparison *result)
{
    ol_arena *arena = request->arena;
    ol_map said = {0};
    if (request->model)
        OL_EACH (problem, request->model->problems)
            ol_map_add_named(arena, &said, problem.message);
    const ol_snapshot *sides[] = {result->old, result->new};
    for (size_t i = 0; i < OL_COUNT(sides); i++)
        OL_EACH (message, sides[i]->problems)
            if (ol_map_add_named(arena, &said, message))
                OL_PUSH(arena, result->incomplete,
                        ol_format(arena, "%s: %s", sides[i]->source, message));
}

static void select_changes(ol_request *request, unsigned kinds, ol_change_list all,
                           comparison *result)
{
    ol_strings patterns = ol_values(request, "image");
    OL_EACH (change, all) {
        const ol_snapshot_row *row = change.after ? change.after : change.before;
        bool is_shown = !patterns.count && (!row->is_system || ol_given(request, "all"));
        OL_EACH (pattern, patterns)
            is_shown |= row->image && ol_file_is_named(request->arena, row->image, pattern);
        if (is_shown && kinds & 1U << change.kind)
            OL_PUSH(request->arena, result->changes, change);
        else
            *(is_shown || patterns.count ? &result->omitted.by_filters
                                         : &result->omitted.in_system_images) += 1;
    }
}

// A mistyped name would pass for "no differences".
static void require_known_images(ol_request *request, const comparison *result)
{
    ol_strings patterns = ol_values(request, "image");
    ol_map used = {0};
    const ol_snapshot_table *tables[] = {&result->old->loads, &result->old->classes,
                                         &result->new->loads, &result->new->classes};
    ol_strings images = {0};
    for (size_t i = 0; i < OL_COUNT(tables) && patterns.count; i++)
        OL_EACH (row, tables[i]->rows)
            if (row.image && ol_map_add_named(request->arena, &used, row.image))
                OL_PUSH(request->arena, images, row.image);
    OL_EACH (pattern, patterns) {
        bool is_known = false;
        OL_EACH (image, images)
            is_known |= ol_file_is_named(request->arena, image, pattern);
        if (!is_known)
            ol_fail(request->arena, "neither side has a class or +load in an image named %s%s",
                    pattern, ol_did_you_mean(request->arena, pattern, images));
    }
}

static void *answer(ol_request *request)
{
    unsigned kinds = parse_kinds(request);
    ol_strings patterns = ol_values(request, "image");
    OL_EACH (pattern, patterns)
        if (strchr(pattern, '/'))
            ol_fail(request->arena,
                    "a saved list has no paths, so give --image a file's name, not %s", pattern);
    if (request->operands.count == 2 && ol_given(request, "file"))
        ol_fail(request->arena, "--file and a second argument both name the new side; give one");
    comparison *result = OL_NEW(request->arena, comparison);
    result->old = find_old(request);
    if (request->operands.count == 2) {
        result->new = read_operand(request, ol_operand(request, 1));
    } else {
        const char *file = ol_value(request, "file");
        result->new = snapshot_of(request, ol_request_model(request), file ? file : "now",
                                  result->old->classes.is_present, result->old->has_system_images);
    }
    if (!(result->old->loads.is_present && result->new->loads.is_present) &&
        !(result->old->classes.is_present && result->new->classes.is_present))
        ol_fail(request->arena, "there is nothing to compare: one side has only +load methods and "
                                "the other only classes");
    note_gaps(request->arena, result->old, result);
    if (request->operands.count == 2)
        note_gaps(request->arena, result->new, result);
    note_problems(request, result);
    require_known_images(request, result);
    select_changes(request, kinds, ol_compare_snapshots(request->arena, result->old, result->new),
                   result);
    request->status = result->changes.count ? OL_FOUND_SOMETHING : OL_SUCCESS;
    return result;
}

static const char *place_text(ol_arena *arena, const ol_snapshot_row *follows)
{
    return follows ? ol_format(arena, "after %s", follows->name) : "first";
}

static const char *describe(ol_arena *arena, ol_change change, const ol_snapshot_row *row)
{
    switch (change.kind) {
    case OL_LOAD_ADDED:
        return ol_format(arena, "%s, %s", row->state, place_text(arena, change.follows));
    case OL_LOAD_MOVED:
        return ol_format(arena, "now %s; was %s", place_text(arena, change.follows),
                         place_text(arena, change.followed));
    case OL_LOAD_STATE_CHANGED:
    case OL_CLASS_STATE_CHANGED:
        return ol_format(arena, "%s -> %s", change.before ? change.before->state : "absent",
                         change.after ? change.after->state : "gone");
    case OL_CLASS_BECAME_NONLAZY:
        return change.before ? "now realized at launch" : "new, and realized at launch";
    default:
        return NULL;
    }
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    static const ol_style styles[OL_CHANGE_KIND_COUNT] = {[OL_LOAD_ADDED] = OL_GREEN,
                                                          [OL_LOAD_REMOVED] = OL_RED,
                                                          [OL_LOAD_MOVED] = OL_YELLOW,
                                                          [OL_CLASS_BECAME_NONLAZY] = OL_YELLOW};
    const comparison *result = answer;
    size_t counts[OL_CHANGE_KIND_COUNT] = {0};
    ol_grid grid = {.indent = 2};
    OL_EACH (change, result->changes) {
        const ol_snapshot_row *row = change.after ? change.after : change.before;
        counts[change.kind]++;
        OL_ROW(request->arena, grid, {ol_change_kind_names[change.kind], styles[change.kind]},
               {row->name, OL_PLAIN}, {row->image, OL_PLAIN},
               {describe(request->arena, change, row), OL_DIM});
    }
    ol_paragraph(out, OL_BOLD, 0, "from %s (%s) to %s (%s)", result->old->source,
                 result->old->phase, result->new->source, result->new->phase);
    ol_print_summary(out, "changes", counts, ol_change_kind_names, OL_CHANGE_KIND_COUNT,
                     result->omitted);
    ol_print_grid(out, &grid);
    OL_EACH (gap, result->not_compared)
        ol_paragraph(out, OL_DIM, 0, "not compared: %s", gap);
    for (size_t i = 0; i < result->incomplete.count && i < PROBLEMS_SHOWN; i++)
        ol_paragraph(out, OL_YELLOW, 0, "incomplete: %s", result->incomplete.items[i]);
    if (result->incomplete.count > PROBLEMS_SHOWN)
        ol_paragraph(out, OL_YELLOW, 0, "incomplete: %zu more, which --json shows",
                     result->incomplete.count - PROBLEMS_SHOWN);
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    (void)request;
    const comparison *result = answer;
    ol_json_begin_array(json, "changes");
    OL_EACH (change, result->changes) {
        const ol_snapshot_row *row = change.after ? change.after : change.before;
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "kind", ol_change_kind_names[change.kind]);
        ol_json_string(json, "subject", row->name);
        ol_json_string(json, "image", row->image);
        ol_json_string(json, "from", change.before ? change.before->state : NULL);
        ol_json_string(json, "to", change.after ? change.after->state : NULL);
        if (change.kind == OL_LOAD_ADDED || change.kind == OL_LOAD_MOVED)
            ol_json_string(json, "follows", change.follows ? change.follows->name : NULL);
        if (change.kind == OL_LOAD_MOVED)
            ol_json_string(json, "followed", change.followed ? change.followed->name : NULL);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
    ol_json_strings(json, "not_compared", result->not_compared);
    ol_json_strings(json, "incomplete", result->incomplete);
    ol_json_omitted(json, "changes", result->omitted);
}

const ol_command ol_diff_command = {
    .name = "diff",
    .summary = "Show what changed since the previous list, or between two builds.",
    .syntax = "objcload diff [OPTIONS] [OLD [NEW]]",
    .details =
        (const char *const[]){
            "OLD and NEW are files saved with 'list --json', or builds such as --file takes. OLD "
            "defaults to the previous list in this debugger, and NEW to the present target. "
            "Addresses are ignored, and only what both sides cover is compared.",
            "The kinds of change are load-added, load-removed, load-moved, load-state, "
            "class-non-lazy, class-lazy and class-state. In a shell the exit status is 1 when any "
            "is shown.",
            NULL},
    .examples =
        (const char *const[]){"objcload diff",
                              "objcload diff baseline.json --file MyApp.app --kind load-added",
                              "objcload diff Old/MyApp.app New/MyApp.app", NULL},
    .options = (const ol_option[]){{"kind", "KIND", "Only changes of this kind. Repeatable."}, {0}},
    .most_operands = 2,
    .has_image_filter = true,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
