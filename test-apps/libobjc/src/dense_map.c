#include "dense_map.h"

#define EMPTY ((const void *)-1)
#define TOMBSTONE ((const void *)-2)

const struct dense_shape pointer_to_pointer = {&pointer_keys, sizeof(struct pointer_bucket)};

static const void **bucket_at(const struct dense_map *map, const struct dense_shape *shape,
                              uint32_t index)
{
    return (const void **)((char *)strip(map->buckets) + index * shape->bucket_size);
}

// The bucket that holds the key, or else the empty one where it belongs.
static const void **probe(const struct dense_map *map, const struct dense_shape *shape,
                          const void *key)
{
    uint32_t index = shape->keys->hash(key);
    for (uint32_t step = 1;; index += step++) {
        const void **bucket = bucket_at(map, shape, index & (map->bucket_count - 1));
        if (*bucket == EMPTY || (*bucket != TOMBSTONE && shape->keys->equal(*bucket, key)))
            return bucket;
    }
}

void *dense_map_find(const struct dense_map *map, const struct dense_shape *shape, const void *key)
{
    if (!map->entry_count)
        return NULL;
    const void **bucket = probe(map, shape, key);
    return *bucket == EMPTY ? NULL : bucket;
}

static void rehash(struct dense_map *map, const struct dense_shape *shape)
{
    struct dense_map fresh = {.entry_count = map->entry_count, .bucket_count = 4};
    while (fresh.bucket_count < 2 * (map->entry_count + 1))
        fresh.bucket_count *= 2;
    // Not calloc: as in objc4, the value beside an empty key is whatever the heap held.
    fresh.buckets = sign(malloc(fresh.bucket_count * shape->bucket_size));
    for (uint32_t i = 0; i < fresh.bucket_count; i++)
        *bucket_at(&fresh, shape, i) = EMPTY;

    for (uint32_t i = 0; i < map->bucket_count; i++) {
        const void **bucket = bucket_at(map, shape, i);
        if (*bucket != EMPTY && *bucket != TOMBSTONE)
            memcpy(probe(&fresh, shape, *bucket), bucket, shape->bucket_size);
    }
    free(strip(map->buckets));
    *map = fresh;
}

void *dense_map_insert(struct dense_map *map, const struct dense_shape *shape, const void *key)
{
    const void **bucket = dense_map_find(map, shape, key);
    if (bucket)
        return bucket;
    if ((map->entry_count + map->tombstone_count + 1) * 4 > map->bucket_count * 3)
        rehash(map, shape);
    bucket = probe(map, shape, key);
    for (size_t i = 1; i < shape->bucket_size / sizeof *bucket; i++)
        bucket[i] = NULL;
    *bucket = key;
    map->entry_count++;
    return bucket;
}

void dense_map_erase(struct dense_map *map, const struct dense_shape *shape, const void *key)
{
    const void **bucket = dense_map_find(map, shape, key);
    if (bucket) {
        *bucket = TOMBSTONE;
        map->entry_count--;
        map->tombstone_count++;
    }
}
