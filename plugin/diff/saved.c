#include "diff/saved.h"

#include "output/file.h"
#include "output/json.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>

enum { SIZE_LIMIT = 1 << 30 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static void release_json(void *root)
{
    json_decref(root);
}

static void close_file(void *file)
{
    fclose(file);
}

static const char *string_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool flag_in(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static void read_table(ol_arena *arena, const ol_snapshot *snapshot, const json_t *root,
                       const char *key, ol_snapshot_table *table)
{
    const json_t *rows = json_object_get(root, key);
    table->is_present = rows;
    if (rows && !json_is_array(rows))
        ol_fail(arena, "%s: \"%s\" is not a list", snapshot->source, key);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_is_null(json_object_get(row, "name")))
            continue; // a Swift class that has not been given its name
        if (!string_in(row, "name") || !string_in(row, "state"))
            ol_fail(arena, "%s: entry %zu of \"%s\" lacks a \"name\" or a \"state\"",
                    snapshot->source, i + 1, key);
        OL_PUSH(arena, table->rows,
                {.name = string_in(row, "name"),
                 .image = string_in(row, "image"),
                 .state = string_in(row, "state"),
                 .is_system = flag_in(row, "system"),
                 .is_lazy = flag_in(row, "lazy"),
                 .is_approximate = flag_in(row, "approximate_position")});
    }
}

static void read_filters(ol_arena *arena, const json_t *root, ol_snapshot *snapshot)
{
    const json_t *filters = json_object_get(root, "filters"),
                 *images = json_object_get(filters, "images"),
                 *omitted = json_object_get(root, "omitted");
    for (size_t i = 0; i < json_array_size(images); i++)
        if (json_is_string(json_array_get(images, i)))
            OL_PUSH(arena, snapshot->image_patterns, json_string_value(json_array_get(images, i)));
    snapshot->has_system_images = flag_in(filters, "all") || snapshot->image_patterns.count;
    snapshot->glob = string_in(filters, "glob");
    // Before launch, every +load that will run is pending.
    bool by_state = json_array_size(json_object_get(filters, "states"));
    bool by_progress = flag_in(filters, "pending") && strcmp(snapshot->phase, "not-launched") != 0;
    snapshot->loads.lacks_some =
        (by_state || by_progress) && json_integer_value(json_object_get(omitted, "loads"));
    snapshot->classes.lacks_some = (by_state || flag_in(filters, "realized")) &&
                                   json_integer_value(json_object_get(omitted, "classes"));
}

static ol_snapshot *parse(ol_arena *arena, const char *source, const char *bytes, size_t size)
{
    size_t mark = size >= strlen(BYTE_ORDER_MARK) &&
                          memcmp(bytes, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0
                      ? strlen(BYTE_ORDER_MARK)
                      : 0;
    if (size == mark)
        ol_fail(arena, "%s is empty", source);
    if (size > 1 &&
        (ol_u16((const uint8_t *)bytes) == 0xfeff || ol_u16((const uint8_t *)bytes) == 0xfffe))
        ol_fail(arena, "%s is UTF-16; save it as UTF-8", source);
    json_error_t error;
    errno = 0;
    json_t *root = json_loadb(bytes + mark, size - mark, 0, &error);
    if (!root && errno == ENOMEM) // Jansson would blame the text
        ol_fail(arena, "out of memory");
    if (!root)
        ol_fail(arena,
                "%s is not JSON: line %d: %s; make it with 'objcload list --json --output FILE'",
                source, error.line, error.text);
    ol_arena_defer(arena, release_json, root);

    ol_snapshot *snapshot = OL_NEW(arena, ol_snapshot);
    snapshot->source = source;
    snapshot->phase = string_in(root, "phase");
    double schema = json_number_value(json_object_get(root, "schema"));
    if (schema > (double)OL_JSON_SCHEMA)
        ol_fail(arena, "%s has schema %g, from a newer objcload; this one reads schema %d", source,
                schema, OL_JSON_SCHEMA);
    read_table(arena, snapshot, root, "loads", &snapshot->loads);
    read_table(arena, snapshot, root, "classes", &snapshot->classes);
    if (schema != (double)OL_JSON_SCHEMA || !snapshot->phase ||
        !(snapshot->loads.is_present || snapshot->classes.is_present))
        ol_fail(arena, "%s is not the output of 'objcload list --json'", source);
    read_filters(arena, root, snapshot);
    const json_t *problems = json_object_get(root, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++)
        if (string_in(json_array_get(problems, i), "message"))
            OL_PUSH(arena, snapshot->problems, string_in(json_array_get(problems, i), "message"));
    return snapshot;
}

static bool is_mach_o(const uint8_t *start)
{
    return (ol_u32(start) | 1) == 0xfeedfacf || (ol_u32(start) | 1 << 24) == 0xbfbafeca;
}

ol_snapshot *ol_read_saved(ol_arena *arena, const char *path)
{
    struct stat status = {0};
    const char *expanded = ol_expand_home(arena, path);
    if (stat(expanded, &status) == 0 && S_ISDIR(status.st_mode))
        return NULL;
    FILE *file = fopen(expanded, "rb");
    if (!file)
        ol_fail(arena, "cannot read %s: %s", path, strerror(errno));
    ol_arena_defer(arena, close_file, file);
    ol_buffer content = {.arena = arena};
    char chunk[16384];
    for (size_t size;
         !feof(file) && !ferror(file) && (size = fread(chunk, 1, sizeof chunk, file));) {
        if (!content.size && size >= 4 && is_mach_o((uint8_t *)chunk))
            return NULL;
        if (status.st_size > SIZE_LIMIT || content.size > SIZE_LIMIT) // a pipe has no size
            ol_fail(arena, "%s is over 1 GiB, which is more than any saved list", path);
        ol_append(&content, chunk, size);
    }
    if (ferror(file))
        ol_fail(arena, "cannot read %s: %s", path, strerror(errno));
    return parse(arena, path, content.text, content.size);
}
