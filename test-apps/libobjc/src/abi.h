// The structures that the compiler emits into every Objective-C image.
#pragma once

#include "linkage.h"
#include "signing.h"

typedef struct objc_class *Class;
typedef const char *SEL;
typedef void *IMP;

typedef struct objc_object {
    uintptr_t isa;
} *id;

// `alignment` is a power of two.
static inline uint32_t round_up(uint32_t size, uint32_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

struct objc_class {
    signed_ptr isa;
    signed_ptr superclass;
    const void *cache_buckets;
    uint32_t cache_mask;
    uint16_t cache_flags;
    uint16_t cache_occupied;
    signed_ptr bits; // the ro or the rw, and the BITS_ flags
};

enum { BITS_SWIFT_LEGACY = 1, BITS_SWIFT_STABLE = 2, BITS_DEFAULT_RETAIN_RELEASE = 4 };

struct swift_class {
    struct objc_class objc;
    uint32_t flags;
};

enum { SWIFT_FLAG_LEGACY = 1 };

typedef Class swift_initializer(Class cls, void *argument);

// Stands for a Swift class whose metadata is not made until it is first used.
struct stub_class {
    uintptr_t isa; // 1 to 15
    swift_initializer *initializer;
};

struct list_header {
    uint32_t entry_size_and_flags;
    uint32_t count;
};

struct big_method {
    SEL name;
    const char *types;
    signed_ptr imp;
};

// Each field is an offset from its own address. The name's leads to a selector reference.
struct relative_method {
    int32_t name, types, imp;
};

struct method_list {
    struct list_header header;
    struct big_method big[]; // unless the header says that the entries are relative
};

struct ivar {
    int32_t *offset; // null for padding in a bit-field
    const char *name;
    const char *type;
    uint32_t log2_alignment;
    uint32_t size;
};

struct ivar_list {
    struct list_header header;
    struct ivar ivars[];
};

struct property {
    const char *name;
    const char *attributes;
};

struct property_list {
    struct list_header header;
    struct property properties[];
};

struct protocol_list {
    uint64_t count;
    struct protocol *protocols[];
};

struct protocol {
    signed_ptr isa;
    const char *name;
    struct protocol_list *adopted;
    signed_ptr method_lists[4]; // required, then optional; instance methods before class methods
    struct property_list *instance_properties;
    uint32_t size; // the fields after the flags exist only if this covers them
    uint32_t flags;
    const char **extended_method_types;
    const char *demangled_name;
    struct property_list *class_properties;
};

struct class_ro {
    uint32_t flags;
    uint32_t instance_start;
    uint32_t instance_size;
    uint32_t reserved;
    union {
        const uint8_t *ivar_layout;
        Class nonmeta; // in the metaclass of a lazily named class
    };
    const char *name; // null until a lazily named class is asked for it
    signed_ptr methods;
    struct protocol_list *protocols;
    struct ivar_list *ivars;
    const uint8_t *weak_ivar_layout;
    struct property_list *properties;
    swift_initializer *swift_initializer[]; // one, if RO_HAS_SWIFT_INITIALIZER
};

enum {
    RO_META = 1 << 0,
    RO_ROOT = 1 << 1,
    RO_HAS_CXX_STRUCTORS = 1 << 2,
    RO_HAS_SWIFT_INITIALIZER = 1 << 6,
    RO_FORBIDS_ASSOCIATED_OBJECTS = 1 << 10,
    RO_FROM_BUNDLE = 1 << 29,
};

struct category {
    const char *name;
    Class cls;
    signed_ptr instance_methods;
    signed_ptr class_methods;
    struct protocol_list *protocols;
    struct property_list *instance_properties;
    struct property_list *class_properties; // only if IMAGE_HAS_CATEGORY_CLASS_PROPERTIES
};

struct image_info {
    uint32_t version;
    uint32_t flags;
};

enum { IMAGE_HAS_PREATTACHED_CATEGORIES = 1 << 0, IMAGE_HAS_CATEGORY_CLASS_PROPERTIES = 1 << 6 };
