#include "drive/recorder.h"

#include "drive/arrivals.h"
#include "drive/moments.h"

#define PROGRESS_INTERVAL 2000000000U

enum {
    ALL_IMAGE_INFOS_NOTIFIER = 16,
    STOPS_PER_LAP = 2, // the step over one breakpoint, and the next
    // Past this many, looking at the classes costs less than a stop for each +initialize, unless
    // there are this many times more classes.
    INITIALIZE_STOPS = 256,
    CLASSES_PER_STOP = 64,
};

typedef struct {
    ol_request *request;
    ol_recorder *recorder;
    const ol_hit *hit;
    ol_trigger trigger;
} job;

static void watch_code(const job *work, ol_model *model)
{
    ol_recorder *recorder = work->recorder;
    size_t problems = model->problems.count;
    ol_watch_constructors(work->request, &recorder->calls, model);
    ol_watch_loads(work->request, &recorder->calls, model, ol_find_loads(model)->all);
    recorder->may_lack_loads = model->problems.count > problems;
    recorder->stamp = ol_driver_of(work->request)->catalog.stamp;
}

// An image with constructors but no Objective-C comes with no other warning. For a simulator,
// dyld's record names a decoy except during the call, so the notifier is also sought by its symbol.
static void watch_announcements(const job *work, ol_model *model)
{
    ol_recorder *recorder = work->recorder;
    OL_EACH (image, ol_images_of(model)->all) {
        ol_range infos = ol_image_section(image, "__all_image_info");
        if (!infos.size)
            continue;
        ol_addr notifiers[] = {ol_read_pointer(model, infos.start + ALL_IMAGE_INFOS_NOTIFIER),
                               ol_image_symbol(model, image, "lldb_image_notifier")};
        for (size_t i = 0; i < OL_COUNT(notifiers); i++)
            ol_break_at(work->request, &recorder->calls.breakpoints, model, notifiers[i],
                        &recorder->setup->hooks[OL_ON_ANNOUNCEMENT]);
    }
}

static void begin(const job *work, ol_model *model)
{
    ol_recorder *recorder = work->recorder;
    ol_journal *journal = &recorder->journal;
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
        ol_catch_up(work->request, &recorder->calls, model);
        ol_journal_note(journal,
                        ol_watch_unnamed_arrivals(work->request, &recorder->calls.breakpoints,
                                                  &recorder->setup->hooks[OL_ON_ARRIVAL], model));
    }
    recorder->has_begun = true;
}

void ol_restart_recorder(ol_request *request, ol_recorder *recorder, ol_trace_setup *setup)
{
    ol_arena *arena = ol_lasting_arena(request);
    ol_delete_breakpoints(request, &recorder->calls.breakpoints);
    ol_arena_destroy(recorder->journal.arena);
    *recorder = (ol_recorder){
        .setup = setup,
        .journal = {.arena = arena, .scope = setup->scope, .recording.is_from_start = true},
        .calls = {&recorder->journal,
                  {.arena = arena, .name = OL_TRACE_BREAKPOINTS},
                  &setup->hooks[OL_ON_ENTRY],
                  &setup->hooks[OL_ON_RETURN]},
        .swizzles.arena = arena,
        .process = request->host->debugger->process};
    OL_DEBUGGER(request, enable_breakpoint, setup->initialize_breakpoint, true);
}

static void record_arrival(const job *work)
{
    const ol_hit *hit = work->hit;
    ol_recorder *recorder = work->recorder;
    ol_journal *journal = &recorder->journal;
    if (ol_note_arrival(hit, &recorder->calls.breakpoints, &recorder->setup->hooks[OL_ON_ARRIVAL],
                        &recorder->stamp) ||
        recorder->may_lack_loads)
        watch_code(work, hit->model);
    recorder->may_lack_loads = false;
    const ol_open_call *running = ol_journal_running_load(journal);
    const ol_image *image = running ? ol_arriving_image(hit) : NULL;
    if (image && running->event->thread == hit->thread_number)
        *ol_map_slot_named(journal->arena, &journal->opened_in,
                           ol_keep_text(journal->arena, image->path)) = running->event;
}

// A category comes twice if it has members for the metaclass too.
static void record_attachments(const ol_hit *hit, ol_recorder *recorder)
{
    const ol_class *cls = ol_class_argument(hit);
    ol_category_list categories = cls ? ol_attached_categories(hit, cls) : (ol_category_list){0};
    OL_EACH (category, categories)
        if (ol_map_add(recorder->journal.arena, &recorder->attached, category->address))
            ol_journal_add(&recorder->journal,
                           ol_journal_draft(&recorder->journal, OL_EVENT_ATTACH,
                                            ol_category_label(hit->model->arena, category),
                                            cls->name, category->image, category->address),
                           hit->thread_number);
}

