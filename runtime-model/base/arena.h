// The arena owns everything that one question about a target allocates, and is how that work ends
// early: a failed allocation, an interrupt or a refusal unwinds to ol_try() with a message.
// Unwinding skips C frames only, so a target's operations must not call back into the model.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define OL_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define OL_COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct ol_arena ol_arena;

// Returns NULL when there is no memory.
ol_arena *ol_arena_create(void);
void ol_arena_destroy(ol_arena *arena);
// For what is not memory, such as a mapped file. Releases run last first.
void ol_arena_defer(ol_arena *arena, void (*release)(void *), void *resource);

// Returns NULL if `work` finished, else its message, which lasts until the arena's next failure.
const char *ol_try(ol_arena *arena, void (*work)(void *), void *context);
_Noreturn void ol_fail(ol_arena *arena, const char *format, ...) OL_PRINTF(2);

// `pulse` is called often while work goes on, to show progress or to call ol_fail(). It must not
// allocate from the arena.
void ol_arena_watch(ol_arena *arena, void (*pulse)(void *), void *context);
// For work that may take long without allocating.
void ol_pulse(ol_arena *arena);

// These never return NULL, and are for use under ol_try(). Memory comes zeroed.
void *ol_alloc(ol_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
char *ol_copy_text(ol_arena *arena, const char *text, size_t length);
// NULL gives NULL.
const char *ol_keep_text(ol_arena *arena, const char *text);
char *ol_format(ol_arena *arena, const char *format, ...) OL_PRINTF(2);
char *ol_vformat(ol_arena *arena, const char *format, va_list arguments);

#define OL_NEW(arena, type) ((type *)ol_alloc(arena, 1, sizeof(type)))
