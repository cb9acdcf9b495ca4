// As much of property lists, XML and binary, as finding a bundle's executable takes.
#pragma once

#include "files/cursor.h"

// The string, in UTF-8, under `key` in the outermost dictionary. NULL if there is none.
const char *ol_plist_string(ol_arena *arena, ol_span plist, const char *key);
