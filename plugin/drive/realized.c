#include "drive/realized.h"

#include "drive/catalog.h"
#include "objc/class_table.h"

enum {
    CLASS_LIMIT = 4 << 20,
    BUSY_LIMIT = 256,
    PAGE = 4096,
    PAGES_PER_REQUEST = 8, // that cost as much to fetch as a request does
    JUMPS_SAMPLED = 16,
};

typedef struct ol_realized_class node;

typedef struct {
    ol_model *model;
    ol_arena *arena;
    ol_realized *known;
    uint64_t promised; // classes and metaclasses
    ol_realized_list fresh;
    ol_map pages, fetched_images;
    size_t jumps; // to a page not met before
} search;

static bool is_explained(const search *in)
{
    return in->fresh.count * 2 == in->promised;
}

// An address may have held another class before.
static bool is_known(const search *in, ol_addr address, ol_addr rw, ol_addr superclass)
{
    const node *cls = ol_map_get(&in->known->by_address, address);
    return cls && cls->rw == rw && cls->superclass == superclass;
}

static void meet(search *in, ol_addr address, ol_addr rw, ol_addr superclass)
{
    void **slot = ol_map_slot(in->arena, &in->known->by_address, address);
    node *cls = *slot;
    if (!cls) {
        cls = *slot = OL_NEW(in->arena, node);
        OL_PUSH(in->arena, in->known->all, cls);
    }
    cls->superclass = superclass;
    if (cls->rw == rw)
        return; // it has only been given another superclass
    cls->address = address;
    cls->rw = rw;
    cls->first_subclass = 0;
    OL_PUSH(in->model->arena, in->fresh, cls);
}

// A list is followed a link at a time. If its classes are scattered over their image, fetching all
// of the image's classes takes fewer requests.
static void fetch_if_scattered(search *in, ol_addr address)
{
    ol_model *model = in->model;
    if (!ol_map_add(model->arena, &in->pages, address / PAGE) || ++in->jumps < JUMPS_SAMPLED)
        return;
    const ol_image *image = ol_image_at(model, address);
    ol_range classes = image ? ol_image_section(image, "__objc_data") : (ol_range){0};
    uint64_t expected_jumps = in->promised / 2 * in->jumps / (in->fresh.count + 1);
    if (classes.size && expected_jumps > classes.size / PAGE / PAGES_PER_REQUEST + in->jumps &&
        ol_map_add(model->arena, &in->fetched_images, image->index))
        ol_want(model->reader, classes.start, classes.size);
}

// Up to the first class that was there before. Whatever is not a realized class with this
// superclass ends the list too, so a runtime that keeps its links elsewhere yields nothing.
static void follow_siblings(search *in, ol_addr first, ol_addr superclass)
{
    ol_model *model = in->model;
    bool passed_metaclass = false;
    for (ol_addr address = first; address && in->known->all.count < CLASS_LIMIT;) {
        fetch_if_scattered(in, address);
        ol_addr rw = ol_class_field(model, address, OL_CLASS_BITS);
        uint32_t flags;
        if (!ol_read_u32(model->reader, rw, &flags) || !(flags & OL_RW_REALIZED) ||
            ol_read_pointer(model, address + OL_CLASS_SUPERCLASS) != superclass ||
            is_known(in, address, rw, superclass) || (flags & OL_RO_META && passed_metaclass))
            return;
        // A root class has its own metaclass for a subclass.
        if (flags & OL_RO_META)
            passed_metaclass = true;
        else
            meet(in, address, rw, superclass);
        address = ol_read_pointer(model, rw + model->runtime->generation->rw.next_sibling);
    }
}

static void mark_busy(search *in, node *cls)
{
    ol_realized_list *busy = &in->known->busy;
    if (cls->is_busy)
        return;
    if (busy->count == BUSY_LIMIT) {
        OL_EACH (earlier, *busy)
            earlier->is_busy = false;
        busy->count = 0;
    }
    cls->is_busy = true;
    OL_PUSH(in->arena, *busy, cls);
}

static void look_under(search *in, node *cls)
{
    ol_addr first =
        ol_read_pointer(in->model, cls->rw + in->model->runtime->generation->rw.first_subclass);
    if (first == cls->first_subclass && !cls->is_busy)
        return;
    size_t before = in->fresh.count;
    cls->first_subclass = first;
    follow_siblings(in, first, cls->address);
    if (in->fresh.count > before)
        mark_busy(in, cls);
}

static void descend(search *in, size_t from)
{
    for (; from < in->fresh.count; from++)
        look_under(in, in->fresh.items[from]);
}

static void look_under_each(search *in, ol_realized_list classes)
{
    ol_model *model = in->model;
    ol_realized_list unchanging = {0};
    OL_PUSH_ALL(model->arena, unchanging, classes);
    OL_EACH (cls, classes)
        ol_want(model->reader, cls->rw + model->runtime->generation->rw.first_subclass, 8);
    size_t from = in->fresh.count;
    OL_EACH (cls, unchanging)
        look_under(in, cls);
    descend(in, from);
}

