#include "objc/lists.h"

enum { ENTRY_SIZE_MASK = 0xfffc, ENTRY_SIZE_LIMIT = 256, LIST_REFERENCE_SIZE = 8 };
enum { RO_TAG_LIST_OF_LISTS = 1, EXT_TAG_ARRAY = 1, EXT_TAG_LIST_OF_LISTS = 2, TAG_MASK = 3 };

static const size_t RO_FIELDS[] = {[OL_METHODS] = OL_RO_METHODS,
                                   [OL_PROPERTIES] = OL_RO_PROPERTIES,
                                   [OL_PROTOCOLS] = OL_RO_PROTOCOLS};

static bool read_header(ol_model *model, ol_addr list, ol_entries *out)
{
    const uint8_t *header = ol_read(model->reader, list, OL_LIST_HEADER_SIZE);
    *out = (ol_entries){0};
    if (!header || ol_u32(header + 4) > OL_LIST_LIMIT ||
        (ol_u32(header) & ENTRY_SIZE_MASK) > ENTRY_SIZE_LIMIT)
        return false;
    *out = (ol_entries){.first = list + OL_LIST_HEADER_SIZE,
                        .flags = ol_u32(header),
                        .entry_size = ol_u32(header) & ENTRY_SIZE_MASK,
                        .count = ol_u32(header + 4)};
    return true;
}

void ol_want_entries(ol_model *model, ol_addr list)
{
    ol_entries entries;
    if (read_header(model, list, &entries))
        ol_want(model->reader, entries.first, (size_t)entries.entry_size * entries.count);
}

bool ol_read_entries(ol_model *model, ol_addr list, size_t least_size, ol_entries *out)
{
    if (!read_header(model, list, out) || !out->count)
        return !list || out->first;
    if (out->entry_size >= least_size)
        out->bytes = ol_read(model->reader, out->first, (size_t)out->entry_size * out->count);
    out->count = out->bytes ? out->count : 0;
    return out->bytes;
}

// An entry of a list of lists: an image's index in 16 bits, then a signed offset from the entry.
static ol_addr referenced_list(ol_entries references, size_t index)
{
    size_t at = index * references.entry_size;
    return references.first + at + (uint64_t)((int64_t)ol_u64(references.bytes + at) >> 16);
}

static bool add_loaded_lists(ol_model *model, ol_addr list_of_lists, ol_addresses *out)
{
    ol_entries references;
    uint64_t loaded_table, disabled;
    if (!ol_read_entries(model, list_of_lists, LIST_REFERENCE_SIZE, &references) ||
        !ol_runtime_variable(model, "objc_debug_headerInfoRWs", 8, &loaded_table))
        return false;
    ol_runtime_variable(model, "DisablePreattachedCategories", 4, &disabled);
    for (size_t i = disabled && references.count ? references.count - 1 : 0; i < references.count;
         i++) {
        ol_addr list = referenced_list(references, i);
        uint64_t image = ol_u16(references.bytes + i * references.entry_size), state;
        // Until the runtime has found that table, it is about to load the images that are mapped.
        const ol_image *holder = ol_image_at(model, list);
        if (!loaded_table)
            state = holder && !holder->is_delay_init;
        else if (!ol_read_u64(model->reader, loaded_table + OL_LIST_HEADER_SIZE + image * 8,
                              &state))
            return false;
        if (state & 1)
            OL_PUSH(model->arena, *out, list);
    }
    return true;
}

static bool add_array(ol_model *model, ol_addr array, ol_addresses *out)
{
    uint32_t count;
    if (!ol_read_u32(model->reader, array, &count) || count > OL_LIST_LIMIT)
        return false;
    const uint8_t *pointers = ol_read(model->reader, array + 8, count * sizeof(uint64_t));
    for (size_t i = 0; pointers && i < count; i++)
        OL_PUSH(model->arena, *out, ol_pointer_in(model, pointers + i * 8));
    return pointers;
}

static ol_addr field_in_use(ol_model *model, const ol_class *cls, ol_list_kind kind)
{
    ol_rw_ext_layout ext = model->runtime->generation->rw_ext;
    if (!cls->rw_ext)
        return cls->ro ? cls->ro + RO_FIELDS[kind] : 0;
    return cls->rw_ext + (kind == OL_METHODS      ? ext.methods
                          : kind == OL_PROPERTIES ? ext.properties
                                                  : ext.protocols);
}

// The field itself or, once that has been wanted, the array of lists that it may lead to.
static void want_field(ol_model *model, ol_addr field, bool follows)
{
    uint64_t value;
    if (!follows)
        ol_want(model->reader, field, sizeof value);
    else if (ol_read_u64(model->reader, field, &value) && value & TAG_MASK)
        ol_want(model->reader, ol_strip(model->runtime, value), OL_LIST_HEADER_SIZE);
}

void ol_want_lists_in_use(ol_model *model, ol_class_list classes)
{
    for (int follows = 0; follows < 2; follows++)
        OL_EACH (cls, classes)
            for (ol_list_kind kind = OL_METHODS; kind <= OL_PROTOCOLS && cls->metaclass; kind++) {
                want_field(model, field_in_use(model, cls, kind), follows);
                want_field(model, field_in_use(model, cls->metaclass, kind), follows);
            }
}

bool ol_lists_in_use(ol_model *model, const ol_class *cls, ol_list_kind kind, ol_addresses *out)
{
    uint64_t field;
    if (!ol_read_u64(model->reader, field_in_use(model, cls, kind), &field))
        return false;
    ol_addr pointer = ol_strip(model->runtime, field) & ~(uint64_t)TAG_MASK;
    uint64_t tag = field & TAG_MASK;
    if (tag == (cls->rw_ext ? EXT_TAG_LIST_OF_LISTS : RO_TAG_LIST_OF_LISTS))
        return add_loaded_lists(model, pointer, out);
    if (tag == EXT_TAG_ARRAY)
        return add_array(model, pointer, out);
    if (pointer && !tag)
        OL_PUSH(model->arena, *out, pointer);
    return !tag;
}

void ol_want_own_list(ol_model *model, const ol_class *cls, ol_list_kind kind)
{
    ol_want(model->reader, ol_ro_pointer(model, cls, RO_FIELDS[kind]) & ~1ULL, OL_LIST_HEADER_SIZE);
}

ol_addr ol_own_list(ol_model *model, const ol_class *cls, ol_list_kind kind)
{
    ol_addr field = ol_ro_pointer(model, cls, RO_FIELDS[kind]);
    ol_entries references;
    if (!(field & RO_TAG_LIST_OF_LISTS))
        return field;
    if (!ol_read_entries(model, field - RO_TAG_LIST_OF_LISTS, LIST_REFERENCE_SIZE, &references))
        return field - RO_TAG_LIST_OF_LISTS; // for whoever reads it to report
    return references.count ? referenced_list(references, references.count - 1) : 0;
}
