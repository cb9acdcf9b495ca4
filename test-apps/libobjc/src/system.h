// What the runtime needs from libSystem and dyld, declared here so that it builds with no SDK.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *reallocf(void *block, size_t size);
void free(void *block);
size_t malloc_size(const void *block);

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
size_t strlen(const char *text);
size_t strnlen(const char *text, size_t limit);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t limit);
char *strchr(const char *text, int character);
char *strdup(const char *text);
__attribute__((format(printf, 2, 3))) int asprintf(char **out, const char *format, ...);
int vasprintf(char **out, const char *format, va_list arguments);

_Noreturn void abort(void);
char *getenv(const char *name);
int getpid(void);
long write(int descriptor, const void *bytes, size_t size);
void arc4random_buf(void *bytes, size_t size);
uint32_t arc4random_uniform(uint32_t limit);

typedef struct {
    uint32_t owner;
} os_unfair_lock;

typedef struct {
    os_unfair_lock lock;
    uint32_t count;
} os_unfair_recursive_lock;

void os_unfair_lock_lock(os_unfair_lock *lock);
void os_unfair_lock_unlock(os_unfair_lock *lock);
void os_unfair_recursive_lock_lock_with_options(os_unfair_recursive_lock *lock, uint32_t options);
void os_unfair_recursive_lock_unlock(os_unfair_recursive_lock *lock);

typedef struct {
    long opaque[8];
} pthread_mutex_t;

typedef struct {
    long opaque[6];
} pthread_cond_t;

typedef unsigned long pthread_key_t;

void *pthread_self(void);
int pthread_mutex_init(pthread_mutex_t *mutex, const void *attributes);
int pthread_mutex_lock(pthread_mutex_t *mutex);
int pthread_mutex_unlock(pthread_mutex_t *mutex);
int pthread_cond_init(pthread_cond_t *condition, const void *attributes);
int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex);
int pthread_cond_broadcast(pthread_cond_t *condition);
int pthread_key_create(pthread_key_t *key, void (*destroy)(void *));
void *pthread_getspecific(pthread_key_t key);
int pthread_setspecific(pthread_key_t key, const void *value);

void *_Block_copy(const void *block);
bool _Block_use_stret(const void *block);

enum { VM_FLAGS_ANYWHERE = 1, VM_FLAGS_OVERWRITE = 0x4000 };

extern unsigned mach_task_self_;
int vm_allocate(unsigned task, char **address, size_t size, int flags);
int vm_remap(unsigned task, char **address, size_t size, size_t mask, int flags, unsigned from_task,
             const void *from, int copy, int *protection, int *max_protection, unsigned inherit);

enum { RTLD_NOW = 2, RTLD_LOCAL = 4 };

void *dlopen(const char *path, int mode);
void *dlsym(void *library, const char *name);

enum { MH_BUNDLE = 8 };

struct mach_header {
    uint32_t magic, cputype, cpusubtype, filetype;
};

void *getsectiondata(const struct mach_header *header, const char *segment, const char *section,
                     size_t *size);
void *getsegmentdata(const struct mach_header *header, const char *segment, size_t *size);
const struct mach_header *dyld_image_header_containing_address(const void *address);
const char *dyld_image_path_containing_address(const void *address);

const void *_dyld_get_shared_cache_range(size_t *size);
void *_dyld_for_objc_header_opt_ro(void);
void *_dyld_for_objc_header_opt_rw(void);
const char *_dyld_get_objc_selector(const char *name);
void _dyld_for_each_objc_class(const char *name, void *block);
void _dyld_for_each_objc_protocol(const char *name, void *block);

struct dyld_image {
    const struct mach_header *header;
    const char *path;
    const void *handle;
    uint64_t flags;
};

// The interface of objc4-906, which replaced the one below.
struct dyld_callbacks {
    uintptr_t version;
    void (*mapped)(unsigned count, const struct dyld_image images[]);
    void (*initializing)(const struct dyld_image *image);
    void (*unmapped)(const char *path, const struct mach_header *header);
    void *patch_class;
};
void _dyld_objc_register_callbacks(const struct dyld_callbacks *callbacks);

typedef void dyld_batch_callback(unsigned count, const char *const paths[],
                                 const struct mach_header *const headers[]);
typedef void dyld_image_callback(const char *path, const struct mach_header *header);
void _dyld_objc_notify_register(dyld_batch_callback *mapped, dyld_image_callback *initializing,
                                dyld_image_callback *unmapped);
