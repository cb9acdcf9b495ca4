// Methods that a category hides, and methods that two parties have swizzled.
#include "analysis/swizzles.h"
#include "checks/findings.h"
#include "objc/class_search.h"
#include "objc/class_table.h"
#include "objc/method_name.h"

enum { SHORT_LIST = 256 };

static const char *image_of(const ol_definition *definition)
{
    return definition->origin.image ? definition->origin.image->name : NULL;
}

static const char *party(ol_model *model, const ol_definition *definition)
{
    const char *image = image_of(definition);
    return ol_format(model->arena, "%s (%s)", ol_definition_name(model, definition),
                     image ? image : "added at run time");
}

static bool is_copy_of(const ol_definition *one, const ol_definition *other)
{
    const ol_category *a = one->origin.category, *b = other->origin.category;
    return a && b && a->image != b->image && strcmp(a->name, b->name) == 0;
}

static void report_replaced(ol_findings *findings, ol_definition_list rivals)
{
    ol_model *model = findings->model;
    ol_arena *arena = model->arena;
    const ol_definition *winner = rivals.items[0];
    ol_strings hidden = {0}, images = {0};
    bool is_wanted = ol_concerns(findings, winner->origin.image), hides_category = false;
    OL_PUSH(arena, images, image_of(winner));
    for (size_t i = 1; i < rivals.count; i++) {
        const ol_definition *loser = rivals.items[i];
        if (is_copy_of(winner, loser))
            continue; // that is a duplicate-category
        is_wanted |= ol_concerns(findings, loser->origin.image);
        hides_category |= ol_category_of(model, loser) != NULL;
        OL_PUSH(arena, hidden, party(model, loser));
        OL_PUSH(arena, images, image_of(loser));
    }
    if (!hidden.count || !is_wanted)
        return;
    bool is_initialize = winner->is_class_method && strcmp(winner->selector, "initialize") == 0;
    ol_add_finding(
        findings,
        (ol_finding){
            OL_METHOD_REPLACED, ol_method_name(arena, winner),
            ol_format(arena, "%s hides %s, which no message reaches%s.%s", party(model, winner),
                      ol_join(arena, hidden, " and "),
                      is_initialize ? ": unlike +load, +initialize is sent only once" : "",
                      hides_category ? " Link order alone decides which category wins." : ""),
            is_initialize ? "Move the category's set-up to its +load, or behind dispatch_once in "
                            "the methods that need it."
                          : "Give the category's method a prefixed name or, to change the "
                            "behaviour on purpose, subclass or swizzle.",
            images});
}

static void check_replaced(ol_findings *findings, const ol_methods *methods)
{
    ol_arena *arena = findings->model->arena;
    ol_map by_selector = {0};
    OL_VECTOR(ol_definition_list *) contested = {0};
    OL_EACH (definition, methods->all) {
        // A method added at run time hides nothing by accident.
        if (!definition->origin.image || ol_is_load(definition))
            continue;
        ol_definition_list *rivals =
            ol_map_record_named(arena, &by_selector, definition->selector, sizeof *rivals);
        OL_PUSH(arena, *rivals, definition);
        if (rivals->count == 2)
            OL_PUSH(arena, contested, rivals);
    }
    OL_EACH (rivals, contested)
        report_replaced(findings, *rivals);
}

void ol_add_swizzled_twice(ol_findings *findings, const char *method, ol_strings hooks,
                           ol_strings images)
{
    ol_arena *arena = findings->model->arena;
    ol_add_finding(
        findings,
        (ol_finding){
            OL_SWIZZLED_TWICE, method,
            ol_format(
                arena,
                "%s is hooked by %s. The last to be installed runs first, so +load order decides "
                "that; a hook that relies on _cmd, or does not call on, breaks the other.",
                method, ol_join(arena, hooks, ", and under that by ")),
            ol_format(arena,
                      "Turn one hook off, or install both from one place in a fixed order. "
                      "'objcload method %s' shows the chain.",
                      method),
            images});
}

