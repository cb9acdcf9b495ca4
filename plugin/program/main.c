// The objcload program: the commands that can answer from files, `lldbinit` and `manpage`.
#include "command.h"
#include "program/lldbinit.h"
#include "program/manpage.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void print(ol_host *host, const char *text)
{
    (void)host;
    fputs(text, stdout);
}

static void print_error(ol_host *host, const char *message)
{
    (void)host;
    fprintf(stderr, "objcload: %s\n", message);
}

static void print_progress(ol_host *host, const char *line)
{
    (void)host;
    fputs(line, stderr);
}

static void print_usage(FILE *to)
{
    fputs("Usage: objcload COMMAND --file PATH [OPTIONS]\n"
          "       objcload lldbinit >> ~/.lldbinit\n"
          "       objcload --version\n\n"
          "Commands ('objcload COMMAND --help' says more):\n",
          to);
    const ol_command *command;
    for (size_t i = 0; (command = ol_command_at(i)); i++)
        if (!command->needs_debugger)
            fprintf(to, "  %-11s%s\n", command->name, command->summary);
    fputs("  lldbinit   Print the LLDB command that loads the plugin.\n"
          "  manpage    Print the manual page.\n\n"
          "In LLDB these work on the stopped process, and 'help objcload' lists more.\n",
          to);
}

// Ctrl-C may come in the middle of a coloured row. The shell must still see death by the signal.
static void end_colour_and_die(int number)
{
    static const char reset[] = "\033[0m\n";
    signal(number, SIG_DFL);
    (void)!write(STDOUT_FILENO, reset, sizeof reset - 1);
    raise(number);
}

static ol_status run_command(const ol_command *command, const char *const *words)
{
    struct winsize window = {0};
    bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0;
    ol_host host = {.state = OL_HOST_SHELL,
                    .color = is_terminal && !getenv("NO_COLOR"),
                    .width = window.ws_col,
                    .print = print,
                    .print_error = print_error,
                    .print_progress = isatty(STDERR_FILENO) ? print_progress : NULL};
    if (host.color && signal(SIGINT, end_colour_and_die) == SIG_IGN)
        signal(SIGINT, SIG_IGN); // as for a job in the background
    return ol_run_command(command, words, &host);
}

// For what takes no arguments.
static ol_status run_plain(ol_status (*action)(void), const char *const *words, const char *usage)
{
    if (!*words)
        return action();
    bool wants_help = strcmp(*words, "--help") == 0;
    fprintf(wants_help ? stdout : stderr, "Usage: %s\n", usage);
    return wants_help ? OL_SUCCESS : OL_ERROR;
}

static ol_status run(const char *name, const char *const *words)
{
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return OL_SUCCESS;
    }
    if (strcmp(name, "--version") == 0) {
        puts("objcload " OL_VERSION);
        return OL_SUCCESS;
    }
    if (strcmp(name, "lldbinit") == 0)
        return run_plain(ol_print_lldbinit, words, "objcload lldbinit >> ~/.lldbinit");
    if (strcmp(name, "manpage") == 0)
        return run_plain(ol_print_manpage, words, "objcload manpage > objcload.1");
    const ol_command *command;
    for (size_t i = 0; (command = ol_command_at(i)); i++)
        if (strcmp(name, command->name) == 0)
            return run_command(command, words);
    fprintf(stderr, "objcload: there is no command '%s'; see 'objcload --help'\n", name);
    return OL_ERROR;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return OL_ERROR;
    }
    ol_status status = run(argv[1], (const char *const *)argv + 2);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)status;
    fprintf(stderr, "objcload: cannot write the output: %s\n", strerror(errno));
    return OL_ERROR;
}
