/* The part of libSystem that test programs use, so that they build without an Apple SDK.
 * A function declared here is exported by the link stub too. */
#ifndef MINI_SYSTEM_H
#define MINI_SYSTEM_H

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef __UINT8_TYPE__ uint8_t;
#define NULL ((void *)0)

int printf(const char *format, ...);
int snprintf(char *buffer, size_t size, const char *format, ...);
int puts(const char *text);
int fflush(void *stream);
long write(int descriptor, const void *bytes, size_t size);

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *block);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int strcmp(const char *a, const char *b);
size_t strlen(const char *text);
char *strdup(const char *text);

char *getenv(const char *name);
void abort(void) __attribute__((noreturn));
void exit(int status) __attribute__((noreturn));
int usleep(unsigned microseconds);
int sched_yield(void);

#define RTLD_NOW 0x2
#define RTLD_NOLOAD 0x10
#define RTLD_DEFAULT ((void *)-2)
typedef struct {
    const char *dli_fname;
    void *dli_fbase;
    const char *dli_sname;
    void *dli_saddr;
} Dl_info;
void *dlopen(const char *path, int mode);
int dlclose(void *handle);
void *dlsym(void *handle, const char *name);
char *dlerror(void);
int dladdr(const void *address, Dl_info *info);

typedef struct opaque_pthread *pthread_t;
int pthread_create(pthread_t *thread, const void *attributes, void *(*run)(void *), void *argument);
int pthread_join(pthread_t thread, void **result);
pthread_t pthread_self(void);

#endif
