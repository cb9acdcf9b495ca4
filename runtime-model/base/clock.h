// Time, for measuring.
#pragma once

#include <stdint.h>

// In nanoseconds.
uint64_t ol_now(void);
