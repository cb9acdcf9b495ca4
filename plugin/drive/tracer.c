#include "drive/tracer.h"

#include "drive/arrivals.h"
#include "drive/calls.h"
#include "drive/moments.h"
#include "drive/swizzles.h"

#define BREAKPOINT_NAME "objcload_trace"
#define PROGRESS_INTERVAL 2000000000U

enum {
    ALL_IMAGE_INFOS_NOTIFIER = 16,
    STOPS_PER_LAP = 2, // the step over one breakpoint, and the next
    // Past this many, looking at the classes costs less than a stop for each +initialize, unless
    // there are this many times more classes.
    INITIALIZE_STOPS = 256,
    CLASSES_PER_STOP = 64,
};

typedef enum {
    ON_ARRIVAL,
    ON_ANNOUNCEMENT,
    ON_ENTRY,
    ON_RETURN,
    ON_ATTACH,
    ON_INITIALIZE,
    ON_DLOPEN,
    ON_EXIT,
    ON_SWIZZLE, // one for each function
    TRIGGER_COUNT = ON_SWIZZLE + OL_SWIZZLE_FUNCTION_COUNT
} trigger_kind;

typedef struct {
    ol_hook hook;
    struct ol_tracer *tracer;
    trigger_kind kind;
} trigger;

// The trace of one process.
typedef struct {
    ol_journal journal; // its arena holds all of this
    ol_call_watch calls;
    ol_swizzle_history swizzles;
    ol_map attached;
    unsigned process;
    bool has_begun;      // libobjc has been seen
    uint64_t stamp;      // of the images whose loads are watched
    bool may_lack_loads; // one of those was not bound yet
    bool saw_exit;
    // As the last hook left things.
    uint64_t resumed_at, reported_at;
    unsigned stop;
    bool was_shared, ended_load;
} take;

typedef struct ol_tracer {
    ol_breakpoints standing; // on functions, for every launch; its arena holds the scope too
    ol_scope scope;
    trigger triggers[TRIGGER_COUNT];
    int initialize_breakpoint;
    bool is_on;
    take take;
} tracer;

typedef struct {
    ol_request *request;
    tracer *tracer;
    const ol_hit *hit;
    trigger_kind kind;
} job;

static void watch_code(const job *work, ol_model *model)
{
    take *now = &work->tracer->take;
    size_t problems = model->problems.count;
    ol_watch_constructors(work->request, &now->calls, model);
    ol_watch_loads(work->request, &now->calls, model, ol_find_loads(model)->all);
    now->may_lack_loads = model->problems.count > problems;
    now->stamp = ol_driver_of(work->request)->catalog.stamp;
}

// An image with constructors but no Objective-C comes with no other warning.
static void watch_announcements(const job *work, ol_model *model)
{
    OL_EACH (image, ol_images_of(model)->all) {
        ol_range infos = ol_image_section(image, "__all_image_info");
        uint64_t notifier;
        if (infos.size &&
            ol_read_u64(model->reader, infos.start + ALL_IMAGE_INFOS_NOTIFIER, &notifier))
            ol_break_at(work->request, &work->tracer->take.calls.breakpoints, model,
                        ol_strip(model->runtime, notifier),
                        &work->tracer->triggers[ON_ANNOUNCEMENT].hook);
    }
}

static void begin(const job *work, ol_model *model)
{
    take *now = &work->tracer->take;
    ol_journal *journal = &now->journal;
    ol_runtime_of(model);
    watch_announcements(work, model);
    watch_code(work, model);
    journal->polls_initialize = !ol_moment_is_visible(model, OL_MOMENT_INITIALIZE);
    if (!ol_moment_is_visible(model, OL_MOMENT_ATTACH))
        ol_journal_note(journal,
                        "libobjc has no symbol for attachCategories, so attachments are not "
                        "recorded");
    if (ol_runtime_started(model)) {
        ol_journal_take_stock(journal, model);
        ol_catch_up(work->request, &now->calls, model);
        ol_journal_note(journal,
                        ol_watch_unnamed_arrivals(work->request, &now->calls.breakpoints,
                                                  &work->tracer->triggers[ON_ARRIVAL].hook, model));
    }
    now->has_begun = true;
}

