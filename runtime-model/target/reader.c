#include "target/reader.h"

#include "base/clock.h"
#include "base/map.h"
#include "target/memo.h"

enum {
    PAGE = 4096,
    // How many unwanted pages cost less to fetch than another request does.
    GAP_PAGES_NEAR = 4,
    GAP_PAGES_FAR = 16,
    // In nanoseconds. A read that takes less than the first came from the debugger's cache.
    LEAST_ROUND_TRIP = 15 * 1000,
    FAR_ROUND_TRIP = 500 * 1000,
    // Bounds what a failed span wastes and how long an interrupt waits.
    SPAN_PAGES = 1024,
    TRUSTED_PAGES = 64,
    // After this many unreadable pages in a row, the next are not tried until they are read.
    HOLE_PAGES = 16,
    USUAL_STRING = 64,
    RECENT_PAGES = 64,
};

typedef struct {
    ol_range range;
    size_t module;  // whose file has it, or NO_FILE
    uint64_t build; // from the image's UUID
} constant;

#define NO_FILE SIZE_MAX

// What the page table holds for a page that has no bytes.
static const uint8_t WANTED[1], UNREADABLE[1];

struct ol_reader {
    ol_arena *arena;
    ol_target *target;
    ol_map pages; // page number -> its bytes, WANTED or UNREADABLE
    struct {
        uint64_t number;
        void **slot;
    } recent[RECENT_PAGES];
    ol_addresses wanted; // page numbers
    OL_VECTOR(constant) constants;
    bool constants_sorted;
    size_t bytes_read;
    ol_range hole; // the latest run of unreadable pages in this fetch
};

ol_reader *ol_reader_create(ol_arena *arena, ol_target *target)
{
    ol_reader *reader = OL_NEW(arena, ol_reader);
    reader->arena = arena;
    reader->target = target;
    return reader;
}

static void **page_slot(ol_reader *reader, uint64_t number)
{
    size_t index = number % RECENT_PAGES;
    if (!reader->recent[index].slot || reader->recent[index].number != number) {
        reader->recent[index].slot = ol_map_slot(reader->arena, &reader->pages, number);
        reader->recent[index].number = number;
    }
    return reader->recent[index].slot;
}

static bool has_bytes(const void *page)
{
    return page && page != WANTED && page != UNREADABLE;
}

void ol_reader_add_constant(ol_reader *reader, size_t module, ol_range range)
{
    OL_PUSH(reader->arena, reader->constants, {range, module, 0});
    reader->constants_sorted = false;
}

void ol_reader_add_unchanging(ol_reader *reader, const uint8_t uuid[16], ol_range range)
{
    uint64_t build = ol_u64(uuid) ^ ol_u64(uuid + 8);
    if (build && range.size)
        OL_PUSH(reader->arena, reader->constants, {range, NO_FILE, build});
    reader->constants_sorted = false;
}

static int find_constant(const void *key, const void *element)
{
    return ol_compare_with_range(*(const ol_addr *)key, ((const constant *)element)->range);
}

static const constant *constant_at(ol_reader *reader, uint64_t page)
{
    ol_addr address = page * PAGE;
    if (!reader->constants.count)
        return NULL;
    if (!reader->constants_sorted)
        OL_SORT(reader->constants, ol_compare_u64);
    reader->constants_sorted = true;
    const constant *found = bsearch(&address, reader->constants.items, reader->constants.count,
                                    sizeof *found, find_constant);
    return found && ol_range_holds(found->range, address + PAGE - 1) ? found : NULL;
}

// NULL if the page has to come from the target.
static const uint8_t *constant_page(ol_reader *reader, uint64_t number)
{
    ol_target *target = reader->target;
    const constant *found = constant_at(reader, number);
    const uint8_t *kept = found && found->module == NO_FILE
                              ? ol_memo_page(target->memo, found->build + number)
                              : NULL;
    if (kept)
        return memcpy(ol_alloc(reader->arena, PAGE, 1), kept, PAGE);
    if (!found || found->module == NO_FILE)
        return NULL;
    uint8_t *page = ol_alloc(reader->arena, PAGE, 1);
    size_t size = target->operations->read_constant(target, found->module,
                                                    number * PAGE - found->range.start, page, PAGE);
    return size == PAGE ? page : NULL;
}

static bool is_plausible(ol_addr address, size_t size)
{
    return address >= PAGE && size <= OL_READ_LIMIT && address < UINT64_MAX - size - PAGE;
}

static void fetch_span(ol_reader *reader, const uint64_t *pages, size_t count, bool is_new);

