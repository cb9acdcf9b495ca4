// Prints what the runtime's public API says of every class, as KIND|FIELD|FIELD... lines.
#include "mini_objc.h"

static void report_members(Class cls, char sign)
{
    const char *name = class_getName(cls);
    unsigned count;
    Method *methods = class_copyMethodList(cls, &count);
    for (unsigned i = 0; i < count; i++) {
        SEL selector = method_getName(methods[i]);
        printf("method|%s|%c%s|%p|%s\n", name, sign, sel_getName(selector),
               method_getImplementation(methods[i]), method_getTypeEncoding(methods[i]));
        printf("reaches|%s|%c%s|%p\n", name, sign, sel_getName(selector),
               class_getMethodImplementation(cls, selector));
        printf("selector|%s|%p\n", sel_getName(selector), sel_getName(selector));
    }
    objc_property_t *properties = class_copyPropertyList(cls, &count);
    for (unsigned i = 0; i < count; i++)
        printf("property|%s|%c|%s|%s\n", name, sign, property_getName(properties[i]),
               property_getAttributes(properties[i]));
}

static void report_class(Class cls)
{
    const char *name = class_getName(cls);
    Class superclass = class_getSuperclass(cls), metaclass = object_getClass(cls);
    printf("class|%s|%p|%p|%s|%zu\n", name, cls, metaclass,
           superclass ? class_getName(superclass) : "", class_getInstanceSize(cls));
    report_members(cls, '-');
    report_members(metaclass, '+');
    unsigned count;
    Ivar *ivars = class_copyIvarList(cls, &count);
    for (unsigned i = 0; i < count; i++)
        printf("ivar|%s|%s|%s|%ld\n", name, ivar_getName(ivars[i]), ivar_getTypeEncoding(ivars[i]),
               ivar_getOffset(ivars[i]));
    Protocol **protocols = class_copyProtocolList(cls, &count);
    for (unsigned i = 0; i < count; i++)
        printf("adopts|%s|%s\n", name, protocol_getName(protocols[i]));
}

void report_classes(void)
{
    unsigned count;
    Class *classes = objc_copyClassList(&count);
    for (unsigned i = 0; i < count; i++) {
        printf("listed|%s|%p\n", class_getName(classes[i]), classes[i]);
        // Not the runtime's helper classes, some of which cannot take a message.
        for (Class above = classes[i]; above; above = class_getSuperclass(above))
            if (strcmp(class_getName(above), "Vehicle") == 0)
                report_class(classes[i]);
    }
    report_class(objc_getClass("NSObject"));
    Protocol **protocols = objc_copyProtocolList(&count);
    for (unsigned i = 0; i < count; i++)
        printf("protocol|%s|%p\n", protocol_getName(protocols[i]), protocols[i]);
}
