#include "objc/class_table.h"

#include "objc/tables.h"

enum { RUNTIME_MADE_ROOM = 16 };

size_t ol_class_count(const ol_image *image)
{
    return ol_image_section(image, "__objc_classlist").size / 8;
}

// Returns one list for each image.
static ol_class_list *read_section_classes(ol_model *model, ol_image_list images,
                                           const char *section)
{
    OL_EACH (image, images)
        ol_want_section(model, image, section);
    ol_addresses *addresses = ol_alloc(model->arena, images.count, sizeof *addresses), all = {0};
    size_t total = 0;
    for (size_t i = 0; i < images.count; i++) {
        addresses[i] = ol_section_definitions(model, images.items[i], section);
        total += addresses[i].count;
    }
    OL_RESERVE(model->arena, all, total);
    for (size_t i = 0; i < images.count; i++)
        OL_PUSH_ALL(model->arena, all, addresses[i]);
    ol_class **next = ol_read_classes(model, all);

    ol_class_list *classes = ol_alloc(model->arena, images.count, sizeof *classes);
    for (size_t i = 0; i < images.count; i++) {
        classes[i] = (ol_class_list){next, 0, addresses[i].count};
        for (ol_class **end = next + addresses[i].count; next < end; next++)
            if (*next && !(*next)->is_stub)
                classes[i].items[classes[i].count++] = *next;
    }
    return classes;
}

ol_class_list *ol_nonlazy_classes_of_images(ol_model *model, ol_image_list images)
{
    ol_class_list *classes = read_section_classes(model, images, "__objc_nlclslist");
    for (size_t i = 0; i < images.count; i++)
        OL_EACH (cls, classes[i])
            cls->is_nonlazy = true;
    return classes;
}

ol_class_list ol_classes_of_images(ol_model *model, ol_image_list images)
{
    OL_EACH (image, images) {
        ol_want_section(model, image, "__objc_nlclslist");
        ol_want_section(model, image, "__objc_stublist");
        // These lie beside the lists, so asking now saves a round trip for each image.
        ol_want_section(model, image, "__objc_data");
        if (ol_image_section(image, "__objc_const").size < OL_LARGE_CONST_SECTION)
            ol_want_section(model, image, "__objc_const");
    }
    ol_class_list *classes = read_section_classes(model, images, "__objc_classlist"), all = {0};
    size_t count = RUNTIME_MADE_ROOM;
    for (size_t i = 0; i < images.count; i++)
        count += classes[i].count;
    OL_RESERVE(model->arena, all, count);
    ol_nonlazy_classes_of_images(model, images);
    ol_class_list *from_stubs = read_section_classes(model, images, "__objc_stublist");
    for (size_t i = 0; i < images.count; i++) {
        OL_EACH (cls, classes[i]) {
            cls->image = cls->image ? cls->image : images.items[i];
            OL_PUSH(model->arena, all, cls);
        }
        // Wherever Swift has put the class that it made from a stub, it is the stub's image's.
        OL_EACH (cls, from_stubs[i]) {
            cls->image = images.items[i];
            OL_PUSH(model->arena, all, cls);
        }
    }
    return all;
}

// Reads the classes among `candidates` and appends those that no image lists.
static void add_unlisted(ol_model *model, ol_addresses candidates, ol_map *seen,
                         ol_class_list *found)
{
    OL_EACH (address, candidates)
        ol_want(model->reader, address, OL_CLASS_SIZE);
    OL_EACH (address, candidates)
        ol_want(model->reader, ol_class_field(model, address, OL_CLASS_BITS), sizeof(uint32_t));
    ol_addresses classes = {0};
    OL_EACH (address, candidates)
        if (ol_map_add(model->arena, seen, address) &&
            ol_claimed_role(model, address) == OL_ROLE_CLASS)
            OL_PUSH(model->arena, classes, address);
    ol_read_classes(model, classes);
    OL_EACH (address, classes) {
        ol_class *cls = ol_class_at(model, address);
        if (cls->address == address && !cls->is_stub)
            OL_PUSH(model->arena, *found, cls);
    }
}

