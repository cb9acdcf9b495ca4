#include "commands/listing.h"

// An overview shows this many rows of each table, and this many loads before the pending ones.
enum { OVERVIEW_ROWS = 30, OVERVIEW_CONTEXT = 5 };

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

// A +load or a constructor.
typedef struct {
    const ol_load *load;
    const ol_constructor *constructor;
    size_t number; // of a load, from 1
    ol_load_state state;
} entry;

typedef OL_VECTOR(entry) entries;

static entries interleave(ol_arena *arena, const ol_listing *listing)
{
    entries all = {0};
    size_t next = 0;
    for (size_t i = 0; i <= listing->loads.count; i++) {
        const ol_load *load = i < listing->loads.count ? listing->loads.items[i] : NULL;
        for (; next < listing->constructors.count &&
               (!load || listing->constructors.items[next].before_load <= load->position);
             next++)
            OL_PUSH(arena, all,
                    {NULL, &listing->constructors.items[next], 0,
                     listing->constructors.items[next].state});
        if (load)
            OL_PUSH(arena, all, {load, NULL, i + 1, load->state});
    }
    return all;
}

static bool is_approximate(entry row)
{
    return row.load ? row.load->is_approximate : row.constructor->is_approximate;
}

static const char *constructor_label(ol_request *request, const ol_constructor *constructor)
{
    const char *name = ol_symbol_starting_at(request->model, constructor->function);
    return ol_format(
        request->arena, "constructor %s",
        name ? name
             : ol_address_text(request->arena, ol_shown_address(request, constructor->function)));
}

static void add_entry(ol_request *request, ol_grid *grid, entry row, int digits)
{
    ol_arena *arena = request->arena;
    bool is_running = row.state == OL_LOAD_RUNNING;
    int marker = is_running ? '>' : is_approximate(row) ? '~' : ' ';
    OL_ROW(
        arena, *grid,
        {ol_format(arena, "%c %*.0zu", marker, digits, row.number), is_running ? OL_GREEN : OL_DIM},
        {ol_load_state_names[row.state], ol_load_style(row.state)},
        {row.load ? row.load->name : constructor_label(request, row.constructor),
         is_running ? OL_BOLD
         : row.load ? OL_PLAIN
                    : OL_DIM},
        {(row.load ? row.load->image : row.constructor->image)->name, OL_PLAIN},
        {ol_source_text(request, row.load ? row.load->imp : row.constructor->function), OL_DIM},
        {row.load ? load_note(request, row.load) : NULL, OL_DIM});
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
    ol_arena *arena = request->arena;
    size_t counts[OL_LOAD_STATE_COUNT] = {0};
    OL_EACH (load, listing->loads)
        counts[load->state]++;
    ol_end_line(out);
    ol_print_summary(out, "+load", counts, ol_load_state_names, OL_LOAD_STATE_COUNT,
                     listing->omitted_loads);

    entries all = interleave(arena, listing);
    size_t first = 0, end = all.count;
    if (listing->is_overview && all.count > OVERVIEW_ROWS) {
        while (first + OVERVIEW_ROWS < all.count &&
               all.items[first + OVERVIEW_CONTEXT].state == OL_LOAD_DONE)
            first++;
        end = first + OVERVIEW_ROWS;
    }
    ol_grid grid = {0};
    bool any_approximate = false;
    int digits = (int)strlen(ol_format(arena, "%zu", listing->loads.count));
    add_cut(arena, &grid, first, "earlier", "objcload list --loads");
    for (size_t i = 0; i < all.count; i++)
        if ((i >= first && i < end) || all.items[i].state == OL_LOAD_RUNNING) {
            add_entry(request, &grid, all.items[i], digits);
            any_approximate |= is_approximate(all.items[i]);
        }
    add_cut(arena, &grid, all.count - end, "more", "objcload list --loads");
    ol_print_grid(out, &grid);
    if (any_approximate)
        ol_paragraph(out, OL_DIM, 0,
                     "~ position approximate: memory does not record when a dlopen happened");
}

// The headline covers one thread that is running a +load. More than that may be a deadlock.
static void print_threads(ol_request *request, ol_thread_works threads, ol_text *out)
{
    ol_arena *arena = request->arena;
    OL_EACH (work, threads) {
        ol_strings doing = {0};
        if (work.load)
            OL_PUSH(arena, doing, ol_format(arena, "running %s", work.load->name));
        OL_EACH (cls, work.initializing)
            OL_PUSH(arena, doing,
                    ol_format(arena, "inside +[%s initialize]", ol_class_label(arena, cls)));
        if (work.awaited)
            OL_PUSH(arena, doing,
                    ol_format(arena, "waiting for +[%s initialize] to finish on another thread",
                              ol_class_label(arena, work.awaited)));
        if (work.awaits_loads)
            OL_PUSH(arena, doing, "waiting in dlopen for another thread's +load methods to finish");
        if (threads.count > 1 || doing.count > (work.load != NULL))
            ol_paragraph(out, work.awaited || work.awaits_loads ? OL_YELLOW : OL_PLAIN, 2,
                         "thread %u is %s", work.thread->identity.number,
                         ol_join(arena, doing, ", "));
    }
}

