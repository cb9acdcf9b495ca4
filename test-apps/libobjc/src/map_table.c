#include "map_table.h"

static bool is_crowded(uint32_t count, uint32_t bucket_count)
{
    return count * 4 > bucket_count * 3;
}

static void allocate_buckets(struct map_table *table, uint32_t bucket_count)
{
    struct map_pair *buckets = malloc(bucket_count * sizeof *buckets);
    for (uint32_t i = 0; i < bucket_count; i++)
        buckets[i] = (struct map_pair){MAP_TABLE_NO_KEY, NULL};
    table->buckets = buckets;
    table->last_bucket = bucket_count - 1;
}

struct map_table *map_table_create(const struct key_kind *keys, uint32_t expected_count)
{
    uint32_t bucket_count = 4;
    while (is_crowded(expected_count, bucket_count))
        bucket_count *= 2;
    struct map_table *table = calloc(1, sizeof *table);
    table->keys = keys;
    allocate_buckets(table, bucket_count);
    return table;
}

// The bucket that holds the key, or else the empty one where it belongs.
static struct map_pair *bucket_for(const struct map_table *table, const void *key)
{
    for (uint32_t i = table->keys->hash(key);; i++) {
        struct map_pair *bucket = &table->buckets[i & table->last_bucket];
        if (bucket->key == MAP_TABLE_NO_KEY || table->keys->equal(bucket->key, key))
            return bucket;
    }
}

void *map_table_get(const struct map_table *table, const void *key)
{
    return table ? bucket_for(table, key)->value : NULL;
}

static void grow(struct map_table *table)
{
    struct map_pair *old = table->buckets;
    uint32_t old_count = table->last_bucket + 1;
    allocate_buckets(table, old_count * 2);
    for (uint32_t i = 0; i < old_count; i++)
        if (old[i].key != MAP_TABLE_NO_KEY)
            *bucket_for(table, old[i].key) = old[i];
    free(old);
}

void map_table_set(struct map_table *table, const void *key, void *value)
{
    struct map_pair *bucket = bucket_for(table, key);
    table->count += bucket->key == MAP_TABLE_NO_KEY;
    *bucket = (struct map_pair){key, value};
    if (is_crowded(table->count, table->last_bucket + 1))
        grow(table);
}

static struct map_pair take(struct map_pair *bucket)
{
    struct map_pair pair = *bucket;
    *bucket = (struct map_pair){MAP_TABLE_NO_KEY, NULL};
    return pair;
}

struct map_pair map_table_remove(struct map_table *table, const void *key)
{
    struct map_pair *bucket = table ? bucket_for(table, key) : NULL;
    if (!bucket || bucket->key == MAP_TABLE_NO_KEY)
        return (struct map_pair){0};
    struct map_pair removed = take(bucket);
    table->count--;

    // The format has no tombstones, so keys that probed past the new hole are placed afresh.
    for (size_t i = bucket - table->buckets + 1;; i++) {
        struct map_pair moved = take(&table->buckets[i & table->last_bucket]);
        if (moved.key == MAP_TABLE_NO_KEY)
            return removed;
        *bucket_for(table, moved.key) = moved;
    }
}
