// Swift classes as objc4 sees them, with their metadata written out in C. It ends in the abort
// that a category's +load on one of them causes.
#include "common.h"

typedef Class initializer(Class cls, void *argument);

struct ro {
    uint32_t flags, instance_start, instance_size, reserved;
    void *nonmeta;
    const char *name;
    void *lists[5];
    initializer *initialize;
};

struct metadata {
    void *isa, *superclass, *cache, *unused, *bits;
    uint32_t swift_flags;
};

enum { LEGACY = 1, STABLE = 2, RO_META = 1, RO_HAS_SWIFT_INITIALIZER = 0x40 };

extern char root __asm__("_OBJC_CLASS_$_NSObject");
extern char root_meta __asm__("_OBJC_METACLASS_$_NSObject");
extern char _objc_empty_cache;

Class _objc_realizeClassFromSwift(Class cls, void *previously);
Class objc_loadClassref(void **reference);
BOOL _class_isSwift(Class cls);
void objc_setHook_lazyClassNamer(const char *(*hook)(Class), void *previous);

#define SWIFT_CLASS(cls, mangled, swift_bit, ro_flags, init)                               \
    extern struct metadata cls;                                                            \
    static struct ro cls##_meta_ro = {RO_META, 40, 40, 0, &cls, mangled};                  \
    static struct ro cls##_ro = {ro_flags, 8, 8, 0, NULL, mangled, {0}, init};             \
    static struct metadata cls##_meta = {&root_meta, &root_meta, &_objc_empty_cache, NULL, \
                                         &cls##_meta_ro};                                  \
    struct metadata cls = {&cls##_meta, &root, &_objc_empty_cache, NULL,                   \
                           (char *)&cls##_ro + swift_bit}
#define IN(name) __attribute__((used, section("__DATA," name ",regular,no_dead_strip")))

// Apple's runtime compares the name of each class it realizes with this one's until it has met
// it, and so would crash on a class with no name. On a Mac, libdispatch defines it.
__attribute__((objc_nonlazy_class))
@interface OS_object : NSObject
@end

@implementation OS_object
@end

static Class finish_in_place(Class cls, void *argument)
{
    TRACE();
    return _objc_realizeClassFromSwift(cls, cls);
}

extern struct metadata plain __asm__("_OBJC_CLASS_$_Plain"); // what extension.m links to
SWIFT_CLASS(plain, "_TtC4Main5Plain", STABLE, 0, NULL);
SWIFT_CLASS(deployed_back, "_TtC4Main4Back", LEGACY, 0, NULL);
SWIFT_CLASS(resilient, "_TtC4Main9Resilient", STABLE, RO_HAS_SWIFT_INITIALIZER, finish_in_place);
SWIFT_CLASS(stubbed, "_TtC4Main7Stubbed", STABLE, 0, NULL);
SWIFT_CLASS(listed, "_TtC4Main6Listed", STABLE, 0, NULL);
SWIFT_CLASS(generic, NULL, STABLE, 0, NULL);

IN("__objc_classlist") static void *classes[] = {&plain, &deployed_back, &resilient};

struct stub {
    uintptr_t isa;
    initializer *initialize;
    struct metadata *cls;
};

static Class expand_stub(Class stub, void *argument)
{
    TRACE();
    return _objc_realizeClassFromSwift((Class)((struct stub *)stub)->cls, stub);
}

static struct stub stubs[] = {{1, expand_stub, &stubbed}, {1, expand_stub, &listed}};
IN("__objc_stublist") static void *stub_list[] = {&stubs[0], &stubs[1]};

static void greet(id self)
{
    NOTE("greetings from %s", object_getClassName(self));
}

static struct {
    uint32_t entry_size, count;
    const void *name, *types, *imp;
} instance_methods = {24, 1, "greet", "v@:", greet}, class_methods = {24, 1, "greet", "v@:", greet};

static const void *on_stub[7] = {"Greeting", &stubs[0], &instance_methods, &class_methods};
IN("__objc_catlist2") static const void *stub_categories[] = {on_stub};

@interface NSObject (Greeting)
- (void)greet;
@end

static const char *name_generic(Class cls)
{
    TRACE();
    return strdup("_TtGC4Main3BoxSi_");
}

int main(void)
{
    SHOW("%s", class_getName(objc_getClass("Main.Plain")));
    SHOW("%d", objc_getClass("_TtC4Main5Plain") == (Class)&plain);
    SHOW("%d", _class_isSwift(objc_getClass("Main.Back")));
    SHOW("%s", class_getName([(Class)&resilient class]));

    void *reference = (char *)&stubs[0] + 1;
    SHOW("%d", objc_getClass("Main.Stubbed") == Nil);
    [objc_loadClassref(&reference) greet];
    [[objc_loadClassref(&reference) new] greet];

    void *previous;
    objc_setHook_lazyClassNamer(name_generic, &previous);
    [_objc_realizeClassFromSwift((Class)&generic, NULL) self];
    SHOW("%s", class_getName(object_getClass((id)&generic)));
    SHOW("%s", class_getName((Class)&generic));

    free(objc_copyClassList(NULL));
    dlopen("@rpath/libExtension.dylib", RTLD_NOW);
    NOTE("not reached");
    return 0;
}