// A damaged count asks for megabytes that are not there, which would cost a request a page.
static bool ends_in_memory(ol_reader *reader, ol_addr address, size_t size)
{
    uint64_t last = (address + size - 1) / PAGE;
    void **slot = size > (size_t)TRUSTED_PAGES * PAGE ? page_slot(reader, last) : NULL;
    if (slot && !*slot)
        *slot = (void *)constant_page(reader, last);
    if (slot && !*slot)
        fetch_span(reader, &last, 1, !ol_memo_region_at(reader->target->memo, last).is_read);
    return !slot || *slot != UNREADABLE;
}

void ol_want(ol_reader *reader, ol_addr address, size_t size)
{
    if (!size || !is_plausible(address, size) || !ends_in_memory(reader, address, size))
        return;
    for (uint64_t number = address / PAGE; number <= (address + size - 1) / PAGE; number++) {
        void **slot = page_slot(reader, number);
        if (*slot)
            continue;
        *slot = (void *)constant_page(reader, number);
        if (!*slot) {
            *slot = (void *)WANTED;
            OL_PUSH(reader->arena, reader->wanted, number);
        }
    }
}

void ol_want_string(ol_reader *reader, ol_addr address)
{
    ol_want(reader, address, USUAL_STRING);
}

// Returns how many whole pages it read.
static size_t read_pages(ol_reader *reader, ol_range pages, bool is_new, uint8_t *buffer)
{
    ol_target *target = reader->target;
    if (target->operations->interrupted && target->operations->interrupted(target))
        ol_fail(reader->arena, "interrupted");
    ol_pulse(reader->arena);
    uint64_t start = ol_now();
    size_t whole =
        target->operations->read(target, pages.start * PAGE, buffer, pages.size * PAGE) / PAGE;
    reader->bytes_read += whole * PAGE;
    uint64_t taken = ol_now() - start;
    if (is_new && whole && taken >= LEAST_ROUND_TRIP)
        ol_memo_add_round_trip(target->memo, taken);
    if (is_new)
        ol_memo_add_span(target->memo, (ol_range){pages.start, whole || pages.size > 1 ? whole : 1},
                         whole);
    return whole;
}

// Reads from the first of `pages` through the last, and returns how many of them that settled.
static size_t read_span(ol_reader *reader, const uint64_t *pages, size_t count, bool is_new,
                        uint8_t *buffer)
{
    size_t whole =
        read_pages(reader, (ol_range){pages[0], pages[count - 1] - pages[0] + 1}, is_new, buffer);
    for (size_t i = 0; i < whole; i++) {
        void **slot = page_slot(reader, pages[0] + i);
        const constant *unchanging = has_bytes(*slot) ? NULL : constant_at(reader, pages[0] + i);
        if (unchanging && unchanging->module == NO_FILE)
            ol_memo_keep_page(reader->target->memo, unchanging->build + pages[0] + i,
                              buffer + i * PAGE, PAGE);
        if (!has_bytes(*slot))
            *slot = buffer + i * PAGE;
    }
    size_t settled = 0;
    while (settled < count && pages[settled] < pages[0] + whole)
        settled++;
    return settled;
}

static bool extend_hole(ol_reader *reader, uint64_t page)
{
    bool is_next = page == reader->hole.start + reader->hole.size;
    reader->hole.size += is_next;
    return is_next;
}

// Returns how many of `pages` continue a long hole, and are no longer wanted.
static size_t skip_hole(ol_reader *reader, const uint64_t *pages, size_t count)
{
    size_t skipped = 0;
    while (skipped < count && reader->hole.size >= HOLE_PAGES &&
           extend_hole(reader, pages[skipped]))
        *page_slot(reader, pages[skipped++]) = NULL;
    return skipped;
}

// LLDB may return nothing for a span that has a hole anywhere, so a failed one is halved.
static void fetch_span(ol_reader *reader, const uint64_t *pages, size_t count, bool is_new)
{
    uint64_t first = pages[0];
    uint8_t *buffer = ol_alloc(reader->arena, pages[count - 1] - first + 1, PAGE);
    for (size_t attempt = count; count;) {
        size_t settled =
            read_span(reader, pages, attempt, is_new, buffer + (pages[0] - first) * PAGE);
        if (!settled && attempt > 1) {
            attempt /= 2;
            continue;
        }
        if (!settled)
            *page_slot(reader, pages[0]) = (void *)UNREADABLE;
        if (!settled && !extend_hole(reader, pages[0]))
            reader->hole = (ol_range){pages[0], 1};
        size_t passed = settled ? settled : 1 + skip_hole(reader, pages + 1, count - 1);
        pages += passed;
        count -= passed;
        attempt = settled ? attempt * 2 : 1;
        attempt = attempt < count ? attempt : count;
    }
}

