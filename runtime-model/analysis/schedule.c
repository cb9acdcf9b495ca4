#include "analysis/schedule.h"

#include "analysis/locks.h"
#include "analysis/phase.h"
#include "analysis/ranks.h"

enum { FEW_IMAGES = 16, WIDENING_ROUNDS = 4 };

// The runtime empties its class queue before it turns to categories, and an image opened inside a
// +load joins those queues.
typedef enum {
    PAST,
    IN_HAND,
    REST_OF_BATCH,
    QUEUED_CLASSES,
    JOINING_CLASSES,
    QUEUED_CATEGORIES,
    JOINING_CATEGORIES,
    LATER,
    NEVER,
    PLACE_COUNT
} place;

typedef struct {
    ol_model *model;
    ol_schedule *schedule;
    ol_launch_stage stage;
    const ol_mark *marks;
    ol_queues queues;
    ol_map placed;
    size_t first_unseen;  // of the steps whose loads a thread with no stack may be calling
    ol_map has_done_load; // by the index of the image that scheduled it
    ol_load_list places[PLACE_COUNT];
} planner;

static const char BETWEEN_CALLS[] =
    "stopped in the runtime's own loop, just before or after this call";
static const char BATCH_LOST[] =
    "the runtime's list of the +load methods that it is calling cannot be read";
static const char NO_TRACE[] = "a category's +load leaves no mark, and the stack does not show "
                               "whether dyld has passed its image";
static const char IN_LOAD_IMAGES[] =
    "stopped in load_images, before or after it calls this image's categories";
static const char STACK_LOST[] =
    "the stack of the thread that is calling +load methods cannot be read";
static const char FLAG_MISSING[] =
    "dyld has passed its image, but its class is not marked as scheduled";
static const char CLASS_UNREADABLE[] = "its class cannot be read";
static const char CLASS_MISSING[] = "its class, or a superclass, is weak-linked and missing";

static void put(planner *plan, ol_load *load, ol_load_state state, place where, const char *reason)
{
    if (!ol_map_add(plan->model->arena, &plan->placed, ol_load_subject(load)))
        return;
    load->state = state;
    load->reason = reason;
    load->is_approximate &= state == OL_LOAD_DONE;
    if (state == OL_LOAD_DONE)
        ol_map_add(plan->model->arena, &plan->has_done_load, load->scheduled_by->index);
    OL_PUSH(plan->model->arena, plan->places[where], load);
}

static const ol_step *step_of(const planner *plan, const ol_load *load)
{
    return plan->schedule->progress.step_of[load->scheduled_by->index];
}

// An array holds whole images' loads: the current image's first, then those opened since.
static bool may_follow(const planner *plan, const ol_load *previous, const ol_load *next)
{
    if (next->scheduled_by == previous->scheduled_by)
        return next->rank > previous->rank;
    const ol_activation *drain = plan->schedule->drain;
    bool is_first_round = !next->category && drain && previous->scheduled_by == drain->image;
    return !is_first_round && step_of(plan, next)->is_opened && next->leads_its_image;
}

// Queues the run up to where it stops making sense, which is where stale pairs begin.
static void put_run(planner *plan, const ol_load *previous, ol_load_list run, place where)
{
    OL_EACH (load, run) {
        if (ol_map_get(&plan->placed, ol_load_subject(load)) ||
            (previous && !may_follow(plan, previous, load)))
            return;
        put(plan, load, OL_LOAD_QUEUED, where, NULL);
        previous = load;
    }
}

static void put_listed(planner *plan)
{
    const ol_activation *drain = plan->schedule->drain;
    ol_batch batch = drain ? drain->batch : (ol_batch){0};
    if (batch.running) {
        put(plan, batch.running, OL_LOAD_RUNNING, IN_HAND, NULL);
        batch.running->thread = drain->thread;
    }
    if (plan->queues.lengths_known) {
        OL_EACH (load, plan->queues.classes)
            put(plan, load, OL_LOAD_QUEUED, QUEUED_CLASSES, NULL);
        OL_EACH (load, plan->queues.categories)
            put(plan, load, OL_LOAD_QUEUED, QUEUED_CATEGORIES, NULL);
    } else {
        put_run(plan, NULL, plan->queues.classes, QUEUED_CLASSES);
        put_run(plan, NULL, plan->queues.categories, QUEUED_CATEGORIES);
    }
    OL_EACH (load, batch.unsure)
        put(plan, load, OL_LOAD_UNKNOWN, IN_HAND, batch.in_call ? BATCH_LOST : BETWEEN_CALLS);
    // After the last call, the loop's pointer is past the end, and may be at stale pairs.
    const ol_load *last = NULL;
    OL_EACH (load, batch.lead) {
        if (last && !may_follow(plan, last, load))
            return;
        last = load;
    }
    put_run(plan, last, batch.remainder, REST_OF_BATCH);
}

static bool is_in_load_images(const ol_step *step)
{
    return step->activation && step->activation->activity == OL_IN_LOAD_IMAGES;
}

