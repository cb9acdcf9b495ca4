#include "base/arena.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 256 * 1024, ALIGNMENT = 8, LIMIT_GIB = 8 };

typedef struct chunk {
    struct chunk *previous;
    _Alignas(ALIGNMENT) char bytes[];
} chunk;

typedef struct deferred {
    struct deferred *previous;
    void (*release)(void *);
    void *resource;
} deferred;

struct ol_arena {
    chunk *chunks;
    char *next;
    size_t available, used;
    void (*pulse)(void *);
    void *pulse_context;
    deferred *deferred;
    jmp_buf *escape;
    char message[2048];
};

ol_arena *ol_arena_create(void)
{
    return calloc(1, sizeof(ol_arena));
}

void ol_arena_destroy(ol_arena *arena)
{
    if (!arena)
        return;
    while (arena->deferred) {
        deferred *entry = arena->deferred;
        arena->deferred = entry->previous;
        entry->release(entry->resource);
        free(entry);
    }
    while (arena->chunks) {
        chunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    free(arena);
}

void ol_arena_defer(ol_arena *arena, void (*release)(void *), void *resource)
{
    deferred *entry = malloc(sizeof *entry); // ol_alloc() would unwind past the release
    if (!entry) {
        release(resource);
        ol_fail(arena, "out of memory");
    }
    *entry = (deferred){arena->deferred, release, resource};
    arena->deferred = entry;
}

const char *ol_try(ol_arena *arena, void (*work)(void *), void *context)
{
    jmp_buf here, *outer = arena->escape;
    if (setjmp(here)) {
        arena->escape = outer;
        return arena->message;
    }
    arena->escape = &here;
    work(context);
    arena->escape = outer;
    return NULL;
}

void ol_fail(ol_arena *arena, const char *format, ...)
{
    char message[sizeof arena->message]; // an argument may be the previous message
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(arena->message, message, strlen(message) + 1);
    longjmp(*arena->escape, 1);
}

void ol_arena_watch(ol_arena *arena, void (*pulse)(void *), void *context)
{
    arena->pulse = pulse;
    arena->pulse_context = context;
}

void ol_pulse(ol_arena *arena)
{
    if (arena->pulse)
        arena->pulse(arena->pulse_context);
}

static char *add_chunk(ol_arena *arena, size_t size)
{
    if ((arena->used + size) >> 30 >= LIMIT_GIB)
        ol_fail(arena, "this needs more than the limit of %d GiB of memory; narrow it with --image",
                LIMIT_GIB);
    if (arena->used / CHUNK_SIZE != (arena->used + size) / CHUNK_SIZE)
        ol_pulse(arena);
    arena->used += size;
    chunk *added = calloc(1, sizeof *added + size);
    if (!added)
        ol_fail(arena, "out of memory");
    added->previous = arena->chunks;
    arena->chunks = added;
    return added->bytes;
}

void *ol_alloc(ol_arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
        ol_fail(arena, "out of memory");
#ifdef OL_SANITIZE
    return add_chunk(arena, total); // a block each, so that AddressSanitizer sees overruns
#else
    total = total ? (total + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1) : ALIGNMENT;
    if (total > arena->available) {
        if (total > CHUNK_SIZE / 4)
            return add_chunk(arena, total);
        arena->next = add_chunk(arena, CHUNK_SIZE);
        arena->available = CHUNK_SIZE;
    }
    arena->available -= total;
    arena->next += total;
    return arena->next - total;
#endif
}

char *ol_copy_text(ol_arena *arena, const char *text, size_t length)
{
    return memcpy(ol_alloc(arena, length + 1, 1), text, length);
}

const char *ol_keep_text(ol_arena *arena, const char *text)
{
    return text ? ol_copy_text(arena, text, strlen(text)) : NULL;
}

char *ol_vformat(ol_arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = ol_alloc(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *ol_format(ol_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ol_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
