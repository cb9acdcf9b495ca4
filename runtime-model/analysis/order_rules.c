#include "analysis/order_rules.h"

const char *const ol_rule_names[] = {
    "superclass-first", "class-before-category",     "nested-dlopen",      "image-dependency",
    "image-order",      "classes-before-categories", "pulled-by-subclass", "section-order"};

ol_image_list ol_link_path(ol_model *model, ol_image *from, const ol_image *to)
{
    ol_image **linked_by =
        ol_alloc(model->arena, ol_images_of(model)->all.count, sizeof *linked_by);
    ol_image_list reached = {0}, path = {0};
    OL_PUSH(model->arena, reached, from);
    for (size_t next = 0; next < reached.count; next++) {
        ol_image *image = reached.items[next];
        for (size_t i = 0; i < image->macho.dependencies.count; i++) {
            ol_dependency dependency = image->macho.dependencies.items[i];
            ol_image *link = image->links[i];
            if (link && link != from && !linked_by[link->index] && !dependency.upward &&
                !dependency.delayed) {
                linked_by[link->index] = image;
                OL_PUSH(model->arena, reached, link);
            }
        }
    }
    for (ol_image *image = linked_by[to->index] ? (ol_image *)to : NULL; image;
         image = linked_by[image->index]) {
        OL_PUSH(model->arena, path, image);
        memmove(path.items + 1, path.items, (path.count - 1) * sizeof *path.items);
        path.items[0] = image;
    }
    return path;
}

static size_t place_in_section(const ol_schedule *schedule, const ol_load *load)
{
    ol_class_list listed = schedule->loads->nonlazy_classes[load->image->index];
    size_t index = 0;
    while (index < listed.count && listed.items[index] != load->cls)
        index++;
    return index;
}

static ol_rule find_rule(ol_model *model, const ol_load *first, const ol_load *second)
{
    const ol_schedule *schedule = ol_schedule_of(model);
    if (!first->category && ol_class_inherits(second->cls, first->cls)) {
        if (!second->category)
            return OL_RULE_SUPERCLASS_FIRST;
        if (second->cls == first->cls)
            return OL_RULE_CLASS_BEFORE_CATEGORY;
    }
    bool same_turn = first->scheduled_by == second->scheduled_by;
    if (!same_turn && (first->is_deferred ||
                       (second->is_deferred && first->scheduled_by == schedule->drain->image)))
        return OL_RULE_NESTED_DLOPEN;
    if (first->image != second->image) {
        if (ol_link_path(model, second->image, first->image).count)
            return OL_RULE_IMAGE_DEPENDENCY;
        ol_step *const *step_of = schedule->progress.step_of;
        bool reached_first =
            step_of[first->image->index]->position < step_of[second->image->index]->position;
        return reached_first || !first->pulled_by ? OL_RULE_IMAGE_ORDER
                                                  : OL_RULE_PULLED_BY_SUBCLASS;
    }
    if (!first->category && second->category)
        return OL_RULE_CLASSES_BEFORE_CATEGORIES;
    bool is_listed_later =
        !first->category && place_in_section(schedule, first) > place_in_section(schedule, second);
    return is_listed_later && first->pulled_by ? OL_RULE_PULLED_BY_SUBCLASS : OL_RULE_SECTION_ORDER;
}

ol_ordering ol_explain_order(ol_model *model, const ol_load *one, const ol_load *other)
{
    ol_ordering ordering = {.first = one->position < other->position ? one : other};
    ordering.second = ordering.first == one ? other : one;
    ordering.rule = find_rule(model, ordering.first, ordering.second);
    bool holds_for_classes = ordering.rule <= OL_RULE_CLASS_BEFORE_CATEGORY;
    ordering.is_guaranteed = holds_for_classes || ordering.rule == OL_RULE_IMAGE_DEPENDENCY;
    ordering.is_approximate =
        !ordering.is_guaranteed && ordering.second->state == OL_LOAD_DONE &&
        (one->is_approximate || other->is_approximate) &&
        (one->image != other->image ||
         (!one->category && !other->category && ordering.rule != OL_RULE_SECTION_ORDER));
    return ordering;
}
