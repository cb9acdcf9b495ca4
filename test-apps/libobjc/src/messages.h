// Sending messages and finding the methods that answer them. There are no method caches, so
// every message takes the path that in objc4 only the first one does.
#pragma once

#include "methods.h"
#include "selectors.h"

enum { LOOKUP_INITIALIZE = 1, LOOKUP_RESOLVER = 2, LOOKUP_NIL = 4 };

// Realizes the class if need be. With no method it returns _objc_msgForward, or null for
// LOOKUP_NIL. Call it without the runtime lock.
IMP lookUpImpOrForward(id receiver, SEL name, Class cls, int behavior);

// Searches superclasses too. Needs the runtime lock.
Method find_method(Class cls, SEL name);

void objc_msgSend(void);
void _objc_msgForward(id receiver, SEL name);

static inline void *send(void *receiver, SEL name)
{
    return ((void *(*)(void *, SEL))objc_msgSend)(receiver, name);
}

static inline void *send_with(void *receiver, SEL name, const void *argument)
{
    return ((void *(*)(void *, SEL, const void *))objc_msgSend)(receiver, name, argument);
}

static inline bool ask(void *receiver, SEL name, const void *argument)
{
    return ((bool (*)(void *, SEL, const void *))objc_msgSend)(receiver, name, argument);
}
