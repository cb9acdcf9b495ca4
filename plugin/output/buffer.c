#include "output/buffer.h"

enum { FIRST_CAPACITY = 1024 };

static void release(void *owned)
{
    free(*(char **)owned);
}

void ol_grow_buffer(ol_buffer *buffer, size_t more)
{
    if (!buffer->owned) {
        buffer->owned = OL_NEW(buffer->arena, char *);
        ol_arena_defer(buffer->arena, release, buffer->owned);
    }
    ol_pulse(buffer->arena);
    size_t capacity = (buffer->size + more) * 2 + FIRST_CAPACITY;
    char *grown = realloc(buffer->text, capacity);
    if (!grown)
        ol_fail(buffer->arena, "out of memory");
    *buffer->owned = buffer->text = grown;
    buffer->capacity = capacity;
}

char *ol_detach_text(ol_buffer *buffer)
{
    *buffer->owned = NULL;
    return buffer->text;
}
