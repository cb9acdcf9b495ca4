// Classes that do not come from a class list: allocated, duplicated and future ones.
#include "common.h"

@interface Mould : NSObject {
    int _size;
}
@end

@implementation Mould
+ (void)initialize
{
    TRACE_SELF();
}

- (void)pour
{
    TRACE();
}
@end

static void spill(void)
{
    TRACE();
}

static void allocate_and_dispose(void)
{
    Class cast = objc_allocateClassPair([Mould class], "Cast", 0);
    SHOW("%d", objc_getClass("Cast") == Nil);
    SHOW("%d", class_addIvar(cast, "mark", 1, 0, "c"));
    SHOW("%d", class_addIvar(cast, "weight", 8, 3, "d"));
    SHOW("%d", class_addIvar(cast, "mark", 1, 0, "c"));
    class_addMethod(cast, @selector(pour), spill, "v@:");
    objc_registerClassPair(cast);
    SHOW("%d", class_addIvar(cast, "late", 1, 0, "c"));
    SHOW("%ld", ivar_getOffset(class_getInstanceVariable(cast, "weight")));
    SHOW("%zu", class_getInstanceSize(cast));
    SHOW("%d", class_getImageName(cast) == NULL);
    SHOW("%d", objc_allocateClassPair(Nil, "Cast", 0) == Nil);
    [[objc_getClass("Cast") new] pour];
    objc_disposeClassPair(cast);
    SHOW("%d", objc_getClass("Cast") == Nil);

    Class root = objc_allocateClassPair(Nil, "Root", 0);
    objc_registerClassPair(root);
    SHOW("%zu", class_getInstanceSize(root));
    SHOW("%s", class_getName(class_getSuperclass(object_getClass(root))));
}

static void duplicate(void)
{
    Class twin = objc_duplicateClass([Mould class], "Twin", 0);
    SHOW("%d", object_getClass(twin) == objc_getMetaClass("Mould"));
    class_replaceMethod(twin, @selector(pour), spill, "v@:");
    [[objc_getClass("Twin") new] pour];
    [[Mould new] pour];
}

static void fulfil_future(void)
{
    Class future = objc_getFutureClass("Latecomer");
    SHOW("%d", future == objc_getFutureClass("Latecomer"));
    SHOW("%s", class_getName(future));
    SHOW("%d", objc_getClass("Latecomer") == Nil);
    dlopen("@rpath/libLatecomer.dylib", RTLD_NOW);
    SHOW("%d", objc_getClass("Latecomer") == future);
    SHOW("%d", class_getSuperclass(objc_getClass("Follower")) == future);
    id object = [future new];
    SHOW("%d", (int)(*(uintptr_t *)(void *)object & 1));
    [object pour];
}

int main(void)
{
    allocate_and_dispose();
    duplicate();
    fulfil_future();
    return 0;
}
