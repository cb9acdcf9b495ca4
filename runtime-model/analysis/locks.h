// runtimeLock and loadMethodLock.
#pragma once

#include "analysis/stacks.h"

typedef struct {
    const char *name;
    bool known; // false without libobjc's local symbols
    bool held;
    uint32_t owner_port;     // a Mach port name, which a debugger cannot map to a thread
    const ol_thread *holder; // the one thread whose stack fits; NULL if there is no such one
} ol_lock;

ol_lock ol_runtime_lock(ol_model *model);
ol_lock ol_load_method_lock(ol_model *model);

// The innermost frame that is not in libSystem, or NULL. `waiting` says whether it is taking a
// lock.
const ol_frame *ol_working_frame(ol_model *model, const ol_thread *thread, bool *waiting);
