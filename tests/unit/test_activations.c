// Stacks in the shapes of Apple's own dyld, which the sandbox's does not have.
#include "analysis/activations.h"
#include "support/mock_target.h"
#include "support/unit.h"

enum { DYLD, LIBDYLD, LIBSYSTEM, LIBOBJC, KIT, APP, IMAGE_COUNT, NO_IMAGE = IMAGE_COUNT };
enum { IMAGE_SIZE = 0x4000, CONSTRUCTORS = 0x800, CONSTRUCTOR = 0x900, CODE = 0x1000 };
enum { FUNCTION_SIZE = 64, SLOT_COUNT = 4, FRAME_SIZE = SLOT_COUNT * 8, PAGE = 4096 };
#define STACK 0x16f000000U
#define HEADER(image) (0x100000000U + (ol_addr)(image) * IMAGE_SIZE)

static const char *const PATHS[] = {"/usr/lib/dyld",
                                    "/usr/lib/system/libdyld.dylib",
                                    "/usr/lib/libSystem.B.dylib",
                                    "/usr/lib/libobjc.A.dylib",
                                    "/Kit",
                                    "/App"};

typedef struct {
    size_t image;
    const char *function;
    uint64_t slots[SLOT_COUNT];
} frame;

static const frame *frames;
static size_t frame_count;

static void put(uint8_t *bytes, uint64_t value)
{
    for (size_t i = 0; i < 8; i++)
        bytes[i] = (uint8_t)(value >> i * 8);
}

static void put_section(uint8_t *bytes, const char *name, uint64_t address, uint64_t size)
{
    memcpy(bytes, name, 16);
    put(bytes + 32, address);
    put(bytes + 40, size);
}

// One segment, with one non-lazy class and one constructor.
static void map_image(mock_target *mock, size_t image)
{
    enum { SEGMENT_SIZE = 72, SECTION_SIZE = 80, COMMAND_SIZE = SEGMENT_SIZE + 2 * SECTION_SIZE };
    uint8_t *bytes = memset(mock_map(mock, HEADER(image), IMAGE_SIZE), 0, IMAGE_SIZE);
    uint8_t *segment = bytes + OL_MACHO_HEADER_SIZE, *sections = segment + SEGMENT_SIZE;
    put(bytes, 0xfeedfacf | (uint64_t)OL_CPU_ARM64 << 32);
    bytes[12] = image == DYLD ? OL_MH_DYLINKER : image == APP ? OL_MH_EXECUTE : OL_MH_DYLIB;
    put(bytes + 16, 1 | (uint64_t)COMMAND_SIZE << 32);
    put(segment, 0x19 | (uint64_t)COMMAND_SIZE << 32);
    memcpy(segment + 8, "__TEXT", sizeof "__TEXT");
    put(segment + 32, IMAGE_SIZE);
    segment[64] = 2;
    put_section(sections, "__objc_nlclslist", CONSTRUCTORS + 8, 8);
    put_section(sections + SECTION_SIZE, "__init_offsets\0", CONSTRUCTORS, 4);
    sections[SECTION_SIZE + 64] = OL_S_INIT_FUNC_OFFSETS;
    put(bytes + CONSTRUCTORS, CONSTRUCTOR);
}

static bool get_module(ol_target *target, size_t index, ol_module *out)
{
    (void)target;
    if (index < IMAGE_COUNT)
        *out = (ol_module){.path = PATHS[index], .header = HEADER(index)};
    return index < IMAGE_COUNT;
}

static uint64_t find_symbol(ol_target *target, size_t index, const char *name)
{
    (void)target;
    return strcmp(name, "load_images") == 0 ? HEADER(index) + CODE : 0;
}

static ol_location locate(ol_target *target, uint64_t address, bool with_source)
{
    (void)target, (void)with_source;
    return (ol_location){.symbol = frames[(address % IMAGE_SIZE - CODE) / FUNCTION_SIZE].function,
                         .start = address - address % FUNCTION_SIZE};
}

static bool get_thread(ol_target *target, size_t index, ol_thread_identity *out)
{
    (void)target;
    *out = (ol_thread_identity){1, 1};
    return index == 0;
}

static bool get_frame(ol_target *target, size_t thread, size_t depth, ol_frame_extent *out)
{
    (void)target, (void)thread;
    if (depth < frame_count)
        *out = (ol_frame_extent){HEADER(frames[depth].image) + CODE + depth * FUNCTION_SIZE + 8,
                                 STACK + depth * FRAME_SIZE, STACK + (depth + 1) * FRAME_SIZE};
    return depth < frame_count;
}

