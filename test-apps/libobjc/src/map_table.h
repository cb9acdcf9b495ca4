// A hash table laid out as objc4's NXMapTable. A null table reads as an empty one.
#pragma once

#include "hash.h"

#define MAP_TABLE_NO_KEY ((const void *)-1)

struct map_pair {
    const void *key;
    void *value;
};

struct map_table {
    const struct key_kind *keys;
    uint32_t count;
    uint32_t last_bucket; // a power of two, minus one
    struct map_pair *buckets;
};

struct map_table *map_table_create(const struct key_kind *keys, uint32_t expected_count);
void *map_table_get(const struct map_table *table, const void *key);
void map_table_set(struct map_table *table, const void *key, void *value);

// Returns the pair that was removed, or two nulls.
struct map_pair map_table_remove(struct map_table *table, const void *key);
