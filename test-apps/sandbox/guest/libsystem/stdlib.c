// Process-wide data, start-up, C++ guards, sorting and exit.
#include "libsystem.h"

uintptr_t __stack_chk_guard = 0x5a17c0de5a17c000;
uintptr_t vm_page_size = 1 << PAGE_SHIFT, vm_kernel_page_size = 1 << PAGE_SHIFT;
uintptr_t vm_page_mask = (1 << PAGE_SHIFT) - 1;
int vm_page_shift = PAGE_SHIFT;
unsigned mach_task_self_ = 0x203;
char **environ, *__progname;

char ***_NSGetEnviron(void)
{
    return &environ;
}

// It keeps its frame, since on a Mac the caller of _objc_init is not dyld.
__attribute__((disable_tail_calls)) void libSystem_initializer(void (*objc_init)(void))
{
    objc_init();
}

// A stack probe, which must preserve every register. The sandbox's stacks need none.
__attribute__((naked)) void __chkstk_darwin(void)
{
    __asm__("ret");
}
ALIAS(___chkstk_darwin, __chkstk_darwin);

// Only for a destination that is given and already allocated.
int vm_remap(unsigned task, void **to, size_t size, size_t mask, int flags, unsigned from_task,
             const void *from)
{
    sandbox_remap(*to, from, size);
    return 0;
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
            for (char *b = next, *a = b - gap * size; a >= base && compare(a, b) > 0;
                 b = a, a -= gap * size)
                for (size_t i = 0; i < size; i++) {
                    char byte = a[i];
                    a[i] = b[i];
                    b[i] = byte;
                }
}

struct exit_handler {
    void (*function)(void *);
    void *arg;
    struct exit_handler *next;
};
static struct exit_handler *at_exit;

int __cxa_atexit(void (*function)(void *), void *arg, void *image)
{
    struct exit_handler *handler = malloc(sizeof *handler);
    *handler = (struct exit_handler){function, arg, at_exit};
    at_exit = handler;
    return 0;
}

// Runs and forgets the handlers whose code lies in the range, latest first.
void sandbox_finalize(uintptr_t start, uintptr_t end)
{
    for (struct exit_handler **link = &at_exit; *link;) {
        struct exit_handler handler = **link;
        if ((uintptr_t)handler.function < start || (uintptr_t)handler.function >= end) {
            link = &(*link)->next;
            continue;
        }
        free(*link);
        *link = handler.next;
        handler.function(handler.arg);
        link = &at_exit; // the handler may have changed the list
    }
}

void exit(int status)
{
    sandbox_finalize(0, UINTPTR_MAX);
    _exit(status);
}
