#include "dyld/links.h"

static void add_name(ol_arena *arena, ol_map *names, const char *name, ol_image *image)
{
    void **slot = ol_map_slot_named(arena, names, name);
    if (!*slot)
        *slot = image;
}

// Whether the executable's direct links, less those among the first `inserted` images of `loaded`,
// are what comes next there. From dyld-940 a link into the shared cache is listed later, when dyld
// descends into it.
static bool links_follow(const ol_image *executable, ol_image_list loaded, const size_t *position,
                         const bool *is_linked, size_t inserted)
{
    size_t next = inserted;
    bool any_later = false;
    for (size_t i = 0; i < executable->macho.dependencies.count; i++) {
        const ol_image *link = executable->links[i];
        if (!link || link->is_loader || executable->macho.dependencies.items[i].delayed ||
            position[link->index] < next)
            continue;
        if (next < loaded.count && loaded.items[next] == link)
            next++;
        else if (link->is_system || ol_macho_is_in_cache(&link->macho))
            any_later = true;
        else
            return false;
    }
    return any_later ? next < loaded.count && is_linked[loaded.items[next]->index]
                     : next > inserted;
}

// dyld maps inserted libraries first, and then the executable's direct links in order. It may list
// a delay-init library only once that is used, so those say nothing.
static void find_inserted(ol_arena *arena, ol_images *images)
{
    ol_image_list loaded = {0};
    size_t *position = ol_alloc(arena, images->all.count, sizeof *position);
    bool *is_delayed = ol_alloc(arena, images->all.count, sizeof *is_delayed);
    for (size_t i = 0; i < images->executable->macho.dependencies.count; i++)
        if (images->executable->links[i])
            is_delayed[images->executable->links[i]->index] =
                images->executable->macho.dependencies.items[i].delayed;
    OL_EACH (image, images->all)
        if (image != images->executable && !image->is_loader && !is_delayed[image->index]) {
            position[image->index] = loaded.count;
            OL_PUSH(arena, loaded, image);
        }
    bool *is_linked = ol_alloc(arena, images->all.count, sizeof *is_linked);
    ol_mark_linked(arena, images->executable, OL_LINKS_ALL, is_linked);
    for (size_t count = 0; count < loaded.count; count++)
        if (links_follow(images->executable, loaded, position, is_linked, count)) {
            while (count--)
                loaded.items[count]->is_inserted = true;
            return;
        }
}

void ol_find_batches(ol_arena *arena, ol_images *images)
{
    images->launch_roots.count = images->opened.count = 0;
    bool *mapped = ol_alloc(arena, images->all.count, sizeof *mapped);
    OL_EACH (image, images->all)
        if (image->is_inserted)
            OL_PUSH(arena, images->launch_roots, image);
    if (images->executable)
        OL_PUSH(arena, images->launch_roots, images->executable);
    bool *started = ol_alloc(arena, images->all.count, sizeof *started);
    OL_EACH (root, images->launch_roots) {
        ol_mark_linked(arena, root, OL_LINKS_ALL, mapped);
        ol_mark_linked(arena, root, OL_LINKS_PROMPT, started);
    }
    OL_EACH (image, images->all)
        image->batch = !started[image->index] && !image->is_loader;
    OL_EACH (image, images->all) {
        image->is_delay_init = image->batch && mapped[image->index] && !started[image->index];
        if (!image->batch)
            continue;
        if (!started[image->index])
            OL_PUSH(arena, images->opened, image);
        ol_mark_linked(arena, image, OL_LINKS_ALL, mapped);
        if (!image->is_delay_init)
            ol_mark_linked(arena, image, OL_LINKS_PROMPT, started);
        image->batch = images->opened.count;
    }
}

void ol_resolve_links(ol_arena *arena, ol_images *images)
{
    ol_map exact = {0}, by_file_name = {0};
    OL_EACH (image, images->all) {
        if (image->macho.install_name)
            add_name(arena, &exact, image->macho.install_name, image);
        add_name(arena, &exact, image->path, image);
        if (image->macho.file_type == OL_MH_DYLIB)
            add_name(arena, &by_file_name, image->name, image);
    }
    OL_EACH (image, images->all) {
        image->links = ol_alloc(arena, image->macho.dependencies.count, sizeof *image->links);
        for (size_t i = 0; i < image->macho.dependencies.count; i++) {
            const char *name = image->macho.dependencies.items[i].name;
            ol_image *link = ol_map_get_named(&exact, name);
            // install_name_tool and DYLD_LIBRARY_PATH leave only the file's name in common.
            image->links[i] = link ? link : ol_map_get_named(&by_file_name, ol_base_name(name));
        }
    }
    if (images->executable && images->listed_by_dyld)
        find_inserted(arena, images);
    ol_find_batches(arena, images);
}

void ol_mark_linked(ol_arena *arena, ol_image *from, ol_link_kinds kinds, bool *reached)
{
    if (reached[from->index])
        return;
    reached[from->index] = true;
    ol_image_list pending = {0};
    OL_PUSH(arena, pending, from);
    while (pending.count) {
        const ol_image *image = pending.items[--pending.count];
        for (size_t i = 0; i < image->macho.dependencies.count; i++) {
            ol_dependency dependency = image->macho.dependencies.items[i];
            ol_image *link = image->links[i];
            if (!link || reached[link->index] || (dependency.delayed && kinds != OL_LINKS_ALL) ||
                (dependency.upward && kinds == OL_LINKS_DOWNWARD))
                continue;
            reached[link->index] = true;
            OL_PUSH(arena, pending, link);
        }
    }
}
