#include "commands/listing.h"
#include "diff/snapshot.h"
#include "dyld/constructors.h"
#include "objc/class_table.h"

// The states that --state keeps, as bits.
typedef struct {
    unsigned loads, classes;
} states;

static states parse_states(ol_request *request)
{
    ol_strings given = ol_values(request, "state"), known = {0};
    states kept = {given.count ? 0 : ~0U, given.count ? 0 : ~0U};
    OL_EACH (name, given) {
        unsigned loads = ol_bit_of_name(name, ol_load_state_names, OL_LOAD_STATE_COUNT);
        unsigned classes = ol_bit_of_name(name, ol_class_state_names, OL_CLASS_STATE_COUNT);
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

static void select_loads(ol_request *request, unsigned kept, ol_listing *listing)
{
    const ol_filter *filter = &listing->filter;
    const ol_schedule *schedule = ol_schedule_of(request->model);
    OL_EACH (image, ol_images_of(request->model)->all)
        if (!schedule->loads->is_examined[image->index]) {
            ol_omit_image_rows(filter, ol_nonlazy_count(image), &listing->omitted_loads);
            listing->omitted_loads.is_upper_bound = true;
        }
    OL_EACH (load, schedule->order) {
        bool is_running = load->state == OL_LOAD_RUNNING;
        if (!ol_shows_image(filter, load->image) && !(is_running && filter->hides_system))
            ol_omit_image_rows(filter, schedule->loads->is_examined[load->image->index],
                               &listing->omitted_loads);
        else if (!(kept & 1U << load->state) ||
                 !ol_load_matches(request->arena, filter->glob, load))
            listing->omitted_loads.by_filters++;
        else
            OL_PUSH(request->arena, listing->loads, load);
    }
}

static void select_constructors(ol_request *request, unsigned kept, ol_listing *listing)
{
    const ol_filter *filter = &listing->filter;
    OL_EACH (image, ol_images_of(request->model)->all)
        if (!ol_shows_image(filter, image))
            ol_omit_image_rows(filter, ol_constructor_count(image), &listing->omitted_constructors);
    ol_constructor_list all = ol_order_constructors(request->model, filter->images);
    OL_EACH (constructor, all) {
        if (kept & 1U << constructor.state &&
            (!filter->glob ||
             ol_name_matches(filter->glob,
                             ol_symbol_starting_at(request->model, constructor.function))))
            OL_PUSH(request->arena, listing->constructors, constructor);
        else
            listing->omitted_constructors.by_filters++;
    }
}

static void select_classes(ol_request *request, unsigned kept, ol_class_list read,
                           ol_listing *listing)
{
    const ol_filter *filter = &listing->filter;
    OL_EACH (image, ol_images_of(request->model)->all)
        if (!ol_shows_image(filter, image))
            ol_omit_image_rows(filter, ol_class_count(image), &listing->omitted_classes);
    bool only_realized = ol_given(request, "realized");
    OL_RESERVE(request->arena, listing->classes, read.count);
    OL_EACH (cls, read) {
        if (ol_shows_image(filter, cls->image) &&
            kept & 1U << ol_state_of_class(request->model, cls) &&
            (!only_realized || ol_class_is_realized(cls)) && ol_class_matches(filter->glob, cls))
            OL_PUSH(request->arena, listing->classes, cls);
        else
            listing->omitted_classes.by_filters++;
    }
}

static void *answer(ol_request *request)
{
    bool loads = ol_given(request, "loads"), classes = ol_given(request, "classes");
    if (loads && classes)
        ol_fail(request->arena,
                "--loads and --classes exclude each other; give neither to see both");
    states kept = parse_states(request);
    if (ol_given(request, "pending"))
        kept.loads &= ~(1U << OL_LOAD_DONE | 1U << OL_LOAD_SKIPPED);
    ol_listing *listing = OL_NEW(request->arena, ol_listing);
    *listing = (ol_listing){.filter = ol_filter_of(request, ol_operand(request, 0)),
                            .has_loads = !classes,
                            .has_classes = !loads,
                            .is_overview = !request->operands.count};
    OL_EACH (given, request->options)
        listing->is_overview &=
            strcmp(given.option, "file") == 0 || strcmp(given.option, "arch") == 0;

    // Classes first: their few large reads cover most of what the schedule needs.
    ol_class_list read = {0};
    if (listing->has_classes) {
        read = ol_classes_with_runtime_made(request->model, listing->filter.images);
        select_classes(request, kept.classes, read, listing);
    }
    if (listing->has_loads) {
        select_loads(request, kept.loads, listing);
        select_constructors(request, kept.loads, listing);
    }
    listing->threads = ol_find_thread_works(request->model);
    ol_keep_baseline(request, &listing->filter, listing->has_classes ? &read : NULL);
    return listing;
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
    .print_text = ol_print_listing_text,
    .print_json = ol_print_listing_json,
};
