// Forgets an image. As in objc4, what its categories attached to other images' classes stays
// attached, and so do its protocols: those pointers dangle once the image is gone.
#include "class.h"
#include "class_tables.h"
#include "dispose.h"
#include "dyld_callbacks.h"
#include "load_queues.h"
#include "locks.h"
#include "log.h"
#include "options.h"
#include "unattached.h"

static void unload_categories(struct section categories)
{
    for (size_t i = 0; i < categories.count; i++) {
        const struct category *category = categories.items[i];
        Class cls = remap_class(category->cls);
        if (!cls)
            continue;
        unattached_remove(cls, category);
        unattached_remove(class_isa(cls), category);
        unschedule_category_load(category);
    }
}

static void unload_classes(struct section classes)
{
    // Nothing is freed until all are detached, since detaching a class reads its superclass's rw.
    for (size_t i = 0; i < classes.count; i++) {
        Class cls = remap_class(classes.items[i]);
        if (cls) {
            unschedule_class_load(cls);
            detach_class(class_isa(cls));
            detach_class(cls);
        }
    }
    for (size_t i = 0; i < classes.count; i++) {
        Class cls = remap_class(classes.items[i]);
        if (cls) {
            class_free(class_isa(cls));
            class_free(cls);
        }
    }
}

FRAME void unmap_image(const char *path, const struct mach_header *header)
{
    lock_load_methods();
    lock_runtime();
    if (PrintImages)
        inform("IMAGES: processing 1 newly-unmapped image...\n");
    struct header_info *image = image_with_header(header);
    if (image) {
        if (PrintImages)
            inform("IMAGES: unloading image for %s%s\n", path,
                   image_is_bundle(image) ? " (bundle)" : "");
        unload_categories(image_section(image, "__objc_catlist"));
        unload_classes(image_section(image, "__objc_classlist"));
        image_remove(image);
    }
    unlock_runtime();
    unlock_load_methods();
}
