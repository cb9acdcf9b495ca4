#include "files/memory.h"

// A part of what one segment has in its file, and where that is to go.
typedef struct {
    ol_binder *binder;
    ol_file *file;
    size_t segment;
    ol_range part;
    uint8_t *bytes;
} window;

static const uint8_t DAMAGED[1];

static void put_pointer(const window *to, uint64_t offset, uint64_t value)
{
    uint64_t at = offset - to->part.start;
    if (at < to->part.size && to->part.size - at >= 8) {
        ol_put_u64(to->bytes + at, value);
        return;
    }
    for (unsigned i = 0; i < 8; i++)
        if (at + i < to->part.size)
            to->bytes[at + i] = (uint8_t)(value >> 8 * i);
}

static void apply_fixup(void *context, ol_fixup fixup)
{
    const window *to = context;
    ol_import *import = fixup.import;
    if (import && !import->is_resolved) {
        import->address = ol_resolve_import(to->binder, to->file, import);
        import->is_resolved = true;
    }
    if (!import)
        put_pointer(to, fixup.offset, fixup.value + to->file->slide);
    else if (import->address || !import->is_override)
        put_pointer(to, fixup.offset, import->address ? import->address + fixup.value : 0);
}

// A bind that was not applied would look like a missing superclass, so it is all or nothing.
static bool fill(window to)
{
    ol_model *model = to.binder->launch->model;
    ol_binary *binary = &to.file->binary;
    const ol_segment *segment = &binary->macho.segments.items[to.segment];
    memcpy(to.bytes, binary->contents.bytes + segment->file.start + to.part.start, to.part.size);
    if (segment->range.start == binary->macho.base)
        return true;
    const char *fault = ol_walk_fixups(
        &(ol_fixup_walk){model->arena, binary, to.segment, to.part, apply_fixup, &to});
    if (fault)
        ol_report(model, 0, "%s is damaged: %s", ol_base_name(binary->path), fault);
    return !fault;
}

// Opcodes cannot be entered in the middle, so they are run once, over a copy of the whole segment.
static bool fill_from_copy(ol_file_memory *memory, window to)
{
    ol_arena *arena = memory->binder.launch->model->arena;
    const ol_segment *segment = &to.file->binary.macho.segments.items[to.segment];
    void **copy =
        ol_map_slot(arena, &memory->fixed_segments, segment->range.start + to.file->slide);
    if (!*copy) {
        window whole = to;
        whole.part = (ol_range){0, segment->file.size};
        whole.bytes = ol_alloc(arena, segment->file.size, 1);
        *copy = fill(whole) ? whole.bytes : (void *)DAMAGED;
    }
    if (*copy != DAMAGED)
        memcpy(to.bytes, (uint8_t *)*copy + to.part.start, to.part.size);
    return *copy != DAMAGED;
}

// Reads as much as one segment has there.
static size_t read_segment(ol_file_memory *memory, ol_file *file, ol_addr address, uint8_t *buffer,
                           size_t size)
{
    const ol_macho *macho = &file->binary.macho;
    for (size_t i = 0; i < macho->segments.count; i++) {
        const ol_segment *segment = &macho->segments.items[i];
        ol_range range = ol_mapped_range(&file->binary, segment);
        uint64_t offset = address - file->slide - range.start;
        if (offset >= range.size)
            continue;
        bool is_stored = offset < segment->file.size;
        uint64_t available = (is_stored ? segment->file.size : range.size) - offset;
        size = size < available ? size : available;
        if (!is_stored) {
            memset(buffer, 0, size);
            return size;
        }
        window to = {&memory->binder, file, i, {offset, size}, buffer};
        bool has_opcodes = !macho->chained_fixups.size && range.start != macho->base;
        return (has_opcodes ? fill_from_copy(memory, to) : fill(to)) ? size : 0;
    }
    return 0;
}

size_t ol_read_files(ol_file_memory *memory, ol_addr address, uint8_t *buffer, size_t size)
{
    size_t done = 0;
    for (size_t part = 1; part && done < size; done += part) {
        ol_file *file = ol_file_at(memory->binder.launch, address + done);
        part = file ? read_segment(memory, file, address + done, buffer + done, size - done)
                    : ol_read_placeholder(&memory->binder.placeholders, address + done,
                                          buffer + done, size - done);
    }
    return done;
}
