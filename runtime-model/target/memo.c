#include "target/memo.h"

#include "base/map.h"

enum { KEPT_LIMIT = 64 << 20 };

typedef struct {
    ol_range pages;
    bool is_readable;
} span;

struct ol_memo {
    uint64_t process, stop, round_trip;
    ol_arena *stop_arena, *process_arena;
    OL_VECTOR(span) spans; // in order
    ol_map pages;
    size_t kept;
};

ol_memo *ol_memo_create(void)
{
    ol_memo *memo = calloc(1, sizeof *memo);
    if (memo)
        memo->round_trip = UINT64_MAX;
    return memo;
}

static void forget_stop(ol_memo *memo)
{
    ol_arena_destroy(memo->stop_arena);
    memo->stop_arena = NULL;
    memset(&memo->spans, 0, sizeof memo->spans);
}

static void forget_pages(ol_memo *memo)
{
    ol_arena_destroy(memo->process_arena);
    memo->process_arena = NULL;
    memo->pages = (ol_map){0};
    memo->kept = 0;
}

void ol_memo_destroy(ol_memo *memo)
{
    if (!memo)
        return;
    forget_stop(memo);
    forget_pages(memo);
    free(memo);
}

void ol_memo_move_to(ol_memo *memo, uint64_t process, uint64_t stop)
{
    if (!memo)
        return;
    if (process != memo->process) {
        forget_pages(memo);
        memo->round_trip = UINT64_MAX;
    }
    if (process != memo->process || stop != memo->stop)
        forget_stop(memo);
    memo->process = process;
    memo->stop = stop;
}

// The index of the first span that ends after the page.
static size_t find_span(const ol_memo *memo, uint64_t page)
{
    size_t low = 0;
    for (size_t high = memo->spans.count; low < high;) {
        size_t middle = (low + high) / 2;
        ol_range pages = memo->spans.items[middle].pages;
        if (pages.start + pages.size <= page)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

typedef struct {
    ol_memo *memo;
    span added;
    uint64_t key;
    const uint8_t *bytes;
    size_t size;
} addition;

static bool add_in(ol_arena **arena, void (*add)(void *), addition *what)
{
    *arena = *arena ? *arena : ol_arena_create();
    return *arena && !ol_try(*arena, add, what);
}

static void insert_span(void *context)
{
    addition *what = context;
    ol_memo *memo = what->memo;
    size_t at = find_span(memo, what->added.pages.start);
    OL_RESERVE(memo->stop_arena, memo->spans, memo->spans.count + 1);
    memmove(memo->spans.items + at + 1, memo->spans.items + at,
            (memo->spans.count++ - at) * sizeof(span));
    memo->spans.items[at] = what->added;
}

void ol_memo_add_span(ol_memo *memo, ol_range pages, bool is_readable)
{
    if (memo && pages.size && !ol_memo_region_at(memo, pages.start).is_unreadable &&
        !add_in(&memo->stop_arena, insert_span, &(addition){memo, .added = {pages, is_readable}}))
        forget_stop(memo);
}

ol_memo_region ol_memo_region_at(ol_memo *memo, uint64_t page)
{
    size_t at = memo ? find_span(memo, page) : 0;
    if (!memo || at == memo->spans.count)
        return (ol_memo_region){UINT64_MAX, false, false};
    span found = memo->spans.items[at];
    if (page < found.pages.start)
        return (ol_memo_region){found.pages.start, false, false};
    return (ol_memo_region){found.pages.start + found.pages.size, found.is_readable,
                            !found.is_readable};
}

static void insert_page(void *context)
{
    addition *what = context;
    ol_memo *memo = what->memo;
    void *copy = memcpy(ol_alloc(memo->process_arena, what->size, 1), what->bytes, what->size);
    *ol_map_slot(memo->process_arena, &memo->pages, what->key) = copy;
    memo->kept += what->size;
}

void ol_memo_keep_page(ol_memo *memo, uint64_t key, const uint8_t *bytes, size_t size)
{
    if (memo && memo->kept < KEPT_LIMIT && !ol_memo_page(memo, key) &&
        !add_in(&memo->process_arena, insert_page,
                &(addition){memo, .key = key, .bytes = bytes, .size = size}))
        forget_pages(memo);
}

const uint8_t *ol_memo_page(const ol_memo *memo, uint64_t key)
{
    return memo ? ol_map_get(&memo->pages, key) : NULL;
}

uint64_t ol_memo_round_trip(const ol_memo *memo)
{
    return memo ? memo->round_trip : UINT64_MAX;
}

void ol_memo_add_round_trip(ol_memo *memo, uint64_t nanoseconds)
{
    if (memo && nanoseconds < memo->round_trip)
        memo->round_trip = nanoseconds;
}