// A line of the class table.
typedef struct {
    const ol_class *cls; // NULL for the column titles
    const char *heading; // if this is not NULL, the line is only that
} line;

typedef struct {
    ol_request *request;
    OL_VECTOR(line) lines;
    ol_row row;
    char addresses[3][OL_HEX_SIZE];
} class_table;

static const ol_row *class_row(void *context, size_t index)
{
    static const ol_row titles = {.cells = {{"name", OL_DIM},
                                            {"state", OL_DIM},
                                            {"lazy", OL_DIM},
                                            {"ro", OL_DIM},
                                            {"rw", OL_DIM},
                                            {"rw_ext", OL_DIM}}};
    class_table *table = context;
    line wanted = table->lines.items[index];
    const ol_class *cls = wanted.cls;
    if (wanted.heading) {
        table->row = (ol_row){.cells = {{wanted.heading, OL_BOLD}}, .is_heading = true};
        return &table->row;
    }
    if (!cls)
        return &titles;
    ol_class_state state = ol_state_of_class(table->request->model, cls);
    table->row = (ol_row){.cells = {{cls->name ? cls->name
                                               : ol_format(table->request->arena,
                                                           "(unnamed " OL_ADDR ")", cls->address),
                                     OL_PLAIN},
                                    {ol_class_state_names[state], ol_class_style(state)},
                                    {!cls->image       ? "-"
                                     : cls->is_nonlazy ? "no"
                                                       : "yes",
                                     OL_DIM}}};
    ol_addr addresses[] = {ol_shown_address(table->request, cls->ro), cls->rw, cls->rw_ext};
    for (size_t i = 0; i < OL_COUNT(addresses); i++)
        table->row.cells[3 + i].text =
            addresses[i] ? ol_hex(table->addresses[i], addresses[i]) : "-";
    return &table->row;
}

static bool is_touched(const ol_class *cls)
{
    return cls->rw || cls->fault || cls->is_disabled;
}

// An overview that has to choose prefers the classes that the runtime has touched.
static ol_class_list choose_classes(ol_arena *arena, const ol_listing *listing)
{
    if (!listing->is_overview || listing->classes.count <= OVERVIEW_ROWS)
        return listing->classes;
    size_t spare = OVERVIEW_ROWS;
    OL_EACH (cls, listing->classes)
        spare -= spare && is_touched(cls);
    ol_class_list chosen = {0};
    OL_EACH (cls, listing->classes)
        if (chosen.count < OVERVIEW_ROWS && (is_touched(cls) || spare)) {
            spare -= !is_touched(cls);
            OL_PUSH(arena, chosen, cls);
        }
    return chosen;
}

static void print_classes(ol_request *request, const ol_listing *listing, ol_text *out)
{
    ol_arena *arena = request->arena;
    size_t counts[OL_CLASS_STATE_COUNT] = {0};
    OL_EACH (cls, listing->classes)
        counts[ol_state_of_class(request->model, cls)]++;
    ol_end_line(out);
    ol_print_summary(out, "classes", counts, ol_class_state_names, OL_CLASS_STATE_COUNT,
                     listing->omitted_classes);

    ol_class_list shown = choose_classes(arena, listing);
    class_table table = {.request = request};
    OL_RESERVE(arena, table.lines, shown.count + ol_images_of(request->model)->all.count + 2);
    if (shown.count)
        OL_PUSH(arena, table.lines, {NULL, NULL});
    for (size_t i = 0; i < shown.count; i++) {
        const ol_image *image = shown.items[i]->image;
        if (i == 0 || image != shown.items[i - 1]->image)
            OL_PUSH(arena, table.lines,
                    {NULL, image ? ol_format(arena, "in %s:", image->name) : "made at run time:"});
        OL_PUSH(arena, table.lines, {shown.items[i], NULL});
    }
    ol_print_rows(out, &(ol_rows){2, table.lines.count, class_row, &table});
    ol_grid rest = {0};
    add_cut(arena, &rest, listing->classes.count - shown.count, "more",
            "objcload list --classes [GLOB]");
    ol_print_grid(out, &rest);
}

void ol_print_listing_text(ol_request *request, const void *answer, ol_text *out)
{
    const ol_listing *listing = answer;
    ol_print_headline(request, out);
    print_threads(request, listing->threads, out);
    if (listing->has_loads)
        print_loads(request, listing, out);
    if (listing->has_classes)
        print_classes(request, listing, out);
}
