// Schedules an image's +load methods and calls them.
//
// This is deliberately as hard on a debugger as Apple's build: the loops are inlined into
// load_images, each takes its queue out of the globals before the first call, and how far it has
// got is known only to its own frame.
#include "autorelease.h"
#include "categories.h"
#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "dyld_callbacks.h"
#include "load_queues.h"
#include "locks.h"
#include "log.h"
#include "options.h"
#include "realize.h"
#include "selectors.h"
#include "shared_cache.h"

typedef void load_method(Class cls, SEL name);

static bool loading SYMBOL("__ZZ17call_load_methodsE7loading");

INLINED void schedule_loads(struct section classes, struct section categories)
{
    for (size_t i = 0; i < classes.count; i++)
        schedule_class_load(remap_class(classes.items[i]));
    for (size_t i = 0; i < categories.count; i++) {
        struct category *category = categories.items[i];
        Class cls = remap_class(category->cls);
        if (!cls)
            continue;
        if (class_is_stub(cls) || class_is_stable_swift(cls))
            fatal("Swift class extensions and categories on Swift classes are not allowed to have "
                  "+load methods");
        realize_class(cls, NULL);
        schedule_category_load(category);
    }
}

INLINED void call_class_loads(void)
{
    struct loadable *batch = loadable_classes;
    int count = loadable_classes_used;
    loadable_classes = NULL;
    loadable_classes_allocated = 0;
    loadable_classes_used = 0;

    for (int i = 0; i < count; i++) {
        Class cls = batch[i].owner;
        load_method *load = (load_method *)strip(batch[i].imp);
        if (!cls)
            continue;
        if (PrintLoading)
            inform("LOAD: +[%s load]\n", class_name_for_log(cls));
        load(cls, SELECTOR("load"));
    }
    free(batch);
}

// Categories scheduled during a batch move to the front of the batch's own array, as in objc4,
// so the next batch is followed in memory by finished entries of this one.
INLINED void reuse_for_newcomers(struct loadable *batch, int capacity)
{
    struct loadable *newcomers = loadable_categories;
    int count = loadable_categories_used;
    loadable_categories = batch;
    loadable_categories_allocated = capacity;
    loadable_categories_used = 0;
    for (int i = 0; i < count; i++)
        append_loadable_category(newcomers[i]);
    free(newcomers);
    if (PrintLoading)
        inform("LOAD: %d categories still waiting for +load\n", count);
}

INLINED void call_category_loads(void)
{
    struct loadable *batch = loadable_categories;
    int count = loadable_categories_used;
    int capacity = loadable_categories_allocated;
    loadable_categories = NULL;
    loadable_categories_allocated = 0;
    loadable_categories_used = 0;

    for (int i = 0; i < count; i++) {
        const struct category *category = batch[i].owner;
        load_method *load = (load_method *)strip(batch[i].imp);
        if (!category)
            continue;
        lock_runtime();
        Class cls = remap_class(category->cls);
        unlock_runtime();
        if (PrintLoading)
            inform("LOAD: +[%s(%s) load]\n", class_name_for_log(cls), category->name);
        load(cls, SELECTOR("load"));
        batch[i].owner = NULL;
    }
    if (loadable_categories_used)
        reuse_for_newcomers(batch, capacity);
    else
        free(batch);
}

INLINED void call_load_methods(void)
{
    // Inside a +load that called dlopen. The outer call will get to what was just scheduled.
    if (loading)
        return;
    loading = true;
    void *pool = objc_autoreleasePoolPush();
    do {
        while (loadable_classes_used)
            call_class_loads();
        call_category_loads();
    } while (loadable_classes_used || loadable_categories_used);
    objc_autoreleasePoolPop(pool);
    loading = false;
}

FRAME void load_images(IMAGE_PARAMETERS)
{
    if (!USES_SHARED_CACHE && !did_initial_attach_categories) {
        lock_runtime();
        read_launch_categories();
        unlock_runtime();
    }

    struct section classes = objc_section(GIVEN_IMAGE.header, "__objc_nlclslist");
    struct section categories = objc_section(GIVEN_IMAGE.header, "__objc_nlcatlist");
    if (!classes.count && !categories.count)
        return;

    lock_load_methods();
    lock_runtime();
    read_launch_categories();
    schedule_loads(classes, categories);
    unlock_runtime();
    call_load_methods();
    unlock_load_methods();
}
