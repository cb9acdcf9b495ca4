#include "patterns.h"

#include <fnmatch.h>

// Brackets are common in Objective-C names, so a pattern also matches itself.
bool ol_name_matches(const char *glob, const char *name)
{
    return !glob || (name && (strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0));
}

bool ol_subject_matches(ol_arena *arena, const char *glob, const char *class_name,
                        const char *category)
{
    return ol_name_matches(glob, class_name) || ol_name_matches(glob, category) ||
           (class_name && category &&
            ol_name_matches(glob, ol_format(arena, "%s(%s)", class_name, category)));
}

bool ol_load_matches(ol_arena *arena, const char *glob, const ol_load *load)
{
    return ol_name_matches(glob, load->name) ||
           ol_subject_matches(arena, glob, load->class_name,
                              load->category ? load->category->name : NULL);
}

bool ol_class_matches(const char *glob, const ol_class *cls)
{
    return ol_name_matches(glob, cls->name) || ol_name_matches(glob, cls->mangled_name);
}

bool ol_file_is_named(ol_arena *arena, const char *file_name, const char *pattern)
{
    const char *debug_suffix = strstr(file_name, ".debug.dylib");
    size_t stem = debug_suffix ? (size_t)(debug_suffix - file_name) : strcspn(file_name, ".");
    return ol_name_matches(pattern, file_name) ||
           ol_name_matches(pattern, ol_copy_text(arena, file_name, stem));
}

bool ol_image_is_named(ol_arena *arena, const ol_image *image, const char *pattern)
{
    return strchr(pattern, '/') ? ol_name_matches(pattern, image->path)
                                : ol_file_is_named(arena, image->name, pattern);
}

unsigned ol_bit_of_name(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return 1U << i;
    return 0;
}
