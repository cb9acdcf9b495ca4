#include "drive/journal.h"

bool ol_journal_covers(const ol_journal *journal, ol_model *model, const ol_image *image)
{
    return !image || !image->is_system || ol_scope_has_image(&journal->scope, model->arena, image);
}

void ol_journal_note(ol_journal *journal, const char *note)
{
    OL_EACH (earlier, journal->recording.notes)
        if (earlier == note)
            return;
    if (note)
        OL_PUSH(journal->arena, journal->recording.notes, note);
}

static ol_image *origin_of(ol_journal *journal, const ol_image *image)
{
    ol_image *origin = image ? ol_map_get_named(&journal->origins, image->path) : NULL;
    if (origin || !image)
        return origin;
    const char *path = ol_keep_text(journal->arena, image->path);
    origin = OL_NEW(journal->arena, ol_image);
    *origin = (ol_image){.path = path, .name = ol_base_name(path), .is_system = image->is_system};
    return *ol_map_slot_named(journal->arena, &journal->origins, path) = origin;
}

ol_event ol_journal_draft(ol_journal *journal, ol_event_kind kind, const char *name,
                          const char *class_name, const ol_image *image, ol_addr address)
{
    const ol_image *origin = origin_of(journal, image);
    const char *kept_name = ol_keep_text(journal->arena, name);
    return (ol_event){.kind = kind,
                      .name = kept_name,
                      .class_name =
                          class_name == name ? kept_name : ol_keep_text(journal->arena, class_name),
                      .image = origin ? origin->name : NULL,
                      .origin = origin,
                      .address = address};
}

const ol_open_call *ol_journal_running_load(const ol_journal *journal)
{
    for (size_t i = 0; i < journal->open.count; i++) {
        const ol_open_call *call = &journal->open.items[i];
        if (call->event->kind == OL_EVENT_LOAD && !call->event->is_repeated)
            return call;
    }
    return NULL;
}

const ol_open_call *ol_journal_innermost(const ol_journal *journal, unsigned thread)
{
    for (size_t i = journal->open.count; i--;)
        if (journal->open.items[i].event->thread == thread)
            return &journal->open.items[i];
    return journal->open.count ? &journal->open.items[journal->open.count - 1] : NULL;
}

ol_event *ol_journal_add(ol_journal *journal, ol_event draft, unsigned thread)
{
    const ol_open_call *running = ol_journal_running_load(journal),
                       *innermost = ol_journal_innermost(journal, thread);
    ol_event *event = OL_NEW(journal->arena, ol_event);
    *event = draft;
    event->during = running ? running->event : NULL;
    event->parent = innermost ? innermost->event : NULL;
    event->thread = thread;
    event->first_lap = event->end_lap = thread ? journal->laps.count : journal->settled_laps;
    OL_PUSH(journal->arena, journal->recording.events, event);
    journal->counts[event->kind]++;
    return event;
}

static ol_event *add_for_class(ol_journal *journal, ol_model *model, ol_event_kind kind,
                               const ol_class *cls, unsigned thread)
{
    const char *name = ol_class_label(model->arena, cls);
    return ol_journal_add(
        journal, ol_journal_draft(journal, kind, name, name, cls->image, cls->address), thread);
}

void ol_journal_add_initialize(ol_journal *journal, ol_model *model, const ol_class *cls,
                               unsigned thread)
{
    if (!ol_map_add(journal->arena, &journal->initialized, cls->address))
        return;
    const ol_entry_point *load = ol_map_get(&journal->own_loads, cls->address);
    add_for_class(journal, model, OL_EVENT_INITIALIZE, cls, thread)->is_before_load =
        load && !load->has_begun;
}

static ol_class_list newly_realized(ol_journal *journal, ol_model *model)
{
    ol_image_list covered = {0};
    OL_EACH (image, ol_images_of(model)->all)
        if (ol_journal_covers(journal, model, image))
            OL_PUSH(model->arena, covered, image);
    ol_class_list classes = ol_newly_realized(model, journal->arena, &journal->realized, covered);
    if (journal->realized.lacks_links)
        ol_journal_note(journal, "this libobjc's links between classes are not where they are "
                                 "expected, so only the realizations in traced images are counted");
    return classes;
}

// Moves the events from `first` on to `place`.
static void move_back(ol_arena *scratch, ol_event_list events, size_t first, size_t place)
{
    size_t size = sizeof *events.items, moved = events.count - first;
    if (!moved)
        return;
    void *copy = memcpy(ol_alloc(scratch, moved, size), events.items + first, moved * size);
    memmove(events.items + place + moved, events.items + place, (first - place) * size);
    memcpy(events.items + place, copy, moved * size);
}

void ol_journal_settle(ol_journal *journal, ol_model *model)
{
    ol_event_list *events = &journal->recording.events;
    size_t first = events->count;
    ol_class_list classes = newly_realized(journal, model);
    // A class that was made at run time has never been unrealized.
    OL_EACH (cls, classes)
        if (!(cls->rw_flags & (OL_RW_CONSTRUCTING | OL_RW_CONSTRUCTED)))
            add_for_class(journal, model, OL_EVENT_REALIZE, cls, 0);
    move_back(model->arena, *events, first, journal->settled_events);
    journal->settled_laps = journal->laps.count;

    if (journal->polls_initialize) {
        ol_addresses initialized = ol_newly_initialized(model, &journal->realized), unseen = {0};
        OL_EACH (address, initialized)
            if (!ol_map_get(&journal->initialized, address))
                OL_PUSH(model->arena, unseen, address);
        ol_read_classes(model, unseen);
        OL_EACH (address, unseen)
            ol_journal_add_initialize(journal, model, ol_class_at(model, address), 0);
    }
    journal->settled_events = events->count;
}

void ol_journal_take_stock(ol_journal *journal, ol_model *model)
{
    newly_realized(journal, model);
    ol_newly_initialized(model, &journal->realized);
}

void ol_journal_time(ol_journal *journal, ol_arena *scratch)
{
    ol_calibration clock = ol_calibrate(scratch, journal->laps);
    journal->recording.breakpoint_cost = clock.cost;
    OL_EACH (event, journal->recording.events) {
        size_t first = event->first_lap,
               end = event->is_open ? journal->laps.count : event->end_lap;
        event->start = clock.elapsed[first];
        event->duration = clock.elapsed[end] - event->start;
        event->noise = ol_noise(&clock, end - first);
        event->is_partly_timed =
            event->is_open || clock.disturbances[end] > clock.disturbances[first];
    }
}
