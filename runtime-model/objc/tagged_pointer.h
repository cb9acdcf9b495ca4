// Objects that live in their pointer, decoded with the objc_debug_taggedpointer_* variables.
#pragma once

#include "objc/runtime.h"

typedef struct {
    unsigned tag; // as objc_tag_index_t has it: from 8 on it is extended
    bool is_extended;
    uint64_t payload;
    unsigned payload_bits;
    ol_addr cls; // 0 if none is registered for the tag
} ol_tagged_pointer;

// How one kind of tagged pointer, basic or extended, is packed.
typedef struct {
    uint64_t mask, slot_shift, slot_mask, payload_lshift, payload_rshift;
    ol_addr classes;
} ol_tag_format;

typedef struct {
    ol_tag_format basic, extended; // the masks are 0 if the runtime has no tagged pointers
    uint64_t obfuscator;
    uint64_t unobfuscated;       // a pointer with all these bits is left as it is; 0 if none is
    const uint8_t *permutations; // the slot of each basic tag; NULL if tags are not permuted
} ol_tagging;

// Variables that are missing or make no sense are reported, and then nothing counts as tagged.
ol_tagging ol_read_tagging(ol_model *model);

// False if the pointer is an ordinary one.
bool ol_decode_tagged(ol_model *model, const ol_tagging *tagging, uint64_t pointer,
                      ol_tagged_pointer *out);
