// Which images and names a command shows: --image, --all and GLOB.
#pragma once

#include "command.h"

typedef struct {
    ol_image_list images; // those shown, in dyld's order
    bool *shows;          // by image index
    bool names_images;    // --image was given
    bool hides_system;
    const char *glob; // NULL if there is none
} ol_filter;

// Fails if an --image names none.
ol_filter ol_filter_of(ol_request *request, const char *glob);

// A NULL image is that of a class made at run time.
static inline bool ol_shows_image(const ol_filter *filter, const ol_image *image)
{
    return image ? filter->shows[image->index] : !filter->names_images;
}

// A NULL name matches only when there is no glob.
bool ol_shows_name(const ol_filter *filter, const char *name);

// By file name, with or without its extension, or by path. Xcode's NAME.debug.dylib answers to
// NAME.
bool ol_image_is_named(ol_model *model, const ol_image *image, const char *pattern);

// "; 4 more in system images (--all)", and the like, or "" when nothing was left out.
const char *ol_omitted_note(ol_arena *arena, size_t in_system_images, size_t by_filters);
