// The runtime's own list of the images that it has been told about.
#pragma once

#include "objc/runtime.h"

typedef struct {
    bool known;           // false without libobjc's local symbols, or if the list makes no sense
    ol_image_list images; // in the runtime's order, which is the order that categories attach in
} ol_headers;

ol_headers ol_read_headers(ol_model *model);

enum { OL_IMAGE_CLASS_PROPERTIES = 0x40 };

// The flags in the image's __objc_imageinfo, or 0.
uint32_t ol_image_objc_flags(ol_model *model, const ol_image *image);
