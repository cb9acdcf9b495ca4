#include "selectors.h"

#include "dense_map.h"
#include "shared_cache.h"

static const struct dense_shape set_of_names = {&string_keys, sizeof(SEL)};
static struct dense_map named_selectors SYMBOL("__ZL14namedSelectors");
static os_unfair_lock selector_lock SYMBOL("_selLock");

SEL selector_unique(const char *name, bool copy)
{
    SEL known = preoptimized_selector(name);
    if (known)
        return known;
    os_unfair_lock_lock(&selector_lock);
    SEL *bucket = dense_map_find(&named_selectors, &set_of_names, name);
    if (!bucket) {
        bucket = dense_map_insert(&named_selectors, &set_of_names, name);
        if (copy)
            *bucket = strdup(name);
    }
    SEL selector = *bucket;
    os_unfair_lock_unlock(&selector_lock);
    return selector;
}

EXPORT SEL sel_registerName(const char *name)
{
    return name ? selector_unique(name, true) : NULL;
}

EXPORT SEL sel_getUid(const char *name)
{
    return sel_registerName(name);
}

EXPORT const char *sel_getName(SEL selector)
{
    return selector ? selector : "<null selector>";
}
