// The files that dyld would map for a launch, in its order, each at an address of our choosing.
#pragma once

#include "files/binary.h"
#include "model.h"

typedef struct ol_file ol_file;

// What a load command leads to.
typedef struct {
    ol_file *file; // NULL if the library is not to be had
    bool is_null;  // it is weak-linked and would be missing at run time too
} ol_file_link;

struct ol_file {
    ol_binary binary;
    size_t index; // in ol_launch.files
    ol_addr header;
    uint64_t slide;
    const ol_file *loader; // that first asked for it, and whose rpaths it inherits
    ol_file_link *links;   // one for each dependency; NULL until they have been sought
    bool is_inserted;
};

typedef struct {
    ol_model *model; // for its arena, and to report to
    OL_VECTOR(ol_file *) files;
} ol_launch;

// Every file is below this.
#define OL_FILES_END 0x700000000000U

// Maps `root` and, if `searches_disk`, the libraries at the paths `inserted` and all that these
// link. Reports those that it cannot have.
ol_launch ol_map_launch(ol_model *model, const ol_binary *root, ol_strings inserted,
                        bool searches_disk);

// NULL if the address is in none.
ol_file *ol_file_at(const ol_launch *launch, ol_addr address);
