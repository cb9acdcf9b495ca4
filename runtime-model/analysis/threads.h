// What each thread is doing with +load and +initialize, and what it is waiting for. This is what
// explains a launch that hangs.
#pragma once

#include "analysis/loads.h"

typedef struct {
    const ol_thread *thread;
    const ol_load *load;        // that it is running, or NULL
    ol_class_list initializing; // the classes whose +initialize it is inside, outermost first
    const ol_class *awaited;    // another thread has to finish this class's +initialize first
    bool awaits_loads;          // it cannot go on with dlopen() while another thread runs +loads
} ol_thread_work;

typedef OL_VECTOR(ol_thread_work) ol_thread_works;

// Only the threads that are doing any of that.
ol_thread_works ol_find_thread_works(ol_model *model);
