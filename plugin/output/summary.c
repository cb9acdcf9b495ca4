#include "output/summary.h"

void ol_json_omitted(ol_json *json, const char *key, ol_omitted omitted)
{
    ol_json_begin_object(json, "omitted");
    ol_json_count(json, key, ol_omitted_count(omitted));
    ol_json_end_object(json);
}

void ol_print_summary(ol_text *out, const char *title, const size_t *counts,
                      const char *const *names, size_t kinds, ol_omitted omitted)
{
    ol_arena *arena = out->buffer->arena;
    ol_strings states = {0}, parts = {0};
    const char *at_most = omitted.is_upper_bound ? "up to " : "";
    for (size_t i = 0; i < kinds; i++)
        if (counts[i])
            OL_PUSH(arena, states,
                    ol_format(arena, "%s %s", ol_number_text(arena, counts[i]), names[i]));
    OL_PUSH(arena, parts, states.count ? ol_join(arena, states, ", ") : "none");
    if (omitted.by_filters)
        OL_PUSH(arena, parts,
                ol_format(arena, "%s%s filtered out", at_most,
                          ol_number_text(arena, omitted.by_filters)));
    if (omitted.in_system_images)
        OL_PUSH(arena, parts,
                ol_format(arena, "%s%s more in system images (--all)", at_most,
                          ol_number_text(arena, omitted.in_system_images)));
    ol_put(out, OL_BOLD, title);
    ol_paragraph(out, OL_PLAIN, out->column + 2, "%s", ol_join(arena, parts, "; "));
}
