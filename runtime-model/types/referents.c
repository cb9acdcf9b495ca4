#include "types/referents.h"

static bool is_text(const ol_datum *pointer)
{
    return pointer->type->kind == OL_TYPE_STRING || pointer->type->kind == OL_TYPE_SELECTOR;
}

static bool is_object(const ol_datum *pointer)
{
    return !is_text(pointer) && pointer->type->kind != OL_TYPE_POINTER;
}

static const char *text_at(ol_model *model, ol_addr address)
{
    const char *text = ol_read_string(model->reader, address);
    if (!text || strnlen(text, OL_REFERENT_TEXT_LIMIT + 1) <= OL_REFERENT_TEXT_LIMIT)
        return text;
    return ol_format(model->arena, "%.*s...", OL_REFERENT_TEXT_LIMIT, text);
}

static const char *object_label(ol_arena *arena, const ol_datum *pointer, ol_identity identity)
{
    if (!identity.cls || identity.cls->fault)
        return NULL;
    const char *name = ol_class_label(arena, identity.cls);
    if (pointer->type->kind == OL_TYPE_CLASS)
        return identity.kind == OL_IS_CLASS ? name : NULL;
    return identity.kind == OL_IS_CLASS ? ol_format(arena, "class %s", name) : name;
}

void ol_find_referents(ol_model *model, ol_data pointers)
{
    ol_data followed = {0};
    ol_addresses objects = {0};
    OL_EACH (pointer, pointers) {
        // An object pointer is not signed, and its high bits may be a tag.
        if (pointer->type->kind != OL_TYPE_OBJECT)
            pointer->low = ol_without_signature(model, pointer->low);
        if (!pointer->low || followed.count == OL_REFERENT_LIMIT)
            continue;
        OL_PUSH(model->arena, followed, pointer);
        if (is_object(pointer))
            OL_PUSH(model->arena, objects, pointer->low);
        else if (is_text(pointer))
            ol_want_string(model->reader, pointer->low);
    }
    const ol_identity *identity = ol_identify(model, objects);
    OL_EACH (pointer, followed)
        if (is_object(pointer))
            pointer->referent = object_label(model->arena, pointer, *identity++);
        else if (is_text(pointer))
            pointer->referent = text_at(model, pointer->low);
        else if (pointer->type->element->kind == OL_TYPE_FUNCTION)
            pointer->referent = ol_symbol_starting_at(model, pointer->low);
}
