// Every +load method that the mapped images declare.
#pragma once

#include "analysis/stacks.h"
#include "objc/category.h"

typedef enum {
    OL_LOAD_DONE,
    OL_LOAD_RUNNING,
    OL_LOAD_QUEUED,   // in one of the runtime's lists
    OL_LOAD_UPCOMING, // not scheduled yet, so its position is a prediction
    OL_LOAD_SKIPPED,  // its class is missing
    OL_LOAD_UNKNOWN,
    OL_LOAD_STATE_COUNT
} ol_load_state;

extern const char *const ol_load_state_names[OL_LOAD_STATE_COUNT];

typedef struct {
    const char *name;       // "+[Foo(Bar) load]"
    const char *class_name; // NULL if it is not known
    ol_class *cls;          // NULL for a category whose class is missing
    ol_category *category;  // NULL for a class's own
    ol_image *image;
    ol_addr imp;

    // The rest is the schedule's doing.
    ol_load_state state;
    size_t position;           // in the order of execution
    const char *reason;        // for being unknown or skipped
    const ol_thread *thread;   // that is running it
    ol_image *scheduled_by;    // whose load_images() queues it; a subclass's image may come first
    const ol_class *pulled_by; // the subclass that got it queued ahead of its own place
    size_t rank;               // in the order of being queued, if no +load called dlopen()
    bool leads_its_image;      // no load of its kind is sure to be queued before it by that image
    bool is_deferred;          // its image was opened inside a +load that was still running
    bool is_approximate;       // a finished dlopen() may have put it elsewhere
} ol_load;

typedef OL_VECTOR(ol_load *) ol_load_list;

typedef struct {
    ol_load_list all;
    // For each image, by its index.
    ol_class_list *nonlazy_classes;
    ol_category_list *nonlazy_categories;
    ol_map by_subject; // by the address of the class or category
    ol_map category_imps;
    // The other images' lists are empty, and their loads are left out, unless their class is a
    // superclass of an examined one.
    const bool *is_examined;
    // Unexamined images that turned out to have a load in the runtime's lists.
    ol_image_list *missed;
} ol_loads;

// `is_examined` says by image index which images to read, and must last.
ol_loads *ol_find_loads_in(ol_model *model, const bool *is_examined);
ol_loads *ol_find_loads(ol_model *model);

// At most how many +load methods the image has: a non-lazy class need not have one. This reads
// nothing.
size_t ol_nonlazy_count(const ol_image *image);

// "Foo" or "Foo(Bar)".
const char *ol_load_label(ol_arena *arena, const ol_load *load);

// The load of the class or category at this address, or NULL.
static inline ol_load *ol_load_of(const ol_loads *loads, ol_addr subject)
{
    return ol_map_get(&loads->by_subject, subject);
}

static inline ol_addr ol_load_subject(const ol_load *load)
{
    return load->category ? load->category->address : load->cls->address;
}
