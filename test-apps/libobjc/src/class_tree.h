// The tree of realized classes. A root's metaclass is its child, so metaclasses are in it too.
// All of this needs the runtime lock.
#pragma once

#include "abi.h"

void class_tree_add(Class cls);
void class_tree_remove(Class cls);

// Parents before children. Pass null to get the first; the last is followed by null.
Class class_tree_next(Class cls);
