// The bytes of a command's output.
#pragma once

#include "base/bytes.h"

// It grows by realloc(), since a table runs to megabytes and an arena would keep every old copy.
typedef struct {
    ol_arena *arena; // frees the text, unless it has been detached
    char *text;      // ends with a zero byte, once anything has been added
    size_t size, capacity;
    char **owned;
} ol_buffer;

void ol_grow_buffer(ol_buffer *buffer, size_t more);
// The text is then the caller's to free.
char *ol_detach_text(ol_buffer *buffer);

static inline void ol_append(ol_buffer *buffer, const char *bytes, size_t size)
{
    if (buffer->size + size >= buffer->capacity)
        ol_grow_buffer(buffer, size);
    memcpy(buffer->text + buffer->size, bytes, size);
    buffer->size += size;
    buffer->text[buffer->size] = '\0';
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
