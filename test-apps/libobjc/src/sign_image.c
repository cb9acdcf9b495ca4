#include "sign_image.h"

#include "class.h"

static void sign_in_place(signed_ptr *pointer)
{
    *pointer = sign(strip(*pointer));
}

static void sign_methods(signed_ptr *pointer)
{
    struct method_list *list = strip(*pointer);
    sign_in_place(pointer);
    for (uint32_t i = 0; i < method_count(list) && !method_list_is_relative(list); i++)
        sign_in_place(&list->big[i].imp);
}

static void sign_class(Class cls)
{
    sign_in_place(&cls->isa);
    sign_in_place(&cls->superclass);
    sign_in_place(&cls->bits);
    sign_methods(&class_ro(cls)->methods);
}

static void sign_categories(struct section categories)
{
    for (size_t i = 0; i < categories.count; i++) {
        struct category *category = categories.items[i];
        sign_methods(&category->instance_methods);
        sign_methods(&category->class_methods);
    }
}

void sign_image(const struct header_info *image)
{
    if (!SIGNATURE_BITS)
        return;
    struct section classes = image_section(image, "__objc_classlist");
    for (size_t i = 0; i < classes.count; i++) {
        sign_class(classes.items[i]);
        sign_class(class_isa(classes.items[i]));
    }
    sign_categories(image_section(image, "__objc_catlist"));
    sign_categories(image_section(image, "__objc_catlist2"));
}
