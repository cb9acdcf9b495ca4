// What the cases use beyond mini_objc.h. They print names, never addresses or table orders,
// which differ from one runtime to the next.
#pragma once

#include "mini_objc.h"

typedef __UINT32_TYPE__ uint32_t;

@interface NSObject (Undeclared)
- (uintptr_t)retainCount;
- (BOOL)isKindOfClass:(Class)cls;
@end

void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

static inline int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static inline void print_sorted(const char *label, const char **names, unsigned count)
{
    qsort(names, count, sizeof *names, compare_names);
    printf("%s:", label);
    for (unsigned i = 0; i < count; i++)
        printf(" %s", names[i]);
    printf("\n");
}

static inline const char *symbol_at(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) ? info.dli_sname : "nothing";
}

#define SHOW(format, expression) printf("%s = " format "\n", #expression, expression)
