// The runtime's hash tables. Buckets are scanned, never hashed: on arm64e the hash has a secret
// key.
#pragma once

#include "objc/runtime.h"

typedef struct {
    ol_addr key;          // stripped, and no longer negated
    const uint8_t *value; // the rest of the bucket
} ol_bucket;

typedef struct {
    bool known; // false if libobjc has no symbol for it, or it makes no sense; that is reported
    OL_VECTOR(ol_bucket) buckets;
} ol_table;

typedef enum {
    OL_TABLE_NAMED_CLASSES,      // name -> class, realized or not
    OL_TABLE_FUTURE_CLASSES,     // name -> placeholder
    OL_TABLE_PROTOCOLS,          // name -> protocol
    OL_TABLE_SELECTORS,          // the set of names
    OL_TABLE_ALLOCATED_CLASSES,  // the set of classes and metaclasses that lie in no image
    OL_TABLE_REMAPPED_CLASSES,   // class -> its replacement, or 0 if it is disabled
    OL_TABLE_WAITING_CATEGORIES, // class or metaclass -> categories
    OL_TABLE_SWIZZLED_METHODS,   // relative method entry + 1 -> IMP
} ol_table_kind;

ol_table ol_read_table(ol_model *model, ol_table_kind kind);
// How many entries it says it has. This does not read them.
bool ol_count_table(ol_model *model, ol_table_kind kind, size_t *count);
// Starts to fetch the table's own fields, for when other reads come first.
void ol_want_table(ol_model *model, ol_table_kind kind);

static inline ol_addr ol_bucket_pointer(ol_model *model, ol_bucket bucket)
{
    return ol_strip(ol_runtime_of(model), ol_u64(bucket.value));
}
