#include "analysis/activations.h"

#include "dyld/constructors.h"

typedef struct {
    ol_model *model;
    const ol_loads *loads;
    const ol_thread *thread;
    bool is_draining; // an outer load_images has a batch, so an inner one only queues
    bool in_objc_init;
} search;

static bool is_loader(const ol_frame *frame)
{
    return frame->image && frame->image->is_loader;
}

// libSystem's own frames count as dyld's where they lead straight into it.
static bool belongs_to_dyld(const ol_frame *frame)
{
    return is_loader(frame) || (frame->depth && frame->image && is_loader(frame - 1) &&
                                strcmp(frame->image->name, "libSystem.B.dylib") == 0);
}

// A constructor that ends in a call of dlopen() leaves no frame between two stretches of dyld's.
static bool begins_dlopen(ol_model *model, const ol_frame *frame)
{
    const char *name = ol_frame_function(model, frame).symbol;
    bool is_entry = name && (strcmp(name, "dlopen") == 0 ||
                             (ol_starts_with(name, "dyld4::APIs::dlopen") && !strstr(name, ")::")));
    return is_entry && !ol_frame_name_has(model, frame + 1, "dlopen");
}

static bool identify_function(ol_model *model, ol_addr function, ol_activation *activation)
{
    ol_image *image = ol_image_at(model, function);
    if (!image)
        return false;
    if (activation->is_launch && function == ol_main_function(model)) {
        activation->activity = OL_IN_MAIN;
        return true;
    }
    ol_addresses constructors = ol_constructors(model, image, model->runtime->address_mask);
    OL_EACH (constructor, constructors)
        if (constructor == function) {
            activation->activity = OL_IN_CONSTRUCTOR;
            activation->image = image;
            activation->constructor = function;
            return true;
        }
    return false;
}

// Those held more than once come first. dyld's frames begin with slots that only its logging
// writes, so a value that is there just once may be left over from an earlier image.
static ol_addresses values_in(ol_model *model, const ol_frame *frame)
{
    ol_addresses values = ol_frame_slots(model, frame), ordered = {0};
    OL_PUSH_ALL(model->arena, values, ol_frame_saved_registers(model, frame));
    ol_map seen = {0};
    OL_EACH (value, values)
        if (value && !ol_map_add(model->arena, &seen, value))
            OL_PUSH(model->arena, ordered, value);
    OL_PUSH_ALL(model->arena, ordered, values);
    return ordered;
}

// dyld also calls locks, malloc() and callbacks, from frames whose stale slots mean nothing. Each
// version's C++ function that calls constructors has "Init" in its name.
static bool may_call_constructors(ol_model *model, const ol_frame *frame)
{
    return !ol_frame_name_has(model, frame, "::") || ol_frame_name_has(model, frame, "Init");
}

// A constructor or main() that ends in a tail call leaves no frame, but dyld still has its address.
static void identify_call(ol_model *model, const ol_frame *caller, ol_activation *activation)
{
    if (identify_function(model, ol_frame_function(model, activation->callee).start, activation))
        return;
    if (activation->is_launch && ol_runtime_started(model) &&
        (ol_frame_is(model, caller, "start") || ol_frame_is(model, caller, "start_sim") ||
         ol_frame_is(model, activation->callee, "exit"))) {
        activation->activity = OL_IN_MAIN;
        return;
    }
    if (!may_call_constructors(model, caller))
        return;
    ol_addresses values = values_in(model, caller);
    OL_EACH (value, values)
        if (identify_function(model, value, activation))
            return;
}

static ol_image *image_with_loads_at(ol_model *model, ol_addr header)
{
    ol_image *image = ol_image_at(model, header);
    return image && image->header == header && ol_nonlazy_count(image) ? image : NULL;
}

// dyld passes load_images the header, or from objc4-906 a record that starts with it.
static ol_image *image_being_loaded(ol_model *model, const ol_frame *caller)
{
    ol_addresses values = values_in(model, caller);
    OL_EACH (value, values) {
        uint64_t first_word;
        ol_image *image = image_with_loads_at(model, value);
        if (!image && ol_may_point_at_pair(model, value) &&
            ol_read_u64(model->reader, value, &first_word))
            image = image_with_loads_at(model, first_word);
        if (image)
            return image;
    }
    return NULL;
}

static bool may_be_in_loop(const search *in)
{
    uint64_t loading;
    return !in->is_draining &&
           (!ol_runtime_variable(in->model, OL_LOADING_SYMBOL, 1, &loading) || loading);
}

