// What a call of one of the runtime's swizzling functions is about to change.
#pragma once

#include "drive/hit.h"
#include "drive/realized.h"
#include "drive/recording.h"

typedef enum {
    OL_SWIZZLE_EXCHANGE,
    OL_SWIZZLE_SET,
    OL_SWIZZLE_REPLACE,
    OL_SWIZZLE_ADD,
    OL_SWIZZLE_FUNCTION_COUNT
} ol_swizzle_function;

extern const char *const ol_swizzle_functions[OL_SWIZZLE_FUNCTION_COUNT];

typedef struct {
    ol_arena *arena;
    ol_map imps;         // what recorded calls have stored, by method entry
    ol_addresses owners; // the classes that recorded calls have changed
    ol_map is_owner;
} ol_swizzle_history;

// A Method does not say whose it is, so its class is searched for: first at `hint`, last among all
// of `realized`. Returns NULL if the call will change nothing. The result is in the history's
// arena.
const ol_swizzle_call *ol_read_swizzle(const ol_hit *hit, ol_swizzle_function function,
                                       ol_swizzle_history *history, ol_addr hint,
                                       const ol_realized *realized, const char **class_name);
