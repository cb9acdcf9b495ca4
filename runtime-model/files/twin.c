#include "files/twin.h"

#include "files/chains.h"
#include "files/files.h"

typedef struct ol_twin {
    bool is_sought;
    ol_binary *file;
} ol_twin;

static ol_binary *open_file(ol_model *model, const ol_image *image)
{
    if (model->target->kind == OL_TARGET_FILES)
        return ol_binary_of(model, image);
    ol_binary *file = OL_NEW(model->arena, ol_binary);
    bool is_same =
        !ol_macho_is_in_cache(&image->macho) &&
        !ol_open_binary(model->arena, image->path, ol_architecture_like(&image->macho), file) &&
        ol_is_same_build(file->macho.uuid, image->macho.uuid);
    return is_same ? file : NULL;
}

ol_binary *ol_file_of(ol_model *model, const ol_image *image)
{
    if (!model->twins)
        model->twins = ol_alloc(model->arena, ol_images_of(model)->all.count, sizeof(ol_twin));
    ol_twin *twin = &model->twins[image->index];
    if (!twin->is_sought)
        *twin = (ol_twin){true, open_file(model, image)};
    return twin->file;
}

const uint8_t *ol_compiled_bytes(const ol_binary *file, const ol_image *image, ol_addr address,
                                 size_t size)
{
    for (size_t i = 0; i < file->macho.segments.count; i++) {
        const ol_segment *segment = &file->macho.segments.items[i];
        uint64_t offset = address - image->slide - segment->range.start;
        if (offset < segment->file.size)
            return ol_subspan(ol_subspan(file->contents, segment->file), (ol_range){offset, size})
                .bytes;
    }
    return NULL;
}

ol_addr ol_compiled_pointer(ol_binary *file, const ol_image *image, const uint8_t *bytes)
{
    uint64_t raw = ol_u64(bytes);
    ol_addr target = raw && file->macho.chained_fixups.size ? ol_chained_target(file, raw) : raw;
    return target && ol_range_holds((ol_range){file->macho.base, file->extent}, target)
               ? target + image->slide
               : 0;
}
