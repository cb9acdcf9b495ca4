// Finding a class by name without reading every class.
#pragma once

#include "objc/class.h"

// Every class of that name, mangled or readable, in dyld's order. If there is none, a Swift class
// answers to its name without the module.
ol_class_list ol_find_classes(ol_model *model, const char *name);

// Those of every image, and those made at run time.
ol_class_list ol_all_classes(ol_model *model);
