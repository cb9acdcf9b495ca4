#include "analysis/attachments.h"
#include "filter.h"
#include "rows.h"

typedef struct {
    const ol_category *category;
    ol_category_state state;
} row;

typedef struct {
    OL_VECTOR(row) rows;
    ol_omitted omitted;
} category_table;

static void *answer(ol_request *request)
{
    ol_filter filter = ol_filter_of(request, ol_operand(request, 0));
    ol_model *model = request->model;
    category_table *table = OL_NEW(request->arena, category_table);
    OL_EACH (image, ol_images_of(model)->all)
        if (!ol_shows_image(&filter, image))
            ol_omit_image_rows(&filter, ol_category_count(image), &table->omitted);
    ol_category_list all = ol_categories_in(model, filter.images), shown = {0};
    OL_EACH (category, all)
        if (ol_subject_matches(request->arena, filter.glob, category->class_name, category->name))
            OL_PUSH(request->arena, shown, category);
    table->omitted.by_filters += all.count - shown.count;
    ol_want_category_states(model, shown);
    OL_EACH (category, shown)
        OL_PUSH(request->arena, table->rows, {category, ol_state_of_category(model, category)});
    return table;
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    static const ol_style styles[] = {[OL_CATEGORY_UNREAD] = OL_DIM,
                                      [OL_CATEGORY_WAITING] = OL_YELLOW,
                                      [OL_CATEGORY_ATTACHED] = OL_GREEN,
                                      [OL_CATEGORY_IGNORED] = OL_RED,
                                      [OL_CATEGORY_UNKNOWN] = OL_RED};
    static const char *const notes[OL_CATEGORY_STATE_COUNT] = {
        [OL_CATEGORY_UNREAD] = "unread: the runtime has not read the category from its image yet",
        [OL_CATEGORY_WAITING] = "waiting: it will be attached when its class is realized",
        [OL_CATEGORY_IGNORED] = "ignored: its class, or a superclass, is weak-linked and missing"};
    const category_table *table = answer;
    size_t counts[OL_CATEGORY_STATE_COUNT] = {0};
    ol_grid grid = {.indent = 2};
    OL_EACH (each, table->rows) {
        counts[each.state]++;
        OL_ROW(request->arena, grid, {ol_category_label(request->arena, each.category), OL_PLAIN},
               {ol_category_state_names[each.state], styles[each.state]},
               {each.category->image->name, OL_PLAIN});
    }
    ol_print_summary(out, "categories", counts, ol_category_state_names, OL_CATEGORY_STATE_COUNT,
                     table->omitted);
    ol_print_grid(out, &grid);
    for (size_t state = 0; state < OL_CATEGORY_STATE_COUNT; state++)
        if (counts[state] && notes[state])
            ol_paragraph(out, OL_DIM, 0, "%s", notes[state]);
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const category_table *table = answer;
    ol_json_begin_array(json, "categories");
    OL_EACH (each, table->rows)
        ol_json_category(request, each.category, each.state, json);
    ol_json_end_array(json);
    ol_json_omitted(json, "categories", table->omitted);
}

const ol_command ol_categories_command = {
    .name = "categories",
    .summary = "Show each category: attached, waiting for its class, or not read yet.",
    .syntax = "objcload categories [OPTIONS] [GLOB]",
    .details =
        (const char *const[]){
            "GLOB is matched against the class's name, the category's, and Foo(Bar). A category "
            "that the linker merged into its class is no longer one; 'objcload class' still shows "
            "where its methods came from.",
            NULL},
    .examples = (const char *const[]){"objcload categories UIViewController",
                                      "objcload categories --image Analytics", NULL},
    .most_operands = 1,
    .has_image_filter = true,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
