// What the pointers in ivars point at.
#pragma once

#include "types/value.h"

typedef OL_VECTOR(ol_datum *) ol_data;

enum { OL_REFERENT_LIMIT = 4096, OL_REFERENT_TEXT_LIMIT = 1024 };

// Removes the pointers' signatures, and sets `referent` in the first OL_REFERENT_LIMIT that are not
// null: an object's class, a class's name, the text of a selector or C string, a function's symbol.
void ol_find_referents(ol_model *model, ol_data pointers);
