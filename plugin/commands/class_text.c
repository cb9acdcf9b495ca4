#include "commands/class_report.h"
#include "objc/flags.h"
#include "types/declaration.h"

static void print_section(ol_text *out, const char *title, const ol_grid *grid)
{
    if (!grid->rows.count)
        return;
    ol_end_line(out);
    ol_paragraph(out, OL_BOLD, 0, "%s", title);
    ol_print_grid(out, grid);
}

static void print_title(ol_request *request, const ol_class_report *report, ol_text *out)
{
    ol_arena *arena = request->arena;
    const ol_class *cls = report->cls;
    ol_class_state state = ol_state_of_class(request->model, cls);
    ol_strings chain = {0};
    OL_PUSH(arena, chain, ol_class_label(arena, cls));
    for (const ol_class *each = cls->superclass; each; each = each->superclass)
        OL_PUSH(arena, chain, ol_class_label(arena, each));
    ol_paragraph(out, OL_BOLD, 0, "%s", ol_join(arena, chain, " : "));
    ol_put(out, ol_class_style(state), ol_class_state_names[state]);
    ol_print_wrapped(
        out, OL_PLAIN, 0, "%s, %s, %u bytes an instance%s",
        state == OL_CLASS_DISABLED ? " (a weak-linked superclass is missing)" : "",
        cls->image
            ? ol_format(arena, "%s, in %s", cls->is_nonlazy ? "non-lazy" : "lazy", cls->image->name)
            : "made at run time",
        ol_rounded_instance_size(report),
        cls->name != cls->mangled_name ? ol_format(arena, ", Swift's %s", cls->mangled_name)
        : cls->is_swift                ? ", Swift"
                                       : "");
    ol_end_line(out);
}

static void add_half(ol_request *request, const char *title, const ol_class_half *half,
                     ol_grid *grid)
{
    static const char *const kinds[] = {"  methods", "  properties", "  protocols"};
    ol_arena *arena = request->arena;
    const ol_class *cls = half->cls;
    const char *rw = cls->rw ? "rw" : NULL, *ext = cls->rw ? "rw_ext" : NULL;
    OL_ROW(arena, *grid,
           {ol_format(arena, "%s %s", title,
                      ol_address_text(arena, ol_shown_address(request, cls->address))),
            OL_BOLD},
           {"ro", OL_BOLD}, {rw, OL_BOLD}, {ext, OL_BOLD});
    OL_ROW(arena, *grid, {"  address", OL_DIM},
           {ol_address_text(arena, ol_shown_address(request, cls->ro)), OL_PLAIN},
           {rw ? ol_address_text(arena, cls->rw) : NULL, OL_PLAIN},
           {ext ? ol_address_text(arena, cls->rw_ext) : NULL, OL_PLAIN});
    OL_ROW(arena, *grid, {"  flags", OL_DIM}, {ol_format(arena, "0x%x", half->ro_flags), OL_PLAIN},
           {rw ? ol_format(arena, "0x%x", cls->rw_flags) : NULL, OL_PLAIN});
    for (size_t kind = 0; kind < OL_COUNT(kinds); kind++) {
        ol_member_count count = half->counts[kind];
        const char *all = ol_format(arena, "%zu in %s", count.members,
                                    ol_counted(arena, count.lists, "list", "lists"));
        // The shared cache's builder attaches categories to the ro itself.
        bool is_preattached = !cls->rw_ext && count.members != count.own;
        if (count.members)
            OL_ROW(arena, *grid, {kinds[kind], OL_DIM},
                   {is_preattached ? all : ol_number_text(arena, count.own), OL_PLAIN},
                   {NULL, OL_PLAIN}, {cls->rw_ext ? all : NULL, OL_PLAIN});
    }
}

static void add_flags(ol_arena *arena, ol_flags of_class, ol_flags of_metaclass, ol_grid *grid)
{
    uint32_t class_bits = 0, metaclass_bits = 0;
    OL_EACH (flag, of_metaclass)
        metaclass_bits |= flag.bit;
    OL_EACH (flag, of_class) {
        class_bits |= flag.bit;
        OL_ROW(arena, *grid, {flag.name, OL_PLAIN},
               {metaclass_bits & flag.bit ? "both" : "class", OL_DIM}, {flag.meaning, OL_PLAIN});
    }
    OL_EACH (flag, of_metaclass)
        if (!(class_bits & flag.bit))
            OL_ROW(arena, *grid, {flag.name, OL_PLAIN}, {"meta", OL_DIM}, {flag.meaning, OL_PLAIN});
}

