// Where releases of dyld and objc4 that cannot be run here differ, going by their source.
#include "analysis/progress.h"
#include "objc/methods.h"
#include "support/mock_process.h"
#include "support/unit.h"

static const char *order_under_dyld(unsigned release)
{
    const mock_image images[] = {
        {"/App", OL_MH_EXECUTE,
         .links = {{"/Late", .delayed = true}, {.name = "/Kit"}, {.name = "/User"}}},
        {.path = "/Late"},
        {.path = "/Kit"},
        {"/User", .links = {{.name = "/Late"}}},
        {"/usr/lib/dyld", OL_MH_DYLINKER, .release = release},
    };
    ol_model *model = mock_model((mock_process){images, .image_count = OL_COUNT(images)});
    const ol_mark marks[OL_COUNT(images)] = {0};
    ol_progress progress = ol_find_progress(model, OL_LAUNCH_NOT_BEGUN, (ol_activations){0}, marks);
    ol_strings names = {0};
    OL_EACH (step, progress.steps)
        OL_PUSH(arena, names, step->image->name);
    return ol_join(arena, names, " ");
}

static void dyld_follows_delayed_links_from_1231(void)
{
    assert_string_equal(order_under_dyld(1165), "Kit Late User App");
    assert_string_equal(order_under_dyld(1231), "Late Kit User App");
}

static void rosettas_own_executable_is_not_the_app(void)
{
    const mock_image images[] = {
        {"/usr/libexec/rosetta/runtime", .file_type = OL_MH_EXECUTE},
        {"/App", OL_MH_EXECUTE, .is_x86 = true},
        {"/usr/lib/dyld", OL_MH_DYLINKER, .is_x86 = true},
    };
    const ol_images *found =
        ol_images_of(mock_model((mock_process){images, .image_count = OL_COUNT(images)}));
    assert_string_equal(found->executable->name, "App");
    assert_int_equal(found->all.count, 2);
}

// One method of the shared cache, whose name is as far from its entry as another is from the base
// selector.
static const char *cached_selector(const char *marker)
{
    enum { DISTANCE = 0x100, BASE = 0x200 };
    static const char base_selector[] = "\xf0\x9f\xa4\xaf";
    const mock_image libobjc = {.path = "/usr/lib/libobjc.A.dylib"};
    ol_model *model = mock_model((mock_process){&libobjc, 1, .marker = marker});
    ol_addr list = MOCK_HEADER(0) + MOCK_FREE, entry = list + OL_LIST_HEADER_SIZE;
    ol_put_u64(mock_bytes(list), 0xc000000c | 1ULL << 32);
    ol_put_u64(mock_bytes(entry), DISTANCE);
    ol_put_u64(mock_bytes(MOCK_HEADER(0) + MOCK_SELECTOR_REFERENCE), list + BASE);
    memcpy(mock_bytes(list + BASE), base_selector, sizeof base_selector);
    memcpy(mock_bytes(entry + DISTANCE), "fromEntry", sizeof "fromEntry");
    memcpy(mock_bytes(list + BASE + DISTANCE), "fromBase", sizeof "fromBase");
    const ol_method_list *read = ol_read_method_lists(model, (ol_addresses){&list, 1, 1});
    assert_int_equal(read->methods.count, 1);
    return ol_read_string(model->reader, read->methods.items->selector);
}

static void names_count_from_the_base_selector_from_838(void)
{
    assert_string_equal(cached_selector("objc_debug_constant_cfstring_tag_bits"), "fromEntry");
    assert_string_equal(cached_selector("objc_debug_side_tables_map"), "fromBase");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(dyld_follows_delayed_links_from_1231),
        UNIT(rosettas_own_executable_is_not_the_app),
        UNIT(names_count_from_the_base_selector_from_838),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
