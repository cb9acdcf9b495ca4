#include "commands/class_report.h"
#include "operands.h"

static void count_list(ol_member_count *count, ol_member_list list, size_t members)
{
    if (list.is_waiting)
        return;
    count->members += members;
    count->lists++;
    count->own += list.image && !list.category ? members : 0;
}

static void read_methods(ol_model *model, bool for_metaclass, ol_class_report *report)
{
    const ol_method_list *previous = NULL;
    OL_EACH (definition, ol_methods_of(model, report->cls, for_metaclass)->all) {
        OL_PUSH(model->arena, report->methods, definition);
        if (definition->list != previous)
            count_list(&report->halves[for_metaclass].counts[OL_METHODS], definition->origin,
                       definition->list->methods.count);
        previous = definition->list;
    }
}

static bool read_properties(ol_model *model, bool for_metaclass, ol_class_report *report)
{
    bool is_whole = true;
    ol_member_lists lists =
        ol_member_lists_of(model, report->cls, OL_PROPERTIES, for_metaclass, &is_whole);
    OL_EACH (list, lists) {
        ol_property_list properties = {0};
        is_whole &= ol_read_properties(model, list.address, &properties);
        count_list(&report->halves[for_metaclass].counts[OL_PROPERTIES], list, properties.count);
        OL_EACH (property, properties)
            OL_PUSH(model->arena, report->properties, {property, for_metaclass, list});
    }
    return is_whole;
}

// The metaclass lists the same protocols as its class.
static bool read_protocols(ol_model *model, bool for_metaclass, ol_class_report *report)
{
    bool is_whole = true;
    ol_member_lists lists =
        ol_member_lists_of(model, report->cls, OL_PROTOCOLS, for_metaclass, &is_whole);
    OL_EACH (list, lists) {
        ol_strings names = {0};
        is_whole &= ol_read_protocol_names(model, list.address, &names);
        count_list(&report->halves[for_metaclass].counts[OL_PROTOCOLS], list, names.count);
        for (size_t i = 0; i < names.count && !for_metaclass; i++)
            OL_PUSH(model->arena, report->protocols, {names.items[i], list});
    }
    return is_whole;
}

static void read_half(ol_model *model, bool for_metaclass, ol_class_report *report)
{
    ol_class_half *half = &report->halves[for_metaclass];
    half->cls = for_metaclass ? report->cls->metaclass : report->cls;
    const uint8_t *ro = half->cls ? ol_read(model->reader, half->cls->ro, OL_RO_SIZE) : NULL;
    if (!ro)
        return;
    half->ro_flags = ol_u32(ro + OL_RO_FLAGS);
    half->instance_start = ol_u32(ro + OL_RO_INSTANCE_START);
    half->instance_size = ol_u32(ro + OL_RO_INSTANCE_SIZE);
    read_methods(model, for_metaclass, report);
    bool has_properties = read_properties(model, for_metaclass, report);
    if (!read_protocols(model, for_metaclass, report) || !has_properties)
        ol_report(model, half->cls->address,
                  "some properties or protocols of class %s cannot be read",
                  ol_class_label(model->arena, report->cls));
}

static bool will_slide(ol_model *model, const ol_class *cls)
{
    for (; cls->superclass && !ol_class_is_realized(cls); cls = cls->superclass) {
        uint32_t start, above;
        ol_read_u32(model->reader, cls->ro + OL_RO_INSTANCE_START, &start);
        ol_read_u32(model->reader, cls->superclass->ro + OL_RO_INSTANCE_SIZE, &above);
        if (above > start)
            return true;
    }
    return false;
}

static ol_strings predict_realization(ol_model *model, const ol_class_report *report)
{
    ol_arena *arena = model->arena;
    const ol_class *cls = report->cls;
    ol_strings changes = {0}, superclasses = {0}, categories = {0};
    if (cls->rw || cls->is_disabled || cls->fault)
        return changes;
    for (const ol_class *above = cls->superclass;
         above && !ol_class_is_realized(above) && superclasses.count < 8; above = above->superclass)
        if (!ol_absent_library_of(model, above))
            OL_PUSH(arena, superclasses, ol_class_label(arena, above));
    OL_EACH (category, report->categories)
        if (ol_state_of_category(model, category) <= OL_CATEGORY_WAITING)
            OL_PUSH(arena, categories, category->name);

    if (cls->ro_flags & OL_RO_HAS_SWIFT_INITIALIZER)
        OL_PUSH(arena, changes,
                "let Swift complete the class, which may change its size and move it");
    if (superclasses.count)
        OL_PUSH(arena, changes,
                ol_format(arena, "realize %s first", ol_join(arena, superclasses, ", ")));
    OL_PUSH(arena, changes, "give it and its metaclass an rw each, which point at the ro");
    if (will_slide(model, cls))
        OL_PUSH(
            arena, changes,
            "slide its ivars and copy the ro, since a superclass has grown since it was compiled");
    if (categories.count)
        OL_PUSH(arena, changes,
                ol_format(arena, "attach %s, in an rw_ext", ol_join(arena, categories, ", ")));
    OL_PUSH(arena, changes, "not send +initialize: the first message does that");
    return changes;
}

static void *answer(ol_request *request)
{
    ol_class_report *report = OL_NEW(request->arena, ol_class_report);
    report->cls = ol_class_operand(request, ol_operand(request, 0));
    ol_model *model = request->model;
    const char *library = ol_absent_library_of(model, report->cls);
    if (library)
        ol_fail(request->arena,
                "%s is in %s, which is not on disk; 'objcload categories %s' shows what extends it",
                report->cls->name, ol_base_name(library), report->cls->name);
    ol_class *cls = (ol_class *)report->cls;
    ol_want_methods_of(model, (ol_class_list){&cls, 1, 1});
    read_half(model, false, report);
    read_half(model, true, report);
    report->ivars = ol_read_ivars(model, cls);
    report->categories = ol_categories_on(model, cls);
    report->on_realization = predict_realization(model, report);
    return report;
}

const ol_command ol_class_command = {
    .name = "class",
    .summary = "Show one class and its metaclass: ro, rw and rw_ext side by side.",
    .syntax = "objcload class [OPTIONS] NAME|ADDRESS",
    .details =
        (const char *const[]){
            "Methods are in lookup order, with the IMP that a call reaches now. Looking at a class "
            "never realizes it. NAME@IMAGE picks one of two classes of the same name.",
            NULL},
    .examples = (const char *const[]){"objcload class AppDelegate",
                                      "objcload class Ledger@libNorth.dylib", NULL},
    .least_operands = 1,
    .most_operands = 1,
    .answer = answer,
    .print_text = ol_print_class_text,
    .print_json = ol_print_class_json,
};
