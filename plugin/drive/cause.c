#include "drive/cause.h"

const ol_load *ol_running_load(ol_model *model)
{
    const ol_activation *drain = ol_schedule_of(model)->drain;
    return drain ? drain->batch.running : NULL;
}

const char *ol_code_label(ol_model *model, ol_addr code)
{
    const char *symbol = ol_locate(model, code, false).symbol;
    const ol_image *image = ol_image_at(model, code);
    return symbol  ? symbol
           : image ? ol_format(model->arena, "%s+" OL_ADDR, image->name, code - image->header)
                   : ol_address_text(model->arena, code);
}

static const char *describe_caller(ol_model *model, const ol_frame *frame)
{
    ol_location call = ol_locate(model, frame->extent.pc - 1, true);
    if (!call.symbol || !frame->image)
        return ol_code_label(model, frame->extent.pc);
    return ol_format(model->arena, "%s (%s%s)", call.symbol, frame->image->name,
                     call.file ? ol_format(model->arena, ", %s:%u", call.file, call.line) : "");
}

const char *ol_describe_cause(ol_model *model, const ol_thread *thread, size_t depth)
{
    const ol_load *running = ol_running_load(model);
    const char *during =
        running ? ol_format(model->arena, "during %s", running->name) : "outside any +load";
    for (; depth < thread->frames.count; depth++) {
        const ol_frame *frame = &thread->frames.items[depth];
        if (frame->image != model->runtime->image)
            return ol_format(model->arena, "called from %s, %s", describe_caller(model, frame),
                             during);
    }
    return during;
}
