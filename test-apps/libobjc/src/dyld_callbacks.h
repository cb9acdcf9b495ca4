// The three moments at which dyld calls the runtime.
#pragma once

#include "system.h"

// A batch of images has been mapped and bound: all of the launch's, or those of one dlopen.
dyld_batch_callback map_images;

// One image is about to run its constructors, so its +load methods are due.
dyld_image_callback load_images;

// One image is about to be unmapped.
dyld_image_callback unmap_image;

// False while dyld is still reporting the images that it had before the runtime registered.
extern bool didCallDyldNotifyRegister;
