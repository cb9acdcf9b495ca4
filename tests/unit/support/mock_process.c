#include "mock_process.h"

#include "mock_target.h"
#include "unit.h"

enum { CONSTRUCTORS = 0x800, CLASSES = 0x808, CODE = 0x1000, FUNCTION_SIZE = 64 };
enum { FRAME_SIZE = MOCK_SLOT_COUNT * 8, PAGE = 4096 };
enum { LC_LOAD_DYLIB = 0xc, LC_ID_DYLIB = 0xd, LC_SEGMENT_64 = 0x19, LC_SOURCE_VERSION = 0x2a };
#define STACK 0x16f000000U

static mock_process described;
static uint8_t *images;

uint8_t *mock_bytes(ol_addr address)
{
    return images + (address - MOCK_HEADER(0));
}

static uint8_t *add_command(uint8_t *header, uint32_t kind, uint32_t size)
{
    uint64_t count = ol_u32(header + 16), used = ol_u32(header + 20);
    uint8_t *command = header + OL_MACHO_HEADER_SIZE + used;
    ol_put_u64(header + 16, (count + 1) | (used + size) << 32);
    ol_put_u64(command, kind | (uint64_t)size << 32);
    return command;
}

static void add_library(uint8_t *header, uint32_t kind, ol_dependency library)
{
    enum { NAME = 28, USE_MARKER = 0x1a741800, USE_DELAYED_INIT = 8 };
    uint8_t *command = add_command(header, kind, 128);
    ol_put_u64(command + 8, NAME | (uint64_t)USE_MARKER << 32);
    command[24] = library.delayed ? USE_DELAYED_INIT : 0;
    memcpy(command + NAME, library.name, strlen(library.name) + 1);
}

static void add_segment(uint8_t *header)
{
    enum { SEGMENT_SIZE = 72, SECTION_SIZE = 80 };
    static const ol_section sections[] = {
        {.name = "__init_offsets", .range = {CONSTRUCTORS, 4}, .type = OL_S_INIT_FUNC_OFFSETS},
        {.name = "__objc_nlclslist", .range = {CLASSES, 8}},
        {.name = "__objc_selrefs", .range = {MOCK_SELECTOR_REFERENCE, 8}},
    };
    uint8_t *segment =
        add_command(header, LC_SEGMENT_64, SEGMENT_SIZE + OL_COUNT(sections) * SECTION_SIZE);
    memcpy(segment + 8, "__TEXT", sizeof "__TEXT");
    ol_put_u64(segment + 32, MOCK_IMAGE_SIZE);
    segment[64] = OL_COUNT(sections);
    for (size_t i = 0; i < OL_COUNT(sections); i++) {
        uint8_t *section = segment + SEGMENT_SIZE + i * SECTION_SIZE;
        memcpy(section, sections[i].name, 16);
        ol_put_u64(section + 32, sections[i].range.start);
        ol_put_u64(section + 40, sections[i].range.size);
        section[64] = sections[i].type;
    }
    ol_put_u64(header + CONSTRUCTORS, MOCK_CONSTRUCTOR);
}

static void write_image(uint8_t *header, const mock_image *image)
{
    ol_put_u64(header, 0xfeedfacf | (uint64_t)(image->is_x86 ? OL_CPU_X86_64 : OL_CPU_ARM64) << 32);
    header[12] = image->file_type ? image->file_type : OL_MH_DYLIB;
    add_segment(header);
    ol_put_u64(add_command(header, LC_SOURCE_VERSION, 16) + 8, (uint64_t)image->release << 40);
    if (!image->file_type)
        add_library(header, LC_ID_DYLIB, (ol_dependency){.name = image->path});
    for (size_t i = 0; i < MOCK_LINK_COUNT && image->links[i].name; i++)
        add_library(header, LC_LOAD_DYLIB, image->links[i]);
}

static bool get_module(ol_target *target, size_t index, ol_module *out)
{
    (void)target;
    if (index < described.image_count)
        *out = (ol_module){.path = described.images[index].path, .header = MOCK_HEADER(index)};
    return index < described.image_count;
}

static uint64_t find_symbol(ol_target *target, size_t index, const char *name)
{
    (void)target;
    bool exists = strcmp(name, "load_images") == 0 || strcmp(name, described.marker) == 0;
    return exists ? MOCK_HEADER(index) + CODE : 0;
}

static ol_location locate(ol_target *target, uint64_t address, bool with_source)
{
    (void)target, (void)with_source;
    size_t depth = (address % MOCK_IMAGE_SIZE - CODE) / FUNCTION_SIZE;
    return (ol_location){.symbol = described.frames[depth].function,
                         .start = address - address % FUNCTION_SIZE};
}

static bool get_thread(ol_target *target, size_t index, ol_thread_identity *out)
{
    (void)target;
    *out = (ol_thread_identity){index + 1, (unsigned)index + 1};
    return index < described.thread_count;
}

static bool get_frame(ol_target *target, size_t thread, size_t depth, ol_frame_extent *out)
{
    (void)target, (void)thread;
    if (depth < described.frame_count)
        *out = (ol_frame_extent){MOCK_HEADER(described.frames[depth].image) + CODE +
                                     depth * FUNCTION_SIZE + 8,
                                 STACK + depth * FRAME_SIZE, STACK + (depth + 1) * FRAME_SIZE};
    return depth < described.frame_count;
}

static bool get_register(ol_target *target, size_t thread, size_t depth, const char *name,
                         uint64_t *out)
{
    (void)target, (void)thread, (void)depth, (void)name;
    *out = 0;
    return false;
}

ol_model *mock_model(mock_process process)
{
    described = process;
    described.marker = process.marker ? process.marker : ol_generations->first_export;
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
    size_t size = process.image_count * MOCK_IMAGE_SIZE;
    images = memset(mock_map(mock, MOCK_HEADER(0), size), 0, size);
    for (size_t i = 0; i < process.image_count; i++)
        write_image(mock_bytes(MOCK_HEADER(i)), &process.images[i]);
    uint8_t *slots = mock_map(mock, STACK, PAGE);
    for (size_t i = 0; i < process.frame_count * MOCK_SLOT_COUNT; i++)
        ol_put_u64(slots + i * 8, process.frames[i / MOCK_SLOT_COUNT].slots[i % MOCK_SLOT_COUNT]);
    return ol_model_create(arena, &mock->target);
}
