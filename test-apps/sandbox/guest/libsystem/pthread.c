// Threads. Slots 0 (self), 1 (errno) and 3 (Mach port) are where Darwin has them.
#include "libsystem.h"

enum { FIRST_DYNAMIC_KEY = 256, KEY_LIMIT = 512, TSD_OFFSET = 0xe0 };
struct pthread {
    bool finished;
    void *result;
};
static void (*key_destructors[KEY_LIMIT])(void *);
static unsigned long next_key = FIRST_DYNAMIC_KEY;
static struct pthread *main_thread;

static void **tsd(void)
{
#ifdef __arm64__
    return (void **)__builtin_arm_rsr64("tpidrro_el0");
#else
    char *self; // the base of gs cannot be read, but slot 0 leads back to it
    __asm__("mov %%gs:0, %0" : "=r"(self));
    return (void **)(self + TSD_OFFSET);
#endif
}

uint32_t mach_thread_self(void)
{
    return (uintptr_t)tsd()[3];
}

struct pthread *pthread_self(void)
{
    return tsd()[0];
}

int *__error(void)
{
    return (int *)&tsd()[1];
}

int pthread_equal(void *a, void *b)
{
    return a == b;
}

int pthread_main_np(void)
{
    return !main_thread || pthread_self() == main_thread;
}

int pthread_is_threaded_np(void)
{
    return main_thread != NULL;
}

void *pthread_getspecific(unsigned long key)
{
    return tsd()[key];
}

int pthread_setspecific(unsigned long key, void *value)
{
    tsd()[key] = value;
    return 0;
}

int pthread_key_init_np(int key, void (*destroy)(void *))
{
    key_destructors[key] = destroy;
    return 0;
}

int pthread_key_create(unsigned long *key, void (*destroy)(void *))
{
    *key = next_key++;
    return pthread_key_init_np((int)*key, destroy);
}

static void thread_start(void *(*routine)(void *), void *arg)
{
    pthread_self()->result = routine(arg);
    for (int key = 0; key < KEY_LIMIT; key++) {
        void *value = tsd()[key];
        if (value && key_destructors[key]) {
            tsd()[key] = NULL;
            key_destructors[key](value);
        }
    }
    pthread_self()->finished = true;
    sandbox_thread_exit();
}

int pthread_create(void **thread, const void *attributes, void *(*routine)(void *), void *arg)
{
    if (!main_thread)
        main_thread = pthread_self();
    *thread = sandbox_spawn(thread_start, routine, arg);
    return 0;
}

int pthread_join(volatile struct pthread *thread, void **result)
{
    while (!thread->finished)
        sched_yield();
    if (result)
        *result = thread->result;
    return 0;
}
