// Stacks in the shapes of Apple's own dyld, which the sandbox's does not have.
#include "analysis/activations.h"
#include "support/mock_process.h"
#include "support/unit.h"

enum { DYLD, LIBDYLD, LIBSYSTEM, LIBOBJC, KIT, APP, NO_IMAGE };

static const mock_image IMAGES[] = {
    {"/usr/lib/dyld", .file_type = OL_MH_DYLINKER},
    {.path = "/usr/lib/system/libdyld.dylib"},
    {.path = "/usr/lib/libSystem.B.dylib"},
    {.path = "/usr/lib/libobjc.A.dylib"},
    {.path = "/Kit"},
    {"/App", .file_type = OL_MH_EXECUTE},
};

static ol_activations activations_of(const mock_frame *stack, size_t count)
{
    ol_model *model = mock_model((mock_process){IMAGES, NO_IMAGE, stack, count, 1, NULL});
    return ol_find_activations(model, OL_NEW(arena, ol_loads));
}

static void a_stale_header_does_not_name_the_image_being_loaded(void)
{
    const mock_frame stack[] = {
        {APP, "+[Editor load]", {0}},
        {LIBOBJC, "load_images", {0}},
        {DYLD,
         "dyld4::RuntimeState::notifyObjCInit(dyld4::Loader const*)",
         {MOCK_HEADER(KIT), MOCK_HEADER(APP), 0, MOCK_HEADER(APP)}},
        {DYLD, "dyld4::APIs::runAllInitializersForMain()", {0}},
        {DYLD, "start", {0}},
    };
    ol_activation launch = activations_of(stack, OL_COUNT(stack)).items[0];
    assert_int_equal(launch.activity, OL_IN_LOAD_IMAGES);
    assert_string_equal(launch.image->name, "App");
}

static void a_constructor_that_ends_in_dlopen_is_found_in_its_caller(void)
{
    const mock_frame stack[] = {
        {LIBSYSTEM, "malloc", {0}},
        {LIBDYLD,
         "dyld4::LibSystemHelpers::malloc(unsigned long)",
         {MOCK_HEADER(APP) + MOCK_CONSTRUCTOR}},
        {DYLD, "dyld4::APIs::dlopen_from(char const*, int, void*)", {0}},
        {DYLD,
         "invocation function for block in "
         "dyld4::Loader::findAndRunAllInitializers(dyld4::RuntimeState&) const",
         {MOCK_HEADER(KIT) + MOCK_CONSTRUCTOR}},
        {DYLD, "start", {0}},
    };
    ol_activations found = activations_of(stack, OL_COUNT(stack));
    assert_int_equal(found.count, 2);
    assert_int_equal(found.items[0].activity, OL_IN_CONSTRUCTOR);
    assert_string_equal(found.items[0].image->name, "Kit");
    assert_int_equal(found.items[1].activity, OL_IN_DYLD); // whatever its slots hold
}

static void older_dylds_call_load_images_inside_objc_init(void)
{
    const mock_frame stack[] = {
        {LIBOBJC, "load_images", {0}},
        {DYLD, "dyld::registerObjCNotifiers()", {MOCK_HEADER(KIT)}},
        {LIBDYLD, "_dyld_objc_notify_register", {0}},
        {LIBOBJC, "_objc_init", {0}},
        {LIBSYSTEM, "libSystem_initializer", {0}},
        {DYLD,
         "ImageLoaderMachO::doModInitFunctions()",
         {MOCK_HEADER(LIBSYSTEM) + MOCK_CONSTRUCTOR}},
        {DYLD, "_dyld_start", {0}},
    };
    ol_activations found = activations_of(stack, OL_COUNT(stack));
    assert_int_equal(found.count, 2);
    assert_int_equal(found.items[0].activity, OL_IN_CONSTRUCTOR);
    assert_int_equal(found.items[1].activity, OL_IN_LOAD_IMAGES);
}

static void frames_past_the_entry_point_do_not_hide_main(void)
{
    const mock_frame stack[] = {
        {KIT, "UIApplicationMain", {0}}, {LIBDYLD, "start", {0}}, {NO_IMAGE, NULL, {0}}};
    ol_activations found = activations_of(stack, OL_COUNT(stack));
    assert_int_equal(found.count, 1);
    assert_true(found.items[0].is_launch);
    assert_int_equal(found.items[0].activity, OL_IN_MAIN);
}

static void threads_past_the_limit_are_reported(void)
{
    const mock_frame idle = {LIBSYSTEM, "start_wqthread", {0}};
    for (size_t count = 4096; count <= 4097; count++) {
        ol_model *model = mock_model((mock_process){IMAGES, NO_IMAGE, &idle, 1, count, NULL});
        assert_int_equal(ol_stacks_of(model)->threads.count, 4096);
        assert_int_equal(model->problems.count, count - 4096);
        OL_EACH (problem, model->problems)
            assert_non_null(strstr(problem.message, "more than 4096 threads"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_stale_header_does_not_name_the_image_being_loaded),
        UNIT(a_constructor_that_ends_in_dlopen_is_found_in_its_caller),
        UNIT(older_dylds_call_load_images_inside_objc_init),
        UNIT(frames_past_the_entry_point_do_not_hide_main),
        UNIT(threads_past_the_limit_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
