// The public functions that list a class's own methods, ivars, properties and protocols.
#include "api.h"
#include "class.h"
#include "locks.h"
#include "protocols.h"

// What the class_copy functions return: a null-terminated array to free, or null if it is empty.
struct result {
    void **items;
    unsigned count;
};

static void add(struct result *result, void *item)
{
    result->items = reallocf(result->items, (result->count + 2) * sizeof item);
    result->items[result->count++] = item;
    result->items[result->count] = NULL;
}

typedef void list_collector(struct result *result, void *list);

static void **copy_members(Class cls, list_array (*lists_of)(Class), list_collector *collect,
                           unsigned *count_out)
{
    struct result result = {0};
    if (cls) {
        lock_runtime();
        list_array lists = lists_of(cls);
        for (uint32_t i = 0; i < list_array_count(lists); i++)
            collect(&result, list_array_at(lists, i));
        unlock_runtime();
    }
    if (count_out)
        *count_out = result.count;
    return result.items;
}

static void collect_methods(struct result *result, void *list)
{
    for (uint32_t i = 0; i < method_count(list); i++)
        add(result, method_at(list, i));
}

EXPORT void **class_copyMethodList(Class cls, unsigned *count_out)
{
    return copy_members(cls, class_method_lists, collect_methods, count_out);
}

static list_array class_ivar_lists(Class cls)
{
    return (list_array){(uintptr_t)class_ro(cls)->ivars};
}

static void collect_ivars(struct result *result, void *list)
{
    struct ivar_list *ivars = list;
    for (uint32_t i = 0; i < ivars->header.count; i++)
        if (ivars->ivars[i].offset)
            add(result, &ivars->ivars[i]);
}

EXPORT void **class_copyIvarList(Class cls, unsigned *count_out)
{
    return copy_members(cls, class_ivar_lists, collect_ivars, count_out);
}

EXPORT const struct ivar *class_getInstanceVariable(Class cls, const char *name)
{
    const struct ivar *ivar = NULL;
    for (; cls && name && !ivar; cls = class_super(cls))
        ivar = class_own_ivar(cls, name);
    return ivar;
}

EXPORT const char *ivar_getName(const struct ivar *ivar)
{
    return ivar ? ivar->name : NULL;
}

EXPORT const char *ivar_getTypeEncoding(const struct ivar *ivar)
{
    return ivar ? ivar->type : NULL;
}

EXPORT ptrdiff_t ivar_getOffset(const struct ivar *ivar)
{
    return ivar ? *ivar->offset : 0;
}

static void collect_properties(struct result *result, void *list)
{
    struct property_list *properties = list;
    for (uint32_t i = 0; i < properties->header.count; i++)
        add(result, &properties->properties[i]);
}

EXPORT void **class_copyPropertyList(Class cls, unsigned *count_out)
{
    return copy_members(cls, class_property_lists, collect_properties, count_out);
}

EXPORT const char *property_getName(const struct property *property)
{
    return property->name;
}

EXPORT const char *property_getAttributes(const struct property *property)
{
    return property->attributes;
}

static void collect_protocols(struct result *result, void *list)
{
    struct protocol_list *protocols = list;
    for (uint64_t i = 0; i < protocols->count; i++)
        add(result, remap_protocol(protocols->protocols[i]));
}

EXPORT void **class_copyProtocolList(Class cls, unsigned *count_out)
{
    return copy_members(cls, class_protocol_lists, collect_protocols, count_out);
}

static bool adopts(const struct protocol_list *list, const char *name)
{
    for (uint64_t i = 0; list && i < list->count; i++)
        if (strcmp(list->protocols[i]->name, name) == 0 ||
            adopts(list->protocols[i]->adopted, name))
            return true;
    return false;
}

EXPORT bool class_conformsToProtocol(Class cls, const struct protocol *protocol)
{
    if (!cls || !protocol)
        return false;
    bool conforms = false;
    lock_runtime();
    list_array lists = class_protocol_lists(cls);
    for (uint32_t i = 0; i < list_array_count(lists) && !conforms; i++)
        conforms = adopts(list_array_at(lists, i), protocol->name);
    unlock_runtime();
    return conforms;
}
