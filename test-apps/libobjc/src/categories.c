#include "categories.h"

#include "class.h"
#include "class_names.h"
#include "class_tables.h"
#include "dyld_callbacks.h"
#include "log.h"
#include "options.h"
#include "shared_cache.h"
#include "unattached.h"

// The last argument of attachCategories, which debuggers read.
enum { ATTACH_CLASS = 1, ATTACH_METACLASS = 2, ATTACH_EXISTING = 8 };

bool did_initial_attach_categories;

static struct method_list *methods_of(struct located_category entry, bool meta)
{
    const struct category *category = strip(entry.category);
    return strip(meta ? category->class_methods : category->instance_methods);
}

static struct property_list *properties_of(struct located_category entry, bool meta)
{
    const struct category *category = strip(entry.category);
    if (!meta)
        return category->instance_properties;
    return image_has_category_class_properties(entry.image) ? category->class_properties : NULL;
}

static struct protocol_list *protocols_of(struct located_category entry)
{
    return ((struct category *)strip(entry.category))->protocols;
}

static const char *name_of(struct located_category entry)
{
    return ((struct category *)strip(entry.category))->name;
}

// Looks in the batch's earlier categories, then in the class.
static Method hidden_method(Class cls, const struct located_category *earlier, uint32_t count,
                            const char *name)
{
    Method hidden = NULL;
    for (uint32_t i = 0; i < count && !hidden; i++)
        hidden = method_list_find_named(methods_of(earlier[i], class_is_meta(cls)), name);
    list_array lists = class_method_lists(cls);
    for (uint32_t i = 0; i < list_array_count(lists) && !hidden; i++)
        hidden = method_list_find_named(list_array_at(lists, i), name);
    return hidden;
}

static void log_replacements(Class cls, const struct located_category *entries, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct method_list *list = methods_of(entries[i], class_is_meta(cls));
        for (uint32_t j = 0; j < method_count(list); j++) {
            Method method = method_at(list, j);
            const char *name = method_name(method);
            Method hidden = hidden_method(cls, entries, i, name);
            if (!hidden || strcmp(name, "load") == 0)
                continue;
            IMP before = method_imp(hidden);
            IMP after = method_imp(method);
            inform("REPLACED: %c[%s %s]  by category %s  (IMP was %p (%s), now %p (%s))",
                   class_is_meta(cls) ? '+' : '-', class_name_for_log(cls), name,
                   name_of(entries[i]), before, dyld_image_path_containing_address(before), after,
                   dyld_image_path_containing_address(after));
        }
    }
}

// A list of lists already shows what was pre-attached, now that the image is loaded.
static void add_list(list_array *array, uintptr_t list, bool preattached)
{
    if (!preattached || !list_array_is_list_of_lists(*array))
        list_array_prepend(array, list);
}

INLINED void add_lists(struct class_rw_ext *ext, struct located_category entry, bool meta)
{
    bool preattached = image_has_preattached_categories(entry.image);
    struct method_list *methods = methods_of(entry, meta);
    method_list_fix_up(methods, image_is_bundle(entry.image));
    add_list(&ext->methods, sign(methods).bits, preattached);
    add_list(&ext->properties, (uintptr_t)properties_of(entry, meta), preattached);
    if (!meta)
        add_list(&ext->protocols, (uintptr_t)protocols_of(entry), preattached);
}

static void attach(Class cls, const struct located_category *entries, uint32_t count, int flags)
    SYMBOL("__ZL16attachCategoriesP10objc_classPK21locstamped_category_tji");

FRAME static void attach(Class cls, const struct located_category *entries, uint32_t count,
                         int flags)
{
    bool meta = flags & ATTACH_METACLASS;
    if (PrintReplacedMethods)
        log_replacements(cls, entries, count);
    if (PrintConnecting)
        inform("CLASS: attaching %d categories to%s class '%s'%s", (int)count,
               flags & ATTACH_EXISTING ? " existing" : "", class_name_for_log(cls),
               meta ? " (meta)" : "");

    struct class_rw_ext *ext = class_ensure_ext(cls);
    for (uint32_t i = 0; i < count; i++)
        if (image_has_preattached_categories(entries[i].image))
            add_lists(ext, entries[i], meta);
    for (uint32_t i = 0; i < count; i++)
        if (!image_has_preattached_categories(entries[i].image))
            add_lists(ext, entries[i], meta);
}

static void attach_waiting(Class cls, Class key, int flags)
{
    struct waiting_categories waiting = unattached_for(key);
    if (waiting.count)
        attach(cls, waiting.entries, waiting.count, flags);
}

void attach_waiting_categories(Class cls, Class previously)
{
    // A stub has no metaclass, so what waits under it is for both sides.
    if (previously) {
        attach_waiting(cls, previously, ATTACH_CLASS);
        attach_waiting(class_isa(cls), previously, ATTACH_METACLASS);
        unattached_clear(previously);
    }
    attach_waiting(cls, cls, class_is_meta(cls) ? ATTACH_METACLASS : ATTACH_CLASS);
    unattached_clear(cls);
}

static bool has_members(struct located_category entry, bool meta)
{
    return methods_of(entry, meta) || properties_of(entry, meta) || protocols_of(entry);
}

static void attach_or_wait(Class cls, struct located_category entry)
{
    if (class_is_realized(cls)) {
        attach(cls, &entry, 1, ATTACH_EXISTING | (class_is_meta(cls) ? ATTACH_METACLASS : 0));
        return;
    }
    if (PrintConnecting)
        inform("CLASS: found category %c%s(%s)", class_is_meta(cls) ? '+' : '-',
               class_name_for_log(cls), name_of(entry));
    unattached_add(cls, entry);
}

static void read_category(const struct category *category, const struct header_info *image)
{
    struct located_category entry = {sign(category), image};
    Class cls = remap_class(category->cls);
    if (!cls) {
        if (PrintConnecting)
            inform("CLASS: IGNORING category ?\?\?(%s) %p with missing weak-linked target class",
                   category->name, (void *)category);
    } else if (class_is_stub(cls)) {
        if (has_members(entry, false) || has_members(entry, true))
            attach_or_wait(cls, entry);
    } else {
        if (has_members(entry, false))
            attach_or_wait(cls, entry);
        if (has_members(entry, true))
            attach_or_wait(class_isa(cls), entry);
    }
}

void read_categories(const struct header_info *image)
{
    struct section ordinary = image_section(image, "__objc_catlist");
    bool is_done = !did_initial_attach_categories && image_has_preattached_categories(image);
    for (size_t i = 0; i < ordinary.count && !is_done; i++)
        read_category(ordinary.items[i], image);
    struct section on_stubs = image_section(image, "__objc_catlist2");
    for (size_t i = 0; i < on_stubs.count; i++)
        read_category(on_stubs.items[i], image);
}

void read_launch_categories(void)
{
    if (did_initial_attach_categories || !didCallDyldNotifyRegister)
        return;
    did_initial_attach_categories = !USES_SHARED_CACHE; // objc4-906 moved this to the end
    for (struct header_info *image = image_next(NULL); image; image = image_next(image))
        read_categories(image);
    did_initial_attach_categories = true;
}
