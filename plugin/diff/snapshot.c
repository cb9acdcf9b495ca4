#include "diff/snapshot.h"

#include "lasting.h"
#include "rows.h"
#include "session.h"

ol_snapshot *ol_take_snapshot(ol_arena *arena, ol_request *request, ol_model *model,
                              const ol_filter *filter, const ol_class_list *classes)
{
    ol_snapshot *snapshot = OL_NEW(arena, ol_snapshot);
    const ol_schedule *schedule = ol_schedule_of(model);
    *snapshot = (ol_snapshot){
        .source = "the previous list",
        .phase = ol_phase_names[model == request->model ? ol_phase_of(request) : schedule->phase],
        .has_system_images = !filter->hides_system,
        .loads.is_present = true,
        .classes.is_present = classes};
    OL_EACH (pattern, filter->patterns)
        OL_PUSH(arena, snapshot->image_patterns, ol_keep_text(arena, pattern));
    const char **image_names = ol_alloc(arena, ol_images_of(model)->all.count, sizeof *image_names);
    OL_EACH (image, filter->images)
        image_names[image->index] = ol_keep_text(arena, image->name);

    OL_EACH (load, schedule->order)
        if (ol_shows_image(filter, load->image))
            OL_PUSH(arena, snapshot->loads.rows,
                    {.name = ol_keep_text(arena, load->name),
                     .image = image_names[load->image->index],
                     .state = ol_load_state_names[load->state],
                     .is_system = load->image->is_system,
                     .is_approximate = load->is_approximate});
    OL_EACH (problem, model->problems)
        OL_PUSH(arena, snapshot->problems, ol_keep_text(arena, problem.message));
    if (!classes)
        return snapshot;
    OL_RESERVE(arena, snapshot->classes.rows, classes->count);
    OL_EACH (cls, *classes)
        if (cls->name && ol_shows_image(filter, cls->image))
            OL_PUSH(arena, snapshot->classes.rows,
                    {.name = ol_keep_text(arena, cls->name),
                     .image = cls->image ? image_names[cls->image->index] : NULL,
                     .state = ol_class_state_names[ol_state_of_class(model, cls)],
                     .is_system = cls->image && cls->image->is_system,
                     .is_lazy = cls->image && !cls->is_nonlazy});
    return snapshot;
}

typedef struct {
    ol_request *request;
    const ol_filter *filter;
    const ol_class_list *classes;
} baseline_job;

static void take_baseline(void *context)
{
    baseline_job *job = context;
    ol_session *session = job->request->host->session;
    session->baseline = ol_take_snapshot(session->baseline_arena, job->request, job->request->model,
                                         job->filter, job->classes);
}

void ol_keep_baseline(ol_request *request, const ol_filter *filter, const ol_class_list *classes)
{
    ol_session *session = request->host->session;
    if (!session)
        return;
    ol_arena *arena = ol_lasting_arena(request);
    ol_arena_destroy(session->baseline_arena);
    session->baseline = NULL;
    session->baseline_arena = arena;
    ol_guard(request, arena, take_baseline, &(baseline_job){request, filter, classes});
}