static void start_afresh(ol_request *request, tracer *trace)
{
    take *now = &trace->take;
    ol_arena *arena = ol_lasting_arena(request);
    ol_delete_breakpoints(request, &now->calls.breakpoints);
    ol_arena_destroy(now->journal.arena);
    *now =
        (take){.journal = {.arena = arena, .scope = trace->scope, .recording.is_from_start = true},
               .calls = {&now->journal,
                         {.arena = arena, .name = BREAKPOINT_NAME},
                         &trace->triggers[ON_ENTRY].hook,
                         &trace->triggers[ON_RETURN].hook},
               .swizzles.arena = arena,
               .process = request->host->debugger->process};
    OL_DEBUGGER(request, enable_breakpoint, trace->initialize_breakpoint, true);
}

static void record_arrival(const job *work)
{
    const ol_hit *hit = work->hit;
    take *now = &work->tracer->take;
    ol_journal *journal = &now->journal;
    if (ol_note_arrival(hit, &now->calls.breakpoints, &work->tracer->triggers[ON_ARRIVAL].hook,
                        &now->stamp) ||
        now->may_lack_loads)
        watch_code(work, hit->model);
    now->may_lack_loads = false;
    const ol_open_call *running = ol_journal_running_load(journal);
    const ol_image *image = running ? ol_arriving_image(hit) : NULL;
    if (image && running->event->thread == hit->thread_number)
        *ol_map_slot_named(journal->arena, &journal->opened_in,
                           ol_keep_text(journal->arena, image->path)) = running->event;
}

// A category comes twice if it has members for the metaclass too.
static void record_attachments(const ol_hit *hit, take *now)
{
    const ol_class *cls = ol_class_argument(hit);
    ol_category_list categories = cls ? ol_attached_categories(hit, cls) : (ol_category_list){0};
    OL_EACH (category, categories)
        if (ol_map_add(now->journal.arena, &now->attached, category->address))
            ol_journal_add(&now->journal,
                           ol_journal_draft(&now->journal, OL_EVENT_ATTACH,
                                            ol_category_label(hit->model->arena, category),
                                            cls->name, category->image, category->address),
                           hit->thread_number);
}

static void record_initialize(const ol_hit *hit, tracer *trace)
{
    ol_journal *journal = &trace->take.journal;
    const ol_class *cls = ol_class_argument(hit);
    if (cls)
        ol_journal_add_initialize(journal, hit->model, cls, hit->thread_number);
    size_t stops = journal->counts[OL_EVENT_INITIALIZE];
    if (stops >= INITIALIZE_STOPS && journal->realized.all.count <= stops * CLASSES_PER_STOP) {
        journal->polls_initialize = true;
        OL_DEBUGGER(hit->request, enable_breakpoint, trace->initialize_breakpoint, false);
    }
}

static void record_dlopen(const ol_hit *hit, ol_journal *journal)
{
    const char *path = ol_read_string(hit->model->reader, ol_argument(hit, 0));
    if (!path)
        return;
    ol_journal_settle(journal, hit->model);
    ol_journal_add(
        journal,
        ol_journal_draft(journal, OL_EVENT_DLOPEN, path, NULL, ol_calling_image(hit, journal), 0),
        hit->thread_number);
    journal->settled_events = journal->recording.events.count;
}

static void record_swizzle(const ol_hit *hit, take *now, ol_swizzle_function function)
{
    ol_journal *journal = &now->journal;
    const ol_image *caller = ol_calling_image(hit, journal);
    if (!ol_journal_covers(journal, hit->model, caller))
        return;
    ol_journal_settle(journal, hit->model);
    const ol_open_call *inside = ol_journal_innermost(journal, hit->thread_number);
    const char *class_name;
    const ol_swizzle_call *call =
        ol_read_swizzle(hit, function, &now->swizzles, inside ? inside->receiver : 0,
                        &journal->realized, &class_name);
    if (!call)
        return;
    ol_event draft = ol_journal_draft(journal, OL_EVENT_SWIZZLE, call->methods[0].name, class_name,
                                      caller, call->methods[0].entry);
    ol_journal_add(journal, draft, hit->thread_number)->swizzle = call;
    journal->settled_events = journal->recording.events.count;
}

static bool is_between_loads(const job *work)
{
    ol_model *model = work->hit->model;
    return work->tracer->take.ended_load && work->kind == ON_ENTRY &&
           ol_image_at(model, ol_return_of(work->hit).pc) == model->runtime->image;
}

