// A command's help.
#pragma once

#include "command.h"

// "--image NAME".
const char *ol_option_syntax(ol_arena *arena, ol_option option);

// Its details, options and examples: what LLDB's own `help` does not print already.
void ol_print_details(ol_arena *arena, const ol_command *command, ol_text *out);
void ol_print_help(ol_arena *arena, const ol_command *command, ol_text *out);
