#include "drive/swizzles.h"

#include "objc/category.h"
#include "objc/methods.h"

const char *const ol_swizzle_functions[] = {"method_exchangeImplementations",
                                            "method_setImplementation", "class_replaceMethod",
                                            "class_addMethod"};

enum { METHOD_TAG_MASK = 3, LEAST_METHOD_SIZE = 12 };

typedef struct {
    ol_model *model;
    ol_swizzle_history *history;
    ol_addr hint;
    const ol_realized *realized;
    const char *class_name; // of the first method
} search;

typedef struct {
    const ol_class *cls;
    bool is_class_method;
    ol_addr list;
} owner;

static ol_addresses lists_of(ol_model *model, const ol_class *cls, bool class_methods)
{
    ol_addresses lists = {0};
    cls = class_methods ? cls->metaclass : cls;
    if (cls)
        ol_lists_in_use(model, cls, OL_METHODS, &lists);
    return lists;
}

// A list starts before its entries, and no other can start between.
static owner find_among(ol_model *model, ol_addresses classes, ol_addr entry)
{
    ol_read_classes(model, classes);
    OL_EACH (address, classes) {
        const ol_class *metaclass = address ? ol_class_at(model, address)->metaclass : NULL;
        if (metaclass)
            ol_want(model->reader, metaclass->ro, OL_RO_SIZE);
    }
    owner nearest = {0};
    ol_map seen = {0};
    OL_EACH (address, classes)
        for (const ol_class *cls = ol_class_at(model, address);
             cls && ol_map_add(model->arena, &seen, cls->address); cls = cls->superclass)
            for (int side = 0; side < (cls->ro_flags & OL_RO_META ? 1 : 2); side++) {
                ol_addresses lists = lists_of(model, cls, side);
                OL_EACH (list, lists)
                    if (list < entry && list > nearest.list)
                        nearest = (owner){cls, side || cls->ro_flags & OL_RO_META, list};
            }
    ol_entries entries;
    bool holds = ol_read_entries(model, nearest.list, LEAST_METHOD_SIZE, &entries) &&
                 entry - entries.first < (uint64_t)entries.count * entries.entry_size;
    return holds ? nearest : (owner){0};
}

// With no image, all of them.
static ol_addresses realized_classes_using(const search *in, ol_image *image)
{
    ol_model *model = in->model;
    ol_addresses classes = {0};
    OL_EACH (cls, in->realized->all)
        if (!image || ol_image_at(model, cls->address) == image)
            OL_PUSH(model->arena, classes, cls->address);
    if (!image)
        return classes;
    ol_category_list categories =
        *ol_categories_of_images(model, (ol_image_list){&image, 1, 1}, "__objc_catlist");
    OL_EACH (category, categories)
        if (category->cls)
            OL_PUSH(model->arena, classes, category->cls->address);
    return classes;
}

static owner find_owner(const search *in, ol_addr entry)
{
    ol_model *model = in->model;
    ol_addr hint = in->hint;
    ol_image *image = ol_image_at(model, entry);
    owner found = find_among(model, (ol_addresses){&hint, 1, 1}, entry);
    if (!found.cls)
        found = find_among(model, in->history->owners, entry);
    if (!found.cls && image)
        found = find_among(model, realized_classes_using(in, image), entry);
    return found.cls ? found : find_among(model, realized_classes_using(in, NULL), entry);
}

static ol_changed_method describe(search *in, owner of, ol_addr selector)
{
    ol_swizzle_history *history = in->history;
    const char *name = ol_read_string(in->model->reader, selector);
    const char *class_name = of.cls ? ol_class_label(in->model->arena, of.cls) : "?";
    if (of.cls && ol_map_add(history->arena, &history->is_owner, of.cls->address))
        OL_PUSH(history->arena, history->owners, of.cls->address);
    in->class_name = in->class_name ? in->class_name : class_name;
    return (ol_changed_method){.name = ol_format(history->arena, "%c[%s %s]",
                                                 of.is_class_method ? '+' : '-', class_name,
                                                 name ? name : "?")};
}

static ol_changed_method describe_existing(search *in, owner of, const ol_method_list *list,
                                           const ol_method *method)
{
    ol_changed_method changed = describe(in, of, method->selector);
    const ol_addr *stored = ol_map_get(&in->history->imps, method->entry);
    changed.entry = method->entry;
    changed.imp_before = stored && list->is_relative && !ol_swizzles_known(in->model)
                             ? *stored
                             : ol_present_imp(in->model, list, method);
    return changed;
}

static ol_changed_method method_at(search *in, ol_addr handle)
{
    ol_addr entry = handle & ~(ol_addr)METHOD_TAG_MASK;
    owner of = find_owner(in, entry);
    const ol_method_list *list = ol_read_method_lists(in->model, (ol_addresses){&of.list, 1, 1});
    OL_EACH (method, list->methods)
        if (method.entry == entry)
            return describe_existing(in, of, list, &method);
    ol_changed_method unknown = describe(in, of, 0);
    unknown.entry = entry;
    return unknown;
}

// `cls` may be a metaclass, read as if it were a class.
static ol_changed_method method_named(search *in, const ol_class *cls, ol_addr selector)
{
    ol_model *model = in->model;
    owner of = {cls, cls->ro_flags & OL_RO_META, 0};
    const char *name = ol_read_string(model->reader, selector);
    ol_addresses addresses = lists_of(model, cls, false);
    ol_method_list *lists = ol_read_method_lists(model, addresses);
    const ol_method **found = ol_find_methods(model, lists, addresses.count, name ? name : "");
    for (size_t i = 0; i < addresses.count; i++)
        if (found[i])
            return describe_existing(in, of, &lists[i], found[i]);
    return describe(in, of, selector);
}

const ol_swizzle_call *ol_read_swizzle(const ol_hit *hit, ol_swizzle_function function,
                                       ol_swizzle_history *history, ol_addr hint,
                                       const ol_realized *realized, const char **class_name)
{
    search in = {hit->model, history, hint, realized, NULL};
    ol_addr first = ol_argument(hit, 0), second = ol_argument(hit, 1);
    if (!first || !second)
        return NULL;
    ol_swizzle_call call = {ol_swizzle_functions[function], .method_count = 1};
    ol_changed_method *methods = call.methods;
    if (function == OL_SWIZZLE_EXCHANGE) {
        methods[0] = method_at(&in, first);
        methods[1] = method_at(&in, second);
        methods[0].imp_after = methods[1].imp_before;
        methods[1].imp_after = methods[0].imp_before;
        call.method_count = 2;
    } else if (function == OL_SWIZZLE_SET) {
        methods[0] = method_at(&in, first);
        methods[0].imp_after = second;
    } else {
        methods[0] = method_named(&in, ol_class_at(in.model, first), second);
        methods[0].imp_after = ol_argument(hit, 2);
        if (function == OL_SWIZZLE_ADD && methods[0].entry)
            return NULL;
    }
    ol_swizzle_call *kept = OL_NEW(history->arena, ol_swizzle_call);
    *kept = call;
    for (size_t i = 0; i < kept->method_count; i++)
        *ol_map_slot(history->arena, &history->imps, methods[i].entry) =
            &kept->methods[i].imp_after;
    *class_name = in.class_name;
    return kept;
}
