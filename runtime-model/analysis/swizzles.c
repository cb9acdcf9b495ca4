#include "analysis/swizzles.h"

#include "objc/class_search.h"
#include "objc/class_table.h"
#include "objc/method_name.h"

const char *const ol_imp_kind_names[] = {"method", "function", "block", "unknown"};

// Methods by the IMP that they were compiled with, gathered as they are needed.
typedef struct ol_owners {
    ol_map by_imp;        // -> an ol_definition_list
    ol_map *classes_done; // for each image, the classes whose methods from it are in
    ol_map images_done;
} ol_owners;

enum { BLOCK_INVOKE = 16, BLOCK_SIZE = 32, CHAIN_LIMIT = 256 };

// imp_implementationWithBlock() returns a trampoline that lies two pages after the pointer to its
// block, or three for one that returns a struct.
static ol_addr code_of_block(ol_model *model, ol_addr trampoline)
{
    static const uint64_t distances[] = {0x8000, 0xc000, 0x2000, 0x3000};
    for (size_t i = 0; i < OL_COUNT(distances); i++) {
        ol_addr block = ol_read_pointer(model, trampoline - distances[i]);
        const uint8_t *bytes = ol_read(model->reader, block, BLOCK_SIZE);
        const char *isa =
            bytes ? ol_locate(model, ol_pointer_in(model, bytes) & ~7ULL, false).symbol : NULL;
        if (isa && strstr(isa, "Block"))
            return ol_pointer_in(model, bytes + BLOCK_INVOKE);
    }
    return 0;
}

static ol_owners *owners_of(ol_model *model)
{
    if (!model->owners) {
        ol_map *classes_done =
            ol_alloc(model->arena, ol_images_of(model)->all.count, sizeof(ol_map));
        model->owners = OL_NEW(model->arena, ol_owners);
        model->owners->classes_done = classes_done;
    }
    return model->owners;
}

static void gather_owners(ol_model *model, const ol_class *cls, const ol_image *image)
{
    ol_owners *owners = owners_of(model);
    if (!ol_map_add(model->arena, &owners->classes_done[image->index], cls->address))
        return;
    for (int class_methods = 0; class_methods < 2; class_methods++)
        OL_EACH (definition, ol_methods_of(model, cls, class_methods)->all)
            if (definition->origin.image == image)
                ol_file_definition(model->arena, &owners->by_imp,
                                   ol_original_imp(model, definition), definition);
}

// The linker may give identical methods one IMP; the one that has been displaced is the link.
// `cls` is NULL for any class that has been gathered.
static void find_owner_in(ol_model *model, const ol_class *cls, ol_chain_link *link)
{
    if (cls)
        gather_owners(model, cls, link->image);
    const ol_definition_list *candidates = ol_map_get(&owners_of(model)->by_imp, link->imp);
    if (!candidates)
        return;
    OL_EACH (definition, *candidates)
        if ((!cls || definition->cls == cls) && definition->origin.image == link->image &&
            (!link->owner || link->owner->imp == link->imp))
            link->owner = definition;
}

static void gather_all_owners(ol_model *model, ol_image *image)
{
    if (!ol_map_add(model->arena, &owners_of(model)->images_done, image->index))
        return;
    ol_image_list images = {&image, 1, 1};
    ol_class_list classes = ol_classes_of_images(model, images);
    ol_category_list categories = ol_categories_in(model, images);
    OL_EACH (category, categories)
        if (category->cls)
            OL_PUSH(model->arena, classes, category->cls);
    ol_want_methods_of(model, classes);
    OL_EACH (cls, classes)
        gather_owners(model, cls, image);
}

ol_chain_link ol_identify_imp(ol_model *model, ol_addr imp, const ol_class *near)
{
    ol_addr block = ol_image_at(model, imp) ? 0 : code_of_block(model, imp);
    ol_chain_link link = {
        .imp = imp, .code = block ? block : imp, .kind = block ? OL_IMP_BLOCK : OL_IMP_UNKNOWN};
    link.symbol = ol_symbol_starting_at(model, link.code);
    link.image = ol_image_at(model, link.code);
    if (block || !link.image)
        return link;

    for (const ol_class *cls = near; cls && !link.owner; cls = cls->superclass)
        find_owner_in(model, cls, &link);
    ol_method_parts parts;
    bool is_named_method = ol_parse_method_name(model->arena, link.symbol, &parts);
    if (!link.owner && is_named_method) {
        ol_class_list classes = ol_find_classes(model, parts.class_name);
        ol_want_methods_of(model, classes);
        OL_EACH (cls, classes)
            find_owner_in(model, cls, &link);
    } else if (!link.owner && !link.symbol) {
        gather_all_owners(model, link.image);
        find_owner_in(model, NULL, &link);
    }
    if (link.owner && !link.symbol)
        link.symbol = ol_definition_name(model, link.owner);
    link.kind = link.owner || is_named_method ? OL_IMP_METHOD : OL_IMP_FUNCTION;
    return link;
}

// Nameless code in the method's own image, with no file to say what it was compiled with.
static bool may_be_original(ol_model *model, const ol_definition *method, ol_chain_link link)
{
    return link.kind == OL_IMP_FUNCTION && !link.symbol && link.image == method->origin.image &&
           !ol_original_imp(model, method);
}

ol_chain ol_follow_swizzles(ol_model *model, const ol_definition *start)
{
    ol_chain chain = {0};
    ol_map seen = {0};
    for (ol_addr imp = start->imp;
         chain.links.count < CHAIN_LIMIT && ol_map_add(model->arena, &seen, imp);) {
        ol_chain_link link = ol_identify_imp(model, imp, start->cls);
        if (imp == ol_original_imp(model, start))
            link.owner = start;
        chain.may_be_original = !chain.links.count && may_be_original(model, start, link);
        link.kind = chain.may_be_original ? OL_IMP_UNKNOWN : link.kind;
        OL_PUSH(model->arena, chain.links, link);
        const ol_definition *owner = link.owner;
        chain.is_whole = owner && strcmp(owner->selector, start->selector) == 0 &&
                         ol_class_inherits(start->cls, owner->cls);
        if (chain.is_whole || !owner)
            break;
        imp = owner->imp;
    }
    // A method added at run time, over no other, displaced nothing.
    if (!start->origin.image && chain.links.count == 1)
        chain.is_whole |= ol_look_up(model, start->cls, start->is_class_method, start->selector)
                              .definitions.count == 1;
    return chain;
}
