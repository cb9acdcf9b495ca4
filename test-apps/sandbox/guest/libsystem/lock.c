// Locks. As on Darwin, an unfair lock holds its owner's port and traps on self-deadlock.
#include "libsystem.h"

struct recursive_lock {
    uint32_t owner, count;
};
struct mutex {
    long signature;
    struct recursive_lock lock;
};

bool os_unfair_lock_trylock(uint32_t *lock)
{
    if (*lock)
        return false;
    *lock = mach_thread_self();
    return true;
}

void os_unfair_lock_unlock(uint32_t *lock)
{
    *lock = 0;
}

void os_unfair_lock_lock(uint32_t *lock)
{
    if (*lock == mach_thread_self())
        sandbox_fatal("Trying to recursively lock an os_unfair_lock");
    while (!os_unfair_lock_trylock(lock))
        sched_yield();
}

bool os_unfair_recursive_lock_trylock(struct recursive_lock *lock)
{
    return lock->owner == mach_thread_self() ? ++lock->count : os_unfair_lock_trylock(&lock->owner);
}

void os_unfair_recursive_lock_lock(struct recursive_lock *lock)
{
    while (!os_unfair_recursive_lock_trylock(lock))
        sched_yield();
}

bool os_unfair_recursive_lock_tryunlock4objc(struct recursive_lock *lock)
{
    if (lock->owner != mach_thread_self())
        return false;
    if (lock->count)
        lock->count--;
    else
        lock->owner = 0;
    return true;
}
ALIAS(os_unfair_lock_lock_with_options, os_unfair_lock_lock);
ALIAS(os_unfair_lock_lock_with_flags, os_unfair_lock_lock);
ALIAS(os_unfair_recursive_lock_lock_with_options, os_unfair_recursive_lock_lock);
ALIAS(os_unfair_recursive_lock_unlock, os_unfair_recursive_lock_tryunlock4objc);

int pthread_mutex_init(struct mutex *m, const void *attributes)
{
    *m = (struct mutex){0};
    return 0;
}

int pthread_mutex_lock(struct mutex *m)
{
    os_unfair_recursive_lock_lock(&m->lock);
    return 0;
}

int pthread_mutex_trylock(struct mutex *m)
{
    return os_unfair_recursive_lock_trylock(&m->lock) ? 0 : 16;
}

int pthread_mutex_unlock(struct mutex *m)
{
    return !os_unfair_recursive_lock_tryunlock4objc(&m->lock);
}

int pthread_cond_wait(void *condition, struct mutex *m) // always wakes spuriously
{
    pthread_mutex_unlock(m);
    sched_yield();
    return pthread_mutex_lock(m);
}

bool OSAtomicCompareAndSwapPtr(void *old, void *new, void **at)
{
    return __sync_bool_compare_and_swap(at, old, new);
}

bool OSAtomicCompareAndSwap32Barrier(int old, int new, int *at)
{
    return __sync_bool_compare_and_swap(at, old, new);
}

int OSAtomicIncrement32Barrier(int *at)
{
    return ++*at;
}

int OSAtomicDecrement32Barrier(int *at)
{
    return --*at;
}
ALIAS(OSAtomicCompareAndSwapPtrBarrier, OSAtomicCompareAndSwapPtr);
