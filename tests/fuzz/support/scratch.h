// A working directory of the program's own, which is removed when it exits.
#pragma once

#include <stddef.h>

// Runs the work there, and deletes the files that it leaves.
void in_scratch_directory(void (*work)(const char *data, size_t size), const void *data,
                          size_t size);
