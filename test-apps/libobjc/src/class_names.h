// The names of a class: the one in its ro, and the readable one of a Swift class.
#pragma once

#include "abi.h"

// Asks the program's hook if the class is lazily named and has no name yet.
const char *class_mangled_name(Class cls);

// Changes nothing, so that turning the log on does not alter what a debugger sees.
const char *class_name_for_log(Class cls);

// "Main.Shape" becomes "_TtC4Main5Shape". Returns a string to free, or null for other names.
char *copy_swift_mangled_name(const char *name);
