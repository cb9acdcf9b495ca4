#include "commands/class_report.h"
#include "objc/flags.h"
#include "types/declaration.h"

static void print_flags(ol_json *json, const char *key, ol_flags flags)
{
    ol_json_begin_array(json, key);
    OL_EACH (flag, flags)
        ol_json_string(json, NULL, flag.name);
    ol_json_end_array(json);
}

static void print_both_flags(ol_arena *arena, const ol_class_half *half, ol_json *json)
{
    print_flags(json, "ro_flags", ol_ro_flags(arena, half->ro_flags));
    print_flags(json, "rw_flags", ol_rw_flags(arena, half->cls->rw_flags));
}

static void print_metaclass(ol_request *request, const ol_class_half *half, ol_json *json)
{
    if (!half->cls) {
        ol_json_null(json, "metaclass");
        return;
    }
    ol_json_begin_object(json, "metaclass");
    ol_json_address(json, "address", ol_shown_address(request, half->cls->address));
    ol_json_address(json, "ro", ol_shown_address(request, half->cls->ro));
    ol_json_address(json, "rw", half->cls->rw);
    ol_json_address(json, "rw_ext", half->cls->rw_ext);
    print_both_flags(request->arena, half, json);
    ol_json_end_object(json);
}

static void print_origin(ol_member_list origin, const char *category, ol_json *json)
{
    ol_json_string(json, "category",
                   category          ? category
                   : origin.category ? origin.category->name
                                     : NULL);
    ol_json_string(json, "image", ol_image_name(origin.image));
    if (origin.is_waiting)
        ol_json_bool(json, "waiting", true);
}

static void print_methods(ol_request *request, const ol_class_report *report, ol_json *json)
{
    ol_model *model = request->model;
    ol_json_begin_array(json, "methods");
    OL_EACH (method, report->methods) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "name",
                       ol_format(request->arena, "%c%s", method->is_class_method ? '+' : '-',
                                 method->selector));
        print_origin(method->origin, ol_category_of(model, method), json);
        ol_json_address(json, "imp", ol_shown_address(request, method->imp));
        ol_json_address(json, "original_imp",
                        ol_shown_address(request, ol_original_imp(model, method)));
        ol_json_string(json, "types", ol_read_string(model->reader, method->method->types));
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
}

static void print_ivars(ol_arena *arena, ol_ivar_list ivars, ol_json *json)
{
    ol_json_begin_array(json, "ivars");
    OL_EACH (ivar, ivars) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "name", ivar.name);
        ol_json_string(json, "type", ol_declare(arena, ivar.encoding, ""));
        ol_json_string(json, "encoding", ivar.encoding);
        ol_json_count(json, "offset", ivar.offset);
        ol_json_count(json, "size", ivar.size);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
}

static void print_declared(const ol_class_report *report, ol_json *json)
{
    ol_json_begin_array(json, "properties");
    OL_EACH (each, report->properties) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "name", each.property.name);
        ol_json_string(json, "attributes", each.property.attributes);
        ol_json_bool(json, "class_property", each.is_class_property);
        print_origin(each.origin, NULL, json);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
    ol_json_begin_array(json, "protocols");
    OL_EACH (each, report->protocols)
        ol_json_string(json, NULL, each.name);
    ol_json_end_array(json);
}

void ol_print_class_json(ol_request *request, const void *answer, ol_json *json)
{
    const ol_class_report *report = answer;
    ol_json_begin_object(json, "class");
    ol_json_class_members(request, report->cls, json);
    ol_json_count(json, "instance_size", ol_rounded_instance_size(report));
    ol_json_count(json, "instance_start", report->halves[0].instance_start);
    ol_json_bool(json, "swift", report->cls->is_swift);
    print_both_flags(request->arena, &report->halves[0], json);
    print_metaclass(request, &report->halves[1], json);
    ol_json_begin_array(json, "superclasses");
    for (const ol_class *above = report->cls->superclass; above; above = above->superclass)
        ol_json_string(json, NULL, above->name);
    ol_json_end_array(json);
    print_ivars(request->arena, report->ivars, json);
    print_methods(request, report, json);
    print_declared(report, json);
    ol_json_begin_array(json, "categories");
    OL_EACH (category, report->categories)
        ol_json_category(request, category, ol_state_of_category(request->model, category), json);
    ol_json_end_array(json);
    ol_json_strings(json, "on_realization", report->on_realization);
    ol_json_end_object(json);
}
