#include "analysis/attachments.h"

#include "analysis/schedule.h"
#include "objc/headers.h"
#include "objc/tables.h"

const char *const ol_category_state_names[] = {"unread", "waiting", "attached", "ignored",
                                               "unknown"};

enum { WAITING_ENTRY_SIZE = 16 };

typedef struct ol_attachments {
    ol_category_list **of_image; // by image index; NULL until it has been read
    size_t images_read;
    size_t *image_positions;   // by image index; SIZE_MAX where it is not known
    ol_map on_class;           // class -> an ol_category_list of those read so far
    ol_category_list on_stubs; // those whose stub is not known to have become a class
    ol_map waiting;            // class or metaclass -> its bucket in unattachedCategories
    bool waiting_known;
    ol_map waiting_seen;       // class -> its ol_addresses of waiting categories, or `unreadable`
    ol_map waiting_categories; // the addresses of those
    ol_map lists_in_use;       // the addresses of the lists of each class in `classes_seen`
    ol_map classes_seen;       // class -> its ol_addresses of lists, or `unreadable`
    ol_addresses unreadable;
} ol_attachments;

// Appends the categories under one key of unattachedCategories: one in place, or an array of them.
static bool add_waiting(ol_model *model, const ol_class *key, ol_addresses *categories)
{
    const uint8_t *value = key ? ol_map_get(&model->attachments->waiting, key->address) : NULL;
    bool is_array = value && ol_u64(value + 8) & 1;
    size_t count = is_array ? ol_u32(value + 8) >> 1 : value && ol_u64(value);
    const uint8_t *entries =
        !is_array ? value
        : count > OL_LIST_LIMIT
            ? NULL
            : ol_read(model->reader, ol_pointer_in(model, value), count * WAITING_ENTRY_SIZE);
    for (size_t i = 0; entries && i < count; i++)
        OL_PUSH(model->arena, *categories, ol_pointer_in(model, entries + i * WAITING_ENTRY_SIZE));
    return entries || !count;
}

// dyld2 sorts the images by depth before it tells the runtime of them, so its list says nothing.
static size_t *find_image_positions(ol_model *model)
{
    size_t size = ol_images_of(model)->all.count * sizeof(size_t);
    size_t *positions = memset(ol_alloc(model->arena, size, 1), 0xff, size);
    ol_image_list told = ol_runtime_of(model)->release < OL_SINCE_DYLD4
                             ? ol_read_headers(model).images
                             : (ol_image_list){0};
    for (size_t i = 0; i < told.count; i++)
        positions[told.items[i]->index] = i;
    return positions;
}

static ol_attachments *attachments_of(ol_model *model)
{
    if (model->attachments)
        return model->attachments;
    ol_attachments *state = OL_NEW(model->arena, ol_attachments);
    state->of_image =
        ol_alloc(model->arena, ol_images_of(model)->all.count, sizeof *state->of_image);
    state->image_positions = find_image_positions(model);
    ol_table table = ol_read_table(model, OL_TABLE_WAITING_CATEGORIES);
    state->waiting_known = table.known;
    OL_EACH (bucket, table.buckets)
        *ol_map_slot(model->arena, &state->waiting, bucket.key) = (void *)bucket.value;
    return model->attachments = state;
}

static void file_under_class(ol_model *model, ol_category *category)
{
    ol_attachments *state = model->attachments;
    ol_category_list *on_class =
        ol_map_record(model->arena, &state->on_class, category->cls ? category->cls->address : 0,
                      sizeof *on_class);
    OL_PUSH(model->arena, *on_class, category);
    if (category->cls && category->cls->is_stub)
        OL_PUSH(model->arena, state->on_stubs, category);
}

static void read_categories(ol_model *model, ol_image_list images)
{
    ol_arena *arena = model->arena;
    ol_attachments *state = attachments_of(model);
    ol_image_list unread = {0};
    OL_EACH (image, images)
        if (!state->of_image[image->index]) {
            state->of_image[image->index] = OL_NEW(arena, ol_category_list);
            state->images_read++;
            OL_PUSH(arena, unread, image);
            ol_want_section(model, image, "__objc_catlist2");
        }
    // The second section has those on Swift stubs.
    static const char *const sections[] = {"__objc_catlist", "__objc_catlist2"};
    for (size_t section = 0; section < OL_COUNT(sections) && unread.count; section++) {
        ol_category_list *lists = ol_categories_of_images(model, unread, sections[section]);
        for (size_t i = 0; i < unread.count; i++)
            OL_EACH (category, lists[i]) {
                category->position = state->of_image[category->image->index]->count;
                category->image_position = state->image_positions[category->image->index];
                OL_PUSH(arena, *state->of_image[category->image->index], category);
                file_under_class(model, category);
            }
    }
}

ol_category_list ol_categories_in(ol_model *model, ol_image_list images)
{
    read_categories(model, images);
    ol_category_list all = {0};
    OL_EACH (image, images)
        OL_PUSH_ALL(model->arena, all, *model->attachments->of_image[image->index]);
    return all;
}

