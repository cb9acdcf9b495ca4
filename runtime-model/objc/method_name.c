#include "objc/method_name.h"

#include <string.h>

bool ol_parse_method_name(ol_arena *arena, const char *text, ol_method_parts *out)
{
    size_t length = text ? strlen(text) : 0;
    if (length < 2 || (*text != '-' && *text != '+') || text[1] != '[' || text[length - 1] != ']')
        return false;
    char *class_name = ol_copy_text(arena, text + 2, length - 3), *space = strchr(class_name, ' ');
    if (!space || space == class_name)
        return false;
    *out = (ol_method_parts){*text == '+', class_name, space + strspn(space, " "), NULL};
    *space = '\0';
    char *open = strchr(class_name, '(');
    if (open && space[-1] == ')') {
        *open = space[-1] = '\0';
        out->category = open + 1;
    }
    return *out->selector && !strchr(out->selector, ' ');
}

const char *ol_format_method_name(ol_arena *arena, ol_method_parts parts)
{
    return ol_format(arena, "%c[%s%s %s]", parts.is_class_method ? '+' : '-', parts.class_name,
                     parts.category ? ol_format(arena, "(%s)", parts.category) : "",
                     parts.selector);
}