// An exchange moves both of its methods, and memory does not say which was the target. A hook comes
// from a category or another class, and tends to be named after its target with a prefix.
static bool is_likelier_target(ol_model *model, const ol_definition *one,
                               const ol_definition *other)
{
    if (!one->origin.image != !other->origin.image)
        return !one->origin.image; // added, to hook a method that the class only inherited
    if (one->origin.image && one->origin.image->is_system != other->origin.image->is_system)
        return one->origin.image->is_system;
    bool is_own = !ol_category_of(model, one), other_is_own = !ol_category_of(model, other);
    return is_own != other_is_own ? is_own : strlen(one->selector) < strlen(other->selector);
}

static const ol_definition *definition_named(ol_model *model, const char *name)
{
    ol_method_parts parts;
    ol_class_list classes = ol_parse_method_name(model->arena, name, &parts)
                                ? ol_find_classes(model, parts.class_name)
                                : (ol_class_list){0};
    OL_EACH (cls, classes)
        OL_EACH (definition, ol_methods_of(model, cls, parts.is_class_method)->all)
            if (strcmp(definition->selector, parts.selector) == 0)
                return definition;
    return NULL;
}

bool ol_is_likelier_target(ol_model *model, const char *one, const char *other)
{
    const ol_definition *a = definition_named(model, one), *b = definition_named(model, other);
    return a && b && is_likelier_target(model, a, b);
}

// The method that now has the target's original IMP is the innermost hook.
static const ol_definition *holder_of_original(ol_model *model, const ol_definition *target,
                                               const ol_map *moved_by_imp)
{
    const ol_definition_list *holders = ol_map_get(moved_by_imp, ol_original_imp(model, target));
    if (!holders)
        return NULL;
    OL_EACH (other, *holders)
        if (other != target && !is_likelier_target(model, other, target))
            return other;
    return NULL;
}

static void check_hooks(ol_findings *findings, const ol_definition *target,
                        const ol_map *moved_by_imp)
{
    ol_model *model = findings->model;
    ol_arena *arena = model->arena;
    ol_chain chain = ol_follow_swizzles(model, target);
    ol_strings hooks = {0}, images = {0};
    bool is_wanted = ol_concerns(findings, target->origin.image);
    const ol_definition *inner =
        chain.is_whole ? NULL : holder_of_original(model, target, moved_by_imp);
    for (size_t i = 0; i + chain.is_whole < chain.links.count; i++) {
        ol_chain_link link = chain.links.items[i];
        if (link.owner && is_likelier_target(model, link.owner, target))
            return;
        inner = link.owner == inner ? NULL : inner;
        is_wanted |= ol_concerns(findings, link.image);
        OL_PUSH(arena, hooks,
                ol_format(arena, "%s (%s)",
                          link.symbol ? link.symbol : ol_format(arena, OL_ADDR, link.code),
                          link.image ? link.image->name : "in no image"));
        OL_PUSH(arena, images, link.image ? link.image->name : NULL);
    }
    if (inner) {
        is_wanted |= ol_concerns(findings, inner->origin.image);
        OL_PUSH(arena, hooks, party(model, inner));
        OL_PUSH(arena, images, image_of(inner));
    }
    if (hooks.count > 1 && is_wanted)
        ol_add_swizzled_twice(findings, ol_method_name(arena, target), hooks, images);
}

// A hook in a class of its own names its target only by the IMP that it now holds.
static void add_targets_elsewhere(ol_model *model, ol_definition_list *moved)
{
    ol_map seen = {0};
    OL_EACH (definition, *moved)
        ol_map_add(model->arena, &seen, definition->method->entry);
    for (size_t i = 0; i < moved->count; i++) {
        const ol_definition *owner =
            ol_identify_imp(model, moved->items[i]->imp, moved->items[i]->cls).owner;
        if (owner && ol_is_swizzled(model, owner) &&
            ol_map_add(model->arena, &seen, owner->method->entry))
            OL_PUSH(model->arena, *moved, owner);
    }
}

