#include "analysis/class_state.h"

#include "analysis/stacks.h"

const char *const ol_class_state_names[] = {"unrealized",  "realizing", "realized", "initializing",
                                            "initialized", "disabled",  "unknown"};

// No flag says that a class is inside realization: RW_REALIZED is set at its start, and
// RW_REALIZING is never cleared. The frames of realizeClassWithoutSwift do.
typedef struct ol_realizing {
    ol_map classes;
} ol_realizing;

// The rw has the metaclass bit as well, so this needs no ro.
static bool is_realized_class(ol_model *model, ol_addr address)
{
    uint64_t bits;
    uint32_t flags;
    return address % 8 == 0 && ol_read_u64(model->reader, address + OL_CLASS_BITS, &bits) &&
           ol_read_u32(model->reader, ol_strip(model->runtime, bits) & ~7ULL, &flags) &&
           flags & OL_RW_REALIZED &&
           !(flags & (OL_RW_LOADED | OL_RW_INITIALIZED | OL_RW_INITIALIZING));
}

// Whether realizing `cls` realizes `other` on the way, as its superclass or its metaclass.
static bool leads_to(ol_model *model, ol_addr cls, ol_addr other)
{
    const uint8_t *bytes = ol_read(model->reader, cls, OL_CLASS_SIZE);
    return bytes && cls != other &&
           (ol_strip(model->runtime, ol_u64(bytes + OL_CLASS_SUPERCLASS)) == other ||
            ol_strip(model->runtime, ol_u64(bytes + OL_CLASS_ISA)) == other);
}

// The frame keeps its class, and later the superclass and metaclass, in callee-saved registers.
// One that still has its caller's value counts only if no other holds a class.
static ol_addr class_in_frame(ol_model *model, const ol_frame *frame, const ol_frame *caller)
{
    ol_addresses own = ol_frame_saved_registers(model, frame),
                 inherited = ol_frame_saved_registers(model, caller);
    ol_addr found = 0;
    for (int accept_inherited = 0; accept_inherited < 2; accept_inherited++)
        for (size_t i = 0; i < own.count; i++) {
            ol_addr value = own.items[i];
            bool is_candidate = accept_inherited ? !found || leads_to(model, value, found)
                                                 : value != inherited.items[i] &&
                                                       (!found || leads_to(model, value, found));
            if (is_candidate && is_realized_class(model, value))
                found = value;
        }
    return found;
}

static const ol_realizing *realizing_of(ol_model *model)
{
    if (model->realizing)
        return model->realizing;
    ol_realizing *realizing = OL_NEW(model->arena, ol_realizing);
    OL_EACH (thread, ol_stacks_of(model)->threads)
        for (size_t depth = 0; depth + 1 < thread.frames.count; depth++) {
            const ol_frame *frame = &thread.frames.items[depth];
            if (frame->image == model->runtime->image &&
                ol_frame_name_has(model, frame, "realizeClassWithoutSwift") &&
                frame->extent.pc != ol_frame_function(model, frame).start)
                ol_map_add(model->arena, &realizing->classes,
                           class_in_frame(model, frame, frame + 1));
        }
    return model->realizing = realizing;
}

ol_class_state ol_state_of_class(ol_model *model, const ol_class *cls)
{
    if (cls->fault)
        return OL_CLASS_UNKNOWN;
    if (cls->is_disabled)
        return OL_CLASS_DISABLED;
    if (!ol_class_is_realized(cls))
        return OL_CLASS_UNREALIZED;
    if (cls->metaclass->rw_flags & OL_RW_INITIALIZED)
        return OL_CLASS_INITIALIZED;
    if (cls->metaclass->rw_flags & OL_RW_INITIALIZING)
        return OL_CLASS_INITIALIZING;
    bool is_realizing = !ol_class_is_realized(cls->metaclass) ||
                        ol_map_get(&realizing_of(model)->classes, cls->address);
    return is_realizing ? OL_CLASS_REALIZING : OL_CLASS_REALIZED;
}
