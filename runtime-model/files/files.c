#include "files/files.h"

#include "dyld/links.h"
#include "files/binder.h"
#include "files/bundle.h"
#include "files/disk.h"
#include "files/symbols.h"

typedef struct {
    bool is_ready, is_damaged;
    const uint8_t *bytes; // the part that is in the file, with its fixups applied
} segment_memory;

typedef struct {
    ol_target target;
    ol_arena *arena;
    ol_launch launch;
    ol_binder binder;
    segment_memory **memory;  // by file, then by segment
    ol_addr *process_headers; // by file; NULL unless addresses are shown as a process's
} files_target;

typedef struct {
    files_target *files;
    ol_file *file;
    ol_span original;
    uint8_t *copy; // made at the first fixup
} fixing;

static files_target *files_of(ol_target *target)
{
    return (files_target *)target;
}

static void apply_fixup(void *context, ol_fixup fixup)
{
    fixing *work = context;
    ol_import *import = fixup.import;
    if (!work->copy)
        work->copy = memcpy(ol_alloc(work->files->arena, work->original.size, 1),
                            work->original.bytes, work->original.size);
    if (import && !import->is_resolved) {
        import->address = ol_resolve_import(&work->files->binder, work->file, import);
        import->is_resolved = true;
    }
    if (!import)
        ol_put_u64(work->copy + fixup.offset, fixup.value + work->file->slide);
    else if (import->address || !import->is_override)
        ol_put_u64(work->copy + fixup.offset, import->address ? import->address + fixup.value : 0);
}

// Half-applied fixups would look like missing superclasses, so a damaged segment is unreadable.
static const segment_memory *memory_of(files_target *files, ol_file *file, size_t index)
{
    segment_memory *memory = &files->memory[file->index][index];
    if (memory->is_ready)
        return memory;
    const ol_segment *segment = &file->binary.macho.segments.items[index];
    fixing work = {files, file, ol_subspan(file->binary.contents, segment->file), NULL};
    const char *fault = NULL;
    if (segment->range.start != file->binary.macho.base)
        fault = ol_walk_fixups(
            &(ol_fixup_walk){files->arena, &file->binary, index, apply_fixup, &work});
    if (fault)
        ol_report(files->launch.model, 0, "%s is damaged: %s", ol_base_name(file->binary.path),
                  fault);
    *memory = (segment_memory){true, fault, work.copy ? work.copy : work.original.bytes};
    return memory;
}

// Reads as much as one segment has there.
static size_t read_segment(files_target *files, ol_file *file, ol_addr address, uint8_t *buffer,
                           size_t size)
{
    for (size_t i = 0; i < file->binary.macho.segments.count; i++) {
        const ol_segment *segment = &file->binary.macho.segments.items[i];
        ol_range range = ol_mapped_range(&file->binary, segment);
        uint64_t offset = address - file->slide - range.start;
        if (offset >= range.size)
            continue;
        const segment_memory *memory = memory_of(files, file, i);
        if (memory->is_damaged)
            return 0;
        bool is_stored = memory->bytes && offset < segment->file.size;
        uint64_t available = (is_stored ? segment->file.size : range.size) - offset;
        size = size < available ? size : available;
        if (is_stored)
            memcpy(buffer, memory->bytes + offset, size);
        else
            memset(buffer, 0, size);
        return size;
    }
    return 0;
}

static size_t read_memory(ol_target *target, uint64_t address, void *buffer, size_t size)
{
    files_target *files = files_of(target);
    size_t done = 0;
    for (size_t part = 1; part && done < size; done += part) {
        ol_file *file = ol_file_at(&files->launch, address + done);
        uint8_t *to = (uint8_t *)buffer + done;
        part = file ? read_segment(files, file, address + done, to, size - done)
                    : ol_read_placeholder(&files->binder.placeholders, address + done, to,
                                          size - done);
    }
    return done;
}

static ol_file *file_numbered(ol_target *target, size_t module)
{
    const ol_launch *launch = &files_of(target)->launch;
    return module < launch->files.count ? launch->files.items[module] : NULL;
}

static bool describe_module(ol_target *target, size_t module, ol_module *out)
{
    const ol_file *file = file_numbered(target, module);
    if (!file)
        return false;
    *out = (ol_module){.path = file->binary.path, .header = file->header};
    memcpy(out->uuid, file->binary.macho.uuid, sizeof out->uuid);
    return true;
}

static uint64_t find_symbol(ol_target *target, size_t module, const char *name)
{
    ol_arena *arena = files_of(target)->arena;
    ol_file *file = file_numbered(target, module);
    bool is_method = name[0] == '+' || name[0] == '-'; // those have no underscore
    const char *symbol = is_method ? name : ol_format(arena, "_%s", name);
    ol_addr address;
    return file && ol_find_defined_symbol(arena, &file->binary, symbol, &address)
               ? address + file->slide
               : 0;
}

