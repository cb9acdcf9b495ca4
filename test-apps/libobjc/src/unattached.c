#include "unattached.h"

#include "dense_map.h"

#ifdef MOVED_LINKS
// Longer than objc4-841's, in another order, and never with an entry inline.
struct bucket {
    Class cls;
    uint32_t capacity;
    uint32_t count;
    const struct header_info *latest_image;
    struct located_category *array;
};

static struct waiting_categories contents(struct bucket *bucket)
{
    return (struct waiting_categories){bucket->array, bucket->count};
}

static void append(struct bucket *bucket, struct located_category entry)
{
    bucket->capacity = bucket->count + 1;
    bucket->array = reallocf(bucket->array, bucket->capacity * sizeof entry);
    bucket->array[bucket->count++] = entry;
    bucket->latest_image = entry.image;
}

static void free_contents(struct bucket *bucket)
{
    free(bucket->array);
}
#else
// A lone category is stored inline. `is_array` overlays the low bit of its image pointer.
struct bucket {
    Class cls;
    union {
        struct located_category only;
        struct {
            struct located_category *array;
            uint32_t is_array : 1;
            uint32_t count : 31;
            uint32_t capacity;
        };
    };
};

static struct waiting_categories contents(struct bucket *bucket)
{
    if (bucket->is_array)
        return (struct waiting_categories){bucket->array, bucket->count};
    return (struct waiting_categories){&bucket->only, bucket->only.category.bits != 0};
}

static void free_contents(struct bucket *bucket)
{
    if (bucket->is_array)
        free(bucket->array);
}

static void append(struct bucket *bucket, struct located_category entry)
{
    struct waiting_categories old = contents(bucket);
    if (!old.count) {
        bucket->only = entry;
        return;
    }
    if (!bucket->is_array || bucket->count == bucket->capacity) {
        uint32_t capacity = 2 * old.count;
        struct located_category *array = malloc(capacity * sizeof entry);
        memcpy(array, old.entries, old.count * sizeof entry);
        free_contents(bucket);
        bucket->array = array;
        bucket->is_array = true;
        bucket->count = old.count;
        bucket->capacity = capacity;
    }
    bucket->array[bucket->count++] = entry;
}
#endif

static const struct dense_shape shape = {&pointer_keys, sizeof(struct bucket)};
static struct dense_map unattached SYMBOL("__ZN4objcL20unattachedCategoriesE");

struct waiting_categories unattached_for(Class cls)
{
    struct bucket *bucket = dense_map_find(&unattached, &shape, cls);
    return bucket ? contents(bucket) : (struct waiting_categories){0};
}

void unattached_add(Class cls, struct located_category entry)
{
    append(dense_map_insert(&unattached, &shape, cls), entry);
}

void unattached_remove(Class cls, const struct category *category)
{
    struct waiting_categories waiting = unattached_for(cls);
    uint32_t index = 0;
    while (index < waiting.count && strip(waiting.entries[index].category) != category)
        index++;
    if (index == waiting.count)
        return;
    if (waiting.count == 1) {
        unattached_clear(cls);
        return;
    }
    struct located_category *gap = &waiting.entries[index];
    memmove(gap, gap + 1, (waiting.count - index - 1) * sizeof *gap);
    struct bucket *bucket = dense_map_find(&unattached, &shape, cls);
    bucket->count--; // it had two or more, so they are not inline
}

void unattached_clear(Class cls)
{
    struct bucket *bucket = dense_map_find(&unattached, &shape, cls);
    if (bucket) {
        free_contents(bucket);
        dense_map_erase(&unattached, &shape, cls);
    }
}
