#include "filter.h"

#include "analysis/schedule.h"
#include "suggest.h"

#include <fnmatch.h>

bool ol_glob_matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

bool ol_file_is_named(ol_arena *arena, const char *file_name, const char *pattern)
{
    const char *debug_suffix = strstr(file_name, ".debug.dylib");
    size_t stem = debug_suffix ? (size_t)(debug_suffix - file_name) : strcspn(file_name, ".");
    return ol_glob_matches(pattern, file_name) ||
           ol_glob_matches(pattern, ol_copy_text(arena, file_name, stem));
}

bool ol_image_is_named(ol_model *model, const ol_image *image, const char *pattern)
{
    return strchr(pattern, '/') ? ol_glob_matches(pattern, image->path)
                                : ol_file_is_named(model->arena, image->name, pattern);
}

static void show_named(ol_model *model, const char *pattern, bool *shows)
{
    ol_strings names = {0};
    bool found = false;
    OL_EACH (image, ol_images_of(model)->all) {
        OL_PUSH(model->arena, names, image->name);
        if (ol_image_is_named(model, image, pattern))
            found = shows[image->index] = true;
    }
    if (!found)
        ol_fail(model->arena, "no mapped image is named %s%s", pattern,
                ol_did_you_mean(model->arena, pattern, names));
}

ol_filter ol_filter_of_model(ol_model *model, ol_strings patterns, bool with_system,
                             const char *glob)
{
    ol_image_list images = ol_images_of(model)->all;
    ol_filter filter = {.shows = ol_alloc(model->arena, images.count, sizeof(bool)),
                        .patterns = patterns,
                        .names_images = patterns.count,
                        .hides_system = !patterns.count && !with_system,
                        .glob = glob};
    OL_EACH (pattern, patterns)
        show_named(model, pattern, filter.shows);
    OL_EACH (image, images) {
        filter.shows[image->index] |= !patterns.count && !(image->is_system && filter.hides_system);
        if (filter.shows[image->index])
            OL_PUSH(model->arena, filter.images, image);
    }
    ol_focus_schedule(model, filter.shows);
    return filter;
}

ol_filter ol_filter_of(ol_request *request, const char *glob)
{
    return ol_filter_of_model(ol_request_model(request), ol_values(request, "image"),
                              ol_given(request, "all"), glob);
}

bool ol_shows_name(const ol_filter *filter, const char *name)
{
    return !filter->glob || (name && ol_glob_matches(filter->glob, name));
}

bool ol_shows_subject(ol_arena *arena, const ol_filter *filter, const char *class_name,
                      const char *category)
{
    return ol_shows_name(filter, class_name) ||
           (category && (ol_shows_name(filter, category) ||
                         (class_name && ol_shows_name(filter, ol_format(arena, "%s(%s)", class_name,
                                                                        category)))));
}

unsigned ol_bit_of_name(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return 1U << i;
    return 0;
}

void ol_json_omitted(ol_json *json, const char *key, ol_omitted omitted)
{
    ol_json_begin_object(json, "omitted");
    ol_json_count(json, key, omitted.in_system_images + omitted.by_filters);
    ol_json_end_object(json);
}

void ol_print_summary(ol_text *out, const char *title, const size_t *counts,
                      const char *const *names, size_t kinds, ol_omitted omitted)
{
    ol_arena *arena = out->buffer->arena;
    ol_strings states = {0}, parts = {0};
    const char *at_most = omitted.is_upper_bound ? "up to " : "";
    for (size_t i = 0; i < kinds; i++)
        if (counts[i])
            OL_PUSH(arena, states,
                    ol_format(arena, "%s %s", ol_number_text(arena, counts[i]), names[i]));
    OL_PUSH(arena, parts, states.count ? ol_join(arena, states, ", ") : "none");
    if (omitted.by_filters)
        OL_PUSH(arena, parts,
                ol_format(arena, "%s%s filtered out", at_most,
                          ol_number_text(arena, omitted.by_filters)));
    if (omitted.in_system_images)
        OL_PUSH(arena, parts,
                ol_format(arena, "%s%s more in system images (--all)", at_most,
                          ol_number_text(arena, omitted.in_system_images)));
    ol_put(out, OL_BOLD, title);
    ol_paragraph(out, OL_PLAIN, out->column + 2, "%s", ol_join(arena, parts, "; "));
}