static void record_initialize(const ol_hit *hit, ol_recorder *recorder)
{
    ol_journal *journal = &recorder->journal;
    const ol_class *cls = ol_class_argument(hit);
    if (cls)
        ol_journal_add_initialize(journal, hit->model, cls, hit->thread_number);
    size_t stops = journal->counts[OL_EVENT_INITIALIZE];
    if (stops >= INITIALIZE_STOPS && journal->realized.all.count <= stops * CLASSES_PER_STOP) {
        journal->polls_initialize = true;
        OL_DEBUGGER(hit->request, enable_breakpoint, recorder->setup->initialize_breakpoint, false);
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

static void record_swizzle(const ol_hit *hit, ol_recorder *recorder, ol_swizzle_function function)
{
    ol_journal *journal = &recorder->journal;
    const ol_image *caller = ol_calling_image(hit, journal);
    if (!ol_journal_covers(journal, hit->model, caller))
        return;
    ol_journal_settle(journal, hit->model);
    const ol_open_call *inside = ol_journal_innermost(journal, hit->thread_number);
    const char *class_name;
    const ol_swizzle_call *call =
        ol_read_swizzle(hit, function, &recorder->swizzles, inside ? inside->receiver : 0,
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
    return work->recorder->ended_load && work->trigger == OL_ON_ENTRY &&
           ol_image_at(model, ol_return_of(work->hit).pc) == model->runtime->image;
}

static void end_lap(const job *work)
{
    ol_recorder *recorder = work->recorder;
    unsigned stop = work->request->host->debugger->stop;
    bool may_have_waited = !recorder->resumed_at || recorder->was_shared ||
                           stop == recorder->stop || stop - recorder->stop > STOPS_PER_LAP;
    // At dyld's notifier, LLDB's own breakpoint has been reading symbols, but will not wait.
    bool is_announcement = work->trigger == OL_ON_ANNOUNCEMENT;
    ol_lap_kind kind = may_have_waited || is_announcement ? OL_LAP_DISTURBED
                       : is_between_loads(work)           ? OL_LAP_EMPTY
                                                          : OL_LAP_ORDINARY;
    OL_PUSH(recorder->journal.arena, recorder->journal.laps,
            {work->hit->time - recorder->resumed_at, kind});
    if (may_have_waited)
        recorder->reported_at = work->hit->time;
    recorder->stop = stop;
    recorder->was_shared =
        !is_announcement && OL_DEBUGGER(work->request, is_stop_shared, work->hit->thread);
    recorder->ended_load = false;
}

static void show_progress(ol_request *request, ol_recorder *recorder)
{
    const size_t *counts = recorder->journal.counts;
    if (ol_now() - recorder->reported_at < PROGRESS_INTERVAL || !recorder->journal.open.count)
        return;
    recorder->reported_at = ol_now();
    ol_say(request, OL_SAY_NOTICE, "tracing %s; so far %s and %s realized",
           recorder->journal.open.items->event->name,
           ol_counted(request->arena, counts[OL_EVENT_LOAD], "+load", "+loads"),
           ol_counted(request->arena, counts[OL_EVENT_REALIZE], "class", "classes"));
}

static void record(void *context)
{
    const job *work = context;
    const ol_hit *hit = work->hit;
    ol_recorder *recorder = work->recorder;
    bool was_under_way = recorder->has_begun;
    if (!was_under_way)
        begin(work, hit->model);
    ol_runtime_of(hit->model);
    end_lap(work);
    if (work->trigger > OL_ON_ANNOUNCEMENT && recorder->stamp != hit->driver->catalog.stamp)
        watch_code(work, hit->model);

    const ol_event *ended;
    switch (work->trigger) {
    case OL_ON_ARRIVAL:
        record_arrival(work);
        break;
    case OL_ON_ANNOUNCEMENT:
        ol_watch_constructors(work->request, &recorder->calls, hit->model);
        break;
    case OL_ON_ENTRY:
        if (was_under_way) // or else it has just been caught up with
            ol_enter_call(hit, &recorder->calls);
        break;
    case OL_ON_RETURN:
        ended = ol_leave_call(hit, &recorder->calls);
        recorder->ended_load = ended && ended->kind == OL_EVENT_LOAD && !ended->is_repeated;
        break;
    case OL_ON_ATTACH:
        record_attachments(hit, recorder);
        break;
    case OL_ON_INITIALIZE:
        record_initialize(hit, recorder);
        break;
    case OL_ON_DLOPEN:
        record_dlopen(hit, &recorder->journal);
        break;
    case OL_ON_EXIT:
        ol_journal_settle(&recorder->journal, hit->model);
        recorder->saw_exit = true;
        break;
    default:
        record_swizzle(hit, recorder, (ol_swizzle_function)(work->trigger - OL_ON_SWIZZLE));
    }
    show_progress(work->request, recorder);
    recorder->resumed_at = ol_now();
}

void ol_record(const ol_hit *hit, ol_recorder *recorder, ol_trigger trigger)
{
    ol_guard(hit->request, recorder->journal.arena, record,
             &(job){hit->request, recorder, hit, trigger});
}

static void look(void *context)
{
    const job *work = context;
    ol_recorder *recorder = work->recorder;
    ol_model *model = ol_catalog_model(work->request, &ol_driver_of(work->request)->catalog);
    if (recorder->has_begun)
        ol_journal_settle(&recorder->journal, model);
    else if (ol_images_of(model)->libobjc && ol_runtime_started(model))
        begin(work, model);
}

static void note_abrupt_end(void *journal)
{
    ol_journal_note(journal, "the process went without calling exit, so the classes realized "
                             "after the last event may be missing");
}

void ol_update_recorder(ol_request *request, ol_recorder *recorder)
{
    ol_host_state state = request->host->state;
    ol_arena *arena = recorder->journal.arena;
    if (state == OL_HOST_STOPPED)
        ol_guard(request, arena, look, &(job){.request = request, .recorder = recorder});
    else if (state != OL_HOST_RUNNING && recorder->has_begun && !recorder->saw_exit)
        ol_guard(request, arena, note_abrupt_end, &recorder->journal);
}
