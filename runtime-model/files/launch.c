#include "files/launch.h"

#include "dyld/images.h"
#include "files/disk.h"
#include "files/search.h"

#define FILE_ALIGNMENT (1ULL << 32)

enum { FILE_LIMIT = 4096, SYSTEM_LIBRARIES_NAMED = 3 };

typedef struct {
    ol_launch launch;
    ol_arena *arena;
    bool searches_disk;
    ol_addr next_header;
    ol_map by_path, by_install_name;
    ol_map faults;        // by path
    ol_map absent;        // the names that have been reported or counted
    ol_strings in_system; // their base names
} mapper;

static ol_file *add_file(mapper *state, const ol_binary *binary, const ol_file *loader)
{
    ol_launch *launch = &state->launch;
    ol_file *file = OL_NEW(state->arena, ol_file);
    *file = (ol_file){.binary = *binary,
                      .index = launch->files.count,
                      .header = state->next_header,
                      .slide = state->next_header - binary->macho.base,
                      .loader = loader};
    state->next_header += (binary->extent / FILE_ALIGNMENT + 1) * FILE_ALIGNMENT;
    if (launch->files.count == FILE_LIMIT || state->next_header > OL_FILES_END)
        ol_fail(state->arena, "the launch is over the limit of %d libraries, or too large",
                FILE_LIMIT);
    OL_PUSH(state->arena, launch->files, file);
    *ol_map_slot_named(state->arena, &state->by_path, binary->path) = file;
    if (binary->macho.install_name) {
        void **slot =
            ol_map_slot_named(state->arena, &state->by_install_name, binary->macho.install_name);
        *slot = *slot ? *slot : file;
    }
    return file;
}

// NULL if there is no library at `path`. If something else is there, `fault` says so.
static ol_file *map_library(mapper *state, const char *path, const ol_file *loader,
                            const char **fault)
{
    path = state->searches_disk ? ol_real_path(state->arena, path) : NULL;
    ol_file *file = path ? ol_map_get_named(&state->by_path, path) : NULL;
    if (file || !path || ol_is_system_location(path))
        return file;
    void **known_fault = ol_map_slot_named(state->arena, &state->faults, path);
    if (!*known_fault) {
        ol_binary binary;
        const char *wrong = ol_open_binary(state->arena, path,
                                           ol_architecture_like(&loader->binary.macho), &binary);
        if (!wrong && binary.macho.file_type == OL_MH_DYLIB)
            return add_file(state, &binary, loader);
        *known_fault = ol_format(state->arena, "%s %s", path, wrong ? wrong : "is not a dylib");
    }
    *fault = *fault ? *fault : *known_fault;
    return NULL;
}

static ol_file_link link_to_system(mapper *state, const char *name)
{
    if (ol_map_add_named(state->arena, &state->absent, ol_base_name(name)))
        OL_PUSH(state->arena, state->in_system, ol_base_name(name));
    return (ol_file_link){0};
}

static void report_absent(mapper *state, const ol_file *from, ol_dependency dependency,
                          const char *fault)
{
    ol_model *model = state->launch.model;
    const char *client = ol_base_name(from->binary.path);
    if (fault)
        ol_report(model, 0, "%s is left out: %s", dependency.name, fault);
    else if (dependency.weak)
        ol_report(
            model, 0,
            "%s, which %s links weakly, was not found, and is taken to be missing at run time",
            dependency.name, client);
    else
        ol_report(
            model, 0,
            "%s, which %s links, was not found, so its classes and +load methods are left out",
            dependency.name, client);
}

