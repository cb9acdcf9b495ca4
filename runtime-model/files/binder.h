// Finds the address that dyld would bind an import to.
#pragma once

#include "files/fixups.h"
#include "files/launch.h"
#include "files/placeholders.h"

// Zeroed but for `launch`, it is ready for use.
typedef struct {
    const ol_launch *launch;
    ol_placeholders placeholders;

    // Private to binder.c.
    size_t search, *searched_in; // the latest search that each file has had
    OL_VECTOR(ol_file *) pending;
} ol_binder;

// 0 if the symbol is missing and may be. What cannot be known gets a placeholder.
ol_addr ol_resolve_import(ol_binder *binder, ol_file *client, const ol_import *import);
