#include "files/class_imports.h"

#include "files/fixups.h"
#include "files/placeholders.h"
#include "files/twin.h"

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

ol_map ol_class_imports(ol_model *model, const ol_image *image)
{
    collector found = {.arena = model->arena};
    ol_binary *binary = ol_file_of(model, image);
    for (size_t i = 0; binary && i < binary->macho.segments.count; i++) {
        const ol_segment *segment = &binary->macho.segments.items[i];
        found.segment_start = segment->range.start + image->slide;
        if (segment->writable)
            ol_walk_fixups(&(ol_fixup_walk){
                model->arena, binary, i, {0, segment->file.size}, collect, &found});
    }
    return found.names;
}
