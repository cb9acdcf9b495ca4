// +initialize: sent once to each class, after its superclass, before any other message. Other
// threads wait for it to finish; the thread that is running it does not.
#pragma once

#include "abi.h"

void initialize_init(void);
bool class_is_initialized(Class cls);

// Takes a realized class that is not a metaclass. Call it without the runtime lock.
void initializeNonMetaClass(Class cls);
