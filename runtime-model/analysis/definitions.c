#include "analysis/definitions.h"

#include "objc/method_name.h"

typedef struct ol_definitions {
    ol_map methods; // by class, and in the low bit whether they are class methods
    ol_map wanted;  // the classes that have been fetched
} ol_definitions;

static ol_definitions *definitions_of(ol_model *model)
{
    if (!model->definitions)
        model->definitions = OL_NEW(model->arena, ol_definitions);
    return model->definitions;
}

void ol_file_definition(ol_arena *arena, ol_map *by_imp, ol_addr imp,
                        const ol_definition *definition)
{
    ol_definition_list *filed = ol_map_record(arena, by_imp, imp, sizeof *filed);
    OL_PUSH(arena, *filed, definition);
}

ol_member_lists ol_member_lists_of(ol_model *model, const ol_class *cls, ol_list_kind kind,
                                   bool for_metaclass, bool *is_whole)
{
    ol_arena *arena = model->arena;
    const ol_class *owner = for_metaclass ? cls->metaclass : cls;
    ol_member_lists lists = {0};
    ol_addresses in_use = {0};
    if (owner && !ol_lists_in_use(model, owner, kind, &in_use)) {
        ol_report(model, owner->address, "some of the lists of class %s cannot be read",
                  ol_class_label(arena, cls));
        *is_whole = false;
    }
    ol_category_list to_come = ol_categories_to_come(model, cls, for_metaclass),
                     all = ol_categories_on(model, cls);
    for (size_t i = to_come.count; i--;) {
        const ol_category *category = to_come.items[i];
        ol_addr list = ol_category_members(model, category, kind, for_metaclass);
        if (list)
            OL_PUSH(arena, lists, {list, category, category->image, true});
    }
    ol_map by_list = {0};
    OL_EACH (category, all)
        *ol_map_slot(arena, &by_list, ol_category_members(model, category, kind, for_metaclass)) =
            category;
    ol_addr own = ol_own_list(model, owner, kind);
    OL_EACH (list, in_use) {
        const ol_category *category = list ? ol_map_get(&by_list, list) : NULL;
        ol_image *image = category ? category->image : ol_image_at(model, list);
        OL_PUSH(arena, lists, {list, category, image || list != own ? image : cls->image, false});
    }
    return lists;
}

static ol_method_list *read_with_names(ol_model *model, ol_addresses addresses)
{
    ol_method_list *lists = ol_read_method_lists(model, addresses);
    for (size_t i = 0; i < addresses.count; i++)
        OL_EACH (method, lists[i].methods)
            ol_want_string(model->reader, method.selector);
    return lists;
}

static void read_methods(ol_model *model, const ol_class *cls, bool class_methods,
                         ol_methods *methods)
{
    ol_member_lists origins =
        ol_member_lists_of(model, cls, OL_METHODS, class_methods, &methods->is_whole);
    ol_addresses addresses = {0};
    OL_EACH (origin, origins)
        OL_PUSH(model->arena, addresses, origin.address);
    const ol_method_list *lists = read_with_names(model, addresses);
    for (const ol_method_list *list = lists; list < lists + origins.count; list++) {
        bool is_readable = list->is_readable;
        for (size_t i = 0; i < list->methods.count; i++) {
            const ol_method *method = &list->methods.items[i];
            ol_definition *definition = OL_NEW(model->arena, ol_definition);
            *definition = (ol_definition){cls,
                                          class_methods,
                                          ol_read_string(model->reader, method->selector),
                                          ol_present_imp(model, list, method),
                                          origins.items[list - lists],
                                          list,
                                          method};
            if (definition->selector)
                OL_PUSH(model->arena, methods->all, definition);
            is_readable &= definition->selector != NULL;
        }
        if (!is_readable)
            ol_report(model, list->address, "a method list of class %s cannot be read whole",
                      ol_class_label(model->arena, cls));
        if (list->is_relative && ol_class_is_realized(cls) && !ol_swizzles_known(model))
            ol_report(model, 0,
                      "libobjc's table of swizzled relative methods cannot be found without its "
                      "local symbols, so such methods show the IMP that they were compiled with");
        methods->is_whole &= is_readable;
    }
}

const ol_methods *ol_methods_of(ol_model *model, const ol_class *cls, bool class_methods)
{
    void **slot = ol_map_slot(model->arena, &definitions_of(model)->methods,
                              cls->address << 1 | class_methods);
    if (!*slot) {
        ol_methods *methods = OL_NEW(model->arena, ol_methods);
        methods->is_whole = !cls->fault && !ol_absent_library_of(model, cls);
        read_methods(model, cls, class_methods, methods);
        *slot = methods;
    }
    return *slot;
}

void ol_want_methods_of(ol_model *model, ol_class_list wanted)
{
    ol_class_list classes = {0};
    OL_EACH (cls, wanted)
        if (ol_map_add(model->arena, &definitions_of(model)->wanted, cls->address))
            OL_PUSH(model->arena, classes, cls);
    ol_want_lists_in_use(model, classes);
    ol_addresses lists = {0};
    OL_EACH (cls, classes) {
        ol_lists_in_use(model, cls, OL_METHODS, &lists);
        if (cls->metaclass)
            ol_lists_in_use(model, cls->metaclass, OL_METHODS, &lists);
    }
    read_with_names(model, lists);
}

static void look_in(ol_model *model, const ol_class *cls, bool class_methods, const char *selector,
                    ol_lookup *lookup)
{
    const ol_methods *methods = ol_methods_of(model, cls, class_methods);
    OL_EACH (definition, methods->all)
        if (strcmp(definition->selector, selector) == 0)
            OL_PUSH(model->arena, lookup->definitions, definition);
    if (!methods->is_whole && !lookup->first_unknown) {
        lookup->first_unknown = cls;
        lookup->blocked_at = lookup->definitions.count ? NULL : cls;
    }
}

ol_lookup ol_look_up(ol_model *model, const ol_class *cls, bool is_class_method,
                     const char *selector)
{
    ol_class_list path = {0};
    for (const ol_class *each = cls; each; each = each->superclass)
        OL_PUSH(model->arena, path, (ol_class *)each);
    ol_want_methods_of(model, path);
    ol_lookup lookup = {0};
    OL_EACH (each, path) {
        look_in(model, each, is_class_method, selector, &lookup);
        // The root metaclass inherits from the root class.
        if (is_class_method && !each->superclass)
            look_in(model, each, false, selector, &lookup);
    }
    return lookup;
}

const char *ol_method_name(ol_arena *arena, const ol_definition *definition)
{
    return ol_format_method_name(arena, (ol_method_parts){definition->is_class_method,
                                                          ol_class_label(arena, definition->cls),
                                                          definition->selector, NULL});
}
