#include "files/chains.h"

enum {
    PTR_ARM64E = 1,
    PTR_64 = 2,
    PTR_64_OFFSET = 6,
    PTR_ARM64E_USERLAND = 9,
    PTR_ARM64E_USERLAND24 = 12,
};
enum { IMPORT = 1, IMPORT_ADDEND = 2, IMPORT_ADDEND64 = 3 };
enum { NO_CHAIN = 0xffff, SPECIAL_ORDINALS = 15 };

typedef struct {
    uint32_t version, starts, imports, symbols, import_count, import_format, symbol_format;
} chains_header;

typedef struct {
    unsigned format;
    ol_import *imports;
    size_t import_count;
    size_t *budget;
} chain_rules;

typedef struct {
    bool is_bind;
    uint64_t import, value;
    uint64_t step; // in bytes; 0 at the end of the chain
} link;

static const char CUT_SHORT[] = "the table of chained fixups is cut short";

static link decode_plain(uint64_t raw, unsigned format, ol_addr base)
{
    uint64_t step = ol_bits(raw, 51, 12) * 4;
    if (raw >> 63)
        return (link){true, ol_bits(raw, 0, 24), ol_bits(raw, 24, 8), step};
    uint64_t target = ol_bits(raw, 0, 36) + (format == PTR_64_OFFSET ? base : 0);
    return (link){false, 0, target | ol_bits(raw, 36, 8) << 56, step};
}

// Pointers that dyld would sign are left unsigned.
static link decode_arm64e(uint64_t raw, unsigned format, ol_addr base)
{
    uint64_t step = ol_bits(raw, 51, 11) * 8;
    bool is_signed = raw >> 63;
    if (ol_bits(raw, 62, 1))
        return (link){true, ol_bits(raw, 0, format == PTR_ARM64E_USERLAND24 ? 24 : 16),
                      is_signed ? 0 : ol_sign_extend(ol_bits(raw, 32, 19), 19), step};
    if (is_signed)
        return (link){false, 0, base + ol_bits(raw, 0, 32), step};
    uint64_t target = ol_bits(raw, 0, 43) + (format == PTR_ARM64E ? 0 : base);
    return (link){false, 0, target | ol_bits(raw, 43, 8) << 56, step};
}

static bool is_supported(unsigned format)
{
    return format == PTR_64 || format == PTR_64_OFFSET || format == PTR_ARM64E ||
           format == PTR_ARM64E_USERLAND || format == PTR_ARM64E_USERLAND24;
}

static link decode(uint64_t raw, unsigned format, ol_addr base)
{
    return (format == PTR_64 || format == PTR_64_OFFSET ? decode_plain : decode_arm64e)(raw, format,
                                                                                        base);
}

static const char *walk_chain(const ol_fixup_walk *walk, uint64_t offset, chain_rules rules)
{
    const ol_macho *macho = &walk->binary->macho;
    ol_span segment = ol_subspan(walk->binary->contents, macho->segments.items[walk->segment].file);
    for (link next = {.step = 1}; next.step; offset += next.step) {
        if (!ol_span_holds(segment, (ol_range){offset, 8}))
            return "a chain of fixups leaves its segment";
        if (!(*rules.budget)--)
            return "chains of fixups overlap";
        uint64_t raw = ol_u64(segment.bytes + offset);
        next = decode(raw, rules.format, macho->base);
        if (next.is_bind && next.import >= rules.import_count)
            return "a fixup names an import that there is not";
        ol_import *import = next.is_bind ? &rules.imports[next.import] : NULL;
        walk->visit(walk->context,
                    (ol_fixup){offset, import, next.value + (import ? import->addend : 0)});
    }
    return NULL;
}

const char *ol_walk_threaded_chain(const ol_fixup_walk *walk, uint64_t offset, ol_import *imports,
                                   size_t import_count, size_t *budget)
{
    return walk_chain(walk, offset, (chain_rules){PTR_ARM64E, imports, import_count, budget});
}

static ol_import take_import(ol_cursor *cursor, const chains_header *header)
{
    bool is_wide = header->import_format == IMPORT_ADDEND64;
    unsigned width = is_wide ? 16 : 8;
    uint64_t word = is_wide ? ol_u64(ol_take(cursor, 8)) : ol_u32(ol_take(cursor, 4));
    ol_cursor name = ol_cursor_at(cursor->span, header->symbols + (word >> (is_wide ? 32 : 9)));
    ol_import import = {.symbol = ol_take_string(&name),
                        .ordinal = (int64_t)ol_bits(word, 0, width),
                        .is_weak = ol_bits(word, width, 1)};
    if (import.ordinal >= (1 << width) - SPECIAL_ORDINALS)
        import.ordinal -= 1 << width;
    if (is_wide)
        import.addend = ol_u64(ol_take(cursor, 8));
    else if (header->import_format == IMPORT_ADDEND)
        import.addend = ol_sign_extend(ol_u32(ol_take(cursor, 4)), 32);
    cursor->overrun |= name.overrun;
    return import;
}

