// Realization: giving a class its rw and making it ready for messages. Needs the runtime lock.
#pragma once

#include "abi.h"

// Realizes the superclasses and the metaclass too. Null and realized classes are passed through.
Class realize_class(Class cls, Class previously)
    SYMBOL_OF("__ZL24realizeClassWithoutSwiftP10objc_classS0_");

// Lets a Swift class's own initializer do it. That drops the lock, and may move the class.
Class realize_class_maybe_swift(Class cls);

// Every class and Swift stub of every image. May drop the lock.
void realize_all_classes(void) SYMBOL_OF("__ZL17realizeAllClassesv");
