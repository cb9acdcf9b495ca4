#include "files/class_imports.h"

#include "files/files.h"
#include "files/fixups.h"
#include "files/placeholders.h"

typedef struct {
    ol_arena *arena;
    ol_addr segment_start;
    ol_map names;
} collector;

static void collect(void *context, ol_fixup fixup)
{
    collector *found = context;
    const char *name =
        fixup.import ? ol_class_name_of_symbol(found->arena, fixup.import->symbol) : NULL;
    if (name)
        *ol_map_slot(found->arena, &found->names, found->segment_start + fixup.offset) =
            (void *)name;
}

static ol_binary *find_binary(ol_model *model, const ol_image *image)
{
    if (model->target->kind == OL_TARGET_FILES)
        return ol_binary_of(model, image);
    ol_binary *binary = OL_NEW(model->arena, ol_binary);
    bool is_same =
        !image->is_system &&
        !ol_open_binary(model->arena, image->path, ol_architecture_like(&image->macho), binary) &&
        memcmp(binary->macho.uuid, image->macho.uuid, sizeof image->macho.uuid) == 0;
    return is_same ? binary : NULL;
}

ol_map ol_class_imports(ol_model *model, const ol_image *image)
{
    collector found = {.arena = model->arena};
    ol_binary *binary = find_binary(model, image);
    for (size_t i = 0; binary && i < binary->macho.segments.count; i++) {
        const ol_segment *segment = &binary->macho.segments.items[i];
        found.segment_start = segment->range.start + image->slide;
        if (segment->writable)
            ol_walk_fixups(&(ol_fixup_walk){
                model->arena, binary, i, {0, segment->file.size}, collect, &found});
    }
    return found.names;
}
