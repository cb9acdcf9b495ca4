// The public functions that inspect and replace methods. None of those that replace a method
// calls another, so a debugger that breaks on them all sees each swizzle once.
#include "class.h"
#include "locks.h"
#include "messages.h"

EXPORT SEL method_getName(Method method)
{
    return method ? method_name(method) : NULL;
}

EXPORT const char *method_getTypeEncoding(Method method)
{
    return method ? method_types(method) : NULL;
}

EXPORT IMP method_getImplementation(Method method)
{
    if (!method)
        return NULL;
    lock_runtime();
    IMP imp = method_imp(method);
    unlock_runtime();
    return imp;
}

EXPORT Method class_getInstanceMethod(Class cls, SEL name)
{
    if (!cls || !name)
        return NULL;
    lookUpImpOrForward(NULL, name, cls, LOOKUP_RESOLVER);
    lock_runtime();
    Method method = find_method(cls, name);
    unlock_runtime();
    return method;
}

EXPORT Method class_getClassMethod(Class cls, SEL name)
{
    return cls ? class_getInstanceMethod(class_meta(cls), name) : NULL;
}

EXPORT IMP class_getMethodImplementation(Class cls, SEL name)
{
    if (!cls || !name)
        return NULL;
    return lookUpImpOrForward(NULL, name, cls, LOOKUP_INITIALIZE | LOOKUP_RESOLVER);
}

EXPORT bool class_respondsToSelector(Class cls, SEL name)
{
    return cls && name && lookUpImpOrForward(NULL, name, cls, LOOKUP_RESOLVER | LOOKUP_NIL);
}

static IMP replace_imp(Method method, IMP imp)
{
    IMP old = method_imp(method);
    method_set_imp(method, imp);
    return old;
}

EXPORT IMP method_setImplementation(Method method, IMP imp)
{
    if (!method || !imp)
        return NULL;
    lock_runtime();
    IMP old = replace_imp(method, imp);
    unlock_runtime();
    return old;
}

EXPORT void method_exchangeImplementations(Method a, Method b)
{
    if (!a || !b)
        return;
    lock_runtime();
    method_set_imp(a, replace_imp(b, method_imp(a)));
    unlock_runtime();
}

// Returns the IMP that the class itself had for the name, if any.
static IMP add_method(Class cls, SEL name, IMP imp, const char *types, bool replace)
{
    IMP old = NULL;
    lock_runtime();
    Method method = class_own_method(cls, name);
    if (method)
        old = replace ? replace_imp(method, imp) : method_imp(method);
    else
        class_add_method(cls, name, imp, types ? types : "");
    unlock_runtime();
    return old;
}

EXPORT bool class_addMethod(Class cls, SEL name, IMP imp, const char *types)
{
    return cls && !add_method(cls, name, imp, types, false);
}

EXPORT IMP class_replaceMethod(Class cls, SEL name, IMP imp, const char *types)
{
    return cls ? add_method(cls, name, imp, types, true) : NULL;
}
