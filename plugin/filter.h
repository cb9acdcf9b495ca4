// Which images and names a command shows: --image, --all and GLOB.
#pragma once

#include "command.h"

typedef struct {
    ol_image_list images; // those shown, in dyld's order
    bool *shows;          // by image index
    bool names_images;    // --image was given
    ol_strings patterns;
    bool hides_system;
    const char *glob; // NULL if there is none
} ol_filter;

// Fails if an --image names none.
ol_filter ol_filter_of(ol_request *request, const char *glob);
ol_filter ol_filter_of_model(ol_model *model, ol_strings patterns, bool with_system,
                             const char *glob);

// A NULL image is that of a class made at run time.
static inline bool ol_shows_image(const ol_filter *filter, const ol_image *image)
{
    return image ? filter->shows[image->index] : !filter->names_images;
}

// Brackets are common in Objective-C names, so a pattern also matches itself.
bool ol_glob_matches(const char *pattern, const char *name);

// A NULL name matches only when there is no glob.
bool ol_shows_name(const ol_filter *filter, const char *name);

// By the class's name or, if `category` is not NULL, by that or by "Foo(Bar)".
bool ol_shows_subject(ol_arena *arena, const ol_filter *filter, const char *class_name,
                      const char *category);

// For options that name states or kinds: 1 << its index in `names`, or 0 if it is not there.
unsigned ol_bit_of_name(const char *name, const char *const *names, size_t count);

// By file name, with or without its extension, or by path. Xcode's NAME.debug.dylib answers to
// NAME.
bool ol_image_is_named(ol_model *model, const ol_image *image, const char *pattern);
bool ol_file_is_named(ol_arena *arena, const char *file_name, const char *pattern);

// How many rows the filters left out.
typedef struct {
    size_t in_system_images, by_filters;
    bool is_upper_bound; // some were counted without being read
} ol_omitted;

// Counts rows that were left out for being in an image that is not shown.
static inline void ol_omit_image_rows(const ol_filter *filter, size_t count, ol_omitted *omitted)
{
    *(filter->hides_system ? &omitted->in_system_images : &omitted->by_filters) += count;
}

// Writes the member "omitted": {key: count}.
void ol_json_omitted(ol_json *json, const char *key, ol_omitted omitted);

// "classes  3 realized, 1 unrealized; 4 more in system images (--all)". `counts` goes with `names`.
void ol_print_summary(ol_text *out, const char *title, const size_t *counts,
                      const char *const *names, size_t kinds, ol_omitted omitted);
