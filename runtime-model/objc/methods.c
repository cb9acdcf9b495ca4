#include "objc/methods.h"

#include "objc/tables.h"

#define LIST_RELATIVE 0x80000000U
#define LIST_DIRECT_SELECTORS 0x40000000U
#define LIST_TYPES_FROM_BASE 0x20000000U

enum { RELATIVE_SIZE = 12, POINTER_SIZE = 24 };

static ol_method decode_pointers(const ol_model *model, ol_addr entry, const uint8_t *bytes)
{
    return (ol_method){entry, ol_pointer_in(model, bytes), ol_pointer_in(model, bytes + 8),
                       ol_pointer_in(model, bytes + 16)};
}

// Outside the shared cache this leaves in `selector` the address of a reference to it.
static ol_method decode_relative(ol_addr entry, const uint8_t *bytes, uint32_t flags, ol_addr base)
{
    ol_method method = {entry, ol_relative(base ? base : entry, bytes), 0, 0};
    if (flags & LIST_TYPES_FROM_BASE)
        method.types = base + ol_u32(bytes + 4);
    else if (ol_u32(bytes + 4))
        method.types = ol_relative(entry + 4, bytes + 4);
    if (ol_u32(bytes + 8))
        method.imp = ol_relative(entry + 8, bytes + 8);
    return method;
}

static void decode_list(ol_model *model, ol_method_list *list)
{
    ol_entries entries;
    list->is_readable = ol_read_entries(model, list->address, RELATIVE_SIZE, &entries);
    list->is_relative = entries.flags & LIST_RELATIVE;
    if (entries.count && !list->is_relative && entries.entry_size < POINTER_SIZE)
        list->is_readable = false;
    if (!list->is_readable || !entries.count)
        return;

    const ol_image *image = list->is_relative ? ol_image_at(model, list->address) : NULL;
    list->is_uniqued = list->is_relative && (entries.flags & LIST_DIRECT_SELECTORS ||
                                             (image && ol_macho_is_in_cache(&image->macho)));
    ol_addr base = list->is_uniqued ? ol_selector_base(model) : 0;
    OL_RESERVE(model->arena, list->methods, entries.count);
    for (size_t at = 0; list->methods.count < entries.count; at += entries.entry_size) {
        ol_method method =
            list->is_relative
                ? decode_relative(entries.first + at, entries.bytes + at, entries.flags, base)
                : decode_pointers(model, entries.first + at, entries.bytes + at);
        if (list->is_relative && !list->is_uniqued)
            ol_want(model->reader, method.selector, sizeof(uint64_t));
        list->methods.items[list->methods.count++] = method;
    }
}

static void follow_selector_references(ol_model *model, ol_method_list *list)
{
    for (size_t i = 0; i < list->methods.count; i++) {
        ol_addr *selector = &list->methods.items[i].selector;
        *selector = ol_read_pointer(model, *selector);
    }
}

ol_method_list *ol_read_method_lists(ol_model *model, ol_addresses addresses)
{
    ol_runtime_of(model);
    OL_EACH (address, addresses)
        ol_want(model->reader, address, OL_LIST_HEADER_SIZE);
    OL_EACH (address, addresses)
        ol_want_entries(model, address);
    ol_method_list *lists = ol_alloc(model->arena, addresses.count, sizeof *lists);
    for (size_t i = 0; i < addresses.count; i++) {
        lists[i].address = addresses.items[i];
        decode_list(model, &lists[i]);
    }
    for (size_t i = 0; i < addresses.count; i++)
        if (lists[i].is_relative && !lists[i].is_uniqued)
            follow_selector_references(model, &lists[i]);
    return lists;
}

// Once one uniqued list has shown the name's address, the others need no names read. Those are
// scattered over tens of megabytes.
static const ol_method *find_method(ol_model *model, ol_method_list *list, const char *name,
                                    ol_addr *uniqued)
{
    bool by_address = list->is_uniqued && *uniqued, names_readable = true;
    for (size_t i = 0; i < list->methods.count && !by_address; i++)
        ol_want_string(model->reader, list->methods.items[i].selector);
    for (size_t i = 0; i < list->methods.count; i++) {
        const ol_method *method = &list->methods.items[i];
        const char *text = by_address ? "" : ol_read_string(model->reader, method->selector);
        names_readable &= text != NULL;
        if (by_address ? method->selector == *uniqued : text && strcmp(text, name) == 0) {
            *uniqued = list->is_uniqued ? method->selector : *uniqued;
            return method;
        }
    }
    list->is_readable &= names_readable;
    return NULL;
}

const ol_method **ol_find_methods(ol_model *model, ol_method_list *lists, size_t count,
                                  const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (!lists[i].is_uniqued)
            OL_EACH (method, lists[i].methods)
                ol_want_string(model->reader, method.selector);
    const ol_method **found = ol_alloc(model->arena, count, sizeof *found);
    ol_addr uniqued = 0;
    for (size_t i = 0; i < count; i++)
        found[i] = find_method(model, &lists[i], name, &uniqued);
    return found;
}

typedef struct ol_swizzles {
    bool known;
    ol_map imps; // by entry + 1, as the runtime keys them
} ol_swizzles;

static const ol_swizzles *swizzles_of(ol_model *model)
{
    if (model->swizzles)
        return model->swizzles;
    ol_swizzles *swizzles = OL_NEW(model->arena, ol_swizzles);
    ol_table table = ol_read_table(model, OL_TABLE_SWIZZLED_METHODS);
    swizzles->known = table.known;
    OL_EACH (bucket, table.buckets)
        *ol_map_slot(model->arena, &swizzles->imps, bucket.key) = (void *)bucket.value;
    return model->swizzles = swizzles;
}

bool ol_swizzles_known(ol_model *model)
{
    return swizzles_of(model)->known;
}

ol_addr ol_present_imp(ol_model *model, const ol_method_list *list, const ol_method *method)
{
    const uint8_t *imp =
        list->is_relative ? ol_map_get(&swizzles_of(model)->imps, method->entry + 1) : NULL;
    return imp ? ol_pointer_in(model, imp) : method->imp;
}
