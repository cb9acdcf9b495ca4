#include "operands.h"

#include "objc/class_search.h"
#include "objc/class_table.h"
#include "objc/method_name.h"
#include "patterns.h"
#include "suggest.h"

typedef struct {
    const char *name, *image; // `image` is NULL if none was given
} qualified;

static qualified split(ol_arena *arena, const char *operand)
{
    const char *at = strchr(operand, '@');
    return at ? (qualified){ol_copy_text(arena, operand, (size_t)(at - operand)), at + 1}
              : (qualified){operand, NULL};
}

static bool is_in(ol_model *model, const ol_image *image, const char *pattern)
{
    return !pattern || (image && ol_image_is_named(model->arena, image, pattern));
}

static _Noreturn void fail_to_choose(ol_arena *arena, qualified wanted, size_t fitting,
                                     ol_strings choices)
{
    const char *all = ol_join(arena, choices, " or ");
    if (fitting)
        ol_fail(arena, "%s names more than one; say which: %s", wanted.name, all);
    ol_fail(arena, "%s is not in %s; there is %s", wanted.name, wanted.image, all);
}

// Not finding something proves nothing where memory or a library is missing.
static const char *unless_unread(const ol_model *model)
{
    return model->problems.count ? " among those that can be read" : "";
}

static const ol_class *class_at_address(ol_request *request, const char *operand)
{
    ol_model *model = ol_request_model(request);
    char *end;
    ol_addr address = ol_strip(ol_runtime_of(model), strtoull(operand, &end, 16));
    if (*end || !address)
        ol_fail(request->arena, "%s is not the address of a class", operand);
    if (model->target->kind == OL_TARGET_FILES)
        ol_fail(request->arena,
                "classes have no addresses until they are in a process; give a name");
    const ol_class *cls = ol_class_at(model, address);
    if (cls->is_stub)
        ol_fail(request->arena,
                "%s is a Swift stub, which stands for a class that Swift makes on first use",
                operand);
    if (cls->ro_flags & OL_RO_META) {
        ol_class_list named =
            cls->mangled_name ? ol_find_classes(model, cls->mangled_name) : ol_all_classes(model);
        model->problems.count = 0; // they came of reading it as a class
        OL_EACH (each, named)
            if (each->metaclass && each->metaclass->address == cls->address)
                return each;
    }
    if (cls->fault && (!cls->name || cls->ro_flags & OL_RO_META))
        ol_fail(request->arena, "%s is not a class: %s; for an instance, use 'objcload object'",
                operand, cls->fault);
    ol_image *image = cls->image;
    if (image)
        ol_nonlazy_classes_of_images(model, (ol_image_list){&image, 1, 1});
    return cls;
}

const ol_class *ol_class_operand(ol_request *request, const char *operand)
{
    ol_focus_on_app(ol_request_model(request));
    if (ol_starts_with(operand, "0x"))
        return class_at_address(request, operand);
    ol_arena *arena = request->arena;
    ol_model *model = ol_request_model(request);
    qualified wanted = split(arena, operand);
    ol_class_list named = ol_find_classes(model, wanted.name), fitting = {0};
    ol_strings choices = {0};
    OL_EACH (cls, named) {
        OL_PUSH(arena, choices,
                cls->image ? ol_format(arena, "%s@%s", cls->name, cls->image->name)
                           : ol_address_text(arena, cls->address));
        if (is_in(model, cls->image, wanted.image))
            OL_PUSH(arena, fitting, cls);
    }
    if (fitting.count == 1)
        return fitting.items[0];
    if (named.count)
        fail_to_choose(arena, wanted, fitting.count, choices);
    ol_class_list all = ol_all_classes(model);
    OL_EACH (cls, all)
        if (cls->name)
            OL_PUSH(arena, choices, cls->name);
    ol_fail(arena, "no class is named %s%s%s", wanted.name, unless_unread(model),
            ol_did_you_mean(arena, wanted.name, choices));
}

// Reduces every way of writing it to "Foo" or "Foo(Bar)".
static qualified parse_load(ol_arena *arena, const char *operand)
{
    const char *close = strstr(operand, "]@");
    ol_method_parts parts;
    if (!ol_parse_method_name(
            arena, close ? ol_copy_text(arena, operand, (size_t)(close + 1 - operand)) : operand,
            &parts))
        return split(arena, operand);
    if (!parts.is_class_method || strcmp(parts.selector, "load") != 0)
        ol_fail(arena, "%s is not a +load; for other methods, use 'objcload method'", operand);
    qualified wanted = split(arena, parts.class_name);
    if (parts.category)
        wanted.name = ol_format(arena, "%s(%s)", wanted.name, parts.category);
    wanted.image = close ? close + 2 : wanted.image;
    return wanted;
}

// Most questions are about the app's own loads, and those cost far less to read than the system's.
static void focus_on_load(ol_model *model, const char *label)
{
    if (!model->schedule)
        ol_focus_on_app(model);
    OL_EACH (load, ol_schedule_of(model)->order)
        if (!load->image->is_system && strcmp(ol_load_label(model->arena, load), label) == 0)
            return;
    ol_focus_schedule(model, NULL);
}

const ol_load *ol_load_operand(ol_request *request, const char *operand)
{
    ol_arena *arena = request->arena;
    ol_model *model = ol_request_model(request);
    qualified wanted = parse_load(arena, operand);
    focus_on_load(model, wanted.name);
    ol_load_list fitting = {0};
    ol_strings choices = {0}, labels = {0}, of_categories = {0};
    OL_EACH (load, ol_schedule_of(model)->order) {
        const char *label = ol_load_label(arena, load);
        OL_PUSH(arena, labels, label);
        if (load->class_name && strcmp(load->class_name, wanted.name) == 0)
            OL_PUSH(arena, of_categories, label);
        if (strcmp(label, wanted.name) != 0)
            continue;
        OL_PUSH(arena, choices, ol_format(arena, "%s@%s", label, load->image->name));
        if (is_in(model, load->image, wanted.image))
            OL_PUSH(arena, fitting, load);
    }
    if (fitting.count == 1)
        return fitting.items[0];
    if (choices.count)
        fail_to_choose(arena, wanted, fitting.count, choices);
    if (of_categories.count)
        ol_fail(arena, "%s has no +load of its own%s; there is %s", wanted.name,
                unless_unread(model), ol_join(arena, of_categories, " and "));
    ol_fail(arena, "no +load belongs to %s%s%s", wanted.name, unless_unread(model),
            ol_did_you_mean(arena, wanted.name, labels));
}
