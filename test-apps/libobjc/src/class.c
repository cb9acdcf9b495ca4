#include "class.h"

#include "log.h"

enum { HAS_EXT = 1, BITS_FLAGS = 7 };
#define BITS_HOLD_RW (1UL << 63)

// The stand-in has no method caches, so every class points here for good.
EXPORT_DATA _Alignas(16) const uintptr_t _objc_empty_cache[2];

static void *class_data(Class cls)
{
    return (void *)(cls->bits.bits & CLASS_DATA_MASK);
}

// An ro and an rw both begin with their flags, and the top two tell which this is.
static uint32_t data_flags(Class cls)
{
    return class_is_stub(cls) ? 0 : *(uint32_t *)class_data(cls);
}

bool class_is_realized(Class cls)
{
    return data_flags(cls) & RW_REALIZED;
}

bool class_is_future(Class cls)
{
    return data_flags(cls) & RW_FUTURE;
}

static bool has_rw(Class cls)
{
    return data_flags(cls) & (RW_REALIZED | RW_FUTURE);
}

bool class_is_meta(Class cls)
{
    return data_flags(cls) & RW_META; // the same bit as RO_META
}

Class class_meta(Class cls)
{
    return class_is_meta(cls) ? cls : class_isa(cls);
}

struct class_rw *class_rw(Class cls)
{
    if (!has_rw(cls))
        fatal("class %p was used before it was realized", (void *)cls);
    return class_data(cls);
}

struct class_rw_ext *class_ext(Class cls)
{
    uintptr_t word = has_rw(cls) ? (uintptr_t)strip(class_rw(cls)->ro_or_ext) : 0;
    return word & HAS_EXT ? (struct class_rw_ext *)(word - HAS_EXT) : NULL;
}

struct class_ro *class_ro(Class cls)
{
    if (!has_rw(cls))
        return class_data(cls);
    struct class_rw_ext *ext = class_ext(cls);
    return strip(ext ? ext->ro : class_rw(cls)->ro_or_ext);
}

list_array class_method_lists(Class cls)
{
    struct class_rw_ext *ext = class_ext(cls);
    return ext ? ext->methods : list_array_in_ro(class_ro(cls)->methods.bits);
}

list_array class_property_lists(Class cls)
{
    struct class_rw_ext *ext = class_ext(cls);
    return ext ? ext->properties : list_array_in_ro((uintptr_t)class_ro(cls)->properties);
}

list_array class_protocol_lists(Class cls)
{
    struct class_rw_ext *ext = class_ext(cls);
    return ext ? ext->protocols : list_array_in_ro((uintptr_t)class_ro(cls)->protocols);
}

struct class_rw_ext *class_ensure_ext(Class cls)
{
    struct class_rw_ext *ext = class_ext(cls);
    if (ext)
        return ext;
    ext = calloc(1, sizeof *ext);
    ext->ro = sign(class_ro(cls));
    ext->methods = class_method_lists(cls);
    ext->properties = class_property_lists(cls);
    ext->protocols = class_protocol_lists(cls);
    ext->version = class_is_meta(cls) ? 7 : 0; // what class_getVersion has always answered
    class_rw(cls)->ro_or_ext = sign((char *)ext + HAS_EXT);
    return ext;
}

void class_install_rw(Class cls, struct class_ro *ro, uint32_t flags)
{
    struct class_rw *rw = calloc(1, sizeof *rw);
    rw->flags = flags;
    rw->ro_or_ext = sign(ro);
#ifdef MOVED_LINKS
    rw->link_decoys[0] = class_isa(cls);
    rw->link_decoys[1] = class_super(cls);
#endif
#ifdef MOVED_RO
    rw->ro_decoy = class_super(cls) ? (void *)class_ro(class_super(cls)) : cls;
#endif
    cls->cache_buckets = _objc_empty_cache;
    if (flags & RW_META)
        cls->cache_flags |= CACHE_META | CACHE_REQUIRES_RAW_ISA;
    cls->bits.bits = sign(rw).bits | BITS_HOLD_RW | (cls->bits.bits & BITS_FLAGS);
}

void class_set_ro(Class cls, struct class_ro *ro)
{
    struct class_rw_ext *ext = class_ext(cls);
    *(ext ? &ext->ro : &class_rw(cls)->ro_or_ext) = sign(ro);
}

struct class_ro *class_ro_copy(const struct class_ro *ro)
{
    size_t size = sizeof *ro;
    if (ro->flags & RO_HAS_SWIFT_INITIALIZER)
        size += sizeof *ro->swift_initializer;
    return memcpy(malloc(size), ro, size);
}

struct class_ro *class_writable_ro(Class cls)
{
    if (!(class_rw(cls)->flags & RW_COPIED_RO)) {
        class_set_ro(cls, class_ro_copy(class_ro(cls)));
        class_rw(cls)->flags |= RW_COPIED_RO;
    }
    return class_ro(cls);
}

static void free_if_on_heap(void *block)
{
    if (malloc_size(block))
        free(block);
}

// Lists and names are leaked: a duplicate of the class may share them.
void class_free(Class cls)
{
    if (!class_is_realized(cls))
        return;
    struct class_rw *rw = class_rw(cls);
    struct class_rw_ext *ext = class_ext(cls);
    free_if_on_heap(class_ro(cls));
    if (ext) {
        list_array_free(ext->methods);
        list_array_free(ext->properties);
        list_array_free(ext->protocols);
        free(ext);
    }
    free(rw);
    free_if_on_heap(cls);
}

const struct ivar *class_own_ivar(Class cls, const char *name)
{
    const struct ivar_list *list = class_ro(cls)->ivars;
    for (uint32_t i = 0; list && i < list->header.count; i++)
        if (list->ivars[i].name && strcmp(list->ivars[i].name, name) == 0)
            return &list->ivars[i];
    return NULL;
}

Method class_own_method(Class cls, SEL name)
{
    list_array lists = class_method_lists(cls);
    for (uint32_t i = 0; i < list_array_count(lists); i++) {
        Method method = method_list_find(list_array_at(lists, i), name);
        if (method)
            return method;
    }
    return NULL;
}

void class_add_method(Class cls, SEL name, IMP imp, const char *types)
{
    struct method_list *list = method_list_create(name, imp, types);
    list_array_prepend(&class_ensure_ext(cls)->methods, sign(list).bits);
}
