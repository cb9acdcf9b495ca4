// The public functions that other parts of the runtime call. None may be called with the runtime
// lock held.
#pragma once

#include "abi.h"

EXPORT Class objc_lookUpClass(const char *name);
EXPORT const char *class_getName(Class cls);
EXPORT bool class_conformsToProtocol(Class cls, const struct protocol *protocol);

EXPORT id objc_retain(id object);
EXPORT id objc_autorelease(id object);
EXPORT void objc_release(id object);
