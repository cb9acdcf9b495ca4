#define _GNU_SOURCE // memmem
#include "objc/class_search.h"

#include "objc/category.h"
#include "objc/class_table.h"

static void add_named(ol_arena *arena, ol_class_list classes, const char *name,
                      ol_class_list *found)
{
    OL_EACH (cls, classes)
        if (cls->name && (strcmp(cls->name, name) == 0 || strcmp(cls->mangled_name, name) == 0))
            OL_PUSH(arena, *found, cls);
}

// A stripped image has no symbol for the class, but its name is among the image's strings.
static bool has_string(ol_model *model, const ol_image *image, const char *name)
{
    ol_range names = ol_image_section(image, "__objc_classname");
    const uint8_t *bytes = ol_read(model->reader, names.start, names.size);
    return bytes && memmem(bytes, names.size, name, strlen(name) + 1);
}

static ol_class_list search_by_symbol(ol_model *model, const char *name)
{
    ol_arena *arena = model->arena;
    const char *symbol = ol_format(arena, "OBJC_CLASS_$_%s", name);
    ol_class_list found = {0};
    OL_EACH (image, ol_images_of(model)->all) {
        if (!ol_class_count(image))
            continue;
        ol_class *cls = ol_class_at(model, ol_image_symbol(model, image, symbol));
        if (cls && !cls->is_stub) {
            ol_nonlazy_classes_of_images(model, (ol_image_list){&image, 1, 1});
            if (cls->fault && !cls->name)
                cls->name = cls->mangled_name = name;
            add_named(arena, (ol_class_list){&cls, 1, 1}, name, &found);
        } else if (!image->is_system && has_string(model, image, name)) {
            add_named(arena, ol_classes_of_images(model, (ol_image_list){&image, 1, 1}), name,
                      &found);
        }
    }
    return found;
}

// From files, a class of an absent library is known only by what extends it or inherits from it.
static void add_placeholders(ol_model *model, ol_class_list *all)
{
    ol_image_list images = ol_images_of(model)->all;
    ol_class_list named = {0};
    OL_EACH (cls, *all)
        OL_PUSH(model->arena, named, cls->superclass);
    bool is_files = model->target->kind == OL_TARGET_FILES;
    ol_category_list *categories =
        is_files ? ol_categories_of_images(model, images, "__objc_catlist") : NULL;
    for (size_t i = 0; categories && i < images.count; i++)
        OL_EACH (category, categories[i])
            OL_PUSH(model->arena, named, category->cls);
    ol_map seen = {0};
    OL_EACH (cls, named)
        if (cls && ol_absent_library_of(model, cls) &&
            ol_map_add(model->arena, &seen, cls->address))
            OL_PUSH(model->arena, *all, cls);
}

ol_class_list ol_all_classes(ol_model *model)
{
    return ol_classes_with_runtime_made(model, ol_images_of(model)->all);
}

ol_class_list ol_find_classes(ol_model *model, const char *name)
{
    ol_class_list found = search_by_symbol(model, name);
    if (!found.count)
        add_named(model->arena, ol_runtime_made_classes(model, found), name, &found);
    if (found.count)
        return found;
    ol_class_list all = ol_all_classes(model);
    add_placeholders(model, &all);
    add_named(model->arena, all, name, &found);
    if (found.count)
        return found;
    OL_EACH (cls, all) {
        const char *dot = cls->name != cls->mangled_name ? strchr(cls->name, '.') : NULL;
        if (dot && strcmp(dot + 1, name) == 0)
            OL_PUSH(model->arena, found, cls);
    }
    return found;
}
