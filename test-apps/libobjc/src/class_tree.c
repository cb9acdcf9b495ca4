#include "class_tree.h"

#include "class.h"

static Class first_root SYMBOL("__ZL19_firstRealizedClass");

// Lets a debugger skip the walk when nothing has changed.
EXPORT_DATA uintptr_t objc_debug_realized_class_generation_count;

static Class *first_sibling(Class cls)
{
    return class_super(cls) ? &class_rw(class_super(cls))->first_subclass : &first_root;
}

void class_tree_add(Class cls)
{
    objc_debug_realized_class_generation_count++;
    Class *first = first_sibling(cls);
    class_rw(cls)->next_sibling = *first;
    *first = cls;
}

void class_tree_remove(Class cls)
{
    objc_debug_realized_class_generation_count++;
    Class *link = first_sibling(cls);
    while (*link != cls)
        link = &class_rw(*link)->next_sibling;
    *link = class_rw(cls)->next_sibling;
}

Class class_tree_next(Class cls)
{
    if (!cls)
        return first_root;
    if (class_rw(cls)->first_subclass)
        return class_rw(cls)->first_subclass;
    while (cls && !class_rw(cls)->next_sibling)
        cls = class_super(cls);
    return cls ? class_rw(cls)->next_sibling : NULL;
}
