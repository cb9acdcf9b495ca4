#include "commands/listing.h"

enum { USUAL_ROW_SIZE = 200 };

static void print_constructor(ol_request *request, ol_constructor constructor, ol_json *json)
{
    ol_json_begin_object(json, NULL);
    ol_json_string(json, "name", ol_symbol_starting_at(request->model, constructor.function));
    ol_json_string(json, "image", constructor.image->name);
    ol_json_address(json, "address", ol_shown_address(request, constructor.function));
    ol_json_string(json, "state", ol_load_state_names[constructor.state]);
    if (constructor.is_approximate)
        ol_json_bool(json, "approximate_position", true);
    ol_json_source_members(request, constructor.function, json);
    ol_json_end_object(json);
}

static void print_thread(ol_thread_work work, ol_json *json)
{
    ol_json_begin_object(json, NULL);
    ol_json_count(json, "thread", work.thread->identity.number);
    ol_json_string(json, "load", work.load ? work.load->name : NULL);
    ol_json_begin_array(json, "initializing");
    OL_EACH (cls, work.initializing)
        ol_json_string(json, NULL, cls->name);
    ol_json_end_array(json);
    ol_json_string(json, "waiting_for_initialize", work.awaited ? work.awaited->name : NULL);
    ol_json_bool(json, "waiting_for_loads", work.awaits_loads);
    ol_json_end_object(json);
}

// `diff` needs these to tell a row that is gone from one that was not asked for.
static void print_filters(ol_request *request, const ol_listing *listing, ol_json *json)
{
    ol_json_begin_object(json, "filters");
    ol_json_bool(json, "all", ol_given(request, "all"));
    ol_json_strings(json, "images", ol_values(request, "image"));
    ol_json_string(json, "glob", listing->filter.glob);
    ol_json_strings(json, "states", ol_values(request, "state"));
    ol_json_bool(json, "pending", ol_given(request, "pending"));
    ol_json_bool(json, "realized", ol_given(request, "realized"));
    ol_json_end_object(json);
}

void ol_print_listing_json(ol_request *request, const void *answer, ol_json *json)
{
    const ol_listing *listing = answer;
    ol_json_string(json, "phase", ol_phase_names[ol_phase_of(request)]);
    if (listing->has_loads) {
        ol_json_begin_array(json, "loads");
        OL_EACH (load, listing->loads)
            ol_json_load(request, NULL, load, json);
        ol_json_end_array(json);
        ol_json_begin_array(json, "constructors");
        OL_EACH (constructor, listing->constructors)
            print_constructor(request, constructor, json);
        ol_json_end_array(json);
    }
    if (listing->has_classes) {
        ol_grow_buffer(json->buffer, listing->classes.count * USUAL_ROW_SIZE); // spares the copying
        ol_json_begin_array(json, "classes");
        OL_EACH (cls, listing->classes) {
            ol_json_begin_object(json, NULL);
            ol_json_class_members(request, cls, json);
            ol_json_end_object(json);
        }
        ol_json_end_array(json);
    }
    ol_json_begin_array(json, "threads");
    OL_EACH (work, listing->threads)
        print_thread(work, json);
    ol_json_end_array(json);
    print_filters(request, listing, json);
    ol_json_begin_object(json, "omitted");
    if (listing->has_loads) {
        ol_json_count(json, "loads", ol_omitted_count(listing->omitted_loads));
        if (listing->omitted_loads.is_upper_bound)
            ol_json_bool(json, "loads_is_upper_bound", true);
        ol_json_count(json, "constructors", ol_omitted_count(listing->omitted_constructors));
    }
    if (listing->has_classes)
        ol_json_count(json, "classes", ol_omitted_count(listing->omitted_classes));
    ol_json_end_object(json);
}
