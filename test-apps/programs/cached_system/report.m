/* Lines of "# KIND CLASS ...": a class's members in the runtime's order, and who answers. */
#include "kit.h"

const char *objc_msgSend(id receiver, SEL selector);

static void report_methods(const char *name, char sign, Class cls, id receiver)
{
    unsigned count;
    Method *methods = class_copyMethodList(cls, &count);
    for (unsigned i = 0; i < count; i++) {
        SEL selector = method_getName(methods[i]);
        const char *text = sel_getName(selector);
        if (selector != sel_registerName(text))
            abort();
        NOTE("method %s %c%s %p", name, sign, text, method_getImplementation(methods[i]));
        if (strcmp(text, "load") != 0)
            NOTE("sent %s %c%s %p %s", name, sign, text,
                 class_getMethodImplementation(cls, selector), objc_msgSend(receiver, selector));
    }
    free(methods);
}

static void report_properties(const char *name, char sign, Class cls)
{
    unsigned count;
    objc_property_t *properties = class_copyPropertyList(cls, &count);
    for (unsigned i = 0; i < count; i++)
        NOTE("property %s %c%s", name, sign, property_getName(properties[i]));
    free(properties);
}

static void report_protocols(const char *name, Class cls)
{
    unsigned count;
    Protocol **protocols = class_copyProtocolList(cls, &count);
    for (unsigned i = 0; i < count; i++) {
        const char *text = protocol_getName(protocols[i]);
        if (!objc_getProtocol(text))
            abort();
        NOTE("protocol %s %s", name, text);
    }
    free(protocols);
}

void report(const char *label, const char *const *class_names)
{
    for (const char *name; (name = *class_names); class_names++) {
        Class cls = objc_getClass(name);
        if (!cls)
            continue;
        NOTE("class %s %p", name, cls);
        report_methods(name, '-', cls, [cls new]);
        report_methods(name, '+', object_getClass(cls), cls);
        report_properties(name, '-', cls);
        report_properties(name, '+', object_getClass(cls));
        report_protocols(name, cls);
    }
    checkpoint(label);
}
