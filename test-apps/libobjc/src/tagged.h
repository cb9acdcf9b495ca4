// Tagged pointers: objects whose class index and value are in the pointer itself.
#pragma once

#include "abi.h"

#ifdef __arm64__
#define TAG_MARK (1UL << 63)
#else
#define TAG_MARK 1UL
#endif

static inline bool is_tagged(id object)
{
    return (uintptr_t)object & TAG_MARK;
}

void tagged_pointers_init(void);
Class tagged_class(id object);
