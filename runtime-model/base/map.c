#include "base/map.h"

// uthash allocates through these, in functions that have an `arena`.
#define uthash_malloc(size) ol_alloc(arena, 1, size)
#define uthash_free(block, size) ((void)0)
#define uthash_fatal(message) ol_fail(arena, "%s", message)
#include <uthash.h>

// Most maps stay tiny, and there may be several for each class.
#undef HASH_INITIAL_NUM_BUCKETS
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#define HASH_INITIAL_NUM_BUCKETS 2U
#define HASH_INITIAL_NUM_BUCKETS_LOG2 1U
// In the largest, each link of a chain is a cache miss.
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 6U

typedef struct ol_map_entry {
    uint64_t number;
    void *value;
    UT_hash_handle hh;
} entry;

static unsigned hash_number(uint64_t key)
{
    return (unsigned)((key * 0x9e3779b97f4a7c15U) >> 36);
}

static unsigned hash_name(const char *name, size_t length)
{
    unsigned hash;
    HASH_VALUE(name, length, hash);
    return hash;
}

uint64_t ol_hash_of_name(const char *name)
{
    return hash_name(name, strlen(name));
}

static inline entry *find(const ol_map *map, const void *key, size_t size, unsigned hash)
{
    entry *found;
    HASH_FIND_BYHASHVALUE(hh, map->head, key, size, hash, found);
    return found;
}

static void **insert(ol_arena *arena, ol_map *map, entry *added, const void *key, size_t size,
                     unsigned hash)
{
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, map->head, key, size, hash, added);
    return &added->value;
}

void *ol_map_get(const ol_map *map, uint64_t key)
{
    entry *found = find(map, &key, sizeof key, hash_number(key));
    return found ? found->value : NULL;
}

void *ol_map_get_named(const ol_map *map, const char *name)
{
    size_t length = strlen(name);
    entry *found = find(map, name, length, hash_name(name, length));
    return found ? found->value : NULL;
}

void **ol_map_slot(ol_arena *arena, ol_map *map, uint64_t key)
{
    unsigned hash = hash_number(key);
    entry *found = find(map, &key, sizeof key, hash);
    if (found)
        return &found->value;
    entry *added = OL_NEW(arena, entry);
    added->number = key;
    return insert(arena, map, added, &added->number, sizeof key, hash);
}

void **ol_map_slot_named(ol_arena *arena, ol_map *map, const char *name)
{
    size_t length = strlen(name);
    unsigned hash = hash_name(name, length);
    entry *found = find(map, name, length, hash);
    return found ? &found->value : insert(arena, map, OL_NEW(arena, entry), name, length, hash);
}

static void *record_in(ol_arena *arena, void **slot, size_t size)
{
    return *slot = *slot ? *slot : ol_alloc(arena, 1, size);
}

void *ol_map_record(ol_arena *arena, ol_map *map, uint64_t key, size_t size)
{
    return record_in(arena, ol_map_slot(arena, map, key), size);
}

void *ol_map_record_named(ol_arena *arena, ol_map *map, const char *name, size_t size)
{
    return record_in(arena, ol_map_slot_named(arena, map, name), size);
}

static bool occupy(ol_map *map, void **slot)
{
    bool is_new = !*slot;
    *slot = map;
    return is_new;
}

bool ol_map_add(ol_arena *arena, ol_map *map, uint64_t key)
{
    return occupy(map, ol_map_slot(arena, map, key));
}

bool ol_map_add_named(ol_arena *arena, ol_map *map, const char *name)
{
    return occupy(map, ol_map_slot_named(arena, map, name));
}
