// Which classes have been realized, or initialized, since the last look.
//
// The runtime puts a newly realized class at the head of its superclass's list of subclasses, and
// counts that in its generation count, as it does for the metaclass. So the count says whether to
// look, and when everything has been found.
#pragma once

#include "objc/class.h"

typedef OL_VECTOR(struct ol_realized_class *) ol_realized_list;

struct ol_realized_class {
    ol_addr address, rw, superclass, metaclass_rw;
    ol_addr first_subclass; // at the last look
    bool is_busy;
};

typedef struct {
    ol_map by_address;
    ol_realized_list all;
    ol_realized_list busy; // that have gained subclasses lately, and so are looked at first
    ol_realized_list uninitialized;
    uint64_t generation;
    bool was_short;   // the last look found less than the count promised
    bool lacks_links; // so only the classes that `listed` images define are found
} ol_realized;

// `arena` is that of `known`. `listed` are the images whose class lists are read when the links do
// not explain the count. Superclasses come first.
ol_class_list ol_newly_realized(ol_model *model, ol_arena *arena, ol_realized *known,
                                ol_image_list listed);

// Takes them off `uninitialized`. This reads a word for each class on that list.
ol_addresses ol_newly_initialized(ol_model *model, ol_realized *known);
