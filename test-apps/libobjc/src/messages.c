#include "messages.h"

#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "initialize.h"
#include "locks.h"
#include "log.h"
#include "objects.h"
#include "realize.h"

Method find_method(Class cls, SEL name)
{
    Method method = NULL;
    for (; cls && !method; cls = class_super(cls))
        method = class_own_method(cls, name);
    return method;
}

static Class realized_nonmeta(Class cls, id receiver)
{
    return class_is_meta(cls) ? realize_class_maybe_swift(nonmeta_class(cls, (Class)receiver))
                              : cls;
}

static void initialize_unlocked(Class cls, id receiver)
    SYMBOL("__ZL24initializeAndMaybeRelockP10objc_classP11objc_objectR8mutex_ttILb0EEb");

FRAME static void initialize_unlocked(Class cls, id receiver)
{
    Class nonmeta = realized_nonmeta(cls, receiver);
    unlock_runtime();
    initializeNonMetaClass(nonmeta);
    lock_runtime();
}

// Gives the class a chance to add the method. Being a message, this also initializes the class.
static void ask_resolver(Class cls, id receiver, SEL name)
{
    Class nonmeta = realized_nonmeta(cls, receiver);
    SEL resolver =
        class_is_meta(cls) ? SELECTOR("resolveClassMethod:") : SELECTOR("resolveInstanceMethod:");
    if (!find_method(class_isa(nonmeta), resolver))
        return;
    unlock_runtime();
    ask(nonmeta, resolver, name);
    lock_runtime();
}

FRAME IMP lookUpImpOrForward(id receiver, SEL name, Class cls, int behavior)
{
    lock_runtime();
    cls = realize_class_maybe_swift(cls);
    if (behavior & LOOKUP_INITIALIZE && !class_is_initialized(cls))
        initialize_unlocked(cls, receiver);
    Method method = find_method(cls, name);
    if (!method && behavior & LOOKUP_RESOLVER) {
        ask_resolver(cls, receiver, name);
        method = find_method(cls, name);
    }
    IMP imp = method ? method_imp(method) : NULL;
    unlock_runtime();
    return imp || behavior & LOOKUP_NIL ? imp : (IMP)_objc_msgForward;
}

EXPORT void _objc_msgForward(id receiver, SEL name)
{
    Class cls = object_getClass(receiver);
    fatal("%c[%s %s]: unrecognized selector sent to instance %p "
          "(no message forward handler is installed)",
          class_is_meta(cls) ? '+' : '-', class_name_for_log(cls), name, (void *)receiver);
}
