// How `object` writes a value.
#pragma once

#include "command.h"
#include "types/value.h"

// On one line, with long lists and runs of bytes cut short.
const char *ol_datum_text(ol_arena *arena, const ol_datum *value);
// Writes the members "value" and, if a pointer in it has one, "referent" in the same shape.
void ol_json_datum_members(ol_arena *arena, const ol_datum *value, ol_json *json);
