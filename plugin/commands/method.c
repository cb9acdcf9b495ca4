#include "analysis/swizzles.h"
#include "objc/method_name.h"
#include "operands.h"
#include "rows.h"
#include "suggest.h"

typedef struct {
    const char *name;
    const ol_class *cls;
    ol_lookup lookup;
    const ol_definition *winner; // NULL if there is none, or it cannot be known
    ol_chain chain;
} dispatch;

static _Noreturn void fail_as_undefined(ol_model *model, const dispatch *found,
                                        ol_method_parts parts)
{
    ol_arena *arena = model->arena;
    if (ol_look_up(model, found->cls, !parts.is_class_method, parts.selector).definitions.count) {
        parts.is_class_method = !parts.is_class_method;
        ol_fail(arena, "nothing defines %s; did you mean %s?", found->name,
                ol_format_method_name(arena, parts));
    }
    ol_strings selectors = {0};
    for (const ol_class *cls = found->cls; cls; cls = cls->superclass)
        OL_EACH (definition, ol_methods_of(model, cls, parts.is_class_method)->all)
            OL_PUSH(arena, selectors, definition->selector);
    ol_fail(arena, "nothing defines %s, so that message would be resolved or forwarded%s",
            found->name, ol_did_you_mean(arena, parts.selector, selectors));
}

static void *answer(ol_request *request)
{
    ol_arena *arena = request->arena;
    ol_method_parts parts;
    if (!ol_parse_method_name(arena, ol_operand(request, 0), &parts))
        ol_fail(arena, "'%s' is not a method; write it as -[Foo bar:] or +[Foo bar:]",
                ol_operand(request, 0));
    dispatch *found = OL_NEW(arena, dispatch);
    found->cls = ol_class_operand(request, parts.class_name);
    parts.class_name = ol_class_label(arena, found->cls);
    parts.category = NULL;
    found->name = ol_format_method_name(arena, parts);
    if (found->cls->is_disabled)
        ol_fail(
            arena,
            "%s is disabled, since a weak-linked superclass is missing, so no message reaches it",
            parts.class_name);
    found->lookup = ol_look_up(request->model, found->cls, parts.is_class_method, parts.selector);
    if (!found->lookup.definitions.count && !found->lookup.first_unknown)
        fail_as_undefined(request->model, found, parts);
    if (!found->lookup.blocked_at) {
        found->winner = found->lookup.definitions.items[0];
        found->chain = ol_follow_swizzles(request->model, found->winner);
    }
    return found;
}

static const char *unknown_part(ol_model *model, const dispatch *found)
{
    const ol_class *cls = found->lookup.first_unknown;
    if (!cls)
        return NULL;
    const char *library = ol_absent_library_of(model, cls);
    return ol_format(model->arena, "the methods of %s %s", ol_class_label(model->arena, cls),
                     library ? ol_format(model->arena, "and above are in %s, which is not on disk",
                                         ol_base_name(library))
                             : "cannot all be read");
}

static const char *link_label(ol_request *request, ol_chain_link link)
{
    const char *name = link.symbol
                           ? link.symbol
                           : ol_address_text(request->arena, ol_shown_address(request, link.code));
    return link.kind == OL_IMP_BLOCK || link.kind == OL_IMP_FUNCTION
               ? ol_format(request->arena, "%s %s", ol_imp_kind_names[link.kind], name)
               : name;
}

static const char *definition_note(ol_model *model, const dispatch *found,
                                   const ol_definition *definition)
{
    ol_strings notes = {0};
    if (definition != found->winner && found->winner)
        OL_PUSH(model->arena, notes,
                definition->cls == found->winner->cls ? "hidden" : "overridden");
    if (!definition->origin.image)
        OL_PUSH(model->arena, notes, "added at run time");
    if (definition->origin.is_waiting)
        OL_PUSH(model->arena, notes, "not attached yet");
    if (ol_is_swizzled(model, definition))
        OL_PUSH(model->arena, notes, "swizzled");
    return ol_join(model->arena, notes, ", ");
}

