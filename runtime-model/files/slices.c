#include "files/slices.h"

#include "dyld/macho.h"

#define FAT_MAGIC 0xcafebabeU
#define FAT_MAGIC_64 0xcafebabfU

// A Java class has the same magic number, and then a version that is above this.
enum { SLICE_LIMIT = 40 };
enum { CPU_X86 = 7, CPU_ARM = 12, CPU_POWERPC = 18, CPU_ARM64_32 = 0x0200000c };

typedef struct {
    const char *name;
    ol_range range;
} slice;

typedef OL_VECTOR(slice) slice_list;

static const char *const SUPPORTED[] = {"arm64", "arm64e", "x86_64", "x86_64h"};
static const char ONLY_64_BIT[] = "only 64-bit arm64 and x86_64 code is supported";

static const char *slice_name(uint32_t cpu_type, uint32_t cpu_subtype)
{
    switch (cpu_type) {
    case CPU_X86:
        return "i386";
    case CPU_ARM:
        return "32-bit arm";
    case CPU_ARM64_32:
        return "arm64_32";
    case CPU_POWERPC:
        return "ppc";
    default:
        return ol_architecture_name(cpu_type, cpu_subtype);
    }
}

// NULL if it starts with a whole 64-bit Mach-O header.
static const char *describe_other(ol_span file)
{
    static const char TBD[] = "is a text stub (.tbd), which names a library's symbols but has none "
                              "of its contents";
    static const char ARCHIVE[] = "is a static library (an ar archive); give the app or library "
                                  "that it is linked into";
    static const struct {
        const char *magic, *description;
    } kinds[] = {
        {"!<arch>\n", ARCHIVE},
        {"!<thin>\n", ARCHIVE},
        {"PK\3\4", "is a zip archive, such as an .ipa; unzip it and give the .app inside"},
        {"--- !tapi", TBD},
        {"---\narchs:", TBD},
        {"\177ELF", "is an ELF file, not Mach-O"},
        {"\xce\xfa\xed\xfe", "is 32-bit, and only 64-bit Mach-O is supported"},
        {"\xfe\xed\xfa", "is big-endian Mach-O, which is not supported"},
        {"version https://git-lfs", "is a Git LFS pointer, not Mach-O; run 'git lfs pull'"},
    };
    for (size_t i = 0; i < OL_COUNT(kinds); i++)
        if (ol_span_starts_with(file, kinds[i].magic))
            return kinds[i].description;
    if (!ol_span_starts_with(file, "\xcf\xfa\xed\xfe"))
        return file.size ? "is not a Mach-O file" : "is empty";
    if (file.size < OL_MACHO_HEADER_SIZE || file.size < ol_macho_size(file.bytes))
        return "is truncated: it ends inside its Mach-O header";
    return ol_macho_size(file.bytes) ? NULL : "is damaged: its load commands have no sane size";
}

static const char *list_slices(ol_arena *arena, ol_span file, slice_list *slices)
{
    ol_cursor cursor = ol_cursor_at(file, 0);
    uint64_t magic = ol_take_big_endian(&cursor, 4), count = ol_take_big_endian(&cursor, 4);
    if ((magic != FAT_MAGIC && magic != FAT_MAGIC_64) || count > SLICE_LIMIT) {
        const char *fault = describe_other(file);
        if (!fault)
            OL_PUSH(arena, *slices,
                    {slice_name(ol_u32(file.bytes + 4), ol_u32(file.bytes + 8)), {0, file.size}});
        return fault;
    }
    size_t width = magic == FAT_MAGIC ? 4 : 8;
    while (count--) {
        uint32_t cpu_type = (uint32_t)ol_take_big_endian(&cursor, 4);
        slice next = {.name = slice_name(cpu_type, (uint32_t)ol_take_big_endian(&cursor, 4))};
        next.range.start = ol_take_big_endian(&cursor, width);
        next.range.size = ol_take_big_endian(&cursor, width);
        ol_take(&cursor, width); // the alignment
        OL_PUSH(arena, *slices, next);
    }
    return cursor.overrun   ? "is truncated: it ends inside its list of slices"
           : !slices->count ? "is a fat file with no slices"
                            : NULL;
}

// How well the slice suits; 0 if it does not.
static size_t grade(const char *name, ol_architecture wanted)
{
    size_t preference = 0;
    for (size_t i = 0; i < OL_COUNT(SUPPORTED); i++)
        if (strcmp(name, SUPPORTED[i]) == 0)
            preference = OL_COUNT(SUPPORTED) - i;
    if (!preference || !wanted.name)
        return preference;
    if (strcmp(name, wanted.name) == 0)
        return SIZE_MAX;
    return !wanted.is_exact && strncmp(name, wanted.name, strlen("arm64")) == 0 ? preference : 0;
}

static const char *describe_mismatch(ol_arena *arena, slice_list slices, const char *wanted)
{
    const char *names = NULL;
    bool is_present = !wanted;
    OL_EACH (each, slices) {
        names = names ? ol_format(arena, "%s, %s", names, each.name) : each.name;
        is_present |= wanted && strcmp(each.name, wanted) == 0;
    }
    return is_present ? ol_format(arena, "has %s, but %s", names, ONLY_64_BIT)
                      : ol_format(arena, "has no %s slice; it has %s", wanted, names);
}

const char *ol_choose_slice(ol_arena *arena, ol_span file, ol_architecture wanted, ol_span *out)
{
    if (wanted.name && !*wanted.name)
        wanted.name = NULL;
    if (wanted.name && strcmp(wanted.name, "aarch64") == 0)
        wanted.name = "arm64";
    slice_list slices = {0};
    const char *fault = list_slices(arena, file, &slices);
    if (fault)
        return fault;
    slice best = {0};
    OL_EACH (each, slices)
        if (grade(each.name, wanted) > (best.name ? grade(best.name, wanted) : 0))
            best = each;
    if (!best.name)
        return describe_mismatch(arena, slices, wanted.name);
    if (!ol_span_holds(file, best.range))
        return ol_format(arena, "is truncated: it ends before its %s slice does", best.name);
    *out = ol_subspan(file, best.range);
    return describe_other(*out);
}
