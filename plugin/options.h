// The command line.
#pragma once

#include "command.h"

typedef OL_VECTOR(ol_option) ol_options;

// The command's own, then those that it shares with others.
ol_options ol_options_of(ol_arena *arena, const ol_command *command);

// Fills in the request's options and operands, or fails with what is wrong.
void ol_parse_words(ol_request *request, const char *const *words);
