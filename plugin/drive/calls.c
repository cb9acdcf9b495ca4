#include "drive/calls.h"

#include "drive/cause.h"
#include "dyld/constructors.h"

static ol_entry_point *find_entry_point(const ol_journal *journal, ol_addr code, ol_event_kind kind,
                                        const char *name)
{
    ol_entry_point *point = ol_map_get(&journal->entry_points, code);
    while (point && (point->model.kind != kind || strcmp(point->model.name, name) != 0))
        point = point->twin;
    return point;
}

static ol_entry_point *watch_entry(ol_request *request, ol_call_watch *watch, ol_model *model,
                                   ol_event_kind kind, const char *name, const char *class_name,
                                   const ol_image *image, ol_addr code)
{
    ol_journal *journal = watch->journal;
    ol_entry_point *point = find_entry_point(journal, code, kind, name);
    if (point)
        return point;
    point = OL_NEW(journal->arena, ol_entry_point);
    point->model = ol_journal_draft(journal, kind, name, class_name, image, code);
    void **last = ol_map_slot(journal->arena, &journal->entry_points, code);
    while (*last)
        last = (void **)&((ol_entry_point *)*last)->twin;
    *last = point;
    ol_break_at(request, &watch->breakpoints, model, code, watch->on_entry);
    return point;
}

// dyld announces an image before it binds it. In every form that a library's pointer to itself can
// have until then, the low half is an offset from the header.
static ol_addr constructor_code(ol_model *model, const ol_image *image, ol_addr pointer)
{
    if (ol_image_at(model, pointer) == image)
        return pointer;
    ol_addr code = image->header + (uint32_t)pointer;
    return ol_locate(model, code, false).start == code ? code : 0;
}

static ol_entry_point *watch_constructor(ol_request *request, ol_call_watch *watch, ol_model *model,
                                         const ol_image *image, ol_addr code)
{
    return watch_entry(request, watch, model, OL_EVENT_CONSTRUCTOR, ol_code_label(model, code),
                       NULL, image, code);
}

void ol_watch_constructors(ol_request *request, ol_call_watch *watch, ol_model *model)
{
    ol_image_list images = {0};
    OL_EACH (image, ol_images_of(model)->all)
        if (ol_journal_covers(watch->journal, model, image)) {
            OL_PUSH(model->arena, images, image);
            ol_want_constructors(model, image);
        }
    OL_EACH (image, images) {
        ol_addresses pointers = ol_constructors(model, image, ol_runtime_of(model)->address_mask);
        OL_EACH (pointer, pointers) {
            ol_addr code = constructor_code(model, image, pointer);
            if (code)
                watch_constructor(request, watch, model, image, code);
        }
    }
}

static ol_entry_point *watch_load(ol_request *request, ol_call_watch *watch, ol_model *model,
                                  const ol_load *load)
{
    ol_journal *journal = watch->journal;
    ol_entry_point *point = watch_entry(request, watch, model, OL_EVENT_LOAD, load->name,
                                        load->class_name, load->image, load->imp);
    point->receiver = load->cls ? load->cls->address : 0;
    if (!load->category && load->cls) {
        point->has_begun &= (load->cls->rw_flags & OL_RW_LOADED) != 0; // it may have been reopened
        *ol_map_slot(journal->arena, &journal->own_loads, point->receiver) = point;
    }
    return point;
}

void ol_watch_loads(ol_request *request, ol_call_watch *watch, ol_model *model, ol_load_list loads)
{
    OL_EACH (load, loads)
        if (ol_journal_covers(watch->journal, model, load->image))
            watch_load(request, watch, model, load);
}

static ol_event *open_call(ol_request *request, ol_call_watch *watch, ol_model *model,
                           ol_entry_point *point, unsigned thread, ol_return back, bool is_repeated)
{
    ol_journal *journal = watch->journal;
    ol_event *event = ol_journal_add(journal, point->model, thread);
    event->is_open = true;
    event->is_repeated = is_repeated;
    if (event->kind == OL_EVENT_LOAD && !is_repeated)
        event->deferred_by = ol_map_get_named(&journal->opened_in, event->origin->path);
    point->has_begun |= !is_repeated;
    OL_PUSH(journal->arena, journal->open, {event, point->receiver, back});
    journal->settled_events = journal->recording.events.count;
    ol_break_at(request, &watch->breakpoints, model, back.pc, watch->on_return);
    return event;
}

