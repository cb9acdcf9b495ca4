// The public functions that make classes at run time. Such a class is realized from birth.
#include "api.h"
#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "class_tree.h"
#include "locks.h"
#include "log.h"
#include "options.h"

static void construct(Class cls, Class isa, Class superclass, const char *name, uint32_t ro_flags)
{
    struct class_ro *ro = calloc(1, sizeof *ro);
    ro->flags = ro_flags;
    ro->name = name;
    if (!(ro_flags & RO_ROOT)) {
        ro->instance_start = ro->instance_size = class_ro(superclass)->instance_size;
        cls->cache_flags = superclass->cache_flags & CACHE_REQUIRES_RAW_ISA;
    } else if (ro_flags & RO_META) {
        ro->instance_start = ro->instance_size = sizeof(struct objc_class);
    } else {
        ro->instance_size = sizeof(struct objc_object);
    }
    cls->isa = sign(isa);
    cls->superclass = sign(superclass);
    class_install_rw(cls, ro,
                     RW_REALIZED | RW_REALIZING | RW_CONSTRUCTING | RW_COPIED_RO |
                         (ro_flags & RO_META));
    class_tree_add(cls);
    add_allocated_class(cls);
}

static bool can_be_subclassed(Class cls)
{
    return class_is_realized(cls) && !(class_rw(cls)->flags & RW_CONSTRUCTING);
}

EXPORT Class objc_allocateClassPair(Class superclass, const char *name, size_t extra_bytes)
{
    if (objc_lookUpClass(name) || (superclass && !can_be_subclassed(superclass)))
        return NULL;
    Class cls = calloc(1, sizeof *cls + extra_bytes);
    Class meta = calloc(1, sizeof *meta + extra_bytes);
    name = strdup(name);
    lock_runtime();
    if (superclass) {
        construct(cls, meta, superclass, name, 0);
        construct(meta, class_isa(class_isa(superclass)), class_isa(superclass), name, RO_META);
    } else {
        construct(cls, meta, NULL, name, RO_ROOT);
        construct(meta, meta, cls, name, RO_ROOT | RO_META);
    }
    unlock_runtime();
    return cls;
}

static void append_ivar(struct class_ro *ro, struct ivar ivar)
{
    uint32_t count = ro->ivars ? ro->ivars->header.count : 0;
    ro->ivars = reallocf(ro->ivars, sizeof *ro->ivars + (count + 1) * sizeof ivar);
    ro->ivars->ivars[count] = ivar;
    ro->ivars->header = (struct list_header){sizeof ivar, count + 1};
}

EXPORT bool class_addIvar(Class cls, const char *name, size_t size, uint8_t log2_alignment,
                          const char *type)
{
    if (!cls)
        return false;
    lock_runtime();
    bool allowed = !class_is_meta(cls) && class_rw(cls)->flags & RW_CONSTRUCTING &&
                   !(name && class_own_ivar(cls, name)) && size <= UINT32_MAX;
    if (allowed) {
        struct class_ro *ro = class_ro(cls);
        // Eight bytes, because x86_64 code loads an offset as a whole word.
        int32_t *offset = calloc(2, sizeof *offset);
        *offset = (int32_t)round_up(ro->instance_size, 1U << log2_alignment);
        append_ivar(ro, (struct ivar){offset, name ? strdup(name) : NULL, strdup(type ? type : ""),
                                      log2_alignment, (uint32_t)size});
        ro->instance_size = *offset + (uint32_t)size;
    }
    unlock_runtime();
    return allowed;
}

static void mark_constructed(Class cls)
{
    class_rw(cls)->flags ^= RW_CONSTRUCTING | RW_REALIZING | RW_CONSTRUCTED;
}

EXPORT void objc_registerClassPair(Class cls)
{
    lock_runtime();
    if (class_rw(cls)->flags & RW_CONSTRUCTING) {
        mark_constructed(class_isa(cls));
        mark_constructed(cls);
        add_named_class(cls, class_ro(cls)->name, NULL);
    } else {
        inform("objc_registerClassPair: class '%s' is not under construction",
               class_name_for_log(cls));
    }
    unlock_runtime();
}

// The methods are copied so that swizzling one class leaves the other alone.
static void copy_lists(Class from, Class to)
{
    struct class_rw_ext *ext = class_ensure_ext(to);
    ext->methods = ext->properties = ext->protocols = (list_array){0};

    list_array lists = class_method_lists(from);
    for (uint32_t i = list_array_count(lists); i-- > 0;)
        list_array_prepend(&ext->methods, sign(method_list_copy(list_array_at(lists, i))).bits);
    lists = class_property_lists(from);
    for (uint32_t i = list_array_count(lists); i-- > 0;)
        list_array_prepend(&ext->properties, (uintptr_t)list_array_at(lists, i));
    lists = class_protocol_lists(from);
    for (uint32_t i = list_array_count(lists); i-- > 0;)
        list_array_prepend(&ext->protocols, (uintptr_t)list_array_at(lists, i));
}

// The duplicate shares the original's metaclass.
EXPORT Class objc_duplicateClass(Class original, const char *name, size_t extra_bytes)
{
    lock_runtime();
    Class duplicate = calloc(1, sizeof *duplicate + extra_bytes);
    *duplicate = *original;
    struct class_ro *ro = class_ro_copy(class_ro(original));
    ro->name = strdup(name);
    class_install_rw(duplicate, ro, (class_rw(original)->flags | RW_COPIED_RO) & ~RW_REALIZING);
    if (class_ext(original) || ro->methods.bits)
        copy_lists(original, duplicate);

    class_tree_add(duplicate);
    add_named_class(duplicate, ro->name, NULL);
    add_allocated_class(duplicate);
    if (PrintConnecting)
        inform("CLASS: realizing class '%s' (duplicate of %s) %p %p", name,
               class_name_for_log(original), (void *)duplicate, (void *)ro);
    unlock_runtime();
    return duplicate;
}
