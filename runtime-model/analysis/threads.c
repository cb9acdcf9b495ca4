#include "analysis/threads.h"

#include "analysis/locks.h"
#include "analysis/schedule.h"

static bool is_initializing(uint32_t own, uint32_t meta)
{
    (void)own;
    return meta & OL_RW_INITIALIZING;
}

static void find_initializers(ol_model *model, bool is_waiting, const ol_frame *working,
                              ol_thread_work *work)
{
    const ol_image *libobjc = model->runtime->image;
    for (size_t depth = work->thread->frames.count; depth-- > 1;) {
        const ol_frame *frame = &work->thread->frames.items[depth], *callee = frame - 1;
        if (frame->image != libobjc || !ol_frame_is(model, frame, "initializeNonMetaClass"))
            continue;
        bool is_calling = ol_frame_name_has(model, callee, "CALLING_SOME_");
        bool is_blocked = is_waiting && working && working->image == libobjc;
        ol_class *cls = is_calling || is_blocked
                            ? ol_class_at(model, ol_frame_class(model, frame, is_initializing))
                            : NULL;
        if (cls && is_calling)
            OL_PUSH(model->arena, work->initializing, cls);
        else if (cls)
            work->awaited = cls;
    }
}

ol_thread_works ol_find_thread_works(ol_model *model)
{
    const ol_schedule *schedule = ol_schedule_of(model);
    const ol_stacks *stacks = ol_stacks_of(model);
    ol_thread_works works = {0};
    for (size_t i = 0; i < stacks->threads.count; i++) {
        ol_thread_work work = {.thread = &stacks->threads.items[i]};
        bool is_waiting;
        const ol_frame *working = ol_working_frame(model, work.thread, &is_waiting);
        find_initializers(model, is_waiting, working, &work);
        if (schedule->drain && schedule->drain->thread == work.thread)
            work.load = schedule->drain->batch.running;
        else if (schedule->drain && is_waiting)
            OL_EACH (activation, schedule->activations)
                work.awaits_loads |=
                    activation.thread == work.thread && !activation.is_launch &&
                    (activation.activity == OL_IN_LOAD_IMAGES || activation.activity == OL_IN_DYLD);
        if (work.load || work.initializing.count || work.awaited || work.awaits_loads)
            OL_PUSH(model->arena, works, work);
    }
    return works;
}
