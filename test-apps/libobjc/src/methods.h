// Method lists in both formats. A Method is the address of an entry, plus one if it is relative.
// Reading or changing an IMP needs the runtime lock.
#pragma once

#include "abi.h"

typedef struct method *Method;

static inline uint32_t method_count(const struct method_list *list)
{
    return list ? list->header.count : 0;
}

Method method_at(const struct method_list *list, uint32_t index);
SEL method_name(Method method);
const char *method_types(Method method);
IMP method_imp(Method method);
void method_set_imp(Method method, IMP imp);

// By address, in a list that has been fixed up.
Method method_list_find(const struct method_list *list, SEL name);

// By spelling, in any list.
Method method_list_find_named(const struct method_list *list, const char *name);

// Uniques the names and sorts by them. Relative lists are read-only and need neither.
void method_list_fix_up(struct method_list *list, bool copy_names);

bool method_list_is_relative(const struct method_list *list);
struct method_list *method_list_create(SEL name, IMP imp, const char *types);

// The copy is in the big format, whichever the original is in.
struct method_list *method_list_copy(const struct method_list *list);
