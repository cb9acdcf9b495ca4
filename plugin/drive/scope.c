#include "drive/scope.h"

#include "analysis/schedule.h"

ol_scope ol_scope_of(ol_request *request, ol_arena *arena, const char *glob)
{
    ol_scope scope = {.has_system = ol_given(request, "all"), .glob = ol_keep_text(arena, glob)};
    ol_strings patterns = ol_values(request, "image");
    OL_EACH (pattern, patterns)
        OL_PUSH(arena, scope.images, ol_keep_text(arena, pattern));
    return scope;
}

bool ol_scope_has_image(const ol_scope *scope, ol_arena *arena, const ol_image *image)
{
    OL_EACH (pattern, scope->images)
        if (image && ol_image_is_named(arena, image, pattern))
            return true;
    return !scope->images.count && (!image || !image->is_system || scope->has_system);
}

bool ol_scope_has_load(const ol_scope *scope, ol_model *model, const ol_load *load)
{
    return ol_scope_has_image(scope, model->arena, load->image) &&
           ol_load_matches(model->arena, scope->glob, load);
}

void ol_focus_on_scope(const ol_scope *scope, ol_model *model)
{
    ol_image_list images = ol_images_of(model)->all;
    bool *has_image = ol_alloc(model->arena, images.count, sizeof *has_image);
    OL_EACH (image, images)
        has_image[image->index] = ol_scope_has_image(scope, model->arena, image);
    ol_focus_schedule(model, has_image);
}

const char *ol_describe_scope(ol_arena *arena, const ol_scope *scope)
{
    return ol_format(
        arena, "%s%s", scope->glob ? ol_format(arena, " matching '%s'", scope->glob) : "",
        scope->images.count ? ol_format(arena, " in %s", ol_join(arena, scope->images, " or "))
        : scope->has_system ? ", system images included"
                            : "");
}
