// The memory of a launch's files, with rebases and binds applied as it is read.
#pragma once

#include "files/binder.h"

// Zeroed but for the binder's launch, it is ready for use.
typedef struct {
    ol_binder binder;
    ol_map fixed_segments; // private to memory.c
} ol_file_memory;

// Returns how many bytes it read. Damaged fixups are reported, and make their bytes unreadable.
size_t ol_read_files(ol_file_memory *memory, ol_addr address, uint8_t *buffer, size_t size);
