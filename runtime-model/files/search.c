#include "files/search.h"

#include "files/bundle.h"
#include "files/disk.h"

enum { PATH_LIMIT = 1024 };

// What follows `variable` if it is the path's first component, else NULL.
static const char *after(const char *path, const char *variable)
{
    const char *rest = ol_starts_with(path, variable) ? path + strlen(variable) : NULL;
    return rest && (*rest == '/' || !*rest) ? rest : NULL;
}

static const char *executable_directory(ol_arena *arena, const ol_binary *root)
{
    const char *of_app = root->macho.file_type == OL_MH_EXECUTE
                             ? NULL
                             : ol_enclosing_app_directory(arena, root->path);
    return of_app ? of_app : ol_directory_of(arena, root->path);
}

static const char *expand(ol_arena *arena, const char *path, const ol_file *owner,
                          const ol_binary *root)
{
    const char *rest = after(path, "@loader_path");
    if (rest)
        return ol_format(arena, "%s%s", ol_directory_of(arena, owner->binary.path), rest);
    rest = after(path, "@executable_path");
    return rest ? ol_format(arena, "%s%s", executable_directory(arena, root), rest) : path;
}

// A library or plug-in on its own lacks the rpaths of the app that loads it. These are the usual
// ones: the directory that holds it, and the app's frameworks.
static void add_host_paths(ol_arena *arena, const ol_binary *root, const char *rest,
                           ol_strings *paths)
{
    const char *product = root->path;
    for (const char *up = product; *(up = ol_directory_of(arena, up)) && product == root->path;)
        if (ol_ends_with(up, ".framework") || ol_ends_with(up, ".xctest"))
            product = up;
    OL_PUSH(arena, *paths, ol_format(arena, "%s%s", ol_directory_of(arena, product), rest));
    const char *app = ol_enclosing_app_directory(arena, root->path);
    if (app)
        OL_PUSH(arena, *paths,
                ol_format(arena, "%s%s/Frameworks%s", app, ol_ends_with(app, ".app") ? "" : "/..",
                          rest));
}

ol_strings ol_library_paths(ol_arena *arena, const char *name, const ol_file *from)
{
    const ol_file *first = from;
    while (first->loader)
        first = first->loader;
    const ol_binary *root = &first->binary;

    ol_strings paths = {0};
    const char *rest = after(name, "@rpath");
    if (!rest) {
        OL_PUSH(arena, paths, expand(arena, name, from, root));
        // A relative name counts from a working directory that is not known yet.
        if (name[0] != '/' && name[0] != '@')
            paths.items[0] = ol_format(arena, "%s/%s", executable_directory(arena, root), name);
        return paths;
    }
    for (const ol_file *owner = from; owner; owner = owner->loader)
        OL_EACH (rpath, owner->binary.macho.rpaths)
            if (paths.count < PATH_LIMIT)
                OL_PUSH(arena, paths,
                        ol_format(arena, "%s%s", expand(arena, rpath, owner, root), rest));
    if (root->macho.file_type != OL_MH_EXECUTE)
        add_host_paths(arena, root, rest, &paths);
    return paths;
}
