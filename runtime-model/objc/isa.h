// An object's first word: a pointer to its class, or that packed with flags and a retain count.
#pragma once

#include "objc/runtime.h"

typedef enum {
    OL_ISA_HAS_ASSOC,
    OL_ISA_HAS_CXX_DTOR,
    OL_ISA_WEAKLY_REFERENCED,
    OL_ISA_DEALLOCATING,
    OL_ISA_HAS_SIDETABLE_RC,
    OL_ISA_FLAG_COUNT
} ol_isa_flag;

extern const char *const ol_isa_flag_names[OL_ISA_FLAG_COUNT];

typedef struct {
    uint64_t bits;
    ol_addr cls; // 0 if the bits are no isa
    bool is_nonpointer;
    // Sets of ol_isa_flag. None is known for a plain pointer, or for a runtime that is not known.
    unsigned known_flags, flags;
    // Valid if any flag is known. It is the whole count unless OL_ISA_HAS_SIDETABLE_RC is set.
    uint32_t inline_retain_count;
} ol_isa;

// How the target's runtime packs an isa.
typedef struct {
    uint64_t magic_mask, magic_value, class_mask;
    const struct ol_isa_fields *fields; // NULL if they are not known
    bool counts_from_zero;
} ol_isa_format;

ol_isa_format ol_read_isa_format(ol_model *model);
ol_isa ol_decode_isa(const ol_isa_format *format, uint64_t bits);
