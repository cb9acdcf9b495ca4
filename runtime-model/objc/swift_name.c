#include "objc/swift_name.h"

#include "base/bytes.h"

// Takes "4View" from the cursor and returns "View". NULL if that is not what comes next.
static const char *take_identifier(const char **cursor, size_t *length)
{
    const char *at = *cursor;
    for (*length = 0; *at >= '0' && *at <= '9' && *length < 100000; at++)
        *length = *length * 10 + (size_t)(*at - '0');
    if (!*length || strnlen(at, *length) < *length)
        return NULL;
    *cursor = at + *length;
    return at;
}

const char *ol_swift_readable_name(ol_arena *arena, const char *name)
{
    if (!ol_starts_with(name, "_TtC") && !ol_starts_with(name, "_TtP"))
        return name;
    // One letter for each type that the name is nested in: class, struct or enum.
    bool is_protocol = name[3] == 'P';
    size_t depth = is_protocol ? 1 : strspn(name + 3, "CVO");
    const char *cursor = name + 3 + depth;
    char *readable = ol_alloc(arena, strlen(name) + sizeof "Swift", 1), *end = readable;
    for (size_t part = 0; part <= depth; part++) {
        size_t length;
        const char *text;
        if (part == 0 && *cursor == 's') {
            text = "Swift";
            length = strlen(text);
            cursor++;
        } else {
            // A private type has a hash of its file before its name.
            bool is_private = part > 0 && *cursor == 'P';
            cursor += is_private;
            if (is_private && !take_identifier(&cursor, &length))
                return name;
            text = take_identifier(&cursor, &length);
        }
        if (!text)
            return name;
        memcpy(end, text, length);
        end += length;
        *end++ = part < depth ? '.' : '\0';
    }
    return strcmp(cursor, is_protocol ? "_" : "") == 0 ? readable : name;
}
