// `objcload lldbinit`.
#pragma once

#include "host.h"

ol_status ol_print_lldbinit(void);
