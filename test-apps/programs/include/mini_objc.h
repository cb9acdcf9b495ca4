/* The part of libobjc that test programs use, so that they build without an Apple SDK.
 * A function declared here is exported by the link stub too. */
#ifndef MINI_OBJC_H
#define MINI_OBJC_H

#include "mini_system.h"

/* Prints the enclosing method or function, e.g. "+[Foo(Bar) load]". */
#define TRACE() printf("%s\n", __func__)
/* For +initialize, which a subclass can inherit: names the receiver too. */
#define TRACE_SELF() printf("%s self=%s\n", __func__, class_getName(self))
/* Any other output starts with "# ", so that a checker can filter it out. */
#define NOTE(format, ...) printf("# " format "\n", ##__VA_ARGS__)

#if __OBJC_BOOL_IS_BOOL
typedef _Bool BOOL;
#else
typedef signed char BOOL;
#endif
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#define nil ((id)0)
#define Nil ((Class)0)

typedef struct objc_method *Method;
typedef struct objc_ivar *Ivar;
typedef struct objc_property *objc_property_t;
typedef void (*IMP)(void);
typedef struct {
    const char *name;
    const char *value;
} objc_property_attribute_t;
@class Protocol;

__attribute__((objc_root_class))
@interface NSObject {
    Class isa;
}
+ (void)load;
+ (void)initialize;
+ (Class)class;
+ (Class)superclass;
+ (id)self;
+ (id)alloc;
+ (id)new;
- (id)init;
- (id)self;
- (Class)class;
- (id)retain;
- (oneway void)release;
- (id)autorelease;
- (void)dealloc;
- (BOOL)respondsToSelector:(SEL)selector;
@end

Class objc_getClass(const char *name);
Class objc_lookUpClass(const char *name);
Class objc_getMetaClass(const char *name);
Class *objc_copyClassList(unsigned *count);
Class objc_getFutureClass(const char *name);
Class objc_duplicateClass(Class original, const char *name, size_t extra);
Class objc_allocateClassPair(Class superclass, const char *name, size_t extra);
void objc_registerClassPair(Class cls);
void objc_disposeClassPair(Class cls);

Class object_getClass(id object);
const char *object_getClassName(id object);
void objc_setAssociatedObject(id object, const void *key, id value, uintptr_t policy);

const char *class_getName(Class cls);
const char *class_getImageName(Class cls);
Class class_getSuperclass(Class cls);
BOOL class_isMetaClass(Class cls);
size_t class_getInstanceSize(Class cls);

Method *class_copyMethodList(Class cls, unsigned *count);
Method class_getInstanceMethod(Class cls, SEL name);
Method class_getClassMethod(Class cls, SEL name);
IMP class_getMethodImplementation(Class cls, SEL name);
BOOL class_respondsToSelector(Class cls, SEL name);
BOOL class_addMethod(Class cls, SEL name, IMP imp, const char *types);
IMP class_replaceMethod(Class cls, SEL name, IMP imp, const char *types);
SEL method_getName(Method method);
const char *method_getTypeEncoding(Method method);
IMP method_getImplementation(Method method);
IMP method_setImplementation(Method method, IMP imp);
void method_exchangeImplementations(Method a, Method b);
IMP imp_implementationWithBlock(id block);
id imp_getBlock(IMP imp);

Ivar *class_copyIvarList(Class cls, unsigned *count);
Ivar class_getInstanceVariable(Class cls, const char *name);
BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t alignment, const char *type);
const char *ivar_getName(Ivar ivar);
const char *ivar_getTypeEncoding(Ivar ivar);
ptrdiff_t ivar_getOffset(Ivar ivar);

objc_property_t *class_copyPropertyList(Class cls, unsigned *count);
BOOL class_addProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
                       unsigned count);
const char *property_getName(objc_property_t property);
const char *property_getAttributes(objc_property_t property);

Protocol *objc_getProtocol(const char *name);
Protocol *__unsafe_unretained *objc_copyProtocolList(unsigned *count);
Protocol *objc_allocateProtocol(const char *name);
void objc_registerProtocol(Protocol *protocol);
Protocol *__unsafe_unretained *class_copyProtocolList(Class cls, unsigned *count);
BOOL class_addProtocol(Class cls, Protocol *protocol);
BOOL class_conformsToProtocol(Class cls, Protocol *protocol);
const char *protocol_getName(Protocol *protocol);

SEL sel_registerName(const char *name);
const char *sel_getName(SEL selector);

#endif