static void end_lap(const job *work)
{
    take *now = &work->tracer->take;
    unsigned stop = work->request->host->debugger->stop;
    bool may_have_waited = !now->resumed_at || now->was_shared || stop == now->stop ||
                           stop - now->stop > STOPS_PER_LAP;
    // At dyld's notifier, LLDB's own breakpoint has been reading symbols, but will not wait.
    bool is_announcement = work->kind == ON_ANNOUNCEMENT;
    ol_lap_kind kind = may_have_waited || is_announcement ? OL_LAP_DISTURBED
                       : is_between_loads(work)           ? OL_LAP_EMPTY
                                                          : OL_LAP_ORDINARY;
    OL_PUSH(now->journal.arena, now->journal.laps, {work->hit->time - now->resumed_at, kind});
    if (may_have_waited)
        now->reported_at = work->hit->time;
    now->stop = stop;
    now->was_shared =
        !is_announcement && OL_DEBUGGER(work->request, is_stop_shared, work->hit->thread);
    now->ended_load = false;
}

static void show_progress(ol_request *request, take *now)
{
    const size_t *counts = now->journal.counts;
    if (ol_now() - now->reported_at < PROGRESS_INTERVAL || !now->journal.open.count)
        return;
    now->reported_at = ol_now();
    ol_say(request, OL_SAY_NOTICE, "tracing %s; so far %s and %s realized",
           now->journal.open.items->event->name,
           ol_counted(request->arena, counts[OL_EVENT_LOAD], "+load", "+loads"),
           ol_counted(request->arena, counts[OL_EVENT_REALIZE], "class", "classes"));
}

static void record(void *context)
{
    const job *work = context;
    const ol_hit *hit = work->hit;
    take *now = &work->tracer->take;
    bool was_under_way = now->has_begun;
    if (!was_under_way)
        begin(work, hit->model);
    ol_runtime_of(hit->model);
    end_lap(work);
    if (work->kind > ON_ANNOUNCEMENT && now->stamp != hit->driver->catalog.stamp)
        watch_code(work, hit->model);

    const ol_event *ended;
    switch (work->kind) {
    case ON_ARRIVAL:
        record_arrival(work);
        break;
    case ON_ANNOUNCEMENT:
        ol_watch_constructors(work->request, &now->calls, hit->model);
        break;
    case ON_ENTRY:
        if (was_under_way) // or else it has just been caught up with
            ol_enter_call(hit, &now->calls);
        break;
    case ON_RETURN:
        ended = ol_leave_call(hit, &now->calls);
        now->ended_load = ended && ended->kind == OL_EVENT_LOAD && !ended->is_repeated;
        break;
    case ON_ATTACH:
        record_attachments(hit, now);
        break;
    case ON_INITIALIZE:
        record_initialize(hit, work->tracer);
        break;
    case ON_DLOPEN:
        record_dlopen(hit, &now->journal);
        break;
    case ON_EXIT:
        ol_journal_settle(&now->journal, hit->model);
        now->saw_exit = true;
        break;
    default:
        record_swizzle(hit, now, (ol_swizzle_function)(work->kind - ON_SWIZZLE));
    }
    show_progress(work->request, now);
    now->resumed_at = ol_now();
}

static bool on_trigger(const ol_hit *hit, void *owner)
{
    const trigger *fired = owner;
    tracer *trace = fired->tracer;
    // An earlier launch's breakpoint on dyld's notifier comes before libobjc can be read.
    bool is_early = fired->kind == ON_ANNOUNCEMENT &&
                    (trace->take.process != hit->driver->process || !trace->take.has_begun);
    if (!trace->is_on || is_early || !ol_images_of(hit->model)->libobjc)
        return false;
    if (trace->take.process != hit->driver->process)
        start_afresh(hit->request, trace);
    ol_guard(hit->request, trace->take.journal.arena, record,
             &(job){hit->request, trace, hit, fired->kind});
    return false;
}

static int stand_at(const job *work, trigger_kind kind, const char *const *symbols)
{
    return ol_break_on_functions(work->request, &work->tracer->standing,
                                 (ol_functions){symbols, ol_runtime_images},
                                 &work->tracer->triggers[kind].hook);
}