static void put_upcoming(planner *plan, ol_load *load)
{
    const ol_step *step = step_of(plan, load);
    bool joins = ol_is_inside_drain(plan->schedule, step->opened_in) ||
                 (is_in_load_images(step) && !plan->schedule->drain);
    put(plan, load, OL_LOAD_UPCOMING,
        !joins           ? LATER
        : load->category ? JOINING_CATEGORIES
                         : JOINING_CLASSES,
        NULL);
}

// It has been scheduled and is in no list that was found.
static void put_past(planner *plan, ol_load *load)
{
    const ol_activation *drain = plan->schedule->drain;
    const ol_step *step = step_of(plan, load);
    bool is_lost = plan->queues.is_incomplete ||
                   (drain && drain->batch.in_call && !ol_batch_found(&drain->batch));
    // A batch is in order, so what precedes the running load in its image has been called.
    const ol_load *running = drain ? drain->batch.running : NULL;
    is_lost &=
        !(running && running->scheduled_by == load->scheduled_by && load->rank < running->rank);
    if (step->position >= plan->first_unseen || (step->is_opened && plan->first_unseen != SIZE_MAX))
        put(plan, load, OL_LOAD_UNKNOWN, PAST, STACK_LOST);
    else if (is_lost && (step->is_opened || is_in_load_images(step) || !drain || !drain->image))
        put(plan, load, OL_LOAD_UNKNOWN, PAST, BATCH_LOST);
    else
        put(plan, load, OL_LOAD_DONE, PAST, NULL);
}

// For a category that is in no list while load_images is at work on its image.
static void put_in_load_images(planner *plan, ol_load *load, const ol_activation *activation)
{
    ol_model *model = plan->model;
    uint64_t loading = 0;
    ol_runtime_variable(model, OL_LOADING_SYMBOL, 1, &loading);
    bool is_elsewhere = plan->schedule->drain && plan->schedule->drain != activation;
    bool at_entry =
        activation->callee->extent.pc == ol_frame_function(model, activation->callee).start;
    bool has_done_class = ol_map_get(&plan->has_done_load, load->image->index);

    bool is_before =
        is_elsewhere || at_entry || plan->marks[load->image->index] == OL_MARK_NOT_REACHED;
    bool is_after = !is_before && (plan->schedule->drain || loading || has_done_class);
    if (is_after)
        put_past(plan, load);
    else if (is_before || ol_runtime_lock(model).holder == activation->thread ||
             plan->queues.classes.count || plan->queues.categories.count)
        put_upcoming(plan, load);
    else
        put(plan, load, OL_LOAD_UNKNOWN, PAST, IN_LOAD_IMAGES);
}

static void put_unlisted(planner *plan, ol_load *load)
{
    const ol_step *step = step_of(plan, load);
    if (load->category ? ol_category_is_ignored(load->category) : load->cls->is_disabled)
        put(plan, load, OL_LOAD_SKIPPED, NEVER, CLASS_MISSING);
    else if (!load->category && load->cls->fault && !load->cls->rw)
        put(plan, load, OL_LOAD_UNKNOWN, PAST, CLASS_UNREADABLE);
    else if (!load->category && !(load->cls->rw_flags & OL_RW_LOADED) &&
             step->progress == OL_PROGRESS_FINISHED)
        put(plan, load, OL_LOAD_UNKNOWN, PAST, FLAG_MISSING);
    else if (!load->category)
        (load->cls->rw_flags & OL_RW_LOADED ? put_past : put_upcoming)(plan, load);
    else if (is_in_load_images(step))
        put_in_load_images(plan, load, step->activation);
    else if (step->progress == OL_PROGRESS_UNSURE)
        put(plan, load, OL_LOAD_UNKNOWN, PAST, NO_TRACE);
    else
        (step->progress <= OL_PROGRESS_CURRENT ? put_past : put_upcoming)(plan, load);
}

static int compare_ranks(const void *a, const void *b)
{
    return OL_COMPARE((*(ol_load *const *)a)->rank, (*(ol_load *const *)b)->rank);
}

// If +load methods are being called and no stack shows it, they are the latest image's, or later.
static size_t find_first_unseen(planner *plan)
{
    const ol_schedule *schedule = plan->schedule;
    uint64_t loading;
    if (!ol_runtime_variable(plan->model, OL_LOADING_SYMBOL, 1, &loading))
        loading = plan->stage == OL_LAUNCH_UNDER_WAY && !schedule->activations.count;
    OL_EACH (activation, schedule->activations)
        loading &= activation.activity != OL_IN_LOAD_IMAGES;
    if (!loading)
        return SIZE_MAX;
    ol_report(plan->model, 0, "%s", STACK_LOST);
    size_t latest = 0;
    OL_EACH (step, schedule->progress.steps)
        if (!step->is_opened && plan->marks[step->image->index] == OL_MARK_REACHED)
            latest = step->position;
    return latest;
}

