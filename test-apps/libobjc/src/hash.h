// Hashing and equality for the two kinds of key that the tables have. The values differ from
// objc4's: arm64e keys its hashes with a secret, so a reader has to scan the buckets anyway.
#pragma once

#include "system.h"

struct key_kind {
    uint32_t (*hash)(const void *key);
    bool (*equal)(const void *a, const void *b);
};

extern const struct key_kind pointer_keys;
extern const struct key_kind string_keys;
