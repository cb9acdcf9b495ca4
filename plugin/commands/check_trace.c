#include "commands/check_trace.h"

typedef struct {
    ol_findings *findings;
    ol_map wanted_images; // by name
    ol_map by_method;     // a method's name -> the ol_event_list of the swizzles that changed it
} review;

static bool concerns(const review *state, const ol_event *event)
{
    return event && event->image && ol_map_get_named(&state->wanted_images, event->image);
}

static const char *image_of(const ol_event *event)
{
    return event ? event->image : NULL;
}

static const char *party(ol_arena *arena, const ol_event *event)
{
    return ol_format(arena, "%s (%s)", event->name, event->image ? event->image : "in no image");
}

// Who made a swizzle: the +load or constructor that was running, or else the calling image.
static const char *maker(ol_arena *arena, const ol_event *swizzle)
{
    const ol_event *parent = swizzle->parent;
    if (!parent)
        return ol_format(arena, "code in %s", swizzle->image ? swizzle->image : "no image");
    return parent->is_repeated && parent->parent
               ? ol_format(arena, "%s, run again by %s", party(arena, parent), parent->parent->name)
               : party(arena, parent);
}

static void check_load(review *state, const ol_event *load)
{
    ol_arena *arena = state->findings->model->arena;
    if (load->deferred_by && (concerns(state, load) || concerns(state, load->deferred_by)))
        ol_add_load_deferred(state->findings, load->name, load->image, load->deferred_by->name,
                             load->deferred_by->image);
    if (load->is_repeated && (concerns(state, load) || concerns(state, load->parent)))
        ol_add_finding(
            state->findings,
            (ol_finding){OL_LOAD_REPEATED, load->name,
                         ol_format(arena,
                                   "%s was run again by %s. The runtime calls every +load itself, "
                                   "once, so [super load] or [Class load] repeats it.",
                                   party(arena, load),
                                   load->parent ? party(arena, load->parent) : "other code"),
                         ol_format(arena,
                                   "Remove that call, and guard the body of %s with dispatch_once.",
                                   load->name),
                         OL_NAMES(load->image, image_of(load->parent))});
}

static const ol_changed_method *target_of(const review *state, const ol_swizzle_call *call)
{
    return &call->methods[call->method_count == 2 &&
                          ol_is_likelier_target(state->findings->model, call->methods[1].name,
                                                call->methods[0].name)];
}

static bool exchange_same_methods(const ol_swizzle_call *a, const ol_swizzle_call *b)
{
    if (a->method_count != 2 || b->method_count != 2)
        return false;
    size_t first = a->methods[0].entry != b->methods[0].entry;
    return a->methods[0].entry == b->methods[first].entry &&
           a->methods[1].entry == b->methods[!first].entry;
}

static void report_undone(review *state, const char *method, const ol_event *first,
                          const ol_event *second)
{
    ol_arena *arena = state->findings->model->arena;
    ol_add_finding(
        state->findings,
        (ol_finding){OL_SWIZZLE_UNDONE, method,
                     ol_format(arena,
                               "%s was exchanged with the same method twice, by %s and then by %s. "
                               "The second exchange puts both back, so the hook is off.",
                               method, maker(arena, first), maker(arena, second)),
                     "Make the exchange once: guard it with dispatch_once, remove any [super "
                     "load], and link its library into one image only.",
                     OL_NAMES(first->image, image_of(first->parent), second->image,
                              image_of(second->parent))});
}

static void check_swizzles(review *state, const char *method, ol_event_list swizzles)
{
    ol_arena *arena = state->findings->model->arena;
    ol_event_list standing = {0};
    bool is_wanted = false;
    OL_EACH (swizzle, swizzles)
        is_wanted |= concerns(state, swizzle) || concerns(state, swizzle->parent);
    if (!is_wanted)
        return;
    const ol_event *undone = NULL, *undoer = NULL;
    OL_EACH (swizzle, swizzles) {
        const ol_event *last = standing.count ? standing.items[standing.count - 1] : NULL;
        if (last && (exchange_same_methods(last->swizzle, swizzle->swizzle) ||
                     target_of(state, last->swizzle)->imp_before ==
                         target_of(state, swizzle->swizzle)->imp_after)) {
            standing.count--;
            // Outside launch code, that is how a test takes its own hook off again.
            undone = last->parent && swizzle->parent && swizzle->swizzle->method_count == 2 ? last
                                                                                            : NULL;
            undoer = swizzle;
        } else {
            undone =
                undone && exchange_same_methods(undone->swizzle, swizzle->swizzle) ? NULL : undone;
            OL_PUSH(arena, standing, swizzle);
        }
    }
    if (undone)
        report_undone(state, method, undone, undoer);

    ol_strings hooks = {0}, images = {0};
    for (size_t i = standing.count; i--;) {
        const ol_event *swizzle = standing.items[i];
        const char *by = maker(arena, swizzle);
        // Adding a method and then replacing it is one party's work.
        if (target_of(state, swizzle->swizzle)->imp_before &&
            (!hooks.count || strcmp(by, hooks.items[hooks.count - 1]) != 0))
            OL_PUSH(arena, hooks, by);
        OL_PUSH(arena, images, swizzle->parent ? swizzle->parent->image : swizzle->image);
    }
    if (hooks.count > 1)
        ol_add_swizzled_twice(state->findings, method, hooks, images);
}

void ol_check_recording(ol_findings *findings, const ol_recording *recording)
{
    ol_arena *arena = findings->model->arena;
    review state = {.findings = findings};
    ol_strings swizzled = {0};
    OL_EACH (image, findings->images)
        ol_map_add_named(arena, &state.wanted_images, image->name);
    OL_EACH (event, recording->events) {
        if (event->kind == OL_EVENT_LOAD)
            check_load(&state, event);
        if (event->kind == OL_EVENT_INITIALIZE && event->is_before_load && concerns(&state, event))
            ol_add_used_before_load(findings, event->name, event->image,
                                    event->parent ? event->parent->name : NULL,
                                    image_of(event->parent));
        if (event->kind == OL_EVENT_SWIZZLE && event->swizzle->method_count) {
            const char *name = target_of(&state, event->swizzle)->name;
            ol_event_list *swizzles =
                ol_map_record_named(arena, &state.by_method, name, sizeof *swizzles);
            if (!swizzles->count)
                OL_PUSH(arena, swizzled, name);
            OL_PUSH(arena, *swizzles, event);
        }
    }
    OL_EACH (name, swizzled)
        check_swizzles(&state, name, *(ol_event_list *)ol_map_get_named(&state.by_method, name));
}
