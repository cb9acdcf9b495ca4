// The guest's half of libSystem: what is hot, variadic, or calls back into the program.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __arm64__
#define JUMP "b"
#define PAGE_SHIFT 14
#else
#define JUMP "jmp"
#define PAGE_SHIFT 12
#endif

// Mach-O has no alias attribute.
#define ALIAS(name, target) __asm__(".p2align 2\n.globl _" #name "\n_" #name ": " JUMP " _" #target)

// Implemented by the host.
void sandbox_remap(void *to, const void *from, size_t size);
void *sandbox_grow_heap(size_t size);
void *sandbox_spawn(void (*entry)(void *(*)(void *), void *), void *(*routine)(void *), void *arg);
_Noreturn void sandbox_thread_exit(void);
_Noreturn void sandbox_fatal(const char *message);
_Noreturn void _exit(int status);
int sched_yield(void);
long write(int descriptor, const void *buffer, size_t size);
int vdprintf(int descriptor, const char *format, va_list arguments);
int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments);

void *memset(void *to, int byte, size_t size);
void *memmove(void *to, const void *from, size_t size);
size_t strlen(const char *s);
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *p);
uint32_t mach_thread_self(void);
