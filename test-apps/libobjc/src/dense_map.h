// A hash table laid out as objc4's DenseMap and DenseSet. A bucket is a key followed by a value
// of any size; all zeroes is an empty map.
#pragma once

#include "hash.h"
#include "signing.h"

struct dense_map {
    signed_ptr buckets;
    uint32_t entry_count;
    uint32_t tombstone_count;
    uint32_t bucket_count;
};

// objc4 constructs some maps on first use, and marks them so.
struct lazy_dense_map {
    struct dense_map map;
    bool constructed;
};

// What C++ keeps in the map's type, and so is not in its memory.
struct dense_shape {
    const struct key_kind *keys;
    size_t bucket_size;
};

struct pointer_bucket {
    const void *key;
    void *value;
};

extern const struct dense_shape pointer_to_pointer;

// Both return a bucket, which stays valid until the next insertion. A new bucket's value is zero.
void *dense_map_find(const struct dense_map *map, const struct dense_shape *shape, const void *key);
void *dense_map_insert(struct dense_map *map, const struct dense_shape *shape, const void *key);

void dense_map_erase(struct dense_map *map, const struct dense_shape *shape, const void *key);
