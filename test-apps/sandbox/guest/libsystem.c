// libSystem stand-ins that are hot or call back into the guest. The rest: libsystem.py.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ALIAS(name, target) __asm__(".p2align 2\n.globl _" #name "\n_" #name ": b _" #target);

void *sandbox_grow_heap(size_t size);
void sandbox_fatal(const char *message) __attribute__((noreturn));
void *sandbox_spawn(void (*entry)(void *(*)(void *), void *), void *(*routine)(void *), void *arg);
void sandbox_thread_exit(void);
void sandbox_exit(int status) __attribute__((noreturn));
int sched_yield(void);

// Data

uintptr_t __stack_chk_guard = 0x5a17c0de5a17c000;
uintptr_t vm_page_size = 0x4000, vm_page_mask = 0x3fff, vm_kernel_page_size = 0x4000;
int vm_page_shift = 14;
unsigned mach_task_self_ = 0x203;
void *__stdinp = (void *)0, *__stdoutp = (void *)1, *__stderrp = (void *)2;
char **environ, *__progname;
void *_NSConcreteGlobalBlock[32], *_NSConcreteStackBlock[32], *_NSConcreteMallocBlock[32];
char ***_NSGetEnviron(void)
{
    return &environ;
}

// Memory and strings

typedef uint64_t unaligned_word __attribute__((aligned(1), may_alias));

void *memset(void *to, int byte, size_t size)
{
    char *p = to;
    for (; size >= 8; size -= 8, p += 8)
        *(unaligned_word *)p = 0x0101010101010101u * (uint8_t)byte;
    while (size--)
        *p++ = byte;
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    char *p = to;
    const char *q = from;
    if (p > q && p < q + size) {
        while (size--)
            p[size] = q[size];
        return to;
    }
    for (; size >= 8; size -= 8, p += 8, q += 8)
        *(unaligned_word *)p = *(const unaligned_word *)q;
    while (size--)
        *p++ = *q++;
    return to;
}
ALIAS(memcpy, memmove)
ALIAS(__memcpy_chk, memmove) ALIAS(__memmove_chk, memmove) ALIAS(__memset_chk, memset)
    ALIAS(__bzero, bzero) ALIAS(bcmp, memcmp)

        void bzero(void *to, size_t size)
{
    memset(to, 0, size);
}

