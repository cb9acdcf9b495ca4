// The images and the runtime's description, kept from one stop to the next. A hook may run
// thousands of times, and finding these again would cost more than all else that it does.
#pragma once

#include "command.h"

typedef struct {
    ol_arena *arena;
    uint64_t stamp; // of the process and its set of images
    ol_images *images;
    struct ol_runtime *runtime; // NULL until it has realized a class to check its layout on
    OL_VECTOR(struct ol_file_text) texts;
} ol_catalog;

// A model of the present stop that borrows from the catalog. It is void after the next call.
ol_model *ol_catalog_model(ol_request *request, ol_catalog *catalog);

// Goes up by one whenever a class or metaclass joins or leaves the tree of realized classes.
bool ol_read_generation_count(ol_model *model, uint64_t *out);
