#include "files/files.h"

#include "dyld/links.h"
#include "files/bundle.h"
#include "files/disk.h"
#include "files/memory.h"
#include "files/symbols.h"

typedef struct {
    ol_target target;
    ol_arena *arena;
    ol_launch launch;
    ol_file_memory memory;
    ol_addr *process_headers; // by file; NULL unless addresses are shown as a process's
} files_target;

static files_target *files_of(ol_target *target)
{
    return (files_target *)target;
}

static size_t read_memory(ol_target *target, uint64_t address, void *buffer, size_t size)
{
    return ol_read_files(&files_of(target)->memory, address, buffer, size);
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
    const ol_placeholder *placeholder =
        ol_placeholder_at(&files->memory.binder.placeholders, address);
    const char *symbol = file ? ol_symbol_at(files->arena, &file->binary, address - file->slide)
                         : placeholder && !placeholder->class_name ? placeholder->symbol
                                                                   : NULL;
    return symbol ? (ol_location){.symbol = symbol + (*symbol == '_'), .start = address}
                  : (ol_location){0};
}

static const char *placeholder_library(ol_target *target, uint64_t address)
{
    const ol_placeholder *found =
        ol_placeholder_at(&files_of(target)->memory.binder.placeholders, address);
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
    *files = (files_target){.target = {&OPERATIONS, OL_TARGET_FILES, placeholder_library, NULL},
                            .arena = arena,
                            .memory.binder.launch = &files->launch};
    ol_model *model = ol_model_create(arena, &files->target);
    files->launch = ol_map_launch(model, root, inserted, searches_disk);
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
