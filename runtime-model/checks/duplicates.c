// Classes and categories that are in the process twice.
#include "analysis/definitions.h"
#include "analysis/schedule.h"
#include "checks/findings.h"
#include "objc/class_table.h"

static const char *both(ol_arena *arena, ol_strings images)
{
    return images.count == 2 ? ol_format(arena, "both %s and %s", images.items[0], images.items[1])
                             : ol_join(arena, images, " and ");
}

static void check_classes(ol_findings *findings)
{
    ol_model *model = findings->model;
    ol_arena *arena = model->arena;
    ol_class_list all = ol_classes_of_images(model, ol_images_of(model)->all), wanted = {0};
    ol_map by_name = {0};
    OL_EACH (cls, all)
        if (cls->name && !cls->is_disabled && ol_concerns(findings, cls->image)) {
            ol_map_record_named(arena, &by_name, cls->mangled_name, sizeof(ol_class_list));
            OL_PUSH(arena, wanted, cls);
        }
    OL_EACH (cls, all) {
        ol_class_list *group =
            cls->name && !cls->is_disabled ? ol_map_get_named(&by_name, cls->mangled_name) : NULL;
        if (group)
            OL_PUSH(arena, *group, cls);
    }
    OL_EACH (cls, wanted) {
        ol_class_list *group = ol_map_get_named(&by_name, cls->mangled_name);
        if (group->count < 2 || group->items[0]->image == group->items[group->count - 1]->image)
            continue;
        ol_strings images = {0};
        size_t loads = 0;
        OL_EACH (copy, *group) {
            OL_PUSH(arena, images, copy->image->name);
            loads += ol_load_of(ol_schedule_of(model)->loads, copy->address) != NULL;
        }
        group->count = 0; // it is reported once
        ol_add_finding(
            findings,
            (ol_finding){OL_DUPLICATE_CLASS, cls->name,
                         ol_format(arena,
                                   "%s is defined in %s. Each image uses its own copy, with its "
                                   "own static state%s, and a lookup by name finds only one.",
                                   cls->name, both(arena, images),
                                   loads > 1 ? " and its own +load" : ""),
                         "If it is one static library, link it into one image only; otherwise "
                         "rename one of the classes.",
                         images});
    }
}

// Unrelated libraries may well both call a category "Private". Copies of one have the same methods.
static bool *find_copies(ol_model *model, ol_category_list namesakes)
{
    ol_arena *arena = model->arena;
    ol_addresses addresses = {0};
    OL_EACH (category, namesakes) {
        OL_PUSH(arena, addresses, category->instance_methods);
        OL_PUSH(arena, addresses, category->class_methods);
    }
    const ol_method_list *lists = ol_read_method_lists(model, addresses);
    bool *is_copy = ol_alloc(arena, namesakes.count, sizeof *is_copy);
    ol_map first_with[2] = {0}; // by selector, for instance and for class methods
    for (size_t i = 0; i < addresses.count; i++)
        OL_EACH (method, lists[i].methods) {
            const char *name = ol_read_string(model->reader, method.selector);
            if (!name)
                continue;
            void **slot = ol_map_slot_named(arena, &first_with[i % 2], name);
            ol_category **own = &namesakes.items[i / 2], **first = *slot = *slot ? *slot : own;
            if ((*first)->image != (*own)->image)
                is_copy[first - namesakes.items] = is_copy[i / 2] = true;
        }
    return is_copy;
}

static void report_copies(ol_findings *findings, const ol_category *category,
                          ol_category_list namesakes)
{
    ol_model *model = findings->model;
    ol_arena *arena = model->arena;
    const bool *is_copy = find_copies(model, namesakes);
    ol_strings images = {0};
    size_t loads = 0;
    bool is_wanted = false;
    for (size_t i = 0; i < namesakes.count; i++)
        if (is_copy[i]) {
            const ol_category *copy = namesakes.items[i];
            OL_PUSH(arena, images, copy->image->name);
            loads += ol_load_of(ol_schedule_of(model)->loads, copy->address) != NULL;
            is_wanted |= ol_concerns(findings, copy->image);
        }
    const char *label = ol_category_label(arena, category);
    if (is_wanted)
        ol_add_finding(
            findings,
            (ol_finding){
                OL_DUPLICATE_CATEGORY, label,
                ol_format(arena, "%s is linked into %s, so %sone copy's methods hide the other's.",
                          label, both(arena, images),
                          loads > 1
                              ? "its +load runs twice, any swizzle in it is applied twice, and "
                              : ""),
                "Link its library into one image only. A test bundle should take it from the host "
                "app, not link it again.",
                images});
}

static void check_categories(ol_findings *findings)
{
    ol_model *model = findings->model;
    ol_category_list wanted = ol_categories_in(model, findings->images);
    ol_want_category_states(model, wanted);
    ol_map classes_seen = {0}, by_label = {0};
    OL_EACH (category, wanted) {
        if (!category->cls || ol_category_is_ignored(category) ||
            !ol_map_add(model->arena, &classes_seen, category->cls->address))
            continue;
        ol_category_list on_class = ol_categories_on(model, category->cls);
        OL_EACH (each, on_class) {
            ol_category_list *group = ol_map_record_named(
                model->arena, &by_label, ol_category_label(model->arena, each), sizeof *group);
            OL_PUSH(model->arena, *group, each);
        }
    }
    OL_EACH (category, wanted) {
        ol_category_list *group =
            ol_map_get_named(&by_label, ol_category_label(model->arena, category));
        if (group && group->count > 1) {
            report_copies(findings, category, *group);
            group->count = 0; // it is reported once
        }
    }
}

void ol_check_duplicates(ol_findings *findings)
{
    check_classes(findings);
    check_categories(findings);
}