static const char *read_imports(const ol_fixup_walk *walk, ol_span table,
                                const chains_header *header)
{
    if (header->version || header->symbol_format || header->import_format < IMPORT ||
        header->import_format > IMPORT_ADDEND64)
        return "the chained fixups are in a format that is not known";
    if (header->import_count > table.size / 4)
        return CUT_SHORT;
    ol_import *imports = ol_alloc(walk->arena, header->import_count, sizeof *imports);
    ol_cursor cursor = ol_cursor_at(table, header->imports);
    for (size_t i = 0; i < header->import_count && !cursor.overrun; i++)
        imports[i] = take_import(&cursor, header);
    if (cursor.overrun)
        return CUT_SHORT;
    walk->binary->chained_imports = imports;
    return NULL;
}

// `starts` is at the segment's dyld_chained_starts_in_segment.
static const char *walk_pages(const ol_fixup_walk *walk, ol_cursor starts, size_t import_count)
{
    starts.at += 4;
    uint64_t page_size = ol_u16(ol_take(&starts, 2));
    size_t budget = walk->binary->macho.segments.items[walk->segment].file.size / 8;
    chain_rules rules = {ol_u16(ol_take(&starts, 2)), walk->binary->chained_imports, import_count,
                         &budget};
    starts.at += 12;
    size_t page_count = ol_u16(ol_take(&starts, 2));
    if (page_count && !is_supported(rules.format))
        return ol_format(walk->arena, "chained pointer format %u is not supported", rules.format);
    const char *fault = NULL;
    for (size_t page = 0; page < page_count && !fault; page++) {
        uint16_t first = ol_u16(ol_take(&starts, 2));
        bool is_wanted = page * page_size < walk->part.start + walk->part.size &&
                         (page + 1) * page_size > walk->part.start;
        if (first != NO_CHAIN && is_wanted && !starts.overrun)
            fault = walk_chain(walk, page * page_size + first, rules);
    }
    return starts.overrun ? CUT_SHORT : fault;
}

const char *ol_walk_chains(const ol_fixup_walk *walk)
{
    ol_span table = ol_subspan(walk->binary->contents, walk->binary->macho.chained_fixups);
    ol_cursor cursor = ol_cursor_at(table, 0);
    uint32_t words[7];
    for (size_t i = 0; i < OL_COUNT(words); i++)
        words[i] = ol_u32(ol_take(&cursor, 4));
    chains_header header = {words[0], words[1], words[2], words[3], words[4], words[5], words[6]};
    const char *fault = walk->binary->chained_imports ? NULL : read_imports(walk, table, &header);
    if (fault)
        return fault;

    cursor.at = header.starts;
    bool is_listed = walk->segment < ol_u32(ol_take(&cursor, 4));
    cursor.at += walk->segment * 4;
    uint64_t offset = is_listed ? ol_u32(ol_take(&cursor, 4)) : 0;
    if (cursor.overrun)
        return CUT_SHORT;
    return offset
               ? walk_pages(walk, ol_cursor_at(table, header.starts + offset), header.import_count)
               : NULL;
}

// Linkers use one format throughout a file.
static unsigned find_pointer_format(const ol_binary *binary)
{
    ol_span table = ol_subspan(binary->contents, binary->macho.chained_fixups);
    ol_cursor cursor = ol_cursor_at(table, 4);
    uint64_t starts = cursor.at = ol_u32(ol_take(&cursor, 4));
    for (uint32_t left = ol_u32(ol_take(&cursor, 4)); left && !cursor.overrun; left--) {
        uint32_t offset = ol_u32(ol_take(&cursor, 4));
        ol_cursor format = ol_cursor_at(table, starts + offset + 6);
        if (offset)
            return ol_u16(ol_take(&format, 2));
    }
    return 0;
}

ol_addr ol_chained_target(ol_binary *binary, uint64_t raw)
{
    if (!binary->pointer_format)
        binary->pointer_format = find_pointer_format(binary);
    if (!is_supported(binary->pointer_format))
        return 0;
    link decoded = decode(raw, binary->pointer_format, binary->macho.base);
    return decoded.is_bind ? 0 : decoded.value;
}
