// Finding classes: those that images define, and those made at run time.
#pragma once

#include "objc/class.h"

// How many classes the image defines. This reads nothing.
size_t ol_class_count(const ol_image *image);

// The classes of these images in section order, without Swift stubs.
ol_class_list ol_classes_of_images(ol_model *model, ol_image_list images);
// Those that their __objc_nlclslist name. This reads no other class but their superclasses.
ol_class_list *ol_nonlazy_classes_of_images(ol_model *model, ol_image_list images);

// The classes that no image lists, by address. Swift's generic classes may be in no table, and are
// then found only if they are linked to one of `neighbours` in the tree of realized classes.
ol_class_list ol_runtime_made_classes(ol_model *model, ol_class_list neighbours);
// The classes of these images, and then those.
ol_class_list ol_classes_with_runtime_made(ol_model *model, ol_image_list images);
