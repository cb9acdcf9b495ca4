// The two locks that a debugger reports on. Take loadMethodLock first.
#pragma once

#include "system.h"

// Guards every class and table. Never held while the program's own code runs.
extern os_unfair_lock runtimeLock;

// Lets one thread at a time run +load methods. Recursive, because a +load may call dlopen.
extern os_unfair_recursive_lock loadMethodLock;

static inline void lock_runtime(void)
{
    os_unfair_lock_lock(&runtimeLock);
}

static inline void unlock_runtime(void)
{
    os_unfair_lock_unlock(&runtimeLock);
}

static inline void lock_load_methods(void)
{
    os_unfair_recursive_lock_lock_with_options(&loadMethodLock, 0);
}

static inline void unlock_load_methods(void)
{
    os_unfair_recursive_lock_unlock(&loadMethodLock);
}
