#include "files/plist.h"

enum { TRAILER_SIZE = 32, TRAILER_UNUSED = 6, STRING_LIMIT = 1024, LONGEST_UTF8 = 4 };
enum { KIND_ASCII = 0x5, KIND_UTF16 = 0x6, KIND_DICTIONARY = 0xd, LENGTH_FOLLOWS = 0xf };

typedef struct {
    ol_span file;
    size_t offset_size, reference_size;
    uint64_t offsets;
} binary_plist;

// Returns the end of what it wrote.
static char *put_utf8(char *out, uint64_t code)
{
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    *out++ = (char)(lead[more] | code >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | ol_bits(code, 6 * more, 6));
    return out;
}

// Returns the object's kind, and leaves `contents` at what it holds.
static unsigned open_object(const binary_plist *plist, uint64_t object, ol_cursor *contents,
                            uint64_t *length)
{
    ol_cursor entry = ol_cursor_at(plist->file, plist->offsets + object * plist->offset_size);
    *contents = ol_cursor_at(plist->file, ol_take_big_endian(&entry, plist->offset_size));
    unsigned marker = *ol_take(contents, 1);
    *length = marker & 0xf;
    if (*length == LENGTH_FOLLOWS)
        *length = ol_take_big_endian(contents, (size_t)1 << (*ol_take(contents, 1) & 3));
    return entry.overrun || contents->overrun ? 0 : marker >> 4;
}

// `out` has room for STRING_LIMIT characters.
static bool read_string(const binary_plist *plist, uint64_t object, char *out)
{
    ol_cursor text;
    uint64_t length;
    unsigned kind = open_object(plist, object, &text, &length);
    if ((kind != KIND_ASCII && kind != KIND_UTF16) || length >= STRING_LIMIT)
        return false;
    for (uint64_t i = 0; i < length; i++) {
        uint64_t code = ol_take_big_endian(&text, kind == KIND_ASCII ? 1 : 2);
        if (code >> 10 == 0xd800 >> 10 && ++i < length)
            code = 0x10000 + ((code & 0x3ff) << 10) + (ol_take_big_endian(&text, 2) & 0x3ff);
        out = put_utf8(out, code);
    }
    *out = '\0';
    return !text.overrun;
}

static const char *search_binary(ol_arena *arena, ol_span file, const char *key)
{
    ol_cursor trailer = ol_cursor_at(file, file.size - TRAILER_SIZE + TRAILER_UNUSED);
    binary_plist plist = {.file = file, .offset_size = *ol_take(&trailer, 1)};
    plist.reference_size = *ol_take(&trailer, 1);
    ol_take(&trailer, 8); // the number of objects
    uint64_t root = ol_take_big_endian(&trailer, 8), count;
    plist.offsets = ol_take_big_endian(&trailer, 8);
    ol_cursor keys;
    if (trailer.overrun || !plist.reference_size ||
        open_object(&plist, root, &keys, &count) != KIND_DICTIONARY)
        return NULL;
    ol_cursor values = ol_cursor_at(file, keys.at + count * plist.reference_size);
    char *text = ol_alloc(arena, STRING_LIMIT, LONGEST_UTF8);
    for (; count && !keys.overrun; count--) {
        uint64_t value = ol_take_big_endian(&values, plist.reference_size);
        if (read_string(&plist, ol_take_big_endian(&keys, plist.reference_size), text) &&
            strcmp(text, key) == 0)
            return !values.overrun && read_string(&plist, value, text) ? text : NULL;
    }
    return NULL;
}

// The character data at `text`, up to the next tag. No reference is shorter than what it stands
// for.
static const char *unescape(ol_arena *arena, const char *text)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    char *result = ol_alloc(arena, strcspn(text, "<") + 1, 1), *out = result;
    while (*text && *text != '<') {
        size_t i = 0;
        while (i < OL_COUNT(entities) && !ol_starts_with(text, entities[i]))
            i++;
        if (i < OL_COUNT(entities)) {
            *out++ = "&<>\"'"[i];
            text += strlen(entities[i]);
        } else if (ol_starts_with(text, "&#")) {
            char *end;
            bool is_hex = text[2] == 'x';
            out = put_utf8(out, strtoul(text + 2 + is_hex, &end, is_hex ? 16 : 10) & 0x1fffff);
            text = end + (*end == ';');
        } else {
            *out++ = *text++;
        }
    }
    return result;
}

static const char *search_xml(ol_arena *arena, const char *text, const char *key)
{
    const char *key_element = ol_format(arena, "<key>%s</key>", key);
    bool follows_key = false;
    for (long depth = 0; text && (text = strchr(text, '<'));) {
        if (ol_starts_with(text, "<!--")) {
            text = strstr(text, "-->");
        } else if (follows_key) {
            return ol_starts_with(text, "<string>") ? unescape(arena, text + strlen("<string>"))
                                                    : NULL;
        } else {
            depth += ol_starts_with(text, "<dict>") - ol_starts_with(text, "</dict>");
            follows_key = depth == 1 && ol_starts_with(text, key_element);
            text += follows_key ? strlen(key_element) : 1;
        }
    }
    return NULL;
}

const char *ol_plist_string(ol_arena *arena, ol_span plist, const char *key)
{
    if (ol_span_starts_with(plist, "bplist00"))
        return search_binary(arena, plist, key);
    return plist.size
               ? search_xml(arena, ol_copy_text(arena, (const char *)plist.bytes, plist.size), key)
               : NULL;
}
