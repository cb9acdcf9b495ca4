#include "filter.h"

#include "analysis/schedule.h"
#include "suggest.h"

static void show_named(ol_model *model, const char *pattern, bool *shows)
{
    ol_strings names = {0};
    bool found = false;
    OL_EACH (image, ol_images_of(model)->all) {
        OL_PUSH(model->arena, names, image->name);
        if (ol_image_is_named(model->arena, image, pattern))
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
