// Two saved lists with a zero byte between them, after a byte that chooses the options.
#include "support/harness.h"
#include "support/scratch.h"

#include <stdio.h>

static void save(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void compare(const char *data, size_t size)
{
    static const char *const options[] = {NULL, "--all", "--image=app", "--kind=load-moved"};
    uint8_t choice = (uint8_t)data[0];
    size_t first = strnlen(data + 1, size - 1), second = first + 2 < size ? first + 2 : size;
    save("old", data + 1, first);
    save("new", data + second, size - second);

    checked_host host = host_in_state(OL_HOST_SHELL, choice / 8);
    host.expects_json = choice & 4;
    const char *format = host.expects_json ? "--json" : options[choice % 4];
    run_checked(&host, (const char *[]){"diff", "old", "new", format, options[choice % 4], NULL});
    REQUIRE(strcmp(host.error, "out of memory") != 0);

    host.expects_json = false;
    ol_status with_itself = run_checked(&host, (const char *[]){"diff", "old", "old", NULL});
    REQUIRE(with_itself != OL_FOUND_SOMETHING);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return -1;
    in_scratch_directory(compare, data, size);
    return 0;
}

// Most mutations of JSON leave something else, so most here stay inside one string or move a row.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    unsigned how = seed % 4;
    uint8_t *end = data + size, *marks[2] = {0};
    int delimiter = how == 1 ? '\n' : '"';
    for (size_t i = 0; i < OL_COUNT(marks) && size; i++) {
        uint8_t *from = data + (size_t)rand_r(&seed) % size;
        marks[i] = memchr(from, delimiter, (size_t)(end - from));
    }
    if (how == 0 || !marks[0] || !marks[1])
        return LLVMFuzzerMutate(data, size, max_size);
    size_t lengths[2];
    for (size_t i = 0; i < OL_COUNT(marks); i++) {
        const uint8_t *close = memchr(marks[i] + 1, delimiter, (size_t)(end - marks[i] - 1));
        lengths[i] = close ? (size_t)(close - marks[i]) : 0;
    }
    uint8_t part[512];
    size_t length = lengths[how != 3];
    if (!length || length > sizeof part / 2 || size + sizeof part > max_size)
        return LLVMFuzzerMutate(data, size, max_size);
    memcpy(part, marks[how != 3], length);
    if (how == 3 && length > 1)
        length = 1 + LLVMFuzzerMutate(part + 1, length - 1, sizeof part - 1);
    memmove(marks[0] + length, marks[0] + lengths[0], (size_t)(end - marks[0]) - lengths[0]);
    memcpy(marks[0], part, length);
    return size + length - lengths[0];
}
