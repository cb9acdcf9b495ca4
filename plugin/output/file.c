#include "output/file.h"

#include <errno.h>
#include <stdio.h>

const char *ol_expand_home(ol_arena *arena, const char *path)
{
    const char *home = getenv("HOME");
    return home && ol_starts_with(path, "~/") ? ol_format(arena, "%s%s", home, path + 1) : path;
}

void ol_save(const ol_buffer *buffer, const char *path)
{
    FILE *file = fopen(ol_expand_home(buffer->arena, path), "w");
    bool written = file && fwrite(buffer->text, 1, buffer->size, file) == buffer->size;
    if (!file || fclose(file) != 0 || !written)
        ol_fail(buffer->arena, "cannot write %s: %s", path, strerror(errno));
}
