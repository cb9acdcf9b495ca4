#include "model.h"

ol_model *ol_model_create(ol_arena *arena, ol_target *target)
{
    ol_model *model = OL_NEW(arena, ol_model);
    model->arena = arena;
    model->target = target;
    model->reader = ol_reader_create(arena, target);
    return model;
}

void ol_report(ol_model *model, ol_addr address, const char *format, ...)
{
    if (model->problems.count == OL_PROBLEM_LIMIT)
        OL_PUSH(model->arena, model->problems, {"there are more problems than these", 0});
    if (model->problems.count > OL_PROBLEM_LIMIT)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *message = ol_vformat(model->arena, format, arguments);
    va_end(arguments);
    if (ol_map_add_named(model->arena, &model->problem_messages, message))
        OL_PUSH(model->arena, model->problems, {message, address});
}

ol_location ol_locate(ol_model *model, ol_addr address, bool with_source)
{
    return model->target->operations->locate(model->target, address, with_source);
}

const char *ol_symbol_starting_at(ol_model *model, ol_addr address)
{
    ol_location location = ol_locate(model, address, false);
    return location.start == address ? location.symbol : NULL;
}
