#include "drive/arrivals.h"

enum { CALLBACKS_INIT = 16 }; // after the version and the callback for mapping

const char *const ol_runtime_images[] = {"libobjc.A.dylib",        "libSystem.B.dylib",
                                         "libdyld.dylib",          "libsystem_c.dylib",
                                         "libsystem_kernel.dylib", NULL};

static void predict(void *request)
{
    ol_model *model = ol_request_model(request);
    ol_focus_on_app(model);
    ol_schedule_of(model);
}

ol_model *ol_known_model(ol_request *request)
{
    const char *error = ol_try(request->arena, predict, request);
    ol_model *model = request->model;
    if (!error)
        return model;
    if (model && model->images && model->images->libobjc && model->target->kind != OL_TARGET_FILES)
        ol_fail(request->arena, "%s", error);
    return request->model = NULL;
}

int ol_watch_arrivals(ol_request *request, ol_breakpoints *set, ol_hook *hook)
{
    static const char *const symbols[] = {"load_images", OL_REGISTRATION_SYMBOLS, NULL};
    return ol_break_on_functions(request, set, (ol_functions){symbols, ol_runtime_images}, hook);
}

void ol_watch_exit(ol_request *request, ol_breakpoints *set, ol_hook *hook)
{
    static const char *const symbols[] = {"exit", "_exit", NULL};
    ol_break_on_functions(request, set, (ol_functions){symbols, ol_runtime_images}, hook);
}

const char *ol_watch_unnamed_arrivals(ol_request *request, ol_breakpoints *set, ol_hook *hook,
                                      ol_model *model)
{
    if (!model || !ol_runtime_started(model) || ol_runtime_symbol(model, "load_images"))
        return NULL;
    ol_driver *driver = ol_driver_of(request);
    const ol_activation *drain = ol_schedule_of(model)->drain;
    if (!driver->load_images && drain)
        driver->load_images = ol_frame_function(model, drain->callee).start;
    if (!driver->load_images)
        return "libobjc has no local symbols, so the +load methods of images that this process "
               "opens later may be missed; give the command before the launch or inside a +load";
    ol_break_at(request, set, model, driver->load_images, hook);
    return NULL;
}

static ol_addr registered_load_images(const ol_hit *hit)
{
    const char *function = ol_locate(hit->model, hit->pc, false).symbol;
    if (!function || !strstr(function, "callbacks"))
        return ol_argument(hit, 1);
    return ol_read_pointer(hit->model, ol_argument(hit, 0) + CALLBACKS_INIT);
}

bool ol_note_arrival(const ol_hit *hit, ol_breakpoints *set, ol_hook *hook, uint64_t *stamp)
{
    if (!ol_hit_is_in_libobjc(hit) && !ol_runtime_symbol(hit->model, "load_images")) {
        hit->driver->load_images = registered_load_images(hit);
        ol_break_at(hit->request, set, hit->model, hit->driver->load_images, hook);
    }
    bool is_new = *stamp != hit->driver->catalog.stamp;
    *stamp = hit->driver->catalog.stamp;
    return is_new;
}

// From objc4-906 the header is the first word of a record; before, it is the second argument.
const ol_image *ol_arriving_image(const ol_hit *hit)
{
    if (!ol_hit_is_in_libobjc(hit))
        return NULL;
    uint64_t headers[] = {0, ol_argument(hit, 1)};
    ol_read_u64(hit->model->reader, ol_argument(hit, 0), &headers[0]);
    for (size_t i = 0; i < OL_COUNT(headers); i++) {
        const ol_image *image = ol_image_at(hit->model, headers[i]);
        if (image && image->header == headers[i])
            return image;
    }
    return NULL;
}
