#include "files/cursor.h"

uint64_t ol_take_big_endian(ol_cursor *cursor, size_t size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | *ol_take(cursor, 1);
    return value;
}

static uint64_t take_leb(ol_cursor *cursor, unsigned *width)
{
    uint64_t value = 0;
    for (*width = 7; *width <= 70; *width += 7) {
        uint8_t byte = *ol_take(cursor, 1);
        value |= (uint64_t)(byte & 0x7f) << (*width - 7);
        if (!(byte & 0x80))
            return value;
    }
    cursor->overrun = true;
    return 0;
}

uint64_t ol_take_uleb(ol_cursor *cursor)
{
    unsigned width;
    return take_leb(cursor, &width);
}

uint64_t ol_take_sleb(ol_cursor *cursor)
{
    unsigned width;
    uint64_t value = take_leb(cursor, &width);
    return width < 64 ? ol_sign_extend(value, width) : value;
}

const char *ol_take_string(ol_cursor *cursor)
{
    const uint8_t *start = ol_cursor_has_more(cursor) ? cursor->span.bytes + cursor->at : NULL;
    const uint8_t *end = start ? memchr(start, 0, cursor->span.size - cursor->at) : NULL;
    cursor->overrun |= !end;
    if (!end)
        return "";
    cursor->at += (size_t)(end - start) + 1;
    return (const char *)start;
}
