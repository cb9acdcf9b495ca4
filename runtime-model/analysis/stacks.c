#include "analysis/stacks.h"

enum { THREAD_LIMIT = 4096, DEPTH_LIMIT = 8192, SLOTS_LIMIT = 2048 };

typedef struct {
    const char *const *saved, *const *scratch;
} register_names;

static const register_names ARM64 = {
    (const char *const[]){"x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28",
                          NULL},
    (const char *const[]){"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                          "x12", "x13", "x14", "x15", "x16", "x17", NULL},
};
static const register_names X86_64 = {
    (const char *const[]){"rbx", "r12", "r13", "r14", "r15", NULL},
    (const char *const[]){"rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", NULL},
};

static bool is_x86(const ol_model *model)
{
    return model->runtime->image->macho.cpu_type == OL_CPU_X86_64;
}

// A return address may be the first byte of the next function.
static ol_addr calling_instruction(const ol_frame *frame)
{
    return frame->extent.pc - (frame->depth > 0);
}

static void read_frames(ol_model *model, size_t index, ol_thread *thread)
{
    ol_frame frame = {.thread = index};
    for (; model->target->operations->frame(model->target, index, frame.depth, &frame.extent);
         frame.depth++) {
        if (frame.depth == DEPTH_LIMIT) {
            ol_report(model, frame.extent.pc,
                      "thread %u is more than %d frames deep, and the outer ones were not read",
                      thread->identity.number, DEPTH_LIMIT);
            return;
        }
        frame.extent.pc = ol_strip(model->runtime, frame.extent.pc);
        frame.image = ol_image_at(model, calling_instruction(&frame));
        OL_PUSH(model->arena, thread->frames, frame);
    }
}

ol_stacks *ol_stacks_of(ol_model *model)
{
    if (model->stacks)
        return model->stacks;
    ol_runtime_of(model);
    ol_stacks *stacks = OL_NEW(model->arena, ol_stacks);
    const ol_target_operations *operations = model->target->operations;
    for (size_t i = 0; operations->thread; i++) {
        ol_thread thread = {0};
        if (!operations->thread(model->target, i, &thread.identity))
            break;
        if (i == THREAD_LIMIT) {
            ol_report(model, 0, "there are more than %d threads, and the rest were not read",
                      THREAD_LIMIT);
            break;
        }
        read_frames(model, i, &thread);
        OL_PUSH(model->arena, stacks->threads, thread);
    }
    return model->stacks = stacks;
}

ol_location ol_frame_function(ol_model *model, const ol_frame *frame)
{
    return ol_locate(model, calling_instruction(frame), false);
}

bool ol_frame_is(ol_model *model, const ol_frame *frame, const char *symbol)
{
    const char *name = ol_frame_function(model, frame).symbol;
    return name && strcmp(name, symbol) == 0;
}

bool ol_frame_name_has(ol_model *model, const ol_frame *frame, const char *part)
{
    const char *name = ol_frame_function(model, frame).symbol;
    return name && strstr(name, part);
}

static void add_registers(ol_model *model, const ol_frame *frame, const char *const *names,
                          ol_addresses *values)
{
    for (; *names; names++) {
        uint64_t value;
        bool known = model->target->operations->frame_register(model->target, frame->thread,
                                                               frame->depth, *names, &value);
        OL_PUSH(model->arena, *values, known ? ol_strip(model->runtime, value) : 0);
    }
}

ol_addresses ol_frame_saved_registers(ol_model *model, const ol_frame *frame)
{
    ol_addresses values = {0};
    add_registers(model, frame, (is_x86(model) ? X86_64 : ARM64).saved, &values);
    return values;
}

ol_addresses ol_frame_registers(ol_model *model, const ol_frame *frame)
{
    ol_addresses values = ol_frame_saved_registers(model, frame);
    if (frame->depth == 0)
        add_registers(model, frame, (is_x86(model) ? X86_64 : ARM64).scratch, &values);
    return values;
}

ol_addresses ol_frame_slots(ol_model *model, const ol_frame *frame)
{
    ol_addresses values = {0};
    uint64_t size = frame->extent.cfa - frame->extent.sp;
    const uint8_t *bytes =
        size <= SLOTS_LIMIT ? ol_read(model->reader, frame->extent.sp, size) : NULL;
    for (size_t at = 0; bytes && at + 8 <= size; at += 8)
        OL_PUSH(model->arena, values, ol_pointer_in(model, bytes + at));
    return values;
}

// Such a function keeps its class in a callee-saved register, and beside it often the superclass
// and the metaclass. A register that still has the caller's value counts for less.
ol_addr ol_frame_class(ol_model *model, const ol_frame *frame, bool (*fits)(uint32_t, uint32_t))
{
    const ol_thread *thread = &ol_stacks_of(model)->threads.items[frame->thread];
    if (frame->depth + 1 == thread->frames.count ||
        frame->extent.pc == ol_frame_function(model, frame).start)
        return 0;
    ol_addresses own = ol_frame_saved_registers(model, frame),
                 callers = ol_frame_saved_registers(model, frame + 1);
    ol_addr found = 0;
    for (int inherited = 0; inherited < 2 && !found; inherited++)
        for (size_t i = 0; i < own.count; i++) {
            ol_addr cls = own.items[i];
            if ((cls == callers.items[i]) != inherited || cls % 8 || !(cls >> 32))
                continue;
            ol_addr metaclass = ol_class_field(model, cls, OL_CLASS_ISA);
            uint32_t flags = ol_data_flags(model, cls);
            bool is_metaclass = flags & OL_RO_META;
            uint32_t meta_flags = flags & OL_RW_REALIZED ? ol_data_flags(model, metaclass) : 0;
            if (!(meta_flags & (OL_RO_META | OL_RW_FUTURE)) ||
                !fits(flags, is_metaclass ? 0 : meta_flags))
                continue;
            // The root class is its own metaclass's superclass, and still the one to choose.
            bool is_below = found == ol_class_field(model, cls, OL_CLASS_SUPERCLASS) &&
                            (!is_metaclass || ol_data_flags(model, found) & OL_RO_META);
            if (!found || found == metaclass || is_below)
                found = cls;
        }
    return found;
}

bool ol_frame_in_indirect_call(ol_model *model, const ol_frame *frame)
{
    enum { X86_CALL_SIZE = 5, X86_CALL = 0xe8, X86_CALL_THROUGH_GOT = 0x15ff };
    const uint8_t *code = frame->depth ? ol_read(model->reader, frame->extent.pc - 8, 8) : NULL;
    if (!code)
        return false;
    if (!is_x86(model))
        return (ol_u32(code + 4) & 0xfeff0000) == 0xd63f0000; // blr, and its authenticating forms
    bool is_direct = code[8 - X86_CALL_SIZE] == X86_CALL &&
                     ol_image_at(model, ol_relative(frame->extent.pc, code + 4)) == frame->image;
    return !is_direct && ol_u16(code + 2) != X86_CALL_THROUGH_GOT;
}
