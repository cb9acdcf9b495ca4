#include "scratch.h"

#include "harness.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

static char *path;

static void remove_directory(void)
{
    rmdir(path);
}

void in_scratch_directory(void (*work)(const char *data, size_t size), const void *data,
                          size_t size)
{
    if (!path) {
        const char *parent = getenv("TMPDIR");
        path = ol_format(lasting_arena(), "%s/objcload-fuzz-XXXXXX", parent ? parent : "/tmp");
        REQUIRE(mkdtemp(path) && atexit(remove_directory) == 0);
    }
    int usual = open(".", O_RDONLY);
    DIR *directory = opendir(path);
    REQUIRE(usual >= 0 && directory && chdir(path) == 0);
    work(data, size);
    rewinddir(directory);
    for (const struct dirent *entry; (entry = readdir(directory));)
        unlink(entry->d_name);
    REQUIRE(closedir(directory) == 0 && fchdir(usual) == 0 && close(usual) == 0);
}
