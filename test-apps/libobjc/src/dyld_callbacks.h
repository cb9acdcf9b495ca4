// The three moments at which dyld calls the runtime.
#pragma once

#include "system.h"

// How dyld passes a batch of images, and a single one.
#ifdef SHARED_CACHE
#define BATCH_PARAMETERS const struct dyld_image images[]
#define BATCH_ARGUMENTS images
#define BATCH_IMAGE(index) images[index]
#define IMAGE_PARAMETERS const struct dyld_image *given
#define GIVEN_IMAGE (*given)
#else
#define BATCH_PARAMETERS const char *const paths[], const struct mach_header *const headers[]
#define BATCH_ARGUMENTS paths, headers
#define BATCH_IMAGE(index) ((struct dyld_image){.header = headers[index], .path = paths[index]})
#define IMAGE_PARAMETERS const char *path, const struct mach_header *header
#define GIVEN_IMAGE ((struct dyld_image){.header = header, .path = path})
#endif

// A batch of images has been mapped and bound: all of the launch's, or those of one dlopen.
void map_images(unsigned count, BATCH_PARAMETERS);

// One image is about to run its constructors, so its +load methods are due.
void load_images(IMAGE_PARAMETERS);

// One image is about to be unmapped.
dyld_image_callback unmap_image;

// False while dyld is still reporting the images that it had before the runtime registered.
extern bool didCallDyldNotifyRegister;
