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

// `base` plus the signed 32-bit offset at `bytes`.
static inline ol_addr ol_relative(ol_addr base, const uint8_t *bytes)
{
    return base + (uint64_t)(int64_t)(int32_t)ol_u32(bytes);
}

static inline bool ol_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline const char *ol_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
