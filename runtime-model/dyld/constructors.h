// An image's C and C++ constructors, which dyld calls after the image's +load methods.
#pragma once

#include "dyld/images.h"

// This reads nothing.
size_t ol_constructor_count(const ol_image *image);

// In the order of the calls. `address_mask` clears a pointer's signature.
ol_addresses ol_constructors(ol_model *model, const ol_image *image, uint64_t address_mask);
void ol_want_constructors(ol_model *model, const ol_image *image);
