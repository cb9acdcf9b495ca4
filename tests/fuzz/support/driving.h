// break, next and trace on a snapshot. It cannot run, so to resume is to reach each hooked
// breakpoint in turn, with the registers that the snapshot has.
#pragma once

#include "snapshot.h"

// There is one debugger, which starts afresh.
void attach_debugger(checked_host *host);
// Gives each of the commands. The first that fails must say `excuse`; with NULL, none may fail.
void drive(checked_host *host, const char *excuse);
