// The runtime's arrays of (class or category, IMP) pairs, and its two global ones:
// loadable_classes and loadable_categories.
#pragma once

#include "analysis/loads.h"

enum { OL_PAIR_SIZE = 16 };

// Consecutive pairs that name known loads of one kind. An array does not record its length, so a
// run may go on into pairs that an earlier array left behind.
typedef struct {
    ol_addr first; // the address of the first of `loads`
    ol_load_list loads;
    bool is_begun; // pairs before `first` have been crossed off
} ol_run;

// The run at `address`. Category pairs that the runtime has crossed off before it are passed over.
ol_run ol_read_run(ol_model *model, const ol_loads *loads, ol_addr address);
// Whether a register or variable with this value could point at a pair.
bool ol_may_point_at_pair(ol_model *model, ol_addr value);

typedef struct {
    ol_load_list classes, categories;
    bool lengths_known; // false if they were found by search, and are runs
    bool is_incomplete; // an entry could not be read, as while the array is being moved
} ol_queues;

ol_queues ol_read_queues(ol_model *model, const ol_loads *loads);