static void print_structures(ol_request *request, const ol_class_report *report, ol_text *out)
{
    ol_arena *arena = request->arena;
    const ol_class_half *own = &report->halves[0], *meta = &report->halves[1];
    ol_grid grid = {0}, flags = {.indent = 2};
    add_half(request, "class", own, &grid);
    if (meta->cls)
        add_half(request, "metaclass", meta, &grid);
    ol_end_line(out);
    ol_print_grid(out, &grid);
    add_flags(arena, ol_ro_flags(arena, own->ro_flags), ol_ro_flags(arena, meta->ro_flags), &flags);
    add_flags(arena, ol_rw_flags(arena, own->cls->rw_flags),
              ol_rw_flags(arena, meta->cls ? meta->cls->rw_flags : 0), &flags);
    print_section(out, "flags", &flags);
}

// Nothing for what the class was compiled with.
static const char *origin_text(ol_arena *arena, ol_member_list origin, const char *merged_category)
{
    if (origin.category)
        return ol_format(arena, "(%s) in %s%s", origin.category->name, origin.image->name,
                         origin.is_waiting ? ", waiting" : "");
    return merged_category ? ol_format(arena, "(%s), merged by the linker", merged_category)
           : origin.image  ? NULL
                           : "added at run time";
}

static void print_methods(ol_request *request, const ol_class_report *report, ol_text *out)
{
    ol_arena *arena = request->arena;
    ol_model *model = request->model;
    ol_grid grid = {.indent = 2};
    ol_map seen = {0};
    OL_EACH (method, report->methods) {
        const char *declared = ol_declare_method(
            arena, method->selector, ol_read_string(model->reader, method->method->types));
        int sign = method->is_class_method ? '+' : '-';
        bool is_hidden =
            !ol_map_add_named(arena, &seen, ol_format(arena, "%c%s", sign, method->selector)) &&
            !ol_is_load(method);
        OL_ROW(arena, grid,
               {ol_format(arena, "%c%s", sign, declared ? declared : method->selector),
                is_hidden ? OL_DIM : OL_PLAIN},
               {ol_address_text(arena, ol_shown_address(request, method->imp)), OL_DIM},
               {is_hidden                       ? "hidden"
                : ol_is_swizzled(model, method) ? "swizzled"
                                                : NULL,
                OL_YELLOW},
               {origin_text(arena, method->origin, ol_category_of(model, method)), OL_PLAIN});
    }
    print_section(out, "methods, in lookup order", &grid);
}

void ol_print_class_text(ol_request *request, const void *answer, ol_text *out)
{
    ol_arena *arena = request->arena;
    const ol_class_report *report = answer;
    ol_grid changes = {.indent = 2}, ivars = changes, properties = changes, protocols = changes,
            categories = changes;
    OL_EACH (change, report->on_realization)
        OL_ROW(arena, changes, {"-", OL_DIM}, {change, OL_PLAIN});
    OL_EACH (ivar, report->ivars) {
        const char *declared = ol_declare(arena, ivar.encoding, ivar.name);
        OL_ROW(arena, ivars, {ol_format(arena, "+%u", ivar.offset), OL_DIM},
               {declared ? declared : ivar.name, OL_PLAIN},
               {ol_counted(arena, ivar.size, "byte", "bytes"), OL_DIM});
    }
    OL_EACH (each, report->properties)
        OL_ROW(
            arena, properties,
            {ol_format(arena, "%s%s", each.is_class_property ? "(class) " : "", each.property.name),
             OL_PLAIN},
            {each.property.attributes, OL_DIM}, {origin_text(arena, each.origin, NULL), OL_PLAIN});
    OL_EACH (each, report->protocols)
        OL_ROW(arena, protocols, {each.name, OL_PLAIN},
               {origin_text(arena, each.origin, NULL), OL_PLAIN});
    OL_EACH (category, report->categories)
        OL_ROW(arena, categories, {category->name, OL_PLAIN},
               {ol_category_state_names[ol_state_of_category(request->model, category)], OL_PLAIN},
               {category->image->name, OL_PLAIN});

    print_title(request, report, out);
    print_structures(request, report, out);
    print_section(out, "realization will", &changes);
    print_section(out, "ivars", &ivars);
    print_methods(request, report, out);
    print_section(out, "properties", &properties);
    print_section(out, "protocols", &protocols);
    print_section(out, "categories", &categories);
}
