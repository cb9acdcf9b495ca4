#include "help.h"

#include "options.h"

const char *ol_option_syntax(ol_arena *arena, ol_option option)
{
    return option.argument ? ol_format(arena, "--%s %s", option.name, option.argument)
                           : ol_format(arena, "--%s", option.name);
}

void ol_print_details(ol_arena *arena, const ol_command *command, ol_text *out)
{
    for (const char *const *paragraph = command->details; paragraph && *paragraph; paragraph++) {
        ol_end_line(out);
        ol_paragraph(out, OL_PLAIN, 0, "%s", *paragraph);
    }
    ol_end_line(out);
    ol_paragraph(out, OL_BOLD, 0, "Options:");
    ol_grid grid = {.indent = 2};
    ol_options options = ol_options_of(arena, command);
    OL_EACH (option, options)
        OL_ROW(arena, grid, {ol_option_syntax(arena, option), OL_PLAIN}, {option.help, OL_PLAIN});
    ol_print_grid(out, &grid);
    ol_end_line(out);
    ol_paragraph(out, OL_BOLD, 0, "Examples:");
    for (const char *const *example = command->examples; *example; example++)
        ol_paragraph(out, OL_PLAIN, 2, "%s", *example);
}

void ol_print_help(ol_arena *arena, const ol_command *command, ol_text *out)
{
    ol_paragraph(out, OL_PLAIN, 0, "%s", command->summary);
    ol_end_line(out);
    ol_put(out, OL_BOLD, "Usage:");
    ol_paragraph(out, OL_PLAIN, out->column + 1, "%s", command->syntax);
    ol_print_details(arena, command, out);
}
