#include "files/binary.h"

#include "files/disk.h"

#define EXTENT_LIMIT (1ULL << 36) // as far as a chained pointer reaches

enum { MH_OBJECT = 1, MH_CORE = 4, MH_DYLIB_STUB = 9, MH_DSYM = 10 };
enum { S_ZEROFILL = 0x1, S_GB_ZEROFILL = 0xc, S_THREAD_LOCAL_ZEROFILL = 0x12 };
enum { SEGMENT_LIMIT = 255 };

static const char *check_kind(const ol_macho *macho)
{
    switch (macho->file_type) {
    case OL_MH_EXECUTE:
    case OL_MH_DYLIB:
    case OL_MH_BUNDLE:
        break;
    case MH_OBJECT:
        return "is an object file; give the app or library that it is linked into";
    case MH_DSYM:
        return "is a dSYM, which has debug info but no classes; give the binary that it describes";
    case MH_CORE:
        return "is a core file; open it with 'lldb --core'";
    case MH_DYLIB_STUB:
        return "is a stub library, which has none of the library's contents";
    default:
        return "is Mach-O, but not an executable, a dylib or a bundle";
    }
    if (macho->encrypted)
        return "is encrypted, as App Store downloads are; give a build of your own";
    if (macho->flags & OL_MH_DYLIB_IN_CACHE)
        return "was taken out of a dyld shared cache, and its pointers lead into that cache";
    return NULL;
}

static bool is_whole(const ol_binary *binary)
{
    const ol_macho *macho = &binary->macho;
    ol_range tables[] = {macho->symbols,        macho->symbol_names, macho->exports,
                         macho->chained_fixups, macho->rebases,      macho->binds,
                         macho->weak_binds};
    bool whole = true;
    for (size_t i = 0; i < OL_COUNT(tables); i++)
        whole &= !tables[i].size || ol_span_holds(binary->contents, tables[i]);
    OL_EACH (segment, macho->segments)
        whole &= !segment.file.size || ol_span_holds(binary->contents, segment.file);
    return whole;
}

ol_range ol_mapped_range(const ol_binary *binary, const ol_segment *segment)
{
    if (segment->range.start < binary->macho.base && !segment->file.size)
        return (ol_range){0};
    return (ol_range){segment->range.start,
                      (segment->range.size + OL_FILE_PAGE - 1) / OL_FILE_PAGE * OL_FILE_PAGE};
}

static const char *check_segments(ol_binary *binary)
{
    const ol_macho *macho = &binary->macho;
    if (macho->segments.count > SEGMENT_LIMIT)
        return "it has too many segments";
    bool maps_header = false;
    for (size_t i = 0; i < macho->segments.count; i++) {
        const ol_segment *segment = &macho->segments.items[i];
        ol_range range = ol_mapped_range(binary, segment);
        uint64_t offset = range.start - macho->base;
        if (segment->file.size > range.size)
            return "a segment is larger in the file than in memory";
        if (!range.size)
            continue;
        if (offset > EXTENT_LIMIT || range.size > EXTENT_LIMIT || offset % OL_FILE_PAGE)
            return "a segment has an impossible address or size";
        for (size_t j = 0; j < i; j++) {
            ol_range other = ol_mapped_range(binary, &macho->segments.items[j]);
            if (other.size &&
                (ol_range_holds(other, range.start) || ol_range_holds(range, other.start)))
                return "two segments overlap";
        }
        maps_header |= !offset && !segment->file.start &&
                       segment->file.size >= ol_macho_size(binary->contents.bytes);
        if (offset + range.size > binary->extent)
            binary->extent = offset + range.size;
    }
    return maps_header ? NULL : "no __TEXT segment holds its header";
}

static const char *check_sections(const ol_binary *binary)
{
    OL_EACH (section, binary->macho.sections)
        if (section.type != S_ZEROFILL && section.type != S_GB_ZEROFILL &&
            section.type != S_THREAD_LOCAL_ZEROFILL && section.range.size > binary->contents.size)
            return "a section is larger than the file";
    return NULL;
}

const char *ol_parse_binary(ol_arena *arena, const char *path, ol_span file,
                            ol_architecture architecture, ol_binary *out)
{
    *out = (ol_binary){.path = path};
    const char *fault = ol_choose_slice(arena, file, architecture, &out->contents);
    if (fault)
        return fault;
    const char *damage = ol_macho_parse(arena, out->contents.bytes, &out->macho);
    fault = damage ? NULL : check_kind(&out->macho);
    if (fault)
        return fault;
    if (!damage && !is_whole(out))
        return "is truncated: its load commands describe more than the file holds";
    damage = damage ? damage : check_segments(out);
    damage = damage ? damage : check_sections(out);
    return damage ? ol_format(arena, "is damaged: %s", damage) : NULL;
}

const char *ol_open_binary(ol_arena *arena, const char *path, ol_architecture architecture,
                           ol_binary *out)
{
    ol_span file;
    const char *fault = ol_map_file(arena, path, &file);
    return fault ? fault : ol_parse_binary(arena, path, file, architecture, out);
}

ol_architecture ol_architecture_like(const ol_macho *macho)
{
    return (ol_architecture){ol_architecture_name(macho->cpu_type, macho->cpu_subtype), false};
}
