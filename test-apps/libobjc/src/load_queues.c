#include "load_queues.h"

#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "log.h"
#include "options.h"

struct loadable *loadable_classes;
int loadable_classes_used;
int loadable_classes_allocated;
struct loadable *loadable_categories;
int loadable_categories_used;
int loadable_categories_allocated;

static void append(struct loadable **queue, int *used, int *allocated, struct loadable entry)
{
    if (*used == *allocated) {
        *allocated = *allocated * 2 + 16;
        *queue = reallocf(*queue, *allocated * sizeof entry);
    }
    (*queue)[*used] = entry;
    ++*used;
}

static bool cancel(struct loadable *queue, int used, const void *owner)
{
    for (int i = 0; i < used; i++) {
        if (queue[i].owner == owner) {
            queue[i].owner = NULL;
            return true;
        }
    }
    return false;
}

// Takes one list and not a class: +load is neither inherited nor overridden by a category.
static IMP load_method_in(signed_ptr list)
{
    Method method = method_list_find_named(list_array_own(list_array_in_ro(list.bits)), "load");
    return method ? method_imp(method) : NULL;
}

const char *category_class_name(const struct category *category)
{
    return class_name_for_log(remap_class(category->cls));
}

FRAME void schedule_class_load(Class cls)
{
    if (!cls || class_rw(cls)->flags & RW_LOADED)
        return;
    schedule_class_load(class_super(cls));

    IMP imp = load_method_in(class_ro(class_isa(cls))->methods);
    if (imp) {
        if (PrintLoading)
            inform("LOAD: class '%s' scheduled for +load", class_name_for_log(cls));
        append(&loadable_classes, &loadable_classes_used, &loadable_classes_allocated,
               (struct loadable){cls, sign(imp)});
    }
    class_rw(cls)->flags |= RW_LOADED;
}

void append_loadable_category(struct loadable entry)
{
    append(&loadable_categories, &loadable_categories_used, &loadable_categories_allocated, entry);
}

void schedule_category_load(struct category *category)
{
    IMP imp = load_method_in(category->class_methods);
    if (!imp)
        return;
    if (PrintLoading)
        inform("LOAD: category '%s(%s)' scheduled for +load", category_class_name(category),
               category->name);
    append_loadable_category((struct loadable){category, sign(imp)});
}

void unschedule_class_load(Class cls)
{
    if (cancel(loadable_classes, loadable_classes_used, cls) && PrintLoading)
        inform("LOAD: class '%s' unscheduled for +load", class_name_for_log(cls));
}

void unschedule_category_load(const struct category *category)
{
    if (cancel(loadable_categories, loadable_categories_used, category) && PrintLoading)
        inform("LOAD: category '%s(%s)' unscheduled for +load", category_class_name(category),
               category->name);
}
