#include "dyld/macho.h"

#define MH_MAGIC 0xfeedfaceU
#define MH_MAGIC_64 0xfeedfacfU
#define LC_REQUIRED 0x80000000U
#define DYLIB_USE_MARKER 0x1a741800U

enum {
    LC_SYMTAB = 0x2,
    LC_LOAD_DYLIB = 0xc,
    LC_ID_DYLIB = 0xd,
    LC_ID_DYLINKER = 0xf,
    LC_LOAD_WEAK_DYLIB = 0x18,
    LC_SEGMENT_64 = 0x19,
    LC_UUID = 0x1b,
    LC_RPATH = 0x1c,
    LC_REEXPORT_DYLIB = 0x1f,
    LC_DYLD_INFO = 0x22,
    LC_LOAD_UPWARD_DYLIB = 0x23,
    LC_MAIN = 0x28,
    LC_SOURCE_VERSION = 0x2a,
    LC_ENCRYPTION_INFO_64 = 0x2c,
    LC_BUILD_VERSION = 0x32,
    LC_DYLD_EXPORTS_TRIE = 0x33,
    LC_DYLD_CHAINED_FIXUPS = 0x34,
};
enum { USE_WEAK = 1, USE_REEXPORT = 2, USE_UPWARD = 4, USE_DELAYED_INIT = 8 };
enum { SEGMENT_SIZE = 72, SECTION_SIZE = 80, SYMBOL_SIZE = 16, COMMANDS_LIMIT = 4 << 20 };
enum { CPU_SUBTYPE_ARM64E = 2, CPU_SUBTYPE_X86_64H = 8, CPU_SUBTYPE_MASK = 0xffffff };
enum { VM_PROT_WRITE = 2 };

// One load command. Reading past its end gives zeros and sets `overrun`.
typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool overrun;
} command;

static const uint8_t *field(command *from, size_t offset, size_t size)
{
    static const uint8_t zeros[16];
    if (offset + size <= from->size)
        return from->bytes + offset;
    from->overrun = true;
    return zeros;
}

static uint32_t u32_at(command *from, size_t offset)
{
    return ol_u32(field(from, offset, 4));
}

static uint64_t u64_at(command *from, size_t offset)
{
    return ol_u64(field(from, offset, 8));
}

static ol_range range_at(command *from, size_t offset)
{
    return (ol_range){u64_at(from, offset), u64_at(from, offset + 8)};
}

static ol_range table_at(command *from, size_t offset)
{
    return (ol_range){u32_at(from, offset), u32_at(from, offset + 4)};
}

static const char *path_of(command *from)
{
    size_t offset = u32_at(from, 8);
    if (offset < from->size && memchr(from->bytes + offset, 0, from->size - offset))
        return (const char *)from->bytes + offset;
    from->overrun = true;
    return "";
}

static void add_segment(ol_arena *arena, command *from, ol_macho *macho)
{
    ol_segment segment = {.range = range_at(from, 24),
                          .file = range_at(from, 40),
                          .writable = u32_at(from, 60) & VM_PROT_WRITE};
    memcpy(segment.name, field(from, 8, 16), 16);
    if (strcmp(segment.name, "__TEXT") == 0)
        macho->base = segment.range.start;
    OL_PUSH(arena, macho->segments, segment);

    for (size_t i = 0, count = u32_at(from, 64); i < count && !from->overrun; i++) {
        size_t at = SEGMENT_SIZE + i * SECTION_SIZE;
        ol_section section = {.range = range_at(from, at + 32), .type = *field(from, at + 64, 1)};
        memcpy(section.name, field(from, at, 16), 16);
        memcpy(section.segment, field(from, at + 16, 16), 16);
        OL_PUSH(arena, macho->sections, section);
    }
}

static void add_dependency(ol_arena *arena, command *from, uint32_t use, ol_macho *macho)
{
    // Linkers from Xcode 16 on may give the kind of link as flags, after a marker.
    if (u32_at(from, 12) == DYLIB_USE_MARKER && u32_at(from, 8) == 28)
        use |= u32_at(from, 24);
    OL_PUSH(arena, macho->dependencies,
            {.name = path_of(from),
             .weak = use & USE_WEAK,
             .reexported = use & USE_REEXPORT,
             .upward = use & USE_UPWARD,
             .delayed = use & USE_DELAYED_INIT});
}

