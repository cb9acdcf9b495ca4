// Reports, as key=value lines, which of objc4-841's layout facts hold in a runtime.
#include "peek.h"

#define ADDRESS(word) ((word) & 0x00007ffffffffff8)
#define REPORT(key, fact) printf("%s=%d\n", key, (fact) != 0)
#define SIGNED(key, word) REPORT("signed " key, (word) >> 47 & 0xff)

@interface Parent : NSObject
@end
@interface Child : Parent
@end
@interface Lazy : NSObject
@end

extern char lazy_class __asm__("_OBJC_CLASS_$_Lazy");

static uintptr_t only_unattached_bucket(void)
{
    uintptr_t word = ADDRESS(WORD(runtime_symbol("__ZN4objcL20unattachedCategoriesE"), 0));
    while (WORD(word, 0) != (uintptr_t)&lazy_class)
        word += 8;
    return word;
}

static uintptr_t any_named_class(void)
{
    uintptr_t bucket = WORD(WORD(runtime_symbol("_gdb_objc_realized_classes"), 0), 16);
    while (WORD(bucket, 0) == (uintptr_t)-1)
        bucket += 16;
    return WORD(bucket, 8);
}

static void report_signatures(uintptr_t cls)
{
    uintptr_t ext = ADDRESS(WORD(data_of(cls), 8)), lazy_ro = data_of((uintptr_t)&lazy_class);
    SIGNED("isa", WORD(cls, 0));
    SIGNED("instance isa", WORD([Child new], 0));
    SIGNED("superclass", WORD(cls, 8));
    SIGNED("bits", WORD(cls, 32));
    SIGNED("unrealized bits", WORD(&lazy_class, 32));
    SIGNED("ro or ext", WORD(data_of(cls), 8));
    SIGNED("ext's ro", WORD(ext, 0));
    SIGNED("ext's methods", WORD(ext, 8));
    SIGNED("ro's methods", WORD(lazy_ro, 32));
    SIGNED("imp", WORD(ADDRESS(WORD(lazy_ro, 32)), 8 + 16));
    SIGNED("queued imp", WORD(WORD(runtime_symbol("__ZL19loadable_categories"), 0), 8));
    SIGNED("named class", any_named_class());
    SIGNED("buckets", WORD(runtime_symbol("__ZN4objcL20unattachedCategoriesE"), 0));
    SIGNED("waiting category", WORD(only_unattached_bucket(), 8));
}

@implementation Parent
@end

@implementation Parent (Extra)
+ (void)load
{
}

- (void)extra
{
}
@end

@implementation Child
+ (void)load
{
    uintptr_t parent = (uintptr_t)class_getSuperclass(self), child_rw = data_of((uintptr_t)self);
    const char *name = (char *)WORD(ADDRESS(WORD(child_rw, 8)), 24);
    REPORT("flags", U32(child_rw, 0) >> 31);
    REPORT("ro", !strcmp(name, "Child"));
    REPORT("links", WORD(data_of(parent), 16) == (uintptr_t)self);
    REPORT("buckets", !strcmp(symbol_at((void *)ADDRESS(WORD(only_unattached_bucket(), 8))),
                              "_OBJC_$_CATEGORY_Lazy_$_Waiting"));
    if (getenv("SIGNATURES"))
        report_signatures(parent);
}
@end

@implementation Lazy
- (void)own
{
}
@end

@implementation Lazy (Waiting)
- (void)waiting
{
}
@end

int main(void)
{
    return 0;
}
