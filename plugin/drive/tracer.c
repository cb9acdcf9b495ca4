#include "drive/tracer.h"

#include "drive/arrivals.h"
#include "drive/moments.h"
#include "drive/recorder.h"

typedef struct {
    struct ol_tracer *tracer;
    ol_trigger trigger;
} hook_owner;

typedef struct ol_tracer {
    ol_breakpoints standing; // on functions, for every launch; its arena holds the scope too
    ol_trace_setup setup;
    hook_owner owners[OL_TRIGGER_COUNT];
    bool is_on;
    ol_recorder recorder;
} tracer;

typedef struct {
    ol_request *request;
    tracer *tracer;
} job;

static void follow_process(ol_request *request, tracer *trace)
{
    if (trace->recorder.process != request->host->debugger->process)
        ol_restart_recorder(request, &trace->recorder, &trace->setup);
}

static bool on_trigger(const ol_hit *hit, void *owner)
{
    const hook_owner *fired = owner;
    tracer *trace = fired->tracer;
    // An earlier launch's breakpoint on dyld's notifier comes before libobjc can be read.
    bool is_early = fired->trigger == OL_ON_ANNOUNCEMENT &&
                    (trace->recorder.process != hit->driver->process || !trace->recorder.has_begun);
    if (!trace->is_on || is_early || !ol_images_of(hit->model)->libobjc)
        return false;
    follow_process(hit->request, trace);
    ol_record(hit, &trace->recorder, fired->trigger);
    return false;
}

static int stand_at(ol_request *request, tracer *trace, ol_trigger trigger,
                    const char *const *symbols)
{
    return ol_break_on_functions(request, &trace->standing,
                                 (ol_functions){symbols, ol_runtime_images},
                                 &trace->setup.hooks[trigger]);
}

static void set_standing_breakpoints(ol_request *request, tracer *trace)
{
    ol_trace_setup *setup = &trace->setup;
    setup->scope = ol_scope_of(request, trace->standing.arena, NULL);
    for (ol_trigger trigger = 0; trigger < OL_TRIGGER_COUNT; trigger++) {
        trace->owners[trigger] = (hook_owner){trace, trigger};
        setup->hooks[trigger] = (ol_hook){on_trigger, &trace->owners[trigger]};
    }
    ol_watch_arrivals(request, &trace->standing, &setup->hooks[OL_ON_ARRIVAL]);
    stand_at(request, trace, OL_ON_ATTACH, ol_moments[OL_MOMENT_ATTACH].symbols);
    setup->initialize_breakpoint =
        stand_at(request, trace, OL_ON_INITIALIZE, ol_moments[OL_MOMENT_INITIALIZE].symbols);
    stand_at(request, trace, OL_ON_DLOPEN, (const char *const[]){"dlopen", NULL});
    ol_watch_exit(request, &trace->standing, &setup->hooks[OL_ON_EXIT]);
    for (unsigned i = 0; i < OL_SWIZZLE_FUNCTION_COUNT; i++)
        stand_at(request, trace, OL_ON_SWIZZLE + i,
                 (const char *const[]){ol_swizzle_functions[i], NULL});
}

static void bring_up_to_date(ol_request *request, tracer *trace)
{
    if (!trace->is_on)
        return;
    follow_process(request, trace);
    ol_update_recorder(request, &trace->recorder);
}

static void release(void *trace)
{
    ol_arena_destroy(((tracer *)trace)->recorder.journal.arena);
    ol_arena_destroy(((tracer *)trace)->standing.arena);
}

static void switch_off(ol_request *request, tracer *trace)
{
    ol_delete_breakpoints(request, &trace->standing);
    ol_delete_breakpoints(request, &trace->recorder.calls.breakpoints);
    trace->is_on = false;
}

static void switch_on(void *context)
{
    const job *work = context;
    set_standing_breakpoints(work->request, work->tracer);
    ol_restart_recorder(work->request, &work->tracer->recorder, &work->tracer->setup);
    work->tracer->is_on = true;
    bring_up_to_date(work->request, work->tracer);
}

bool ol_start_trace(ol_request *request)
{
    ol_driver *driver = ol_driver_of(request);
    if (!driver->tracer)
        driver->tracer = ol_lasting_alloc(request, driver->arena, sizeof(tracer), release);
    tracer *trace = driver->tracer;
    uint64_t address;
    if (trace->is_on && trace->recorder.process == driver->process &&
        request->host->state == OL_HOST_STOPPED &&
        OL_DEBUGGER(request, find_breakpoint, trace->setup.initialize_breakpoint, &address))
        return false;
    switch_off(request, trace);
    ol_arena *arena = ol_lasting_arena(request);
    release(trace);
    *trace = (tracer){.standing = {.arena = arena, .name = OL_TRACE_BREAKPOINTS}};
    const char *error = ol_try_guarded(request, arena, switch_on, &(job){request, trace});
    if (error) {
        switch_off(request, trace);
        trace->recorder.process = 0;
        ol_fail(request->arena, "%s", error);
    }
    return true;
}

static void take_last_look(void *context)
{
    const job *work = context;
    bring_up_to_date(work->request, work->tracer);
}

bool ol_stop_trace(ol_request *request)
{
    tracer *trace = ol_driver_of(request)->tracer;
    if (!trace || !trace->is_on)
        return false;
    const char *error = ol_try(request->arena, take_last_look, &(job){request, trace});
    switch_off(request, trace);
    if (error)
        ol_fail(request->arena, "the trace has stopped, but its end is missing: %s", error);
    return true;
}

const ol_scope *ol_trace_scope(ol_request *request)
{
    return &ol_driver_of(request)->tracer->setup.scope;
}

const ol_recording *ol_recording_of(ol_request *request)
{
    const ol_host *host = request->host;
    tracer *trace =
        host->debugger && !ol_given(request, "file") ? ol_driver_of(request)->tracer : NULL;
    if (!trace)
        return NULL;
    bring_up_to_date(request, trace);
    ol_journal *journal = &trace->recorder.journal;
    if (!journal->arena || trace->recorder.process != host->debugger->process)
        return NULL;
    journal->recording.is_active =
        trace->is_on && (host->state != OL_HOST_NOT_LAUNCHED || !trace->recorder.has_begun);
    ol_journal_time(journal, request->arena);
    return &journal->recording;
}
