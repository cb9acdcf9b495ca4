// Matching what the user typed against the names of classes, loads and images.
#pragma once

#include "analysis/loads.h"

// A NULL glob matches anything, and nothing else matches a NULL name.
bool ol_name_matches(const char *glob, const char *name);
// By the class's name or, if `category` is not NULL, by that or by "Foo(Bar)".
bool ol_subject_matches(ol_arena *arena, const char *glob, const char *class_name,
                        const char *category);
// Those, or "+[Foo(Bar) load]".
bool ol_load_matches(ol_arena *arena, const char *glob, const ol_load *load);
// By its readable or its mangled name.
bool ol_class_matches(const char *glob, const ol_class *cls);

// By file name, with or without its extension, or by path. Xcode's NAME.debug.dylib answers to
// NAME.
bool ol_image_is_named(ol_arena *arena, const ol_image *image, const char *pattern);
bool ol_file_is_named(ol_arena *arena, const char *file_name, const char *pattern);

// For options that name states or kinds: 1 << its index in `names`, or 0 if it is not there.
unsigned ol_bit_of_name(const char *name, const char *const *names, size_t count);
