#include "dyld/images.h"

#include "dyld/links.h"

enum { IMAGE_LIMIT = 16384, IMAGE_INFO_SIZE = 24 };

typedef struct ol_mapping {
    ol_range range;
    ol_image *image;
} mapping;

bool ol_is_system_location(const char *path)
{
    // A Mac's own files are also reached through the data volume's mount point.
    return ol_starts_with(path, "/usr/lib/") ||
           (ol_starts_with(path, "/System/") && !ol_starts_with(path, "/System/Volumes/Data/"));
}

static bool is_system_path(const char *path)
{
    const char *root = strstr(path, "/RuntimeRoot/"); // a simulator's
    return ol_is_system_location(root ? root + strlen("/RuntimeRoot") : path);
}

static ol_image *new_image(ol_model *model, const char *path, ol_addr header, size_t module)
{
    ol_image *image = OL_NEW(model->arena, ol_image);
    *image =
        (ol_image){.path = path, .name = ol_base_name(path), .header = header, .module = module};
    return image;
}

// The file stands for the image's constant bytes only if it is the same build, and in the clear.
static bool parse_from_file(ol_model *model, ol_image *image, const ol_module *module)
{
    ol_target *target = model->target;
    uint8_t header[OL_MACHO_HEADER_SIZE];
    if (module->constant_size < sizeof header ||
        target->operations->read_constant(target, image->module, 0, header, sizeof header) !=
            sizeof header)
        return false;
    size_t size = ol_macho_size(header);
    uint8_t *bytes = ol_alloc(model->arena, size, 1);
    if (!size || target->operations->read_constant(target, image->module, 0, bytes, size) != size ||
        ol_macho_parse(model->arena, bytes, &image->macho) ||
        !ol_is_same_build(image->macho.uuid, module->uuid)) {
        image->macho = (ol_macho){0};
        return false;
    }
    if (!image->macho.encrypted)
        ol_reader_add_constant(model->reader, image->module,
                               (ol_range){image->header, module->constant_size});
    return true;
}

static bool parse_from_memory(ol_model *model, ol_image *image)
{
    const uint8_t *header = ol_read(model->reader, image->header, OL_MACHO_HEADER_SIZE);
    if (header && ol_macho_is_32_bit(header))
        ol_fail(model->arena, "%s is 32-bit, and only 64-bit targets are supported", image->name);
    size_t size = header ? ol_macho_size(header) : 0;
    const uint8_t *bytes = size ? ol_read(model->reader, image->header, size) : NULL;
    const char *fault = bytes ? ol_macho_parse(model->arena, bytes, &image->macho)
                              : "its Mach-O header cannot be read";
    if (fault)
        ol_report(model, image->header, "%s is left out: %s", image->name, fault);
    return !fault;
}

// Returns those of `images` whose headers make sense.
static ol_image_list parse_headers(ol_model *model, ol_image_list images)
{
    ol_image_list parsed = {0};
    OL_EACH (image, images)
        if (!image->macho.file_type)
            ol_want(model->reader, image->header, OL_MACHO_HEADER_SIZE);
    OL_EACH (image, images)
        if (image->macho.file_type || parse_from_memory(model, image)) {
            const char *name = image->macho.install_name ? image->macho.install_name : image->path;
            image->slide = image->header - image->macho.base;
            image->is_loader = image->macho.file_type == OL_MH_DYLINKER ||
                               strcmp(name, "/usr/lib/system/libdyld.dylib") == 0;
            image->is_system = image->macho.file_type != OL_MH_EXECUTE &&
                               (image->is_loader || is_system_path(name));
            OL_PUSH(model->arena, parsed, image);
        }
    return parsed;
}

// For a core, LLDB 22 leaves the executable that it was given at its unslid address, as the first
// module, and lists it again where it really is.
static bool is_listed_again(ol_target *target, const ol_module *first)
{
    if (target->kind != OL_TARGET_CORE)
        return false;
    ol_module other;
    for (size_t i = 1; target->operations->module(target, i, &other); i++)
        if (other.header && ol_is_same_build(other.uuid, first->uuid))
            return true;
    return false;
}

static ol_image_list read_modules(ol_model *model)
{
    ol_image_list images = {0};
    ol_module module;
    for (size_t i = 0; model->target->operations->module(model->target, i, &module); i++) {
        if (!module.header || (i == 0 && is_listed_again(model->target, &module)))
            continue;
        ol_image *image = new_image(model, module.path, module.header, i);
        if (!parse_from_file(model, image, &module) || image->macho.encrypted)
            ol_reader_add_unchanging(model->reader, module.uuid,
                                     (ol_range){module.header, module.text_size});
        OL_PUSH(model->arena, images, image);
    }
    return parse_headers(model, images);
}

// The entries of dyld_all_image_infos.infoArray, or NULL.
static const uint8_t *read_dyld_list(ol_model *model, ol_image_list modules, size_t *count)
{
    OL_EACH (image, modules) {
        ol_range section = ol_image_section(image, "__all_image_info");
        const uint8_t *infos = section.size ? ol_read(model->reader, section.start, 16) : NULL;
        *count = infos ? ol_u32(infos + 4) : 0;
        if (!*count || !ol_u64(infos + 8))
            continue;
        const uint8_t *entries = *count <= IMAGE_LIMIT ? ol_read(model->reader, ol_u64(infos + 8),
                                                                 *count * IMAGE_INFO_SIZE)
                                                       : NULL;
        if (!entries)
            ol_report(model, section.start,
                      "dyld's list of images cannot be read or is over the limit of %d, so their "
                      "order may be wrong",
                      IMAGE_LIMIT);
        return entries;
    }
    return NULL;
}

