#include "drive/errand.h"

#include "analysis/pulling.h"
#include "drive/arrivals.h"
#include "drive/cause.h"
#include "drive/scope.h"

typedef struct ol_errand {
    ol_breakpoints breakpoints; // its arena is this errand's alone
    ol_scope scope;
    unsigned process;
    ol_hook on_arrival, on_backstop, on_exit;
    uint64_t stamp;
    // Until the launch or the dlopen() is over, code may open an image. This is where it is over.
    bool has_backstop;
    ol_addr backstop_sp;
    int stop_hook;
} errand;

typedef struct {
    ol_request *request;
    errand *errand;
    const char *glob;
    const ol_hit *hit;
    bool waits, has_somewhere_to_go;
    const char *warning;
} job;

static bool is_ahead(const ol_load *load)
{
    return ol_load_is_pending(load) && load->state != OL_LOAD_RUNNING;
}

// A delay-init library may never be asked for.
static bool is_due(const ol_schedule *schedule, const ol_load *load)
{
    return is_ahead(load) &&
           schedule->progress.step_of[load->scheduled_by->index]->progress != OL_PROGRESS_DELAYED;
}

// The classes that a subclass in another image could pull ahead, if that one is opened early.
static ol_map find_pullable(ol_model *model, const ol_loads *loads)
{
    ol_map pullable = {0};
    OL_EACH (image, ol_images_of(model)->all)
        ol_add_pulled(model->arena, loads->nonlazy_classes[image->index], &pullable);
    return pullable;
}

// A dlopen() can reorder images, but not the loads of one kind within an image, so only the first
// of each needs a breakpoint. Returns whether any is due.
static bool break_on_loads(job *work, ol_model *model)
{
    const ol_schedule *schedule = ol_schedule_of(model);
    ol_map pullable = find_pullable(model, schedule->loads), led = {0};
    bool any_due = false;
    OL_EACH (load, schedule->order) {
        if (!is_ahead(load) || !ol_scope_has_load(&work->errand->scope, model, load))
            continue;
        any_due |= is_due(schedule, load);
        if (load->state == OL_LOAD_UNKNOWN || ol_map_get(&pullable, ol_load_subject(load)) ||
            ol_map_add(model->arena, &led, load->image->index << 1 | (load->category != NULL)))
            ol_break_at(work->request, &work->errand->breakpoints, model, load->imp, NULL);
        if (load->state == OL_LOAD_QUEUED && !load->category)
            break; // nothing overtakes a queued class
    }
    return any_due;
}

// The frame that called the outermost unfinished dlopen(), or NULL.
static const ol_frame *find_opener(const ol_schedule *schedule)
{
    OL_EACH (activation, schedule->activations) {
        const ol_thread *thread = activation.thread;
        for (size_t depth = activation.callee ? activation.callee->depth + 1 : 0;
             !activation.is_launch && depth < thread->frames.count; depth++) {
            const ol_frame *frame = &thread->frames.items[depth];
            if (frame->image && !frame->image->is_loader &&
                strcmp(frame->image->name, "libSystem.B.dylib") != 0)
                return frame;
        }
    }
    return NULL;
}

static bool is_launching(const ol_schedule *schedule)
{
    const ol_activation *launch = ol_launch_among(schedule->activations);
    return schedule->phase <= OL_PHASE_BEFORE_OBJC || (launch && launch->activity != OL_IN_MAIN);
}

// Returns whether there is one. `schedule` is NULL before libobjc is mapped.
static bool break_on_backstop(job *work, ol_model *model, const ol_schedule *schedule)
{
    errand *task = work->errand;
    if (!schedule || is_launching(schedule)) {
        ol_break_at(work->request, &task->breakpoints, model, ol_main_function(model), NULL);
        return ol_main_function(model);
    }
    const ol_frame *opener = find_opener(schedule);
    if (opener && !task->backstop_sp) {
        task->backstop_sp = opener->extent.sp;
        ol_break_at(work->request, &task->breakpoints, model, opener->extent.pc,
                    &task->on_backstop);
    }
    return opener;
}

static void plan(job *work, ol_model *model)
{
    ol_focus_on_scope(&work->errand->scope, model);
    work->has_somewhere_to_go = break_on_loads(work, model);
    work->has_somewhere_to_go |=
        !work->errand->has_backstop || break_on_backstop(work, model, ol_schedule_of(model));
}

static void replan(void *context)
{
    job *work = context;
    errand *task = work->errand;
    if (ol_note_arrival(work->hit, &task->breakpoints, &task->on_arrival, &task->stamp))
        plan(work, work->hit->model);
}

static void tidy(ol_request *request, errand *task)
{
    ol_delete_breakpoints(request, &task->breakpoints);
    if (task->stop_hook)
        OL_DEBUGGER(request, delete_stop_hook, task->stop_hook);
    task->stop_hook = 0;
}

static bool on_arrival(const ol_hit *hit, void *owner)
{
    errand *task = owner;
    // A process that is killed runs no hook, so the breakpoints may have lasted into another
    // launch.
    if (task->process != hit->request->host->debugger->process)
        tidy(hit->request, task);
    else
        ol_guard(hit->request, task->breakpoints.arena, replan,
                 &(job){.request = hit->request, .errand = task, .hit = hit});
    return false;
}

// An exit runs no stop hook.
static bool on_exiting(const ol_hit *hit, void *owner)
{
    tidy(hit->request, owner);
    return false;
}

// The same code may make a nested dlopen().
static bool on_backstop(const ol_hit *hit, void *owner)
{
    return ol_stack_pointer(hit) == ((errand *)owner)->backstop_sp;
}

