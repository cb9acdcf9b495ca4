// The file that a mapped image came from. It costs the target nothing to read, and it still has
// what the runtime has since overwritten.
#pragma once

#include "dyld/images.h"
#include "files/binary.h"

// NULL unless the file is at hand and has the image's UUID. It is opened once.
ol_binary *ol_file_of(ol_model *model, const ol_image *image);

// The bytes that the file has for this address in the target, before dyld's fixups; or NULL.
const uint8_t *ol_compiled_bytes(const ol_binary *file, const ol_image *image, ol_addr address,
                                 size_t size);
// What dyld makes of a pointer among those bytes, if it points into the same image; otherwise 0.
ol_addr ol_compiled_pointer(ol_binary *file, const ol_image *image, const uint8_t *bytes);
