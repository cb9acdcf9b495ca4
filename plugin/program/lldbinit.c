#include "program/lldbinit.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

ol_status ol_print_lldbinit(void)
{
    char loader[PATH_MAX];
    if (!find_loader(loader))
        return OL_ERROR;
    // The file that this is appended to may not end in a newline.
    fputs("\ncommand script import \"", stdout);
    for (const char *at = loader; *at; at++)
        printf(strchr("\"\\`$", *at) ? "\\%c" : "%c", *at);
    puts("\"");
    return OL_SUCCESS;
}