static void parse_command(ol_arena *arena, command *from, ol_macho *macho)
{
    switch (u32_at(from, 0) & ~LC_REQUIRED) {
    case LC_SEGMENT_64:
        add_segment(arena, from, macho);
        break;
    case LC_LOAD_DYLIB:
        add_dependency(arena, from, 0, macho);
        break;
    case LC_LOAD_WEAK_DYLIB:
        add_dependency(arena, from, USE_WEAK, macho);
        break;
    case LC_REEXPORT_DYLIB:
        add_dependency(arena, from, USE_REEXPORT, macho);
        break;
    case LC_LOAD_UPWARD_DYLIB:
        add_dependency(arena, from, USE_UPWARD, macho);
        break;
    case LC_ID_DYLIB:
    case LC_ID_DYLINKER:
        macho->install_name = path_of(from);
        break;
    case LC_RPATH:
        OL_PUSH(arena, macho->rpaths, path_of(from));
        break;
    case LC_UUID:
        memcpy(macho->uuid, field(from, 8, 16), 16);
        break;
    case LC_MAIN:
        macho->entry_offset = u64_at(from, 8);
        break;
    case LC_SOURCE_VERSION:
        macho->source_version = u64_at(from, 8);
        break;
    case LC_BUILD_VERSION:
        macho->platform = macho->platform ? macho->platform : u32_at(from, 8);
        break;
    case LC_ENCRYPTION_INFO_64:
        macho->encrypted = u32_at(from, 16);
        break;
    case LC_SYMTAB:
        macho->symbols = table_at(from, 8);
        macho->symbols.size *= SYMBOL_SIZE;
        macho->symbol_names = table_at(from, 16);
        break;
    case LC_DYLD_INFO:
        macho->rebases = table_at(from, 8);
        macho->binds = table_at(from, 16);
        macho->weak_binds = table_at(from, 24);
        macho->exports = table_at(from, 40);
        break;
    case LC_DYLD_EXPORTS_TRIE:
        macho->exports = table_at(from, 8);
        break;
    case LC_DYLD_CHAINED_FIXUPS:
        macho->chained_fixups = table_at(from, 8);
        break;
    default:
        break;
    }
}

size_t ol_macho_size(const uint8_t header[OL_MACHO_HEADER_SIZE])
{
    size_t commands = ol_u32(header + 20);
    bool valid = ol_u32(header) == MH_MAGIC_64 && commands <= COMMANDS_LIMIT;
    return valid ? OL_MACHO_HEADER_SIZE + commands : 0;
}

bool ol_macho_is_32_bit(const uint8_t header[OL_MACHO_HEADER_SIZE])
{
    return ol_u32(header) == MH_MAGIC;
}

const char *ol_macho_parse(ol_arena *arena, const uint8_t *bytes, ol_macho *out)
{
    *out = (ol_macho){.cpu_type = ol_u32(bytes + 4),
                      .cpu_subtype = ol_u32(bytes + 8) & CPU_SUBTYPE_MASK,
                      .file_type = ol_u32(bytes + 12),
                      .flags = ol_u32(bytes + 24)};
    size_t at = OL_MACHO_HEADER_SIZE, end = ol_macho_size(bytes);
    for (uint32_t left = ol_u32(bytes + 16); left; left--) {
        command next = {bytes + at, at + 8 <= end ? ol_u32(bytes + at + 4) : 0, false};
        if (next.size < 8 || next.size > end - at)
            return "a load command runs past the end of the header";
        parse_command(arena, &next, out);
        if (next.overrun)
            return "a load command is too short for what it holds";
        at += next.size;
    }
    return NULL;
}

const ol_section *ol_macho_section(const ol_macho *macho, const char *name)
{
    for (size_t i = 0; i < macho->sections.count; i++)
        if (strcmp(macho->sections.items[i].name, name) == 0)
            return &macho->sections.items[i];
    return NULL;
}

const char *ol_architecture_name(uint32_t cpu_type, uint32_t cpu_subtype)
{
    cpu_subtype &= CPU_SUBTYPE_MASK;
    if (cpu_type == OL_CPU_ARM64)
        return cpu_subtype == CPU_SUBTYPE_ARM64E ? "arm64e" : "arm64";
    if (cpu_type == OL_CPU_X86_64)
        return cpu_subtype == CPU_SUBTYPE_X86_64H ? "x86_64h" : "x86_64";
    return "an unsupported architecture";
}

bool ol_macho_is_arm64e(const ol_macho *macho)
{
    return macho->cpu_type == OL_CPU_ARM64 && macho->cpu_subtype == CPU_SUBTYPE_ARM64E;
}

// The copies that Xcode extracts from a device's cache lose the flag, but keep the cache's
// addresses. A linker starts a dylib at 0 and leaves no gap after its text.
bool ol_macho_is_in_cache(const ol_macho *macho)
{
    const ol_segment *segments = macho->segments.items;
    return macho->flags & OL_MH_DYLIB_IN_CACHE ||
           (macho->file_type == OL_MH_DYLIB && macho->base && macho->segments.count > 1 &&
            segments[1].range.start != segments[0].range.start + segments[0].range.size);
}