static void set_standing_breakpoints(void *context)
{
    const job *work = context;
    tracer *trace = work->tracer;
    trace->scope = ol_scope_of(work->request, trace->standing.arena, NULL);
    for (trigger_kind kind = 0; kind < TRIGGER_COUNT; kind++)
        trace->triggers[kind] = (trigger){{on_trigger, &trace->triggers[kind]}, trace, kind};
    ol_watch_arrivals(work->request, &trace->standing, &trace->triggers[ON_ARRIVAL].hook);
    stand_at(work, ON_ATTACH, ol_moments[OL_MOMENT_ATTACH].symbols);
    trace->initialize_breakpoint =
        stand_at(work, ON_INITIALIZE, ol_moments[OL_MOMENT_INITIALIZE].symbols);
    stand_at(work, ON_DLOPEN, (const char *const[]){"dlopen", NULL});
    ol_watch_exit(work->request, &trace->standing, &trace->triggers[ON_EXIT].hook);
    for (unsigned i = 0; i < OL_SWIZZLE_FUNCTION_COUNT; i++)
        stand_at(work, ON_SWIZZLE + i, (const char *const[]){ol_swizzle_functions[i], NULL});
}

static void look(void *context)
{
    const job *work = context;
    take *now = &work->tracer->take;
    ol_model *model = ol_catalog_model(work->request, &ol_driver_of(work->request)->catalog);
    if (now->has_begun)
        ol_journal_settle(&now->journal, model);
    else if (ol_images_of(model)->libobjc && ol_runtime_started(model))
        begin(work, model);
}

static void note_abrupt_end(void *journal)
{
    ol_journal_note(journal, "the process went without calling exit, so the classes realized "
                             "after the last event may be missing");
}

static void bring_up_to_date(ol_request *request, tracer *trace)
{
    take *now = &trace->take;
    ol_host_state state = request->host->state;
    if (!trace->is_on)
        return;
    if (now->process != request->host->debugger->process)
        start_afresh(request, trace);
    if (state == OL_HOST_STOPPED)
        ol_guard(request, now->journal.arena, look, &(job){.request = request, .tracer = trace});
    else if (state != OL_HOST_RUNNING && now->has_begun && !now->saw_exit)
        ol_guard(request, now->journal.arena, note_abrupt_end, &now->journal);
}

static void release(void *trace)
{
    ol_arena_destroy(((tracer *)trace)->take.journal.arena);
    ol_arena_destroy(((tracer *)trace)->standing.arena);
}

static void switch_off(ol_request *request, tracer *trace)
{
    ol_delete_breakpoints(request, &trace->standing);
    ol_delete_breakpoints(request, &trace->take.calls.breakpoints);
    trace->is_on = false;
}

static void switch_on(void *context)
{
    const job *work = context;
    set_standing_breakpoints(context);
    start_afresh(work->request, work->tracer);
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
    if (trace->is_on && trace->take.process == driver->process &&
        request->host->state == OL_HOST_STOPPED &&
        OL_DEBUGGER(request, find_breakpoint, trace->initialize_breakpoint, &address))
        return false;
    switch_off(request, trace);
    ol_arena *arena = ol_lasting_arena(request);
    release(trace);
    *trace = (tracer){.standing = {.arena = arena, .name = BREAKPOINT_NAME}};
    const char *error =
        ol_try_guarded(request, arena, switch_on, &(job){.request = request, .tracer = trace});
    if (error) {
        switch_off(request, trace);
        trace->take.process = 0;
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
    const char *error =
        ol_try(request->arena, take_last_look, &(job){.request = request, .tracer = trace});
    switch_off(request, trace);
    if (error)
        ol_fail(request->arena, "the trace has stopped, but its end is missing: %s", error);
    return true;
}

const ol_scope *ol_trace_scope(ol_request *request)
{
    return &ol_driver_of(request)->tracer->scope;
}

const ol_recording *ol_recording_of(ol_request *request)
{
    const ol_host *host = request->host;
    tracer *trace =
        host->debugger && !ol_given(request, "file") ? ol_driver_of(request)->tracer : NULL;
    if (!trace)
        return NULL;
    bring_up_to_date(request, trace);
    ol_journal *journal = &trace->take.journal;
    if (!journal->arena || trace->take.process != host->debugger->process)
        return NULL;
    journal->recording.is_active =
        trace->is_on && (host->state != OL_HOST_NOT_LAUNCHED || !trace->take.has_begun);
    ol_journal_time(journal, request->arena);
    return &journal->recording;
}