static ol_location locate(ol_target *target, uint64_t address, bool with_source)
{
    (void)with_source;
    files_target *files = files_of(target);
    ol_file *file = ol_file_at(&files->launch, address);
    const ol_placeholder *placeholder = ol_placeholder_at(&files->binder.placeholders, address);
    const char *symbol = file ? ol_symbol_at(files->arena, &file->binary, address - file->slide)
                         : placeholder && !placeholder->class_name ? placeholder->symbol
                                                                   : NULL;
    return symbol ? (ol_location){.symbol = symbol + (*symbol == '_'), .start = address}
                  : (ol_location){0};
}

static const char *placeholder_library(ol_target *target, uint64_t address)
{
    const ol_placeholder *found =
        ol_placeholder_at(&files_of(target)->binder.placeholders, address);
    return found ? found->library : NULL;
}

static const ol_target_operations OPERATIONS = {
    .read = read_memory, .module = describe_module, .find_symbol = find_symbol, .locate = locate};

// The model has to infer from names what the search has settled.
static void correct_images(ol_model *model, const ol_launch *launch)
{
    ol_image_list images = ol_images_of(model)->all;
    for (size_t i = 0; i < launch->files.count; i++)
        if (images.count != launch->files.count || images.items[i]->module != i)
            ol_fail(model->arena, "%s is damaged: it has a list of images, as only dyld does",
                    launch->files.items[0]->binary.path);
    OL_EACH (file, launch->files) {
        ol_image *image = images.items[file->index];
        image->is_inserted = file->is_inserted;
        image->is_system &= file->index > 0; // what was asked about is never hidden
        for (size_t i = 0; i < image->macho.dependencies.count; i++)
            image->links[i] = file->links[i].file ? images.items[file->links[i].file->index] : NULL;
    }
    ol_find_batches(model->arena, ol_images_of(model));
}

static ol_model *model_of(ol_arena *arena, const ol_binary *root, ol_strings inserted,
                          bool searches_disk)
{
    files_target *files = OL_NEW(arena, files_target);
    *files = (files_target){.target = {&OPERATIONS, OL_TARGET_FILES, placeholder_library},
                            .arena = arena,
                            .binder.launch = &files->launch};
    ol_model *model = ol_model_create(arena, &files->target);
    files->launch = ol_map_launch(model, root, inserted, searches_disk);
    files->memory = ol_alloc(arena, files->launch.files.count, sizeof *files->memory);
    OL_EACH (file, files->launch.files)
        files->memory[file->index] =
            ol_alloc(arena, file->binary.macho.segments.count, sizeof(segment_memory));
    correct_images(model, &files->launch);
    return model;
}

ol_model *ol_model_of_path(ol_arena *arena, const char *path, ol_architecture architecture,
                           ol_strings inserted)
{
    ol_binary root;
    const char *found = ol_find_binary(arena, path);
    const char *fault = ol_open_binary(arena, found, architecture, &root);
    if (fault)
        ol_fail(arena, "%s %s", ol_is_directory(path) ? found : path, fault);
    return model_of(arena, &root, inserted, true);
}

ol_model *ol_model_of_bytes(ol_arena *arena, const uint8_t *bytes, size_t size)
{
    ol_binary root;
    const char *fault =
        ol_parse_binary(arena, "input", (ol_span){bytes, size}, (ol_architecture){0}, &root);
    if (fault)
        ol_fail(arena, "the input %s", fault);
    return model_of(arena, &root, (ol_strings){0}, false);
}

void ol_show_as_in_process(ol_model *model, ol_model *process)
{
    files_target *files = files_of(model->target);
    files->process_headers = ol_alloc(model->arena, files->launch.files.count, sizeof(ol_addr));
    OL_EACH (image, ol_images_of(process)->all)
        OL_EACH (file, files->launch.files) {
            if (strcmp(ol_base_name(file->binary.path), image->name) != 0)
                continue;
            if (memcmp(file->binary.macho.uuid, image->macho.uuid, sizeof image->macho.uuid) == 0)
                files->process_headers[file->index] = image->header;
            else if (strcmp(file->binary.path, image->path) == 0)
                ol_report(model, 0, "%s is no longer the build that the process has mapped",
                          image->path);
        }
}

ol_addr ol_address_outside_model(const ol_model *model, ol_addr address)
{
    const files_target *files = files_of(model->target);
    const ol_file *file = ol_file_at(&files->launch, address);
    if (!file)
        return 0;
    if (!files->process_headers)
        return address - file->slide;
    ol_addr header = files->process_headers[file->index];
    return header ? header + (address - file->header) : 0;
}

ol_binary *ol_binary_of(const ol_model *model, const ol_image *image)
{
    return &file_numbered(model->target, image->module)->binary;
}
