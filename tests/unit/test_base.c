#include "base/map.h"
#include "support/unit.h"

static void memory_is_zeroed_aligned_and_apart(void)
{
    for (unsigned i = 0; i < 300; i++) {
        size_t size = random_below(i % 10 ? 100 : 300000);
        uint8_t *bytes = ol_alloc(arena, size, 1);
        assert_int_equal((uintptr_t)bytes % _Alignof(uint64_t), 0);
        assert_true(!size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0));
        memset(bytes, 0xff, size);
    }
}

static void overflow(void *context)
{
    ol_alloc(context, SIZE_MAX / 2, 4);
}

static void fail_twice(void *context)
{
    ol_fail(context, "outer: %s", ol_try(context, overflow, context));
}

static void failures_unwind_to_the_nearest_try(void)
{
    assert_string_equal(ol_try(arena, fail_twice, arena), "outer: out of memory");
}

static void allocate_8_gib(void *context)
{
    ol_alloc(context, 8, 1 << 30);
}

static void an_arena_stops_at_its_limit(void)
{
    assert_non_null(strstr(ol_try(arena, allocate_8_gib, arena), "limit of 8 GiB"));
}

static char released[4];

static void release(void *name)
{
    released[strlen(released)] = *(char *)name;
}

static void defer_three(void *context)
{
    for (char *name = "abc"; *name; name++)
        ol_arena_defer(context, release, name);
}

static void releases_run_last_first(void)
{
    ol_arena *own = ol_arena_create();
    assert_null(ol_try(own, defer_three, own));
    assert_string_equal(released, "");
    ol_arena_destroy(own);
    assert_string_equal(released, "cba");
}

static int compare_descending(const void *a, const void *b)
{
    return OL_COMPARE(*(const ol_addr *)b, *(const ol_addr *)a);
}

static void vectors_grow_and_sort(void)
{
    ol_addresses numbers = {0};
    OL_SORT(numbers, compare_descending);
    OL_EACH (number, numbers)
        fail_msg("an empty vector holds " OL_ADDR, number);
    OL_PUSH(arena, numbers, 0);
    while (numbers.count < 1000)
        OL_PUSH(arena, numbers, numbers.items[numbers.count - 1] + 1);
    OL_SORT(numbers, compare_descending);
    ol_addr expected = 1000;
    OL_EACH (number, numbers)
        assert_int_equal(number, --expected);
    assert_int_equal(expected, 0);
}

static void map_slots_stay_put_as_the_map_grows(void)
{
    ol_map numbers = {0}, names = {0};
    void **first = ol_map_slot(arena, &numbers, UINT64_MAX);
    for (uint64_t i = 0; i < 20000; i++) {
        char *name = ol_format(arena, "%" PRIu64, i);
        *ol_map_slot(arena, &numbers, i << 40) = *ol_map_slot_named(arena, &names, name) = name;
    }
    assert_ptr_equal(ol_map_slot(arena, &numbers, UINT64_MAX), first);
    assert_string_equal(ol_map_get(&numbers, 0), "0");
    assert_ptr_equal(ol_map_get(&numbers, 12345UL << 40), ol_map_get_named(&names, "12345"));
    assert_null(ol_map_get(&numbers, 1));
    assert_null(ol_map_get_named(&names, ""));
    assert_true(ol_map_add(arena, &numbers, 1));
    assert_false(ol_map_add(arena, &numbers, 1));
}

static void fields_are_little_endian_and_ranges_half_open(void)
{
    const uint8_t bytes[] = {0xfc, 0xff, 0xff, 0xff, 1, 2, 3, 0x84};
    assert_int_equal(ol_u64(bytes), 0x84030201fffffffc);
    assert_int_equal(ol_relative(0x100000000, bytes), 0xfffffffc);
    assert_true(ol_range_holds((ol_range){UINT64_MAX - 1, 2}, UINT64_MAX));
    assert_false(ol_range_holds((ol_range){8, 8}, 16));
    assert_false(ol_range_holds((ol_range){8, 8}, 7));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(memory_is_zeroed_aligned_and_apart),
        UNIT(failures_unwind_to_the_nearest_try),
        UNIT(an_arena_stops_at_its_limit),
        UNIT(releases_run_last_first),
        UNIT(vectors_grow_and_sort),
        UNIT(map_slots_stay_put_as_the_map_grows),
        UNIT(fields_are_little_endian_and_ranges_half_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
