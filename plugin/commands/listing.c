#include "commands/listing.h"

#include "filter.h"

// An overview shows this many rows of each table, and this many loads before the pending ones.
enum { OVERVIEW_ROWS = 30, OVERVIEW_CONTEXT = 5, SUMMARY_COLUMN = 9 };

static void print_summary(ol_text *out, const char *title, const size_t *counts,
                          const char *const *names, size_t kinds, ol_omitted omitted)
{
    ol_arena *arena = out->buffer->arena;
    ol_strings parts = {0};
    for (size_t i = 0; i < kinds; i++)
        if (counts[i])
            OL_PUSH(arena, parts,
                    ol_format(arena, "%s %s", ol_number_text(arena, counts[i]), names[i]));
    ol_end_line(out);
    ol_put(out, OL_BOLD, title);
    ol_paragraph(out, OL_PLAIN, SUMMARY_COLUMN, "%s%s",
                 parts.count ? ol_join(arena, parts, ", ") : "none",
                 ol_omitted_note(arena, omitted.in_system_images, omitted.by_filters));
}

static const char *load_note(ol_request *request, const ol_load *load)
{
    const ol_step *step = ol_schedule_of(request->model)->progress.step_of[load->image->index];
    if (load->reason)
        return load->reason;
    if (load->is_deferred)
        return "dlopen inside a +load";
    return load->state == OL_LOAD_UPCOMING && step->progress == OL_PROGRESS_DELAYED
               ? "delay-init: runs on first use"
               : NULL;
}

static void add_load_row(ol_request *request, ol_grid *grid, const ol_load *load, size_t number,
                         int digits)
{
    ol_arena *arena = request->arena;
    bool is_running = load->state == OL_LOAD_RUNNING;
    int marker = is_running ? '>' : load->is_approximate ? '~' : ' ';
    OL_ROW(arena, *grid,
           {ol_format(arena, "%c %*zu", marker, digits, number), is_running ? OL_GREEN : OL_DIM},
           {ol_load_state_names[load->state], ol_load_style(load->state)},
           {load->name, is_running ? OL_BOLD : OL_PLAIN}, {load->image->name, OL_PLAIN},
           {ol_source_text(request, load->imp), OL_DIM}, {load_note(request, load), OL_DIM});
}

static void add_cut(ol_arena *arena, ol_grid *grid, size_t count, const char *which,
                    const char *command)
{
    if (count)
        OL_HEADING(arena, *grid,
                   ol_format(arena, "  ... %s %s; '%s' shows them all",
                             ol_number_text(arena, count), which, command),
                   OL_DIM);
}

static void print_loads(ol_request *request, const ol_listing *listing, ol_text *out)
{
    ol_load_list loads = listing->loads;
    size_t counts[OL_LOAD_STATE_COUNT] = {0}, first = 0, end = loads.count;
    OL_EACH (load, loads)
        counts[load->state]++;
    print_summary(out, "+load", counts, ol_load_state_names, OL_LOAD_STATE_COUNT,
                  listing->omitted_loads);

    if (listing->is_overview && loads.count > OVERVIEW_ROWS) {
        first =
            counts[OL_LOAD_DONE] > OVERVIEW_CONTEXT ? counts[OL_LOAD_DONE] - OVERVIEW_CONTEXT : 0;
        first = first + OVERVIEW_ROWS > loads.count ? loads.count - OVERVIEW_ROWS : first;
        end = first + OVERVIEW_ROWS;
    }
    ol_grid grid = {0};
    bool any_approximate = false;
    int digits = (int)strlen(ol_format(request->arena, "%zu", end));
    add_cut(request->arena, &grid, first, "earlier", "objcload list --loads");
    for (size_t i = first; i < end; i++) {
        add_load_row(request, &grid, loads.items[i], i + 1, digits);
        any_approximate |= loads.items[i]->is_approximate;
    }
    add_cut(request->arena, &grid, loads.count - end, "more", "objcload list --loads");
    ol_print_grid(out, &grid);
    if (any_approximate)
        ol_paragraph(out, OL_DIM, 0,
                     "~ position approximate: memory does not record when a dlopen happened");
}

static void add_class_row(ol_request *request, ol_grid *grid, const ol_class *cls)
{
    ol_arena *arena = request->arena;
    ol_class_state state = ol_state_of_class(request->model, cls);
    OL_ROW(
        arena, *grid,
        {cls->name ? cls->name : ol_format(arena, "(unnamed " OL_ADDR ")", cls->address), OL_PLAIN},
        {ol_class_state_names[state], ol_class_style(state)},
        {!cls->image       ? "-"
         : cls->is_nonlazy ? "no"
                           : "yes",
         OL_DIM},
        {ol_address_text(arena, ol_shown_address(request, cls->ro)), OL_PLAIN},
        {ol_address_text(arena, cls->rw), OL_PLAIN},
        {ol_address_text(arena, cls->rw_ext), OL_PLAIN});
}

// An overview that has to choose shows the classes that the runtime has touched first.
static ol_class_list choose_classes(ol_arena *arena, const ol_listing *listing)
{
    if (!listing->is_overview || listing->classes.count <= OVERVIEW_ROWS)
        return listing->classes;
    size_t touched = 0;
    OL_EACH (cls, listing->classes)
        touched += cls->rw || cls->fault || cls->is_disabled;
    ol_class_list chosen = {0};
    size_t room = touched < OVERVIEW_ROWS ? OVERVIEW_ROWS - touched : 0;
    OL_EACH (cls, listing->classes)
        if (chosen.count < OVERVIEW_ROWS &&
            (cls->rw || cls->fault || cls->is_disabled || (room && room--)))
            OL_PUSH(arena, chosen, cls);
    return chosen;
}

static void print_classes(ol_request *request, const ol_listing *listing, ol_text *out)
{
    ol_arena *arena = request->arena;
    size_t counts[OL_CLASS_STATE_COUNT] = {0};
    OL_EACH (cls, listing->classes)
        counts[ol_state_of_class(request->model, cls)]++;
    print_summary(out, "classes", counts, ol_class_state_names, OL_CLASS_STATE_COUNT,
                  listing->omitted_classes);

    ol_class_list shown = choose_classes(arena, listing);
    ol_grid grid = {.indent = 2};
    OL_RESERVE(arena, grid.rows, shown.count + ol_images_of(request->model)->all.count + 3);
    if (shown.count)
        OL_ROW(arena, grid, {"name", OL_DIM}, {"state", OL_DIM}, {"lazy", OL_DIM}, {"ro", OL_DIM},
               {"rw", OL_DIM}, {"rw_ext", OL_DIM});
    for (size_t i = 0; i < shown.count; i++) {
        const ol_image *image = shown.items[i]->image;
        if (i == 0 || image != shown.items[i - 1]->image)
            OL_HEADING(
                arena, grid,
                image ? ol_format(arena, "in %s:", image->name) : "made at run time:", OL_BOLD);
        add_class_row(request, &grid, shown.items[i]);
    }
    add_cut(arena, &grid, listing->classes.count - shown.count, "more",
            "objcload list --classes [GLOB]");
    ol_print_grid(out, &grid);
}

void ol_print_listing(ol_request *request, const void *answer, ol_text *out)
{
    const ol_listing *listing = answer;
    ol_print_headline(request, out);
    if (listing->has_loads)
        print_loads(request, listing, out);
    if (listing->has_classes)
        print_classes(request, listing, out);
}
