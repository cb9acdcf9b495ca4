#include "hash.h"

static uint32_t hash_pointer(const void *key)
{
    return (uint32_t)((uintptr_t)key * 0x9e3779b97f4a7c15UL >> 32);
}

static bool same_pointer(const void *a, const void *b)
{
    return a == b;
}

// FNV-1a
static uint32_t hash_string(const void *key)
{
    uint32_t hash = 2166136261U;
    for (const unsigned char *byte = key; *byte; byte++)
        hash = (hash ^ *byte) * 16777619U;
    return hash;
}

static bool same_string(const void *a, const void *b)
{
    return a == b || strcmp(a, b) == 0;
}

const struct key_kind pointer_keys = {hash_pointer, same_pointer};
const struct key_kind string_keys = {hash_string, same_string};
