#include "commands/runtime_tables.h"

#include "filter.h"
#include "objc/class.h"
#include "objc/swift_name.h"
#include "objc/tables.h"
#include "rows.h"

typedef struct {
    const char *name;
    ol_table_kind kind;
    const char *note;
} table_type;

static const table_type TABLES[OL_SHOWN_TABLES] = {
    {"selectors", OL_TABLE_SELECTORS,
     "Selectors that the shared cache or dyld has uniqued are not in this table."},
    {"protocols", OL_TABLE_PROTOCOLS, "Protocols of the shared cache are not in this table."},
    {"named", OL_TABLE_NAMED_CLASSES,
     "This is gdb_objc_realized_classes. It has unrealized classes too, and lacks those of the "
     "shared cache and of prebuilt images; 'objcload list' has them all."},
    {"remapped", OL_TABLE_REMAPPED_CLASSES,
     "A class with no replacement is disabled: a weak-linked superclass is missing."},
};

typedef struct {
    const char *name;
    ol_addr address, replacement;
    const ol_image *image;
} entry;

struct ol_table_view {
    const table_type *type;
    OL_VECTOR(entry) entries;
    ol_omitted omitted;
};

static entry read_entry(ol_model *model, ol_table_kind kind, ol_bucket bucket)
{
    if (kind == OL_TABLE_REMAPPED_CLASSES)
        return (entry){ol_class_at(model, bucket.key)->name, bucket.key,
                       ol_bucket_pointer(model, bucket), NULL};
    entry read = {.name = ol_read_string(model->reader, bucket.key),
                  .address =
                      kind == OL_TABLE_SELECTORS ? bucket.key : ol_bucket_pointer(model, bucket)};
    if (!read.name)
        ol_report(model, bucket.key, "the name at " OL_ADDR " cannot be read", bucket.key);
    else if (kind != OL_TABLE_SELECTORS)
        read.name = ol_swift_readable_name(model->arena, read.name);
    return read;
}

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    int by_name = strcmp(a->name ? a->name : "", b->name ? b->name : "");
    return by_name ? by_name : OL_COMPARE(a->address, b->address);
}

static const table_type *find_type(ol_arena *arena, const char *name)
{
    for (size_t i = 0; i < OL_SHOWN_TABLES; i++)
        if (strcmp(TABLES[i].name, name) == 0)
            return &TABLES[i];
    ol_fail(arena,
            "there is no table '%s'; the tables are selectors, protocols, named and remapped",
            name);
}

ol_table_view *ol_view_table(ol_request *request, const char *name, const char *glob)
{
    ol_table_view *view = OL_NEW(request->arena, ol_table_view);
    view->type = find_type(request->arena, name);
    ol_filter filter = ol_filter_of(request, glob);
    ol_model *model = request->model;
    ol_table_kind kind = view->type->kind;
    ol_table table = ol_read_table(model, kind);
    if (!table.known && model->problems.count)
        ol_fail(request->arena, "%s", model->problems.items[model->problems.count - 1].message);
    if (!table.known)
        ol_fail(
            request->arena,
            "the table of %s cannot be found: the debugger does not have libobjc's local symbols",
            name);

    ol_addresses classes = {0};
    OL_EACH (bucket, table.buckets) {
        if (kind == OL_TABLE_REMAPPED_CLASSES)
            OL_PUSH(request->arena, classes, bucket.key);
        else
            ol_want_string(model->reader, bucket.key);
    }
    if (classes.count)
        ol_read_classes(model, classes);
    OL_EACH (bucket, table.buckets) {
        entry each = read_entry(model, kind, bucket);
        each.image = ol_image_at(model, each.address);
        // Which image's copy of a selector or protocol the runtime keeps is chance.
        bool belongs_to_image = kind == OL_TABLE_NAMED_CLASSES ||
                                kind == OL_TABLE_REMAPPED_CLASSES || filter.patterns.count;
        if (belongs_to_image && !ol_shows_image(&filter, each.image))
            ol_omit_image_rows(&filter, 1, &view->omitted);
        else if (ol_name_matches(glob, each.name))
            OL_PUSH(request->arena, view->entries, each);
        else
            view->omitted.by_filters++;
    }
    OL_SORT(view->entries, compare_entries);
    return view;
}

void ol_print_table_text(ol_request *request, const ol_table_view *view, ol_text *out)
{
    ol_arena *arena = request->arena;
    ol_grid grid = {.indent = 2};
    OL_EACH (each, view->entries) {
        const char *fate = view->type->kind != OL_TABLE_REMAPPED_CLASSES ? NULL
                           : each.replacement ? ol_format(arena, "now " OL_ADDR, each.replacement)
                                              : "disabled";
        OL_ROW(arena, grid, {each.name ? each.name : "?", OL_PLAIN},
               {ol_address_text(arena, each.address), OL_DIM},
               {ol_image_name(each.image), OL_PLAIN}, {fate, OL_YELLOW});
    }
    ol_print_summary(out, view->type->name, &view->entries.count, (const char *[]){"in the table"},
                     1, view->omitted);
    ol_print_grid(out, &grid);
    ol_paragraph(out, OL_DIM, 0, "%s", view->type->note);
}

void ol_print_table_json(const ol_table_view *view, ol_json *json)
{
    ol_json_begin_array(json, view->type->name);
    OL_EACH (each, view->entries) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "name", each.name);
        ol_json_address(json, "address", each.address);
        ol_json_string(json, "image", ol_image_name(each.image));
        if (view->type->kind == OL_TABLE_REMAPPED_CLASSES)
            ol_json_address(json, "replacement", each.replacement);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
    ol_json_omitted(json, view->type->name, view->omitted);
}

void ol_read_table_sizes(ol_model *model, ol_table_size sizes[OL_SHOWN_TABLES])
{
    for (size_t i = 0; i < OL_SHOWN_TABLES; i++) {
        sizes[i].name = TABLES[i].name;
        sizes[i].known = ol_count_table(model, TABLES[i].kind, &sizes[i].count);
    }
}