static void put_all(planner *plan)
{
    plan->first_unseen = find_first_unseen(plan);
    if (plan->queues.is_incomplete)
        ol_report(plan->model, 0, "the runtime's queues of +load methods cannot be read whole");
    ol_schedule *schedule = plan->schedule;
    ol_load_list ranked = schedule->loads->all;
    OL_SORT(ranked, compare_ranks);
    put_listed(plan);
    OL_EACH (load, ranked)
        if (!ol_map_get(&plan->placed, ol_load_subject(load)))
            put_unlisted(plan, load);
    for (place where = PAST; where < PLACE_COUNT; where++)
        OL_EACH (load, plan->places[where]) {
            load->is_deferred = where > PAST && where < LATER && schedule->drain &&
                                schedule->drain->image &&
                                load->scheduled_by != schedule->drain->image;
            load->position = schedule->order.count;
            OL_PUSH(plan->model->arena, schedule->order, load);
        }
}

static ol_load_list all_listed(const planner *plan)
{
    const ol_activation *drain = plan->schedule->drain;
    ol_batch batch = drain ? drain->batch : (ol_batch){0};
    ol_load_list parts[] = {plan->queues.categories,
                            batch.unsure,
                            batch.remainder,
                            {&batch.running, batch.running != NULL, 0}};
    ol_load_list listed = {0};
    for (size_t i = 0; i < OL_COUNT(parts); i++)
        OL_PUSH_ALL(plan->model->arena, listed, parts[i]);
    return listed;
}

// One thread at most calls +load methods. Another that is waiting its turn may hold a stale
// pointer.
static int evidence_of_drain(const ol_activation *activation)
{
    if (!activation)
        return 0;
    return activation->batch.running   ? 3
           : activation->batch.in_call ? 2
                                       : activation->batch.unsure.count > 0;
}

static void read_lists(planner *plan, const bool *is_examined)
{
    ol_model *model = plan->model;
    ol_schedule *schedule = plan->schedule;
    *schedule = (ol_schedule){.loads = ol_find_loads_in(model, is_examined)};
    schedule->activations = ol_find_activations(model, schedule->loads);
    plan->stage = ol_find_launch_stage(model, schedule->activations);

    // The queues are empty except under load_images.
    bool may_have_queues = plan->stage == OL_LAUNCH_UNDER_WAY && !schedule->activations.count;
    for (size_t i = 0; i < schedule->activations.count; i++) {
        const ol_activation *activation = &schedule->activations.items[i];
        may_have_queues |=
            activation->activity == OL_IN_LOAD_IMAGES || activation->activity == OL_IN_DYLD;
        if (evidence_of_drain(activation) > evidence_of_drain(schedule->drain))
            schedule->drain = activation;
    }
    plan->queues = may_have_queues ? ol_read_queues(model, schedule->loads)
                                   : (ol_queues){.lengths_known = true};
}

// Reading a system image's +loads takes several round trips, and a real process has hundreds.
static bool *choose_examined(ol_model *model)
{
    ol_image_list images = ol_images_of(model)->all;
    bool *is_examined = ol_alloc(model->arena, images.count, sizeof *is_examined);
    size_t left_out = 0;
    OL_EACH (image, images) {
        is_examined[image->index] = !model->focus || model->focus[image->index] ||
                                    !image->is_system || image == ol_images_of(model)->libobjc ||
                                    !ol_nonlazy_count(image);
        left_out += !is_examined[image->index];
    }
    return left_out > FEW_IMAGES ? is_examined : memset(is_examined, true, images.count);
}

const ol_schedule *ol_schedule_of(ol_model *model)
{
    if (model->schedule)
        return model->schedule;
    ol_schedule *schedule = OL_NEW(model->arena, ol_schedule);
    planner plan = {.model = model, .schedule = schedule};
    bool *is_examined = choose_examined(model);
    read_lists(&plan, is_examined);
    for (size_t round = 0; schedule->loads->missed->count; round++) {
        OL_EACH (image, *schedule->loads->missed)
            is_examined[image->index] = true;
        if (round == WIDENING_ROUNDS)
            memset(is_examined, true, ol_images_of(model)->all.count);
        read_lists(&plan, is_examined);
    }

    plan.marks = ol_find_marks(model, schedule->loads, all_listed(&plan));
    schedule->progress = ol_find_progress(model, plan.stage, schedule->activations, plan.marks);
    ol_rank_loads(model, schedule->loads, schedule->progress);
    put_all(&plan);
    ol_find_phase(model, plan.stage, schedule);
    return model->schedule = schedule;
}

void ol_focus_schedule(ol_model *model, const bool *images)
{
    for (size_t i = 0; model->schedule && i < ol_images_of(model)->all.count; i++)
        if (!model->schedule->loads->is_examined[i] && (!images || images[i]))
            model->schedule = NULL;
    model->focus = images;
}

void ol_focus_on_app(ol_model *model)
{
    ol_focus_schedule(model, ol_alloc(model->arena, ol_images_of(model)->all.count, sizeof(bool)));
}