static ol_file_link follow_link(mapper *state, const ol_file *from, ol_dependency dependency)
{
    const char *name = dependency.name, *fault = NULL;
    // Only these names mean the same from every image.
    ol_file *file = name[0] == '/' || ol_starts_with(name, "@rpath/")
                        ? ol_map_get_named(&state->by_install_name, name)
                        : NULL;
    if (file)
        return (ol_file_link){file, false};
    // What the host has there is not what the app will run against.
    if (ol_is_system_location(name))
        return link_to_system(state, name);
    ol_strings paths = {0};
    if (state->searches_disk)
        paths = ol_library_paths(state->arena, name, from);
    OL_EACH (path, paths) {
        // Apps reach the system's Swift libraries by rpath, and may carry copies for old systems.
        if (ol_starts_with(path, "/usr/lib/swift/") && ol_starts_with(name, "@rpath/libswift"))
            return link_to_system(state, name);
        file = ol_is_system_location(path) ? NULL : map_library(state, path, from, &fault);
        if (file)
            return (ol_file_link){file, false};
    }
    if (ol_map_add_named(state->arena, &state->absent, name))
        report_absent(state, from, dependency, fault);
    return (ol_file_link){NULL, dependency.weak && !fault};
}

// dyld maps all of an image's direct links, and then descends into each in turn.
static void map_links(mapper *state, ol_file *root)
{
    OL_VECTOR(ol_file *) pending = {0};
    OL_PUSH(state->arena, pending, root);
    while (pending.count) {
        ol_file *file = pending.items[--pending.count];
        size_t count = file->binary.macho.dependencies.count;
        if (file->links)
            continue;
        file->links = ol_alloc(state->arena, count, sizeof *file->links);
        for (size_t i = 0; i < count; i++)
            file->links[i] = follow_link(state, file, file->binary.macho.dependencies.items[i]);
        while (count--)
            if (file->links[count].file)
                OL_PUSH(state->arena, pending, file->links[count].file);
    }
}

// For a library that no load command names.
static ol_file *map_unlinked(mapper *state, const char *path, const ol_file *root)
{
    const char *fault = NULL;
    ol_file *file = map_library(state, path, root, &fault);
    if (fault)
        ol_report(state->launch.model, 0, "%s is left out: %s", ol_base_name(path), fault);
    return file;
}

static void report_system_libraries(mapper *state)
{
    size_t count = state->in_system.count;
    const char *names = NULL;
    for (size_t i = 0; i < count && i < SYSTEM_LIBRARIES_NAMED; i++)
        names = ol_format(state->arena, "%s%s%s", i ? names : "", i ? ", " : "",
                          state->in_system.items[i]);
    if (count > SYSTEM_LIBRARIES_NAMED)
        names = ol_format(state->arena, "%s and %zu more", names, count - SYSTEM_LIBRARIES_NAMED);
    if (count)
        ol_report(state->launch.model, 0,
                  "system libraries are not on disk, so their classes and +load methods are left "
                  "out: %s",
                  names);
}

ol_launch ol_map_launch(ol_model *model, const ol_binary *root, ol_strings inserted,
                        bool searches_disk)
{
    mapper state = {.launch.model = model,
                    .arena = model->arena,
                    .searches_disk = searches_disk,
                    .next_header = FILE_ALIGNMENT};
    ol_file *first = add_file(&state, root, NULL);
    OL_EACH (path, inserted) {
        ol_file *file = map_unlinked(&state, path, first);
        if (file && file != first)
            file->is_inserted = true;
    }
    for (size_t i = 0, roots = state.launch.files.count; i < roots; i++)
        map_links(&state, state.launch.files.items[i]);

    // Xcode's Debug builds keep the app's code here. A stub that does not link it opens it.
    const char *debug_dylib = ol_format(state.arena, "%s.debug.dylib", root->path);
    ol_file *code = ol_map_get_named(&state.faults, debug_dylib)
                        ? NULL
                        : map_unlinked(&state, debug_dylib, first);
    if (code)
        map_links(&state, code);
    report_system_libraries(&state);
    return state.launch;
}

static int find_file(const void *key, const void *element)
{
    const ol_file *file = *(ol_file *const *)element;
    return ol_compare_with_range(*(const ol_addr *)key,
                                 (ol_range){file->header, file->binary.extent});
}

ol_file *ol_file_at(const ol_launch *launch, ol_addr address)
{
    ol_file **found =
        bsearch(&address, launch->files.items, launch->files.count, sizeof *found, find_file);
    return found ? *found : NULL;
}
