// Files on disk as a target. Their memory is as dyld leaves it just before the runtime starts, so
// the model of them is a prediction of the launch. Image 0 is the one that was asked about.
#pragma once

#include "dyld/images.h"
#include "files/binary.h"

// `path` is a Mach-O file or a bundle. `inserted` are the paths in DYLD_INSERT_LIBRARIES.
// Fails if that file cannot be used. A library that cannot is a problem of the model's.
ol_model *ol_model_of_path(ol_arena *arena, const char *path, ol_architecture architecture,
                           ol_strings inserted);
// For a file that is in memory for as long as the arena. It never touches the disk.
ol_model *ol_model_of_bytes(ol_arena *arena, const uint8_t *bytes, size_t size);

// The rest take a model that one of those has made.

// From now on, addresses are shown as those that `process` has for the same builds.
void ol_show_as_in_process(ol_model *model, ol_model *process);
// Otherwise it is the link-time address. 0 if there is none.
ol_addr ol_address_outside_model(const ol_model *model, ol_addr address);
ol_binary *ol_binary_of(const ol_model *model, const ol_image *image);