static void look_at_roots(search *in)
{
    size_t from = in->fresh.count;
    uint64_t first;
    if (!ol_runtime_variable(in->model, "_ZL19_firstRealizedClass", 8, &first))
        first = ol_runtime_symbol(in->model, OL_ROOT_CLASS_SYMBOL);
    follow_siblings(in, ol_strip(in->model->runtime, first), 0);
    descend(in, from);
}

static void look_in_lists(search *in, ol_image_list images)
{
    size_t from = in->fresh.count;
    ol_class_list classes = ol_classes_of_images(in->model, images);
    OL_EACH (listed, classes)
        for (const ol_class *cls = listed;
             cls && ol_class_is_realized(cls) &&
             !is_known(in, cls->address, cls->rw, cls->superclass_pointer);
             cls = cls->superclass)
            meet(in, cls->address, cls->rw, cls->superclass_pointer);
    descend(in, from);
}

// NSObject's list always holds its metaclass, at least.
static bool lacks_links(const search *in)
{
    ol_addr root = ol_runtime_symbol(in->model, OL_ROOT_CLASS_SYMBOL);
    const node *cls = ol_map_get(&in->known->by_address, root);
    return cls && in->known->generation > 2 &&
           ol_read_pointer(in->model, cls->first_subclass + OL_CLASS_SUPERCLASS) != root;
}

static void add_with_superclasses(ol_model *model, ol_class *cls, ol_map *waiting,
                                  ol_class_list *out)
{
    size_t start = out->count;
    for (; cls && ol_map_get(waiting, cls->address); cls = cls->superclass) {
        *ol_map_slot(model->arena, waiting, cls->address) = NULL;
        OL_PUSH(model->arena, *out, cls);
    }
    for (size_t end = out->count; start + 1 < end; start++, end--) {
        cls = out->items[start];
        out->items[start] = out->items[end - 1];
        out->items[end - 1] = cls;
    }
}

static ol_addr metaclass_rw(const ol_class *cls)
{
    return cls->metaclass ? cls->metaclass->rw : 0;
}

static ol_class_list read_fresh(search *in)
{
    ol_model *model = in->model;
    ol_addresses addresses = {0};
    ol_map waiting = {0};
    OL_EACH (cls, in->fresh) {
        OL_PUSH(model->arena, addresses, cls->address);
        ol_map_add(model->arena, &waiting, cls->address);
    }
    ol_read_classes(model, addresses);
    ol_class_list classes = {0};
    for (size_t i = in->fresh.count; i--;) { // the lists have the newest first
        node *found = in->fresh.items[i];
        ol_class *cls = ol_class_at(model, found->address);
        add_with_superclasses(model, cls, &waiting, &classes);
        found->metaclass_rw = metaclass_rw(cls);
        OL_PUSH(in->arena, in->known->uninitialized, found);
    }
    return classes;
}

ol_class_list ol_newly_realized(ol_model *model, ol_arena *arena, ol_realized *known,
                                ol_image_list listed)
{
    uint64_t generation;
    ol_runtime_of(model);
    bool is_counted = ol_read_generation_count(model, &generation);
    search in = {
        .model = model, .arena = arena, .known = known, .promised = generation - known->generation};
    if (is_counted && !in.promised && !known->was_short)
        return (ol_class_list){0};
    // A class that was on its way in at the last look has been counted already.
    bool must_see_all = known->was_short || !is_counted;
    look_at_roots(&in);
    look_under_each(&in, known->busy);
    if (must_see_all || !is_explained(&in))
        look_under_each(&in, known->all);
    if (must_see_all || !is_explained(&in))
        look_in_lists(&in, listed);
    known->was_short = in.fresh.count * 2 < in.promised;
    known->generation = generation;
    known->lacks_links = lacks_links(&in);
    return read_fresh(&in);
}

ol_addresses ol_newly_initialized(ol_model *model, ol_realized *known)
{
    ol_realized_list *waiting = &known->uninitialized;
    OL_EACH (cls, *waiting)
        ol_want(model->reader, cls->metaclass_rw, sizeof(uint32_t));
    ol_addresses initialized = {0};
    ol_realized_list rest = {0};
    OL_EACH (cls, *waiting) {
        uint32_t flags;
        if (!cls->metaclass_rw) // it was being realized when it was found
            cls->metaclass_rw = metaclass_rw(ol_class_at(model, cls->address));
        if (ol_read_u32(model->reader, cls->metaclass_rw, &flags) &&
            flags & (OL_RW_INITIALIZING | OL_RW_INITIALIZED))
            OL_PUSH(model->arena, initialized, cls->address);
        else
            OL_PUSH(model->arena, rest, cls);
    }
    waiting->count = 0;
    OL_EACH (cls, rest)
        waiting->items[waiting->count++] = cls;
    return initialized;
}