static ol_addresses classes_in_tables(ol_model *model)
{
    ol_addresses addresses = {0};
    ol_table table = ol_read_table(model, OL_TABLE_ALLOCATED_CLASSES);
    OL_EACH (bucket, table.buckets)
        if (!ol_image_at(model, bucket.key))
            OL_PUSH(model->arena, addresses, bucket.key);
    if (!table.known) {
        table = ol_read_table(model, OL_TABLE_NAMED_CLASSES);
        OL_EACH (bucket, table.buckets)
            if (!ol_image_at(model, ol_bucket_pointer(model, bucket)))
                OL_PUSH(model->arena, addresses, ol_bucket_pointer(model, bucket));
    }
    return addresses;
}

// Adds what one of the class's links in the tree leads to, if that is a class not met before.
// A link counts only if the class at its end has the right superclass, so that a runtime which
// keeps something else in that field yields nothing.
static void follow_link(ol_model *model, const ol_class *cls, size_t field, ol_addr superclass,
                        const bool *is_listed, ol_addresses *out)
{
    ol_addr linked = ol_read_pointer(model, cls->rw + field);
    if (!linked || ol_class_if_read(model, linked))
        return;
    const ol_image *holder = ol_image_at(model, linked);
    if ((!holder || is_listed[holder->index]) && superclass &&
        ol_read_pointer(model, linked + OL_CLASS_SUPERCLASS) == superclass)
        OL_PUSH(model->arena, *out, linked);
}

static ol_addresses linked_classes(ol_model *model, ol_class_list from, const bool *is_listed)
{
    ol_rw_layout layout = model->runtime->generation->rw;
    ol_addresses linked = {0};
    ol_map parents = {0};
    OL_EACH (cls, from) {
        if (ol_class_is_realized(cls) && !cls->fault) {
            follow_link(model, cls, layout.first_subclass, cls->address, is_listed, &linked);
            follow_link(model, cls, layout.next_sibling, cls->superclass_pointer, is_listed,
                        &linked);
        }
        // Siblings lead only to older classes. The newest hangs from the superclass.
        const ol_class *parent = cls->superclass;
        if (parent && parent->image && !is_listed[parent->image->index] &&
            ol_class_is_realized(parent) && ol_map_add(model->arena, &parents, parent->address))
            follow_link(model, parent, layout.first_subclass, parent->address, is_listed, &linked);
    }
    return linked;
}

static int compare_addresses(const void *a, const void *b)
{
    return OL_COMPARE((*(ol_class *const *)a)->address, (*(ol_class *const *)b)->address);
}

ol_class_list ol_runtime_made_classes(ol_model *model, ol_class_list neighbours)
{
    ol_class_list found = {0}, made = {0};
    if (!ol_runtime_of(model)->image)
        return made;
    // Inside an image whose classes have all been read, any other class was made at run time.
    bool *is_listed = ol_alloc(model->arena, ol_images_of(model)->all.count, sizeof *is_listed);
    OL_EACH (cls, neighbours)
        if (cls->image)
            is_listed[cls->image->index] = true;

    ol_map seen = {0};
    add_unlisted(model, classes_in_tables(model), &seen, &found);
    add_unlisted(model, linked_classes(model, neighbours, is_listed), &seen, &found);
    for (size_t done = 0; done < found.count;) {
        ol_class_list latest = {found.items + done, found.count - done, 0};
        done = found.count;
        add_unlisted(model, linked_classes(model, latest, is_listed), &seen, &found);
    }

    OL_EACH (cls, found) {
        // A future class keeps the ro, and so the image, of the class that it replaced.
        bool replaces_listed =
            !ol_image_at(model, cls->address) && !cls->is_swift && ol_image_at(model, cls->ro);
        if (!replaces_listed && !(cls->image && !ol_image_at(model, cls->address))) {
            cls->image = NULL;
            OL_PUSH(model->arena, made, cls);
        }
    }
    OL_SORT(made, compare_addresses);
    return made;
}

ol_class_list ol_classes_with_runtime_made(ol_model *model, ol_image_list images)
{
    ol_want_table(model, OL_TABLE_ALLOCATED_CLASSES);
    ol_class_list all = ol_classes_of_images(model, images);
    OL_PUSH_ALL(model->arena, all, ol_runtime_made_classes(model, all));
    return all;
}
