#include "objc/flags.h"

static const ol_flag RO_FLAGS[] = {
    {1U << 0, "RO_META", NULL},
    {1U << 1, "RO_ROOT", "has no superclass"},
    {1U << 2, "RO_HAS_CXX_STRUCTORS", "has .cxx_construct or .cxx_destruct"},
    {1U << 4, "RO_HIDDEN", "its symbol is not exported"},
    {1U << 5, "RO_EXCEPTION", "exports a type for @catch"},
    {1U << 6, "RO_HAS_SWIFT_INITIALIZER", "Swift completes it before it is realized"},
    {1U << 7, "RO_IS_ARC", "compiled with ARC"},
    {1U << 8, "RO_HAS_CXX_DTOR_ONLY", "has .cxx_destruct and no .cxx_construct"},
    {1U << 9, "RO_HAS_WEAK_WITHOUT_ARC", "has __weak ivars, without ARC"},
    {1U << 10, "RO_FORBIDS_ASSOCIATED_OBJECTS", NULL},
    {1U << 29, "RO_FROM_BUNDLE", "its image can be unloaded"},
    {1U << 30, "RO_FUTURE", "a placeholder's"},
    {1U << 31, "RO_REALIZED", NULL},
};

static const ol_flag RW_FLAGS[] = {
    {1U << 31, "RW_REALIZED", "realization has begun"},
    {1U << 30, "RW_FUTURE", "a placeholder for a class that has not been read"},
    {1U << 29, "RW_INITIALIZED", "+initialize has finished"},
    {1U << 28, "RW_INITIALIZING",
     "+initialize has been sent, and it or a superclass's has not finished"},
    {1U << 27, "RW_COPIED_RO", "the ro is on the heap: ivars slid, or it was made at run time"},
    {1U << 26, "RW_CONSTRUCTING", "allocated at run time and not yet registered"},
    {1U << 25, "RW_CONSTRUCTED", "made and registered at run time"},
    {1U << 23, "RW_LOADED", "scheduled for +load; it may have none, and it may not have run"},
    {1U << 22, "RW_INSTANCES_HAVE_ASSOCIATED_OBJECTS", NULL},
    {1U << 21, "RW_HAS_INSTANCE_SPECIFIC_LAYOUT", NULL},
    {1U << 20, "RW_FORBIDS_ASSOCIATED_OBJECTS", NULL},
    {1U << 19, "RW_REALIZING", "set when realization begins, and never cleared"},
    {1U << 18, "RW_HAS_CXX_CTOR", NULL},
    {1U << 17, "RW_HAS_CXX_DTOR", NULL},
    {1U << 16, "RW_HAS_DEFAULT_AWZ", "does not override +alloc"},
    {1U << 15, "RW_REQUIRES_RAW_ISA", NULL},
    {1U << 14, "RW_HAS_DEFAULT_RR", "does not override -retain and its kin"},
    {1U << 13, "RW_HAS_DEFAULT_CORE", "does not override +new, -class and their kin"},
    {1U << 2, "RW_NOPREOPT_SELS", NULL},
    {1U << 1, "RW_NOPREOPT_CACHE", NULL},
    {1U << 0, "RW_META", NULL},
};

static ol_flags decode(ol_arena *arena, uint32_t flags, const ol_flag *known, size_t count)
{
    ol_flags set = {0};
    for (size_t i = 0; i < count; i++)
        if (flags & known[i].bit) {
            OL_PUSH(arena, set, known[i]);
            flags &= ~known[i].bit;
        }
    for (uint32_t bit = 1; bit; bit <<= 1)
        if (flags & bit)
            OL_PUSH(arena, set, {bit, ol_format(arena, "0x%x", bit), NULL});
    return set;
}

ol_flags ol_ro_flags(ol_arena *arena, uint32_t flags)
{
    return decode(arena, flags, RO_FLAGS, OL_COUNT(RO_FLAGS));
}

ol_flags ol_rw_flags(ol_arena *arena, uint32_t flags)
{
    return decode(arena, flags, RW_FLAGS, OL_COUNT(RW_FLAGS));
}