static void identify_callback(search *in, const ol_frame *caller, ol_activation *activation)
{
    ol_model *model = in->model;
    const ol_frame *callee = activation->callee;
    bool is_named = ol_frame_is(model, callee, "load_images"),
         is_objc_init = ol_frame_is(model, callee, "_objc_init"),
         is_mapping = ol_frame_name_has(model, callee, "map_images");
    ol_batch batch = {0};
    if (!is_objc_init && !is_mapping && may_be_in_loop(in) &&
        (is_named || !ol_runtime_symbol(model, "load_images")))
        batch = ol_find_batch(model, in->loads, in->thread, callee);

    // This is tried first, since dyld2 has the +loads of libSystem's parts run inside _objc_init.
    if (is_named || ol_batch_found(&batch)) {
        activation->activity = OL_IN_LOAD_IMAGES;
        activation->batch = batch;
        activation->image = image_being_loaded(model, caller);
        in->is_draining |= ol_batch_found(&batch) || batch.in_call;
    } else if (is_objc_init) {
        activation->activity = OL_IN_OBJC_INIT;
    } else if (is_mapping || in->in_objc_init) {
        activation->activity = OL_IN_MAP_IMAGES;
    } else {
        identify_call(model, caller, activation);
    }
}

// Programs also enter dyld for dlsym(), lazy binding and the like, which initialize nothing.
static bool may_open_images(ol_model *model, const ol_frame *innermost, const ol_frame *outermost)
{
    bool has_names = false;
    for (const ol_frame *frame = innermost; frame <= outermost; frame++) {
        if (ol_frame_name_has(model, frame, "dlopen"))
            return true;
        has_names |= ol_frame_function(model, frame).symbol != NULL;
    }
    return !has_names;
}

// An unwinder may go on past the entry point, into frames that are in no image.
static bool is_launch(const search *in, const ol_frame *outermost)
{
    size_t count = in->thread->frames.count;
    for (size_t depth = outermost->depth + 1; depth < count; depth++)
        if (in->thread->frames.items[depth].image)
            return false;
    return ol_frame_name_has(in->model, outermost, "start") ||
           (outermost->thread == 0 && outermost->depth + 1 == count);
}

static void add_activation(search *in, const ol_frame *caller, const ol_frame *outermost,
                           ol_activations *found)
{
    ol_model *model = in->model;
    ol_activation activation = {.thread = in->thread,
                                .callee = caller->depth ? caller - 1 : NULL,
                                .is_launch = !found->count && is_launch(in, outermost)};
    if (!activation.callee && ol_frame_name_has(model, caller, "notifi"))
        activation.activity = OL_IN_ANNOUNCEMENT;
    else if (activation.callee && activation.callee->image == model->runtime->image)
        identify_callback(in, caller, &activation);
    else if (activation.callee)
        identify_call(model, caller, &activation);
    if (activation.is_launch || activation.activity != OL_IN_DYLD ||
        may_open_images(model, caller, outermost))
        OL_PUSH(model->arena, *found, activation);
}

ol_activations ol_find_activations(ol_model *model, const ol_loads *loads)
{
    const ol_stacks *stacks = ol_stacks_of(model);
    ol_activations found = {0};
    for (size_t i = 0; i < stacks->threads.count; i++) {
        search in = {model, loads, &stacks->threads.items[i], false, false};
        const ol_frame *outermost = NULL;
        for (size_t depth = in.thread->frames.count; depth--;) {
            const ol_frame *frame = &in.thread->frames.items[depth];
            in.in_objc_init |=
                frame->image == model->runtime->image && ol_frame_is(model, frame, "_objc_init");
            if (!belongs_to_dyld(frame))
                continue;
            outermost = outermost ? outermost : frame;
            if (depth == 0 || !belongs_to_dyld(frame - 1) || begins_dlopen(model, frame - 1)) {
                add_activation(&in, frame, outermost, &found);
                outermost = NULL;
            }
        }
    }
    return found;
}

bool ol_only_secondary_threads_remain(ol_model *model)
{
    const ol_stacks *stacks = ol_stacks_of(model);
    OL_EACH (thread, stacks->threads) {
        const ol_frame *outermost =
            thread.frames.count ? &thread.frames.items[thread.frames.count - 1] : NULL;
        if (!outermost || !(ol_frame_is(model, outermost, "thread_start") ||
                            ol_frame_is(model, outermost, "start_wqthread")))
            return false;
    }
    return stacks->threads.count;
}
