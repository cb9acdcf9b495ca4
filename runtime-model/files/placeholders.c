#include "files/placeholders.h"

#include "files/launch.h"
#include "objc/layout.h"

#define CLASSES_START OL_FILES_END
#define OTHERS_START (OL_FILES_END + (1ULL << 43))

// Each has a page to itself, since the reader keeps a page as it first saw it.
enum { STRIDE = OL_FILE_PAGE, METACLASS_AT = 128, RO_AT = 48, NAME_AT = 256 };

static const char CLASS_PREFIX[] = "_OBJC_CLASS_$_", METACLASS_PREFIX[] = "_OBJC_METACLASS_$_";

// Whether `text` is a module and a class, each a length and a name, with no abbreviations.
static bool is_plain_swift_path(const char *text, size_t size)
{
    const char *end = text + size;
    for (int part = 0; part < 2; part++) {
        char *name;
        if (*text < '1' || *text > '9')
            return false;
        unsigned long length = strtoul(text, &name, 10);
        if (name > end || length > (size_t)(end - name))
            return false;
        text = name + length;
    }
    return text == end;
}

const char *ol_class_name_of_symbol(ol_arena *arena, const char *symbol)
{
    if (ol_starts_with(symbol, CLASS_PREFIX))
        return symbol + strlen(CLASS_PREFIX);
    if (ol_starts_with(symbol, METACLASS_PREFIX))
        return symbol + strlen(METACLASS_PREFIX);
    // Swift names a superclass by its type metadata.
    if (!ol_starts_with(symbol, "_$s") || !ol_ends_with(symbol, "CN"))
        return NULL;
    const char *path = symbol + strlen("_$s");
    size_t size = strlen(path) - strlen("CN");
    return is_plain_swift_path(path, size) ? ol_format(arena, "_TtC%.*s", (int)size, path)
                                           : symbol + 1;
}

ol_addr ol_placeholder_for(ol_arena *arena, ol_placeholders *set, const char *symbol,
                           const char *library)
{
    // Images reach one class through different umbrella libraries, so the name alone is the key.
    const char *name = ol_class_name_of_symbol(arena, symbol);
    void **slot = name ? ol_map_slot_named(arena, &set->by_class_name, name)
                       : ol_map_slot_named(arena, &set->by_symbol, symbol);
    if (!*slot) {
        __typeof__(set->classes) *list = name ? &set->classes : &set->others;
        ol_placeholder *added = OL_NEW(arena, ol_placeholder);
        *added = (ol_placeholder){symbol, name, library,
                                  (name ? CLASSES_START : OTHERS_START) + list->count * STRIDE};
        OL_PUSH(arena, *list, added);
        *slot = added;
    }
    return ((ol_placeholder *)*slot)->address +
           (ol_starts_with(symbol, METACLASS_PREFIX) ? METACLASS_AT : 0);
}

static const ol_placeholder *class_holding(const ol_placeholders *set, ol_addr address)
{
    uint64_t index = (address - CLASSES_START) / STRIDE;
    return index < set->classes.count ? set->classes.items[index] : NULL;
}

const ol_placeholder *ol_placeholder_at(const ol_placeholders *set, ol_addr address)
{
    uint64_t offset = address % STRIDE, index = (address - OTHERS_START) / STRIDE;
    if (index < set->others.count)
        return offset ? NULL : set->others.items[index];
    return !offset || offset == METACLASS_AT ? class_holding(set, address) : NULL;
}

static void put_class(uint8_t *page, ol_addr start, size_t at, uint8_t flags)
{
    ol_put_u64(page + at + OL_CLASS_ISA, start + METACLASS_AT);
    ol_put_u64(page + at + OL_CLASS_BITS, start + at + RO_AT);
    page[at + RO_AT + OL_RO_FLAGS] = flags;
    ol_put_u64(page + at + RO_AT + OL_RO_NAME, start + NAME_AT);
}

size_t ol_read_placeholder(const ol_placeholders *set, ol_addr address, uint8_t *buffer,
                           size_t size)
{
    const ol_placeholder *placeholder = class_holding(set, address);
    if (!placeholder)
        return 0;
    uint8_t page[STRIDE] = {0};
    put_class(page, placeholder->address, 0, OL_RO_ROOT);
    put_class(page, placeholder->address, METACLASS_AT, OL_RO_ROOT | OL_RO_META);
    memcpy(page + NAME_AT, placeholder->class_name,
           strnlen(placeholder->class_name, STRIDE - NAME_AT - 1));
    size_t offset = address % STRIDE;
    size = size < STRIDE - offset ? size : STRIDE - offset;
    memcpy(buffer, page + offset, size);
    return size;
}
