// The OBJC_* environment variables. All are recorded for debuggers to read, but only those that
// the code mentions have any effect.
#pragma once

#include "system.h"

#ifdef SHARED_CACHE
typedef uint32_t option_value;
#else
typedef bool option_value;
#endif

#define OPTION(variable, name) extern option_value variable;
#include "options.def"
#undef OPTION

void options_init(void);
