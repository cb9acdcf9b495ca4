#include "unit.h"

ol_arena *arena;
static uint64_t seed;

static void call(void *test)
{
    ((unit_test *)test)->function();
}

void run_in_arena(void **state)
{
    ol_arena_destroy(arena); // the last test's: a failed assertion does not come back here
    arena = ol_arena_create();
    assert_non_null(arena);
    seed = 1;
    const char *failure = ol_try(arena, call, *state);
    if (failure)
        fail_msg("%s", failure);
}

uint32_t random_below(uint32_t limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(seed >> 33) % limit;
}

const char *repeated(const char *text, size_t times)
{
    size_t length = strlen(text);
    char *all = ol_alloc(arena, length * times + 1, 1);
    for (size_t i = 0; i < length * times; i++)
        all[i] = text[i % length];
    return all;
}
