// The classes and categories whose +load is scheduled and has not been taken up for calling.
// All of this needs the load-method lock.
#pragma once

#include "abi.h"

struct loadable {
    void *owner; // a class or a category; null once unloaded, or for a category once called
    signed_ptr imp;
};

// Six variables rather than two structs, because debuggers look each one up by name.
extern struct loadable *loadable_classes SYMBOL_OF("__ZL16loadable_classes");
extern int loadable_classes_used SYMBOL_OF("__ZL21loadable_classes_used");
extern int loadable_classes_allocated SYMBOL_OF("__ZL26loadable_classes_allocated");
extern struct loadable *loadable_categories SYMBOL_OF("__ZL19loadable_categories");
extern int loadable_categories_used SYMBOL_OF("__ZL24loadable_categories_used");
extern int loadable_categories_allocated SYMBOL_OF("__ZL29loadable_categories_allocated");

// Superclasses go first. These two also need the runtime lock.
void schedule_class_load(Class cls) SYMBOL_OF("__ZL19schedule_class_loadP10objc_class");
void schedule_category_load(struct category *category);

void append_loadable_category(struct loadable entry);
void unschedule_class_load(Class cls);
void unschedule_category_load(const struct category *category);

const char *category_class_name(const struct category *category);
