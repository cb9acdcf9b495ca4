// Target addresses, and little-endian fields of target bytes. Callers check the bounds.
#pragma once

#include "base/vector.h"

#include <inttypes.h>
#include <string.h>

// An address in the target. It is never dereferenced; 0 is "none".
typedef uint64_t ol_addr;
typedef OL_VECTOR(ol_addr) ol_addresses;
#define OL_ADDR "0x%" PRIx64

typedef struct {
    ol_addr start;
    uint64_t size;
} ol_range;

static inline bool ol_range_holds(ol_range range, ol_addr address)
{
    return address - range.start < range.size;
}

// For bsearch(): 0 if the range holds the address.
static inline int ol_compare_with_range(ol_addr address, ol_range range)
{
    return ol_range_holds(range, address) ? 0 : OL_COMPARE(address, range.start);
}

// For qsort(). It also serves for anything that begins with one, such as a range.
static inline int ol_compare_u64(const void *a, const void *b)
{
    return OL_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static inline bool ol_is_among(ol_addr address, ol_addresses addresses)
{
    OL_EACH (each, addresses)
        if (each == address)
            return true;
    return false;
}

static inline uint16_t ol_u16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t ol_u32(const uint8_t *bytes)
{
    return ol_u16(bytes) | (uint32_t)ol_u16(bytes + 2) << 16;
}

static inline uint64_t ol_u64(const uint8_t *bytes)
{
    return ol_u32(bytes) | (uint64_t)ol_u32(bytes + 4) << 32;
}

static inline void ol_put_u64(uint8_t *bytes, uint64_t value)
{
    for (int i = 0; i < 8; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

// `base` plus the signed 32-bit offset at `bytes`.
static inline ol_addr ol_relative(ol_addr base, const uint8_t *bytes)
{
    return base + (uint64_t)(int64_t)(int32_t)ol_u32(bytes);
}

static inline bool ol_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ol_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

static inline const char *ol_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
