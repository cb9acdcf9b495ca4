#include "rows.h"

#include "subject.h"

void ol_json_source_members(ol_request *request, ol_addr code, ol_json *json)
{
    ol_location source = ol_locate(request->model, code, true);
    if (source.file) {
        ol_json_string(json, "file", source.file);
        ol_json_count(json, "line", source.line);
    }
}

void ol_json_load_members(ol_request *request, const ol_load *load, ol_json *json)
{
    ol_json_string(json, "name", load->name);
    ol_json_string(json, "class", load->class_name);
    ol_json_string(json, "category", load->category ? load->category->name : NULL);
    ol_json_string(json, "image", load->image->name);
    ol_json_address(json, "imp", ol_shown_address(request, load->imp));
    ol_json_string(json, "state", ol_load_state_names[load->state]);
    if (load->reason)
        ol_json_string(json, "reason", load->reason);
    if (load->is_approximate)
        ol_json_bool(json, "approximate_position", true);
    if (load->is_deferred)
        ol_json_bool(json, "deferred", true);
    if (load->thread)
        ol_json_count(json, "thread", load->thread->identity.number);
    if (load->image->is_system)
        ol_json_bool(json, "system", true);
    ol_json_source_members(request, load->imp, json);
}

void ol_json_load(ol_request *request, const char *key, const ol_load *load, ol_json *json)
{
    ol_json_begin_object(json, key);
    ol_json_load_members(request, load, json);
    ol_json_end_object(json);
}

void ol_json_category(ol_request *request, const ol_category *category, ol_category_state state,
                      ol_json *json)
{
    ol_json_begin_object(json, NULL);
    ol_json_string(json, "class", category->class_name);
    ol_json_string(json, "category", category->name);
    ol_json_string(json, "image", category->image->name);
    ol_json_string(json, "state", ol_category_state_names[state]);
    if (state == OL_CATEGORY_UNKNOWN)
        ol_json_string(json, "reason", "it or its class cannot be read");
    ol_json_address(json, "address", ol_shown_address(request, category->address));
    ol_json_end_object(json);
}

void ol_json_class_members(ol_request *request, const ol_class *cls, ol_json *json)
{
    ol_json_string(json, "name", cls->name);
    if (cls->name != cls->mangled_name)
        ol_json_string(json, "mangled_name", cls->mangled_name);
    ol_json_address(json, "address", ol_shown_address(request, cls->address));
    ol_json_string(json, "image", ol_image_name(cls->image));
    ol_json_string(json, "superclass", cls->superclass ? cls->superclass->name : NULL);
    ol_class_state state = ol_state_of_class(request->model, cls);
    ol_json_string(json, "state", ol_class_state_names[state]);
    if (state == OL_CLASS_UNKNOWN)
        ol_json_string(json, "reason", ol_why_class_is_unknown(cls));
    ol_json_bool(json, "lazy", cls->image && !cls->is_nonlazy);
    ol_json_address(json, "ro", ol_shown_address(request, cls->ro));
    ol_json_address(json, "rw", cls->rw);
    ol_json_address(json, "rw_ext", cls->rw_ext);
    if (cls->image && cls->image->is_system)
        ol_json_bool(json, "system", true);
}

ol_style ol_load_style(ol_load_state state)
{
    static const ol_style styles[] = {
        [OL_LOAD_DONE] = OL_DIM,      [OL_LOAD_RUNNING] = OL_GREEN, [OL_LOAD_QUEUED] = OL_YELLOW,
        [OL_LOAD_UPCOMING] = OL_CYAN, [OL_LOAD_SKIPPED] = OL_RED,   [OL_LOAD_UNKNOWN] = OL_RED};
    return styles[state];
}

ol_style ol_class_style(ol_class_state state)
{
    static const ol_style styles[] = {
        [OL_CLASS_UNREALIZED] = OL_DIM,    [OL_CLASS_REALIZING] = OL_YELLOW,
        [OL_CLASS_REALIZED] = OL_CYAN,     [OL_CLASS_INITIALIZING] = OL_YELLOW,
        [OL_CLASS_INITIALIZED] = OL_GREEN, [OL_CLASS_DISABLED] = OL_RED,
        [OL_CLASS_UNKNOWN] = OL_RED};
    return styles[state];
}

const char *ol_source_text(ol_request *request, ol_addr code)
{
    ol_location source = ol_locate(request->model, code, true);
    return source.file ? ol_format(request->arena, "%s:%u", source.file, source.line) : NULL;
}

ol_phase ol_phase_of(ol_request *request)
{
    return ol_predicts_process(request) ? OL_PHASE_BEFORE_OBJC
                                        : ol_schedule_of(request->model)->phase;
}

static const char *describe_phase(ol_arena *arena, ol_phase phase, const ol_activation *current)
{
    const char *of_image =
        current && current->image ? ol_format(arena, " of %s", current->image->name) : "";
    switch (phase) {
    case OL_PHASE_NOT_LAUNCHED:
        return "not launched: predicted from the files";
    case OL_PHASE_BEFORE_OBJC:
        return "before the runtime has read any image";
    case OL_PHASE_MAPPING:
        return "reading images in map_images";
    case OL_PHASE_LOADING:
        return ol_format(arena, "%s%s",
                         current && current->batch.running ? "running +load methods"
                                                           : "in load_images",
                         of_image);
    case OL_PHASE_INITIALIZERS:
        return current ? ol_format(arena, "running constructors%s", of_image)
                       : "initializing images, before main";
    case OL_PHASE_LAUNCHED:
        return "launched: main has been called";
    default:
        return "phase unknown: no stack can be followed back to dyld";
    }
}

void ol_print_headline(ol_request *request, ol_text *out)
{
    ol_model *model = ol_request_model(request);
    const ol_activation *current = ol_schedule_of(model)->current;
    const ol_runtime *runtime = ol_runtime_of(model);
    const ol_image *sample = runtime->image ? runtime->image : ol_images_of(model)->executable;
    ol_paragraph(
        out, OL_BOLD, 0, "%s %s, %s%s", runtime->image ? runtime->version : sample->name,
        ol_architecture_name(sample->macho.cpu_type, sample->macho.cpu_subtype),
        describe_phase(request->arena, ol_phase_of(request), current),
        current ? ol_format(request->arena, " (thread %u)", current->thread->identity.number) : "");
}
