// Arenas that outlive the request.
#pragma once

#include "command.h"

// Allocate from one only under ol_guard(), which passes its failure on to the request.
ol_arena *ol_lasting_arena(ol_request *request);
void ol_guard(ol_request *request, ol_arena *lasting, void (*work)(void *), void *context);
// Returns the message of a failure in either arena, or NULL.
const char *ol_try_guarded(ol_request *request, ol_arena *lasting, void (*work)(void *),
                           void *context);
// A new one, in `*arena`, and the zeroed record in it that is to own it.
void *ol_lasting_owner(ol_request *request, size_t size, ol_arena **arena);
// Zeroed memory, with no guard needed. `release`, if not NULL, is given it when the arena ends.
void *ol_lasting_alloc(ol_request *request, ol_arena *lasting, size_t size,
                       void (*release)(void *));
