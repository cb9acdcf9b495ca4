// Taking a class out of the runtime, when its image is unloaded or the program disposes of it.
#pragma once

#include "abi.h"

// Removes a class or metaclass from the tree and the tables, but frees nothing. Needs the
// runtime lock.
void detach_class(Class cls);
