#include "analysis/class_state.h"

#include "analysis/stacks.h"

const char *const ol_class_state_names[] = {"unrealized",  "realizing", "realized", "initializing",
                                            "initialized", "disabled",  "unknown"};

// No flag says that a class is inside realization: RW_REALIZED is set at its start, and
// RW_REALIZING is never cleared. The frames of realizeClassWithoutSwift do.
typedef struct ol_realizing {
    ol_map classes;
    ol_addr unsure; // a frame has it in hand, and may be about to find that it is realized already
} ol_realizing;

// The function returns at once for a class that is realized already.
static bool may_be_realizing(uint32_t own, uint32_t meta)
{
    return !(own & OL_RW_LOADED) && !((own | meta) & (OL_RW_INITIALIZED | OL_RW_INITIALIZING));
}

static bool is_realized_on_top_of(ol_model *model, ol_addr cls, ol_addr base)
{
    // A root class is its own metaclass's superclass, and still comes first.
    return cls >> 32 && cls % 8 == 0 && cls != base &&
           cls != ol_class_field(model, base, OL_CLASS_ISA) &&
           (ol_class_field(model, cls, OL_CLASS_ISA) == base ||
            ol_class_field(model, cls, OL_CLASS_SUPERCLASS) == base) &&
           ol_data_flags(model, cls) & OL_RW_REALIZED &&
           may_be_realizing(ol_data_flags(model, cls), 0);
}

// A frame also holds its class's superclass and metaclass. When the class is in a register that
// happens to have the caller's value, one of those is taken for it.
static ol_addr class_of_frame(ol_model *model, const ol_frame *frame, const ol_map *of_callers)
{
    ol_addr found = ol_frame_class(model, frame, may_be_realizing);
    ol_addresses registers = found ? ol_frame_saved_registers(model, frame) : (ol_addresses){0};
    OL_EACH (value, registers)
        if (!ol_map_get(of_callers, value) && is_realized_on_top_of(model, value, found))
            return value;
    return found;
}

static bool has_subclass(ol_model *model, const ol_class *cls)
{
    ol_addr first = ol_read_pointer(model, cls->rw + model->runtime->generation->rw.first_subclass);
    return first && first != cls->metaclass->address &&
           ol_class_field(model, first, OL_CLASS_SUPERCLASS) == cls->address;
}

static bool is_realization(ol_model *model, const ol_frame *frame)
{
    return frame->image == model->runtime->image &&
           ol_frame_name_has(model, frame, "realizeClassWithoutSwift");
}

// A recursive call keeps its class in the register where its caller has another. So a class that
// is only in registers with the caller's values is not the callee's.
static bool is_left_by_recursion(ol_model *model, const ol_frame *frame, ol_addr cls)
{
    if (!is_realization(model, frame + 1))
        return false;
    ol_addresses own = ol_frame_saved_registers(model, frame),
                 callers = ol_frame_saved_registers(model, frame + 1);
    for (size_t i = 0; i < own.count; i++)
        if (own.items[i] == cls && callers.items[i] != cls)
            return false;
    return true;
}

static bool is_mere_check(ol_model *model, const ol_frame *callee)
{
    return !ol_frame_function(model, callee).symbol ||
           ol_frame_name_has(model, callee, "malloc_size") ||
           ol_frame_name_has(model, callee, "Realized") ||
           ol_frame_name_has(model, callee, "is_realized");
}

// For a class that is realized already, the function only checks its rw, and never touches its ro.
static void add_class_of_frame(ol_model *model, const ol_frame *frame, ol_realizing *realizing)
{
    ol_addr address = class_of_frame(model, frame, &realizing->classes);
    if (!address || is_left_by_recursion(model, frame, address))
        return;
    uint32_t flags = ol_data_flags(model, address);
    const ol_class *cls = flags & OL_RO_META ? NULL : ol_class_at(model, address);
    if (cls && (cls->fault || !ol_class_is_realized(cls) || has_subclass(model, cls)))
        return;
    bool is_at_work = !cls || (frame->depth && !is_mere_check(model, frame - 1)) ||
                      ol_is_among(cls->ro, ol_frame_saved_registers(model, frame));
    if (is_at_work)
        ol_map_add(model->arena, &realizing->classes, address);
    else
        realizing->unsure = address;
}

static const ol_realizing *realizing_of(ol_model *model)
{
    if (model->realizing)
        return model->realizing;
    ol_realizing *realizing = OL_NEW(model->arena, ol_realizing);
    OL_EACH (thread, ol_stacks_of(model)->threads)
        for (size_t depth = thread.frames.count; depth--;) {
            const ol_frame *frame = &thread.frames.items[depth];
            if (is_realization(model, frame))
                add_class_of_frame(model, frame, realizing);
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
    const ol_realizing *realizing = realizing_of(model);
    if (!ol_class_is_realized(cls->metaclass) || ol_map_get(&realizing->classes, cls->address))
        return OL_CLASS_REALIZING;
    return cls->address == realizing->unsure ? OL_CLASS_UNKNOWN : OL_CLASS_REALIZED;
}

const char *ol_why_class_is_unknown(const ol_class *cls)
{
    return cls->fault ? cls->fault
                      : "stopped in realizeClassWithoutSwift, which may only be checking that it "
                        "is realized";
}
