#include "filter.h"

#include "suggest.h"

#include <fnmatch.h>

// Brackets are common in Objective-C names, so a pattern also matches itself.
static bool matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

bool ol_image_is_named(ol_model *model, const ol_image *image, const char *pattern)
{
    const char *stem = ol_copy_text(model->arena, image->name, strcspn(image->name, "."));
    return matches(pattern, image->name) || matches(pattern, stem) ||
           (strchr(pattern, '/') && matches(pattern, image->path)) ||
           (ol_image_is_app(model, image) &&
            matches(pattern, ol_images_of(model)->executable->name));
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

ol_filter ol_filter_of(ol_request *request, const char *glob)
{
    ol_model *model = ol_request_model(request);
    ol_image_list images = ol_images_of(model)->all;
    ol_strings patterns = ol_values(request, "image");
    ol_filter filter = {.shows = ol_alloc(request->arena, images.count, sizeof(bool)),
                        .names_images = patterns.count,
                        .hides_system = !patterns.count && !ol_given(request, "all"),
                        .glob = glob};
    OL_EACH (pattern, patterns)
        show_named(model, pattern, filter.shows);
    OL_EACH (image, images) {
        filter.shows[image->index] |= !patterns.count && !(image->is_system && filter.hides_system);
        if (filter.shows[image->index])
            OL_PUSH(request->arena, filter.images, image);
    }
    return filter;
}

bool ol_shows_name(const ol_filter *filter, const char *name)
{
    return !filter->glob || (name && matches(filter->glob, name));
}

const char *ol_omitted_note(ol_arena *arena, size_t in_system_images, size_t by_filters)
{
    return ol_format(
        arena, "%s%s",
        by_filters ? ol_format(arena, "; %s filtered out", ol_number_text(arena, by_filters)) : "",
        in_system_images ? ol_format(arena, "; %s more in system images (--all)",
                                     ol_number_text(arena, in_system_images))
                         : "");
}
