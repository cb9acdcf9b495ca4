#include "drive/moments.h"

#define SEND_INITIALIZE "CALLING_SOME_+initialize_METHOD"

enum { LOCATED_CATEGORY_SIZE = 16, ATTACH_LIMIT = 1 << 20 };

const ol_moment_facts ol_moments[] = {
    [OL_MOMENT_LOAD] = {.name = "load", .when = "at each +load"},
    [OL_MOMENT_READ] = {"read",
                        "readClass",
                        {"_ZL9readClassP10objc_classbb"},
                        "when the runtime reads a class",
                        "is about to be read from its image",
                        "_read_images is inlined, so this is readClass, which the runtime skips "
                        "for images that dyld has optimized"},
    [OL_MOMENT_REALIZE] = {"realize",
                           "realizeClassWithoutSwift",
                           {"_ZL24realizeClassWithoutSwiftP10objc_classS0_"},
                           "when the runtime realizes a class",
                           "is about to be realized",
                           NULL},
    [OL_MOMENT_ATTACH] =
        {"attach",
         "attachCategories",
         {"_ZL16attachCategoriesP10objc_classPK21locstamped_category_tji",
          "_ZL16attachCategoriesP10objc_classPK21locstamped_category_tjS0_i"},
         "when the runtime attaches a category",
         "is about to be given",
         "methodizeClass is inlined, so this is attachCategories, which a category "
         "with no members or one attached in the shared cache never reaches"},
    [OL_MOMENT_INITIALIZE] = {"initialize",
                              "callInitialize",
                              {SEND_INITIALIZE},
                              "when +initialize is sent to a class",
                              "is about to be sent +initialize",
                              NULL},
    [OL_MOMENT_USED_BEFORE_LOAD] = {"used-before-load",
                                    "callInitialize",
                                    {SEND_INITIALIZE},
                                    "when a message, ahead of its +load, reaches a class",
                                    "is getting its first message before its own +load has run",
                                    NULL},
};

bool ol_moment_is_visible(ol_model *model, ol_moment moment)
{
    for (const char *const *symbol = ol_moments[moment].symbols; *symbol; symbol++)
        if (ol_runtime_symbol(model, *symbol))
            return true;
    return false;
}

ol_class *ol_class_argument(const ol_hit *hit)
{
    return ol_class_at(hit->model, ol_argument(hit, 0));
}

ol_category_list ol_attached_categories(const ol_hit *hit, const ol_class *cls)
{
    ol_model *model = hit->model;
    size_t count = (uint32_t)ol_argument(hit, 2);
    const uint8_t *entries = count <= ATTACH_LIMIT ? ol_read(model->reader, ol_argument(hit, 1),
                                                             count * LOCATED_CATEGORY_SIZE)
                                                   : NULL;
    ol_category_list categories = {0};
    for (size_t i = 0; entries && i < count; i++) {
        ol_category *category = OL_NEW(model->arena, ol_category);
        category->address = ol_pointer_in(model, entries + i * LOCATED_CATEGORY_SIZE);
        category->image = ol_image_at(model, category->address);
        category->class_name = cls->name;
        ol_want(model->reader, category->address, OL_CATEGORY_SIZE);
        OL_PUSH(model->arena, categories, category);
    }
    OL_EACH (category, categories) {
        const char *name = ol_read_string(
            model->reader, ol_read_pointer(model, category->address + OL_CATEGORY_NAME));
        category->name = name ? name : "?";
    }
    return categories;
}
