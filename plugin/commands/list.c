#include "commands/listing.h"
#include "filter.h"
#include "objc/class_table.h"

// The states that --state keeps, as bits.
typedef struct {
    unsigned loads, classes;
} states;

static unsigned state_bit(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return 1U << i;
    return 0;
}

static states parse_states(ol_request *request)
{
    ol_strings given = ol_values(request, "state"), known = {0};
    states kept = {given.count ? 0 : ~0U, given.count ? 0 : ~0U};
    OL_EACH (name, given) {
        unsigned loads = state_bit(name, ol_load_state_names, OL_LOAD_STATE_COUNT);
        unsigned classes = state_bit(name, ol_class_state_names, OL_CLASS_STATE_COUNT);
        kept.loads |= loads;
        kept.classes |= classes;
        if (loads || classes)
            continue;
        for (size_t i = 0; i < OL_LOAD_UNKNOWN; i++)
            OL_PUSH(request->arena, known, ol_load_state_names[i]);
        for (size_t i = 0; i < OL_CLASS_STATE_COUNT; i++)
            OL_PUSH(request->arena, known, ol_class_state_names[i]);
        ol_fail(request->arena, "'%s' is not a state; the states are %s", name,
                ol_join(request->arena, known, ", "));
    }
    return kept;
}

static bool shows_load_name(ol_arena *arena, const ol_filter *filter, const ol_load *load)
{
    return ol_shows_name(filter, load->class_name) || ol_shows_name(filter, load->name) ||
           (load->category && ol_shows_name(filter, ol_category_label(arena, load->category)));
}

static void select_loads(ol_request *request, const ol_filter *filter, unsigned kept,
                         ol_listing *listing)
{
    bool only_pending = ol_given(request, "pending");
    OL_EACH (load, ol_schedule_of(request->model)->order) {
        bool is_hidden = !ol_shows_image(filter, load->image) &&
                         !(filter->hides_system && load->state == OL_LOAD_RUNNING);
        if (is_hidden && filter->hides_system)
            listing->omitted_loads.in_system_images++;
        else if (is_hidden || !(kept & 1U << load->state) ||
                 (only_pending && !ol_load_is_pending(load)) ||
                 !shows_load_name(request->arena, filter, load))
            listing->omitted_loads.by_filters++;
        else
            OL_PUSH(request->arena, listing->loads, load);
    }
}

static void select_classes(ol_request *request, const ol_filter *filter, unsigned kept,
                           ol_listing *listing)
{
    ol_model *model = request->model;
    ol_omitted *omitted = &listing->omitted_classes;
    OL_EACH (image, ol_images_of(model)->all)
        if (!ol_shows_image(filter, image))
            *(filter->hides_system ? &omitted->in_system_images : &omitted->by_filters) +=
                ol_class_count(image);

    bool only_realized = ol_given(request, "realized");
    ol_class_list compiled = ol_classes_of_images(model, filter->images);
    ol_class_list groups[] = {compiled, ol_runtime_made_classes(model, compiled)};
    OL_RESERVE(request->arena, listing->classes, groups[0].count + groups[1].count);
    for (size_t i = 0; i < OL_COUNT(groups); i++)
        OL_EACH (cls, groups[i]) {
            if (ol_shows_image(filter, cls->image) && kept & 1U << ol_state_of_class(model, cls) &&
                (!only_realized || ol_class_is_realized(cls)) &&
                (ol_shows_name(filter, cls->name) || ol_shows_name(filter, cls->mangled_name)))
                OL_PUSH(request->arena, listing->classes, cls);
            else
                omitted->by_filters++;
        }
}

static void *answer(ol_request *request)
{
    bool loads = ol_given(request, "loads"), classes = ol_given(request, "classes");
    if (loads && classes)
        ol_fail(request->arena,
                "--loads and --classes exclude each other; give neither to see both");
    states kept = parse_states(request);
    ol_filter filter = ol_filter_of(request, ol_operand(request, 0));
    ol_listing *listing = OL_NEW(request->arena, ol_listing);
    *listing =
        (ol_listing){.has_loads = !classes, .has_classes = !loads, .is_overview = !filter.glob};
    OL_EACH (given, request->options)
        listing->is_overview &=
            strcmp(given.option, "file") == 0 || strcmp(given.option, "arch") == 0;
    // Classes first: their few large reads cover most of what the schedule needs.
    if (listing->has_classes)
        select_classes(request, &filter, kept.classes, listing);
    if (listing->has_loads)
        select_loads(request, &filter, kept.loads, listing);
    return listing;
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const ol_listing *listing = answer;
    ol_json_string(json, "phase", ol_phase_names[ol_phase_of(request)]);
    if (listing->has_loads) {
        ol_json_begin_array(json, "loads");
        OL_EACH (load, listing->loads) {
            ol_json_begin_object(json, NULL);
            ol_json_load_members(request, load, json);
            ol_json_end_object(json);
        }
        ol_json_end_array(json);
    }
    if (listing->has_classes) {
        ol_json_begin_array(json, "classes");
        OL_EACH (cls, listing->classes) {
            ol_json_begin_object(json, NULL);
            ol_json_class_members(request, cls, json);
            ol_json_end_object(json);
        }
        ol_json_end_array(json);
    }
    ol_json_begin_object(json, "omitted");
    if (listing->has_loads)
        ol_json_count(json, "loads",
                      listing->omitted_loads.in_system_images + listing->omitted_loads.by_filters);
    if (listing->has_classes)
        ol_json_count(json, "classes",
                      listing->omitted_classes.in_system_images +
                          listing->omitted_classes.by_filters);
    ol_json_end_object(json);
}

const ol_command ol_list_command = {
    .name = "list",
    .summary = "Show the launch phase, the +load schedule and the class table.",
    .syntax = "objcload list [OPTIONS] [GLOB]",
    .details =
        (const char *const[]){
            "A +load is done, running, queued (in one of the runtime's lists), upcoming (its image "
            "has not been reached), skipped (its class is missing) or unknown. A class is "
            "unrealized, realizing, realized, initializing, initialized, disabled or unknown.",
            "GLOB keeps the classes whose names match it, and their +load methods. With no option "
            "and no GLOB, a long table is cut short.",
            NULL},
    .examples = (const char *const[]){"objcload list --loads --pending",
                                      "objcload list --classes --state unrealized 'AB*'",
                                      "objcload list --all --json --output ~/launch.json", NULL},
    .options = (const ol_option[]){{"loads", NULL, "Only the +load schedule."},
                                   {"classes", NULL, "Only the class table."},
                                   {"pending", NULL,
                                    "Only the +load methods that are running or still to come."},
                                   {"realized", NULL, "Only the classes that have an rw."},
                                   {"state", "STATE", "Only the rows in this state. Repeatable."},
                                   {0}},
    .most_operands = 1,
    .has_image_filter = true,
    .answer = answer,
    .print_text = ol_print_listing,
    .print_json = print_json,
};
