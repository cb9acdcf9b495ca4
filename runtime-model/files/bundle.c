#include "files/bundle.h"

#include "files/disk.h"
#include "files/plist.h"

#include <errno.h>

// Archivers that drop symlinks leave a framework with only Versions/A.
static const struct {
    const char *info, *binaries;
} LAYOUTS[] = {
    {"/Contents", "/Contents/MacOS"},
    {"/Versions/Current/Resources", "/Versions/Current"},
    {"/Versions/A/Resources", "/Versions/A"},
    {"/Resources", ""},
    {"", ""},
};

static const char *declared_name(ol_arena *arena, const char *bundle, const char *directory)
{
    ol_span plist;
    if (ol_map_file(arena, ol_format(arena, "%s%s/Info.plist", bundle, directory), &plist))
        return NULL;
    const char *name = ol_plist_string(arena, plist, "CFBundleExecutable");
    return name && *name && !strchr(name, '/') ? name : NULL;
}

static const char *file_named(ol_arena *arena, const char *bundle, size_t layout, const char *name)
{
    const char *path = ol_format(arena, "%s%s/%s", bundle, LAYOUTS[layout].binaries, name);
    return ol_is_file(path) ? ol_real_path(arena, path) : NULL;
}

static const char *find_in_bundle(ol_arena *arena, const char *bundle, const char *as_given)
{
    const char *found = NULL, *expected = NULL;
    for (size_t i = 0; i < OL_COUNT(LAYOUTS) && !found; i++) {
        const char *name = declared_name(arena, bundle, LAYOUTS[i].info);
        found = name ? file_named(arena, bundle, i, name) : NULL;
        expected = expected ? expected : name;
    }
    const char *name = ol_base_name(bundle), *extension = strrchr(name, '.');
    const char *stem = extension ? ol_copy_text(arena, name, (size_t)(extension - name)) : NULL;
    for (size_t i = 0; i < OL_COUNT(LAYOUTS) && stem && !found; i++)
        found = file_named(arena, bundle, i, stem);
    if (!found && expected)
        ol_fail(arena, "%s lacks the executable that its Info.plist names, %s", as_given, expected);
    if (!found)
        ol_fail(arena, "%s is a directory, and not a bundle with an executable", as_given);
    return found;
}

const char *ol_find_binary(ol_arena *arena, const char *path)
{
    const char *real = ol_real_path(arena, path);
    if (!real)
        ol_fail(arena, "cannot open %s: %s", path, strerror(errno));
    if (!ol_is_directory(real))
        return real;
    if (ol_ends_with(real, ".dSYM"))
        ol_fail(arena, "%s is a dSYM, not a binary; give the one that it describes", path);
    if (ol_ends_with(real, ".xcframework") || ol_ends_with(real, ".xcarchive"))
        ol_fail(arena, "%s is a directory of products; give the .framework or .app inside", path);
    return find_in_bundle(arena, real, path);
}

const char *ol_enclosing_app_directory(ol_arena *arena, const char *path)
{
    while (*(path = ol_directory_of(arena, path)))
        if (ol_ends_with(path, ".app")) {
            const char *on_macos = ol_format(arena, "%s%s", path, LAYOUTS[0].binaries);
            return ol_is_directory(on_macos) ? on_macos : path;
        }
    return NULL;
}
