// On arm64e an image's metadata is signed by dyld, before the runtime sees it. Nothing does that
// for the "signed" variant, so it signs each image itself as the image is mapped.
#pragma once

#include "images.h"

void sign_image(const struct header_info *image);
