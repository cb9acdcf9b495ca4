// The list of mapped Objective-C images, and their sections. The list needs the runtime lock.
#pragma once

#include "abi.h"

struct header_info {
    intptr_t header_offset; // each from its own address
    intptr_t info_offset;
#ifdef SHARED_CACHE
    intptr_t handle_offset;
#else
    uintptr_t shared_cache_sections[8]; // zero for an image read from disk
#endif
    uintptr_t state; // absent for an image in the cache, so use image_state
};

enum { IMAGE_LOADED = 1, IMAGE_ALL_CLASSES_REALIZED = 2 };

// A section that is an array of pointers.
struct section {
    void **items;
    size_t count;
};

struct section objc_section(const struct mach_header *header, const char *name);

// Returns null for an image that has no Objective-C in it, or that is already listed.
struct header_info *image_add(const struct mach_header *header);
void image_remove(struct header_info *image);
struct header_info *image_with_header(const struct mach_header *header);

// Pass null to get the first.
struct header_info *image_next(const struct header_info *image);

// The word that holds the next image and the IMAGE_ flags.
uintptr_t *image_state(const struct header_info *image);

const struct mach_header *image_header(const struct header_info *image);
struct section image_section(const struct header_info *image, const char *name);
bool image_has_preattached_categories(const struct header_info *image);
bool image_is_bundle(const struct header_info *image);
bool image_has_category_class_properties(const struct header_info *image);