ol_addr ol_category_members(ol_model *model, const ol_category *category, ol_list_kind kind,
                            bool for_metaclass)
{
    if (kind == OL_METHODS)
        return for_metaclass ? category->class_methods : category->instance_methods;
    if (kind == OL_PROTOCOLS || !for_metaclass)
        return kind == OL_PROTOCOLS ? category->protocols : category->properties;
    return ol_image_objc_flags(model, category->image) & OL_IMAGE_CLASS_PROPERTIES
               ? ol_read_pointer(model, category->address + OL_CATEGORY_CLASS_PROPERTIES)
               : 0;
}

// Every list of the class and its metaclass. NULL if some cannot be read.
static const ol_addresses *lists_of(ol_model *model, const ol_class *cls)
{
    ol_attachments *state = attachments_of(model);
    void **slot = ol_map_slot(model->arena, &state->classes_seen, cls->address);
    if (!*slot) {
        ol_addresses *lists = OL_NEW(model->arena, ol_addresses);
        bool is_whole = !cls->fault;
        for (ol_list_kind kind = OL_METHODS; kind <= OL_PROTOCOLS && is_whole && !cls->is_stub;
             kind++)
            is_whole = ol_lists_in_use(model, cls, kind, lists) &&
                       (!cls->metaclass || ol_lists_in_use(model, cls->metaclass, kind, lists));
        if (!is_whole && !cls->fault)
            ol_report(model, cls->address, "some of the lists of class %s cannot be read",
                      ol_class_label(model->arena, cls));
        OL_EACH (list, *lists)
            ol_map_add(model->arena, &state->lists_in_use, list);
        *slot = is_whole ? lists : &state->unreadable;
    }
    return *slot == &state->unreadable ? NULL : *slot;
}

// The categories that wait for the class or its metaclass. NULL if they cannot be read.
static const ol_addresses *waiting_for(ol_model *model, const ol_class *cls)
{
    ol_attachments *state = attachments_of(model);
    void **slot = ol_map_slot(model->arena, &state->waiting_seen, cls->address);
    if (!*slot) {
        ol_addresses *categories = OL_NEW(model->arena, ol_addresses);
        bool is_whole =
            add_waiting(model, cls, categories) && add_waiting(model, cls->metaclass, categories);
        if (!is_whole)
            ol_report(model, cls->address, "the categories that wait for class %s cannot be read",
                      ol_class_label(model->arena, cls));
        OL_EACH (category, *categories)
            ol_map_add(model->arena, &state->waiting_categories, category);
        *slot = is_whole ? categories : &state->unreadable;
    }
    return *slot == &state->unreadable ? NULL : *slot;
}

// The launch's categories are read at the first load_images, and a later image's in map_images.
static bool has_been_read(ol_model *model, const ol_image *image)
{
    const ol_schedule *schedule = ol_schedule_of(model);
    const ol_step *step = schedule->progress.step_of[image->index];
    uint64_t first_pass_made;
    if (schedule->phase <= OL_PHASE_BEFORE_OBJC || !step || step->progress == OL_PROGRESS_DELAYED)
        return false;
    if (image->batch)
        return schedule->phase != OL_PHASE_MAPPING || step->progress != OL_PROGRESS_PENDING ||
               image->batch < ol_images_of(model)->opened.count;
    if (ol_runtime_variable(model, OL_FIRST_PASS_SYMBOL, 1, &first_pass_made))
        return first_pass_made;
    return schedule->progress.step_of[model->runtime->image->index]->progress <=
           OL_PROGRESS_CURRENT;
}

void ol_want_category_states(ol_model *model, ol_category_list categories)
{
    ol_class_list classes = {0};
    OL_EACH (category, categories)
        if (category->cls)
            OL_PUSH(model->arena, classes, category->cls);
    ol_want_lists_in_use(model, classes);
}

ol_category_state ol_state_of_category(ol_model *model, const ol_category *category)
{
    ol_attachments *state = attachments_of(model);
    const ol_class *cls = category->cls;
    if (ol_category_is_ignored(category))
        return OL_CATEGORY_IGNORED;
    if (model->target->kind == OL_TARGET_FILES)
        return OL_CATEGORY_UNREAD;
    if (!category->is_readable || !lists_of(model, cls))
        return OL_CATEGORY_UNKNOWN;

    bool has_members = false;
    for (ol_list_kind kind = OL_METHODS; kind <= OL_PROTOCOLS; kind++)
        for (int for_metaclass = 0; for_metaclass < 2; for_metaclass++) {
            ol_addr list = ol_category_members(model, category, kind, for_metaclass);
            if (list && ol_map_get(&state->lists_in_use, list))
                return OL_CATEGORY_ATTACHED;
            has_members |= list != 0;
        }
    if (!waiting_for(model, cls))
        return OL_CATEGORY_UNKNOWN;
    if (ol_map_get(&state->waiting_categories, category->address))
        return OL_CATEGORY_WAITING;
    // Once Swift has turned a stub into a class, the category is in that class and in no table.
    bool leaves_no_trace =
        !has_members || (!ol_class_is_realized(cls) && !state->waiting_known) || cls->is_stub;
    if (!leaves_no_trace || !has_been_read(model, category->image))
        return OL_CATEGORY_UNREAD;
    if (cls->is_stub && !state->waiting_known)
        return OL_CATEGORY_UNKNOWN;
    return ol_class_is_realized(cls) || (cls->is_stub && has_members) ? OL_CATEGORY_ATTACHED
                                                                      : OL_CATEGORY_WAITING;
}