static bool has_distinct_selectors(const ol_method_list *list)
{
    if (list->methods.count > SHORT_LIST)
        return false;
    for (size_t i = 0; i < list->methods.count; i++)
        for (size_t j = 0; j < i; j++)
            if (list->methods.items[i].selector == list->methods.items[j].selector)
                return false;
    return true;
}

// Most classes have only their own methods, as they were compiled, and need no closer look.
static ol_class_list without_plain(ol_model *model, ol_class_list classes, const ol_map *extended)
{
    ol_want_lists_in_use(model, classes);
    ol_addresses addresses = {0};
    OL_RESERVE(model->arena, addresses, classes.count * 2);
    OL_EACH (cls, classes) {
        OL_PUSH(model->arena, addresses, ol_own_list(model, cls, OL_METHODS));
        OL_PUSH(model->arena, addresses, ol_own_list(model, cls->metaclass, OL_METHODS));
    }
    const ol_method_list *lists = ol_read_method_lists(model, addresses);
    for (size_t i = 0; i < addresses.count; i++)
        OL_EACH (method, lists[i].methods)
            ol_want_string(model->reader, method.selector);
    ol_class_list rest = {0};
    for (size_t i = 0; i < classes.count; i++) {
        ol_class *cls = classes.items[i];
        bool is_plain = !cls->fault && !cls->rw_ext && cls->metaclass && !cls->metaclass->rw_ext &&
                        !cls->image->is_system && !ol_map_get(extended, cls->address);
        for (const ol_method_list *list = &lists[i * 2]; list < &lists[i * 2 + 2]; list++)
            is_plain = is_plain && list->is_readable && has_distinct_selectors(list) &&
                       (!cls->rw || ol_list_is_as_compiled(model, list));
        if (!is_plain)
            OL_PUSH(model->arena, rest, cls);
    }
    return rest;
}

// The wanted images' classes, and the classes that their categories extend.
static ol_class_list classes_involved(ol_findings *findings)
{
    ol_model *model = findings->model;
    ol_image_list extending = {0};
    OL_EACH (image, ol_images_of(model)->all)
        if (!image->is_system || ol_concerns(findings, image))
            OL_PUSH(model->arena, extending, image);
    ol_category_list categories = ol_categories_in(model, extending);
    ol_map extended = {0}, seen = {0};
    OL_EACH (category, categories)
        if (category->cls)
            ol_map_add(model->arena, &extended, category->cls->address);
    ol_class_list classes =
        without_plain(model, ol_classes_of_images(model, findings->images), &extended);
    OL_EACH (category, categories)
        if (category->cls && ol_concerns(findings, category->image) &&
            !ol_concerns(findings, category->cls->image) &&
            ol_map_add(model->arena, &seen, category->cls->address))
            OL_PUSH(model->arena, classes, category->cls);
    return classes;
}

void ol_check_methods(ol_findings *findings)
{
    ol_model *model = findings->model;
    ol_class_list classes = classes_involved(findings);
    ol_want_methods_of(model, classes);
    ol_definition_list moved = {0};
    OL_EACH (cls, classes)
        for (int class_methods = 0; class_methods < 2 && !cls->is_disabled; class_methods++) {
            const ol_methods *methods = ol_methods_of(model, cls, class_methods);
            check_replaced(findings, methods);
            OL_EACH (definition, methods->all)
                if (!definition->origin.image || ol_is_swizzled(model, definition))
                    OL_PUSH(model->arena, moved, definition);
        }
    add_targets_elsewhere(model, &moved);
    ol_map by_imp = {0};
    OL_EACH (definition, moved)
        ol_file_definition(model->arena, &by_imp, definition->imp, definition);
    OL_EACH (definition, moved)
        check_hooks(findings, definition, &by_imp);
}
