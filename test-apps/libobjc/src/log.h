// Messages on standard error, worded as objc4's are because tests compare the two.
#pragma once

#include "system.h"

__attribute__((format(printf, 1, 2), cold)) void inform(const char *format, ...);

__attribute__((format(printf, 1, 2), cold)) _Noreturn void
fatal(const char *format, ...) __asm__("__Z11_objc_fatalPKcz");
