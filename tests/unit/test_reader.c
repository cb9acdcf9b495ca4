#include "support/mock_target.h"
#include "support/unit.h"
#include "target/reader.h"

#define PAGE 4096UL
#define BASE 0x100000000UL

static mock_target *mock;
static ol_reader *reader;

static void start(ol_target_kind kind)
{
    mock = mock_create(kind);
    reader = ol_reader_create(arena, &mock->target);
}

static void assert_reads(ol_addr address, const uint8_t *expected, size_t size)
{
    const uint8_t *bytes = ol_read(reader, address, size);
    assert_non_null(bytes);
    assert_memory_equal(bytes, expected, size);
}

static void near_wants_share_a_read_and_far_ones_do_not(void)
{
    start(OL_TARGET_PROCESS);
    uint8_t *memory = mock_map(mock, BASE, 200 * PAGE);
    const size_t pages[] = {9, 0, 3, 199};
    for (size_t i = 0; i < OL_COUNT(pages); i++)
        ol_want(reader, BASE + pages[i] * PAGE + 8, 8);
    assert_int_equal(mock->reads, 0);
    for (size_t i = 0; i < OL_COUNT(pages); i++)
        assert_reads(BASE + pages[i] * PAGE + 8, memory + pages[i] * PAGE + 8, 8);
    assert_reads(BASE + 5 * PAGE, memory + 5 * PAGE, PAGE); // came with the gap
    assert_int_equal(mock->reads, 2);
    assert_int_equal(mock->bytes_requested, 11 * PAGE);
}

static void a_hole_costs_only_its_own_page_and_is_asked_for_once(void)
{
    start(OL_TARGET_PROCESS);
    mock->is_all_or_nothing = true;
    uint8_t *before = mock_map(mock, BASE, 20 * PAGE);
    uint8_t *after = mock_map(mock, BASE + 21 * PAGE, 43 * PAGE);
    assert_null(ol_read(reader, BASE, 64 * PAGE));
    size_t reads = mock->reads;
    assert_in_range(reads, 1, 24);
    assert_reads(BASE, before, 20 * PAGE);
    assert_reads(BASE + 21 * PAGE, after, 43 * PAGE);
    assert_null(ol_read(reader, BASE + 20 * PAGE - 1, 2));
    assert_int_equal(mock->reads, reads);
}

static void a_long_hole_is_not_tried_page_by_page(void)
{
    start(OL_TARGET_PROCESS);
    mock_map(mock, BASE, PAGE);
    uint8_t *after = mock_map(mock, BASE + 50000 * PAGE, 2 * PAGE);
    ol_want(reader, BASE, 50002 * PAGE);
    assert_reads(BASE + 50000 * PAGE, after, 2 * PAGE);
    assert_null(ol_read(reader, BASE, 50002 * PAGE));
    assert_in_range(mock->reads, 1, 80);
}

static void random_reads_agree_with_memory(void)
{
    enum { PAGES = 48 };
    for (unsigned round = 0; round < 40; round++) {
        start(OL_TARGET_PROCESS);
        mock->is_all_or_nothing = round % 2;
        for (size_t page = 0; page < PAGES; page++)
            if (random_below(5))
                mock_map(mock, BASE + page * PAGE, PAGE);
        for (unsigned step = 0; step < 60; step++) {
            ol_addr address = BASE + random_below(PAGES * PAGE);
            uint8_t expected[3 * PAGE];
            size_t size = 1 + random_below(sizeof expected);
            if (random_below(2))
                ol_want(reader, address, size);
            else if (mock->target.operations->read(&mock->target, address, expected, size) == size)
                assert_reads(address, expected, size);
            else
                assert_null(ol_read(reader, address, size));
        }
    }
}

static void strings_cross_pages_and_must_end(void)
{
    start(OL_TARGET_PROCESS);
    char *memory = (char *)mock_map(mock, BASE, 8 * PAGE);
    memcpy(memory + PAGE - 3, "across", sizeof "across");
    assert_non_null(ol_read(reader, BASE, 1)); // so that the two pages are fetched apart
    assert_string_equal(ol_read_string(reader, BASE + PAGE - 3), "across");
    assert_null(ol_read_string(reader, BASE + 2 * PAGE));
    assert_null(ol_read_string(reader, BASE + 8 * PAGE - 5));

    memory = (char *)mock_map(mock, 2 * BASE, PAGE);
    memcpy(memory + PAGE - sizeof "last", "last", sizeof "last");
    assert_string_equal(ol_read_string(reader, 2 * BASE + PAGE - sizeof "last"), "last");
}

static void a_core_may_hold_part_of_a_page(void)
{
    start(OL_TARGET_CORE);
    uint8_t *memory = mock_map(mock, BASE + 100, 200);
    assert_reads(BASE + 100, memory, 200);
    assert_null(ol_read(reader, BASE + 99, 2));
    assert_null(ol_read(reader, BASE + 299, 2));
}

static void constant_pages_come_from_the_file(void)
{
    start(OL_TARGET_PROCESS);
    uint8_t *memory = mock_map(mock, BASE, 2 * PAGE);
    ol_reader_add_constant(reader, 0, (ol_range){BASE, PAGE + 100});
    assert_reads(BASE + PAGE - 1, (uint8_t[]){MOCK_FILE_BYTE}, 1);
    assert_int_equal(mock->reads, 0);
    assert_reads(BASE + PAGE, memory + PAGE, 8); // this page is only partly constant
}

static void absurd_requests_never_reach_the_target(void)
{
    start(OL_TARGET_PROCESS);
    uint64_t value = 1;
    assert_false(ol_read_u64(reader, 0, &value));
    assert_int_equal(value, 0);
    assert_null(ol_read(reader, UINT64_MAX - 3, 8));
    assert_null(ol_read(reader, BASE, OL_READ_LIMIT + 1UL));
    assert_null(ol_read(reader, BASE, SIZE_MAX));
    assert_null(ol_read_string(reader, UINT64_MAX));
    assert_int_equal(mock->reads, 0);
}

static void read_a_byte(void *context)
{
    ol_read(context, BASE, 1);
}

static void an_interrupt_ends_the_work(void)
{
    start(OL_TARGET_PROCESS);
    mock->is_interrupted = true;
    assert_string_equal(ol_try(arena, read_a_byte, reader), "interrupted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(near_wants_share_a_read_and_far_ones_do_not),
        UNIT(a_hole_costs_only_its_own_page_and_is_asked_for_once),
        UNIT(a_long_hole_is_not_tried_page_by_page),
        UNIT(random_reads_agree_with_memory),
        UNIT(strings_cross_pages_and_must_end),
        UNIT(a_core_may_hold_part_of_a_page),
        UNIT(constant_pages_come_from_the_file),
        UNIT(absurd_requests_never_reach_the_target),
        UNIT(an_interrupt_ends_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
