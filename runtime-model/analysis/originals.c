#include "analysis/originals.h"

#include "files/twin.h"
#include "objc/method_name.h"

typedef struct ol_originals {
    ol_map by_list; // a list's address -> the original IMP of each of its methods
} ol_originals;

enum { METHOD_IMP = 16, METHOD_SIZE = 24 };

// Realization sorts a list by selector, and keeps methods of one name in their order.
static ol_addr *originals_in_file(ol_model *model, const ol_method_list *list,
                                  const ol_image *image)
{
    ol_arena *arena = model->arena;
    ol_addr *imps = ol_alloc(arena, list->methods.count, sizeof *imps);
    ol_binary *file = ol_file_of(model, image);
    ol_map by_name = {0};
    for (size_t i = list->methods.count; file && i--;) {
        const uint8_t *bytes =
            ol_compiled_bytes(file, image, list->methods.items[i].entry, METHOD_SIZE);
        const char *name =
            bytes ? ol_read_string(model->reader, ol_compiled_pointer(file, image, bytes)) : NULL;
        if (!name)
            continue;
        ol_addresses *of_name = ol_map_record_named(arena, &by_name, name, sizeof *of_name);
        OL_PUSH(arena, *of_name, ol_compiled_pointer(file, image, bytes + METHOD_IMP));
    }
    for (size_t i = 0; i < list->methods.count; i++) {
        const char *name = ol_read_string(model->reader, list->methods.items[i].selector);
        ol_addresses *of_name = name ? ol_map_get_named(&by_name, name) : NULL;
        imps[i] = of_name && of_name->count ? of_name->items[--of_name->count] : 0;
    }
    return imps;
}

static ol_method_parts parts_of(ol_arena *arena, const ol_definition *definition,
                                const char *category)
{
    return (ol_method_parts){definition->is_class_method, ol_class_label(arena, definition->cls),
                             definition->selector, category};
}

// The category in the symbol at `code`, if the symbol names this method; "" if it has none.
static const char *category_in_symbol(ol_model *model, const ol_definition *definition,
                                      ol_addr code)
{
    ol_method_parts parts;
    if (!ol_parse_method_name(model->arena, ol_symbol_starting_at(model, code), &parts) ||
        strcmp(parts.selector, definition->selector) != 0 ||
        parts.is_class_method != definition->is_class_method ||
        strcmp(parts.class_name, ol_class_label(model->arena, definition->cls)) != 0)
        return NULL;
    return parts.category ? parts.category : "";
}

// A linker folds a category into its class, or several into one that is named "Red|Green".
static bool may_be_merged(const ol_category *category)
{
    return !category || (category->name && strchr(category->name, '|'));
}

static ol_addr original_by_symbol(ol_model *model, const ol_definition *definition)
{
    const ol_category *category = definition->origin.category;
    const char *named = category_in_symbol(model, definition, definition->imp);
    if (named && (may_be_merged(category) || strcmp(named, category->name) == 0) &&
        ol_image_at(model, definition->imp) == definition->origin.image)
        return definition->imp;
    ol_method_parts parts = parts_of(model->arena, definition, category ? category->name : NULL);
    return ol_image_symbol(model, definition->origin.image,
                           ol_format_method_name(model->arena, parts));
}

ol_addr ol_original_imp(ol_model *model, const ol_definition *definition)
{
    const ol_method_list *list = definition->list;
    if (!ol_image_at(model, list->address))
        return 0;
    // The runtime hands out a method, and so lets it be swizzled, only once its class is realized.
    if (list->is_relative || definition->origin.is_waiting ||
        !ol_class_is_realized(definition->cls))
        return definition->method->imp;
    if (!model->originals)
        model->originals = OL_NEW(model->arena, ol_originals);
    void **slot = ol_map_slot(model->arena, &model->originals->by_list, list->address);
    if (!*slot)
        *slot = originals_in_file(model, list, definition->origin.image);
    ol_addr original = ((ol_addr *)*slot)[definition->method - list->methods.items];
    return original ? original : original_by_symbol(model, definition);
}

const char *ol_category_of(ol_model *model, const ol_definition *definition)
{
    const ol_category *category = definition->origin.category;
    ol_addr original = may_be_merged(category) ? ol_original_imp(model, definition) : 0;
    const char *merged = original ? category_in_symbol(model, definition, original) : NULL;
    return merged && *merged ? merged : category ? category->name : NULL;
}

const char *ol_definition_name(ol_model *model, const ol_definition *definition)
{
    return ol_format_method_name(
        model->arena, parts_of(model->arena, definition, ol_category_of(model, definition)));
}

// Summed over a list, this does not depend on the order of the methods.
static uint64_t fingerprint(ol_model *model, ol_addr selector, ol_addr imp)
{
    const char *name = ol_read_string(model->reader, selector);
    return ((name ? ol_hash_of_name(name) : selector) * 2 + 1) *
           (imp * 0x9e3779b97f4a7c15U ^ imp >> 7);
}

bool ol_list_is_as_compiled(ol_model *model, const ol_method_list *list)
{
    const ol_image *image = ol_image_at(model, list->address);
    ol_binary *file = image && !list->is_relative ? ol_file_of(model, image) : NULL;
    uint64_t difference = 0;
    for (size_t i = 0; i < list->methods.count; i++) {
        const ol_method *method = &list->methods.items[i];
        const uint8_t *bytes =
            file ? ol_compiled_bytes(file, image, method->entry, METHOD_SIZE) : NULL;
        if (list->is_relative
                ? !ol_swizzles_known(model) || ol_present_imp(model, list, method) != method->imp
                : !bytes)
            return false;
        if (bytes)
            difference += fingerprint(model, method->selector, method->imp) -
                          fingerprint(model, ol_compiled_pointer(file, image, bytes),
                                      ol_compiled_pointer(file, image, bytes + METHOD_IMP));
    }
    return list->is_readable && !difference;
}