// The images that can have a category on the class. When the runtime has read them all, its own
// lists name them, and the rest need not be read.
static ol_image_list images_extending(ol_model *model, const ol_class *cls)
{
    ol_image_list all = ol_images_of(model)->all, images = {0};
    const ol_addresses *lists = lists_of(model, cls);
    uint64_t first_pass_made = 0;
    ol_runtime_variable(model, OL_FIRST_PASS_SYMBOL, 1, &first_pass_made);
    if (!lists || cls->is_disabled || !first_pass_made || !waiting_for(model, cls) ||
        (!ol_class_is_realized(cls) && !attachments_of(model)->waiting_known))
        return all;
    ol_addresses clues[] = {*lists, *waiting_for(model, cls)};
    for (size_t i = 0; i < OL_COUNT(clues); i++)
        OL_EACH (address, clues[i]) {
            ol_image *image = ol_image_at(model, address);
            if (image && !model->attachments->of_image[image->index])
                OL_PUSH(model->arena, images, image);
        }
    return images;
}

// The runtime takes each batch of images from dyld last to first, and an image's categories in
// order.
static int compare_attachment(const void *first, const void *second)
{
    const ol_category *a = *(ol_category *const *)first, *b = *(ol_category *const *)second;
    if (a->image->batch != b->image->batch)
        return OL_COMPARE(a->image->batch, b->image->batch);
    if (a->image_position != b->image_position)
        return OL_COMPARE(a->image_position, b->image_position);
    if (a->image->is_inserted != b->image->is_inserted)
        return OL_COMPARE(a->image->is_inserted, b->image->is_inserted);
    return a->image != b->image ? OL_COMPARE(b->image->index, a->image->index)
                                : OL_COMPARE(a->position, b->position);
}

static bool has_list_among(ol_model *model, const ol_category *category, ol_addresses lists)
{
    for (ol_list_kind kind = OL_METHODS; kind <= OL_PROTOCOLS; kind++)
        for (int for_metaclass = 0; for_metaclass < 2; for_metaclass++) {
            ol_addr own = ol_category_members(model, category, kind, for_metaclass);
            if (own && ol_is_among(own, lists))
                return true;
        }
    return false;
}

// Without the table of remapped classes, only a category's lists show what its stub has become.
static void claim_stub_categories(ol_model *model, const ol_class *cls)
{
    const ol_addresses *lists = cls->is_swift && cls->rw ? lists_of(model, cls) : NULL;
    OL_EACH (category, model->attachments->on_stubs)
        if (lists && category->cls->is_stub && has_list_among(model, category, *lists)) {
            category->cls = (ol_class *)cls;
            category->class_name = cls->name;
            file_under_class(model, category);
        }
}

ol_category_list ol_categories_on(ol_model *model, const ol_class *cls)
{
    if (attachments_of(model)->images_read < ol_images_of(model)->all.count)
        read_categories(model, images_extending(model, cls));
    claim_stub_categories(model, cls);
    ol_category_list *found = ol_map_get(&model->attachments->on_class, cls->address);
    if (!found)
        return (ol_category_list){0};
    OL_SORT(*found, compare_attachment);
    return *found;
}

ol_category_list ol_categories_to_come(ol_model *model, const ol_class *cls, bool for_metaclass)
{
    ol_category_list all = ol_categories_on(model, cls), to_come = {0};
    const ol_class *owner = for_metaclass ? cls->metaclass : cls;
    if (!all.count || !owner || ol_class_is_realized(owner))
        return to_come;
    bool is_predicted = !ol_runtime_started(model);
    if (is_predicted || !model->attachments->waiting_known) {
        OL_EACH (category, all)
            if (!(is_predicted && category->image->is_delay_init) &&
                ol_state_of_category(model, category) ==
                    (is_predicted ? OL_CATEGORY_UNREAD : OL_CATEGORY_WAITING))
                OL_PUSH(model->arena, to_come, category);
        return to_come;
    }
    ol_map by_address = {0};
    OL_EACH (category, all)
        *ol_map_slot(model->arena, &by_address, category->address) = category;
    ol_addresses waiting = {0};
    if (waiting_for(model, cls))
        add_waiting(model, owner, &waiting);
    OL_EACH (address, waiting)
        if (ol_map_get(&by_address, address))
            OL_PUSH(model->arena, to_come, ol_map_get(&by_address, address));
    return to_come;
}