static void print_chain(ol_request *request, const dispatch *found, ol_text *out)
{
    ol_grid grid = {.indent = 2};
    for (size_t i = 0; i < found->chain.links.count; i++) {
        ol_chain_link link = found->chain.links.items[i];
        bool is_original = found->chain.is_whole && i + 1 == found->chain.links.count;
        OL_ROW(request->arena, grid, {ol_format(request->arena, "%zu", i + 1), OL_DIM},
               {link_label(request, link), OL_PLAIN}, {ol_image_name(link.image), OL_PLAIN},
               {ol_source_text(request, link.code), OL_DIM},
               {is_original ? "original" : NULL, OL_GREEN});
    }
    ol_end_line(out);
    ol_paragraph(out, OL_BOLD, 0, "swizzle chain, outermost first");
    ol_print_grid(out, &grid);
    if (!found->chain.is_whole)
        ol_paragraph(
            out, OL_YELLOW, 2,
            "Earlier links are unknown: that hook keeps the IMP that it replaced to itself.");
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    ol_model *model = request->model;
    const dispatch *found = answer;
    if (found->winner) {
        ol_chain_link reached = found->chain.links.items[0];
        ol_paragraph(out, OL_BOLD, 0, "%s reaches %s%s%s", found->name,
                     link_label(request, reached), reached.image ? " in " : "",
                     reached.image ? reached.image->name : "");
    } else {
        ol_paragraph(out, OL_BOLD, 0, "what %s reaches is unknown", found->name);
    }
    if (found->winner && ol_is_load(found->winner))
        ol_paragraph(
            out, OL_DIM, 0,
            "That is for a message. The runtime calls each +load directly, hidden or not.");

    ol_grid grid = {0};
    OL_EACH (definition, found->lookup.definitions) {
        ol_addr original = ol_original_imp(model, definition);
        OL_ROW(request->arena, grid, {definition == found->winner ? ">" : " ", OL_GREEN},
               {ol_definition_name(model, definition),
                definition == found->winner ? OL_BOLD : OL_PLAIN},
               {ol_image_name(definition->origin.image), OL_PLAIN},
               {original ? ol_source_text(request, original) : NULL, OL_DIM},
               {definition_note(model, found, definition), OL_YELLOW});
    }
    ol_end_line(out);
    ol_paragraph(out, OL_BOLD, 0, "definitions, in lookup order");
    ol_print_grid(out, &grid);
    if (found->lookup.first_unknown)
        ol_paragraph(out, OL_DIM, 2, "There may be others: %s.", unknown_part(model, found));
    if (found->chain.may_be_original)
        ol_paragraph(
            out, OL_DIM, 2,
            "Whether it is swizzled is unknown: its image has neither a file nor symbols.");
    else if (found->winner && (found->chain.links.count > 1 || !found->chain.is_whole))
        print_chain(request, found, out);
}

static void print_definition(ol_request *request, const ol_definition *definition, ol_json *json)
{
    ol_json_begin_object(json, NULL);
    ol_json_string(json, "class", definition->cls->name);
    ol_json_string(json, "category", ol_category_of(request->model, definition));
    ol_json_string(json, "image", ol_image_name(definition->origin.image));
    ol_json_address(json, "imp", ol_shown_address(request, definition->imp));
    ol_json_address(json, "original_imp",
                    ol_shown_address(request, ol_original_imp(request->model, definition)));
    if (definition->origin.is_waiting)
        ol_json_bool(json, "waiting", true);
    ol_json_end_object(json);
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const dispatch *found = answer;
    ol_json_string(json, "method", found->name);
    ol_json_address(json, "imp", found->winner ? ol_shown_address(request, found->winner->imp) : 0);
    ol_json_string(json, "incomplete", unknown_part(request->model, found));
    ol_json_begin_array(json, "definitions");
    OL_EACH (definition, found->lookup.definitions)
        print_definition(request, definition, json);
    ol_json_end_array(json);
    ol_json_begin_array(json, "chain");
    for (size_t i = 0; i < found->chain.links.count; i++) {
        ol_chain_link link = found->chain.links.items[i];
        ol_json_begin_object(json, NULL);
        ol_json_address(json, "imp", ol_shown_address(request, link.imp));
        ol_json_string(json, "symbol", link.symbol);
        ol_json_string(json, "image", ol_image_name(link.image));
        ol_json_string(json, "kind", ol_imp_kind_names[link.kind]);
        if (!found->chain.is_whole && i + 1 == found->chain.links.count)
            ol_json_string(json, "earlier_links", "unknown");
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
}

const ol_command ol_method_command = {
    .name = "method",
    .summary = "Show every definition of a method, the one a message reaches, and swizzles.",
    .syntax = "objcload method [OPTIONS] -[CLASS SELECTOR]|+[CLASS SELECTOR]",
    .details =
        (const char *const[]){
            "The definitions are in lookup order, so the first one wins. For a class that is not "
            "realized, they are in the order that realization will give them.",
            NULL},
    .examples = (const char *const[]){"objcload method -[UIViewController viewDidAppear:]",
                                      "objcload method '+[Door shared]' --file MyApp.app", NULL},
    .least_operands = 1,
    .most_operands = 1,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
