/* Each line of output is a JSON object: a fact as the program and the runtime see it. */
#include "mini_objc.h"

#define FACT(format, ...) printf("{" format "}\n", __VA_ARGS__)
#define RUNTIME(type, name) ((type)dlsym(RTLD_DEFAULT, name))

static inline void note_object(const char *label, id object)
{
    FACT("\"object\": \"%s\", \"address\": \"%p\", \"class\": \"%s\"", label, (void *)object,
         class_getName(object_getClass(object)));
}

/* The tests stop here, once everything has been printed. */
__attribute__((noinline)) void inspect(void) {}
