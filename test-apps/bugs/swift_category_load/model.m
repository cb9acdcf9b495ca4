// What the Swift compiler emits for `class Model: NSObject`, as far as the runtime reads it.
#include "mini_objc.h"

struct ro {
    unsigned flags, instance_start, instance_size, reserved;
    void *layout;
    const char *name;
    void *lists[5];
};

struct metadata {
    void *isa, *superclass, *cache, *unused, *bits;
    unsigned swift_flags;
};

enum { STABLE_SWIFT = 2, RO_META = 1 };

extern char root __asm__("_OBJC_CLASS_$_NSObject");
extern char root_meta __asm__("_OBJC_METACLASS_$_NSObject");
extern char _objc_empty_cache;
extern struct metadata model __asm__("_OBJC_CLASS_$_Model");

static struct ro meta_ro = {RO_META, 40, 40, 0, NULL, "_TtC3App5Model", {0}};
static struct ro ro = {0, 8, 8, 0, NULL, "_TtC3App5Model", {0}};
static struct metadata meta = {&root_meta, &root_meta, &_objc_empty_cache, NULL, &meta_ro, 0};
struct metadata model = {&meta, &root, &_objc_empty_cache, NULL, (char *)&ro + STABLE_SWIFT, 0};

__attribute__((
    used, section("__DATA,__objc_classlist,regular,no_dead_strip"))) static void *listed = &model;
