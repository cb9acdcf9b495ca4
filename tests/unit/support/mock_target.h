// A target that is nothing but memory, and counts its reads.
#pragma once

#include "base/bytes.h"
#include "target/target.h"

typedef struct {
    ol_range range;
    uint8_t *bytes;
} mock_region;

typedef struct {
    ol_target target;
    OL_VECTOR(mock_region) regions;
    bool is_all_or_nothing; // a read that meets a hole returns no bytes, as LLDB's may
    bool is_interrupted;
    size_t reads, bytes_requested;
} mock_target;

mock_target *mock_create(ol_target_kind kind);
// Returns the region's bytes: random, and never zero. Regions must not overlap.
uint8_t *mock_map(mock_target *mock, ol_addr address, size_t size);

// What read_constant() gives for every byte of any module's file.
enum { MOCK_FILE_BYTE = 0xf1 };
