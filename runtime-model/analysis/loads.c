#include "analysis/loads.h"

#include "objc/class_table.h"
#include "objc/methods.h"

const char *const ol_load_state_names[] = {"done",     "running", "queued",
                                           "upcoming", "skipped", "unknown"};

// The runtime schedules a non-lazy class with all its superclasses, and asks each for its +load.
static void add_class_candidates(ol_model *model, ol_class_list classes, ol_map *seen,
                                 ol_load_list *candidates)
{
    OL_EACH (listed, classes)
        for (ol_class *cls = listed; cls && ol_map_add(model->arena, seen, cls->address);
             cls = cls->superclass) {
            ol_load *load = OL_NEW(model->arena, ol_load);
            *load = (ol_load){.cls = cls, .class_name = cls->name, .image = cls->image};
            if (cls->metaclass)
                ol_want(model->reader, cls->metaclass->ro, OL_RO_SIZE);
            if (cls->image)
                OL_PUSH(model->arena, *candidates, load);
        }
}

static void add_category_candidates(ol_model *model, ol_category_list categories,
                                    ol_load_list *candidates)
{
    OL_EACH (category, categories) {
        ol_load *load = OL_NEW(model->arena, ol_load);
        *load = (ol_load){.cls = category->cls,
                          .class_name = category->class_name,
                          .category = category,
                          .image = category->image};
        OL_PUSH(model->arena, *candidates, load);
    }
}

static ol_method_list *read_class_methods(ol_model *model, ol_load_list candidates)
{
    OL_EACH (load, candidates)
        if (!load->category)
            ol_want_own_list(model, load->cls->metaclass, OL_METHODS);
    ol_addresses lists = {0};
    OL_EACH (load, candidates)
        OL_PUSH(model->arena, lists,
                load->category ? load->category->class_methods
                               : ol_own_list(model, load->cls->metaclass, OL_METHODS));
    return ol_read_method_lists(model, lists);
}

const char *ol_load_label(ol_arena *arena, const ol_load *load)
{
    return load->category ? ol_category_label(arena, load->category)
                          : ol_class_label(arena, load->cls);
}

size_t ol_nonlazy_count(const ol_image *image)
{
    return (ol_image_section(image, "__objc_nlclslist").size +
            ol_image_section(image, "__objc_nlcatlist").size) /
           8;
}

static void read_nonlazy_lists(ol_model *model, ol_image_list images, ol_loads *loads)
{
    ol_image_list examined = {0};
    OL_EACH (image, images)
        if (loads->is_examined[image->index]) {
            OL_PUSH(model->arena, examined, image);
            ol_want_section(model, image, "__objc_nlcatlist");
        }
    ol_class_list *classes = ol_nonlazy_classes_of_images(model, examined);
    ol_category_list *categories = ol_categories_of_images(model, examined, "__objc_nlcatlist");
    loads->nonlazy_classes = ol_alloc(model->arena, images.count, sizeof *classes);
    loads->nonlazy_categories = ol_alloc(model->arena, images.count, sizeof *categories);
    for (size_t i = 0; i < examined.count; i++) {
        loads->nonlazy_classes[examined.items[i]->index] = classes[i];
        loads->nonlazy_categories[examined.items[i]->index] = categories[i];
    }
}

// The schedule gives each subject one place, in an image that dyld initializes.
static bool can_be_scheduled(ol_model *model, const ol_loads *loads, const ol_load *load)
{
    const char *fault = ol_load_of(loads, ol_load_subject(load)) ? "is listed more than once"
                        : load->image->macho.file_type == OL_MH_DYLINKER ? "lies inside dyld"
                                                                         : NULL;
    if (fault)
        ol_report(model, ol_load_subject(load), "%s %s, so a +load is left out",
                  ol_load_label(model->arena, load), fault);
    return !fault;
}

ol_loads *ol_find_loads_in(ol_model *model, const bool *is_examined)
{
    ol_image_list images = ol_images_of(model)->all;
    ol_loads *loads = OL_NEW(model->arena, ol_loads);
    loads->is_examined = is_examined;
    loads->missed = OL_NEW(model->arena, ol_image_list);
    read_nonlazy_lists(model, images, loads);

    ol_load_list candidates = {0};
    ol_map seen = {0};
    for (size_t i = 0; i < images.count; i++) {
        if (images.items[i]->macho.file_type == OL_MH_DYLINKER) {
            if (ol_nonlazy_count(images.items[i]))
                ol_report(model, images.items[i]->header,
                          "%s has +load methods, but its header says that it is dyld",
                          images.items[i]->name);
            continue;
        }
        add_class_candidates(model, loads->nonlazy_classes[i], &seen, &candidates);
        add_category_candidates(model, loads->nonlazy_categories[i], &candidates);
    }
    ol_method_list *lists = read_class_methods(model, candidates);
    const ol_method **methods = ol_find_methods(model, lists, candidates.count, "load");
    for (size_t i = 0; i < candidates.count; i++) {
        ol_load *load = candidates.items[i];
        const ol_class *metaclass = load->category ? NULL : load->cls->metaclass;
        if (!lists[i].is_readable ||
            (metaclass && !ol_read(model->reader, metaclass->ro, OL_RO_SIZE)))
            ol_report(model, ol_load_subject(load),
                      "the class methods of %s cannot be read, so its +load may be missing",
                      ol_load_label(model->arena, load));
        if (!methods[i] || !can_be_scheduled(model, loads, load))
            continue;
        load->name = ol_format(model->arena, "+[%s load]", ol_load_label(model->arena, load));
        load->imp = ol_present_imp(model, &lists[i], methods[i]);
        OL_PUSH(model->arena, loads->all, load);
        *ol_map_slot(model->arena, &loads->by_subject, ol_load_subject(load)) = load;
        if (load->category)
            ol_map_add(model->arena, &loads->category_imps, load->imp);
    }
    return loads;
}

ol_loads *ol_find_loads(ol_model *model)
{
    size_t count = ol_images_of(model)->all.count;
    return ol_find_loads_in(model,
                            memset(ol_alloc(model->arena, count, sizeof(bool)), true, count));
}
