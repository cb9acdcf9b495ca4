// Saving output to a file.
#pragma once

#include "output/buffer.h"

// LLDB is not a shell, so "~/" reaches a command as it was typed.
const char *ol_expand_home(ol_arena *arena, const char *path);

// Fails with the cause if the file cannot be written.
void ol_save(const ol_buffer *buffer, const char *path);
