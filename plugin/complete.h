// Tab completion.
#pragma once

#include "host.h"

#ifdef __cplusplus
extern "C" {
#endif

// Prints what the last of `words` could be completed to, one a line. It reads only a process that
// is stopped, and offers nothing rather than keep the user waiting.
void ol_complete(const ol_command *command, const char *const *words, ol_host *host);

#ifdef __cplusplus
}
#endif
