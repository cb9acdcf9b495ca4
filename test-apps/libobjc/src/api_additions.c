// The public functions that add properties and protocols to a class that is already realized.
#include "api.h"
#include "class.h"
#include "locks.h"

struct attribute {
    const char *name;
    const char *value;
};

static const struct property *own_property(Class cls, const char *name)
{
    list_array lists = class_property_lists(cls);
    for (uint32_t i = 0; i < list_array_count(lists); i++) {
        const struct property_list *list = list_array_at(lists, i);
        for (uint32_t j = 0; j < list->header.count; j++)
            if (strcmp(list->properties[j].name, name) == 0)
                return &list->properties[j];
    }
    return NULL;
}

EXPORT const struct property *class_getProperty(Class cls, const char *name)
{
    const struct property *property = NULL;
    lock_runtime();
    for (; cls && name && !property; cls = class_super(cls))
        property = own_property(cls, name);
    unlock_runtime();
    return property;
}

static char *join_attributes(const struct attribute *attributes, unsigned count)
{
    char *joined = strdup("");
    for (unsigned i = 0; i < count; i++) {
        if (!attributes[i].value)
            continue;
        char *earlier = joined;
        asprintf(&joined, "%s%s%s%s", earlier, *earlier ? "," : "", attributes[i].name,
                 attributes[i].value);
        free(earlier);
    }
    return joined;
}

EXPORT bool class_addProperty(Class cls, const char *name, const struct attribute *attributes,
                              unsigned count)
{
    if (!cls || !name || class_getProperty(cls, name))
        return false;
    struct property_list *list = malloc(sizeof *list + sizeof *list->properties);
    list->header = (struct list_header){sizeof *list->properties, 1};
    list->properties[0] = (struct property){strdup(name), join_attributes(attributes, count)};
    lock_runtime();
    list_array_prepend(&class_ensure_ext(cls)->properties, (uintptr_t)list);
    unlock_runtime();
    return true;
}

EXPORT bool class_addProtocol(Class cls, struct protocol *protocol)
{
    if (!cls || class_conformsToProtocol(cls, protocol))
        return false;
    struct protocol_list *list = malloc(sizeof *list + sizeof *list->protocols);
    list->count = 1;
    list->protocols[0] = protocol;
    lock_runtime();
    list_array_prepend(&class_ensure_ext(cls)->protocols, (uintptr_t)list);
    unlock_runtime();
    return true;
}
