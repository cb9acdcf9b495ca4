// A selector is the one registered copy of its name, so selectors compare by address.
#pragma once

#include "abi.h"

// `copy` is for a name that may not outlive the call, or that lies in an unloadable image.
SEL selector_unique(const char *name, bool copy);

EXPORT SEL sel_registerName(const char *name);

// The selectors that the runtime itself sends, uniqued along with libobjc's other references.
#define SELECTOR(name)                                                                          \
    __extension__({                                                                             \
        static SEL volatile reference __attribute__((section("__DATA,__objc_selrefs"))) = name; \
        reference;                                                                              \
    })
