// Reading categories from an image and attaching them to classes. Needs the runtime lock.
#pragma once

#include "images.h"

// Categories of the launch images stay unread until the first load_images sets this.
extern bool did_initial_attach_categories SYMBOL_OF("__ZL26didInitialAttachCategories");

// Attaches each category whose class is realized, and leaves the others waiting.
void read_categories(const struct header_info *image)
    SYMBOL_OF("__ZL22load_categories_nolockP11header_info");

// `previously` is the stub or earlier address that a Swift class was known by, or null.
void attach_waiting_categories(Class cls, Class previously);

// Reads those of every image, once, and not before dyld has reported all of the launch's.
void read_launch_categories(void);
