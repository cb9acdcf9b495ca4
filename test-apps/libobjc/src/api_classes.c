// The public functions that find classes.
#include "api.h"
#include "class.h"
#include "class_tables.h"
#include "class_tree.h"
#include "locks.h"
#include "log.h"
#include "objects.h"
#include "realize.h"

EXPORT Class objc_lookUpClass(const char *name)
{
    if (!name)
        return NULL;
    lock_runtime();
    Class cls = named_class(name);
    if (cls)
        cls = realize_class_maybe_swift(cls);
    unlock_runtime();
    return cls;
}

EXPORT Class objc_getClass(const char *name)
{
    return objc_lookUpClass(name);
}

EXPORT Class objc_getMetaClass(const char *name)
{
    Class cls = objc_lookUpClass(name);
    if (name && !cls)
        inform("class `%s' not linked into application", name);
    return cls ? class_isa(cls) : NULL;
}

EXPORT Class objc_getFutureClass(const char *name)
{
    Class cls = objc_lookUpClass(name);
    if (cls)
        return cls;
    lock_runtime();
    cls = reserve_future_class(name);
    unlock_runtime();
    return cls;
}

// Returns how many there are, even if that is more than fit.
static int list_realized(Class *classes, int capacity)
{
    int count = 0;
    for (Class cls = class_tree_next(NULL); cls; cls = class_tree_next(cls)) {
        if (class_is_meta(cls))
            continue;
        if (count < capacity)
            classes[count] = cls;
        count++;
    }
    return count;
}

static Class *copy_realized(unsigned *count_out)
{
    int count = list_realized(NULL, 0);
    Class *classes = calloc(count + 1, sizeof *classes);
    list_realized(classes, count);
    if (count_out)
        *count_out = count;
    return classes;
}

EXPORT int objc_getClassList(Class *classes, int capacity)
{
    lock_runtime();
    realize_all_classes();
    int count = list_realized(classes, classes ? capacity : 0);
    unlock_runtime();
    return count;
}

EXPORT Class *objc_copyClassList(unsigned *count_out)
{
    lock_runtime();
    realize_all_classes();
    Class *classes = copy_realized(count_out);
    unlock_runtime();
    return classes;
}

EXPORT Class *objc_copyRealizedClassList(unsigned *count_out)
{
    lock_runtime();
    Class *classes = copy_realized(count_out);
    unlock_runtime();
    return classes;
}

EXPORT Class class_getSuperclass(Class cls)
{
    return cls ? class_super(cls) : NULL;
}

EXPORT bool class_isMetaClass(Class cls)
{
    return cls && class_is_meta(cls);
}

EXPORT const char *class_getImageName(Class cls)
{
    return cls ? dyld_image_path_containing_address(cls) : NULL;
}
