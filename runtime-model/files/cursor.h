// Bytes of a file, and a cursor over them. Reading past the end gives zeros and sets `overrun`.
#pragma once

#include "base/bytes.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} ol_span;

typedef struct {
    ol_span span;
    uint64_t at;
    bool overrun;
} ol_cursor;

static inline bool ol_span_holds(ol_span span, ol_range range)
{
    return range.start <= span.size && range.size <= span.size - range.start;
}

// Empty unless the span holds all of the range.
static inline ol_span ol_subspan(ol_span span, ol_range range)
{
    return range.size && ol_span_holds(span, range)
               ? (ol_span){span.bytes + range.start, range.size}
               : (ol_span){0};
}

static inline bool ol_span_starts_with(ol_span span, const char *prefix)
{
    return span.size && span.size >= strlen(prefix) &&
           memcmp(span.bytes, prefix, strlen(prefix)) == 0;
}

static inline ol_cursor ol_cursor_at(ol_span span, uint64_t offset)
{
    return (ol_cursor){span, offset, false};
}

static inline bool ol_cursor_has_more(const ol_cursor *cursor)
{
    return !cursor->overrun && cursor->at < cursor->span.size;
}

// `size` is at most 8.
static inline const uint8_t *ol_take(ol_cursor *cursor, size_t size)
{
    static const uint8_t zeros[8];
    cursor->overrun |= !ol_span_holds(cursor->span, (ol_range){cursor->at, size});
    if (cursor->overrun)
        return zeros;
    cursor->at += size;
    return cursor->span.bytes + cursor->at - size;
}

uint64_t ol_take_big_endian(ol_cursor *cursor, size_t size);
uint64_t ol_take_uleb(ol_cursor *cursor);
// In two's complement.
uint64_t ol_take_sleb(ol_cursor *cursor);
const char *ol_take_string(ol_cursor *cursor);

static inline uint64_t ol_bits(uint64_t word, unsigned first, unsigned count)
{
    return word >> first & ((1ULL << count) - 1);
}

static inline uint64_t ol_sign_extend(uint64_t value, unsigned width)
{
    uint64_t sign = 1ULL << (width - 1);
    return (value ^ sign) - sign;
}
