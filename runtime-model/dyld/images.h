// The target's images, in dyld's order, with their links resolved.
#pragma once

#include "dyld/macho.h"
#include "model.h"

typedef struct ol_image ol_image;
typedef OL_VECTOR(ol_image *) ol_image_list;

struct ol_image {
    const char *path, *name;
    ol_macho macho;
    ol_addr header;
    uint64_t slide;
    ol_image **links;   // one for each of macho.dependencies; NULL where the library is missing
    size_t index;       // in ol_images.all
    size_t module;      // the target's number for it, or OL_NO_MODULE
    size_t batch;       // 0 if the launch mapped it, n if the nth dlopen() to map anything did
    bool is_system;     // its install name is under /usr/lib/ or /System/
    bool is_loader;     // dyld, dyld_sim or libdyld
    bool is_delay_init; // mapped with another image, but not to be initialized until it is opened
    bool is_inserted;   // by DYLD_INSERT_LIBRARIES
};

#define OL_NO_MODULE SIZE_MAX

typedef struct ol_images {
    ol_image_list all;
    ol_image_list launch_roots; // the inserted libraries, then the executable
    // What each dlopen() that mapped anything was given, and delay-init images.
    ol_image_list opened;
    ol_image *executable; // for files, whichever image was asked about; NULL if it is unreadable
    ol_image *libobjc;    // NULL if it is not mapped
    bool listed_by_dyld;  // false before dyld has made its list, and while it changes it
    OL_VECTOR(struct ol_mapping) mappings;
} ol_images;

ol_images *ol_images_of(ol_model *model);

// Under /usr/lib or /System.
bool ol_is_system_location(const char *path);

// NULL if no image's segments hold the address.
ol_image *ol_image_at(ol_model *model, ol_addr address);
// Where the section is in the target. Empty if the image has none.
ol_range ol_image_section(const ol_image *image, const char *name);
// 0 if the image has no such symbol. `name` lacks Mach-O's first underscore.
ol_addr ol_image_symbol(ol_model *model, const ol_image *image, const char *name);
// 0 if the executable has no entry point of that kind.
ol_addr ol_main_function(ol_model *model);
