#include "methods.h"

#include "dense_map.h"
#include "selectors.h"
#include "shared_cache.h"

#define LIST_RELATIVE 0x80000000U
enum { LIST_FIXED_UP = 3, LIST_ENTRY_SIZE = 0xfffc, METHOD_RELATIVE = 1 };

// A relative entry is in read-only memory and could not reach every IMP anyway.
static struct lazy_dense_map replaced_imps SYMBOL("__ZN4objcL17smallMethodIMPMapE");

static const struct relative_method *as_relative(Method method)
{
    uintptr_t bits = (uintptr_t)method;
    return bits & METHOD_RELATIVE ? (const void *)(bits - METHOD_RELATIVE) : NULL;
}

static struct big_method *as_big(Method method)
{
    return (struct big_method *)method;
}

static void *follow(const int32_t *offset)
{
    return *offset ? (char *)offset + *offset : NULL;
}

bool method_list_is_relative(const struct method_list *list)
{
    return list->header.entry_size_and_flags & LIST_RELATIVE;
}

Method method_at(const struct method_list *list, uint32_t index)
{
    size_t entry_size = list->header.entry_size_and_flags & LIST_ENTRY_SIZE;
    uintptr_t entry = (uintptr_t)list->big + index * entry_size;
    return (Method)(method_list_is_relative(list) ? entry + METHOD_RELATIVE : entry);
}

SEL method_name(Method method)
{
    const struct relative_method *relative = as_relative(method);
    if (in_shared_cache(relative))
        return base_selector() + relative->name;
    return relative ? *(SEL *)((char *)&relative->name + relative->name) : as_big(method)->name;
}

const char *method_types(Method method)
{
    const struct relative_method *relative = as_relative(method);
    return relative ? follow(&relative->types) : as_big(method)->types;
}

IMP method_imp(Method method)
{
    const struct relative_method *relative = as_relative(method);
    if (!relative)
        return strip(as_big(method)->imp);
    struct pointer_bucket *replaced =
        dense_map_find(&replaced_imps.map, &pointer_to_pointer, method);
    return replaced ? strip((signed_ptr){(uintptr_t)replaced->value}) : follow(&relative->imp);
}

void method_set_imp(Method method, IMP imp)
{
    if (as_relative(method)) {
        replaced_imps.constructed = true;
        struct pointer_bucket *replaced =
            dense_map_insert(&replaced_imps.map, &pointer_to_pointer, method);
        replaced->value = (void *)sign(imp).bits;
    } else {
        as_big(method)->imp = sign(imp);
    }
}

Method method_list_find(const struct method_list *list, SEL name)
{
    for (uint32_t i = 0; i < method_count(list); i++)
        if (method_name(method_at(list, i)) == name)
            return method_at(list, i);
    return NULL;
}

Method method_list_find_named(const struct method_list *list, const char *name)
{
    for (uint32_t i = 0; i < method_count(list); i++)
        if (strcmp(method_name(method_at(list, i)), name) == 0)
            return method_at(list, i);
    return NULL;
}

void method_list_fix_up(struct method_list *list, bool copy_names)
{
    if (!list || method_list_is_relative(list) || list->header.entry_size_and_flags & LIST_FIXED_UP)
        return;
    // An insertion sort, because of two methods with one name the first must stay first.
    for (uint32_t i = 0; i < list->header.count; i++) {
        struct big_method method = list->big[i];
        method.name = selector_unique(method.name, copy_names);
        uint32_t place = i;
        for (; place > 0 && list->big[place - 1].name > method.name; place--)
            list->big[place] = list->big[place - 1];
        list->big[place] = method;
    }
    list->header.entry_size_and_flags |= LIST_FIXED_UP;
}

static struct method_list *allocate_list(uint32_t count)
{
    struct method_list *list = calloc(1, sizeof *list + count * sizeof *list->big);
    list->header = (struct list_header){sizeof *list->big | LIST_FIXED_UP, count};
    return list;
}

struct method_list *method_list_create(SEL name, IMP imp, const char *types)
{
    struct method_list *list = allocate_list(1);
    list->big[0] = (struct big_method){name, strdup(types), sign(imp)};
    return list;
}

struct method_list *method_list_copy(const struct method_list *list)
{
    struct method_list *copy = allocate_list(method_count(list));
    for (uint32_t i = 0; i < method_count(list); i++) {
        Method method = method_at(list, i);
        copy->big[i] = (struct big_method){method_name(method), method_types(method),
                                           sign(method_imp(method))};
    }
    return copy;
}
