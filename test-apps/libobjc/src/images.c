#include "images.h"

#include "shared_cache.h"

enum { IMAGE_FLAGS = IMAGE_LOADED | IMAGE_ALL_CLASSES_REALIZED };

static struct header_info *first_image SYMBOL("_FirstHeader");
static struct header_info *last_image SYMBOL("_LastHeader");

struct section objc_section(const struct mach_header *header, const char *name)
{
    static const char *const segments[] = {"__DATA", "__DATA_CONST", "__DATA_DIRTY"};
    for (size_t i = 0; i < sizeof segments / sizeof *segments; i++) {
        size_t size;
        void **items = getsectiondata(header, segments[i], name, &size);
        if (items)
            return (struct section){items, size / sizeof *items};
    }
    return (struct section){0};
}

static const void *follow(const intptr_t *offset)
{
    return (const void *)((intptr_t)offset + *offset);
}

static void point(intptr_t *offset, const void *target)
{
    *offset = (intptr_t)target - (intptr_t)offset;
}

const struct mach_header *image_header(const struct header_info *image)
{
    return follow(&image->header_offset);
}

struct section image_section(const struct header_info *image, const char *name)
{
    return objc_section(image_header(image), name);
}

bool image_is_bundle(const struct header_info *image)
{
    return image_header(image)->filetype == MH_BUNDLE;
}

bool image_has_category_class_properties(const struct header_info *image)
{
    const struct image_info *info = follow(&image->info_offset);
    return info->flags & IMAGE_HAS_CATEGORY_CLASS_PROPERTIES;
}

bool image_has_preattached_categories(const struct header_info *image)
{
    const struct image_info *info = follow(&image->info_offset);
    return info->flags & IMAGE_HAS_PREATTACHED_CATEGORIES && !preattached_categories_are_disabled();
}

uintptr_t *image_state(const struct header_info *image)
{
    uintptr_t *state = preoptimized_image_state(image);
    return state ? state : (uintptr_t *)&image->state;
}

struct header_info *image_next(const struct header_info *image)
{
    return image ? (struct header_info *)(*image_state(image) & ~(uintptr_t)IMAGE_FLAGS)
                 : first_image;
}

static void set_next(struct header_info *image, struct header_info *next)
{
    if (image)
        *image_state(image) = (*image_state(image) & IMAGE_FLAGS) | (uintptr_t)next;
    else
        first_image = next;
}

struct header_info *image_with_header(const struct mach_header *header)
{
    struct header_info *image = first_image;
    while (image && image_header(image) != header)
        image = image_next(image);
    return image;
}

struct header_info *image_add(const struct mach_header *header)
{
    const void *info = objc_section(header, "__objc_imageinfo").items;
    if (!info || image_with_header(header))
        return NULL;
    struct header_info *image = preoptimized_image(header);
    if (!image) {
        image = calloc(1, sizeof *image);
        point(&image->header_offset, header);
        point(&image->info_offset, info);
    }
    *image_state(image) = IMAGE_LOADED;
    set_next(last_image, image);
    last_image = image;
    return image;
}

void image_remove(struct header_info *image)
{
    struct header_info *previous = NULL;
    while (image_next(previous) != image)
        previous = image_next(previous);
    set_next(previous, image_next(image));
    if (last_image == image)
        last_image = previous;
    free(image);
}
