#include "program/lldbinit.h"

#include "base/arena.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

// The loader is found from the program's own place, so that an installed tree can be moved.
static bool find_loader(char loader[PATH_MAX])
{
    char launched[PATH_MAX] = "/proc/self/exe", program[PATH_MAX];
#ifdef __APPLE__
    _NSGetExecutablePath(launched, &(uint32_t){sizeof launched});
#endif
    if (!realpath(launched, program))
        return false;
    *strrchr(program, '/') = '\0';
    char expected[PATH_MAX + sizeof OL_LOADER_FROM_PROGRAM];
    snprintf(expected, sizeof expected, "%s/%s", program, OL_LOADER_FROM_PROGRAM);
    if (realpath(expected, loader))
        return true;
    fprintf(stderr, "objcload: the plugin is not at %s: %s\n", expected, strerror(errno));
    return false;
}

static bool mentions_loader(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    char line[2 * PATH_MAX];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = line[strspn(line, " \t")] != '#' && strstr(line, "objcload");
    fclose(file);
    return found;
}

// A program that has an init file of its own, ~/.lldbinit-PROGRAM, does not read ~/.lldbinit.
static void warn_of_shadows(void)
{
    static const char *const programs[] = {"Xcode", "lldb-rpc-server", "lldb"};
    const char *home = getenv("HOME");
    for (size_t i = 0; home && i < OL_COUNT(programs); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/.lldbinit-%s", home, programs[i]);
        if (access(path, F_OK) == 0 && !mentions_loader(path))
            fprintf(stderr,
                    "objcload: %s reads ~/.lldbinit-%s instead of ~/.lldbinit; also run\n"
                    "    objcload lldbinit >> ~/.lldbinit-%s\n",
                    programs[i], programs[i], programs[i]);
    }
}

ol_status ol_print_lldbinit(void)
{
    char loader[PATH_MAX];
    if (!find_loader(loader))
        return OL_ERROR;
    // The file that this is appended to may not end in a newline.
    fputs("\ncommand script import \"", stdout);
    for (const char *at = loader; *at; at++)
        printf(strchr("\"\\`", *at) ? "\\%c" : "%c", *at);
    puts("\"");
    fflush(stdout); // it may be going to one of those files
    warn_of_shadows();
    return OL_SUCCESS;
}
