// The functions through which Swift hands over the classes whose metadata it finishes itself.
#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "locks.h"
#include "log.h"
#include "read_class.h"
#include "realize.h"

// `previously` is how the runtime has known the class so far: as itself, as a stub or another
// address, or (null) not at all.
EXPORT Class _objc_realizeClassFromSwift(Class cls, void *previously)
{
    if (!cls)
        fatal("Swift requested that class %p be ignored, but libobjc does not support that.",
              previously);
    bool moved = previously && previously != cls;
    lock_runtime();
    add_allocated_class(cls);
    add_allocated_class(class_isa(cls));
    if (moved) {
        add_remapped_class(previously, cls);
        add_named_class(cls, class_mangled_name(cls), NULL);
    } else if (!previously) {
        cls = read_class(cls, false, false);
    }
    cls = realize_class(cls, moved ? previously : NULL);
    unlock_runtime();
    return cls;
}

// A reference with bit 0 set points at a stub, and is replaced by the class on first use.
EXPORT Class objc_loadClassref(uintptr_t *reference)
{
    if (*reference & 1) {
        struct stub_class *stub = (struct stub_class *)(*reference - 1);
        *reference = (uintptr_t)stub->initializer((Class)stub, NULL);
    }
    return (Class)*reference;
}

EXPORT bool _class_isSwift(Class cls)
{
    return cls && class_is_stable_swift(cls);
}
