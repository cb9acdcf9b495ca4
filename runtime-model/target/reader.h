// The batching reader. A round trip to a device costs as much as tens of kilobytes, so callers say
// what a whole level of a structure needs with ol_want(), and the first read after that fetches it
// all in a few spans. Bytes are kept, unchanged, for as long as the arena.
#pragma once

#include "base/bytes.h"
#include "target/target.h"

typedef struct ol_reader ol_reader;

ol_reader *ol_reader_create(ol_arena *arena, ol_target *target);

// Says that `range`, which starts at the module's header, may be taken from its file.
void ol_reader_add_constant(ol_reader *reader, size_t module, ol_range range);
// Says that `range` is never written while this build of an image is there, so the memo may keep
// it.
void ol_reader_add_unchanging(ol_reader *reader, const uint8_t uuid[16], ol_range range);

void ol_want(ol_reader *reader, ol_addr address, size_t size);
void ol_want_string(ol_reader *reader, ol_addr address);

// NULL unless every byte can be read.
const uint8_t *ol_read(ol_reader *reader, ol_addr address, size_t size);
bool ol_read_u32(ol_reader *reader, ol_addr address, uint32_t *out);
bool ol_read_u64(ol_reader *reader, ol_addr address, uint64_t *out);
// NULL if it cannot be read or has no end within OL_STRING_LIMIT bytes.
const char *ol_read_string(ol_reader *reader, ol_addr address);

// From the target, so far.
size_t ol_bytes_read(const ol_reader *reader);

enum { OL_STRING_LIMIT = 16 * 1024, OL_READ_LIMIT = 256 * 1024 * 1024 };
