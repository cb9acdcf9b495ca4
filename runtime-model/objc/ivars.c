#include "objc/ivars.h"

#include "objc/lists.h"

enum { IVAR_OFFSET = 0, IVAR_NAME = 8, IVAR_TYPE = 16, IVAR_SIZE = 28, ENTRY_SIZE = 32 };

static ol_addr list_of(ol_model *model, const ol_class *cls)
{
    return ol_ro_pointer(model, cls, OL_RO_IVARS);
}

static ol_addr pointer_in(ol_model *model, ol_entries entries, size_t index, size_t field)
{
    return ol_pointer_in(model, entries.bytes + index * entries.entry_size + field);
}

static void want_fields(ol_model *model, ol_entries entries)
{
    for (size_t i = 0; i < entries.count; i++) {
        ol_want(model->reader, pointer_in(model, entries, i, IVAR_OFFSET), sizeof(uint32_t));
        ol_want_string(model->reader, pointer_in(model, entries, i, IVAR_NAME));
        ol_want_string(model->reader, pointer_in(model, entries, i, IVAR_TYPE));
    }
}

void ol_want_ivars(ol_model *model, ol_class_list classes)
{
    OL_EACH (cls, classes)
        ol_want(model->reader, list_of(model, cls), OL_LIST_HEADER_SIZE);
    OL_EACH (cls, classes)
        ol_want_entries(model, list_of(model, cls));
    ol_entries entries;
    OL_EACH (cls, classes)
        if (ol_read_entries(model, list_of(model, cls), ENTRY_SIZE, &entries))
            want_fields(model, entries);
}

static void add_ivar(ol_model *model, const ol_class *cls, ol_entries entries, size_t index,
                     ol_ivar_list *ivars)
{
    ol_addr offset = pointer_in(model, entries, index, IVAR_OFFSET);
    ol_addr type = pointer_in(model, entries, index, IVAR_TYPE);
    if (!offset)
        return; // an unnamed bit-field
    size_t at = index * entries.entry_size;
    const char *name = ol_read_string(model->reader, pointer_in(model, entries, index, IVAR_NAME));
    const char *encoding = type ? ol_read_string(model->reader, type) : "";
    ol_ivar ivar = {name ? name : "?", encoding ? encoding : "", 0,
                    ol_u32(entries.bytes + at + IVAR_SIZE)};
    bool has_offset = ol_read_u32(model->reader, offset, &ivar.offset);
    if (has_offset)
        OL_PUSH(model->arena, *ivars, ivar);
    const char *missing = !has_offset ? "offset" : !name ? "name" : !encoding ? "type" : NULL;
    if (missing)
        ol_report(model, entries.first + at, "class %s: the %s of ivar %s cannot be read",
                  ol_class_label(model->arena, cls), missing,
                  name ? name : ol_format(model->arena, "%zu", index + 1));
}

ol_ivar_list ol_read_ivars(ol_model *model, const ol_class *cls)
{
    ol_ivar_list ivars = {0};
    ol_entries entries;
    ol_addr list = list_of(model, cls);
    if (!ol_read_entries(model, list, ENTRY_SIZE, &entries))
        ol_report(model, list, "class %s: its ivar list cannot be read",
                  ol_class_label(model->arena, cls));
    want_fields(model, entries);
    for (size_t i = 0; i < entries.count; i++)
        add_ivar(model, cls, entries, i, &ivars);
    return ivars;
}
