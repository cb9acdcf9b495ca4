#include "analysis/constructor_order.h"

#include "dyld/constructors.h"

static const ol_step *scheduler_of(const ol_schedule *schedule, size_t index)
{
    return schedule->progress.step_of[schedule->order.items[index]->scheduled_by->index];
}

static size_t place_among_loads(const ol_schedule *schedule, const ol_step *step,
                                ol_load_state state)
{
    ol_load_list order = schedule->order;
    size_t index = 0;
    bool has_begun = state == OL_LOAD_DONE || state == OL_LOAD_RUNNING;
    if (state != OL_LOAD_DONE && ol_is_inside_drain(schedule, step->opened_in)) {
        // Its dlopen() returns to the running +load before the runtime calls another.
        while (index < order.count && order.items[index]->state <= OL_LOAD_RUNNING)
            index++;
        return index;
    }
    for (; index < order.count && order.items[index]->state != OL_LOAD_SKIPPED; index++) {
        const ol_load *load = order.items[index];
        size_t position = scheduler_of(schedule, index)->position;
        if (has_begun ? load->state != OL_LOAD_DONE || position > step->position
                      : load->state >= OL_LOAD_UPCOMING && !load->is_deferred &&
                            position > step->resumes_after)
            break;
    }
    return index;
}

static ol_load_state state_of(const ol_step *step, ol_addr function, ol_load_state previous)
{
    if (step->progress == OL_PROGRESS_FINISHED)
        return OL_LOAD_DONE;
    if (step->progress == OL_PROGRESS_UNSURE)
        return OL_LOAD_UNKNOWN;
    if (!step->activation || step->activation->activity != OL_IN_CONSTRUCTOR ||
        previous != OL_LOAD_DONE)
        return OL_LOAD_UPCOMING;
    return function == step->activation->constructor ? OL_LOAD_RUNNING : OL_LOAD_DONE;
}

static int compare_constructors(const void *first, const void *second)
{
    const ol_constructor *a = first, *b = second;
    return a->before_load != b->before_load ? OL_COMPARE(a->before_load, b->before_load)
                                            : OL_COMPARE(a->tie, b->tie);
}

ol_constructor_list ol_order_constructors(ol_model *model, ol_image_list images)
{
    const ol_schedule *schedule = ol_schedule_of(model);
    ol_constructor_list all = {0};
    OL_EACH (image, images)
        ol_want_constructors(model, image);
    OL_EACH (image, images) {
        const ol_step *step = schedule->progress.step_of[image->index];
        ol_addresses functions = ol_constructors(model, image, model->runtime->address_mask);
        ol_constructor next = {.image = image, .state = OL_LOAD_DONE};
        for (size_t i = 0; step && i < functions.count; i++) {
            ol_load_state state = state_of(step, functions.items[i], next.state);
            bool is_resumed = state == OL_LOAD_UPCOMING && step->resumes_after > step->position;
            if (i == 0 || state != next.state)
                next.before_load = place_among_loads(schedule, step, state);
            // Of two images that resume at one position, the inner one does so first.
            size_t outwards = is_resumed ? schedule->progress.steps.count - step->position : 0;
            next.tie =
                (is_resumed ? step->resumes_after : step->position) << 48 | outwards << 32 | i;
            next.function = functions.items[i];
            next.state = state;
            next.is_approximate = step->is_approximate;
            OL_PUSH(model->arena, all, next);
        }
    }
    OL_SORT(all, compare_constructors);
    return all;
}
