// The five classes that libobjc itself defines, in objc4's order, which shows in its log.
#include "system.h"

#if __OBJC_BOOL_IS_BOOL
typedef bool BOOL;
#else
typedef signed char BOOL;
#endif

#define PUBLIC __attribute__((visibility("default")))
#define ROOT __attribute__((objc_root_class))
#define NON_LAZY __attribute__((objc_nonlazy_class))

@class Protocol;

Class object_getClass(id object);
id object_dispose(id object);
id class_createInstance(Class cls, size_t extra_bytes);
Class class_getSuperclass(Class cls);
bool class_respondsToSelector(Class cls, SEL name);
bool class_conformsToProtocol(Class cls, Protocol *protocol);
id _objc_rootRetain(id object);
id _objc_rootAutorelease(id object);
void _objc_rootRelease(id object);
uintptr_t _objc_rootRetainCount(id object);

@protocol NSObject
- (Class)class;
- (id)self;
- (id)retain;
- (oneway void)release;
@end

PUBLIC ROOT NON_LAZY @interface NSObject<NSObject> {
    Class isa;
}
@end

PUBLIC ROOT @interface Object {
    Class isa;
}
@end

NON_LAZY @interface __IncompleteProtocol : NSObject
@end

PUBLIC NON_LAZY @interface Protocol : NSObject
@end

NON_LAZY @interface __NSUnrecognizedTaggedPointer : NSObject
@end

@implementation Object

+ (void)initialize
{
}

@end

@implementation __IncompleteProtocol
@end

@implementation Protocol
@end

@implementation __NSUnrecognizedTaggedPointer
@end

static bool inherits(Class cls, Class ancestor)
{
    while (cls && cls != ancestor)
        cls = class_getSuperclass(cls);
    return cls;
}

// Class objects answer the root's instance methods too, so only what differs is written twice.
@implementation NSObject

+ (void)initialize
{
}

+ (id)allocWithZone:(void *)zone
{
    (void)zone;
    return class_createInstance(self, 0);
}

+ (id)alloc
{
    return [self allocWithZone:NULL];
}

+ (id)new
{
    return [[self alloc] init];
}

- (id)init
{
    return self;
}

- (void)dealloc
{
    object_dispose(self);
}

- (id)self
{
    return self;
}

+ (Class)class
{
    return self;
}

- (Class)class
{
    return object_getClass(self);
}

+ (Class)superclass
{
    return class_getSuperclass(self);
}

- (Class)superclass
{
    return class_getSuperclass([self class]);
}

- (uintptr_t)hash
{
    return (uintptr_t)self;
}

- (BOOL)isEqual:(id)other
{
    return self == other;
}

- (BOOL)isKindOfClass:(Class)cls
{
    return inherits(object_getClass(self), cls);
}

- (BOOL)isMemberOfClass:(Class)cls
{
    return object_getClass(self) == cls;
}

+ (BOOL)isSubclassOfClass:(Class)cls
{
    return inherits(self, cls);
}

- (BOOL)respondsToSelector:(SEL)name
{
    return class_respondsToSelector(object_getClass(self), name);
}

- (BOOL)conformsToProtocol:(Protocol *)protocol
{
    Class cls = [self class];
    while (cls && !class_conformsToProtocol(cls, protocol))
        cls = class_getSuperclass(cls);
    return cls != NULL;
}

+ (BOOL)resolveInstanceMethod:(SEL)name
{
    (void)name;
    return false;
}

+ (BOOL)resolveClassMethod:(SEL)name
{
    (void)name;
    return false;
}

+ (id)retain
{
    return (id)self;
}

- (id)retain
{
    return _objc_rootRetain(self);
}

+ (oneway void)release
{
}

- (oneway void)release
{
    _objc_rootRelease(self);
}

+ (id)autorelease
{
    return (id)self;
}

- (id)autorelease
{
    return _objc_rootAutorelease(self);
}

+ (uintptr_t)retainCount
{
    return UINTPTR_MAX;
}

- (uintptr_t)retainCount
{
    return _objc_rootRetainCount(self);
}

@end
