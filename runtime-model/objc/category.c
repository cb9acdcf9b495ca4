#include "objc/category.h"

#include "files/class_imports.h"
#include "objc/swift_name.h"

// A missing class leaves a null pointer, but the category's own symbol still has its name.
static const char *class_name_from_symbol(ol_model *model, const ol_category *category)
{
    static const char prefix[] = "OBJC_$_CATEGORY_";
    const char *symbol = ol_symbol_starting_at(model, category->address);
    const char *start = symbol ? strstr(symbol, prefix) : NULL;
    const char *end = start ? strstr(start + strlen(prefix), "_$_") : NULL;
    return end ? ol_copy_text(model->arena, start + strlen(prefix),
                              (size_t)(end - start) - strlen(prefix))
               : NULL;
}

static void read_category(ol_model *model, ol_category *category)
{
    const char *name =
        ol_read_string(model->reader, ol_read_pointer(model, category->address + OL_CATEGORY_NAME));
    category->is_readable = name && ol_read(model->reader, category->address, OL_CATEGORY_SIZE);
    category->name = name ? name : "?";
    if (!category->is_readable) {
        ol_report(model, category->address, "the category at " OL_ADDR " in %s cannot be read",
                  category->address, category->image->name);
        return;
    }
    category->cls =
        ol_class_at(model, ol_read_pointer(model, category->address + OL_CATEGORY_CLASS));
    category->class_name = category->cls && category->cls->name
                               ? category->cls->name
                               : class_name_from_symbol(model, category);
    category->instance_methods =
        ol_read_pointer(model, category->address + OL_CATEGORY_INSTANCE_METHODS);
    category->class_methods = ol_read_pointer(model, category->address + OL_CATEGORY_CLASS_METHODS);
    category->protocols = ol_read_pointer(model, category->address + OL_CATEGORY_PROTOCOLS);
    category->properties = ol_read_pointer(model, category->address + OL_CATEGORY_PROPERTIES);
}

// Where the symbol is stripped as well, the bind in the image's file is what is left.
static void name_missing_classes(ol_model *model, ol_category_list categories)
{
    ol_map imports = {0};
    bool sought = false;
    OL_EACH (category, categories) {
        if (category->class_name || category->cls || !category->is_readable)
            continue;
        if (!sought)
            imports = ol_class_imports(model, category->image);
        sought = true;
        const char *name = ol_map_get(&imports, category->address + OL_CATEGORY_CLASS);
        category->class_name = name ? ol_swift_readable_name(model->arena, name) : NULL;
    }
}

size_t ol_category_count(const ol_image *image)
{
    return (ol_image_section(image, "__objc_catlist").size +
            ol_image_section(image, "__objc_catlist2").size) /
           8;
}

ol_category_list *ol_categories_of_images(ol_model *model, ol_image_list images,
                                          const char *section)
{
    OL_EACH (image, images)
        ol_want_section(model, image, section);
    ol_category_list *lists = ol_alloc(model->arena, images.count, sizeof *lists), all = {0};
    for (size_t i = 0; i < images.count; i++) {
        ol_addresses addresses = ol_section_definitions(model, images.items[i], section);
        OL_EACH (address, addresses) {
            ol_category *category = OL_NEW(model->arena, ol_category);
            *category = (ol_category){.address = address, .image = images.items[i]};
            OL_PUSH(model->arena, lists[i], category);
            OL_PUSH(model->arena, all, category);
        }
    }
    OL_EACH (category, all)
        ol_want(model->reader, category->address, OL_CATEGORY_SIZE);
    ol_addresses classes = {0};
    OL_EACH (category, all) {
        ol_want_string(model->reader, ol_read_pointer(model, category->address + OL_CATEGORY_NAME));
        OL_PUSH(model->arena, classes,
                ol_read_pointer(model, category->address + OL_CATEGORY_CLASS));
    }
    ol_read_classes(model, classes);
    OL_EACH (category, all)
        read_category(model, category);
    for (size_t i = 0; i < images.count; i++)
        name_missing_classes(model, lists[i]);
    return lists;
}

const char *ol_category_label(ol_arena *arena, const ol_category *category)
{
    return ol_format(arena, "%s(%s)", category->class_name ? category->class_name : "???",
                     category->name);
}
