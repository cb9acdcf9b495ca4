// A class's run-time state: the rw that realization gives it, and the rw_ext that it gets when
// its lists change. Changing either needs the runtime lock.
#pragma once

#include "list_array.h"
#include "methods.h"

#define CLASS_DATA_MASK 0x00007ffffffffff8UL

// In the "moved" variants a decoy holds a believable pointer where objc4-841 has the real field.
struct class_rw {
    uint32_t flags;
    uint16_t witness;
#ifdef MOVED_RO
    const void *ro_decoy;
#else
    signed_ptr ro_or_ext;
#endif
#ifdef MOVED_LINKS
    Class link_decoys[2];
    Class next_sibling;
    Class first_subclass;
#else
    Class first_subclass;
    Class next_sibling;
#endif
#ifdef MOVED_RO
    signed_ptr ro_or_ext;
#endif
};

struct class_rw_ext {
    signed_ptr ro;
    list_array methods;
    list_array properties;
    list_array protocols;
    const char *demangled_name;
    uint32_t version;
};

#define RW_REALIZED 0x80000000U
enum {
    RW_META = 1 << 0,
    RW_REALIZING = 1 << 19, // cleared only for classes made at run time
    RW_FORBIDS_ASSOCIATED_OBJECTS = 1 << 20,
    RW_LOADED = 1 << 23, // scheduled for +load, which may not have run
    RW_CONSTRUCTED = 1 << 25,
    RW_CONSTRUCTING = 1 << 26,
    RW_COPIED_RO = 1 << 27,
    RW_INITIALIZING = 1 << 28, // on the metaclass
    RW_INITIALIZED = 1 << 29,  // on the metaclass
    RW_FUTURE = 1 << 30,
};

enum {
#ifdef __arm64__
    CACHE_META = 1 << 2,
#else
    CACHE_META = 1 << 0,
#endif
    CACHE_REQUIRES_RAW_ISA = 1 << 13,
};

static inline Class class_isa(Class cls)
{
    return strip(cls->isa);
}

static inline Class class_super(Class cls)
{
    return strip(cls->superclass);
}

// A stub has only two words, so ask this before anything else.
static inline bool class_is_stub(Class cls)
{
    return cls->isa.bits >= 1 && cls->isa.bits <= 15;
}

static inline bool class_is_swift(Class cls)
{
    return cls->bits.bits & (BITS_SWIFT_LEGACY | BITS_SWIFT_STABLE);
}

static inline bool class_is_stable_swift(Class cls)
{
    return cls->bits.bits & BITS_SWIFT_STABLE;
}

bool class_is_realized(Class cls);
bool class_is_future(Class cls);
bool class_is_meta(Class cls);

// The class itself if it is a metaclass.
Class class_meta(Class cls);

// Works in every state.
struct class_ro *class_ro(Class cls);

// Fatal if the class has none, where objc4 would go on with garbage.
struct class_rw *class_rw(Class cls);

// Null if the class has none.
struct class_rw_ext *class_ext(Class cls);
struct class_rw_ext *class_ensure_ext(Class cls);

void class_install_rw(Class cls, struct class_ro *ro, uint32_t flags);
void class_set_ro(Class cls, struct class_ro *ro);
struct class_ro *class_writable_ro(Class cls);
struct class_ro *class_ro_copy(const struct class_ro *ro);

// Frees what the runtime allocated for the class, and the class too if it is on the heap.
void class_free(Class cls);

// Everything in effect, whether the class has an rw_ext or only an ro.
list_array class_method_lists(Class cls);
list_array class_property_lists(Class cls);
list_array class_protocol_lists(Class cls);

// These do not look in superclasses.
const struct ivar *class_own_ivar(Class cls, const char *name);
Method class_own_method(Class cls, SEL name);

void class_add_method(Class cls, SEL name, IMP imp, const char *types);