// The frame that a running +load or constructor will return to, or NULL.
static const ol_frame *calling_frame(ol_model *model, const ol_activation *activation)
{
    if (activation->activity == OL_IN_CONSTRUCTOR)
        return activation->callee + 1;
    for (const ol_frame *frame = activation->callee; activation->batch.running && frame->depth;
         frame--)
        if (ol_frame_in_indirect_call(model, frame))
            return frame;
    return NULL;
}

void ol_catch_up(ol_request *request, ol_call_watch *watch, ol_model *model)
{
    ol_journal *journal = watch->journal;
    const ol_schedule *schedule = ol_schedule_of(model);
    OL_EACH (load, schedule->order)
        if (ol_journal_covers(journal, model, load->image) && load->state != OL_LOAD_SKIPPED) {
            bool has_begun = !ol_load_is_to_come(load);
            bool is_at_entry = load->thread && load->thread->frames.items->extent.pc == load->imp;
            watch_load(request, watch, model, load)->has_begun = has_begun;
            journal->recording.is_from_start &= !has_begun || is_at_entry || load->image->is_system;
        }
    OL_EACH (activation, schedule->activations) {
        const ol_load *load = activation.batch.running;
        const ol_frame *caller = calling_frame(model, &activation);
        if (!caller || !ol_journal_covers(journal, model, load ? load->image : activation.image))
            continue;
        ol_entry_point *point = load ? watch_load(request, watch, model, load)
                                     : watch_constructor(request, watch, model, activation.image,
                                                         activation.constructor);
        open_call(request, watch, model, point, activation.thread->identity.number,
                  (ol_return){caller->extent.pc, caller->extent.sp}, false);
    }
}

// Of several with the same code, the first that fits best.
static ol_entry_point *choose_twin(const ol_hit *hit, ol_entry_point *first, bool from_dyld)
{
    ol_addr receiver = first && first->twin ? ol_argument(hit, 0) : 0;
    ol_entry_point *best = first;
    int best_fit = 0;
    for (ol_entry_point *point = first; point; point = point->twin) {
        bool fits = point->model.kind == OL_EVENT_LOAD ? point->receiver == receiver : from_dyld;
        int fit = 2 * fits + !point->has_begun;
        best = fit > best_fit ? point : best;
        best_fit = fit > best_fit ? fit : best_fit;
    }
    return best;
}

void ol_enter_call(const ol_hit *hit, ol_call_watch *watch)
{
    ol_journal *journal = watch->journal;
    ol_return back = ol_return_of(hit);
    const ol_image *caller = ol_image_at(hit->model, back.pc);
    bool from_dyld = caller && caller->is_loader;
    ol_entry_point *point =
        choose_twin(hit, ol_map_get(&journal->entry_points, hit->pc), from_dyld);
    // The linker may have folded some ordinary function into this one.
    if (!point || (point->model.kind == OL_EVENT_CONSTRUCTOR && !from_dyld))
        return;
    // The runtime never calls one +load inside another, but a tail call has its return address.
    bool is_repeated =
        point->model.kind == OL_EVENT_LOAD &&
        (caller != ol_images_of(hit->model)->libobjc || ol_journal_running_load(journal));
    const char *selector =
        is_repeated ? ol_read_string(hit->model->reader, ol_argument(hit, 1)) : NULL;
    if (is_repeated && (!selector || strcmp(selector, "load") != 0))
        return;
    ol_journal_settle(journal, hit->model);
    open_call(hit->request, watch, hit->model, point, hit->thread_number, back, is_repeated);
}

const ol_event *ol_leave_call(const ol_hit *hit, ol_call_watch *watch)
{
    ol_journal *journal = watch->journal;
    ol_addr sp = ol_stack_pointer(hit);
    const ol_event *ended = NULL;
    for (size_t i = journal->open.count; i--;) {
        ol_open_call *call = &journal->open.items[i];
        if (call->event->thread != hit->thread_number || call->back.sp > sp)
            continue;
        if (!ended)
            ol_journal_settle(journal, hit->model);
        ended = call->event;
        call->event->is_open = false;
        call->event->end_lap = journal->laps.count;
        memmove(call, call + 1, (--journal->open.count - i) * sizeof *call);
    }
    return ended;
}

const ol_image *ol_calling_image(const ol_hit *hit, const ol_journal *journal)
{
    ol_return back = ol_return_of(hit);
    const ol_open_call *call = ol_journal_innermost(journal, hit->thread_number);
    bool is_tail_call = call && call->back.pc == back.pc && call->back.sp == back.sp;
    const ol_image *image = ol_image_at(hit->model, is_tail_call ? call->event->address : back.pc);
    bool is_hidden =
        image && !is_tail_call && (image->is_loader || image == ol_images_of(hit->model)->libobjc);
    return is_hidden ? NULL : image;
}
