// A non-lazy class is scheduled with its superclasses, which may be ahead of their own images.
#pragma once

#include "objc/class.h"

// Adds to the set those of the classes' superclasses from the first in another image on. `listed`
// are of one image.
void ol_add_pulled(ol_arena *arena, ol_class_list listed, ol_map *pulled);
