// Numbers and pointers from the target's bytes, whatever the host's types are like.
#pragma once

#include "types/value.h"

// `bytes` holds `shape->size` of them. False for an x87 long double that no double equals.
bool ol_decode_scalar(const ol_shape *shape, const uint8_t *bytes, ol_datum *out);
