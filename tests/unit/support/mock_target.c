#include "mock_target.h"

#include "unit.h"

static size_t read_in_region(const mock_target *mock, ol_addr address, uint8_t *buffer, size_t size)
{
    OL_EACH (region, mock->regions)
        if (ol_range_holds(region.range, address)) {
            size_t offset = address - region.range.start, room = region.range.size - offset;
            memcpy(buffer, region.bytes + offset, size < room ? size : room);
            return size < room ? size : room;
        }
    return 0;
}

static size_t read_memory(ol_target *target, uint64_t address, void *buffer, size_t size)
{
    mock_target *mock = (mock_target *)target;
    mock->reads++;
    mock->bytes_requested += size;
    size_t done = 0;
    for (size_t part = 1; part && done < size; done += part)
        part = read_in_region(mock, address + done, (uint8_t *)buffer + done, size - done);
    return done < size && mock->is_all_or_nothing ? 0 : done;
}

static size_t read_file(ol_target *target, size_t module, uint64_t offset, void *buffer,
                        size_t size)
{
    (void)target, (void)module, (void)offset;
    memset(buffer, MOCK_FILE_BYTE, size);
    return size;
}

static bool is_interrupted(ol_target *target)
{
    return ((mock_target *)target)->is_interrupted;
}

mock_target *mock_create(ol_target_kind kind)
{
    static const ol_target_operations operations = {
        .read = read_memory, .read_constant = read_file, .interrupted = is_interrupted};
    mock_target *mock = OL_NEW(arena, mock_target);
    mock->target = (ol_target){.operations = &operations, .kind = kind};
    return mock;
}

uint8_t *mock_map(mock_target *mock, ol_addr address, size_t size)
{
    uint8_t *bytes = ol_alloc(arena, size, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(1 + random_below(255));
    OL_PUSH(arena, mock->regions, {{address, size}, bytes});
    return bytes;
}
