#include "dyld/constructors.h"
#include "filter.h"
#include "objc/class_table.h"
#include "rows.h"

typedef enum { INITIALIZED, INITIALIZING, PENDING, DELAYED, UNKNOWN, STATE_COUNT } image_state;

static const char *const STATE_NAMES[] = {"initialized", "initializing", "pending", "delayed",
                                          "unknown"};

typedef struct {
    const ol_step *step;
    image_state state;
    size_t loads, loads_done;
} row;

typedef struct {
    OL_VECTOR(row) rows;
    ol_omitted omitted;
} image_table;

static void *answer(ol_request *request)
{
    static const image_state states[] = {[OL_PROGRESS_FINISHED] = INITIALIZED,
                                         [OL_PROGRESS_CURRENT] = INITIALIZING,
                                         [OL_PROGRESS_PENDING] = PENDING,
                                         [OL_PROGRESS_DELAYED] = DELAYED,
                                         [OL_PROGRESS_UNSURE] = UNKNOWN};
    ol_filter filter = ol_filter_of(request, NULL);
    const ol_schedule *schedule = ol_schedule_of(request->model);
    row *rows = ol_alloc(request->arena, ol_images_of(request->model)->all.count, sizeof *rows);
    bool *has_waiting_load =
        ol_alloc(request->arena, ol_images_of(request->model)->all.count, sizeof(bool));
    OL_EACH (load, schedule->order) {
        rows[load->image->index].loads++;
        rows[load->image->index].loads_done += load->state == OL_LOAD_DONE;
        has_waiting_load[load->image->index] |=
            load->state == OL_LOAD_QUEUED || load->state == OL_LOAD_RUNNING;
    }
    image_table *table = OL_NEW(request->arena, image_table);
    OL_EACH (step, schedule->progress.steps) {
        row each = rows[step->image->index];
        each.step = step;
        // dyld is done with an image that was opened inside a +load before its +loads have run.
        each.state = step->progress == OL_PROGRESS_FINISHED && has_waiting_load[step->image->index]
                         ? INITIALIZING
                         : states[step->progress];
        if (ol_shows_image(&filter, step->image))
            OL_PUSH(request->arena, table->rows, each);
        else
            ol_omit_image_rows(&filter, 1, &table->omitted);
    }
    return table;
}

static const char *origin_of(const ol_image *image)
{
    return image->is_inserted ? "inserted" : image->batch ? "dlopen" : "launch";
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    static const ol_style styles[] = {OL_DIM, OL_GREEN, OL_CYAN, OL_CYAN, OL_RED};
    ol_arena *arena = request->arena;
    const image_table *table = answer;
    size_t counts[STATE_COUNT] = {0};
    ol_grid grid = {.indent = 2};
    OL_ROW(arena, grid, {"in order of initialization", OL_DIM}, {"state", OL_DIM},
           {"classes", OL_DIM}, {"+load", OL_DIM}, {"constructors", OL_DIM}, {"from", OL_DIM});
    OL_EACH (each, table->rows) {
        const ol_image *image = each.step->image;
        counts[each.state]++;
        OL_ROW(
            arena, grid, {image->name, OL_PLAIN}, {STATE_NAMES[each.state], styles[each.state]},
            {ol_number_text(arena, ol_class_count(image)), OL_PLAIN},
            {each.loads ? ol_format(arena, "%zu/%zu", each.loads_done, each.loads) : "0", OL_PLAIN},
            {ol_number_text(arena, ol_constructor_count(image)), OL_PLAIN},
            {origin_of(image), OL_DIM});
    }
    ol_print_headline(request, out);
    ol_end_line(out);
    ol_print_summary(out, "images", counts, STATE_NAMES, STATE_COUNT, table->omitted);
    ol_print_grid(out, &grid);
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const image_table *table = answer;
    ol_json_begin_array(json, "images");
    OL_EACH (each, table->rows) {
        const ol_image *image = each.step->image;
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "name", image->name);
        ol_json_string(json, "state", STATE_NAMES[each.state]);
        ol_json_string(json, "path", image->path);
        ol_json_string(json, "install_name", image->macho.install_name);
        ol_json_address(json, "address", ol_shown_address(request, image->header));
        ol_json_bool(json, "system", image->is_system);
        ol_json_string(json, "origin", origin_of(image));
        ol_json_count(json, "classes", ol_class_count(image));
        ol_json_count(json, "categories", ol_category_count(image));
        ol_json_count(json, "loads", each.loads);
        ol_json_count(json, "loads_done", each.loads_done);
        ol_json_count(json, "constructors", ol_constructor_count(image));
        if (each.step->is_approximate)
            ol_json_bool(json, "approximate_position", true);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
    ol_json_omitted(json, "images", table->omitted);
}

const ol_command ol_images_command = {
    .name = "images",
    .summary = "Show the images in order of initialization, and how far each has got.",
    .syntax = "objcload images [OPTIONS]",
    .details =
        (const char *const[]){"An image is initialized once its +load methods and constructors "
                              "have all run. A delayed one is a delay-init library that nothing "
                              "has used yet. The +load column is those done out of all.",
                              NULL},
    .examples = (const char *const[]){"objcload images", "objcload images --all", NULL},
    .has_image_filter = true,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
