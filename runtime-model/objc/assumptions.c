#include "objc/assumptions.h"

#include "objc/class.h"
#include "objc/headers.h"
#include "objc/tables.h"

const char *const ol_assumption_state_names[] = {"holds", "fails", "unknown"};

static const char NOT_YET[] = "NSObject is not realized yet";
static const char NO_SYMBOL[] = "libobjc's local symbols are missing";

static ol_assumption test_ro_or_ext(ol_model *model, const ol_class *root)
{
    const char *name = "class_rw_t ro";
    unsigned expected = model->runtime->generation->rw.ro_or_ext, found = model->runtime->ro_or_ext;
    if (!root || !root->rw)
        return (ol_assumption){name, OL_ASSUMPTION_UNTESTED, NOT_YET};
    if (root->fault)
        return (ol_assumption){name, OL_ASSUMPTION_FAILS, "realized classes cannot be read"};
    if (found != expected)
        return (ol_assumption){
            name, OL_ASSUMPTION_FAILS,
            ol_format(model->arena, "found at +%u, not +%u, and read from there", found, expected)};
    return (ol_assumption){name, OL_ASSUMPTION_HOLDS, NULL};
}

static bool is_nil_or_subclass(ol_model *model, ol_addr cls, const ol_class *parent)
{
    return !cls || ol_read_pointer(model, cls + OL_CLASS_SUPERCLASS) == parent->address;
}

// The root metaclass is a subclass of the root class, so the root always has one to try. A field
// that held the isa would pass for that link, but not for the metaclass's own two.
static ol_assumption test_links(ol_model *model, const ol_class *root)
{
    const char *name = "subclass links";
    if (!root || !root->rw || !root->metaclass || !root->metaclass->rw)
        return (ol_assumption){name, OL_ASSUMPTION_UNTESTED, NOT_YET};
    ol_rw_layout layout = model->runtime->generation->rw;
    const ol_class *meta = root->metaclass;
    ol_addr child = ol_read_pointer(model, root->rw + layout.first_subclass);
    if (child && is_nil_or_subclass(model, child, root) &&
        is_nil_or_subclass(model, ol_read_pointer(model, meta->rw + layout.first_subclass), meta) &&
        is_nil_or_subclass(model, ol_read_pointer(model, meta->rw + layout.next_sibling), root))
        return (ol_assumption){name, OL_ASSUMPTION_HOLDS, NULL};
    return (ol_assumption){
        name, OL_ASSUMPTION_FAILS,
        "a class that is in no image and no table, such as a Swift generic, may be missing"};
}

static ol_assumption verdict(ol_model *model, const char *name, bool works, const char *consequence)
{
    if (works)
        return (ol_assumption){name, OL_ASSUMPTION_HOLDS, NULL};
    bool has_failed = ol_runtime_symbol(model, "runtimeLock");
    return (ol_assumption){name, has_failed ? OL_ASSUMPTION_FAILS : OL_ASSUMPTION_UNTESTED,
                           ol_format(model->arena, "%s; %s",
                                     has_failed ? "it cannot be read" : NO_SYMBOL, consequence)};
}

ol_assumptions ol_test_assumptions(ol_model *model)
{
    static const struct {
        ol_table_kind kind;
        const char *name, *consequence;
    } tables[] = {
        {OL_TABLE_ALLOCATED_CLASSES, "allocated classes",
         "classes made at run time are found by name, so unregistered ones may be missing"},
        {OL_TABLE_REMAPPED_CLASSES, "remapped classes", "future classes are found by name"},
        {OL_TABLE_WAITING_CATEGORIES, "unattached categories",
         "which categories wait is inferred from the images"},
        {OL_TABLE_SWIZZLED_METHODS, "swizzled relative methods",
         "they show the IMP that they were compiled with"},
    };
    ol_arena *arena = model->arena;
    ol_assumptions all = {0};
    const ol_class *root = ol_class_at(model, ol_runtime_symbol(model, OL_ROOT_CLASS_SYMBOL));
    OL_PUSH(arena, all, test_ro_or_ext(model, root));
    OL_PUSH(arena, all, test_links(model, root));
    OL_PUSH(arena, all,
            verdict(model, "+load queues", ol_runtime_symbol(model, "_ZL16loadable_classes"),
                    "they are found by search"));
    OL_PUSH(arena, all,
            verdict(model, "list of images", ol_read_headers(model).known,
                    "a delay-init library with only categories cannot be told to be open"));
    for (size_t i = 0; i < OL_COUNT(tables); i++) {
        if (tables[i].kind == OL_TABLE_SWIZZLED_METHODS &&
            model->runtime->release < OL_SINCE_RELATIVE_METHODS)
            continue;
        ol_table table = ol_read_table(model, tables[i].kind);
        ol_assumption tried = verdict(model, tables[i].name, table.known, tables[i].consequence);
        if (table.known && !table.buckets.count)
            tried.detail = "it is empty, so no entry was tried";
        OL_PUSH(arena, all, tried);
    }
    return all;
}
