// Pointers that arm64e signs in memory. The "signed" variant fills their spare bits with a
// pretend signature; in the others signing and stripping change nothing.
#pragma once

#include "system.h"

#ifdef PRETEND_SIGNATURES
#define SIGNATURE_BITS 0x7f7f800000000000UL
#else
#define SIGNATURE_BITS 0UL
#endif

// A struct, so that forgetting to strip is a compile error.
typedef struct {
    uintptr_t bits;
} signed_ptr;

static inline signed_ptr sign(const void *pointer)
{
    uintptr_t address = (uintptr_t)pointer;
    // A bit is forced on in each half of the signature, so that a reader never passes by luck.
    uintptr_t signature = address * 0x9e3779b97f4a7c15UL | 1UL << 47 | 1UL << 56;
    return (signed_ptr){address ? address | (signature & SIGNATURE_BITS) : 0};
}

static inline void *strip(signed_ptr pointer)
{
    return (void *)(pointer.bits & ~SIGNATURE_BITS);
}
