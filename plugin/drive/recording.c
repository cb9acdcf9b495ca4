#include "drive/recording.h"

const char *const ol_event_kind_names[] = {"load",       "constructor", "realize", "attach",
                                           "initialize", "swizzle",     "dlopen"};