// A debugger's own order depends on what it found before launch; only dyld's tells what was
// inserted and what was opened later.
static void order_as_dyld(ol_model *model, ol_images *images)
{
    size_t count;
    const uint8_t *infos = read_dyld_list(model, images->all, &count);
    images->listed_by_dyld = infos;
    if (!infos)
        return;

    ol_map by_header = {0}, listed = {0};
    OL_EACH (image, images->all)
        *ol_map_slot(model->arena, &by_header, image->header) = image;
    ol_image_list ordered = {0};
    for (const uint8_t *info = infos; info < infos + count * IMAGE_INFO_SIZE;
         info += IMAGE_INFO_SIZE) {
        ol_addr header = ol_u64(info);
        ol_image *image = ol_map_get(&by_header, header);
        if (!ol_map_add(model->arena, &listed, header))
            continue;
        if (!image) {
            const char *path = ol_read_string(model->reader, ol_u64(info + 8));
            image = new_image(model, path ? path : "an unnamed image", header, OL_NO_MODULE);
        }
        OL_PUSH(model->arena, ordered, image);
    }
    OL_EACH (image, images->all)
        if (!ol_map_get(&listed, image->header) &&
            (image->is_loader || image->macho.file_type == OL_MH_EXECUTE))
            OL_PUSH(model->arena, ordered, image);
    images->all = parse_headers(model, ordered);
}

// Under Rosetta, dyld lists the translator's own images ahead of the app.
static ol_image_list without_translator(ol_arena *arena, ol_image_list images)
{
    bool is_x86 = false;
    OL_EACH (image, images)
        is_x86 |= image->is_loader && image->macho.cpu_type == OL_CPU_X86_64;
    ol_image_list rest = {0};
    OL_EACH (image, images)
        if (!is_x86 || image->macho.cpu_type != OL_CPU_ARM64)
            OL_PUSH(arena, rest, image);
    return rest;
}

static void add_mappings(ol_model *model, ol_images *images, ol_image *image)
{
    OL_EACH (segment, image->macho.segments) {
        ol_range range = {segment.range.start + image->slide, segment.range.size};
        // The shared cache's selectors and class names.
        if (strcmp(segment.name, "__OBJC_RO") == 0)
            ol_reader_add_unchanging(model->reader, image->macho.uuid, range);
        // In the shared cache, all images name one __LINKEDIT.
        if (range.size && strcmp(segment.name, "__PAGEZERO") != 0 &&
            strcmp(segment.name, "__LINKEDIT") != 0)
            OL_PUSH(model->arena, images->mappings, {range, image});
    }
}

static void index_images(ol_model *model, ol_images *images)
{
    for (size_t i = 0; i < images->all.count; i++) {
        ol_image *image = images->all.items[i];
        const char *install_name = image->macho.install_name;
        image->index = i;
        if (!images->executable &&
            (image->macho.file_type == OL_MH_EXECUTE || model->target->kind == OL_TARGET_FILES))
            images->executable = image;
        if (install_name && !image->is_loader &&
            strcmp(ol_base_name(install_name), "libobjc.A.dylib") == 0)
            images->libobjc = image;
        add_mappings(model, images, image);
    }
    OL_SORT(images->mappings, ol_compare_u64);
}

ol_images *ol_images_of(ol_model *model)
{
    if (model->images)
        return model->images;
    ol_images *images = OL_NEW(model->arena, ol_images);
    images->all = read_modules(model);
    order_as_dyld(model, images);
    images->all = without_translator(model->arena, images->all);
    index_images(model, images);
    ol_resolve_links(model->arena, images);
    return model->images = images;
}

static int find_mapping(const void *key, const void *element)
{
    return ol_compare_with_range(*(const ol_addr *)key, ((const mapping *)element)->range);
}

ol_image *ol_image_at(ol_model *model, ol_addr address)
{
    ol_images *images = ol_images_of(model);
    if (!images->mappings.count)
        return NULL;
    const mapping *found = bsearch(&address, images->mappings.items, images->mappings.count,
                                   sizeof *found, find_mapping);
    return found ? found->image : NULL;
}

ol_range ol_image_section(const ol_image *image, const char *name)
{
    const ol_section *section = ol_macho_section(&image->macho, name);
    return section ? (ol_range){section->range.start + image->slide, section->range.size}
                   : (ol_range){0};
}

ol_addr ol_image_symbol(ol_model *model, const ol_image *image, const char *name)
{
    if (!image || image->module == OL_NO_MODULE)
        return 0;
    return model->target->operations->find_symbol(model->target, image->module, name);
}

ol_addr ol_main_function(ol_model *model)
{
    const ol_image *executable = ol_images_of(model)->executable;
    return executable && executable->macho.entry_offset
               ? executable->header + executable->macho.entry_offset
               : 0;
}