static bool get_register(ol_target *target, size_t thread, size_t depth, const char *name,
                         uint64_t *out)
{
    (void)target, (void)thread, (void)depth, (void)name;
    *out = 0;
    return false;
}

static ol_activations activations_of(const frame *stack, size_t count)
{
    frames = stack;
    frame_count = count;
    mock_target *mock = mock_create(OL_TARGET_PROCESS);
    ol_target_operations *operations = OL_NEW(arena, ol_target_operations);
    *operations = (ol_target_operations){.read = mock->target.operations->read,
                                         .module = get_module,
                                         .find_symbol = find_symbol,
                                         .locate = locate,
                                         .thread = get_thread,
                                         .frame = get_frame,
                                         .frame_register = get_register};
    mock->target.operations = operations;
    for (size_t image = 0; image < IMAGE_COUNT; image++)
        map_image(mock, image);
    uint8_t *slots = mock_map(mock, STACK, PAGE);
    for (size_t i = 0; i < count * SLOT_COUNT; i++)
        put(slots + i * 8, stack[i / SLOT_COUNT].slots[i % SLOT_COUNT]);

    ol_model *model = ol_model_create(arena, &mock->target);
    model->runtime = OL_NEW(arena, ol_runtime);
    *model->runtime =
        (ol_runtime){.image = ol_images_of(model)->all.items[LIBOBJC], .address_mask = UINT64_MAX};
    return ol_find_activations(model, OL_NEW(arena, ol_loads));
}

static void a_stale_header_does_not_name_the_image_being_loaded(void)
{
    const frame stack[] = {
        {APP, "+[Editor load]", {0}},
        {LIBOBJC, "load_images", {0}},
        {DYLD,
         "dyld4::RuntimeState::notifyObjCInit(dyld4::Loader const*)",
         {HEADER(KIT), HEADER(APP), 0, HEADER(APP)}},
        {DYLD, "dyld4::APIs::runAllInitializersForMain()", {0}},
        {DYLD, "start", {0}},
    };
    ol_activation launch = activations_of(stack, OL_COUNT(stack)).items[0];
    assert_int_equal(launch.activity, OL_IN_LOAD_IMAGES);
    assert_string_equal(launch.image->name, "App");
}

static void a_constructor_that_ends_in_dlopen_is_found_in_its_caller(void)
{
    const frame stack[] = {
        {LIBSYSTEM, "malloc", {0}},
        {LIBDYLD, "dyld4::LibSystemHelpers::malloc(unsigned long)", {HEADER(APP) + CONSTRUCTOR}},
        {DYLD, "dyld4::APIs::dlopen_from(char const*, int, void*)", {0}},
        {DYLD,
         "invocation function for block in "
         "dyld4::Loader::findAndRunAllInitializers(dyld4::RuntimeState&) const",
         {HEADER(KIT) + CONSTRUCTOR}},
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
    const frame stack[] = {
        {LIBOBJC, "load_images", {0}},
        {DYLD, "dyld::registerObjCNotifiers()", {HEADER(KIT)}},
        {LIBDYLD, "_dyld_objc_notify_register", {0}},
        {LIBOBJC, "_objc_init", {0}},
        {LIBSYSTEM, "libSystem_initializer", {0}},
        {DYLD, "ImageLoaderMachO::doModInitFunctions()", {HEADER(LIBSYSTEM) + CONSTRUCTOR}},
        {DYLD, "_dyld_start", {0}},
    };
    ol_activations found = activations_of(stack, OL_COUNT(stack));
    assert_int_equal(found.count, 2);
    assert_int_equal(found.items[0].activity, OL_IN_CONSTRUCTOR);
    assert_int_equal(found.items[1].activity, OL_IN_LOAD_IMAGES);
}

static void frames_past_the_entry_point_do_not_hide_main(void)
{
    const frame stack[] = {
        {KIT, "UIApplicationMain", {0}}, {LIBDYLD, "start", {0}}, {NO_IMAGE, NULL, {0}}};
    ol_activations found = activations_of(stack, OL_COUNT(stack));
    assert_int_equal(found.count, 1);
    assert_true(found.items[0].is_launch);
    assert_int_equal(found.items[0].activity, OL_IN_MAIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_stale_header_does_not_name_the_image_being_loaded),
        UNIT(a_constructor_that_ends_in_dlopen_is_found_in_its_caller),
        UNIT(older_dylds_call_load_images_inside_objc_init),
        UNIT(frames_past_the_entry_point_do_not_hide_main),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
