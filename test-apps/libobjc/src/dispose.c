#include "dispose.h"

#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "class_tree.h"
#include "locks.h"
#include "log.h"
#include "unattached.h"

void detach_class(Class cls)
{
    unattached_clear(cls);
    if (class_is_realized(cls))
        class_tree_remove(cls);
    forget_class(cls);
}

EXPORT void objc_disposeClassPair(Class cls)
{
    lock_runtime();
    Class meta = class_isa(cls);
    if (class_is_meta(cls) || !(class_rw(cls)->flags & (RW_CONSTRUCTED | RW_CONSTRUCTING))) {
        inform("objc_disposeClassPair: class '%s' was not allocated with objc_allocateClassPair!",
               class_name_for_log(cls));
    } else {
        detach_class(meta);
        detach_class(cls);
        class_free(meta);
        class_free(cls);
    }
    unlock_runtime();
}
