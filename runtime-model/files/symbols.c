#include "files/symbols.h"

enum { EXPORT_KIND = 0x3, EXPORT_ABSOLUTE = 0x2, EXPORT_REEXPORT = 0x8 };
enum { N_STAB = 0xe0, N_TYPE = 0x0e, N_SECT = 0x0e, N_EXT = 0x01 };
enum { NLIST_TYPE = 4, NLIST_VALUE = 8, NLIST_SIZE = 16 };

typedef struct {
    ol_addr address;
    const uint8_t *entry;
} placed_symbol;

typedef OL_VECTOR(placed_symbol) placed_symbols;

typedef struct ol_symbol_index {
    ol_map by_name; // to the entry
    bool has_names;
    placed_symbols **by_section; // each sorted by address, and made when first needed
} ol_symbol_index;

// Moves from a node's children to the one whose edge starts `*rest`. False if there is none.
static bool follow_edge(ol_cursor *cursor, const char **rest)
{
    for (unsigned children = *ol_take(cursor, 1); children && !cursor->overrun; children--) {
        const char *edge = ol_take_string(cursor);
        uint64_t child = ol_take_uleb(cursor);
        if (*edge && *edge == **rest && ol_starts_with(*rest, edge)) {
            *rest += strlen(edge);
            cursor->at = child;
            return true;
        }
    }
    return false;
}

static ol_export search_trie(const ol_binary *binary, const char *symbol)
{
    ol_cursor cursor = ol_cursor_at(ol_subspan(binary->contents, binary->macho.exports), 0);
    uint64_t terminal_size = ol_take_uleb(&cursor);
    for (const char *rest = symbol; *rest; terminal_size = ol_take_uleb(&cursor)) {
        cursor.at += terminal_size;
        if (!follow_edge(&cursor, &rest))
            return (ol_export){0};
    }
    uint64_t flags = ol_take_uleb(&cursor);
    ol_export found = {OL_EXPORTED, ol_take_uleb(&cursor), symbol};
    if (flags & EXPORT_REEXPORT) {
        const char *other_name = ol_take_string(&cursor);
        found = (ol_export){OL_REEXPORTED, found.value, *other_name ? other_name : symbol};
    } else if ((flags & EXPORT_KIND) == EXPORT_ABSOLUTE) {
        found.kind = OL_EXPORTED_ABSOLUTE;
    } else {
        found.value += binary->macho.base;
    }
    return terminal_size && !cursor.overrun ? found : (ol_export){0};
}

// The next entry after `entry`, or the first, that is defined in a section. NULL past the last.
static const uint8_t *next_defined(const ol_binary *binary, const uint8_t *entry)
{
    ol_span table = ol_subspan(binary->contents, binary->macho.symbols);
    for (size_t at = entry ? (size_t)(entry - table.bytes) + NLIST_SIZE : 0; at < table.size;
         at += NLIST_SIZE)
        if ((table.bytes[at + NLIST_TYPE] & (N_STAB | N_TYPE)) == N_SECT)
            return table.bytes + at;
    return NULL;
}

static const char *name_of(const ol_binary *binary, const uint8_t *entry)
{
    ol_cursor name =
        ol_cursor_at(ol_subspan(binary->contents, binary->macho.symbol_names), ol_u32(entry));
    return ol_take_string(&name);
}

static ol_symbol_index *index_of(ol_arena *arena, ol_binary *binary)
{
    if (!binary->symbols) {
        ol_symbol_index *index = OL_NEW(arena, ol_symbol_index);
        index->by_section =
            ol_alloc(arena, binary->macho.sections.count, sizeof *index->by_section);
        binary->symbols = index;
    }
    return binary->symbols;
}

static const uint8_t *entry_named(ol_arena *arena, ol_binary *binary, const char *symbol)
{
    ol_symbol_index *index = index_of(arena, binary);
    for (const uint8_t *entry = NULL; !index->has_names && (entry = next_defined(binary, entry));) {
        void **slot = ol_map_slot_named(arena, &index->by_name, name_of(binary, entry));
        if (!*slot || entry[NLIST_TYPE] & N_EXT)
            *slot = (void *)entry;
    }
    index->has_names = true;
    return ol_map_get_named(&index->by_name, symbol);
}

ol_export ol_find_export(ol_arena *arena, ol_binary *binary, const char *symbol)
{
    if (binary->macho.exports.size)
        return search_trie(binary, symbol);
    const uint8_t *entry = entry_named(arena, binary, symbol);
    return entry && entry[NLIST_TYPE] & N_EXT
               ? (ol_export){OL_EXPORTED, ol_u64(entry + NLIST_VALUE), symbol}
               : (ol_export){0};
}

bool ol_find_defined_symbol(ol_arena *arena, ol_binary *binary, const char *symbol, ol_addr *out)
{
    ol_export exported = ol_find_export(arena, binary, symbol);
    const uint8_t *entry = exported.kind == OL_EXPORTED ? NULL : entry_named(arena, binary, symbol);
    *out = entry ? ol_u64(entry + NLIST_VALUE) : exported.value;
    return entry || exported.kind == OL_EXPORTED;
}

static const placed_symbols *symbols_in(ol_arena *arena, ol_binary *binary, size_t section)
{
    placed_symbols **slot = &index_of(arena, binary)->by_section[section];
    if (*slot)
        return *slot;
    placed_symbols *symbols = OL_NEW(arena, placed_symbols);
    ol_range range = binary->macho.sections.items[section].range;
    for (const uint8_t *entry = NULL; (entry = next_defined(binary, entry));)
        if (ol_range_holds(range, ol_u64(entry + NLIST_VALUE)))
            OL_PUSH(arena, *symbols, {ol_u64(entry + NLIST_VALUE), entry});
    OL_SORT(*symbols, ol_compare_u64);
    return *slot = symbols;
}

const char *ol_symbol_at(ol_arena *arena, ol_binary *binary, ol_addr address)
{
    for (size_t i = 0; i < binary->macho.sections.count; i++) {
        if (!ol_range_holds(binary->macho.sections.items[i].range, address))
            continue;
        const placed_symbols *symbols = symbols_in(arena, binary, i);
        const placed_symbol key = {address, NULL},
                            *found = symbols->count ? bsearch(&key, symbols->items, symbols->count,
                                                              sizeof key, ol_compare_u64)
                                                    : NULL;
        const char *name = found ? name_of(binary, found->entry) : "";
        return *name && strcmp(name, "<redacted>") != 0 ? name : NULL;
    }
    return NULL;
}
