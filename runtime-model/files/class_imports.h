// Which classes an image's pointers were meant to reach. Memory keeps no trace of one that was
// missing, but the image's file does.
#pragma once

#include "dyld/images.h"

// Class names by the pointer's address in the target. Empty if the image's file is not at hand.
ol_map ol_class_imports(ol_model *model, const ol_image *image);
