#include "class_tables.h"

#include "class.h"
#include "class_names.h"
#include "dense_map.h"
#include "log.h"
#include "map_table.h"
#include "options.h"
#include "shared_cache.h"

// Despite its name, it also holds classes that are not realized.
EXPORT_DATA struct map_table *gdb_objc_realized_classes;

// Metaclass to class, for the classes that cannot be found by name because another has it.
static struct map_table *nonmeta_classes SYMBOL("__ZL17nonmeta_class_map");
static struct map_table *future_classes SYMBOL("__ZL22future_named_class_map");
#ifdef SHARED_CACHE
EXPORT_DATA struct map_table **const objc_debug_future_named_class_map = &future_classes;
#endif
static struct dense_map allocated_classes SYMBOL("__ZN4objcL16allocatedClassesE");
static struct lazy_dense_map
    remapped_classes SYMBOL("__ZZL15remappedClassesbE18remapped_class_map");

static const struct dense_shape set_of_classes = {&pointer_keys, sizeof(Class)};

void class_tables_init(uint32_t expected_count)
{
    gdb_objc_realized_classes = map_table_create(&string_keys, expected_count);
}

static Class class_with_mangled_name(const char *name)
{
    Class cls = strip((signed_ptr){(uintptr_t)map_table_get(gdb_objc_realized_classes, name)});
    return cls ? cls : preoptimized_class(name);
}

Class named_class(const char *name)
{
    Class cls = class_with_mangled_name(name);
    char *mangled = cls ? NULL : copy_swift_mangled_name(name);
    if (mangled) {
        cls = class_with_mangled_name(mangled);
        free(mangled);
    }
    return cls;
}

static const char *image_of(Class cls)
{
    const char *path = dyld_image_path_containing_address(cls);
    return path ? path : "??";
}

void add_named_class(Class cls, const char *name, Class replacing)
{
    Class owner = named_class(name);
    if (USES_SHARED_CACHE && owner == cls) // dyld knows it, in a prebuilt app
        return;
    if (!owner || owner == replacing) {
        map_table_set(gdb_objc_realized_classes, name, (void *)sign(cls).bits);
        return;
    }
    inform("Class %s is implemented in both %s (%p) and %s (%p). "
           "One of the two will be used. Which one is undefined.",
           name, image_of(owner), (void *)owner, image_of(cls), (void *)cls);
    if (!nonmeta_classes)
        nonmeta_classes = map_table_create(&pointer_keys, 32);
    map_table_set(nonmeta_classes, class_isa(cls), cls);
}

void forget_class(Class cls)
{
    dense_map_erase(&allocated_classes, &set_of_classes, cls);
    const char *name = class_ro(cls)->name;
    if (class_is_meta(cls))
        map_table_remove(nonmeta_classes, cls);
    else if (name && class_with_mangled_name(name) == cls)
        map_table_remove(gdb_objc_realized_classes, name);
}

void add_allocated_class(Class cls)
{
    if (!dyld_image_header_containing_address(cls))
        dense_map_insert(&allocated_classes, &set_of_classes, cls);
}

Class nonmeta_class(Class meta, Class hint)
{
    for (Class cls = remap_class(hint); cls; cls = class_super(cls))
        if (class_isa(cls) == meta && !class_is_meta(cls))
            return cls;
    const struct class_ro *ro = class_ro(meta);
    if (ro->flags & RO_ROOT)
        return class_super(meta);
    if (ro->nonmeta)
        return ro->nonmeta;
    Class cls = named_class(ro->name);
    if (!cls || class_isa(cls) != meta)
        cls = map_table_get(nonmeta_classes, meta);
    if (!cls)
        fatal("no class for metaclass %p", (void *)meta);
    return cls;
}

Class remap_class(Class cls)
{
    struct pointer_bucket *bucket = dense_map_find(&remapped_classes.map, &pointer_to_pointer, cls);
    return bucket ? bucket->value : cls;
}

void add_remapped_class(Class old, Class replacement)
{
    if (PrintFuture)
        inform("FUTURE: using %p instead of %p for %s", (void *)replacement, (void *)old,
               class_name_for_log(old));
    remapped_classes.constructed = true;
    struct pointer_bucket *bucket =
        dense_map_insert(&remapped_classes.map, &pointer_to_pointer, old);
    bucket->value = replacement;
}

bool any_class_is_remapped(void)
{
    return remapped_classes.constructed;
}

Class reserve_future_class(const char *name)
{
    Class cls = map_table_get(future_classes, name);
    if (cls)
        return cls;
    cls = calloc(1, sizeof *cls);
    if (PrintFuture)
        inform("FUTURE: reserving %p for %s", (void *)cls, name);
    struct class_ro *ro = calloc(1, sizeof *ro);
    ro->name = strdup(name);
    class_install_rw(cls, ro, RW_FUTURE);
    if (!future_classes)
        future_classes = map_table_create(&string_keys, 32);
    map_table_set(future_classes, ro->name, cls);
    return cls;
}

Class take_future_class(const char *name)
{
    return map_table_remove(future_classes, name).value;
}
