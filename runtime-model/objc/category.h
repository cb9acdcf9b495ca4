// category_t.
#pragma once

#include "objc/class.h"

typedef struct {
    ol_addr address;
    const char *name;       // "?" if it cannot be read
    const char *class_name; // NULL if the class is missing and nothing records which it was
    ol_class *cls;          // NULL if it is weak-linked and missing
    ol_image *image;
    // Once ol_categories_in() has read it: its place among its image's, and that image's among
    // those that the runtime was told of, where it has to be asked.
    size_t position, image_position;
    ol_addr instance_methods, class_methods, protocols, properties;
    bool is_readable;
} ol_category;

typedef OL_VECTOR(ol_category *) ol_category_list;

// How many the image defines. This reads nothing.
size_t ol_category_count(const ol_image *image);

// One list for each image: the categories that this section names, with their classes read.
ol_category_list *ol_categories_of_images(ol_model *model, ol_image_list images,
                                          const char *section);

// Whether the runtime passes it over because its class, or a superclass, is missing.
static inline bool ol_category_is_ignored(const ol_category *category)
{
    return category->is_readable && (!category->cls || category->cls->is_disabled);
}

// "Foo(Bar)".
const char *ol_category_label(ol_arena *arena, const ol_category *category);
