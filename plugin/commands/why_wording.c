#include "commands/why_wording.h"

static ol_wording word_dependency(ol_model *model, ol_image *earlier, ol_image *later)
{
    ol_arena *arena = model->arena;
    ol_image_list path = ol_link_path(model, later, earlier);
    ol_strings between = {0};
    for (size_t i = 1; i + 1 < path.count; i++)
        OL_PUSH(arena, between, path.items[i]->name);
    return (ol_wording){
        ol_format(arena,
                  "%s links %s%s%s, and dyld initializes an image after those that it links.",
                  later->name, earlier->name, between.count ? " through " : "",
                  ol_join(arena, between, " and ")),
        ol_format(arena,
                  "Move the later work into %s or an image that it links, or remove the link.",
                  earlier->name)};
}

// The image at which the ways to two others part, and its link toward each.
static const ol_image *find_fork(const ol_progress *progress, const ol_image **earlier,
                                 const ol_image **later)
{
    for (const ol_image *a = *earlier; a; a = progress->step_of[a->index]->reached_from)
        for (const ol_image *b = *later; b; b = progress->step_of[b->index]->reached_from) {
            const ol_image *from = progress->step_of[a->index]->reached_from;
            if (from && a != b && from == progress->step_of[b->index]->reached_from) {
                *earlier = a;
                *later = b;
                return from;
            }
        }
    return NULL;
}

static ol_wording word_image_order(ol_model *model, const ol_image *earlier, const ol_image *later)
{
    ol_arena *arena = model->arena;
    const ol_progress *progress = &ol_schedule_of(model)->progress;
    const char *cause =
        ol_format(arena, "%s does not have to wait for %s, but dyld reached that first",
                  later->name, earlier->name);
    const char *by_linking = ol_format(arena, "link %s to %s", earlier->name, later->name);
    const ol_image *toward_earlier = earlier, *toward_later = later;
    const ol_image *fork = find_fork(progress, &toward_earlier, &toward_later);
    if (fork)
        return (ol_wording){
            ol_format(arena, "%s: %s lists %s before %s.", cause, fork->name, toward_earlier->name,
                      toward_later->name),
            ol_format(
                arena,
                "Put %s before %s in the libraries that %s links or, to have it guaranteed, %s.",
                toward_later->name, toward_earlier->name, fork->name, by_linking)};
    const char *detail =
        progress->step_of[later->index]->is_opened
            ? ol_format(arena, "%s came with a dlopen", later->name)
        : progress->step_of[later->index]->progress == OL_PROGRESS_DELAYED
            ? ol_format(arena, "%s is a delay-init library", later->name)
        : earlier->is_inserted
            ? ol_format(arena, "%s is inserted", earlier->name)
            : "it starts with libSystem and inserted libraries, and leaves upward links until last";
    return (ol_wording){ol_format(arena, "%s: %s.", cause, detail),
                        ol_format(arena, "Make the dependency real: %s.", by_linking)};
}

ol_wording ol_word_ordering(ol_model *model, ol_ordering ordering)
{
    ol_arena *arena = model->arena;
    const ol_load *first = ordering.first, *second = ordering.second;
    const char *one = ol_load_label(arena, first), *other = ol_load_label(arena, second);
    switch (ordering.rule) {
    case OL_RULE_SUPERCLASS_FIRST:
        return (ol_wording){
            ol_format(
                arena,
                "%s inherits from %s, and the runtime loads a superclass before its subclasses.",
                other, one),
            ol_format(arena,
                      "No link order changes this. Move the work of %s into a category on it, "
                      "which loads after the classes of its image.",
                      first->name)};
    case OL_RULE_CLASS_BEFORE_CATEGORY:
        return (ol_wording){
            "The runtime loads a class before any category on it.",
            ol_format(arena, "No link order changes this. Move the work of %s to the start of %s.",
                      second->name, first->name)};
    case OL_RULE_NESTED_DLOPEN:
        return (ol_wording){ol_format(arena,
                                      "%s was opened inside a +load, so its +load methods joined "
                                      "the runtime's queues: its classes run after the batch in "
                                      "hand and before any category that is still waiting.",
                                      (second->is_deferred ? second : first)->scheduled_by->name),
                            "Link that image, or open it from a constructor or from main, where "
                            "dlopen runs its +load methods before it returns."};
    case OL_RULE_IMAGE_DEPENDENCY:
        return word_dependency(model, first->image, second->image);
    case OL_RULE_IMAGE_ORDER:
        return word_image_order(model, first->image, second->image);
    case OL_RULE_CLASSES_BEFORE_CATEGORIES:
        return (ol_wording){
            ol_format(arena,
                      "Both are in %s, and the runtime calls an image's class +load methods before "
                      "its categories'. That is how it is written, not a promise.",
                      first->image->name),
            ol_format(arena, "Move the work of %s into a category that is linked after %s.",
                      first->name, other)};
    case OL_RULE_PULLED_BY_SUBCLASS: {
        const char *subclass = ol_class_label(arena, first->pulled_by);
        return (ol_wording){
            ol_format(arena,
                      "%s comes after %s in link order, but its subclass %s comes before, and a "
                      "subclass's turn brings its superclasses forward.",
                      one, other, subclass),
            ol_format(arena, "Link the file of %s before that of %s.", other, subclass)};
    }
    default:
        return (ol_wording){
            ol_format(arena, "Both are in %s, and %s was linked first.", first->image->name, one),
            ol_format(arena,
                      "Put %s before %s: in Compile Sources, on the linker's command line, or in "
                      "the file if they share one.",
                      other, one)};
    }
}