static void fetch_wanted(ol_reader *reader)
{
    OL_SORT(reader->wanted, ol_compare_u64);
    const uint64_t *pages = reader->wanted.items;
    size_t count = reader->wanted.count;
    reader->wanted.count = 0;
    ol_memo *memo = reader->target->memo;
    reader->hole = (ol_range){0};
    for (size_t first = 0, end; first < count; first = end) {
        end = first + skip_hole(reader, pages + first, count - first);
        if (end > first)
            continue;
        ol_memo_region region = ol_memo_region_at(memo, pages[first]);
        uint64_t gap = ol_memo_round_trip(memo) < FAR_ROUND_TRIP ? GAP_PAGES_NEAR : GAP_PAGES_FAR;
        for (end = first + 1; end < count && pages[end] < region.end; end++)
            if (pages[end] - pages[end - 1] > gap + 1 || pages[end] - pages[first] >= SPAN_PAGES)
                break;
        if (region.is_unreadable)
            *page_slot(reader, pages[first]) = (void *)UNREADABLE;
        else
            fetch_span(reader, pages + first, end - first, !region.is_read);
    }
}

static const uint8_t *page_at(ol_reader *reader, uint64_t number)
{
    void **slot = page_slot(reader, number);
    // The first fetch may pass over it, if it comes straight after a hole.
    for (int round = 0; round < 2 && (!*slot || *slot == WANTED); round++) {
        ol_want(reader, number * PAGE, 1);
        fetch_wanted(reader);
    }
    return has_bytes(*slot) ? *slot : NULL;
}

// A core may hold only part of a page, as it does at the top of a stack.
static const uint8_t *read_exactly(ol_reader *reader, ol_addr address, size_t size)
{
    if (reader->target->kind != OL_TARGET_CORE || size > PAGE)
        return NULL;
    uint8_t *bytes = ol_alloc(reader->arena, size, 1);
    size_t got = reader->target->operations->read(reader->target, address, bytes, size);
    return got == size ? bytes : NULL;
}

const uint8_t *ol_read(ol_reader *reader, ol_addr address, size_t size)
{
    if (!is_plausible(address, size) || !ends_in_memory(reader, address, size))
        return NULL;
    uint64_t first = address / PAGE, last = size ? (address + size - 1) / PAGE : first;
    if (last > first)
        ol_want(reader, address, size);
    const uint8_t *start = page_at(reader, first);
    bool contiguous = true;
    for (uint64_t number = first + 1; start && number <= last; number++) {
        const uint8_t *page = page_at(reader, number);
        contiguous &= (uintptr_t)page == (uintptr_t)start + (number - first) * PAGE;
        start = page ? start : NULL;
    }
    if (!start)
        return read_exactly(reader, address, size);
    if (contiguous)
        return start + address % PAGE;

    uint8_t *copy = ol_alloc(reader->arena, size, 1);
    for (size_t done = 0, part; done < size; done += part) {
        size_t offset = (address + done) % PAGE;
        part = size - done < PAGE - offset ? size - done : PAGE - offset;
        memcpy(copy + done, (uint8_t *)*page_slot(reader, (address + done) / PAGE) + offset, part);
    }
    return copy;
}

bool ol_read_u32(ol_reader *reader, ol_addr address, uint32_t *out)
{
    const uint8_t *bytes = ol_read(reader, address, 4);
    *out = bytes ? ol_u32(bytes) : 0;
    return bytes;
}

bool ol_read_u64(ol_reader *reader, ol_addr address, uint64_t *out)
{
    const uint8_t *bytes = ol_read(reader, address, 8);
    *out = bytes ? ol_u64(bytes) : 0;
    return bytes;
}

const char *ol_read_string(ol_reader *reader, ol_addr address)
{
    for (size_t length = 0; length < OL_STRING_LIMIT;) {
        size_t rest = PAGE - (address + length) % PAGE;
        const uint8_t *bytes = ol_read(reader, address + length, rest);
        if (!bytes)
            return NULL;
        const uint8_t *end = memchr(bytes, 0, rest);
        if (end)
            return (const char *)(length
                                      ? ol_read(reader, address, length + (size_t)(end - bytes) + 1)
                                      : bytes);
        length += rest;
    }
    return NULL;
}

size_t ol_bytes_read(const ol_reader *reader)
{
    return reader->bytes_read;
}
