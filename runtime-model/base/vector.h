// Growable arrays in an arena. A zeroed vector is empty.
#pragma once

#include "base/arena.h"

#include <stdlib.h>

#define OL_VECTOR(type)          \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

// Returns `items`, or a larger copy, with room for `needed` elements.
void *ol_vector_reserve(ol_arena *arena, void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#define OL_RESERVE(arena, vector, needed)                                                  \
    ((vector).items = ol_vector_reserve(arena, (vector).items, &(vector).capacity, needed, \
                                        sizeof *(vector).items))

#define OL_PUSH(arena, vector, ...)                        \
    do {                                                   \
        __typeof__(*(vector).items) pushed_ = __VA_ARGS__; \
        OL_RESERVE(arena, vector, (vector).count + 1);     \
        (vector).items[(vector).count++] = pushed_;        \
    } while (0)

#define OL_SORT(vector, compare)                                                             \
    ((vector).count ? qsort((vector).items, (vector).count, sizeof *(vector).items, compare) \
                    : (void)0)

// Declares `name` as a copy of each element in turn. The vector must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator
#define OL_EACH(name, vector)                                                                   \
    for (__typeof__(*(vector).items) name, *name##_at = (vector).items;                         \
         name##_at && name##_at < (vector).items + (vector).count && (name = *name##_at, true); \
         name##_at++)
// NOLINTEND(bugprone-macro-parentheses)

#define OL_PUSH_ALL(arena, vector, more)   \
    do {                                   \
        __typeof__(more) more_ = more;     \
        OL_EACH (each_, more_)             \
            OL_PUSH(arena, vector, each_); \
    } while (0)

// The -1, 0 or 1 that qsort() wants.
#define OL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef OL_VECTOR(const char *) ol_strings;

const char *ol_join(ol_arena *arena, ol_strings parts, const char *separator);
