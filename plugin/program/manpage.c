#include "program/manpage.h"

#include "help.h"
#include "options.h"

#include <stdio.h>

static const char OPENING[] =
    ".TH OBJCLOAD 1 \"\" \"objcload " OL_VERSION "\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "objcload \\- show the Objective-C runtime's classes and +load order\n"
    ".SH SYNOPSIS\n"
    ".nf\n"
    "(lldb) \\fBobjcload\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n"
    "\\fBobjcload\\fR \\fICOMMAND\\fR \\fB\\-\\-file\\fR \\fIPATH\\fR [\\fIOPTIONS\\fR]\n"
    "\\fBobjcload lldbinit\\fR >> ~/.lldbinit\n"
    "\\fBobjcload\\fR \\fBmanpage\\fR|\\fB\\-\\-help\\fR|\\fB\\-\\-version\\fR\n"
    ".fi\n"
    ".SH DESCRIPTION\n"
    "In LLDB, objcload reads a stopped process or a core file without running code in it.\n"
    "In a shell, it predicts a launch from the files on disk.\n"
    ".PP\n"
    "\\fBobjcload lldbinit\\fR prints the LLDB command that loads the plugin,\n"
    "and \\fBobjcload manpage\\fR prints this page.\n"
    ".SH COMMANDS\n";

static const char CLOSING[] =
    ".SH EXIT STATUS\n"
    "0 on success, 1 when \\fBcheck\\fR has findings or \\fBdiff\\fR has differences,\n"
    "and 2 on any error.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\n"
    "Turns off colour in a shell. In LLDB, the use\\-color setting decides.\n"
    ".SH SEE ALSO\n"
    ".BR lldb (1)\n";

// `request` is roff, and `text` is escaped so that it can be copied from the page.
static void put(const char *request, const char *text)
{
    printf("%s\\&", request);
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void put_command(ol_arena *arena, const ol_command *command)
{
    put(".SS ", command->name);
    put(".B ", command->syntax);
    put(".PP\n", command->summary);
    if (command->needs_debugger)
        put("", "Only in LLDB.");
    for (const char *const *paragraph = command->details; paragraph && *paragraph; paragraph++)
        put(".PP\n", *paragraph);
    ol_options options = ol_options_of(arena, command);
    OL_EACH (option, options) {
        put(".TP\n.B ", ol_option_syntax(arena, option));
        put("", option.help);
    }
    puts(".PP\nExamples:\n.RS\n.nf");
    for (const char *const *example = command->examples; *example; example++)
        put("", *example);
    puts(".fi\n.RE");
}

static void put_page(void *arena)
{
    fputs(OPENING, stdout);
    const ol_command *command;
    for (size_t i = 0; (command = ol_command_at(i)); i++)
        put_command(arena, command);
    fputs(CLOSING, stdout);
}

ol_status ol_print_manpage(void)
{
    ol_arena *arena = ol_arena_create();
    const char *error = arena ? ol_try(arena, put_page, arena) : "out of memory";
    if (error)
        fprintf(stderr, "objcload: %s\n", error);
    ol_arena_destroy(arena);
    return error ? OL_ERROR : OL_SUCCESS;
}