int memcmp(const uint8_t *a, const uint8_t *b, size_t size)
{
    for (; size; size--, a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

void *memchr(const uint8_t *p, int byte, size_t size)
{
    for (; size; size--, p++)
        if (*p == (uint8_t)byte)
            return (void *)p;
    return NULL;
}

size_t strnlen(const char *s, size_t limit)
{
    size_t length = 0;
    while (length < limit && s[length])
        length++;
    return length;
}

int strncmp(const char *a, const char *b, size_t limit)
{
    for (; limit; limit--, a++, b++)
        if (*a != *b || !*a)
            return (uint8_t)*a - (uint8_t)*b;
    return 0;
}

size_t strlen(const char *s)
{
    return strnlen(s, SIZE_MAX);
}
int strcmp(const char *a, const char *b)
{
    return strncmp(a, b, SIZE_MAX);
}
char *strchr(const char *s, int c)
{
    return memchr((const uint8_t *)s, c, strlen(s) + 1);
}
char *strcpy(char *to, const char *from)
{
    return memmove(to, from, strlen(from) + 1);
}

char *strcat(char *to, const char *from)
{
    strcpy(to + strlen(to), from);
    return to;
}

char *strncpy(char *to, const char *from, size_t size)
{
    return memmove(memset(to, 0, size), from, strnlen(from, size));
}

size_t strlcpy(char *to, const char *from, size_t size)
{
    if (size) {
        size_t length = strnlen(from, size - 1);
        ((char *)memmove(to, from, length))[length] = 0;
    }
    return strlen(from);
}

size_t strlcat(char *to, const char *from, size_t size)
{
    size_t used = strnlen(to, size);
    return used + strlcpy(to + used, from, size - used);
}

char *strstr(const char *s, const char *part)
{
    for (size_t length = strlen(part); strncmp(s, part, length); s++)
        if (!*s)
            return NULL;
    return (char *)s;
}

size_t strcspn(const char *s, const char *stops)
{
    size_t length = 0;
    while (!strchr(stops, s[length]))
        length++;
    return length;
}

static int lower(int c)
{
    return c >= 'A' && c <= 'Z' ? c + 32 : c;
}

int strcasecmp(const char *a, const char *b)
{
    while (*a && lower(*a) == lower(*b))
        a++, b++;
    return lower(*a) - lower(*b);
}

int fls(int value)
{
    return value ? 32 - __builtin_clz(value) : 0;
}

// malloc. A block has a 16-byte header; freed blocks are zeroed and reused last-in first-out.

enum { SMALL_LIMIT = 1024, CHUNK = 1 << 20 };
struct header {
    size_t size;
    uintptr_t check;
};
bool sandbox_scribble; // MallocScribble: fill new blocks with 0xaa
static char *heap_start, *heap_next, *heap_end;
static void *free_lists[SMALL_LIMIT / 16 + 64];

static struct header *header_of(const void *p)
{
    return (struct header *)p - 1;
}

size_t malloc_good_size(size_t size)
{
    if (size <= SMALL_LIMIT)
        return size ? (size + 15) & ~15ul : 16;
    return 1ul << (64 - __builtin_clzl(size - 1));
}

static void **free_list_for(size_t size)
{
    return &free_lists[size <= SMALL_LIMIT ? size / 16 : SMALL_LIMIT / 16 + __builtin_ctzl(size)];
}

static void *zeroed_block(size_t size)
{
    if (size > 1ul << 30)
        return NULL;
    size = malloc_good_size(size);
    void **list = free_list_for(size), **block = *list;
    if (block) {
        *list = *block;
        *block = NULL;
    } else {
        size_t needed = sizeof(struct header) + size;
        if ((size_t)(heap_end - heap_next) < needed) {
            size_t growth = (needed + CHUNK - 1) & -CHUNK;
            char *chunk = sandbox_grow_heap(growth); // always adjoins the previous chunk
            if (!heap_start)
                heap_start = heap_next = chunk;
            heap_end = chunk + growth;
        }
        block = (void **)(heap_next + sizeof(struct header));
        heap_next += needed;
    }
    *header_of(block) = (struct header){size, ~(uintptr_t)block};
    return block;
}

void *malloc(size_t size)
{
    void *block = zeroed_block(size);
    return block && sandbox_scribble ? memset(block, 0xaa, header_of(block)->size) : block;
}

size_t malloc_size(const void *p)
{
    if ((char *)p <= heap_start || (char *)p >= heap_next || (uintptr_t)p % 16)
        return 0;
    return header_of(p)->check == ~(uintptr_t)p ? header_of(p)->size : 0;
}

void free(void *p)
{
    if (!p)
        return;
    size_t size = malloc_size(p);
    if (!size)
        sandbox_fatal("pointer being freed was not allocated");
    header_of(p)->check = 0;
    *(void **)memset(p, 0, size) = *free_list_for(size);
    *free_list_for(size) = p;
}

void *realloc(void *p, size_t size)
{
    size_t old = malloc_size(p);
    if (p && size <= old)
        return p;
    void *grown = memmove(malloc(size), p, old);
    free(p);
    return grown;
}

int posix_memalign(void **out, size_t alignment, size_t size)
{
    if (alignment <= 16)
        return *out = malloc(size), 0;
    size = malloc_good_size(size);
    uintptr_t padded = (uintptr_t)malloc(size + alignment); // the padding is never reclaimed
    *out = (void *)((padded + alignment) & -alignment);
    *header_of(*out) = (struct header){size, ~(uintptr_t)*out};
    return 0;
}

void *calloc(size_t count, size_t size)
{
    return zeroed_block(count * size);
}
char *strndup(const char *s, size_t n)
{
    return n = strnlen(s, n), memmove(calloc(1, n + 1), s, n);
}
char *strdup(const char *s)
{
    return strndup(s, SIZE_MAX);
}
void *malloc_default_zone(void)
{
    return free_lists;
}
void *malloc_zone_malloc(void *zone, size_t size)
{
    return malloc(size);
}
void *malloc_zone_calloc(void *zone, size_t count, size_t size)
{
    return calloc(count, size);
}
void *malloc_zone_realloc(void *zone, void *p, size_t size)
{
    return realloc(p, size);
}
void malloc_zone_free(void *zone, void *p)
{
    free(p);
}
void *malloc_zone_from_ptr(void *p)
{
    return malloc_size(p) ? malloc_default_zone() : NULL;
}
ALIAS(malloc_type_malloc, malloc)
ALIAS(malloc_type_calloc, calloc) ALIAS(malloc_type_realloc, realloc) ALIAS(reallocf, realloc)
    ALIAS(_Znwm, malloc) ALIAS(_Znam, malloc) ALIAS(_ZnwmRKSt9nothrow_t, malloc) ALIAS(_ZdlPv, free)
        ALIAS(_ZdaPv, free) ALIAS(_ZdlPvm, free)

    // Threads. Slots 0 (self), 1 (errno) and 3 (Mach port) are where Darwin has them.

    enum {
        FIRST_DYNAMIC_KEY = 256,
        KEY_LIMIT = 512
    };
struct pthread {
    bool finished;
    void *result;
};
static void (*key_destructors[KEY_LIMIT])(void *);
static unsigned long next_key = FIRST_DYNAMIC_KEY;
static struct pthread *main_thread;

static void **tsd(void)
{
    return (void **)__builtin_arm_rsr64("tpidrro_el0");
}
static uint32_t self_port(void)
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
    return tsd()[key] = value, 0;
}
int pthread_key_init_np(int key, void (*destroy)(void *))
{
    return key_destructors[key] = destroy, 0;
}

int pthread_key_create(unsigned long *key, void (*destroy)(void *))
{
    return pthread_key_init_np(*key = next_key++, destroy);
}

static void thread_start(void *(*routine)(void *), void *arg)
{
    pthread_self()->result = routine(arg);
    for (int key = 0; key < KEY_LIMIT; key++) {
        void *value = tsd()[key];
        if (value && key_destructors[key])
            tsd()[key] = NULL, key_destructors[key](value);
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

// Locks. As on Darwin, an unfair lock holds its owner's port and traps on self-deadlock.

struct recursive_lock {
    uint32_t owner, count;
};
struct mutex {
    long signature;
    struct recursive_lock lock;
};

bool os_unfair_lock_trylock(uint32_t *lock)
{
    return !*lock && (*lock = self_port());
}
void os_unfair_lock_unlock(uint32_t *lock)
{
    *lock = 0;
}

void os_unfair_lock_lock(uint32_t *lock)
{
    if (*lock == self_port())
        sandbox_fatal("Trying to recursively lock an os_unfair_lock");
    while (!os_unfair_lock_trylock(lock))
        sched_yield();
}

bool os_unfair_recursive_lock_trylock(struct recursive_lock *lock)
{
    return lock->owner == self_port() ? ++lock->count : os_unfair_lock_trylock(&lock->owner);
}

void os_unfair_recursive_lock_lock(struct recursive_lock *lock)
{
    while (!os_unfair_recursive_lock_trylock(lock))
        sched_yield();
}

bool os_unfair_recursive_lock_tryunlock4objc(struct recursive_lock *lock)
{
    if (lock->owner != self_port())
        return false;
    if (lock->count)
        lock->count--;
    else
        lock->owner = 0;
    return true;
}
ALIAS(os_unfair_lock_lock_with_options, os_unfair_lock_lock)
ALIAS(os_unfair_lock_lock_with_flags, os_unfair_lock_lock)
ALIAS(os_unfair_recursive_lock_lock_with_options, os_unfair_recursive_lock_lock)
ALIAS(os_unfair_recursive_lock_unlock, os_unfair_recursive_lock_tryunlock4objc)

int pthread_mutex_init(struct mutex *m, const void *attributes)
{
    return *m = (struct mutex){0}, 0;
}
int pthread_mutex_lock(struct mutex *m)
{
    return os_unfair_recursive_lock_lock(&m->lock), 0;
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
    return *at == old && (*at = new, true);
}
bool OSAtomicCompareAndSwap32Barrier(int old, int new, int *at)
{
    return *at == old && (*at = new, true);
}
int OSAtomicIncrement32Barrier(int *at)
{
    return ++*at;
}
int OSAtomicDecrement32Barrier(int *at)
{
    return --*at;
}
ALIAS(OSAtomicCompareAndSwapPtrBarrier, OSAtomicCompareAndSwapPtr)

// Run-once, sorting and exit

struct block {
    void *isa;
    int flags, reserved;
    void (*invoke)(void *);
};

void dispatch_once_f(long *token, void *context, void (*function)(void *))
{
    if (*token != -1)
        function(context);
    *token = -1;
}

void dispatch_once(long *token, struct block *block)
{
    dispatch_once_f(token, block, block->invoke);
}
int __cxa_guard_acquire(char *guard)
{
    return !*guard;
}
void __cxa_guard_release(char *guard)
{
    *guard = 1;
}

void qsort(char *base, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    for (size_t gap = count / 2; gap; gap /= 2)
        for (char *next = base + gap * size; next < base + count * size; next += size)
            for (char *b = next, *a; (a = b - gap * size) >= base && compare(a, b) > 0; b = a)
                for (size_t i = 0; i < size; i++) {
                    char byte = a[i];
                    a[i] = b[i], b[i] = byte;
                }
}

static struct exit_handler {
    void (*function)(void *), *arg;
    struct exit_handler *next;
} *at_exit;

int __cxa_atexit(void (*function)(void *), void *arg, void *image)
{
    struct exit_handler *handler = malloc(sizeof *handler);
    *handler = (struct exit_handler){function, arg, at_exit};
    at_exit = handler;
    return 0;
}
ALIAS(atexit, __cxa_atexit)

void exit(int status)
{
    for (; at_exit; at_exit = at_exit->next)
        at_exit->function(at_exit->arg);
    sandbox_exit(status);
}
