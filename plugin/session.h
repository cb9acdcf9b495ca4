// What lasts from one command to the next in one debugger.
#pragma once

#include "host.h"

struct ol_session {
    char unused;
};
