#include "realize.h"

#include "categories.h"
#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "class_tree.h"
#include "locks.h"
#include "log.h"
#include "options.h"
#include "selectors.h"

static uint32_t ivar_alignment(const struct ivar *ivar)
{
    return ivar->log2_alignment == UINT32_MAX ? sizeof(void *) : 1U << ivar->log2_alignment;
}

// The superclass may have grown since this class was compiled against it.
static void slide_ivars(Class cls)
{
    uint32_t inherited_size = class_ro(class_super(cls))->instance_size;
    if (class_ro(cls)->instance_start >= inherited_size)
        return;
    struct class_ro *ro = class_writable_ro(cls);
    if (PrintIvars)
        inform("IVARS: sliding ivars for class %s (superclass was %u bytes, now %u)",
               class_name_for_log(cls), ro->instance_start, inherited_size);

    uint32_t count = ro->ivars ? ro->ivars->header.count : 0;
    uint32_t distance = inherited_size - ro->instance_start;
    for (uint32_t i = 0; i < count; i++) {
        const struct ivar *ivar = &ro->ivars->ivars[i];
        if (ivar->offset)
            distance = round_up(distance, ivar_alignment(ivar));
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct ivar *ivar = &ro->ivars->ivars[i];
        if (!ivar->offset)
            continue;
        if (PrintIvars)
            inform("IVARS:    offset %u -> %u for %s (size %u, align %u)", *ivar->offset,
                   *ivar->offset + distance, ivar->name, ivar->size, ivar_alignment(ivar));
        *ivar->offset += (int32_t)distance;
    }
    ro->instance_start += distance;
    ro->instance_size += distance;
}

static id do_nothing(id self)
{
    return self;
}

INLINED void methodize(Class cls, Class previously)
{
    const struct class_ro *ro = class_ro(cls);
    if (PrintConnecting)
        inform("CLASS: methodizing class '%s' %s", class_name_for_log(cls),
               class_is_meta(cls) ? "(meta)" : "");
    method_list_fix_up(list_array_own(list_array_in_ro(ro->methods.bits)),
                       ro->flags & RO_FROM_BUNDLE);

    // A future class can have an rw_ext from before its real ro was known.
    struct class_rw_ext *ext = class_ext(cls);
    if (ext) {
        list_array_prepend_all(&ext->methods, list_array_in_ro(ro->methods.bits));
        list_array_prepend_all(&ext->properties, list_array_in_ro((uintptr_t)ro->properties));
        list_array_prepend_all(&ext->protocols, list_array_in_ro((uintptr_t)ro->protocols));
    }
    // Every class is sent +initialize, so every hierarchy must answer it.
    if (class_isa(cls) == cls && !class_own_method(cls, SELECTOR("initialize")))
        class_add_method(cls, SELECTOR("initialize"), (IMP)do_nothing, "");
    attach_waiting_categories(cls, previously);
}

static void inherit_flags(Class cls)
{
    Class superclass = class_super(cls);
    if (class_ro(cls)->flags & RO_FORBIDS_ASSOCIATED_OBJECTS)
        class_rw(cls)->flags |= RW_FORBIDS_ASSOCIATED_OBJECTS;
    if (superclass) {
        class_rw(cls)->flags |= class_rw(superclass)->flags & RW_FORBIDS_ASSOCIATED_OBJECTS;
        cls->cache_flags |= superclass->cache_flags & CACHE_REQUIRES_RAW_ISA;
    }
}

FRAME Class realize_class(Class cls, Class previously)
{
    if (!cls || class_is_realized(cls))
        return cls;

    // Marked first, because a root class is reached again through its own metaclass.
    struct class_ro *ro = class_ro(cls);
    if (class_is_future(cls))
        class_rw(cls)->flags ^= RW_FUTURE | RW_REALIZED | RW_REALIZING;
    else
        class_install_rw(cls, ro, RW_REALIZED | RW_REALIZING | (ro->flags & RO_META));
    if (PrintConnecting)
        inform("CLASS: realizing class '%s'%s %p %p #0 %s%s", class_name_for_log(cls),
               class_is_meta(cls) ? " (meta)" : "", (void *)cls, (void *)ro,
               class_is_stable_swift(cls) ? "(swift)" : "",
               cls->bits.bits & BITS_SWIFT_LEGACY ? "(pre-stable swift)" : "");

    cls->superclass = sign(realize_class(remap_class(class_super(cls)), NULL));
    cls->isa = sign(realize_class(remap_class(class_isa(cls)), NULL));
    if (class_super(cls) && !class_is_meta(cls))
        slide_ivars(cls);
    inherit_flags(cls);
    class_tree_add(cls);
    methodize(cls, previously);
    return cls;
}

static Class realize_or_ask_swift(Class cls)
{
    const struct class_ro *ro = class_ro(cls);
    if (!class_is_swift(cls) || !(ro->flags & RO_HAS_SWIFT_INITIALIZER))
        return realize_class(cls, NULL);

    if (PrintConnecting)
        inform("CLASS: calling Swift metadata initializer for class '%s' (%p)",
               class_name_for_log(cls), (void *)cls);
    unlock_runtime();
    Class realized = ro->swift_initializer[0](cls, NULL);
    lock_runtime();
    if (realized != cls)
        add_remapped_class(cls, realized);
    return realized;
}

Class realize_class_maybe_swift(Class cls)
{
    return class_is_realized(cls) ? cls : realize_or_ask_swift(cls);
}

// As in objc4, this calls a Swift initializer even if it has already run.
static void realize_image(const struct header_info *image)
{
    struct section classes = image_section(image, "__objc_classlist");
    for (size_t i = 0; i < classes.count; i++) {
        Class cls = remap_class(classes.items[i]);
        if (cls)
            realize_or_ask_swift(cls);
    }
    struct section stubs = image_section(image, "__objc_stublist");
    for (size_t i = 0; i < stubs.count; i++) {
        struct stub_class *stub = stubs.items[i];
        if (remap_class((Class)stub) == (Class)stub) {
            unlock_runtime();
            stub->initializer((Class)stub, NULL);
            lock_runtime();
        }
    }
}

void realize_all_classes(void)
{
    for (struct header_info *image = image_next(NULL); image; image = image_next(image)) {
        if (!(*image_state(image) & IMAGE_ALL_CLASSES_REALIZED))
            realize_image(image);
        *image_state(image) |= IMAGE_ALL_CLASSES_REALIZED;
    }
}
