#include "dyld/macho.h"
#include "support/unit.h"

// The structures of <mach-o/loader.h> as 32-bit words. WORD() packs four characters.
#define WORD(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (uint32_t)(d) << 24)
#define TEXT_SEGMENT WORD('_', '_', 'T', 'E'), WORD('X', 'T', 0, 0), 0, 0
#define FULL_NAME                                                                 \
    WORD('_', '_', 'o', 'b'), WORD('j', 'c', '_', 'c'), WORD('l', 'a', 's', 's'), \
        WORD('l', 'i', 's', 't')

// clang-format off
static const uint32_t IMAGE[] = {
    0xfeedfacf, 0x0100000c, 0x80000002, 6, 5, 256, 0, 0,             // an arm64e dylib
    0x19, 152, TEXT_SEGMENT, 0x4000, 1, 0x8000, 0, 0, 0, 0x8000, 0,  // LC_SEGMENT_64
    5, 5, 1, 0,
    FULL_NAME, TEXT_SEGMENT, 0x5000, 1, 24, 0, 0, 3, 0, 0, 0x10000009, 0, 0, 0,
    0x80000018, 28, 24, 2, 0, 0, 'w',                                // LC_LOAD_WEAK_DYLIB
    0xc, 32, 28, 0x1a741800, 0, 0, 12, 'u',                          // dylib_use_command
    0xd, 28, 24, 2, 0, 0, WORD('m', 'e', 0, 0),                      // LC_ID_DYLIB
    0x7777, 16, 0, 0,                                                // not yet invented
};
// clang-format on
enum { COMMAND_COUNT = 4, COMMANDS_SIZE = 5, SEGMENT_SIZE = 9, SECTION_COUNT = 24, WEAK_NAME = 52 };

static uint8_t *image_with(size_t word, uint32_t value)
{
    uint8_t *bytes = ol_alloc(arena, sizeof IMAGE, 1);
    for (size_t i = 0; i < sizeof IMAGE; i++)
        bytes[i] = (uint8_t)((i / 4 == word ? value : IMAGE[i / 4]) >> i % 4 * 8);
    return bytes;
}

static void load_commands_are_decoded(void)
{
    const uint8_t *bytes = image_with(SIZE_MAX, 0);
    ol_macho macho;
    assert_int_equal(ol_macho_size(bytes), sizeof IMAGE);
    assert_null(ol_macho_parse(arena, bytes, &macho));
    assert_true(ol_macho_is_arm64e(&macho));
    assert_int_equal(macho.base, 0x100004000);
    assert_string_equal(macho.install_name, "me");
    assert_false(macho.segments.items[0].writable);

    const ol_section *section = ol_macho_section(&macho, "__objc_classlist");
    assert_non_null(section);
    assert_int_equal(section->range.start, 0x100005000);
    assert_int_equal(section->range.size, 24);
    assert_int_equal(section->type, OL_S_MOD_INIT_FUNC_POINTERS);
    assert_null(ol_macho_section(&macho, "__objc_class"));

    assert_int_equal(macho.dependencies.count, 2);
    ol_dependency weak = macho.dependencies.items[0], flagged = macho.dependencies.items[1];
    assert_string_equal(weak.name, "w");
    assert_true(weak.weak && !weak.upward && !weak.delayed);
    assert_string_equal(flagged.name, "u");
    assert_true(!flagged.weak && !flagged.reexported && flagged.upward && flagged.delayed);
}

static void a_dylib_extracted_from_the_cache_is_told_by_its_addresses(void)
{
    ol_macho macho = {.file_type = OL_MH_DYLIB, .base = 0x180004000};
    OL_PUSH(arena, macho.segments, {.range = {macho.base, 0x8000}});
    OL_PUSH(arena, macho.segments, {.range = {macho.base + 0x8000, 0x4000}});
    assert_false(ol_macho_is_in_cache(&macho));
    macho.segments.items[1].range.start = 0x1e0000000;
    assert_true(ol_macho_is_in_cache(&macho));
}

static void other_headers_have_no_size(void)
{
    assert_int_equal(ol_macho_size(image_with(0, 0xfeedface)), 0);
    assert_true(ol_macho_is_32_bit(image_with(0, 0xfeedface)));
    assert_int_equal(ol_macho_size(image_with(COMMANDS_SIZE, UINT32_MAX)), 0);
}

static void damage_is_refused(void)
{
    const uint32_t damage[][2] = {
        {COMMAND_COUNT, UINT32_MAX}, {COMMANDS_SIZE, 250},        {SEGMENT_SIZE, 0},
        {SEGMENT_SIZE, UINT32_MAX},  {SECTION_COUNT, UINT32_MAX}, {WEAK_NAME, 0x77777777},
    };
    ol_macho macho;
    for (size_t i = 0; i < OL_COUNT(damage); i++)
        assert_non_null(ol_macho_parse(arena, image_with(damage[i][0], damage[i][1]), &macho));
}

static void names_stay_inside_a_damaged_header(void)
{
    for (unsigned round = 0; round < 5000; round++) {
        const uint8_t *bytes = image_with(8 + random_below(OL_COUNT(IMAGE) - 8), random_below(300));
        ol_macho macho;
        if (ol_macho_parse(arena, bytes, &macho))
            continue;
        OL_EACH (dependency, macho.dependencies)
            assert_in_range((uintptr_t)strchr(dependency.name, 0), (uintptr_t)bytes,
                            (uintptr_t)bytes + sizeof IMAGE - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(load_commands_are_decoded),
        UNIT(a_dylib_extracted_from_the_cache_is_told_by_its_addresses),
        UNIT(other_headers_have_no_size),
        UNIT(damage_is_refused),
        UNIT(names_stay_inside_a_damaged_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
