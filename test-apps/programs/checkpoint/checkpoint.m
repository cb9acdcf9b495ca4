#include "checkpoint.h"
#include "mini_objc.h"

extern char root_class __asm__("_OBJC_CLASS_$_NSObject");

struct frame_record {
    const struct frame_record *caller;
    void *return_address;
};

static void *load_return_address;
static BOOL waiting_inside_load;

void load_began(void *return_address)
{
    load_return_address = return_address;
}

/* The runtime logs the start of a +load but not its end, and one that ends in a tail call cannot
 * print its own. +loads never nest, so look for the way back from the latest. */
static BOOL inside_load(void)
{
    if (!load_return_address)
        return NO;
    for (const struct frame_record *frame = __builtin_frame_address(0); frame;
         frame = frame->caller) {
        if (frame->return_address == load_return_address)
            return YES;
    }
    return waiting_inside_load;
}

__attribute__((noinline)) void checkpoint(const char *label)
{
    static int calls;
    if (calls++ == 0) /* gives away libobjc's slide */
        printf("NSObject: %p\n", &root_class);
    printf("checkpoint: %s%s\n", label, inside_load() ? " (loading)" : "");
}

static void *reach_checkpoint(void *label)
{
    checkpoint(label);
    return NULL;
}

void checkpoint_on_thread(const char *label)
{
    pthread_t thread;
    waiting_inside_load = inside_load();
    if (pthread_create(&thread, NULL, reach_checkpoint, (void *)label) != 0)
        abort();
    pthread_join(thread, NULL);
    waiting_inside_load = NO;
}

int may_open(const char *path)
{
    static int opened;
    char count[16];
    const char *limit = getenv("DLOPEN_LIMIT");
    snprintf(count, sizeof count, "%d", opened);
    if (limit && strcmp(limit, count) == 0)
        return 0;
    opened++;
    printf("opening: %s\n", path);
    return 1;
}

void look_up_class(const char *name)
{
    objc_getClass(name);
}

void message_class(const char *name)
{
    [objc_getClass(name) class];
}

void make_class(const char *name, const char *superclass_name)
{
    Class superclass = objc_getClass(superclass_name);
    if (!superclass)
        return;
    Class made = objc_allocateClassPair(superclass, name, 0);
    objc_registerClassPair(made);
    printf("made: %s %s %p\n", name, superclass_name, made);
}
