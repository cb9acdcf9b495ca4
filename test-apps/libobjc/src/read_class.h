// The first thing that happens to a compiled class: it is entered in the tables, unrealized.
#pragma once

#include "abi.h"

// Returns the class, the future class that takes its place, or null if it is disabled.
// Needs the runtime lock.
Class read_class(Class cls, bool from_bundle, bool from_shared_cache)
    SYMBOL_OF("__ZL9readClassP10objc_classbb");
