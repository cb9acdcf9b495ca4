#include "objc/members.h"

#include "objc/swift_name.h"

enum { PROPERTY_SIZE = 16, PROTOCOL_NAME = 8 };

bool ol_read_properties(ol_model *model, ol_addr list, ol_property_list *out)
{
    ol_entries entries;
    bool is_whole = ol_read_entries(model, list, PROPERTY_SIZE, &entries);
    size_t end = (size_t)entries.count * entries.entry_size;
    for (size_t at = 0; at < end; at += entries.entry_size) {
        ol_want_string(model->reader, ol_pointer_in(model, entries.bytes + at));
        ol_want_string(model->reader, ol_pointer_in(model, entries.bytes + at + 8));
    }
    for (size_t at = 0; at < end; at += entries.entry_size) {
        ol_property property = {
            ol_read_string(model->reader, ol_pointer_in(model, entries.bytes + at)),
            ol_read_string(model->reader, ol_pointer_in(model, entries.bytes + at + 8))};
        if (property.name)
            OL_PUSH(model->arena, *out, property);
        is_whole &= property.name && property.attributes;
    }
    return is_whole;
}

bool ol_read_protocol_names(ol_model *model, ol_addr list, ol_strings *out)
{
    uint64_t count = 0;
    if (list && (!ol_read_u64(model->reader, list, &count) || count > OL_LIST_LIMIT))
        return false;
    const uint8_t *pointers = ol_read(model->reader, list + 8, count * 8);
    bool is_whole = pointers || !count;
    for (size_t i = 0; pointers && i < count; i++)
        ol_want(model->reader, ol_pointer_in(model, pointers + i * 8) + PROTOCOL_NAME, 8);
    for (size_t i = 0; pointers && i < count; i++) {
        ol_addr protocol = ol_pointer_in(model, pointers + i * 8);
        const char *text =
            ol_read_string(model->reader, ol_read_pointer(model, protocol + PROTOCOL_NAME));
        if (text)
            OL_PUSH(model->arena, *out, ol_swift_readable_name(model->arena, text));
        is_whole &= text != NULL;
    }
    return is_whole;
}