static ol_model *require_start_of_launch(ol_request *request)
{
    ol_model *model = ol_catalog_model(request, &ol_driver_of(request)->catalog);
    ol_frame_extent innermost = {0};
    model->target->operations->frame(model->target, 0, 0, &innermost);
    const ol_image *image = ol_image_at(model, innermost.pc);
    if (image && !image->is_loader)
        ol_runtime_of(model); // which says that there is none
    return model;
}

static void set_out(void *context)
{
    job *work = context;
    ol_request *request = work->request;
    errand *task = work->errand;
    task->scope = ol_scope_of(request, task->breakpoints.arena, work->glob);
    ol_model *model = ol_known_model(request);
    if (model) {
        plan(work, model);
    } else {
        model = require_start_of_launch(request);
        if (task->has_backstop)
            break_on_backstop(work, model, NULL);
        work->has_somewhere_to_go = true;
        model = NULL;
    }
    if (!work->has_somewhere_to_go)
        return;
    ol_watch_arrivals(request, &task->breakpoints, &task->on_arrival);
    if (!work->waits)
        ol_watch_exit(request, &task->breakpoints, &task->on_exit);
    work->warning =
        ol_watch_unnamed_arrivals(request, &task->breakpoints, &task->on_arrival, model);
}

static void release(void *task)
{
    ol_arena_destroy(((errand *)task)->breakpoints.arena);
}

static errand *errand_of(ol_request *request)
{
    ol_driver *driver = ol_driver_of(request);
    if (!driver->errand)
        driver->errand = ol_lasting_alloc(request, driver->arena, sizeof(errand), release);
    return driver->errand;
}

static void find_stop(ol_model *model, const errand *task, ol_next_result *result)
{
    const ol_load *running = ol_running_load(model);
    const ol_stacks *stacks = ol_stacks_of(model);
    for (size_t i = 0; i < stacks->threads.count && !result->load; i++) {
        const ol_thread *thread = &stacks->threads.items[i];
        ol_frame_extent at =
            thread->frames.count ? thread->frames.items->extent : (ol_frame_extent){0};
        if (at.pc && (at.pc == ol_main_function(model) || at.sp == task->backstop_sp))
            result->outcome = task->has_backstop ? OL_NEXT_NONE_LEFT : result->outcome;
        if (running && running->thread == thread && running->imp == at.pc)
            result->load = running;
        OL_EACH (load, ol_schedule_of(model)->order)
            if (!result->load && load->imp == at.pc) {
                result->load = load;
                result->caller = ol_describe_cause(model, thread, 1);
            }
    }
    if (result->load)
        result->outcome = OL_NEXT_AT_LOAD;
}

static void count_left(ol_model *model, const errand *task, ol_next_result *result)
{
    const ol_schedule *schedule = ol_schedule_of(model);
    OL_EACH (load, schedule->order) {
        if (!is_due(schedule, load))
            continue;
        if (!ol_scope_has_load(&task->scope, model, load))
            result->left_out++;
        else if (!result->left++)
            result->following = load;
    }
}

ol_next_result ol_end_errand(ol_request *request)
{
    errand *task = errand_of(request);
    // LLDB keeps its first description, which would otherwise be of a deleted breakpoint.
    ol_next_result result = {
        .outcome = OL_NEXT_EXITED, .reason = OL_DEBUGGER(request, stop_reason), .has_run = true};
    ol_delete_breakpoints(request, &task->breakpoints);
    if (task->stop_hook) // this may be it, so the next errand deletes it
        OL_DEBUGGER(request, disable_stop_hook, task->stop_hook);
    if (request->host->state != OL_HOST_STOPPED)
        return result;
    result.outcome = OL_NEXT_ELSEWHERE;
    ol_model *model = ol_known_model(request);
    if (model) {
        ol_focus_on_scope(&task->scope, model);
        find_stop(model, task, &result);
        count_left(model, task, &result);
    }
    return result;
}

ol_next_result ol_run_errand(ol_request *request, const char *glob, bool must_wait)
{
    errand *task = errand_of(request);
    const ol_debugger *debugger = request->host->debugger;
    tidy(request, task);
    ol_arena *arena = ol_lasting_arena(request);
    release(task);
    *task = (errand){.breakpoints = {.arena = arena, .name = "objcload_next"},
                     .process = debugger->process,
                     .on_arrival = {on_arrival, task},
                     .on_backstop = {on_backstop, task},
                     .on_exit = {on_exiting, task},
                     .has_backstop = !ol_given(request, "wait")};
    bool waits = must_wait || debugger->waits;
    job work = {.request = request, .errand = task, .glob = glob, .waits = waits};
    const char *error = ol_try_guarded(request, arena, set_out, &work);
    if (!error && !work.has_somewhere_to_go) {
        tidy(request, task);
        ol_next_result result = {.outcome = OL_NEXT_NONE_LEFT};
        count_left(request->model, task, &result);
        return result;
    }

    if (!error && !waits)
        task->stop_hook = OL_DEBUGGER(request, add_stop_hook, "objcload next --report");
    request->model = NULL;
    if (!error)
        error = OL_DEBUGGER(request, resume,
                            !waits                      ? OL_RESUME_AND_RETURN
                            : ol_given(request, "json") ? OL_RESUME_AND_WAIT
                                                        : OL_RESUME_AND_SHOW);
    if (error) {
        tidy(request, task);
        ol_fail(request->arena, "%s", error);
    }
    ol_next_result result =
        waits ? ol_end_errand(request) : (ol_next_result){.outcome = OL_NEXT_RUNNING};
    result.warning = work.warning;
    return result;
}
