// Autorelease pools, as a stack of objects for each thread. Not laid out as objc4's pages.
#pragma once

#include "abi.h"

void autorelease_init(void);

EXPORT void *objc_autoreleasePoolPush(void);
EXPORT void objc_autoreleasePoolPop(void *pool);
