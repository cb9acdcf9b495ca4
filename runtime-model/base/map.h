// Hash tables in an arena, keyed by number or by string. A zeroed map is empty.
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    struct ol_map_entry *head;
} ol_map;

// NULL if absent.
void *ol_map_get(const ol_map *map, uint64_t key);
void *ol_map_get_named(const ol_map *map, const char *name);

// Where the key's value is kept; it holds NULL if the key is new. `name` is not copied.
void **ol_map_slot(ol_arena *arena, ol_map *map, uint64_t key);
void **ol_map_slot_named(ol_arena *arena, ol_map *map, const char *name);

// The key's value, which is `size` zeroed bytes if the key is new.
void *ol_map_record(ol_arena *arena, ol_map *map, uint64_t key, size_t size);
void *ol_map_record_named(ol_arena *arena, ol_map *map, const char *name, size_t size);

uint64_t ol_hash_of_name(const char *name);

// These use the map as a set. True if the key is new.
bool ol_map_add(ol_arena *arena, ol_map *map, uint64_t key);
bool ol_map_add_named(ol_arena *arena, ol_map *map, const char *name);
