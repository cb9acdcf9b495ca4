#include "read_class.h"

#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "log.h"
#include "options.h"

static bool lacks_weak_superclass(Class cls)
{
    while (class_super(cls) && !class_is_realized(cls))
        cls = class_super(cls);
    return !class_is_realized(cls) && !(class_ro(cls)->flags & RO_ROOT);
}

// Stable Swift code that also runs on old systems marks its classes as legacy ones.
static void correct_swift_bits(Class cls)
{
    if (cls->bits.bits & BITS_SWIFT_LEGACY &&
        !(((struct swift_class *)cls)->flags & SWIFT_FLAG_LEGACY))
        cls->bits.bits = (cls->bits.bits & ~(uintptr_t)BITS_SWIFT_LEGACY) | BITS_SWIFT_STABLE;
}

static void move_into_future_class(Class cls, Class future)
{
    if (class_is_swift(cls))
        fatal("Swift class is not allowed to be future");
    struct class_ro *placeholder = class_ro(future);
    future->isa = cls->isa;
    future->superclass = cls->superclass;
    class_set_ro(future, class_ro(cls));
    free(placeholder); // but not its name, which class_getName may have handed out
    add_remapped_class(cls, future);
    add_allocated_class(future);
}

FRAME Class read_class(Class cls, bool from_bundle, bool from_shared_cache)
{
    if (lacks_weak_superclass(cls)) {
        if (PrintConnecting)
            inform("CLASS: IGNORING class '%s' with missing weak-linked superclass",
                   class_name_for_log(cls));
        add_remapped_class(cls, NULL);
        cls->superclass = sign(NULL);
        return NULL;
    }
    correct_swift_bits(cls);
    if (from_bundle) {
        class_ro(cls)->flags |= RO_FROM_BUNDLE;
        class_ro(class_isa(cls))->flags |= RO_FROM_BUNDLE;
    }

    const char *name = class_ro(cls)->name;
    if (!name)
        return cls;
    Class future = take_future_class(name);
    if (future)
        move_into_future_class(cls, future);
    if (future || !from_shared_cache)
        add_named_class(future ? future : cls, name, future ? cls : NULL);
    return future ? future : cls;
}
