// What readers of one process remember from one command to the next.
//
// Memory that can change is never kept: the user may write to it at any time, and only the debugger
// knows when. The debugger caches reads until then, but serves one only from within a single
// earlier read, so the memo keeps where those lay.
#pragma once

#include "base/bytes.h"

typedef struct ol_memo ol_memo;

// NULL when there is no memory. The rest accept NULL, and never fail: at worst they forget.
ol_memo *ol_memo_create(void);
void ol_memo_destroy(ol_memo *memo);
// Forgets what does not hold for this stop of this process.
void ol_memo_move_to(ol_memo *memo, uint64_t process, uint64_t stop);

// In pages. Spans do not overlap.
void ol_memo_add_span(ol_memo *memo, ol_range span, bool is_readable);

typedef struct {
    uint64_t end; // the first page that is in another span, or in one if this page is in none
    bool is_read, is_unreadable;
} ol_memo_region;

ol_memo_region ol_memo_region_at(ol_memo *memo, uint64_t page);

// Pages that are never written. `key` stands for the image's build and the page's address.
void ol_memo_keep_page(ol_memo *memo, uint64_t key, const uint8_t *bytes, size_t size);
// NULL if it is not kept. It lasts until the next call that changes the memo.
const uint8_t *ol_memo_page(const ol_memo *memo, uint64_t key);

// The quickest round trip that has been seen, in nanoseconds; UINT64_MAX before the first.
uint64_t ol_memo_round_trip(const ol_memo *memo);
void ol_memo_add_round_trip(ol_memo *memo, uint64_t nanoseconds);
