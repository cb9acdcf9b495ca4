#include "files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void unmap(void *resource)
{
    ol_span *span = resource;
    munmap((void *)span->bytes, span->size);
}

const char *ol_map_file(ol_arena *arena, const char *path, ol_span *out)
{
    ol_span *span = OL_NEW(arena, ol_span);
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a FIFO would wait for a writer
    bool is_open = file >= 0 && fstat(file, &status) == 0;
    const char *fault = !is_open                   ? NULL
                        : !S_ISREG(status.st_mode) ? "is not a regular file"
                        : !status.st_size          ? "is empty"
                                                   : NULL;
    void *bytes = is_open && !fault
                      ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    int error = errno;
    if (file >= 0)
        close(file);
    if (bytes == MAP_FAILED)
        return fault ? fault : ol_format(arena, "cannot be read: %s", strerror(error));
    *out = *span = (ol_span){bytes, (size_t)status.st_size};
    ol_arena_defer(arena, unmap, span);
    return NULL;
}

const char *ol_real_path(ol_arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? ol_keep_text(arena, real) : NULL;
}

bool ol_is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool ol_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *ol_directory_of(ol_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return ol_copy_text(arena, path, slash ? (size_t)(slash - path) : 0);
}

void ol_release_pages(ol_span mapped)
{
    size_t skipped = -(uintptr_t)mapped.bytes % (size_t)getpagesize();
    if (mapped.size > skipped)
        madvise((void *)(mapped.bytes + skipped), mapped.size - skipped, MADV_DONTNEED);
}
