// Reads a batch of new images. Each step covers the whole batch before the next one starts,
// since an image may refer to any other.
#include "categories.h"
#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "dyld_callbacks.h"
#include "locks.h"
#include "log.h"
#include "options.h"
#include "protocols.h"
#include "read_class.h"
#include "realize.h"
#include "selectors.h"
#include "shared_cache.h"
#include "sign_image.h"
#include "tagged.h"

// A batch is the tail of the image list, so its first image stands for it.
#define EACH_IMAGE(image, batch) \
    for (struct header_info * (image) = (batch); (image); (image) = image_next(image))

INLINED void set_up_for_launch(struct header_info *batch)
{
    uint32_t class_count = 0;
    EACH_IMAGE (image, batch)
        class_count += image_section(image, "__objc_classlist").count;
    tagged_pointers_init();
    if (PrintConnecting)
        inform("CLASS: found %d classes during launch", (int)class_count);
    class_tables_init(class_count);
}

INLINED void unique_selectors(const struct header_info *image)
{
    struct section references = image_section(image, "__objc_selrefs");
    for (size_t i = 0; i < references.count && !in_shared_cache(image); i++)
        references.items[i] = (void *)selector_unique(references.items[i], image_is_bundle(image));
}

INLINED void read_classes(const struct header_info *image)
{
    struct section classes = image_section(image, "__objc_classlist");
    for (size_t i = 0; i < classes.count; i++)
        read_class(classes.items[i], image_is_bundle(image), in_shared_cache(image));
}

INLINED void remap_references(struct section references)
{
    for (size_t i = 0; i < references.count; i++)
        references.items[i] = remap_class(references.items[i]);
}

INLINED void realize_non_lazy_classes(const struct header_info *image)
{
    struct section classes = image_section(image, "__objc_nlclslist");
    for (size_t i = 0; i < classes.count; i++) {
        Class cls = remap_class(classes.items[i]);
        if (cls && class_is_stable_swift(cls) && class_ro(cls)->flags & RO_HAS_SWIFT_INITIALIZER)
            fatal("Swift class %s with a metadata initializer is not allowed to be non-lazy",
                  class_name_for_log(cls));
        realize_class(cls, NULL);
    }
}

// Whoever reserved a future class may fill in instances by hand, so their isa is a plain pointer.
INLINED void realize_future_classes(const struct header_info *image)
{
    struct section classes = image_section(image, "__objc_classlist");
    for (size_t i = 0; i < classes.count; i++) {
        Class cls = remap_class(classes.items[i]);
        if (cls && cls != classes.items[i])
            realize_class(cls, NULL)->cache_flags |= CACHE_REQUIRES_RAW_ISA;
    }
}

INLINED void read_images(struct header_info *batch)
{
    EACH_IMAGE (image, batch)
        unique_selectors(image);
    EACH_IMAGE (image, batch)
        read_classes(image);
    if (any_class_is_remapped()) {
        EACH_IMAGE (image, batch) {
            remap_references(image_section(image, "__objc_classrefs"));
            remap_references(image_section(image, "__objc_superrefs"));
        }
    }
    EACH_IMAGE (image, batch)
        read_protocols(image);
    EACH_IMAGE (image, batch)
        remap_protocol_references(image);
    if (did_initial_attach_categories) {
        EACH_IMAGE (image, batch)
            if (image_has_preattached_categories(image))
                read_categories(image);
        EACH_IMAGE (image, batch)
            if (!image_has_preattached_categories(image))
                read_categories(image);
    }
    EACH_IMAGE (image, batch)
        realize_non_lazy_classes(image);
    if (any_class_is_remapped()) {
        EACH_IMAGE (image, batch)
            realize_future_classes(image);
    }
}

__attribute__((used)) FRAME static void map_images_nolock(unsigned count, BATCH_PARAMETERS)
{
    static bool launched SYMBOL("__ZZ12_read_imagesE8doneOnce");
    if (USES_SHARED_CACHE && launched)
        read_launch_categories();
    if (PrintImages)
        inform("IMAGES: processing %u newly-mapped images...\n", count);

    // Last to first, which decides whose category wins and which duplicate class keeps its name.
    struct header_info *batch = NULL;
    for (unsigned i = count; i-- > 0;) {
        struct header_info *image = image_add(BATCH_IMAGE(i).header);
        if (!image)
            continue;
        sign_image(image);
        if (!batch)
            batch = image;
        if (PrintImages)
            inform("IMAGES: loading image for %s%s%s\n", BATCH_IMAGE(i).path,
                   image_is_bundle(image) ? " (bundle)" : "",
                   image_has_category_class_properties(image) ? " (has class properties)" : "");
    }
    if (!launched) {
        launched = true;
        set_up_for_launch(batch);
    }
    read_images(batch);
}

FRAME void map_images(unsigned count, BATCH_PARAMETERS)
{
    lock_runtime();
    map_images_nolock(count, BATCH_ARGUMENTS);
    unlock_runtime();
}
