#include "analysis/locks.h"

static bool is_in_libsystem(const ol_frame *frame)
{
    const char *name = frame->image ? frame->image->macho.install_name : NULL;
    return name && (ol_starts_with(name, "/usr/lib/system/") ||
                    ol_starts_with(name, "/usr/lib/libSystem.") || frame->image->is_loader);
}

const ol_frame *ol_working_frame(ol_model *model, const ol_thread *thread, bool *waiting)
{
    static const char *const waits[] = {"ulock_wait", "lock_lock_slow", "sched_yield", "psynch_"};
    *waiting = false;
    for (size_t depth = 0; depth < thread->frames.count; depth++) {
        const ol_frame *frame = &thread->frames.items[depth];
        if (!is_in_libsystem(frame))
            return frame;
        for (size_t i = 0; i < OL_COUNT(waits); i++)
            *waiting |= ol_frame_name_has(model, frame, waits[i]);
    }
    return NULL;
}

// The runtime calls out of itself with runtimeLock held only to libSystem and dyld.
static bool may_hold_runtime_lock(ol_model *model, const ol_thread *thread)
{
    bool waiting;
    const ol_frame *frame = ol_working_frame(model, thread, &waiting);
    return frame && frame->image == model->runtime->image && !waiting &&
           !ol_frame_name_has(model, frame, "objc_msgSend");
}

static bool may_hold_load_method_lock(ol_model *model, const ol_thread *thread)
{
    bool waiting;
    const ol_frame *working = ol_working_frame(model, thread, &waiting);
    for (size_t depth = 0; depth < thread->frames.count; depth++) {
        const ol_frame *frame = &thread->frames.items[depth];
        if (frame->image == model->runtime->image && !(frame == working && waiting) &&
            (ol_frame_is(model, frame, "load_images") || ol_frame_is(model, frame, "unmap_image")))
            return true;
    }
    return false;
}

static ol_lock read_lock(ol_model *model, const char *name,
                         bool (*may_hold)(ol_model *, const ol_thread *))
{
    uint64_t owner;
    ol_lock lock = {.name = name, .known = ol_runtime_variable(model, name, 4, &owner)};
    lock.held = owner;
    lock.owner_port = owner ? (uint32_t)owner | 1 : 0; // the low bit is clear while others wait
    const ol_stacks *stacks = ol_stacks_of(model);
    size_t fitting = 0;
    for (size_t i = 0; lock.held && i < stacks->threads.count; i++)
        if (stacks->threads.count == 1 || may_hold(model, &stacks->threads.items[i]))
            lock.holder = fitting++ ? NULL : &stacks->threads.items[i];
    return lock;
}

ol_lock ol_runtime_lock(ol_model *model)
{
    return read_lock(model, "runtimeLock", may_hold_runtime_lock);
}

ol_lock ol_load_method_lock(ol_model *model)
{
    return read_lock(model, "loadMethodLock", may_hold_load_method_lock);
}
