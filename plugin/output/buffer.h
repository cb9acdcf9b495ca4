// The bytes of a command's output.
#pragma once

#include "base/bytes.h"

typedef struct {
    ol_arena *arena;
    OL_VECTOR(char) bytes; // always followed by a zero byte, once anything has been added
} ol_buffer;

static inline void ol_append(ol_buffer *buffer, const char *bytes, size_t size)
{
    if (!buffer->bytes.items || buffer->bytes.count + size >= buffer->bytes.capacity)
        OL_RESERVE(buffer->arena, buffer->bytes, buffer->bytes.count + size + 1);
    memcpy(buffer->bytes.items + buffer->bytes.count, bytes, size);
    buffer->bytes.count += size;
}

static inline void ol_append_string(ol_buffer *buffer, const char *text)
{
    ol_append(buffer, text, strlen(text));
}

enum { OL_HEX_SIZE = sizeof "0x0123456789abcdef" };

// Writes "0x…" at the end of `space` and returns its start. A table has three addresses a class,
// for which printf is too slow.
static inline char *ol_hex(char space[OL_HEX_SIZE], uint64_t value)
{
    char *at = space + OL_HEX_SIZE - 1;
    *at = '\0';
    do
        *--at = "0123456789abcdef"[value & 15];
    while (value >>= 4);
    *--at = 'x';
    *--at = '0';
    return at;
}
