// Names such as "-[Foo(Bar) baz:]", as symbols and users write them.
#pragma once

#include "base/arena.h"

typedef struct {
    bool is_class_method;
    const char *class_name, *selector;
    const char *category; // NULL if there is none
} ol_method_parts;

// False if `text` is not of that form.
bool ol_parse_method_name(ol_arena *arena, const char *text, ol_method_parts *out);
const char *ol_format_method_name(ol_arena *arena, ol_method_parts parts);
