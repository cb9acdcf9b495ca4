// The functions that describe a class, on classes with categories, protocols and slid ivars.
#include "common.h"

@protocol Lit
@end
@protocol Dimmable <Lit>
@end
@protocol Timed
@end

// Smaller than it really is, so that the ivars of its subclasses must slide.
@interface Fixture : NSObject
@end

@interface Lamp : Fixture <Dimmable> {
    char _grade;
    double _hours;
    unsigned _fused : 1, : 0, _broken : 2;
}
@property int watts;
@property(retain) id owner;
@property(class, readonly) int made;
@end

@implementation Lamp
+ (int)made
{
    return 3;
}

- (void)switchOn
{
}
@end

@interface Lamp (Timer) <Timed>
@property(readonly) long minutes;
@property(class, readonly) long longest;
@end

@implementation Lamp (Timer)
+ (long)longest
{
    return 90;
}

- (long)minutes
{
    return 5;
}

- (void)switchOn
{
}
@end

@interface Unused : Lamp
@end
@implementation Unused
@end

int objc_getClassList(Class *classes, int capacity);

static void describe(Class cls)
{
    unsigned count;
    const char *names[32];
    printf("%s meta=%d super=%s size=%zu image=%s\n", class_getName(cls), class_isMetaClass(cls),
           class_getName(class_getSuperclass(cls)), class_getInstanceSize(cls),
           class_getImageName(cls));

    Method *methods = class_copyMethodList(cls, &count);
    for (unsigned i = 0; i < count; i++)
        names[i] = symbol_at(method_getImplementation(methods[i]));
    print_sorted("  methods", names, count);

    Ivar *ivars = class_copyIvarList(cls, &count);
    for (unsigned i = 0; i < count; i++)
        printf("  ivar %s %s at %ld\n", ivar_getName(ivars[i]), ivar_getTypeEncoding(ivars[i]),
               ivar_getOffset(ivars[i]));

    objc_property_t *properties = class_copyPropertyList(cls, &count);
    for (unsigned i = 0; i < count; i++)
        printf("  property %s %s\n", property_getName(properties[i]),
               property_getAttributes(properties[i]));

    Protocol **protocols = class_copyProtocolList(cls, &count);
    for (unsigned i = 0; i < count; i++)
        printf("  protocol %s\n", protocol_getName(protocols[i]));
}

static void list_everything(void)
{
    unsigned count;
    const char *names[32];
    Class *classes = objc_copyClassList(&count);
    for (unsigned i = 0; i < count; i++)
        printf("class %s\n", class_getName(classes[i]));
    SHOW("%d", objc_getClassList(NULL, 0));

    Protocol **protocols = objc_copyProtocolList(&count);
    for (unsigned i = 0; i < count; i++)
        names[i] = protocol_getName(protocols[i]);
    print_sorted("protocols", names, count);
}

int main(void)
{
    Class lamp = objc_getClass("Lamp");
    describe(lamp);
    describe(objc_getMetaClass("Lamp"));
    SHOW("%s", symbol_at(class_getMethodImplementation(lamp, @selector(switchOn))));
    SHOW("%s", method_getTypeEncoding(class_getClassMethod(lamp, @selector(made))));
    SHOW("%s", sel_getName(method_getName(class_getInstanceMethod(lamp, @selector(init)))));
    SHOW("%d", class_getInstanceMethod(lamp, sel_registerName("absent")) == NULL);
    SHOW("%d", sel_registerName("switchOn") == @selector(switchOn));
    SHOW("%d", objc_lookUpClass("Absent") == Nil);
    SHOW("%d", objc_getProtocol("Lit") == @protocol(Lit));
    SHOW("%d", class_conformsToProtocol(lamp, @protocol(Lit)));
    SHOW("%ld", ivar_getOffset(class_getInstanceVariable(lamp, "_bulbs")));

    Protocol *fresh = objc_allocateProtocol("Fresh");
    objc_registerProtocol(fresh);
    SHOW("%d", class_addProtocol(lamp, fresh));
    SHOW("%d", class_addProtocol(lamp, @protocol(Lit)));
    objc_property_attribute_t attributes[] = {{"T", "i"}, {"N", ""}};
    SHOW("%d", class_addProperty(lamp, "added", attributes, 2));
    SHOW("%d", class_addProperty(lamp, "watts", attributes, 2));
    describe(lamp);
    list_everything();
    return 0;
}
