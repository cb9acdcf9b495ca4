#include "shared_cache.h"

#include "options.h"
#include "selectors.h"

struct image_table {
    uint32_t count;
    uint32_t entry_size;
    uintptr_t words[];
};

static uintptr_t cache_start;
static size_t cache_size;

#ifdef SHARED_CACHE
static struct image_table *headers SYMBOL("__ZL13headerInfoROs");
EXPORT_DATA struct image_table *states SYMBOL("_objc_debug_headerInfoRWs");
#else
static struct image_table *headers, *states;
#endif

void shared_cache_init(void)
{
    if (!USES_SHARED_CACHE)
        return;
    cache_start = (uintptr_t)_dyld_get_shared_cache_range(&cache_size);
    headers = _dyld_for_objc_header_opt_ro();
    states = _dyld_for_objc_header_opt_rw();
}

bool in_shared_cache(const void *address)
{
    return (uintptr_t)address - cache_start < cache_size;
}

SEL base_selector(void)
{
#ifdef SHARED_CACHE
    return SELECTOR("\xf0\x9f\xa4\xaf");
#else
    return NULL;
#endif
}

SEL preoptimized_selector(const char *name)
{
    return headers ? _dyld_get_objc_selector(name) : NULL;
}

// Laid out as a block, which is what dyld calls.
struct search {
    void *isa;
    int flags, reserved;
    void (*invoke)(struct search *self, void *candidate, bool is_loaded, bool *stop);
    void *found;
};

static void take_if_loaded(struct search *self, void *candidate, bool is_loaded, bool *stop)
{
    if (is_loaded)
        self->found = candidate;
    *stop = is_loaded;
}

static void *first_loaded(void (*for_each)(const char *name, void *block), const char *name)
{
    struct search search = {.invoke = take_if_loaded};
    if (headers)
        for_each(name, &search);
    return search.found;
}

Class preoptimized_class(const char *name)
{
    return first_loaded(_dyld_for_each_objc_class, name);
}

struct protocol *preoptimized_protocol(const char *name)
{
    return first_loaded(_dyld_for_each_objc_protocol, name);
}

struct header_info *preoptimized_image(const struct mach_header *header)
{
    for (size_t i = 0; in_shared_cache(header) && i < headers->count; i++) {
        struct header_info *image = (void *)((char *)headers->words + i * headers->entry_size);
        if (image_header(image) == header)
            return image;
    }
    return NULL;
}

uintptr_t *preoptimized_image_state(const struct header_info *image)
{
    if (!in_shared_cache(image))
        return NULL;
    return &states->words[((uintptr_t)image - (uintptr_t)headers->words) / headers->entry_size];
}

bool preoptimized_image_is_loaded(uint16_t index)
{
    return states->words[index] & IMAGE_LOADED;
}

bool preattached_categories_are_disabled(void)
{
#ifdef SHARED_CACHE
    return DisablePreattachedCategories;
#else
    return true;
#endif
}
