// A 64-bit Mach-O header and its load commands, from memory or from a file.
// Addresses here are the link-time ones.
#pragma once

#include "base/bytes.h"

enum { OL_MACHO_HEADER_SIZE = 32 };
enum { OL_CPU_X86_64 = 0x01000007, OL_CPU_ARM64 = 0x0100000c };
enum { OL_MH_EXECUTE = 2, OL_MH_DYLIB = 6, OL_MH_DYLINKER = 7, OL_MH_BUNDLE = 8 };
enum { OL_S_MOD_INIT_FUNC_POINTERS = 0x9, OL_S_INIT_FUNC_OFFSETS = 0x16 };

#define OL_MH_DYLIB_IN_CACHE 0x80000000U

typedef struct {
    char name[17];
    ol_range range;
    ol_range file; // offsets
    bool writable;
} ol_segment;

typedef struct {
    char segment[17], name[17];
    ol_range range;
    uint8_t type;
} ol_section;

typedef struct {
    const char *name;
    bool weak, reexported, upward, delayed;
} ol_dependency;

typedef struct {
    uint32_t cpu_type, cpu_subtype, file_type, flags, platform;
    uint8_t uuid[16];
    const char *install_name; // NULL for executables and bundles
    ol_addr base;             // where the header is
    uint64_t entry_offset;    // of main(), from the header; 0 if there is none
    uint64_t source_version;  // A.B.C.D.E in 24.10.10.10.10 bits; 0 if there is none
    bool encrypted;
    OL_VECTOR(ol_segment) segments;
    OL_VECTOR(ol_section) sections;
    OL_VECTOR(ol_dependency) dependencies;
    ol_strings rpaths;
    // File offsets of the tables in __LINKEDIT.
    ol_range symbols, symbol_names, exports, chained_fixups, rebases, binds, weak_binds;
} ol_macho;

// The size of the header with its load commands, or 0 if `header` is not a 64-bit Mach-O header.
size_t ol_macho_size(const uint8_t header[OL_MACHO_HEADER_SIZE]);
bool ol_macho_is_32_bit(const uint8_t header[OL_MACHO_HEADER_SIZE]);

// `bytes` holds ol_macho_size() bytes and must outlive `out`. Returns NULL, or what is wrong.
const char *ol_macho_parse(ol_arena *arena, const uint8_t *bytes, ol_macho *out);

// The first part of the source version, such as 841; 0 if there is none.
static inline unsigned ol_macho_release(const ol_macho *macho)
{
    return (unsigned)(macho->source_version >> 40);
}

// Without a UUID, that cannot be told.
static inline bool ol_is_same_build(const uint8_t uuid[16], const uint8_t other[16])
{
    return ol_u64(uuid) | ol_u64(uuid + 8) && memcmp(uuid, other, 16) == 0;
}

// By name alone: linkers move sections between __DATA, __DATA_CONST and __DATA_DIRTY.
const ol_section *ol_macho_section(const ol_macho *macho, const char *name);
const char *ol_architecture_name(uint32_t cpu_type, uint32_t cpu_subtype);
bool ol_macho_is_in_cache(const ol_macho *macho);
bool ol_macho_is_arm64e(const ol_macho *macho);
