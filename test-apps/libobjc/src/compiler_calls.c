// The functions that clang calls in place of common messages. In objc4 they are short cuts that
// behave as the message would; here they send it.
#include "api.h"
#include "messages.h"
#include "tagged.h"

EXPORT id objc_alloc(Class cls)
{
    return send(cls, SELECTOR("alloc"));
}

EXPORT id objc_allocWithZone(Class cls)
{
    return send_with(cls, SELECTOR("allocWithZone:"), NULL);
}

EXPORT id objc_alloc_init(Class cls)
{
    return send(send(cls, SELECTOR("alloc")), SELECTOR("init"));
}

EXPORT id objc_opt_new(Class cls)
{
    return send(cls, SELECTOR("new"));
}

EXPORT id objc_opt_self(id object)
{
    return send(object, SELECTOR("self"));
}

EXPORT Class objc_opt_class(id object)
{
    return send(object, SELECTOR("class"));
}

EXPORT bool objc_opt_isKindOfClass(id object, Class cls)
{
    return ask(object, SELECTOR("isKindOfClass:"), cls);
}

EXPORT bool objc_opt_respondsToSelector(id object, SEL name)
{
    return ask(object, SELECTOR("respondsToSelector:"), name);
}

EXPORT id objc_retain(id object)
{
    return is_tagged(object) ? object : send(object, SELECTOR("retain"));
}

EXPORT void objc_release(id object)
{
    if (!is_tagged(object))
        send(object, SELECTOR("release"));
}

EXPORT id objc_autorelease(id object)
{
    return is_tagged(object) ? object : send(object, SELECTOR("autorelease"));
}

EXPORT void objc_storeStrong(id *variable, id object)
{
    id old = *variable;
    *variable = objc_retain(object);
    objc_release(old);
}

EXPORT id objc_autoreleaseReturnValue(id object)
{
    return objc_autorelease(object);
}

EXPORT id objc_retainAutoreleaseReturnValue(id object)
{
    return objc_autorelease(objc_retain(object));
}

EXPORT id objc_retainAutoreleasedReturnValue(id object)
{
    return objc_retain(object);
}
