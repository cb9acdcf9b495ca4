// The OBJC_* environment variables. All are recorded for debuggers to read, but only those that
// the code mentions have any effect.
#pragma once

#include "system.h"

#define OPTION(variable, name) extern bool variable;
#include "options.def"
#undef OPTION

void options_init(void);
